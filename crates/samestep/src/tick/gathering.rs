//! From a run of pairs to their contacts, with what is remembered of each. Every thread takes one run.

use super::{
    contacts::sensed,
    manifolds::{IMPULSES, LINK, Manifolds, Record},
    proxies::Proxies,
    solver::{Link, Rolling},
    terrain,
};
use crate::{
    geom::{Manifold, manifold::Features, tolerance::SLOP},
    lanes::Lanes,
    round,
    state::{
        State,
        contact::{Contact, ContactKey, Touch},
        proxy::Proxy,
    },
    tuning::STILL_TRAVEL,
};
use alloc::vec::Vec;

/// So many pairs are taken at a time that their records stay in the cache.
const BLOCK: usize = 2048;

/// The lists are this run's parts of those in [`Contacts`](super::contacts::Contacts).
#[derive(Default)]
pub struct Gathering {
    pub next: Vec<Contact>,
    pub links: Vec<Link>,
    pub rolling: Vec<Rolling>,
    pub creeping: Vec<usize>,
    manifolds: Manifolds,
    /// The block's pairs with a manifold.
    near: Vec<u32>,
}

#[inline]
fn key_of(proxies: &Proxies, pair: [u32; 2]) -> ContactKey {
    let (a, b) = (&proxies.list[pair[0] as usize], &proxies.list[pair[1] as usize]);
    ContactKey::new([a.body, b.body], [a.index, b.index])
}

/// Last tick's impulses for the points that are still there.
#[inline]
fn carry(old: &Contact, features: Features) -> [i32; 3] {
    if old.features == features || (old.features.count(), features.count()) == (1, 1) {
        return old.impulses;
    }
    let impulse = |point: usize| {
        let same = (0..old.features.count()).find(|&was| old.features.id(was) == features.id(point));
        same.filter(|_| point < features.count()).map_or(0, |was| old.impulses[was])
    };
    [impulse(0), impulse(1), old.impulses[2]]
}

/// Remembers the last geometric mean, since most pairs of a scene have the same frictions.
#[derive(Default)]
struct FrictionMean([u32; 2], u32);

impl FrictionMean {
    #[inline]
    fn of(&mut self, frictions: [u32; 2]) -> u32 {
        if frictions[0] == frictions[1] {
            return frictions[0];
        }
        if self.0 != frictions {
            *self = Self(frictions, round::sqrt(u64::from(frictions[0]) * u64::from(frictions[1])) as u32);
        }
        self.1
    }
}

impl Gathering {
    /// `records` are those of the pairs from `first` on.
    pub fn run<L: Lanes>(
        &mut self,
        lanes: L,
        scene: (&State, &Proxies),
        pairs: &[[u32; 2]],
        first: usize,
        records: &mut [Record],
    ) {
        self.next.clear();
        self.links.clear();
        self.rolling.clear();
        self.creeping.clear();
        for (first, records) in (first..).step_by(BLOCK).zip(records.chunks_mut(BLOCK)) {
            self.manifolds.collide(lanes, scene.1, &pairs[first..][..records.len()], records);
            self.gather(scene, pairs, first, records);
        }
    }

    fn gather(
        &mut self,
        (state, proxies): (&State, &Proxies),
        pairs: &[[u32; 2]],
        first: usize,
        records: &mut [Record],
    ) {
        self.near.resize(records.len(), 0);
        let mut count = 0;
        for (place, features) in (0..).zip(&self.manifolds.features) {
            self.near[count] = place;
            count += usize::from(features.count() > 0);
        }

        let (earlier, least) = (&state.contacts.awake[..], key_of(proxies, pairs[first]));
        let (mut earlier, mut mean) =
            (&earlier[earlier.partition_point(|old| old.key < least)..], FrictionMean::default());
        for near in 0..count {
            let place = self.near[near] as usize;
            let (pair, record, mut features) = (first + place, &mut records[place], self.manifolds.features[place]);
            let ends = [pairs[pair][0] as usize, pairs[pair][1] as usize];
            let (a, b, key) = (&proxies.list[ends[0]], &proxies.list[ends[1]], key_of(proxies, pairs[pair]));
            let flags = a.flags | b.flags;
            if flags & Proxy::SENSOR != 0 {
                self.next.extend((record[0][2].min(record[0][3]) < 0).then(|| sensed(a, b)));
                continue;
            }
            while let [old, rest @ ..] = earlier
                && old.key < key
            {
                earlier = rest;
            }
            let old = earlier.first().filter(|old| old.key == key && old.touch == Touch::Solid);
            if terrain::is_involved(proxies, ends) {
                let manifold = Manifold::from_rows([record[0], record[1]], features);
                let manifold = terrain::adjust(state, proxies, pairs, pair, manifold, old.is_some());
                if manifold.is_empty() {
                    continue;
                }
                ([record[0], record[1]], features) = (manifold.rows(), manifold.features);
            }

            let slots = [proxies.slot(ends[0]) as u32, proxies.slot(ends[1]) as u32];
            let friction = mean.of([a.material.friction.raw(), b.material.friction.raw()]);
            let mut surface = [friction as i32, a.material.restitution.max(b.material.restitution).raw() as i32, 0];
            if flags & Proxy::ARCADE != 0 {
                surface = [0; 3];
            } else if flags & Proxy::SPECIAL_SURFACE != 0 {
                surface = self.mix_special(state, proxies, ends, surface);
            }
            let [first, second, along] = old.map_or([0; 3], |old| carry(old, features));
            record[LINK] = [slots[0] as i32, slots[1] as i32, surface[0], surface[1]];
            record[IMPULSES] = [first, second, along, surface[2]];
            let dynamic = [a.is(Proxy::DYNAMIC), b.is(Proxy::DYNAMIC)];
            self.links.push(Link::new(pair as u32, slots, dynamic, features.count() == 2));
            let touches = old.is_some() | (record[0][2].min(record[0][3]) < SLOP);
            self.next.push(Contact {
                key,
                impulses: [0; 3],
                features,
                touch: if touches { Touch::Solid } else { Touch::Near },
            });
        }
    }

    /// Applies mixing rules and conveyors to a friction, restitution and surface speed, and notes rolling resistance.
    #[cold]
    fn mix_special(&mut self, state: &State, proxies: &Proxies, ends: [usize; 2], surface: [i32; 3]) -> [i32; 3] {
        let [Some(a), Some(b)] = ends.map(|proxy| proxies.collider(state, proxy)) else { return surface };
        let friction = a.friction_mix.max(b.friction_mix).apply(a.material.friction.raw(), b.material.friction.raw());
        let bounce =
            a.restitution_mix.max(b.restitution_mix).apply(a.material.restitution.raw(), b.material.restitution.raw());
        let speed = round::shift(i64::from(a.surface_speed.raw()) + i64::from(b.surface_speed.raw()), 4);
        let surface =
            [friction.map_or(surface[0], |raw| raw as i32), bounce.map_or(surface[1], |raw| raw as i32), speed as i32];
        if speed != 0 && speed.abs() >> 10 <= STILL_TRAVEL {
            self.creeping.extend(ends.map(|proxy| proxies.slot(proxy)));
        }
        let resistance = i64::from(a.rolling_resistance.max(b.rolling_resistance).raw());
        let arm = round::shift(resistance * i64::from(a.shape.radius().max(b.shape.radius()).raw()), 16);
        if arm > 0 {
            self.rolling.push(Rolling::new(self.links.len(), ends.map(|proxy| proxies.slot(proxy)), arm));
        }
        surface
    }
}
