//! The pairs of colliders that may touch, in the order of their contact keys.

use super::proxies::Proxies;
use crate::{
    BodyId, Counters,
    geom::pairs::PairFinder,
    lanes::{Lanes, Workers},
    state::{State, contact::ContactKey, proxy::Proxy},
};
use alloc::vec::Vec;

#[derive(Default)]
pub struct Pairs {
    /// Two proxies each; the first has the lower body id.
    pub list: Vec<[u32; 2]>,
    finder: PairFinder,
    /// The pairs with a resting proxy.
    resting: Vec<(ContactKey, [u32; 2])>,
    spare: Vec<[u32; 2]>,
}

/// Takes off a sorted list the items that are `early`, in time that follows the logarithm of their number.
#[inline]
fn take_while<'a, T>(list: &mut &'a [T], early: impl Fn(&T) -> bool) -> &'a [T] {
    let mut reach = 4;
    while list.get(reach).is_some_and(&early) {
        reach *= 4;
    }
    let taken;
    (taken, *list) = list.split_at(list[..reach.min(list.len())].partition_point(early));
    taken
}

fn filter(pairs: &mut Vec<[u32; 2]>, proxies: &Proxies) {
    let (list, mut kept) = (&mut pairs[..], 0);
    for i in 0..list.len() {
        let [a, b] = list[i];
        list[kept] = [a, b];
        kept += usize::from(proxies.list[a as usize].meets(&proxies.list[b as usize]));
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
                filter(pairs, proxies);
            }
        };
        let boxes = &proxies.bounds[..proxies.awake];
        counters.crowded =
            self.finder.find_sifted((lanes, workers), boxes, &sieve, &mut self.list).max(proxies.crowded);
        if !proxies.compounds.is_empty() {
            self.order_compounds(proxies);
        }
        self.add_resting(proxies);
        self.drop_linked(state, proxies);
        counters.pairs = self.list.len() as u32;
    }

    /// Orders each body's pairs by the second proxy, and drops those within the body.
    fn order_compounds(&mut self, proxies: &Proxies) {
        let mut rest = &self.list[..];
        self.spare.clear();
        for body in &proxies.compounds {
            self.spare.extend_from_slice(take_while(&mut rest, |pair| pair[0] < body.start));
            let start = self.spare.len();
            self.spare
                .extend(take_while(&mut rest, |pair| pair[0] < body.end).iter().filter(|pair| pair[1] >= body.end));
            self.spare[start..].sort_unstable_by_key(|&[a, b]| u64::from(b) << 32 | u64::from(a));
        }
        self.spare.extend_from_slice(rest);
        core::mem::swap(&mut self.list, &mut self.spare);
    }

    fn add_resting(&mut self, proxies: &Proxies) {
        self.resting.clear();
        self.resting.extend((proxies.awake as u32..).zip(&proxies.fetched_for).map(|(near, &awake)| {
            let first = proxies.list[near as usize].body < proxies.list[awake as usize].body;
            let pair = if first { [near, awake] } else { [awake, near] };
            (proxies.key(pair), pair)
        }));
        self.resting.sort_unstable_by_key(|entry| entry.0.as_number());
        let mut rest = &self.list[..];
        self.spare.clear();
        for &(key, pair) in &self.resting {
            let is_earlier = |pair: &[u32; 2]| proxies.key(*pair).bodies < key.bodies;
            if rest.first().is_some_and(is_earlier) {
                self.spare.extend_from_slice(take_while(&mut rest, is_earlier));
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
