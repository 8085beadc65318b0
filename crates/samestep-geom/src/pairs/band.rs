//! Sorting and sweeping the boxes of some strips.

use super::{
    grid::{Grid, batch_of},
    slabs::Slabs,
};
use crate::sort::counting_sort;
use alloc::vec::Vec;
use core::ops::Range;
use samestep_math::lanes::{Fx, Lanes, Listing, MAX_WIDTH, Row, whole_batch};

/// In an entry's key, below its cell: the box began in an earlier strip.
const CONTINUES: u32 = 1;

/// Whole strips of about this many entries are swept at a time, so that their columns stay in the cache.
const RUN: usize = 1024;

/// A batch looks at so many more neighbours before it asks whether to go on, which cannot be predicted.
const STRIDE: usize = 5;

/// For the pairs of one stride. A power of two, so that a place in it needs no check.
const ROOM: usize = (STRIDE * MAX_WIDTH).next_power_of_two();

/// The most that a batch reads past the last entry.
const PADDING: usize = 2 * (MAX_WIDTH + STRIDE);

/// With more, the counts and the places that a pass writes to no longer stay in the cache.
const MAX_DIGIT_BITS: u32 = 16;

/// One thread's working memory.
#[derive(Default)]
pub struct Band {
    /// Unless the budget ran out, the lower index first.
    pub pairs: Vec<[u32; 2]>,
    /// How many there were before any was left out.
    pub found: usize,
    /// The boxes of one slab, and their indices.
    slab: (Vec<Row>, Vec<u32>),
    /// A key and a box's index, for each strip that the box crosses.
    entries: Listing<[u32; 2]>,
    spare: Listing<[u32; 2]>,
    counts: Vec<u32>,
    /// A run of the sorted entries' left, bottom, right, top, key and index.
    columns: [Vec<i32>; 6],
}

impl Band {
    /// Adds the pairs that first share a slab.
    pub fn find_in<L: Lanes>(
        &mut self,
        lanes: L,
        boxes: &[Row],
        grid: Grid,
        (slabs, slab): (&Slabs, usize),
        budget: usize,
    ) {
        let (mut own, mut indices) = core::mem::take(&mut self.slab);
        indices.clear();
        slabs.indices(slab).for_each(|list| indices.extend_from_slice(list));
        own.clear();
        own.extend(indices.iter().map(|&index| boxes[index as usize]));
        let listed = self.pairs.len();
        self.find(lanes, &own, grid, slabs.strips(slab), budget);
        // The indices ascend, so the lower stays first.
        for index in self.pairs[listed..].as_flattened_mut() {
            *index = indices[*index as usize];
        }
        self.slab = (own, indices);
    }

    /// Adds the pairs that first share one of `strips`. It gives up once it has more than `budget`.
    pub fn find<L: Lanes>(&mut self, lanes: L, boxes: &[Row], grid: Grid, strips: Range<i32>, budget: usize) {
        lanes.enter(
            #[inline(always)]
            || self.enter(lanes, boxes, grid, strips.clone()),
        );
        self.sort(strips.len() * grid.columns as usize);
        let (mut start, mut len) = (0, self.pairs.len());
        while start < self.entries.len() && len <= budget {
            let strip = |entry: &[u32; 2]| (entry[0] >> 1) / grid.columns as u32;
            let end = match self.entries.get(start + RUN).map(strip) {
                Some(last) => self.entries.partition_point(|entry| strip(entry) <= last),
                None => self.entries.len(),
            };
            lanes.enter(
                #[inline(always)]
                || {
                    self.fill_columns(lanes, boxes, start..end);
                    len = self.sweep(lanes, end - start, grid, [len, budget]);
                },
            );
            start = end;
        }
        self.pairs.truncate(len);
    }

    #[inline(always)]
    fn enter<L: Lanes>(&mut self, lanes: L, boxes: &[Row], grid: Grid, strips: Range<i32>) {
        let mut len = 0;
        for at in (0..boxes.len()).step_by(L::WIDTH) {
            let ([left, bottom, _, top], index) = (batch_of(lanes, boxes, at), Fx::counting(lanes, at));
            let (own, last) = (grid.step(1, bottom), grid.step(1, top).min(top.of(strips.end - 1)));
            let (mut strip, stride) = (own.max(own.of(strips.start)), own.of(2 * grid.columns));
            let key = ((strip - own.of(strips.start)) * stride).floor() + grid.step(0, left).doubled(1);
            let mut key = key | own.of(CONTINUES as i32).only(own.lt(strip));
            let mut crosses = !strip.gt(last) & index.below(boxes.len() as i32);
            // Most boxes cross one strip or two, at random: always looking at two spares a branch.
            for step in 0.. {
                if step >= 2 && !crosses.any() {
                    break;
                }
                len += crosses.list([key, index], &mut self.entries.room(len + L::WIDTH)[len..]);
                crosses = crosses & strip.lt(last);
                (strip, key) = (strip + own.of(1), (key + stride) | own.of(CONTINUES as i32));
            }
        }
        self.entries.set_len(len);
    }

