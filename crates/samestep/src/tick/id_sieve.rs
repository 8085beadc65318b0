//! A quick test that spares most contacts the look-up of their bodies.

use crate::BodyId;
use alloc::vec::Vec;

/// A bit for the low bits of each id in a set.
#[derive(Default)]
pub struct IdSieve(Vec<u64>);

impl IdSieve {
    pub fn fill(&mut self, ids: impl ExactSizeIterator<Item = BodyId>) {
        self.0.clear();
        self.0.resize(ids.len().next_power_of_two().clamp(16, 1 << 14), 0);
        for id in ids {
            let word = self.word(id);
            self.0[word] |= 1 << (id.0 % 64);
        }
    }

    #[inline(always)]
    fn word(&self, id: BodyId) -> usize {
        (id.0 as usize / 64) & (self.0.len() - 1)
    }

    /// It may say yes wrongly, but never no.
    #[inline(always)]
    pub fn may_hold_either(&self, [a, b]: [BodyId; 2]) -> bool {
        (self.0[self.word(a)] >> (a.0 % 64) | self.0[self.word(b)] >> (b.0 % 64)) & 1 != 0
    }
}
