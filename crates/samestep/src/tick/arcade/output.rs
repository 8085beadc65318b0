//! From solved arcade contacts to those that are kept, and to hits.

use super::{
    constraints::{Constraints, SHARE, fate, key_between},
    merge_into,
    units::{BLOCK, Units},
};
use crate::{
    GeometryPoint, Hit, ImpulseMagnitude, Speed, UnitVec2,
    geom::{height, manifold::Features},
    lanes::{Fx, Lanes, Listing, Workers, lend_to_first, prefetch},
    report::Report,
    round,
    state::{
        State,
        contact::{Contact, ContactKey, Touch},
        unit::role,
    },
    tick::{slots::Slots, solver::impulse_between},
    tuning::IMPACT_SPEED,
};
use alloc::vec::Vec;
use core::ops::Range;

const ONE_POINT: Features = Features(1 << 12);

#[derive(Default)]
pub struct Output {
    /// The contacts and hits to merge with those of a list.
    others: Vec<Contact>,
    other_hits: Vec<Hit>,
    runs: Vec<Run>,
}

/// One thread's part of the output.
#[derive(Default)]
struct Run {
    kept: Vec<Contact>,
    hits: Vec<Hit>,
    /// The contacts that may be hits.
    struck: Listing<i32>,
    chosen: Listing<i32>,
}

impl Output {
    /// Merges both lists into `next` and the report. The bodies must still have the velocities that they started with.
    pub fn list<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        (state, slots, units): (&State, &Slots, &Units),
        [between, with_walls]: [&Constraints; 2],
        next: &mut Vec<Contact>,
        report: &mut Report,
    ) {
        // As in `Constraints::resize`.
        next.reserve((units.fixed() / 2).saturating_sub(next.len()));
        for contacts in [with_walls, between] {
            self.others.clone_from(next);
            self.other_hits.clone_from(&report.hits);
            lend_to_first(&mut report.hits, &mut self.runs, |run| &mut run.hits);
            lend_to_first(next, &mut self.runs, |run| &mut run.kept);
            let runs = workers.share_with(&mut self.runs, [contacts.fates.len(), SHARE], (), |part, (), run| {
                let cut = |at: usize| match contacts.fates[at..].iter().position(|fate| fate & fate::SPARE == 0) {
                    Some(spare) => count_before(&self.others, key_of(contacts, slots, at + spare)),
                    None => self.others.len(),
                };
                let others = &self.others[if part.index == 0 { 0 } else { cut(part.range.start) }..cut(part.range.end)];
                run.keep(lanes, (contacts, slots), part.range, others);
                run.list_hits((state, slots, units), contacts);
            });
            for (index, run) in runs {
                workers.take_part(next, &mut run.kept, index);
                workers.take_part(&mut report.hits, &mut run.hits, index);
            }
            let key = |hit: &Hit| ContactKey::new([hit.a.handle.id, hit.b.handle.id], hit.colliders);
            merge_into(&mut report.hits, &self.other_hits, key);
            report.counters.contacts = report.counters.contacts.saturating_add(contacts.count);
        }
    }
}

#[inline(always)]
fn key_of(contacts: &Constraints, slots: &Slots, contact: usize) -> ContactKey {
    let [a, b, ..] = contacts.ends[contact];
    contacts.keys.get(contact).copied().unwrap_or_else(|| key_between(slots.ids(), [a as u32, b as u32]))
}

fn count_before(contacts: &[Contact], key: ContactKey) -> usize {
    contacts.partition_point(|contact| contact.key < key)
}

impl Run {
    /// Lists the contacts that touch among the `others`, and notes those of them that are new and took an impulse.
    fn keep<L: Lanes>(
        &mut self,
        lanes: L,
        (contacts, slots): (&Constraints, &Slots),
        range: Range<usize>,
        mut others: &[Contact],
    ) {
        self.kept.clear();
        self.struck.set_len(0);
        // A block at a time, so that those which make way for others are few, and in the cache.
        for first in range.clone().step_by(2 * BLOCK) {
            self.choose(lanes, contacts, first..range.end.min(first + 2 * BLOCK));
            let (Some(&low), Some(&high)) = (self.chosen.first(), self.chosen.last()) else { continue };
            let [early, among] = [low, high].map(|contact| {
                let count = count_before(others, key_of(contacts, slots, contact as usize));
                others.split_off(..count).unwrap_or_default()
            });
            self.kept.extend_from_slice(early);
            let (ends, keys, ids) = (&contacts.ends[..], &contacts.keys[..], slots.ids());
            let chosen = self.chosen.iter().map(|&contact| (contact as usize, ends[contact as usize]));
            let kept = |key, impulse: i32| Contact {
                key,
                impulses: [impulse >> 2, 0, 0],
                features: ONE_POINT,
                touch: Touch::Solid,
            };
            if keys.is_empty() {
                self.kept.extend(
                    chosen.map(|(_, [a, b, impulse, _])| kept(key_between(ids, [a as u32, b as u32]), impulse)),
                );
            } else {
                self.kept.extend(chosen.map(|(contact, ends)| kept(keys[contact], ends[2])));
            }
            merge_into(&mut self.kept, among, |contact| contact.key);
        }
        self.kept.extend_from_slice(others);
    }

