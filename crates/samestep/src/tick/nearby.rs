//! What a tree holds around each awake collider, remembered while the collider stays near and the tree stays the same.
//!
//! An entry answers for an area, whichever collider asks. So no restore or spawn can make it wrong.

use crate::{
    Aabb,
    geom::{Tree, pairs::CROWD, tolerance::MARGIN},
    lanes::Row,
    state::proxy::Placed,
};
use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;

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
const NOTHING: Entry = Entry { len: 0, ..UNKNOWN };

#[derive(Default)]
pub struct Nearby {
    tree: Tree<Arc<Placed>>,
    entries: Vec<Entry>,
    /// It grows with runs that are no longer used, until it is started afresh.
    found: Vec<(Aabb, Arc<Placed>)>,
    used: usize,
}

impl Nearby {
    /// Brings the entries up to date for these boxes.
    pub fn update(&mut self, tree: &Tree<Arc<Placed>>, boxes: &[Row]) {
        if !self.tree.is_clone_of(tree) || self.found.len() > 4 * self.used + 256 {
            self.tree = tree.clone();
            self.entries.clear();
            self.found.clear();
        }
        self.entries.resize(boxes.len(), if tree.is_empty() { NOTHING } else { UNKNOWN });
        self.used = 0;
        if tree.is_empty() {
            return;
        }
        for (entry, &bounds) in self.entries.iter_mut().zip(boxes) {
            if !entry.area.contains(Aabb::from_raw(bounds)) {
                entry.renew(tree, Aabb::from_raw(bounds), &mut self.found);
            }
            self.used += if entry.len as usize <= MOST { entry.len as usize } else { 0 };
        }
    }

    /// For each box, whether it has anything around it.
    #[inline]
    pub fn occupied(&self, boxes: Range<usize>) -> impl Iterator<Item = bool> {
        self.entries[boxes].iter().map(|entry| entry.len > 0)
    }

    /// All the colliders that overlap a box, among others. `None` if there are many.
    #[inline(always)]
    pub fn around(&self, index: usize) -> Option<&[(Aabb, Arc<Placed>)]> {
        let Entry { start, len, .. } = self.entries[index];
        (len as usize <= MOST).then(|| &self.found[start as usize..][..len as usize])
    }
}

impl Entry {
    #[inline(never)]
    fn renew(&mut self, tree: &Tree<Arc<Placed>>, bounds: Aabb, found: &mut Vec<(Aabb, Arc<Placed>)>) {
        // In the open, a larger area costs nothing and lasts longer.
        let ([width, height], open) = (bounds.size(), self.len == 0);
        let area = bounds.grown((width.min(height) >> if open { 1 } else { 3 }) as i32).grown(4 * MARGIN);
        let start = found.len();
        let many = tree.any_overlapping(area, |bounds, placed| {
            found.push((bounds, placed.clone()));
            found.len() > start + MOST
        });
        *self = Self { area, start: start as u32, len: (found.len() - start) as u32 };
        if many {
            found.truncate(start);
        }
    }
}
