//! Begin and end events: the difference between one tick's contacts and the next's, by pairs of bodies.

use super::slots::Slots;
use crate::{
    BodyId, Event, EventKind, Party,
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
    // One bit for each id's low bits spares most contacts the look-up.
    let mut maybe = [0_u64; 64];
    let bit = |id: BodyId| (id.0 as usize / 64 % 64, 1 << (id.0 % 64));
    departed.keys().map(|&id| bit(id)).for_each(|(word, bit)| maybe[word] |= bit);
    let is_gone = |id: BodyId| maybe[bit(id).0] & bit(id).1 != 0 && departed.contains_key(&id);
    let mut ended = Vec::new();
    state.contacts.drain_awake(|contact| contact.key.ids().into_iter().any(is_gone), |_, contact| ended.push(contact));
    let party = |id| departed.get(&id).map(|gone| gone.party).or_else(|| Some(slots.body(state, id)?.party));
    let mut ended = &ended[..];
    while let Some(bodies) = ended.first().map(|contact| contact.key.bodies) {
        report_change(&mut report.events, bodies, [take_pair(&mut ended, bodies), 0], party);
    }
}

pub fn compare(state: &State, slots: &Slots, mut after: &[Contact], report: &mut Report) {
    let (mut before, departures) = (&state.contacts.awake[..], report.events.len());
    let next = |list: &[Contact]| list.first().map_or(u64::MAX, |contact| contact.key.bodies);
    loop {
        // Most contacts stay as they were. The last that did may belong to the same bodies as one that did not.
        let is_same = |(old, new): &(&Contact, &Contact)| (old.key.bodies == new.key.bodies) & (old.touch == new.touch);
        let mut same = before.iter().zip(after).take_while(is_same).count();
        if same == before.len() && same == after.len() {
            break;
        }
        let changed = next(&before[same..]).min(next(&after[same..]));
        same -= before[..same].iter().rev().take_while(|old| old.key.bodies == changed).count();
        (before, after) = (&before[same..], &after[same..]);
        let touches = [take_pair(&mut before, changed), take_pair(&mut after, changed)];
        if touches[0] != touches[1] {
            report_change(&mut report.events, changed, touches, |id| Some(slots.body(state, id)?.party));
        }
    }
    if departures > 0 {
        // Stable, so that a despawned body's end comes before its successor's begin.
        report.events.sort_by_key(|Event { a, b, .. }| (a.handle.id.min(b.handle.id), a.handle.id.max(b.handle.id)));
    }
}
