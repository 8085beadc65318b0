//! What the link needs of an ECS.

use crate::{BodyState, CharacterController, Contacts, Requests, RigidBody};

/// Access to the components, which is all that an adapter supplies.
///
/// Entities may be visited in any order. An entity that is passed in may be gone, or lack the component: do nothing
/// then. Insertions and removals may be put off until the step has returned.
pub trait Ecs {
    /// An entity's id.
    type Entity: Copy + Eq;

    /// Visits every entity that should have a body.
    fn each_body(&mut self, visit: impl FnMut(Self::Entity, &RigidBody));

    /// Edits one entity's description.
    fn edit_body(&mut self, entity: Self::Entity, edit: impl FnOnce(&mut RigidBody));

    /// Removes one entity's description.
    fn remove_body(&mut self, entity: Self::Entity);

    /// Removes every [`Requests`], and visits those of entities that have a description.
    fn take_requests(&mut self, visit: impl FnMut(&RigidBody, Requests));

    /// Visits every character.
    fn each_character(&mut self, visit: impl FnMut(&RigidBody, &mut CharacterController));

    /// Visits every contact buffer.
    fn each_contacts(&mut self, visit: impl FnMut(&RigidBody, &mut Contacts));

    /// Visits every state.
    fn each_state(&mut self, visit: impl FnMut(Self::Entity, &BodyState));

    /// Edits the state of each of these entities.
    fn edit_states<T>(
        &mut self,
        entities: impl Iterator<Item = (Self::Entity, T)>,
        edit: impl FnMut(&mut BodyState, T),
    );

    /// Inserts or replaces an entity's state, or with `None` removes it.
    fn set_state(&mut self, entity: Self::Entity, state: Option<BodyState>);
}