    fn choose<L: Lanes>(&mut self, lanes: L, contacts: &Constraints, block: Range<usize>) {
        let (mut kept, mut struck) = (0, self.struck.len());
        let (ends, fates) = (&contacts.ends[block.clone()], &contacts.fates[block.clone()]);
        let (chosen, hits) =
            (self.chosen.room(block.len() + L::WIDTH), self.struck.room(struck + block.len() + L::WIDTH));
        lanes.enter(
            #[inline(always)]
            || {
                let batches = ends.chunks_exact(L::WIDTH).zip(fates.chunks_exact(L::WIDTH));
                for (at, (ends, fates)) in (0..).step_by(L::WIDTH).zip(batches) {
                    let (fates, ends) = (Fx::load_bytes(lanes, fates), lanes.read_rows(ends));
                    let (pushed, real) = (Fx::<L, 20>::new(lanes, ends[2]).above(0), !fates.has(fate::SPARE.into()));
                    let contact = Fx::counting(lanes, block.start + at);
                    kept += (real & (pushed | fates.has(fate::TOUCHES.into()))).keep(contact, &mut chosen[kept..]);
                    struck += (real & pushed & fates.has(fate::NEW.into())).keep(contact, &mut hits[struck..]);
                }
            },
        );
        self.chosen.set_len(kept);
        self.struck.set_len(struck);
    }

    fn list_hits(&mut self, scene: (&State, &Slots, &Units), contacts: &Constraints) {
        self.hits.clear();
        for (nth, &contact) in self.struck.iter().enumerate() {
            if let Some(&later) = self.struck.get(nth + 8) {
                for slot in &contacts.ends[later as usize][..2] {
                    scene.0.bodies.awake.get(*slot as usize).inspect(|body| body.prefetch(0));
                }
                prefetch(&raw const contacts.rows[later as usize]);
            }
            self.hits.extend(hit(scene, contacts, contact as usize));
        }
    }
}

fn hit((state, slots, units): (&State, &Slots, &Units), contacts: &Constraints, contact: usize) -> Option<Hit> {
    let ([from, to, impulse, _], [nx, ny, ..]) = (contacts.ends[contact], contacts.rows[contact]);
    let (from, to, awake) = (from as usize, to as usize, &state.bodies.awake);
    let along = |slot: usize| awake.get(slot).map_or(0, |body| height([nx, ny], &body.velocity().raw()));
    let speed = round::shift(along(from) - along(to), 30);
    if speed < i64::from(IMPACT_SPEED) << 4 {
        return None;
    }
    let key = key_of(contacts, slots, contact);
    let (a, b) = match awake.get(from) {
        Some(first) => (first, &awake[to]),
        None => (slots.body(state, key.ids()[0])?, slots.body(state, key.ids()[1])?),
    };
    let (first, second) = (a.model.unit(), b.model.unit());
    let point = if from == units.fixed() || (first.role() | second.role()) & role::SHAPED != 0 {
        contacts.points[contact]
    } else {
        let (from, offset) = (a.motion.centre.raw(), (b.motion.centre - a.motion.centre).raw());
        let excess = i64::from(first.thickness() - second.thickness());
        let middle = |k: usize| round::shift((i64::from(offset[k]) << 30) + i64::from([nx, ny][k]) * excess, 31) as i32;
        [from[0] + middle(0), from[1] + middle(1)]
    };
    let normal = if b.id() == slots.id(to) { [nx, ny] } else { [-nx, -ny] };
    Some(Hit {
        a: a.party(),
        b: b.party(),
        colliders: key.indices(),
        point: GeometryPoint::from_raw(point),
        normal: UnitVec2::from_raw(normal),
        speed: Speed::from_raw(round::saturate(speed)),
        impulse: ImpulseMagnitude::from_raw(impulse_between(impulse.into(), [first.mass, second.mass])),
    })
}
