//! Putting pairs in order: a counting sort by the first index, then each pair's rank among the few that share it.

use crate::sort::list_marked;
use alloc::vec::Vec;
use core::ops::Range;
use samestep_math::lanes::{Fx, Lanes, MAX_WIDTH};

/// More pairs than this with one first index are sorted, since ranking them takes quadratic time.
const LONG: usize = 16;

/// So many pairs are sifted at a time that they stay in the cache.
const BLOCK: usize = 1024;

/// One thread's working memory.
#[derive(Default)]
pub struct Order {
    pub pairs: Vec<[u32; 2]>,
    chosen: Vec<u32>,
    counts: Vec<u32>,
    long: Vec<Range<usize>>,
    /// The first and the second indices, by the first, between paddings of [`LONG`].
    columns: [Vec<i32>; 2],
}

impl Order {
    /// Replaces `pairs` with those of the lists whose first index is among `firsts`.
    pub fn take<'a>(&mut self, lists: impl Iterator<Item = &'a [[u32; 2]]>, firsts: Range<usize>) {
        self.pairs.clear();
        let is_ours = |pair: &[u32; 2]| pair[0].wrapping_sub(firsts.start as u32) < firsts.len() as u32;
        for block in lists.flat_map(|list| list.chunks(BLOCK)) {
            list_marked(&mut self.chosen, block.len(), |run| block[run].iter().map(is_ours));
            self.pairs.extend(self.chosen.iter().map(|&place| block[place as usize]));
        }
    }

    /// Sorts `pairs`, whose first indices are among `firsts`.
    pub fn sort<L: Lanes>(&mut self, lanes: L, firsts: Range<usize>) {
        self.group(firsts);
        let ([firsts, seconds], len) = (&self.columns, self.pairs.len());
        self.pairs.resize(len + MAX_WIDTH, [0; 2]);
        let pairs = &mut self.pairs[..];
        lanes.enter(
            #[inline(always)]
            || {
                for at in (0..len).step_by(L::WIDTH) {
                    let (firsts, seconds) =
                        (&firsts[at..][..2 * LONG + L::WIDTH], &seconds[at..][..2 * LONG + L::WIDTH]);
                    let (first, second) =
                        (Fx::<L, 0>::load(lanes, &firsts[LONG..]), Fx::<L, 0>::load(lanes, &seconds[LONG..]));
                    let (mut place, one) = (Fx::<L, 0>::counting(lanes, at), first.of(1));
                    for distance in 1..LONG {
                        let (before, after) = (LONG - distance, LONG + distance);
                        let same =
                            [first.eq(Fx::load(lanes, &firsts[before..])), first.eq(Fx::load(lanes, &firsts[after..]))];
                        place = place - one.only(same[0] & second.lt(Fx::load(lanes, &seconds[before..])))
                            + one.only(same[1] & second.gt(Fx::load(lanes, &seconds[after..])));
                        // Looking this far in any case spares a branch that cannot be predicted.
                        if distance >= 4 && !(same[0] | same[1]).any() {
                            break;
                        }
                    }
                    for (lane, &place) in place.to_array()[..L::WIDTH].iter().enumerate() {
                        pairs[place as usize] = [firsts[LONG + lane] as u32, seconds[LONG + lane] as u32];
                    }
                }
            },
        );
        self.pairs.truncate(len);
    }

    fn group(&mut self, range: Range<usize>) {
        let end = LONG + self.pairs.len();
        for column in &mut self.columns {
            column.reserve(range.len().saturating_sub(column.len()));
            column.resize(end + LONG + MAX_WIDTH, 0);
            column[..LONG].fill(-1);
            column[end..].fill(-1);
        }
        self.counts.clear();
        self.counts.resize(range.len(), 0);
        self.long.clear();
        let ([firsts, seconds], counts) = (self.columns.each_mut().map(|column| &mut column[..]), &mut self.counts[..]);
        for pair in &self.pairs {
            counts[pair[0] as usize - range.start] += 1;
        }
        let mut end = LONG;
        for (first, count) in (range.start as i32..).zip(&mut *counts) {
            let start = end;
            end += core::mem::replace(count, start as u32) as usize;
            // Filling a fixed length spares a branch. Later runs and the padding mend the excess.
            firsts[start..start + LONG / 2].fill(first);
            if end - start > LONG / 2 {
                firsts[start..end].fill(first);
                self.long.extend((end - start > LONG).then_some(start..end));
            }
        }
        firsts[end..].fill(-1);
        for &[first, second] in &self.pairs {
            let place = &mut counts[first as usize - range.start];
            seconds[core::mem::replace(place, *place + 1) as usize] = second as i32;
        }
        self.long.iter().for_each(|run| seconds[run.clone()].sort_unstable());
    }
}
