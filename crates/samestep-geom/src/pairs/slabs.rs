//! Dealing many boxes into slabs of whole strips, each few enough to be sorted and swept inside the cache.

use super::grid::{Grid, batch_of};
use alloc::vec::Vec;
use core::ops::Range;
use samestep_math::lanes::{Lanes, Row, Workers};

/// About the most boxes in a slab, if they are spread evenly.
pub const SLAB: usize = 1 << 14;

const BLOCK: usize = 256;

#[derive(Default)]
pub struct Slabs {
    /// For each thread's share of the boxes, for each slab: the indices of those that cross it.
    shares: Vec<Vec<Vec<u32>>>,
    /// How many shares are in use.
    used: usize,
    /// How many boxes cross each slab.
    sizes: Vec<u64>,
    /// A slab has 2 to this power of strips.
    shift: u32,
    strips: i32,
}

impl Slabs {
    /// `least` boxes are worth a thread.
    pub fn deal<L: Lanes>(&mut self, (lanes, workers): (L, Workers), least: usize, boxes: &[Row], grid: Grid) {
        // Several for each thread, so that they can be shared out evenly.
        let wanted = boxes.len().div_ceil(SLAB).max(12 * (workers.parts(boxes.len(), least) - 1));
        (self.shift, self.strips) = ((grid.strips as usize / wanted).max(1).ilog2(), grid.strips);
        let (count, shift) = (self.count(), self.shift);
        let shares = workers.share_with(&mut self.shares, [boxes.len(), least], (), |part, (), slabs| {
            slabs.resize_with(slabs.len().max(count), Vec::new);
            slabs.iter_mut().for_each(Vec::clear);
            for (first, boxes) in (part.range.start as u32..).step_by(BLOCK).zip(boxes[part.range].chunks(BLOCK)) {
                deal_block(lanes, (first, boxes), (grid, shift), slabs);
            }
        });
        self.used = shares.len();
        self.sizes.clear();
        self.sizes.extend(
            (0..count).map(|slab| self.shares[..self.used].iter().map(|slabs| slabs[slab].len() as u64).sum::<u64>()),
        );
    }

    fn count(&self) -> usize {
        ((self.strips - 1) >> self.shift) as usize + 1
    }

    /// The boxes that cross a slab, in several lists.
    pub fn indices(&self, slab: usize) -> impl Iterator<Item = &[u32]> {
        self.shares[..self.used].iter().map(move |slabs| &slabs[slab][..])
    }

    pub fn strips(&self, slab: usize) -> Range<i32> {
        (slab as i32) << self.shift..((slab as i32 + 1) << self.shift).min(self.strips)
    }

    /// The slabs that hold about the same share of the boxes as `part` is of `count`.
    pub fn band(&self, part: Range<usize>, count: usize) -> impl Iterator<Item = usize> {
        let (total, mut before) = (self.sizes.iter().sum::<u64>(), 0);
        self.sizes.iter().enumerate().filter_map(move |(slab, &size)| {
            let middle = before + size / 2;
            before += size;
            (size > 1 && part.contains(&((middle * count as u64 / total) as usize))).then_some(slab)
        })
    }
}

fn deal_block<L: Lanes>(lanes: L, (first, boxes): (u32, &[Row]), (grid, shift): (Grid, u32), slabs: &mut [Vec<u32>]) {
    let (mut lowest, mut highest) = ([0; BLOCK], [0; BLOCK]);
    lanes.enter(
        #[inline(always)]
        || {
            for at in (0..boxes.len()).step_by(L::WIDTH) {
                let [_, bottom, _, top] = batch_of(lanes, boxes, at);
                lanes.store(grid.step(1, bottom).shifted_down(shift).raw, &mut lowest[at..]);
                lanes.store(grid.step(1, top).shifted_down(shift).raw, &mut highest[at..]);
            }
        },
    );
    for (index, (&low, &high)) in (first..).zip(lowest.iter().zip(&highest[..boxes.len()])) {
        slabs[low as usize].push(index);
        if high > low {
            core::hint::cold_path();
            slabs[low as usize + 1..=high as usize].iter_mut().for_each(|slab| slab.push(index));
        }
    }
}
