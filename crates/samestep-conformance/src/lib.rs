//! One interface over every ECS adapter, so that a single test suite and a single benchmark cover them all.

mod hosts;

pub use hosts::{Bevy, Flecs, Hecs};

use samestep::World;
use samestep_ecs::{BodyState, CharacterController, Contacts, Notice, Request, RigidBody};
use std::fmt::Debug;

/// An ECS with its adapter, used as a game would use it.
pub trait Host {
    /// The ECS's entity id.
    type Entity: Copy + Eq + Debug;

    /// An empty ECS, whose physics starts as `world`.
    fn new(world: World) -> Self;
    /// Observes the ECS's events from now on, so that [`step`](Self::step) can return them.
    fn listen(&mut self);
    /// Spawns an entity with no components.
    fn spawn_empty(&mut self) -> Self::Entity;
    /// Despawns an entity.
    fn despawn(&mut self, entity: Self::Entity);
    /// Adds a component that has nothing to do with physics, which moves the entity to another archetype.
    fn tag(&mut self, entity: Self::Entity);
    /// Inserts a description, or with `None` removes it.
    fn set_body(&mut self, entity: Self::Entity, body: Option<RigidBody>);
    /// Edits a description in place. Returns `None` if there is none.
    fn with_body<T>(&mut self, entity: Self::Entity, edit: impl FnOnce(&mut RigidBody) -> T) -> Option<T>;
    /// Inserts a character.
    fn set_character(&mut self, entity: Self::Entity, character: CharacterController);
    /// Reads a character.
    fn character(&self, entity: Self::Entity) -> Option<CharacterController>;
    /// Inserts a contact buffer.
    fn add_contacts(&mut self, entity: Self::Entity);
    /// Reads a contact buffer.
    fn contacts(&self, entity: Self::Entity) -> Option<Contacts>;
    /// Reads a state.
    fn state(&self, entity: Self::Entity) -> Option<BodyState>;
    /// Makes these requests as one system would: deferred, if the ECS defers.
    fn request(&mut self, entity: Self::Entity, requests: &[Request]);
    /// Whether the entity has a `Requests` component.
    fn has_requests(&self, entity: Self::Entity) -> bool;
    /// Uses the link.
    fn with_link<T>(&mut self, action: impl FnOnce(&mut samestep_ecs::Link<Self::Entity>) -> T) -> T;
    /// Runs a tick, and returns the events that were observed.
    fn step(&mut self) -> Vec<Notice<Self::Entity>>;

    /// Spawns an entity with a description.
    fn spawn(&mut self, body: impl Into<RigidBody>) -> Self::Entity {
        let entity = self.spawn_empty();
        self.set_body(entity, Some(body.into()));
        entity
    }

    /// Reads the physics world.
    fn with_world<T>(&mut self, read: impl FnOnce(&World) -> T) -> T {
        self.with_link(|link| read(link.world()))
    }
}

#[cfg(doctest)]
mod manual {
    #[cfg(feature = "gizmos")]
    #[doc = include_str!("../../../docs/ecs.md")]
    struct Ecs;

    #[cfg(feature = "ggrs")]
    #[doc = include_str!("../../../docs/netcode.md")]
    struct Netcode;
}
