//! Taking each contact's damage from the health of its bodies.

use super::slots::Slots;
use crate::{
    Body, BodyKind,
    state::{
        State,
        contact::{Contact, Touch},
    },
};

/// What each of a contact's two bodies takes from it in a tick. A sensor deals damage, and feels none.
#[inline]
pub fn damage_taken(contact: &Contact, bodies: [&Body; 2]) -> [u32; 2] {
    if bodies.iter().all(|body| body.health.is_none()) || bodies.iter().any(|body| body.kind() != BodyKind::Dynamic) {
        return [0; 2];
    }
    let senses = [Touch::SensedByA, Touch::SensedByB].map(|touch| contact.touch == touch);
    [0, 1].map(|side| {
        let dealt = bodies[1 - side].collider(contact.key.indices()[1 - side]).map_or(0, |collider| collider.damage);
        if bodies[side].health.is_some() && !senses[side] { dealt } else { 0 }
    })
}

/// Bodies that hurt or are hurt stay awake, since a resting contact does nothing.
pub fn deal(state: &mut State, slots: &Slots) {
    if !state.index.mortals.any {
        return;
    }
    for contact in &state.contacts.awake {
        let ids = contact.key.ids();
        let [Some(a), Some(b)] = ids.map(|id| slots.body(state, id)) else { continue };
        let taken = damage_taken(contact, [a, b]);
        if taken == [0; 2] {
            continue;
        }
        for (id, damage) in ids.into_iter().zip(taken) {
            let mut hurt = |body: &mut Body| {
                body.health = body.health.map(|health| health.saturating_sub_unsigned(damage));
                body.motion.still = 0;
                state.index.mortals.note(id, body.health);
            };
            match slots.get(id) {
                Some(slot) => hurt(&mut state.bodies.awake[slot]),
                None => state.bodies.edit(id, hurt),
            }
        }
    }
}
