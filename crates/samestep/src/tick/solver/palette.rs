//! Greedy colours, so that no two constraints of one colour share a dynamic body.

use alloc::vec::Vec;

/// Past these colours, each constraint takes the next after the last that either body has.
pub const SHARED_COLOURS: u32 = u32::BITS;

/// A *node* stands for a dynamic body, or for all the others.
#[derive(Default)]
pub struct Palette {
    /// For each node: the shared colours in use; and, once some node needs them, how many of the others.
    used: Vec<u32>,
    extra: Vec<u32>,
}

/// Hands out colours, to one constraint after another.
pub struct Brush<'a> {
    used: &'a mut [u32],
    extra: &'a mut Vec<u32>,
    nobody: usize,
}

impl Palette {
    /// Starts afresh. The node `nobody` takes no colour.
    #[inline]
    pub fn brush(&mut self, nodes: usize, nobody: usize) -> Brush<'_> {
        self.used.clear();
        self.used.resize(nodes, 0);
        self.extra.clear();
        Brush { used: &mut self.used, extra: &mut self.extra, nobody }
    }

    /// How many colours there are past the shared ones.
    #[inline]
    pub fn extra_colours(&self) -> u32 {
        self.extra.iter().copied().max().unwrap_or(0)
    }

    /// Whether the constraint between these nodes is their only one.
    #[inline]
    pub fn is_alone(&self, [a, b]: [u32; 2]) -> bool {
        self.used[a as usize] | self.used[b as usize] == 1
    }
}

impl Brush<'_> {
    #[inline(always)]
    pub fn colour(&mut self, nodes: [u32; 2]) -> u32 {
        let (a, b) = (nodes[0] as usize, nodes[1] as usize);
        let (first, second) = (self.used[a], self.used[b]);
        if first | second == u32::MAX {
            return SHARED_COLOURS + next_extra(self.extra, self.used.len(), [a, b, self.nobody]);
        }
        let free = (!(first | second)).isolate_lowest_one();
        (self.used[a], self.used[b]) = (first | free, second | free);
        self.used[self.nobody] = 0;
        free.trailing_zeros()
    }
}

#[cold]
fn next_extra(extra: &mut Vec<u32>, nodes: usize, [a, b, nobody]: [usize; 3]) -> u32 {
    extra.resize(nodes, 0);
    let next = extra[a].max(extra[b]);
    (extra[a], extra[b]) = (next + 1, next + 1);
    extra[nobody] = 0;
    next
}
