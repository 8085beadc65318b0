//! Choosing strips and columns for a set of boxes. No result depends on the choice.

use super::BAND;
use crate::Aabb;
use alloc::vec::Vec;
use samestep_math::lanes::{Fx, Lanes, MAX_WIDTH, Row, Workers, whole_batch};

/// Strips, and columns within each, both a power of two in size. There are at most 2¹⁴ + 1 of each.
#[derive(Clone, Copy)]
pub struct Grid {
    first: [i32; 2],
    pub shifts: [u32; 2],
    pub columns: i32,
    pub strips: i32,
}

/// Batch `at` of the boxes, filled up with empty ones.
#[inline(always)]
pub fn batch_of<L: Lanes>(lanes: L, boxes: &[Row], at: usize) -> [Fx<L, 0>; 4] {
    let [left, bottom, right, top] = lanes.read_rows(whole_batch::<L, _>(&boxes[at..], Aabb::EMPTY.raw(), &mut None));
    [Fx::new(lanes, left), Fx::new(lanes, bottom), Fx::new(lanes, right), Fx::new(lanes, top)]
}

/// The least box around some boxes, and what they add to the mean width and height.
#[derive(Default)]
pub struct Extent(Row, [i64; 2]);

/// The mean is over `count` boxes.
fn measure<L: Lanes>(lanes: L, boxes: &[Row], count: usize) -> Extent {
    let (sides, halves) = lanes.enter(
        #[inline(always)]
        || {
            let weight = Fx::<L, 31>::splat(lanes, i32::MAX / count as i32);
            let (mut low, mut high) = ([Fx::splat(lanes, i32::MAX); 2], [Fx::splat(lanes, i32::MIN); 2]);
            let mut halves = [Fx::<L, 0>::splat(lanes, 0) * weight; 2];
            for at in (0..boxes.len()).step_by(L::WIDTH) {
                let sides = batch_of(lanes, boxes, at);
                for axis in 0..2 {
                    (low[axis], high[axis]) = (low[axis].min(sides[axis]), high[axis].max(sides[axis + 2]));
                    let half = sides[axis + 2].shifted_down(1) - sides[axis].shifted_down(1);
                    halves[axis] = halves[axis] + half.positive() * weight;
                }
            }
            let mut sides = [Aabb::EMPTY.raw(); MAX_WIDTH];
            lanes.write_rows([low[0].raw, low[1].raw, high[0].raw, high[1].raw], &mut sides);
            (sides, [halves[0].floor::<0>().to_array(), halves[1].floor::<0>().to_array()])
        },
    );
    let all = sides.into_iter().map(Aabb::from_raw).fold(Aabb::EMPTY, Aabb::union);
    Extent(all.raw(), halves.map(|lanes| lanes.into_iter().map(|half| 2 * i64::from(half)).sum()))
}

impl Grid {
    pub fn fit<L: Lanes>((lanes, workers): (L, Workers), boxes: &[Row], extents: &mut Vec<Extent>) -> Self {
        let extents = workers.share_with(extents, [boxes.len(), 4 * BAND], (), |part, (), extent| {
            *extent = measure(lanes, &boxes[part.range], boxes.len());
        });
        let (all, width, height) =
            extents.fold((Aabb::EMPTY, 0, 0), |(all, width, height), (_, Extent(some, size))| {
                (all.union(Aabb::from_raw(*some)), width + size[0], height + size[1])
            });
        let shift = |size: i64, span: i64| (i64::BITS - size.max(span >> 14).leading_zeros()).min(31);
        let shifts = [shift(width / 2, all.size()[0]), shift(height * 3 / 2, all.size()[1])];
        let [left, bottom, right, top] = all.raw();
        let first = [left >> shifts[0], bottom >> shifts[1]];
        Self { first, shifts, columns: (right >> shifts[0]) - first[0] + 1, strips: (top >> shifts[1]) - first[1] + 1 }
    }

    /// The column or the strip that holds a coordinate.
    #[inline(always)]
    pub fn step<L: Lanes>(&self, axis: usize, coordinate: Fx<L, 0>) -> Fx<L, 0> {
        coordinate.shifted_down(self.shifts[axis]) - coordinate.of(self.first[axis])
    }
}
