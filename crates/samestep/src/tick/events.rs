//! Begin and end events: the difference between one tick's contacts and the next's, by pairs of bodies.

use super::{id_sieve::IdSieve, slots::Slots};
use crate::{
    BodyId, Event, EventKind, Party,
    lanes::{Workers, lend_to_first},
    report::Report,
    state::{
        State,
        contact::{Contact, ContactKey, Touch},
    },
};
use alloc::vec::Vec;

/// Takes the leading contacts of one pair of bodies off a list, and returns the set of ways in which they touch.
#[inline]
fn take_pair(contacts: &mut &[Contact], bodies: u64) -> u8 {
    let mut touches = 0;
    while let [contact, rest @ ..] = contacts
        && contact.key.bodies == bodies
    {
        (touches, *contacts) = (touches | contact.touch as u8, rest);
    }
    touches
}

fn report_change(
    events: &mut Vec<Event>,
    bodies: u64,
    [before, after]: [u8; 2],
    party: impl Fn(BodyId) -> Option<Party>,
) {
    let [a, b] = ContactKey { bodies, colliders: 0 }.ids();
    let (Some(a), Some(b)) = (party(a), party(b)) else { return };
    let (solid, sensor) =
        ([EventKind::ContactEnd, EventKind::ContactBegin], [EventKind::SensorEnd, EventKind::SensorBegin]);
    for (touch, kinds, a, b) in
        [(Touch::Solid, solid, a, b), (Touch::SensedByA, sensor, a, b), (Touch::SensedByB, sensor, b, a)]
    {
        if (before ^ after) & touch as u8 != 0 {
            events.push(Event { a, b, kind: kinds[usize::from(after & touch as u8 != 0)] });
        }
    }
}

/// Ends the contacts of despawned bodies, before a new body with the same id can inherit them.
pub fn end_departed(state: &mut State, slots: &Slots, report: &mut Report) {
    if state.departed.is_empty() {
        return;
    }
    let departed = core::mem::take(&mut state.departed);
    let mut sieve = IdSieve::default();
    sieve.fill(departed.keys().copied());
    let is_gone = |ids: [BodyId; 2]| sieve.may_hold_either(ids) && ids.iter().any(|id| departed.contains_key(id));
    let mut ended = Vec::new();
    state.contacts.drain_awake(|contact| is_gone(contact.key.ids()), |_, contact| ended.push(contact));
    let party = |id| departed.get(&id).map(|gone| gone.party).or_else(|| Some(slots.body(state, id)?.party()));
    let mut ended = &ended[..];
    while let Some(bodies) = ended.first().map(|contact| contact.key.bodies) {
        report_change(&mut report.events, bodies, [take_pair(&mut ended, bodies), 0], party);
    }
}

/// The fewest contacts that are worth a thread.
const SHARE: usize = 2048;

/// Each thread's working memory.
#[derive(Default)]
pub struct Changes(Vec<Run>);

#[derive(Default)]
struct Run {
    /// Pairs of bodies, with how they touched before and after.
    changes: Vec<(u64, [u8; 2])>,
    events: Vec<Event>,
}

impl Run {
    fn compare(&mut self, mut before: &[Contact], mut after: &[Contact]) {
        self.changes.clear();
        let next = |list: &[Contact]| list.first().map_or(u64::MAX, |contact| contact.key.bodies);
        loop {
            // Most contacts stay as they were. The last that did may belong to the same bodies as one that did not.
            let is_same =
                |(old, new): &(&Contact, &Contact)| (old.key.bodies == new.key.bodies) & (old.touch == new.touch);
            let mut same = before.iter().zip(after).take_while(is_same).count();
            if same == before.len() && same == after.len() {
                break;
            }
            let changed = next(&before[same..]).min(next(&after[same..]));
            same -= before[..same].iter().rev().take_while(|old| old.key.bodies == changed).count();
            (before, after) = (&before[same..], &after[same..]);
            let touches = [take_pair(&mut before, changed), take_pair(&mut after, changed)];
            self.changes.extend((touches[0] != touches[1]).then_some((changed, touches)));
        }
    }

    fn report(&mut self, state: &State, slots: &Slots) {
        for (nth, &(bodies, touches)) in self.changes.iter().enumerate() {
            if let Some(&(bodies, _)) = self.changes.get(nth + 8) {
                let awake = ContactKey { bodies, colliders: 0 }.ids().map(|id| slots.get(id));
                awake.into_iter().flatten().for_each(|slot| state.bodies.awake[slot].prefetch(0));
            }
            report_change(&mut self.events, bodies, touches, |id| Some(slots.body(state, id)?.party()));
        }
    }
}

impl Changes {
    pub fn report(
        &mut self,
        workers: Workers,
        (state, slots): (&State, &Slots),
        after: &[Contact],
        report: &mut Report,
    ) {
        let (before, departures) = (&state.contacts.awake[..], report.events.len());
        // The first part goes on from the departures' events.
        lend_to_first(&mut report.events, &mut self.0, |run| &mut run.events);
        let runs = workers.share_with(&mut self.0, [after.len(), SHARE], (), |part, (), run| {
            // Each cut moves back to the first contact of its pair of bodies.
            let cut = |list: &[Contact], at: usize| match after.get(at) {
                Some(first) => list.partition_point(|contact| contact.key.bodies < first.key.bodies),
                None => list.len(),
            };
            let [old, new] = [before, after].map(|list| {
                &list[if part.index == 0 { 0 } else { cut(list, part.range.start) }..cut(list, part.range.end)]
            });
            run.compare(old, new);
            run.report(state, slots);
        });
        for (index, run) in runs {
            workers.take_part(&mut report.events, &mut run.events, index);
        }
        if departures > 0 {
            // Stable, so that a despawned body's end comes before its successor's begin.
            report
                .events
                .sort_by_key(|Event { a, b, .. }| (a.handle.id.min(b.handle.id), a.handle.id.max(b.handle.id)));
        }
    }
}
