//! From solved arcade contacts to those that are kept, and to hits.

use super::{
    constraints::{Constraints, SHARE, fate},
    merge_into,
    units::{Units, role},
};
use crate::{
    GeometryPoint, Hit, ImpulseMagnitude, Speed, UnitVec2,
    geom::{height, manifold::Features},
    lanes::{Lanes, Workers, lend_to_first, take_part},
    report::Report,
    round,
    state::{
        State,
        contact::{Contact, ContactKey, Touch},
    },
    tick::{slots::Slots, solver::real_impulse},
    tuning::IMPACT_SPEED,
};
use alloc::vec::Vec;
use core::ops::Range;

const ONE_POINT: Features = Features(1 << 12);

#[derive(Default)]
pub struct Output {
    /// What is merged with the contacts between units.
    others: Vec<Contact>,
    with_walls: Vec<Contact>,
    hits: Vec<Hit>,
    runs: Vec<Run>,
}

/// One thread's part of the output.
#[derive(Default)]
struct Run {
    kept: Vec<Contact>,
    hits: Vec<Hit>,
    /// The contacts that may be hits.
    struck: Vec<u32>,
}

impl Output {
    /// Merges both lists into `next` and the report. The bodies must still have the velocities that they started with.
    pub fn list<L: Lanes>(
        &mut self,
        workers: Workers,
        (state, slots, units): (&State, &Slots, &Units),
        [between, with_walls]: [&Constraints; 2],
        next: &mut Vec<Contact>,
        report: &mut Report,
    ) {
        self.others.clear();
        self.others.append(next);
        for (contacts, kept) in [(with_walls, &mut self.with_walls), (between, &mut *next)] {
            lend_to_first(kept, &mut self.runs, |run| &mut run.kept);
            let runs =
                workers.share_with(&mut self.runs, [contacts.fates.len(), SHARE], (), |part, (), run| {
                    keep::<L>(contacts, slots, part.range, run);
                    run.hits.clear();
                    run.hits.extend(run.struck.iter().map(|&contact| contact as usize).filter_map(|contact| {
                        hit(state, slots, units, contacts, contact, contacts.impulse::<L>(contact))
                    }));
                });
            for (index, run) in runs {
                take_part(kept, &mut run.kept, index);
                take_part(&mut self.hits, &mut run.hits, index);
            }
            let key = |hit: &Hit| ContactKey::new([hit.a.handle.id, hit.b.handle.id], hit.colliders);
            merge_into(&mut report.hits, &self.hits, key);
            report.counters.contacts = report.counters.contacts.saturating_add(contacts.fates.len() as u32);
        }
        merge_into(&mut self.others, &self.with_walls, |contact| contact.key);
        merge_into(next, &self.others, |contact| contact.key);
    }
}

#[inline(always)]
fn key_of(contacts: &Constraints, slots: &Slots, contact: usize) -> ContactKey {
    let [a, b, ..] = contacts.ends[contact];
    let between_units = || ContactKey::new([slots.id(a as usize), slots.id(b as usize)], [0; 2]);
    contacts.keys.get(contact).copied().unwrap_or_else(between_units)
}

/// Lists the contacts that touch, and those of them that are new and took an impulse.
fn keep<L: Lanes>(contacts: &Constraints, slots: &Slots, range: Range<usize>, Run { kept, struck, .. }: &mut Run) {
    let blank = Contact { key: ContactKey::default(), impulses: [0; 3], features: ONE_POINT, touch: Touch::Solid };
    let (mut touching, mut hits) = (0, 0);
    kept.resize(range.len(), blank);
    struck.resize(range.len(), 0);
    for contact in range {
        let (impulse, fate) = (contacts.impulse::<L>(contact), contacts.fates[contact]);
        kept[touching] = Contact { key: key_of(contacts, slots, contact), impulses: [impulse / 4, 0, 0], ..blank };
        touching += usize::from((fate & fate::SPARE == 0) & ((fate & fate::TOUCHES != 0) | (impulse > 0)));
        struck[hits] = contact as u32;
        hits += usize::from((fate & (fate::SPARE | fate::NEW) == fate::NEW) & (impulse > 0));
    }
    kept.truncate(touching);
    struck.truncate(hits);
}

fn hit(
    state: &State,
    slots: &Slots,
    units: &Units,
    contacts: &Constraints,
    contact: usize,
    impulse: i32,
) -> Option<Hit> {
    let [from, to, _, pair] = contacts.ends[contact].map(|index| index as usize);
    let ([nx, ny, gap, _], awake) = (contacts.rows[pair], &state.bodies.awake);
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
    let point = if from == units.fixed() || (units.roles[from] | units.roles[to]) & role::SHAPED != 0 {
        contacts.points[pair]
    } else {
        let [x, y, _, radius] = units.discs[from];
        let reach = |k: i32| round::shift(i64::from(k) * i64::from(2 * radius + gap), 31) as i32;
        [x + reach(nx), y + reach(ny)]
    };
    let normal = if b.id() == slots.id(to) { [nx, ny] } else { [-nx, -ny] };
    Some(Hit {
        a: a.party,
        b: b.party,
        colliders: key.indices(),
        point: GeometryPoint::from_raw(point),
        normal: UnitVec2::from_raw(normal),
        speed: Speed::from_raw(round::saturate(speed)),
        impulse: ImpulseMagnitude::from_raw(real_impulse(impulse.into(), [a, b])),
    })
}
