//! What a tree holds around each awake collider, remembered while the collider stays near and the tree stays the same.
//!
//! An entry answers for an area, whichever collider asks. So no restore or spawn can make it wrong.

use crate::{
    Aabb,
    geom::{Tree, pairs::CROWD, tolerance::MARGIN},
    lanes::{Row, Skew, Workers},
    state::proxy::Placed,
};
use alloc::{sync::Arc, vec::Vec};

/// An area with more colliders is not remembered. Two such lists together need no [ration](super::ration).
const MOST: usize = CROWD / 2;

/// The fewest boxes that are worth a thread.
const SHARE: usize = 1024;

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
    found: Found,
    used: usize,
    runs: Vec<Run>,
    skew: Skew,
}

type Found = Vec<(Aabb, Arc<Placed>)>;

/// One thread's entries.
#[derive(Default)]
struct Run {
    found: Found,
    /// The entries that point into that.
    renewed: Vec<u32>,
    used: usize,
}

impl Nearby {
    /// Brings the entries up to date for these boxes, and marks those that have anything around them.
    pub fn update(&mut self, workers: Workers, tree: &Tree<Arc<Placed>>, boxes: &[Row], marks: &mut [bool]) {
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
        let runs = workers.share_unevenly(
            (&mut self.runs, Some(&self.skew)),
            [boxes.len(), SHARE],
            (&mut self.entries[..], marks),
            |part, (entries, marks), run| {
                let mut used = 0;
                let each = entries.iter_mut().zip(marks).zip(&boxes[part.range.clone()]);
                for (index, ((entry, mark), &bounds)) in (part.range.start as u32..).zip(each) {
                    if !entry.area.contains(Aabb::from_raw(bounds)) {
                        entry.renew(tree, Aabb::from_raw(bounds), &mut run.found);
                        run.renewed.push(index);
                    }
                    *mark |= entry.len > 0;
                    used += if entry.len as usize <= MOST { entry.len as usize } else { 0 };
                }
                run.used = used;
            },
        );
        for (_, run) in runs {
            run.renewed.drain(..).for_each(|entry| self.entries[entry as usize].start += self.found.len() as u32);
            self.found.append(&mut run.found);
            self.used += run.used;
        }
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
    fn renew(&mut self, tree: &Tree<Arc<Placed>>, bounds: Aabb, found: &mut Found) {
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
