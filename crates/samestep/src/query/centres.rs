//! The rough centres of a list of bodies. They cost one scan to note, and make each later one a small part of that.

use crate::{Aabb, Body};
use alloc::vec::Vec;

/// So many are tested before asking whether any passed.
const BLOCK: usize = 32;

/// So many of them count as much as one body in a scan. It errs high on their cost, so that a tick of many queries
/// loses little before it has a tree.
pub const SPEED: usize = 16;

/// Each coordinate, in half metres. They fill whole blocks.
pub struct Centres {
    blocks: Vec<[[i16; BLOCK]; 2]>,
    /// How long the list was.
    pub listed: usize,
}

#[inline]
fn rough(coordinate: i32) -> i16 {
    (coordinate >> 15).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

impl Centres {
    pub fn new(bodies: &[Body]) -> Self {
        let block = |bodies: &[Body]| {
            let [mut xs, mut ys] = [[0; BLOCK]; 2];
            for (body, (x, y)) in bodies.iter().zip(xs.iter_mut().zip(&mut ys)) {
                body.prefetch(BLOCK);
                [*x, *y] = body.motion.centre.raw().map(rough);
            }
            [xs, ys]
        };
        Self { blocks: bodies.chunks(BLOCK).map(block).collect(), listed: bodies.len() }
    }

    /// The places of all whose centres are in an area, and of some within half a metre of it.
    pub fn near(&self, area: Aabb) -> impl Iterator<Item = usize> {
        let [left, bottom, right, top] = area.raw().map(rough);
        let is_in = move |(&x, &y): (&i16, &i16)| (x >= left) & (x <= right) & (y >= bottom) & (y <= top);
        let blocks = (0..).step_by(BLOCK).zip(&self.blocks);
        blocks
            .filter(move |(_, [xs, ys])| xs.iter().zip(ys).fold(false, |any, centre| any | is_in(centre)))
            .flat_map(move |(first, [xs, ys])| (first..self.listed).zip(xs.iter().zip(ys)))
            .filter_map(move |(place, centre)| is_in(centre).then_some(place))
    }
}
