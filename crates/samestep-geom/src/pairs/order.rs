//! Putting pairs in order: a counting sort by the first index, then each pair's rank among the few that share it.

use crate::sort::{count_keys, place_by_counts};
use alloc::vec::Vec;
use core::ops::Range;
use samestep_math::lanes::{Fx, Lanes, MAX_WIDTH, whole_batch};

/// More pairs than this with one first index are sorted, since ranking them takes quadratic time.
const LONG: usize = 16;

/// Room is made for so many pairs at a time.
const BLOCK: usize = 1024;

/// One thread's working memory.
#[derive(Default)]
pub struct Order {
    pub pairs: Vec<[u32; 2]>,
    counts: Vec<u32>,
    long: Vec<Range<usize>>,
    /// The first and the second indices, by the first, between paddings of [`LONG`].
    columns: [Vec<i32>; 2],
}

impl Order {
    /// Replaces `pairs` with those of the lists whose first index is among `firsts`.
    pub fn take<'a, L: Lanes>(&mut self, lanes: L, lists: impl Iterator<Item = &'a [[u32; 2]]>, firsts: Range<usize>) {
        let mut len = 0;
        for block in lists.flat_map(|list| list.chunks(BLOCK)) {
            self.pairs.resize(self.pairs.len().max(len + block.len() + L::WIDTH), [0; 2]);
            let pairs = &mut self.pairs[..];
            lanes.enter(
                #[inline(always)]
                || {
                    for batch in block.chunks(L::WIDTH) {
                        let ends = Fx::load_pairs(lanes, whole_batch::<L, _>(batch, [u32::MAX; 2], &mut None));
                        let is_ours = ends[0].above(firsts.start as i32 - 1) & ends[0].below(firsts.end as i32);
                        len += is_ours.list(ends, &mut pairs[len..]);
                    }
                },
            );
        }
        self.pairs.truncate(len);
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
        let key = |pair: &[u32; 2]| pair[0] as usize - range.start;
        count_keys(&self.pairs, &mut self.counts, range.len(), key);
        self.long.clear();
        if self.counts.iter().fold(0, |all, count| all | count) > LONG as u32 {
            let counts = self.counts.iter().map(|&count| count as usize);
            let runs = counts.scan(0, |end, count| Some(core::mem::replace(end, *end + count)..*end));
            self.long.extend(runs.filter(|run| run.len() > LONG));
        }
        let [firsts, seconds] = self.columns.each_mut().map(|column| &mut column[LONG..end]);
        place_by_counts(&self.pairs, &mut self.counts, key, |place, &[first, second]| {
            (firsts[place], seconds[place]) = (first as i32, second as i32);
        });
        self.long.iter().for_each(|run| seconds[run.clone()].sort_unstable());
    }
}
