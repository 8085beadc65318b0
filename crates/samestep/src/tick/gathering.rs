//! From a run of pairs to their contacts, with what is remembered of each. Every thread takes one run.

use super::{
    contacts::sensed,
    manifolds::{IMPULSES, LINK, Manifolds, Record},
    proxies::Proxies,
    solver::{Link, Rolling},
    terrain,
};
use crate::{
    geom::{Manifold, manifold::Features, sort::list_marked, tolerance::SLOP},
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
    pub sensed: Vec<Contact>,
    pub rolling: Vec<Rolling>,
    pub creeping: Vec<usize>,
    pub sunk: Vec<usize>,
    manifolds: Manifolds,
    /// Some of the block's pairs.
    chosen: Vec<u32>,
}

/// Takes contacts off a sorted list, up to the one with this key, if it is there.
#[inline(always)]
fn take<'a>(contacts: &mut &'a [Contact], key: ContactKey) -> Option<&'a Contact> {
    while let [old, rest @ ..] = *contacts {
        if old.key == key {
            *contacts = rest;
            return Some(old);
        }
        if old.key > key {
            break;
        }
        *contacts = rest;
    }
    None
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
        self.sensed.clear();
        self.rolling.clear();
        self.creeping.clear();
        self.sunk.clear();
        for (first, records) in (first..).step_by(BLOCK).zip(records.chunks_mut(BLOCK)) {
            self.manifolds.collide(lanes, scene.1, &pairs[first..][..records.len()], records);
            self.vet(scene, pairs, first, records);
            self.gather(scene, pairs, first, records);
        }
    }

    /// Takes out the sensors' pairs, mends the manifolds with level geometry, and notes what has sunk into it.
    fn vet(&mut self, (state, proxies): (&State, &Proxies), pairs: &[[u32; 2]], first: usize, records: &mut [Record]) {
        const UNUSUAL: u16 = Proxy::SENSOR | Proxy::ONE_WAY | Proxy::ONE_SIDED;
        let (list, features) = (&proxies.list[..], &mut self.manifolds.features[..]);
        let plain = proxies.flags & (UNUSUAL | Proxy::KINEMATIC) == 0;
        let is_marked = |(&[a, b], features): (&[u32; 2], &Features)| {
            if plain {
                return (features.count() > 0) & (a.max(b) as usize >= proxies.awake);
            }
            let (a, b) = (list[a as usize].flags, list[b as usize].flags);
            (features.count() > 0) & (((a | b) & UNUSUAL != 0) | (a & b & Proxy::DYNAMIC == 0))
        };
        list_marked(&mut self.chosen, features.len(), |run| {
            pairs[first..][run.clone()].iter().zip(&features[run]).map(is_marked)
        });
        for &place in &self.chosen {
            let (pair, record) = (first + place as usize, &mut records[place as usize]);
            let (features, ends) = (&mut features[place as usize], [pairs[pair][0] as usize, pairs[pair][1] as usize]);
            let (a, b) = (&list[ends[0]], &list[ends[1]]);
            if (a.flags | b.flags) & Proxy::SENSOR != 0 {
                self.sensed.extend((record[0][2].min(record[0][3]) < 0).then(|| sensed(a, b)));
                *features = Features(0);
                continue;
            }
            if terrain::is_involved(proxies, ends) {
                let manifold = Manifold::from_rows([record[0], record[1]], *features);
                if let Some(manifold) = terrain::adjust(state, proxies, pairs, pair, &manifold) {
                    ([record[0], record[1]], *features) = (manifold.rows(), manifold.features);
                }
            }
            let (depth, slot) = (-record[0][2].min(record[0][3]), proxies.slot(ends[0].min(ends[1])));
            let is_fixed = ends[0].max(ends[1]) >= proxies.awake && features.count() > 0;
            if is_fixed && depth > SLOP && depth > state.bodies.awake[slot].model.allowance() {
                self.sunk.push(slot);
            }
        }
    }

    fn gather(
        &mut self,
        (state, proxies): (&State, &Proxies),
        pairs: &[[u32; 2]],
        first: usize,
        records: &mut [Record],
    ) {
        let (list, hulls, pairs) = (&proxies.list[..], &proxies.hulls[..proxies.list.len()], &pairs[first..]);
        let Self { next, links, rolling, creeping, manifolds, chosen, .. } = self;
        list_marked(chosen, records.len(), |run| manifolds.features[run].iter().map(|features| features.count() > 0));
        let (features, pairs) = (&manifolds.features[..records.len()], &pairs[..records.len()]);
        let (earlier, least) = (&state.contacts.awake[..], proxies.key(pairs[0]));
        let mut earlier = &earlier[earlier.partition_point(|old| old.key < least)..];
        // One loop for both jobs would run out of registers.
        let own = &mut *records;
        next.extend(chosen.iter().map(move |&place| {
            let (record, features, [a, b]) =
                (&mut own[place as usize], features[place as usize], pairs[place as usize]);
            let (a, b) = (&list[a as usize], &list[b as usize]);
            let key = ContactKey::new([a.body, b.body], [a.index, b.index]);
            let ([one, other, along], touches) = match take(&mut earlier, key).filter(|old| old.touch == Touch::Solid) {
                Some(old) => (carry(old, features), true),
                None => ([0; 3], record[0][2].min(record[0][3]) < SLOP),
            };
            record[IMPULSES] = [one, other, along, 0];
            Contact { key, impulses: [0; 3], features, touch: if touches { Touch::Solid } else { Touch::Near } }
        }));
        let (linked, mut mean) = (links.len(), FrictionMean::default());
        links.extend(chosen.iter().enumerate().map(move |(nth, &place)| {
            let (record, features, ends) =
                (&mut records[place as usize], features[place as usize], pairs[place as usize]);
            let ends = [ends[0] as usize, ends[1] as usize];
            let (a, b, slots) = (&list[ends[0]], &list[ends[1]], [hulls[ends[0]][3], hulls[ends[1]][3]]);
            let friction = mean.of([a.material.friction.raw(), b.material.friction.raw()]);
            let bounce = a.material.restitution.max(b.material.restitution).raw();
            record[LINK] = [slots[0], slots[1], friction as i32, bounce as i32];
            // Those that carried nothing share batches, which the passes can then mostly skip.
            let class = features.count() as u8 * u8::from(record[IMPULSES][0] | record[IMPULSES][1] != 0);
            let dynamic = [a.is(Proxy::DYNAMIC), b.is(Proxy::DYNAMIC)];
            let link = Link::new(first as u32 + place, [slots[0] as u32, slots[1] as u32], dynamic, class);
            if (a.flags | b.flags) & (Proxy::ARCADE | Proxy::SPECIAL_SURFACE) != 0 {
                let surface = [record[LINK][2], record[LINK][3], 0];
                [record[LINK][2], record[LINK][3], record[IMPULSES][3]] =
                    mix_special((state, proxies), ends, surface, linked + nth, (rolling, creeping));
            }
            link
        }));
    }
}

