//! Arranging constraints into batches in which no dynamic body appears twice.
//!
//! Colours are given greedily, in id order. Constraints of one colour share no dynamic body, so the order among them,
//! and with it the lane width, changes no result.

use crate::lanes::Lanes;
use alloc::vec::Vec;

/// A constraint between two bodies.
#[derive(Clone, Copy)]
pub struct Link {
    /// What the caller knows it by.
    pub item: u32,
    /// One more than the slot of each dynamic body; 0 for any other.
    nodes: [u32; 2],
    /// It needs the longer path of its kernel, so it should share batches with others that do.
    complex: bool,
}

impl Link {
    #[inline]
    pub fn new(item: u32, slots: [u32; 2], dynamic: [bool; 2], complex: bool) -> Self {
        Self { item, nodes: [(slots[0] + 1) * u32::from(dynamic[0]), (slots[1] + 1) * u32::from(dynamic[1])], complex }
    }
}

/// Past these colours, each constraint takes the next after the last that either body has.
const SHARED_COLOURS: u32 = u32::BITS;

#[derive(Default)]
pub struct Colouring {
    /// The item in each lane of each batch.
    pub order: Vec<i32>,
    /// Where each link is in `order`.
    pub places: Vec<u32>,
    /// For each node: the shared colours in use, and how many of the others.
    used: Vec<[u32; 2]>,
    /// Two for each colour: the simple constraints, and the complex.
    counts: Vec<u32>,
}

impl Colouring {
    /// `spare` is the item for lanes left over.
    pub fn arrange<L: Lanes>(&mut self, links: &[Link], slots: usize, spare: i32) {
        self.used.clear();
        self.used.resize(if links.is_empty() { 0 } else { slots + 1 }, [0; 2]);
        self.counts.clear();
        self.counts.resize(2 * SHARED_COLOURS as usize, 0);
        self.places.resize(links.len(), 0);
        for (link, place) in links.iter().zip(&mut self.places) {
            let (a, b) = (link.nodes[0] as usize, link.nodes[1] as usize);
            let mut colour = (self.used[a][0] | self.used[b][0]).trailing_ones();
            if colour < SHARED_COLOURS {
                self.used[a][0] |= 1 << colour;
                self.used[b][0] |= 1 << colour;
            } else {
                let extra = self.used[a][1].max(self.used[b][1]);
                (self.used[a][1], self.used[b][1], colour) = (extra + 1, extra + 1, colour + extra);
                self.counts.resize(self.counts.len().max(2 * colour as usize + 2), 0);
            }
            self.used[0] = [0; 2];
            *place = 2 * colour + u32::from(link.complex);
            self.counts[*place as usize] += 1;
        }
        let mut end = 0;
        let used = self.counts.as_chunks_mut().0.iter_mut().take_while(|counts| **counts != [0; 2]);
        for [simple, complex] in used {
            let start = end;
            end = (start + *simple + *complex).div_ceil(L::WIDTH as u32) * L::WIDTH as u32;
            (*simple, *complex) = (start, start + *simple);
        }
        self.order.clear();
        self.order.resize(end as usize, spare);
        for (link, place) in links.iter().zip(&mut self.places) {
            let next = &mut self.counts[*place as usize];
            (self.order[*next as usize], *place) = (link.item as i32, *next);
            *next += 1;
        }
    }
}
