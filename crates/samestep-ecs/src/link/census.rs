//! Finds what the game added, edited and removed, by holding every description against the roster.
//!
//! Observers cannot do this job alone: none sees a component that is written in place, and a rollback sets them all
//! off. The census keeps nothing between ticks, so it is right after any kind of restore.

use super::roster::Roster;
use crate::{
    Ecs,
    components::{Description, Status},
    shared::Shared,
};
use samestep::BodyHandle;

/// A description that the engine has yet to see.
pub struct Change<E> {
    pub entity: E,
    pub description: Shared<Description>,
}

pub struct Census<E> {
    /// In the ECS's order.
    pub added: Vec<Change<E>>,
    /// In id order.
    pub edited: Vec<(BodyHandle, Change<E>)>,
    /// The bodies that no entity claims, in id order.
    pub removed: Vec<BodyHandle>,
    /// The bodies whose new entities lack their state.
    pub adopted: Vec<BodyHandle>,
}

impl<E: Copy + Eq> Census<E> {
    /// Also brings the roster's entities up to date. `claimed` is spare memory.
    pub fn take(ecs: &mut impl Ecs<Entity = E>, roster: &mut Roster<E>, claimed: &mut Vec<bool>) -> Self {
        let mut census = Self { added: Vec::new(), edited: Vec::new(), removed: Vec::new(), adopted: Vec::new() };
        let (mut strangers, mut claims) = (Vec::new(), 0);
        claimed.clear();
        claimed.resize(roster.entries().len(), false);
        ecs.each_body(|entity, body| {
            let change = || Change { entity, description: body.description.clone() };
            match roster.claimed_by(body) {
                Some(place) if roster.entries()[place].entity == Some(entity) => {
                    claimed[place] = true;
                    claims += 1;
                    if body.status == Status::Pending {
                        census.edited.push((roster.entries()[place].handle, change()));
                    }
                }
                Some(place) => strangers.push((place, body.status, change())),
                None if body.status == Status::Refused && body.handle.is_none() => {}
                None => census.added.push(change()),
            }
        });

        // A lone stranger that claims a free body is its entity under a new id. Any other holds a copied description.
        strangers.sort_unstable_by_key(|stranger| stranger.0);
        let (mut strangers, mut last_place) = (strangers.into_iter().peekable(), None);
        while let Some((place, status, change)) = strangers.next() {
            let rivalled =
                last_place.replace(place) == Some(place) || strangers.peek().is_some_and(|next| next.0 == place);
            if claimed[place] || rivalled {
                census.added.push(change);
                continue;
            }
            let handle = roster.entries()[place].handle;
            hand_over(ecs, roster, place, Some(change.entity));
            census.adopted.extend((!has_state(ecs, change.entity, handle)).then_some(handle));
            claimed[place] = true;
            claims += 1;
            if status == Status::Pending {
                census.edited.push((handle, change));
            }
        }

        if claims < claimed.len() {
            for place in (0..claimed.len()).filter(|&place| !claimed[place]) {
                census.removed.push(roster.entries()[place].handle);
                hand_over(ecs, roster, place, None);
            }
        }
        census.edited.sort_unstable_by_key(|edit| edit.0);
        census
    }
}

fn has_state<X: Ecs>(ecs: &mut X, entity: X::Entity, body: BodyHandle) -> bool {
    let mut found = false;
    ecs.edit_states([(entity, ())].into_iter(), |state, ()| found = state.handle() == body);
    found
}

/// Gives a body to another entity or to none, and takes its state from the last.
fn hand_over<X: Ecs>(ecs: &mut X, roster: &mut Roster<X::Entity>, place: usize, heir: Option<X::Entity>) {
    let entry = roster.entries()[place];
    if let Some(owner) = entry.entity.filter(|&owner| has_state(ecs, owner, entry.handle)) {
        ecs.set_state(owner, None);
    }
    roster.set_entity(place, heir);
}
