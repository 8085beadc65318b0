//! From a body's id to its slot: its place in the awake list.

use crate::{Body, BodyId, lanes::Workers, state::State};
use alloc::vec::Vec;

/// The fewest bodies that are worth a thread.
const SHARE: usize = 4096;

/// Splits the span of ids into about as many buckets as there are bodies. Dense ids are found at once, and the worst
/// spread costs a binary search.
#[derive(Default)]
pub struct Slots {
    ids: Vec<u32>,
    /// The first slot of each bucket, and the end.
    starts: Vec<u32>,
    shift: u32,
}

impl Slots {
    pub fn index(&mut self, workers: Workers, awake: &[Body]) {
        let resized = self.ids.len() != awake.len();
        self.ids.resize(awake.len(), 0);
        let changed = workers.share(awake.len(), SHARE, &mut self.ids[..], |part, ids| {
            let each = ids.iter_mut().zip(&awake[part.range]);
            each.fold(0, |changed, (id, body)| changed | (core::mem::replace(id, body.id().0) ^ body.id().0))
        });
        if !resized && changed == 0 {
            return;
        }
        self.starts.clear();
        let (Some(&first), Some(&last)) = (self.ids.first(), self.ids.last()) else { return };
        self.shift = u32::BITS - ((last - first) / 2 / self.ids.len() as u32).leading_zeros();
        self.starts.resize(((last - first) >> self.shift) as usize + 2, 0);
        for id in &self.ids {
            self.starts[((id - first) >> self.shift) as usize + 1] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
    }

    #[inline]
    pub fn get(&self, id: BodyId) -> Option<usize> {
        let bucket = (id.0.checked_sub(*self.ids.first()?)? >> self.shift) as usize;
        let (start, end) = (*self.starts.get(bucket)? as usize, *self.starts.get(bucket.checked_add(1)?)? as usize);
        if self.shift == 0 {
            return (start < end).then_some(start);
        }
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