/// Applies mixing rules and conveyors to a friction, restitution and surface speed, and notes rolling resistance.
#[cold]
fn mix_special(
    (state, proxies): (&State, &Proxies),
    ends: [usize; 2],
    surface: [i32; 3],
    link: usize,
    (rolling, creeping): (&mut Vec<Rolling>, &mut Vec<usize>),
) -> [i32; 3] {
    if ends.iter().any(|&proxy| proxies.list[proxy].is(Proxy::ARCADE)) {
        return [0; 3];
    }
    let [Some(a), Some(b)] = ends.map(|proxy| proxies.collider(state, proxy)) else { return surface };
    let friction = a.friction_mix.max(b.friction_mix).apply(a.material.friction.raw(), b.material.friction.raw());
    let bounce =
        a.restitution_mix.max(b.restitution_mix).apply(a.material.restitution.raw(), b.material.restitution.raw());
    let speed = round::shift(i64::from(a.surface_speed.raw()) + i64::from(b.surface_speed.raw()), 4);
    let surface =
        [friction.map_or(surface[0], |raw| raw as i32), bounce.map_or(surface[1], |raw| raw as i32), speed as i32];
    if speed != 0 && speed.abs() >> 10 <= STILL_TRAVEL {
        creeping.extend(ends.map(|proxy| proxies.slot(proxy)));
    }
    let resistance = i64::from(a.rolling_resistance.max(b.rolling_resistance).raw());
    let arm = round::shift(resistance * i64::from(a.shape.radius().max(b.shape.radius()).raw()), 16);
    if arm > 0 {
        rolling.push(Rolling::new(link, ends.map(|proxy| proxies.slot(proxy)), arm));
    }
    surface
}
