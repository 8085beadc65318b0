//! From a body's id to its slot: its place in the awake list.

use crate::{Body, BodyId, lanes::Workers, state::State};
use alloc::vec::Vec;
use core::ops::Range;

/// The fewest bodies that are worth a thread.
const SHARE: usize = 2048;

/// In a bucket of one id: no awake body has it.
const NONE: u32 = u32::MAX;

/// Splits the span of ids into about as many buckets as there are bodies. Dense ids are found at once, and the worst
/// spread costs a binary search.
#[derive(Default)]
pub struct Slots {
    ids: Vec<u32>,
    /// The first slot of each bucket, and the end. If a bucket is one id, its slot or [`NONE`].
    starts: Vec<u32>,
    shift: u32,
    added: Vec<u32>,
}

/// Notes the bodies' ids, and returns whether any differs from what was there.
#[inline]
fn note_ids(ids: &mut [u32], bodies: &[Body]) -> bool {
    let each = ids.iter_mut().zip(bodies);
    each.fold(0, |changed, (id, body)| changed | (core::mem::replace(id, body.id().0) ^ body.id().0)) != 0
}

impl Slots {
    pub fn index(&mut self, workers: Workers, awake: &[Body]) {
        self.index_with(workers, awake.len(), |ids| {
            workers.share(awake.len(), SHARE, ids, |part, ids| note_ids(ids, &awake[part.range]).into()) > 0
        });
    }

    /// For a stage that reads all `count` bodies anyway. `note` writes their ids, and tells whether any changed.
    #[inline]
    pub fn index_with(&mut self, workers: Workers, count: usize, note: impl FnOnce(&mut [u32]) -> bool) {
        let resized = self.ids.len() != count;
        self.ids.resize(count, 0);
        if note(&mut self.ids) || resized {
            self.fill_buckets(workers);
        }
    }

    /// Takes in bodies that have joined the list, given in order.
    pub fn add(&mut self, workers: Workers, ids: impl Iterator<Item = BodyId>) {
        self.added.clear();
        self.added.extend(ids.map(|id| id.0));
        super::merge_into(&mut self.ids, &self.added, |&id| id);
        self.fill_buckets(workers);
    }

    fn fill_buckets(&mut self, workers: Workers) {
        let (Some(&first), Some(&last)) = (self.ids.first(), self.ids.last()) else { return };
        let shift = u32::BITS - ((last - first) / 2 / self.ids.len() as u32).leading_zeros();
        self.starts.resize(((last - first) >> shift) as usize + 2, 0);
        let bucket = move |id: &u32| ((id - first) >> shift) as usize;
        workers.share(self.starts.len(), SHARE, &mut self.starts[..], |part, starts| {
            let Range { start, end } = part.among(&self.ids, bucket);
            let places = self.ids[start..end].iter().map(|id| bucket(id) - part.range.start);
            if shift == 0 {
                starts.fill(NONE);
                (start as u32..).zip(places).for_each(|(slot, place)| starts[place] = slot);
            } else {
                starts.fill(0);
                places.for_each(|place| starts[place] += 1);
                starts.iter_mut().fold(start as u32, |total, count| total + core::mem::replace(count, total));
            }
            0
        });
        self.shift = shift;
    }

    #[inline]
    pub fn get(&self, id: BodyId) -> Option<usize> {
        let bucket = (id.0.checked_sub(*self.ids.first()?)? >> self.shift) as usize;
        let start = *self.starts.get(bucket)?;
        if self.shift == 0 {
            return (start != NONE).then_some(start as usize);
        }
        let (start, end) = (start as usize, *self.starts.get(bucket + 1)? as usize);
        self.ids[start..end].binary_search(&id.0).ok().map(|offset| start + offset)
    }

    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    #[inline]
    pub fn id(&self, slot: usize) -> BodyId {
        BodyId(self.ids[slot])
    }

    /// The body, awake or not.
    #[inline]
    pub fn body<'a>(&self, state: &'a State, id: BodyId) -> Option<&'a Body> {
        self.get(id).map(|slot| &state.bodies.awake[slot]).or_else(|| state.bodies.resting().get(&id))
    }
}
