//! Sorting, listing and bounding, without branches that depend on the data.

use crate::Aabb;
use alloc::vec::Vec;
use samestep_math::lanes::{Lanes, MAX_WIDTH, Row};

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
    to.resize(from.len(), T::default());
    let (to, counts) = (&mut to[..], &mut counts[..]);
    for item in from {
        counts[key(item)] += 1;
    }
    let mut total = 0;
    for count in &mut *counts {
        total += core::mem::replace(count, total);
    }
    for item in from {
        let place = &mut counts[key(item)];
        let at = core::mem::replace(place, *place + 1);
        to[at as usize] = *item;
    }
}

/// Replaces `chosen` with the places that are marked.
#[inline]
pub fn list_marked(chosen: &mut Vec<u32>, marks: impl ExactSizeIterator<Item = bool>) {
    chosen.resize(marks.len(), 0);
    let (places, mut count) = (&mut chosen[..], 0);
    for (place, marked) in (0..).zip(marks) {
        places[count] = place;
        count += usize::from(marked);
    }
    chosen.truncate(count);
}

/// For each byte, the places of its set bits.
static SET_BITS: [[u8; 8]; 256] = {
    let (mut table, mut i) = ([[0; 8]; 256], 0);
    while i < 256 * 8 {
        let (byte, bit) = (i / 8, i % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1) as usize).count_ones() as usize] = bit as u8;
        }
        i += 1;
    }
    table
};

/// Writes `item(lane)` for each set bit, and returns how many. It may spoil `out` up to the lanes' width.
#[inline(always)]
pub fn list_lanes<L: Lanes, T>(bits: u32, out: &mut [T], item: impl Fn(u32) -> T) -> usize {
    let (out, mut len) = (&mut out[..L::WIDTH], 0);
    for first in (0..L::WIDTH as u32).step_by(8) {
        let byte = (bits >> first) as u8;
        for (to, &lane) in out[len..len + L::WIDTH.min(8)].iter_mut().zip(&SET_BITS[usize::from(byte)]) {
            *to = item(first + u32::from(lane));
        }
        len += byte.count_ones() as usize;
    }
    len
}

/// The least box around some raw boxes.
pub fn bounds_of<L: Lanes>(lanes: L, boxes: &[Row]) -> Aabb {
    let (whole, rest) = boxes.split_at(boxes.len() - boxes.len() % L::WIDTH);
    let sides = lanes.enter(
        #[inline(always)]
        || {
            let (mut low, mut high) = ([lanes.splat(i32::MAX); 2], [lanes.splat(i32::MIN); 2]);
            for rows in whole.chunks_exact(L::WIDTH) {
                let [left, bottom, right, top] = lanes.read_rows(rows);
                low = [lanes.min(low[0], left), lanes.min(low[1], bottom)];
                high = [lanes.max(high[0], right), lanes.max(high[1], top)];
            }
            let mut sides = [Aabb::EMPTY.raw(); MAX_WIDTH];
            lanes.write_rows([low[0], low[1], high[0], high[1]], &mut sides);
            sides
        },
    );
    let mut all = Aabb::EMPTY;
    for &row in sides.iter().chain(rest) {
        all = all.union(Aabb::from_raw(row));
    }
    all
}
