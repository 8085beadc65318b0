//! From manifolds to the contacts that the solver gets, and from its results to the contacts that are kept.

use super::{
    manifolds::{IMPULSES, LINK, Manifolds},
    proxies::Proxies,
    slots::Slots,
    solver::{Link, Rolling, real_impulse},
    terrain,
};
use crate::{
    GeometryPoint, Hit, ImpulseMagnitude, Speed, UnitVec2,
    geom::{manifold::Features, tolerance::SLOP},
    report::Report,
    round,
    state::{
        State,
        contact::{Contact, ContactKey, Touch},
        proxy::Proxy,
    },
    tuning::{IMPACT_SPEED, MAX_IMPULSE, STILL_TRAVEL},
};
use alloc::vec::Vec;

#[derive(Default)]
pub struct Contacts {
    /// The next tick's awake contacts, in key order.
    pub next: Vec<Contact>,
    /// The solid ones, for the solver. Each item is a pair.
    pub links: Vec<Link>,
    pub rolling: Vec<Rolling>,
    /// Sensors that fast bodies passed through.
    pub crossings: Vec<Contact>,
    /// The slots on conveyors so slow that what they carry would count as still.
    creeping: Vec<usize>,
    /// The pairs with a manifold.
    near: Vec<u32>,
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

impl Contacts {
    pub fn gather(&mut self, state: &State, proxies: &Proxies, pairs: &[[u32; 2]], manifolds: &mut Manifolds) {
        self.next.clear();
        self.links.clear();
        self.rolling.clear();
        self.near.resize(pairs.len(), 0);
        let mut count = 0;
        for (pair, features) in (0..).zip(&manifolds.features) {
            self.near[count] = pair;
            count += usize::from(features.count() > 0);
        }

        let (mut earlier, mut mean) = (&state.contacts.awake[..], FrictionMean::default());
        for near in 0..count {
            let pair = self.near[near] as usize;
            let ends = [pairs[pair][0] as usize, pairs[pair][1] as usize];
            let (a, b) = (&proxies.list[ends[0]], &proxies.list[ends[1]]);
            let key = ContactKey::new([a.body, b.body], [a.index, b.index]);
            let flags = a.flags | b.flags;
            if flags & Proxy::SENSOR != 0 {
                self.next.extend((manifolds.get(pair).gap() < 0).then(|| sensed(a, b)));
                continue;
            }
            while let [old, rest @ ..] = earlier
                && old.key < key
            {
                earlier = rest;
            }
            let old = earlier.first().filter(|old| old.key == key && old.touch == Touch::Solid);
            if terrain::is_involved(proxies, ends) {
                let manifold = terrain::adjust(state, proxies, pairs, pair, manifolds.get(pair), old.is_some());
                if manifold.is_empty() {
                    continue;
                }
                manifolds.set(pair, &manifold);
            }

            let features = manifolds.features[pair];
            let slots = [proxies.slot(ends[0]) as u32, proxies.slot(ends[1]) as u32];
            let friction = mean.of([a.material.friction.raw(), b.material.friction.raw()]);
            let mut surface = [friction as i32, a.material.restitution.max(b.material.restitution).raw() as i32, 0];
            if flags & Proxy::ARCADE != 0 {
                surface = [0; 3];
            } else if flags & Proxy::SPECIAL_SURFACE != 0 {
                surface = self.mix_special(state, proxies, ends, surface);
            }
            let [first, second, along] = old.map_or([0; 3], |old| carry(old, features));
            let record = &mut manifolds.records[pair];
            record[LINK] = [slots[0] as i32, slots[1] as i32, surface[0], surface[1]];
            record[IMPULSES] = [first, second, along, surface[2]];
            let dynamic = [a.is(Proxy::DYNAMIC), b.is(Proxy::DYNAMIC)];
            self.links.push(Link::new(pair as u32, slots, dynamic, features.count() == 2));
            self.next.push(Contact {
                key,
                impulses: [0; 3],
                features,
                touch: old.map_or(Touch::Near, |old| old.touch),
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

    /// Keeps what slow conveyors carry from falling asleep.
    pub fn rouse_creeping(&mut self, state: &mut State) {
        for slot in self.creeping.drain(..) {
            state.bodies.awake.get_mut(slot).into_iter().for_each(|body| body.motion.still = 0);
        }
    }

    /// Takes every contact from the solver. Only the gaps then decide which touch.
    pub fn leave_unsolved(&mut self, manifolds: &Manifolds) {
        let solid = self.next.iter_mut().filter(|contact| matches!(contact.touch, Touch::Near | Touch::Solid));
        for (contact, link) in solid.zip(self.links.drain(..)) {
            if manifolds.get(link.item as usize).gap() < SLOP {
                contact.touch = Touch::Solid;
            }
        }
        self.rolling.clear();
    }

    /// Keeps the contacts that touch, with their impulses, and reports the hits.
    pub fn finish(&mut self, state: &State, slots: &Slots, manifolds: &Manifolds, report: &mut Report) {
        report.counters.contacts = self.links.len() as u32;
        let (mut links, mut kept) = (self.links.iter(), 0);
        for i in 0..self.next.len() {
            let mut contact = self.next[i];
            if matches!(contact.touch, Touch::Near | Touch::Solid)
                && let Some(link) = links.next()
            {
                let record = &manifolds.records[link.item as usize];
                let ([.., gap, other_gap], [first, second, along, total]) = (record[0], record[IMPULSES]);
                contact.impulses = [first, second, along];
                let touches = (contact.touch == Touch::Solid) | (gap.min(other_gap) < SLOP) | (total > 0);
                contact.touch = if touches { Touch::Solid } else { Touch::Near };
                if first.max(second) == MAX_IMPULSE {
                    report.counters.saturations = report.counters.saturations.saturating_add(1);
                }
                if record[LINK][2] >= IMPACT_SPEED && total > 0 {
                    report.hits.extend(hit(state, slots, contact.key, manifolds, link.item as usize));
                }
            }
            self.next[kept] = contact;
            kept += usize::from(contact.touch != Touch::Near);
        }
        self.next.truncate(kept);
        self.crossings.retain(|crossing| self.next.binary_search_by_key(&crossing.key, |contact| contact.key).is_err());
        self.crossings.sort_unstable_by_key(|contact| contact.key);
        // Merges from the back, in place.
        self.next.extend_from_slice(&self.crossings);
        while let Some(&crossing) = self.crossings.last() {
            let to = kept + self.crossings.len() - 1;
            if kept > 0 && self.next[kept - 1].key > crossing.key {
                kept -= 1;
                self.next[to] = self.next[kept];
            } else {
                self.next[to] = crossing;
                self.crossings.pop();
            }
        }
    }
}

/// The contact of a sensor and a solid, given in either order.
pub fn sensed(a: &Proxy, b: &Proxy) -> Contact {
    let (a, b) = if a.body < b.body { (a, b) } else { (b, a) };
    let touch = if a.is(Proxy::SENSOR) { Touch::SensedByA } else { Touch::SensedByB };
    Contact {
        key: ContactKey::new([a.body, b.body], [a.index, b.index]),
        impulses: [0; 3],
        features: Features(0),
        touch,
    }
}

fn hit(state: &State, slots: &Slots, key: ContactKey, manifolds: &Manifolds, pair: usize) -> Option<Hit> {
    let [a, b] = key.ids().map(|id| slots.body(state, id));
    let (a, b, manifold, record) = (a?, b?, manifolds.get(pair), &manifolds.records[pair]);
    let ([p, q], [gap, other_gap]) = (manifold.points, manifold.gaps);
    // Halving the difference, not the sum, rounds alike anywhere in the world.
    let middle =
        [0, 1].map(|axis| (i64::from(p[axis]) + round::shift(i64::from(q[axis]) - i64::from(p[axis]), 1)) as i32);
    let point = if gap.abs_diff(other_gap) < SLOP as u32 {
        middle
    } else if gap < other_gap {
        p
    } else {
        q
    };
    Some(Hit {
        a: a.party,
        b: b.party,
        colliders: key.indices(),
        point: GeometryPoint::from_raw(point),
        normal: UnitVec2::from_raw(manifold.normal),
        speed: Speed::from_raw(round::saturate(i64::from(record[LINK][2]) << 4)),
        impulse: ImpulseMagnitude::from_raw(real_impulse(i64::from(record[IMPULSES][3]) << 2, [a, b])),
    })
}
