//! Finding the overlapping pairs among boxes that all move, with no memory from one call to the next.
//!
//! The boxes are cut into horizontal strips about twice their mean height, radix-sorted by strip and left side, and
//! swept across lanes. A tall box enters each strip that it crosses, so one giant among many costs only its own share.

mod band;
mod crowded;
mod few;
mod grid;
mod order;
mod slabs;

use alloc::vec::Vec;
pub use crowded::{CROWD, NEIGHBOURS};
use grid::Grid;
pub use grid::batch_of;
use samestep_math::lanes::{Lanes, Row, Workers, lend_to_first};

/// For more chosen boxes than this, finding all pairs is faster than testing each against all.
const FEW_CHOSEN: usize = 64;

/// The fewest boxes that are worth a thread.
const BAND: usize = 1024;

/// About so many pairs for each thread tell how all are spread.
const SAMPLE: usize = 32;

/// Working memory for finding pairs.
#[derive(Default)]
pub struct PairFinder {
    slabs: slabs::Slabs,
    bands: Vec<band::Band>,
    orders: Vec<order::Order>,
    blocks: Vec<few::Block>,
    scans: Vec<few::Scan>,
    extents: Vec<grid::Extent>,
    /// Some pairs' first indices, in order.
    sample: Vec<u32>,
}

impl PairFinder {
    /// Replaces `pairs` with the indices of the boxes that overlap: each pair once, the lower first, sorted. No
    /// box may be [empty](crate::Aabb::EMPTY).
    ///
    /// Returns how many boxes were crowded: 0, unless there are more than 32 pairs a box and 262,144 over. Then a box
    /// that overlaps more than [`CROWD`] others is crowded, and of the other crowded boxes it is paired only with the
    /// [`NEIGHBOURS`] on either side in the order given. So the work is linear, and what is dropped depends on no cell.
    pub fn find<L: Lanes>(&mut self, lanes: L, workers: Workers, boxes: &[Row], pairs: &mut Vec<[u32; 2]>) -> u32 {
        self.find_sifted((lanes, workers), boxes, &|_| {}, pairs)
    }

    /// Like [`find`](Self::find), without the pairs that `sieve` drops from some lists of them. It must judge each pair
    /// alone, and keep their order. Those need no sorting then.
    pub fn find_sifted<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        boxes: &[Row],
        sieve: &(dyn Fn(&mut Vec<[u32; 2]>) + Sync),
        pairs: &mut Vec<[u32; 2]>,
    ) -> u32 {
        if boxes.len() <= few::FEW * L::WIDTH {
            pairs.clear();
            let each = boxes.iter().enumerate().map(|(index, &area)| (index as u32, area, index + 1));
            few::each_pair(lanes, &mut self.blocks, boxes, each, |index, other| pairs.push([index, other]));
            sieve(pairs);
            return 0;
        }
        let (grid, budget) = (Grid::fit((lanes, workers), boxes, &mut self.extents), 32 * boxes.len() + (1 << 18));
        let parts = workers.parts(boxes.len(), BAND);
        let is_whole = parts == 1 && boxes.len() <= 2 * slabs::SLAB;
        if !is_whole {
            self.slabs.deal((lanes, workers), BAND, boxes, grid);
        }
        let bands = workers.share_with(&mut self.bands, [boxes.len(), BAND], (), |part, (), band| {
            band.pairs.clear();
            // Growing by steps would leave the allocator with holes as large as the list.
            band.pairs.reserve(part.range.len());
            if is_whole {
                band.find(lanes, boxes, grid, 0..grid.strips, budget);
            } else {
                for slab in self.slabs.band(part.range, boxes.len()) {
                    band.find_in(lanes, boxes, grid, (&self.slabs, slab), budget);
                }
            }
            band.found = band.pairs.len();
            sieve(&mut band.pairs);
        });
        let found: usize = bands.map(|(_, band)| band.found).sum();
        self.orders.resize_with(self.orders.len().max(1), Default::default);
        if parts > 1 && found <= budget {
            self.order_in_parts((lanes, workers), boxes.len(), pairs);
            return 0;
        }
        let (order, found_pairs) = (&mut self.orders[0], &mut self.bands[0].pairs);
        let mut crowded = 0;
        if found > budget {
            crowded = crowded::find(boxes, found_pairs);
            sieve(found_pairs);
        }
        core::mem::swap(&mut order.pairs, found_pairs);
        order.sort(lanes, 0..boxes.len());
        core::mem::swap(&mut order.pairs, found_pairs);
        core::mem::swap(pairs, found_pairs);
        crowded
    }

    /// Each thread sorts the bands' pairs of some first indices. Those are seldom spread evenly, so a sample cuts them.
    fn order_in_parts<L: Lanes>(&mut self, (lanes, workers): (L, Workers), count: usize, pairs: &mut Vec<[u32; 2]>) {
        let lists = self.bands[..workers.parts(count, BAND)].iter().map(|band| &band.pairs[..]);
        let stride = lists.clone().map(<[_]>::len).sum::<usize>() / (SAMPLE * lists.len()) + 1;
        self.sample.clear();
        self.sample.extend(lists.clone().flat_map(|list| list.iter().step_by(stride)).map(|pair| pair[0]));
        self.sample.sort_unstable();
        let cut = |at: usize| {
            let place = (at as u64 * self.sample.len() as u64 / count as u64) as usize;
            if at == 0 { 0 } else { self.sample.get(place).map_or(count, |&first| first as usize) }
        };
        lend_to_first(pairs, &mut self.orders, |order| &mut order.pairs);
        let orders = workers.share_with(&mut self.orders, [count, BAND], (), |part, (), order| {
            let firsts = cut(part.range.start)..cut(part.range.end);
            order.take(lanes, lists.clone(), firsts.clone());
            order.sort(lanes, firsts);
        });
        orders.for_each(|(index, order)| workers.take_part(pairs, &mut order.pairs, index));
    }

    /// Like [`find`](Self::find), for only the pairs that hold one of the `chosen` boxes, given in ascending order.
    pub fn find_with<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        boxes: &[Row],
        chosen: &[u32],
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let is_chosen = |index: u32| chosen.binary_search(&index).is_ok();
        if chosen.len() > FEW_CHOSEN {
            self.find(lanes, workers, boxes, pairs);
            return pairs.retain(|&[a, b]| is_chosen(a) || is_chosen(b));
        }
        lend_to_first(pairs, &mut self.scans, |scan| &mut scan.pairs);
        let scans = workers.share_with(&mut self.scans, [boxes.len(), BAND], (), |part, (), scan| {
            let (each, first) =
                (chosen.iter().map(|&index| (index, boxes[index as usize], 0)), part.range.start as u32);
            scan.pairs.clear();
            few::each_pair(lanes, &mut scan.blocks, &boxes[part.range], each, |index, place| {
                let other = first + place;
                if other > index || !is_chosen(other) {
                    scan.pairs.push([index.min(other), index.max(other)]);
                }
            });
        });
        scans.for_each(|(index, scan)| workers.take_part(pairs, &mut scan.pairs, index));
        pairs.sort_unstable();
    }
}
