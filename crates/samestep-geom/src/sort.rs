//! Sorting and listing, without branches that depend on the data.

use alloc::vec::Vec;
use core::ops::Range;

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

/// Replaces `chosen` with the places below `count` that are marked. `marks` gives those of a range of places.
#[inline(always)]
pub fn list_marked<I: Iterator<Item = bool>>(chosen: &mut Vec<u32>, count: usize, marks: impl Fn(Range<usize>) -> I) {
    const BLOCK: usize = 64;
    chosen.resize(count + 8, 0);
    let (places, mut len) = (&mut chosen[..], 0);
    for first in (0..count).step_by(BLOCK) {
        // Listing the marks as they come takes twice as long, since each write then waits for the mark before.
        let (mut bytes, block) = ([0; BLOCK], first..count.min(first + BLOCK));
        bytes.iter_mut().zip(marks(block.clone())).for_each(|(byte, mark)| *byte = mark.into());
        for (first, &marks) in block.step_by(8).zip(bytes.as_chunks().0) {
            // One product gathers the marks in its top byte, and the other adds them up there.
            let [bits, set] = [0x0102_0408_1020_4080, 0x0101_0101_0101_0101]
                .map(|factor| u64::from_le_bytes(marks).wrapping_mul(factor) >> 56);
            places[len..len + 8].copy_from_slice(&SET_BITS[bits as usize].map(|bit| first as u32 + bit));
            len += set as usize;
        }
    }
    chosen.truncate(len);
}

/// For each byte, the places of its set bits.
static SET_BITS: [[u32; 8]; 256] = {
    let (mut table, mut i) = ([[0; 8]; 256], 0);
    while i < 256 * 8 {
        let (byte, bit) = (i / 8, i % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1) as usize).count_ones() as usize] = bit as u32;
        }
        i += 1;
    }
    table
};
