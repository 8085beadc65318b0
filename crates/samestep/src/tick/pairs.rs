//! The pairs of colliders that may touch, in the order of their contact keys.

use super::proxies::Proxies;
use crate::{
    Counters,
    geom::{pairs::PairFinder, sort::counting_sort},
    lanes::{Lanes, Workers},
    state::{State, proxy::Proxy},
};
use alloc::vec::Vec;

#[derive(Default)]
pub struct Pairs {
    /// Two proxies each; the first has the lower body id.
    pub list: Vec<[u32; 2]>,
    finder: PairFinder,
    /// The key of each resting proxy, its index, and the awake proxy that it was fetched for.
    resting: Vec<(u64, [u32; 2])>,
    /// For each proxy, its place among all the distinct keys, and that of its body's first.
    ranks: Vec<[u32; 2]>,
    spare: Vec<[u32; 2]>,
    counts: Vec<u32>,
}

impl Pairs {
    pub fn find<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        state: &State,
        proxies: &Proxies,
        counters: &mut Counters,
    ) {
        let crowded = self.finder.find(lanes, workers, &proxies.bounds[..proxies.awake], &mut self.list);
        counters.crowded = crowded.max(proxies.crowded);
        if !proxies.all_meet {
            self.filter(proxies);
        }
        let ranks = self.rank(proxies);
        self.sort(proxies, ranks);
        self.drop_linked(state, proxies);
        counters.pairs = self.list.len() as u32;
    }

    fn filter(&mut self, proxies: &Proxies) {
        let (list, mut kept) = (&mut self.list[..], 0);
        for i in 0..list.len() {
            let [a, b] = list[i];
            list[kept] = [a, b];
            kept += usize::from(proxies.list[a as usize].meets(&proxies.list[b as usize]));
        }
        self.list.truncate(kept);
    }

    /// Appends the pairs with resting colliders, and ranks every proxy. Returns the number of ranks.
    fn rank(&mut self, proxies: &Proxies) -> usize {
        let list = &proxies.list;
        self.resting.clear();
        for awake in 0..proxies.awake {
            self.resting
                .extend(proxies.resting_near(awake).map(|near| (list[near].key(), [near as u32, awake as u32])));
        }
        self.resting.sort_unstable_by_key(|entry| entry.0);
        let oriented = |&(key, [near, awake]): &(u64, [u32; 2])| {
            if key < list[awake as usize].key() { [near, awake] } else { [awake, near] }
        };
        self.list.extend(self.resting.iter().map(oriented));

        self.ranks.resize(list.len(), [0; 2]);
        let (mut awake, mut resting) = (0, 0);
        let (mut last, mut ranks) = (None, [0; 2]);
        while awake < proxies.awake || resting < self.resting.len() {
            let proxy = match self.resting.get(resting) {
                Some(&(key, [near, _])) if awake == proxies.awake || key < list[awake].key() => {
                    resting += 1;
                    near as usize
                }
                _ => {
                    awake += 1;
                    awake - 1
                }
            };
            let changed = last.replace(list[proxy].key()).map_or(0, |last| last ^ list[proxy].key());
            ranks[0] += u32::from(changed != 0);
            ranks[1] = if changed >> 32 != 0 { ranks[0] } else { ranks[1] };
            self.ranks[proxy] = ranks;
        }
        ranks[0] as usize + 1
    }

    fn sort(&mut self, proxies: &Proxies, keys: usize) {
        // By the first's collider, then the second's body and collider, then the first's body. Resting colliders come
        // in order, so the first pass matters only if an awake body has several.
        for (side, rank) in [(0, 0), (1, 0), (0, 1)].into_iter().skip(usize::from(!proxies.compound)) {
            let key = |pair: &[u32; 2]| self.ranks[pair[side] as usize][rank] as usize;
            counting_sort(&self.list, &mut self.spare, &mut self.counts, keys, key);
            core::mem::swap(&mut self.list, &mut self.spare);
        }
    }

    /// Drops the pairs that an exclusion or a joint keeps apart. Joints are in the same order as pairs.
    fn drop_linked(&mut self, state: &State, proxies: &Proxies) {
        let mut joints = &state.joints.awake[..];
        if joints.is_empty() && state.excluded.is_empty() {
            return;
        }
        self.list.retain(|&[a, b]| {
            let (a, b) = (&proxies.list[a as usize], &proxies.list[b as usize]);
            while let [joint, rest @ ..] = joints
                && (joint.id.a, joint.id.b) < (a.body, b.body)
            {
                joints = rest;
            }
            let mut between = joints.iter().take_while(|joint| (joint.id.a, joint.id.b) == (a.body, b.body));
            let jointed = between.any(|joint| !joint.mount.collide) && !a.is(Proxy::SENSOR) && !b.is(Proxy::SENSOR);
            !jointed && !state.is_excluded(a.body, b.body)
        });
    }
}