    /// By cell: in one pass, unless there are many or most are empty.
    fn sort(&mut self, cells: usize) {
        let bits = |count: usize| count.next_power_of_two().ilog2();
        let passes = bits(cells).div_ceil((bits(self.entries.len()) + 2).min(MAX_DIGIT_BITS));
        let digit_bits = bits(cells).div_ceil(passes.max(1));
        if passes == 1 {
            counting_sort(&self.entries, &mut self.spare, &mut self.counts, cells, |entry| entry[0] as usize >> 1);
            return core::mem::swap(&mut self.entries, &mut self.spare);
        }
        for pass in 0..passes {
            let digit = |entry: &[u32; 2]| (entry[0] >> (1 + pass * digit_bits)) as usize & ((1 << digit_bits) - 1);
            counting_sort(&self.entries, &mut self.spare, &mut self.counts, cells.min(1 << digit_bits), digit);
            core::mem::swap(&mut self.entries, &mut self.spare);
        }
    }

    #[inline(always)]
    fn fill_columns<L: Lanes>(&mut self, lanes: L, boxes: &[Row], run: Range<usize>) {
        let len = run.len();
        for column in &mut self.columns {
            column.resize(len + PADDING, 0);
        }
        let [left, bottom, right, top, keys, indices] =
            self.columns.each_mut().map(|column| &mut column[..len + PADDING]);
        for (at, entries) in (0..len).step_by(L::WIDTH).zip(self.entries[run].chunks(L::WIDTH)) {
            let [key, index] = Fx::load_pairs(lanes, whole_batch::<L, _>(entries, [0; 2], &mut None));
            let (sides, lane) = (index.gather(boxes), at..at + L::WIDTH);
            lanes.store(sides[0], &mut left[lane.clone()]);
            lanes.store(sides[1], &mut bottom[lane.clone()]);
            lanes.store(sides[2], &mut right[lane.clone()]);
            lanes.store(sides[3], &mut top[lane.clone()]);
            lanes.store(key.raw, &mut keys[lane.clone()]);
            lanes.store(index.raw, &mut indices[lane]);
        }
        // The padding lies past every cell.
        keys[len..].fill(i32::MAX);
    }

    /// Tests a batch of entries against those one place on, two places on, and so on, until none reaches that far.
    /// It goes on from `len` pairs, and returns how many there are then.
    #[inline(always)]
    fn sweep<L: Lanes>(&mut self, lanes: L, entries: usize, grid: Grid, [mut len, budget]: [usize; 2]) -> usize {
        let columns = self.columns.each_ref().map(|column| &column[..entries + PADDING]);
        for at in (0..entries).step_by(L::WIDTH) {
            let [left, bottom, right, top, key, index] = load(lanes, columns, at);
            let width = right.shifted_down(grid.shifts[0]) - left.shifted_down(grid.shifts[0]);
            let width = width.min(key.of(grid.columns - 1));
            let last_key = key.eq(key.of(i32::MAX)).select(key.of(-1), (key | key.of(1)) + width.doubled(1));
            let continues = key & key.of(CONTINUES as i32);
            for first in (at + 1..).step_by(STRIDE) {
                if self.pairs.len() < len + ROOM + L::WIDTH {
                    if len > budget {
                        return len;
                    }
                    self.pairs.resize(len + 4 * ROOM, [0; 2]);
                }
                let (window, mut listed) = (columns.map(|column| &column[first..first + STRIDE + L::WIDTH]), 0);
                let pairs = &mut self.pairs[len..len + ROOM + L::WIDTH];
                for distance in 0..STRIDE {
                    let other = load(lanes, window, distance);
                    let beyond = other[4].gt(last_key);
                    let apart = other[0].gt(right) | other[1].gt(top) | other[2].lt(left) | other[3].lt(bottom);
                    // A pair belongs to the first strip that holds both.
                    let hits = !(apart | beyond | (continues & other[4]).above(0));
                    listed += hits.list([index.min(other[5]), index.max(other[5])], &mut pairs[listed % ROOM..]);
                }
                len += listed;
                if !(!Fx::load(lanes, &window[4][STRIDE - 1..]).gt(last_key)).any() {
                    break;
                }
            }
        }
        len
    }
}

#[inline(always)]
fn load<L: Lanes>(lanes: L, [a, b, c, d, e, f]: [&[i32]; 6], at: usize) -> [Fx<L, 0>; 6] {
    let lane = at..at + L::WIDTH;
    [
        Fx::load(lanes, &a[lane.clone()]),
        Fx::load(lanes, &b[lane.clone()]),
        Fx::load(lanes, &c[lane.clone()]),
        Fx::load(lanes, &d[lane.clone()]),
        Fx::load(lanes, &e[lane.clone()]),
        Fx::load(lanes, &f[lane]),
    ]
}
