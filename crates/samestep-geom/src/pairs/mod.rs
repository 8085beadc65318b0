//! Finding the overlapping pairs among boxes that all move, with no memory from one call to the next.
//!
//! The boxes are cut into horizontal strips about twice their mean height, radix-sorted by strip and left side, and
//! swept across lanes. A tall box enters each strip that it crosses, so one giant among many costs only its own share.

mod band;
mod crowded;
mod grid;

use crate::{Aabb, sort::list_lanes};
use alloc::vec::Vec;
pub use crowded::{CROWD, NEIGHBOURS};
use grid::Grid;
use samestep_math::lanes::{Fx, Lanes, MAX_WIDTH, Row, Workers, lend_to_first, take_part};

/// For more chosen boxes than this, finding all pairs is faster than testing each against all.
const FEW_CHOSEN: usize = 64;

/// The fewest boxes that are worth a thread.
const BAND: usize = 1024;

/// Working memory for finding pairs.
#[derive(Default)]
pub struct PairFinder {
    bands: Vec<band::Band>,
}

impl PairFinder {
    /// Replaces `pairs` with the indices of the boxes that overlap, the lower first, each pair once, in no set order.
    ///
    /// Returns how many boxes were crowded: 0, unless there are more than 32 pairs a box and 262,144 over. Then a box
    /// that overlaps more than [`CROWD`] others is crowded, and of the other crowded boxes it is paired only with the
    /// [`NEIGHBOURS`] on either side in the order given. So the work is linear, and what is dropped depends on no cell.
    pub fn find<L: Lanes>(&mut self, lanes: L, workers: Workers, boxes: &[Row], pairs: &mut Vec<[u32; 2]>) -> u32 {
        let (grid, budget) = (Grid::fit(lanes, boxes), 32 * boxes.len() + (1 << 18));
        let starts = grid.bands(boxes, workers.parts(boxes.len(), BAND));
        lend_to_first(pairs, &mut self.bands, |band| &mut band.pairs);
        let bands = workers.share_with(&mut self.bands, [boxes.len(), BAND], (), |part, (), band| {
            band.find(lanes, boxes, grid, starts[part.index]..starts[part.index + 1], budget);
        });
        bands.for_each(|(index, band)| take_part(pairs, &mut band.pairs, index));
        if pairs.len() > budget { crowded::find(boxes, pairs) } else { 0 }
    }

    /// Like [`find`](Self::find), for only the pairs that hold one of the `chosen` boxes, given in ascending order.
    pub fn find_with<L: Lanes>(&mut self, lanes: L, boxes: &[Row], chosen: &[u32], pairs: &mut Vec<[u32; 2]>) {
        let is_chosen = |index: u32| chosen.binary_search(&index).is_ok();
        if chosen.len() > FEW_CHOSEN {
            self.find(lanes, Workers::ONE, boxes, pairs);
            return pairs.retain(|&[a, b]| is_chosen(a) || is_chosen(b));
        }
        pairs.clear();
        let mut last = [Aabb::EMPTY.raw(); MAX_WIDTH];
        let (whole, rest) = boxes.split_at(boxes.len() - boxes.len() % L::WIDTH);
        last[..rest.len()].copy_from_slice(rest);
        lanes.enter(
            #[inline(always)]
            || {
                for (batch, rows) in (0..).zip(whole.chunks_exact(L::WIDTH).chain([&last[..]])) {
                    let [left, bottom, right, top] = lanes.read_rows(rows);
                    for &index in chosen {
                        let [x0, y0, x1, y1] = boxes[index as usize];
                        let apart = Fx::<L, 16>::new(lanes, left).above(x1)
                            | Fx::<L, 16>::new(lanes, bottom).above(y1)
                            | Fx::<L, 16>::new(lanes, right).below(x0)
                            | Fx::<L, 16>::new(lanes, top).below(y0);
                        if (!apart).any() {
                            let mut others = [0; MAX_WIDTH];
                            let first = batch * L::WIDTH as u32;
                            let count = list_lanes::<L, _>((!apart).bits(), &mut others, |lane| first + lane);
                            for &other in &others[..count] {
                                if (other as usize) < boxes.len() && (other > index || !is_chosen(other)) {
                                    pairs.push([index.min(other), index.max(other)]);
                                }
                            }
                        }
                    }
                }
            },
        );
    }
}
