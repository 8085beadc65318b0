//! Pairs among a few hundred boxes, where testing all of them across lanes is faster than any sorting.

use super::grid::batch_of;
use alloc::vec::Vec;
use samestep_math::lanes::{Fx, Lanes, Row};

/// The most boxes, for each lane. Their pairs are too few to be a pile-up.
pub const FEW: usize = 24;

const BLOCK: usize = u32::BITS as usize;

/// The left, bottom, right and top of some boxes.
#[derive(Clone)]
#[repr(align(64))]
pub struct Block([[i32; BLOCK]; 4]);

/// One thread's working memory.
#[derive(Default)]
pub struct Scan {
    pub blocks: Vec<Block>,
    pub pairs: Vec<[u32; 2]>,
}

impl Block {
    /// A bit for each box that overlaps `area`, of the first `len` or more.
    #[inline(always)]
    fn overlapping<L: Lanes>(&self, lanes: L, [x0, y0, x1, y1]: Row, len: usize) -> u32 {
        let ([left, bottom, right, top], mut hits) = (&self.0, 0);
        for at in (0..BLOCK / L::WIDTH).map(|batch| batch * L::WIDTH) {
            let apart = Fx::<L, 16>::load(lanes, &left[at..]).above(x1)
                | Fx::<L, 16>::load(lanes, &bottom[at..]).above(y1)
                | Fx::<L, 16>::load(lanes, &right[at..]).below(x0)
                | Fx::<L, 16>::load(lanes, &top[at..]).below(y0);
            hits |= (!apart).bits() << at;
            if len <= at + L::WIDTH {
                break;
            }
        }
        hits
    }
}

/// For each `(index, area, from)`, calls `found(index, other)` with the boxes from `from` on that the area overlaps.
#[inline(always)]
pub fn each_pair<L: Lanes>(
    lanes: L,
    blocks: &mut Vec<Block>,
    boxes: &[Row],
    chosen: impl Iterator<Item = (u32, Row, usize)>,
    mut found: impl FnMut(u32, u32),
) {
    blocks.resize(boxes.len().div_ceil(BLOCK), Block([[0; BLOCK]; 4]));
    lanes.enter(
        #[inline(always)]
        || {
            for at in (0..boxes.len()).step_by(L::WIDTH) {
                let sides = batch_of(lanes, boxes, at);
                for (side, column) in blocks[at / BLOCK].0.iter_mut().enumerate() {
                    lanes.store(sides[side].raw, &mut column[at % BLOCK..]);
                }
            }
            let last = u32::MAX >> (blocks.len() * BLOCK - boxes.len());
            for (index, area, from) in chosen {
                let mut wanted = u32::MAX << (from % BLOCK);
                for block in from / BLOCK..blocks.len() {
                    wanted &= if block + 1 == blocks.len() { last } else { u32::MAX };
                    let mut hits = blocks[block].overlapping(lanes, area, boxes.len() - block * BLOCK) & wanted;
                    while hits != 0 {
                        found(index, (block * BLOCK) as u32 + hits.trailing_zeros());
                        hits &= hits - 1;
                    }
                    wanted = u32::MAX;
                }
            }
        },
    );
}
