//! Finding the overlapping pairs among boxes that all move, with no memory from one call to the next.
//!
//! The boxes are cut into horizontal strips about twice their mean height, radix-sorted by strip and left side, and
//! swept across lanes. A tall box enters each strip that it crosses, so one giant among many costs only its own share.

mod band;
mod crowded;
mod few;
mod grid;

use crate::sort::counting_sort;
use alloc::vec::Vec;
pub use crowded::{CROWD, NEIGHBOURS};
use grid::Grid;
use samestep_math::lanes::{Lanes, Row, Workers, lend_to_first, take_part};

/// For more chosen boxes than this, finding all pairs is faster than testing each against all.
const FEW_CHOSEN: usize = 64;

/// The fewest boxes that are worth a thread.
const BAND: usize = 1024;

/// Working memory for finding pairs.
#[derive(Default)]
pub struct PairFinder {
    bands: Vec<band::Band>,
    blocks: Vec<few::Block>,
}

impl PairFinder {
    /// Replaces `pairs` with the indices of the boxes that overlap: each pair once, the lower first, sorted.
    ///
    /// Returns how many boxes were crowded: 0, unless there are more than 32 pairs a box and 262,144 over. Then a box
    /// that overlaps more than [`CROWD`] others is crowded, and of the other crowded boxes it is paired only with the
    /// [`NEIGHBOURS`] on either side in the order given. So the work is linear, and what is dropped depends on no cell.
    pub fn find<L: Lanes>(&mut self, lanes: L, workers: Workers, boxes: &[Row], pairs: &mut Vec<[u32; 2]>) -> u32 {
        if boxes.len() <= few::FEW * L::WIDTH {
            pairs.clear();
            let each = (0..boxes.len()).map(|index| [index, index + 1]);
            few::each_pair(lanes, &mut self.blocks, boxes, each, |index, other| pairs.push([index, other]));
            return 0;
        }
        let (grid, budget) = (Grid::fit(lanes, boxes), 32 * boxes.len() + (1 << 18));
        let starts = grid.bands(boxes, workers.parts(boxes.len(), BAND));
        lend_to_first(pairs, &mut self.bands, |band| &mut band.pairs);
        let bands = workers.share_with(&mut self.bands, [boxes.len(), BAND], (), |part, (), band| {
            band.find(lanes, boxes, grid, starts[part.index]..starts[part.index + 1], budget);
        });
        bands.for_each(|(index, band)| take_part(pairs, &mut band.pairs, index));
        let crowded = if pairs.len() > budget { crowded::find(boxes, pairs) } else { 0 };
        let band::Band { spare, counts, .. } = &mut self.bands[0];
        counting_sort(pairs, spare, counts, boxes.len(), |pair| pair[1] as usize);
        counting_sort(spare, pairs, counts, boxes.len(), |pair| pair[0] as usize);
        crowded
    }

    /// Like [`find`](Self::find), for only the pairs that hold one of the `chosen` boxes, given in ascending order.
    pub fn find_with<L: Lanes>(&mut self, lanes: L, boxes: &[Row], chosen: &[u32], pairs: &mut Vec<[u32; 2]>) {
        let is_chosen = |index: u32| chosen.binary_search(&index).is_ok();
        if chosen.len() > FEW_CHOSEN {
            self.find(lanes, Workers::ONE, boxes, pairs);
            return pairs.retain(|&[a, b]| is_chosen(a) || is_chosen(b));
        }
        pairs.clear();
        few::each_pair(
            lanes,
            &mut self.blocks,
            boxes,
            chosen.iter().map(|&index| [index as usize, 0]),
            |index, other| {
                if other > index || !is_chosen(other) {
                    pairs.push([index.min(other), index.max(other)]);
                }
            },
        );
        pairs.sort_unstable();
    }
}
