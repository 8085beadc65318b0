//! The pairs of colliders that may touch, in the order of their contact keys.

use super::proxies::Proxies;
use crate::{
    BodyId, Counters,
    geom::pairs::PairFinder,
    lanes::{Lanes, Split, Workers},
    state::{State, contact::ContactKey, proxy::Proxy},
};
use alloc::vec::Vec;
use core::ops::Range;

/// The fewest bodies of several colliders that are worth a thread.
const SHARE: usize = 256;

#[derive(Default)]
pub struct Pairs {
    /// Two proxies each; the first has the lower body id.
    pub list: Vec<[u32; 2]>,
    finder: PairFinder,
    /// The pairs with a resting proxy.
    resting: Vec<(ContactKey, [u32; 2])>,
    spare: Vec<[u32; 2]>,
}

/// How many items at the start of a sorted list are `early`, in time that follows the logarithm of their number.
#[inline]
fn count_early<T>(list: &[T], early: impl Fn(&T) -> bool) -> usize {
    let mut reach = 4;
    while list.get(reach).is_some_and(&early) {
        reach *= 4;
    }
    list[..reach.min(list.len())].partition_point(early)
}

/// The proxies of some bodies that have several, and the pairs whose first proxies are among theirs or between.
struct Compounds<'a> {
    bodies: &'a [Range<u32>],
    pairs: &'a mut [[u32; 2]],
}

impl Split for Compounds<'_> {
    fn split(self, at: usize) -> (Self, Self) {
        let (bodies, early) =
            (self.bodies.split_at(at), self.pairs.partition_point(|pair| pair[0] < self.bodies[at].start));
        let pairs = self.pairs.split_at_mut(early);
        (Self { bodies: bodies.0, pairs: pairs.0 }, Self { bodies: bodies.1, pairs: pairs.1 })
    }
}

impl Compounds<'_> {
    /// Orders each body's pairs by the second proxy.
    fn order(self) {
        let mut end = 0;
        for body in self.bodies {
            let start = end + count_early(&self.pairs[end..], |pair| pair[0] < body.start);
            end = start + count_early(&self.pairs[start..], |pair| pair[0] < body.end);
            self.pairs[start..end].sort_unstable_by_key(|&[a, b]| u64::from(b) << 32 | u64::from(a));
        }
    }
}

fn list_resting(resting: &mut Vec<(ContactKey, [u32; 2])>, proxies: &Proxies) {
    resting.clear();
    resting.extend((proxies.awake as u32..).zip(&proxies.fetched_for).map(|(near, &awake)| {
        let first = proxies.list[near as usize].body < proxies.list[awake as usize].body;
        let pair = if first { [near, awake] } else { [awake, near] };
        (proxies.key(pair), pair)
    }));
    resting.sort_unstable_by_key(|entry| entry.0.as_number());
}

fn filter(pairs: &mut Vec<[u32; 2]>, proxies: &[Proxy], stays: impl Fn(&Proxy, &Proxy) -> bool) {
    let (list, mut kept) = (&mut pairs[..], 0);
    for i in 0..list.len() {
        let [a, b] = list[i];
        list[kept] = [a, b];
        kept += usize::from(stays(&proxies[a as usize], &proxies[b as usize]));
    }
    pairs.truncate(kept);
}

impl Pairs {
    pub fn find<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        state: &State,
        proxies: &Proxies,
        counters: &mut Counters,
    ) {
        let sieve = |pairs: &mut Vec<[u32; 2]>| {
            if !proxies.all_meet {
                filter(pairs, &proxies.list, Proxy::meets);
            } else if !proxies.compounds.is_empty() {
                filter(pairs, &proxies.list, |a, b| a.body != b.body);
            }
        };
        let boxes = &proxies.bounds[..proxies.awake];
        let (Self { list, finder, resting, .. }, mut crowded) = (&mut *self, 0);
        workers.both(&mut || crowded = finder.find_sifted((lanes, workers), boxes, &sieve, list), &mut || {
            list_resting(resting, proxies)
        });
        let compounds = Compounds { bodies: &proxies.compounds, pairs: list };
        workers.share(proxies.compounds.len(), SHARE, compounds, |_, compounds| {
            compounds.order();
            0
        });
        self.add_resting(proxies);
        self.drop_linked(state, proxies);
        (counters.pairs, counters.crowded) = (self.list.len() as u32, crowded.max(proxies.crowded));
    }

    fn add_resting(&mut self, proxies: &Proxies) {
        let mut rest = &self.list[..];
        self.spare.clear();
        for &(key, pair) in &self.resting {
            let is_earlier = |pair: &[u32; 2]| proxies.key(*pair).bodies < key.bodies;
            if rest.first().is_some_and(is_earlier) {
                self.spare.extend_from_slice(rest.split_off(..count_early(rest, is_earlier)).unwrap_or_default());
            }
            self.spare.push(pair);
        }
        self.spare.extend_from_slice(rest);
        core::mem::swap(&mut self.list, &mut self.spare);
    }

    /// Drops the pairs that an exclusion or a joint keeps apart. Joints are in the same order as pairs.
    fn drop_linked(&mut self, state: &State, proxies: &Proxies) {
        let mut joints = &state.joints.awake[..];
        if joints.is_empty() && state.excluded.is_empty() {
            return;
        }
        let place =
            |before: &dyn Fn([BodyId; 2]) -> bool| self.list.partition_point(|&pair| before(proxies.key(pair).ids()));
        let span = match (joints.first(), joints.last()) {
            (Some(first), Some(last)) if state.excluded.is_empty() => {
                place(&|ids| ids < [first.id.a, first.id.b])..place(&|ids| ids <= [last.id.a, last.id.b])
            }
            _ => 0..self.list.len(),
        };
        let linked = self.list.extract_if(span, |&mut [a, b]| {
            let (a, b) = (&proxies.list[a as usize], &proxies.list[b as usize]);
            while let [joint, rest @ ..] = joints
                && (joint.id.a, joint.id.b) < (a.body, b.body)
            {
                joints = rest;
            }
            let mut between = joints.iter().take_while(|joint| (joint.id.a, joint.id.b) == (a.body, b.body));
            let jointed = between.any(|joint| !joint.mount.collide) && !a.is(Proxy::SENSOR) && !b.is(Proxy::SENSOR);
            jointed || state.is_excluded(a.body, b.body)
        });
        linked.for_each(drop);
    }
}
