//! Choosing strips and columns for a set of boxes. No result depends on the choice.

use crate::sort::bounds_of;
use arrayvec::ArrayVec;
use samestep_math::lanes::{Lanes, MAX_PARTS, Row};

/// Up to this many boxes stand for all, in balancing the bands.
const SAMPLES: usize = 256;

/// Strips, and columns within each, both a power of two in size. There are at most 2¹⁴ + 1 of each.
#[derive(Clone, Copy)]
pub struct Grid {
    first: [i32; 2],
    pub shifts: [u32; 2],
    pub columns: i32,
    strips: i32,
}

impl Grid {
    pub fn fit<L: Lanes>(lanes: L, boxes: &[Row]) -> Self {
        let all = bounds_of(lanes, boxes);
        let (mut total, count) = ([0; 2], boxes.len() as i64);
        for &[left, bottom, right, top] in boxes {
            total[0] += i64::from(right.wrapping_sub(left) as u32);
            total[1] += i64::from(top.wrapping_sub(bottom) as u32);
        }
        let shift = |size: i64, span: i64| (i64::BITS - size.max(span >> 14).leading_zeros()).min(31);
        let shifts = [shift(total[0] / count / 2, all.size()[0]), shift(total[1] / count * 3 / 2, all.size()[1])];
        let [left, bottom, right, top] = all.raw();
        let first = [left >> shifts[0], bottom >> shifts[1]];
        Self { first, shifts, columns: (right >> shifts[0]) - first[0] + 1, strips: (top >> shifts[1]) - first[1] + 1 }
    }

    /// The column or the strip that holds a coordinate.
    #[inline(always)]
    pub fn step(&self, axis: usize, coordinate: i32) -> i32 {
        ((coordinate >> self.shifts[axis]) - self.first[axis]).max(0)
    }

    /// The first strip of each of `count` bands with about as many boxes, and the end.
    pub fn bands(&self, boxes: &[Row], count: usize) -> ArrayVec<i32, { MAX_PARTS + 1 }> {
        let mut starts = ArrayVec::from_iter([0]);
        if count > 1 {
            let samples = boxes.iter().step_by(boxes.len() / SAMPLES + 1);
            let mut strips: ArrayVec<_, SAMPLES> = samples.map(|row| self.step(1, row[1])).collect();
            strips.sort_unstable();
            starts.extend((1..count).map(|band| strips[band * strips.len() / count]));
        }
        starts.push(self.strips);
        starts
    }
}
