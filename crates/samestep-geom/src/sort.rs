//! Sorting and listing, without branches that depend on the data.

use alloc::vec::Vec;
use core::ops::Range;
use samestep_math::lanes::{Fx, Lanes, Listing, Mask};

/// A stable counting sort of `from` into `to`, by keys below `keys`.
#[inline]
pub fn counting_sort<T: Copy + Default>(
    from: &[T],
    to: &mut Listing<T>,
    counts: &mut Vec<u32>,
    keys: usize,
    key: impl Fn(&T) -> usize,
) {
    count_keys(from, counts, keys, &key);
    let places = to.room(from.len());
    place_by_counts(from, counts, key, |place, item| places[place] = *item);
    to.set_len(from.len());
}

/// Counts the items of each key below `keys`.
#[inline(always)]
pub fn count_keys<T>(items: &[T], counts: &mut Vec<u32>, keys: usize, key: impl Fn(&T) -> usize) {
    counts.clear();
    counts.resize(keys, 0);
    let (counts, (batches, rest)) = (&mut counts[..], items.as_chunks::<4>());
    for batch in batches {
        batch.each_ref().map(&key).into_iter().for_each(|key| counts[key] += 1);
    }
    rest.iter().for_each(|item| counts[key(item)] += 1);
}

/// Gives each item its place in the order of the keys, which [`count_keys`] has counted. It leaves where each
/// key ends in `counts`.
#[inline(always)]
pub fn place_by_counts<T>(items: &[T], counts: &mut [u32], key: impl Fn(&T) -> usize, mut put: impl FnMut(usize, &T)) {
    let mut total = 0;
    for count in &mut *counts {
        total += core::mem::replace(count, total);
    }
    let mut place = |item: &T| {
        let next = &mut counts[key(item)];
        core::mem::replace(next, *next + 1) as usize
    };
    // A read has to wait until the writes before it know their places, so the reads of a few go first.
    let (batches, rest) = items.as_chunks::<4>();
    for batch in batches {
        let places = [place(&batch[0]), place(&batch[1]), place(&batch[2]), place(&batch[3])];
        places.into_iter().zip(batch).for_each(|(place, item)| put(place, item));
    }
    rest.iter().for_each(|item| put(place(item), item));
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

/// As [`list_marked`], across lanes. `judge`, which must be `#[inline(always)]`, gives a batch's marks and what to list
/// for each lane. The last batch may reach past `count`.
#[inline(always)]
pub fn list_where<L: Lanes, T>(
    lanes: L,
    (chosen, count): (&mut Listing<i32>, usize),
    batches: impl Iterator<Item = T>,
    judge: impl Fn(T) -> (Mask<L>, Fx<L, 0>),
) {
    let values = chosen.room(count + L::WIDTH);
    let len = lanes.enter(
        #[inline(always)]
        move || {
            let (mut len, mut last) = (0, 0);
            for (_, batch) in (0..count.div_ceil(L::WIDTH)).zip(batches) {
                let (marks, value) = judge(batch);
                (len, last) = (len + marks.keep(value, &mut values[len..]), marks.bits());
            }
            len - (last >> (L::WIDTH - count.wrapping_neg() % L::WIDTH)).count_ones() as usize
        },
    );
    chosen.set_len(len);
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
