//! Finding the overlapping pairs among boxes that all move, with no memory from one call to the next.
//!
//! The boxes are cut into horizontal strips about twice their mean height, radix-sorted by strip and left side, and
//! swept across lanes. A tall box enters each strip that it crosses, so one giant among many costs only its own share.

mod crowded;

use crate::Aabb;
use alloc::vec::Vec;
pub use crowded::{CROWD, NEIGHBOURS};
use samestep_math::lanes::{Fx, Lanes, MAX_WIDTH, Mask, Row};

/// Up to this many boxes, testing every pair is faster than sorting.
const FEW: usize = 48;

/// Working memory for finding pairs.
#[derive(Default)]
pub struct PairFinder {
    /// The cell and index of each entry.
    entries: Vec<[u32; 2]>,
    spare: Vec<[u32; 2]>,
    counts: Vec<u32>,
    /// The sorted entries' left, bottom, right, top and cell.
    columns: [Vec<i32>; 5],
}

/// Strips, and columns within each, both a power of two in size.
#[derive(Clone, Copy)]
struct Grid {
    origin: [i32; 2],
    shifts: [u32; 2],
    column_bits: u32,
    cell_bits: u32,
}

fn bits(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

impl Grid {
    fn fit(boxes: &[Row]) -> Self {
        if boxes.len() <= FEW {
            return Self { origin: [i32::MIN; 2], shifts: [32; 2], column_bits: 0, cell_bits: 0 };
        }
        let (mut all, mut total) = (Aabb::EMPTY, [0; 2]);
        for bounds in boxes.iter().map(|&row| Aabb::from_raw(row)) {
            all = all.union(bounds);
            total = [total[0] + bounds.size()[0] as u64, total[1] + bounds.size()[1] as u64];
        }
        let ([width, height], extent) = (total.map(|sum| sum / boxes.len() as u64), all.size().map(|size| size as u64));
        // At most 15 bits each way, so that a cell is a positive i32.
        let shifts =
            [(width / 2, extent[0]), (height * 3 / 2, extent[1])].map(|(size, span)| bits(size).max(bits(span >> 15)));
        let column_bits = bits(extent[0] >> shifts[0]);
        let [left, bottom, ..] = all.raw();
        Self { origin: [left, bottom], shifts, column_bits, cell_bits: column_bits + bits(extent[1] >> shifts[1]) }
    }

    #[inline(always)]
    fn step(&self, axis: usize, coordinate: i32) -> u32 {
        (u64::from(coordinate.wrapping_sub(self.origin[axis]) as u32) >> self.shifts[axis]) as u32
    }
}

/// A stable counting sort of `from` into `to`, by keys below `keys`.
#[inline]
pub fn counting_sort<T: Copy + Default>(
    from: &[T],
    to: &mut Vec<T>,
    counts: &mut Vec<u32>,
    keys: usize,
    key: impl Fn(&T) -> usize,
) {
    counts.clear();
    counts.resize(keys, 0);
    from.iter().for_each(|item| counts[key(item)] += 1);
    let mut total = 0;
    for count in counts.iter_mut() {
        total += core::mem::replace(count, total);
    }
    to.resize(from.len(), T::default());
    for item in from {
        let place = &mut counts[key(item)];
        to[*place as usize] = *item;
        *place += 1;
    }
}

/// Where the boxes from `first` on miss the box `other`.
#[inline(always)]
fn apart<L: Lanes>(lanes: L, [left, bottom, right, top]: [&[i32]; 4], first: usize, other: Row) -> Mask<L> {
    Fx::<L, 16>::load(lanes, &left[first..]).above(other[2])
        | Fx::<L, 16>::load(lanes, &bottom[first..]).above(other[3])
        | Fx::<L, 16>::load(lanes, &right[first..]).below(other[0])
        | Fx::<L, 16>::load(lanes, &top[first..]).below(other[1])
}

impl PairFinder {
    /// Replaces `pairs` with the indices of the boxes that overlap, each pair once, in no set order.
    ///
    /// Returns how many boxes were crowded: 0, unless there are more than 32 pairs a box and 262,144 over. Then a box
    /// that overlaps more than [`CROWD`] others is crowded, and of the other crowded boxes it is paired only with the
    /// [`NEIGHBOURS`] on either side in the order given. So the work is linear, and what is dropped depends on no cell.
    pub fn find<L: Lanes>(&mut self, lanes: L, boxes: &[Row], pairs: &mut Vec<[u32; 2]>) -> u32 {
        let grid = Grid::fit(boxes);
        self.sort(boxes, grid);
        let budget = 32 * boxes.len() + (1 << 18);
        let fits = lanes.enter(
            #[inline(always)]
            || self.sweep(lanes, grid, budget, pairs),
        );
        if !fits {
            return crowded::find(boxes, pairs);
        }
        for pair in pairs {
            *pair = pair.map(|entry| self.entries[entry as usize][1]);
        }
        0
    }

    /// Like [`find`](Self::find), for only the pairs that hold one of the `chosen` boxes, given in ascending order.
    pub fn find_with<L: Lanes>(&mut self, lanes: L, boxes: &[Row], chosen: &[u32], pairs: &mut Vec<[u32; 2]>) {
        let is_chosen = |index: u32| chosen.binary_search(&index).is_ok();
        if chosen.len() > 2 * FEW {
            self.find(lanes, boxes, pairs);
            return pairs.retain(|&[a, b]| is_chosen(a) || is_chosen(b));
        }
        let [left, bottom, right, top, _] = self.resize_columns(boxes.len());
        for (i, &sides) in boxes.iter().enumerate() {
            [left[i], bottom[i], right[i], top[i]] = sides;
        }
        pairs.clear();
        lanes.enter(
            #[inline(always)]
            || {
                let [left, bottom, right, top, _] = &self.columns;
                for &index in chosen {
                    for first in (0..boxes.len()).step_by(L::WIDTH) {
                        let mut hits = (!apart(lanes, [left, bottom, right, top], first, boxes[index as usize])).bits();
                        while hits != 0 {
                            let other = first as u32 + hits.trailing_zeros();
                            if (other as usize) < boxes.len() && (other > index || !is_chosen(other)) {
                                pairs.push([index, other]);
                            }
                            hits &= hits - 1;
                        }
                    }
                }
            },
        );
    }

    /// Sizes the columns, with padding that lies past every cell.
    fn resize_columns(&mut self, len: usize) -> [&mut [i32]; 5] {
        self.columns.each_mut().map(|column| {
            column.resize(len + MAX_WIDTH + 1, 0);
            column[len..].fill(i32::MAX);
            &mut column[..len]
        })
    }

    fn sort(&mut self, boxes: &[Row], grid: Grid) {
        let mut len = 0;
        for (index, &[left, bottom, _, top]) in boxes.iter().enumerate() {
            let (first, strips) = (grid.step(1, bottom), (grid.step(1, top) - grid.step(1, bottom)) as usize + 1);
            if self.entries.len() < len + strips + 1 {
                self.entries.resize(len + strips + boxes.len() - index, [0; 2]);
            }
            let entry = |strip: usize| [(first + strip as u32) << grid.column_bits | grid.step(0, left), index as u32];
            // Most boxes cross one strip or two, at random: writing two spares a branch that cannot be predicted.
            (self.entries[len], self.entries[len + 1]) = (entry(0), entry(1));
            (2..strips).for_each(|strip| self.entries[len + strip] = entry(strip));
            len += strips;
        }
        self.entries.truncate(len);

        let passes = grid.cell_bits.div_ceil((bits(len as u64) + 1).min(18));
        let digit_bits = grid.cell_bits.div_ceil(passes.max(1));
        for pass in 0..passes {
            let digit = |entry: &[u32; 2]| (entry[0] >> (pass * digit_bits)) as usize & ((1 << digit_bits) - 1);
            counting_sort(&self.entries, &mut self.spare, &mut self.counts, 1 << digit_bits, digit);
            core::mem::swap(&mut self.entries, &mut self.spare);
        }

        self.resize_columns(len);
        let [left, bottom, right, top, cells] = self.columns.each_mut().map(|column| &mut column[..len]);
        for (i, &[cell, index]) in self.entries[..len].iter().enumerate() {
            [left[i], bottom[i], right[i], top[i]] = boxes[index as usize];
            cells[i] = cell as i32;
        }
    }

    /// Lists pairs of entries. Gives up, with `false`, past the budget.
    #[inline(always)]
    fn sweep<L: Lanes>(&self, lanes: L, grid: Grid, budget: usize, pairs: &mut Vec<[u32; 2]>) -> bool {
        let padded = self.entries.len() + MAX_WIDTH + 1;
        let [left, bottom, right, top, cells] = self.columns.each_ref().map(|column| &column[..padded]);
        let mut len = 0;
        for i in 0..self.entries.len() {
            let strip = cells[i] as u32 >> grid.column_bits;
            let last_cell = (strip << grid.column_bits | grid.step(0, right[i])) as i32;
            // A pair belongs to the first strip that holds both.
            let strip_bottom = grid.origin[1].wrapping_add((u64::from(strip) << grid.shifts[1]) as i32);
            let lowest = if bottom[i] < strip_bottom { strip_bottom } else { i32::MIN };
            let mut j = i + 1;
            loop {
                let misses = apart(lanes, [left, bottom, right, top], j, [left[i], bottom[i], right[i], top[i]])
                    | Fx::<L, 0>::load(lanes, &cells[j..]).above(last_cell)
                    | Fx::<L, 16>::load(lanes, &bottom[j..]).below(lowest);
                let mut hits = (!misses).bits();
                if pairs.len() < len + MAX_WIDTH {
                    pairs.resize(len + 256, [0; 2]);
                }
                let (out, found) = (&mut pairs[len..len + MAX_WIDTH], hits.count_ones() as usize);
                // Writing four whether found or not spares most of the branches.
                for group in out.as_chunks_mut::<4>().0 {
                    for pair in group {
                        *pair = [i as u32, j as u32 + hits.trailing_zeros()];
                        hits &= hits.wrapping_sub(1);
                    }
                    if hits == 0 {
                        break;
                    }
                }
                (len, j) = (len + found, j + L::WIDTH);
                if cells[j] > last_cell {
                    break;
                }
            }
            if len > budget {
                return false;
            }
        }
        pairs.truncate(len);
        true
    }
}
