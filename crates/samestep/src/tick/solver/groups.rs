//! Runs of slots that no constraint joins to others. Each is solved to the end while its rows are in the cache, which
//! changes no result.

use super::Link;
use crate::lanes::{MAX_WIDTH, Workers};
use alloc::vec::Vec;
use core::ops::Range;

/// Groups end only at multiples of this, so that their rows fill whole vectors.
pub const BLOCK: usize = MAX_WIDTH / 4;

/// The fewest bodies in a group. With their contacts they take about half a megabyte.
const LEAST: usize = 640;

/// One heap seldom turns into several.
const PAUSE: u8 = 16;

#[derive(Default)]
pub struct Groups {
    /// The first slot of each but the first.
    cuts: Vec<u32>,
    /// The group of each block, if there are several.
    blocks: Vec<u32>,
    /// Ticks until it looks again, after it found only one.
    pause: u8,
}

impl Groups {
    /// One group.
    pub const WHOLE: &Self = &Self { cuts: Vec::new(), blocks: Vec::new(), pause: 0 };

    /// Cuts up the first `slots` slots. The `jointed` ones, in order, all land in one group.
    pub fn find(&mut self, slots: usize, workers: Workers, contacts: &[Link], jointed: &[i32]) {
        self.cuts.clear();
        self.pause = self.pause.saturating_sub(1);
        if slots < 2 * LEAST || self.pause > 0 {
            return;
        }
        // First, the last block that each is linked to.
        self.blocks.clear();
        self.blocks.resize(slots.div_ceil(BLOCK), 0);
        let span = |&Link { nodes: [a, b], .. }: &Link| [a.wrapping_sub(1).min(b.wrapping_sub(1)), a.max(b) - 1];
        let jointed = jointed.first().zip(jointed.last()).map(|(&low, &high)| [low as u32, high as u32]);
        for [low, high] in contacts.iter().map(span).chain(jointed) {
            let last = &mut self.blocks[low as usize / BLOCK];
            *last = (*last).max(high / BLOCK as u32);
        }
        let (mut start, mut reach) = (0, 0);
        for (slot, block) in (0..).step_by(BLOCK).zip(&mut self.blocks) {
            if slot > reach && slot >= start + LEAST {
                start = slot;
                self.cuts.push(slot as u32);
            }
            reach = reach.max(core::mem::replace(block, self.cuts.len() as u32) as usize * BLOCK);
        }
        // A thread takes whole groups. If that would be uneven, they do better to split each colour.
        let is_large =
            |group: usize| workers.count() > 1 && self.slots(group, slots).len() * 3 * workers.count() > slots;
        if self.cuts.is_empty() || (0..self.len()).any(is_large) {
            self.unite();
        }
    }

    /// Makes them one, for a while.
    pub fn unite(&mut self) {
        self.cuts.clear();
        self.pause = PAUSE;
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.cuts.len() + 1
    }

    #[inline]
    pub fn of(&self, link: &Link) -> usize {
        self.of_slot(link.nodes[0].max(link.nodes[1]).wrapping_sub(1) as usize)
    }

    #[inline]
    pub fn of_slot(&self, slot: usize) -> usize {
        if self.cuts.is_empty() { 0 } else { self.blocks[slot / BLOCK] as usize }
    }

    /// The slots of one, if the last ends at `end`.
    pub fn slots(&self, group: usize, end: usize) -> Range<usize> {
        let start = group.checked_sub(1).map_or(0, |before| self.cuts[before] as usize);
        start..self.cuts.get(group).map_or(end, |&cut| cut as usize)
    }
}
