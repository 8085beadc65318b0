//! What a tree holds around each awake collider, remembered while the collider stays near and the tree stays the same.
//!
//! An entry answers for an area, whichever collider asks. So no restore or spawn can make it wrong.

use crate::{
    Aabb,
    geom::{Tree, pairs::CROWD, tolerance::MARGIN},
    state::proxy::Placed,
};
use alloc::{sync::Arc, vec::Vec};

/// An area with more colliders is not remembered. Two such lists together need no [ration](super::ration).
const MOST: usize = CROWD / 2;

#[derive(Clone, Copy)]
struct Entry {
    area: Aabb,
    /// Its run of `found`; longer than [`MOST`] if there is none.
    start: u32,
    len: u32,
}

const UNKNOWN: Entry = Entry { area: Aabb::EMPTY, start: 0, len: 1 };

#[derive(Default)]
pub struct Nearby {
    tree: Tree<Arc<Placed>>,
    entries: Vec<Entry>,
    /// It grows with runs that are no longer used, until it is started afresh.
    found: Vec<(Aabb, Arc<Placed>)>,
    used: usize,
}

impl Nearby {
    /// Starts a round in which each of `count` boxes is asked about once.
    pub fn begin(&mut self, tree: &Tree<Arc<Placed>>, count: usize) {
        if !self.tree.is_clone_of(tree) || self.found.len() > 4 * self.used + 256 {
            self.tree = tree.clone();
            self.entries.clear();
            self.found.clear();
        }
        self.used = 0;
        self.entries.resize(if tree.is_empty() { 0 } else { count }, UNKNOWN);
    }

    /// All the colliders that overlap the box, among others. `None` if there are many.
    #[inline(always)]
    pub fn around(&mut self, index: usize, bounds: Aabb) -> Option<&[(Aabb, Arc<Placed>)]> {
        let Some(entry) = self.entries.get(index) else { return Some(&[]) };
        if !entry.area.contains(bounds) {
            self.renew(index, bounds);
        }
        let (start, len) = (self.entries[index].start as usize, self.entries[index].len as usize);
        if len > MOST {
            return None;
        }
        self.used += len;
        Some(&self.found[start..start + len])
    }

    #[inline(never)]
    fn renew(&mut self, index: usize, bounds: Aabb) {
        // In the open, a larger area costs nothing and lasts longer.
        let ([width, height], open) = (bounds.size(), self.entries[index].len == 0);
        let area = bounds.grown((width.min(height) >> if open { 1 } else { 3 }) as i32).grown(4 * MARGIN);
        let start = self.found.len();
        let many = self.tree.any_overlapping(area, |bounds, placed| {
            self.found.push((bounds, placed.clone()));
            self.found.len() > start + MOST
        });
        self.entries[index] = Entry { area, start: start as u32, len: (self.found.len() - start) as u32 };
        if many {
            self.found.truncate(start);
        }
    }
}
