//! The contacts that the solver gets, and from its results to the contacts that are kept.

use super::{
    gathering::Gathering,
    manifolds::Record,
    merge_into,
    proxies::Proxies,
    slots::Slots,
    solver::{ContactRows, Link, Rolling, real_impulse},
};
use crate::{
    GeometryPoint, Hit, ImpulseMagnitude, Speed, UnitVec2,
    geom::{Manifold, manifold::Features, tolerance::SLOP},
    lanes::{Fx, Lanes, ONE_LANE, Skew, Vec2, Workers, lend_to_first},
    report::Report,
    round,
    state::{
        State,
        contact::{Contact, ContactKey, Touch},
        proxy::Proxy,
    },
};
use alloc::vec::Vec;
use core::ops::Range;

/// The fewest pairs that are worth a thread.
const SHARE: usize = 512;

#[derive(Default)]
pub struct Contacts {
    /// The next tick's awake contacts, in key order. Until they are finished, one for each link.
    pub next: Vec<Contact>,
    /// The solid ones, for the solver. Each item is a pair.
    pub links: Vec<Link>,
    pub rolling: Vec<Rolling>,
    /// Sensors' overlaps, and those that fast bodies passed through, which may repeat them.
    pub sensed: Vec<Contact>,
    /// The slots on conveyors so slow that what they carry would count as still.
    creeping: Vec<usize>,
    /// The slots that are so deep in a fixed collider that even a slow move could take them through.
    pub sunk: Vec<usize>,
    /// One for each pair, and a last one that fills unused lanes.
    pub records: Vec<Record>,
    runs: Vec<Gathering>,
    skew: Skew,
    keepers: Vec<Keeper>,
}

/// What one thread makes of its solved contacts.
#[derive(Default)]
struct Keeper {
    /// Where those that touch are.
    kept: Range<usize>,
    hits: Vec<Hit>,
}

impl Contacts {
    pub fn gather<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        state: &State,
        proxies: &Proxies,
        pairs: &[[u32; 2]],
    ) {
        self.records.resize(pairs.len() + 1, Record::default());
        lend_to_first(&mut self.next, &mut self.runs, |run| &mut run.next);
        lend_to_first(&mut self.links, &mut self.runs, |run| &mut run.links);
        let runs = workers.share_unevenly(
            (&mut self.runs, Some(&self.skew)),
            [pairs.len(), SHARE],
            &mut self.records[..pairs.len()],
            |part, records, run| {
                run.run(lanes, (state, proxies), pairs, part.range.start, records);
            },
        );
        for (index, run) in runs {
            let before = if index == 0 { 0 } else { self.links.len() };
            run.rolling.iter_mut().for_each(|rolling| rolling.link += before);
            workers.take_part(&mut self.next, &mut run.next, index);
            workers.take_part(&mut self.links, &mut run.links, index);
            workers.take_part(&mut self.sensed, &mut run.sensed, index);
            workers.take_part(&mut self.rolling, &mut run.rolling, index);
            workers.take_part(&mut self.sunk, &mut run.sunk, index);
            workers.take_part(&mut self.creeping, &mut run.creeping, index);
        }
    }

    /// Keeps what slow conveyors carry from falling asleep.
    pub fn rouse_creeping(&mut self, state: &mut State) {
        for slot in self.creeping.drain(..) {
            state.bodies.awake.get_mut(slot).into_iter().for_each(|body| body.motion.still = 0);
        }
    }

    /// Takes every contact from the solver. Only the gaps then decide which touch.
    pub fn leave_unsolved(&mut self) {
        self.next.retain(|contact| contact.touch != Touch::Near);
        self.links.clear();
        self.rolling.clear();
    }

    /// Keeps the contacts that touch, with their impulses, and reports the hits.
    pub fn finish(
        &mut self,
        workers: Workers,
        state: &State,
        slots: &Slots,
        solved: &ContactRows,
        report: &mut Report,
    ) {
        report.counters.contacts = self.links.len() as u32;
        if !self.links.is_empty() {
            self.keep_solved(workers, state, slots, solved, report);
        }
        self.sensed.sort_unstable_by_key(|contact| contact.key);
        self.sensed.dedup_by_key(|contact| contact.key);
        merge_into(&mut self.next, &self.sensed, |contact| contact.key);
    }

    fn keep_solved(
        &mut self,
        workers: Workers,
        state: &State,
        slots: &Slots,
        solved: &ContactRows,
        report: &mut Report,
    ) {
        lend_to_first(&mut report.hits, &mut self.keepers, |keeper| &mut keeper.hits);
        let size = [self.next.len(), 4 * SHARE];
        let keepers = workers.share_with(&mut self.keepers, size, &mut self.next[..], |part, next, keeper| {
            let mut kept = 0;
            for (nth, &[first, second, along, total]) in (0..next.len()).zip(solved.results(part.range.clone())) {
                let touches = (total != 0) | (next[nth].touch == Touch::Solid);
                next[kept] = next[nth];
                (next[kept].impulses, next[kept].touch) = ([first, second, along], Touch::Solid);
                if total < 0 {
                    let link = part.range.start + nth;
                    let record = &self.records[self.links[link].item as usize];
                    add_hit(&mut keeper.hits, (state, slots), &next[kept], record, [solved.closing(link), -total]);
                }
                kept += usize::from(touches);
            }
            keeper.kept = part.range.start..part.range.start + kept;
        });
        let mut len = 0;
        for (index, Keeper { kept, hits }) in keepers {
            if kept.start > len {
                self.next.copy_within(kept.clone(), len);
            }
            len += kept.len();
            workers.take_part(&mut report.hits, hits, index);
        }
        self.next.truncate(len);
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

/// The deeper point, or the middle of two that are as deep.
#[inline(always)]
pub fn hit_point<L: Lanes>(lanes: L, [[.., gap, other_gap], [px, py, qx, qy]]: [[L::Int; 4]; 2]) -> Vec2<L, 16> {
    let (p, q, half) = (Vec2::from_raw(lanes, px, py), Vec2::from_raw(lanes, qx, qy), Fx::<L, 1>::splat(lanes, 1));
    // Halving the difference, not the sum, rounds alike anywhere in the world.
    let middle = p + Vec2::new((q.x * half - p.x * half).round(), (q.y * half - p.y * half).round());
    let excess = Fx::<L, 16>::new(lanes, gap) - Fx::new(lanes, other_gap);
    excess.abs().below(SLOP).select_vec(middle, excess.below(0).select_vec(p, q))
}

#[cold]
fn add_hit(
    hits: &mut Vec<Hit>,
    (state, slots): (&State, &Slots),
    contact: &Contact,
    record: &Record,
    [closing, total]: [i32; 2],
) {
    let [Some(a), Some(b)] = contact.key.ids().map(|id| slots.body(state, id)) else { return };
    let manifold = [record[0], record[1]].map(|row| row.map(|value| [value]));
    hits.push(Hit {
        a: a.party(),
        b: b.party(),
        colliders: contact.key.indices(),
        point: GeometryPoint::from_raw(hit_point(ONE_LANE, manifold).get()),
        normal: UnitVec2::from_raw(Manifold::from_rows([record[0], record[1]], contact.features).normal),
        speed: Speed::from_raw(round::saturate(i64::from(closing) << 4)),
        impulse: ImpulseMagnitude::from_raw(real_impulse(i64::from(total) << 2, [a, b])),
    });
}
