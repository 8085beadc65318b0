//! The link as a resource, and the system that steps it.

use crate::events;
use bevy_ecs::{prelude::*, system::SystemParam};
use samestep_ecs::{BodyState, CharacterController, Contacts, Ecs, Link, Notice, Requests, RigidBody};
use std::ops::{Deref, DerefMut};

/// The physics world. Insert one to choose its settings or its scenery; otherwise the plugin makes an empty one.
#[derive(Resource, Debug, Default)]
pub struct Physics(pub Link<Entity>);

impl Physics {
    /// See [`Link::new`].
    pub fn new(world: samestep::World) -> Self {
        Self(Link::new(world))
    }
}

/// A derived `clone_from` would throw the world's working memory away at every rollback.
impl Clone for Physics {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl Deref for Physics {
    type Target = Link<Entity>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Physics {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

#[derive(SystemParam)]
pub(crate) struct Components<'w, 's> {
    commands: Commands<'w, 's>,
    bodies: Query<'w, 's, (Entity, &'static mut RigidBody)>,
    states: Query<'w, 's, (Entity, &'static mut BodyState)>,
    requests: Query<'w, 's, (Entity, &'static mut Requests)>,
    characters: Query<'w, 's, (Entity, &'static mut CharacterController)>,
    contacts: Query<'w, 's, (Entity, &'static mut Contacts)>,
}

pub(crate) fn step(mut physics: ResMut<Physics>, mut ecs: Components, mut notices: Local<Vec<Notice<Entity>>>) {
    // Every refusal is among the notices.
    physics.step(&mut ecs, &mut notices).ok();
    notices.drain(..).for_each(|notice| events::trigger(&mut ecs.commands, notice));
}

impl Ecs for Components<'_, '_> {
    type Entity = Entity;

    fn each_body(&mut self, mut visit: impl FnMut(Entity, &RigidBody)) {
        self.bodies.iter().for_each(|(entity, body)| visit(entity, body));
    }

    fn edit_body(&mut self, entity: Entity, edit: impl FnOnce(&mut RigidBody)) {
        if let Ok((_, mut body)) = self.bodies.get_mut(entity) {
            edit(&mut body);
        }
    }

    fn remove_body(&mut self, entity: Entity) {
        self.commands.entity(entity).try_remove::<RigidBody>();
    }

    fn take_requests(&mut self, mut visit: impl FnMut(&RigidBody, Requests)) {
        for (entity, mut requests) in &mut self.requests {
            self.commands.entity(entity).try_remove::<Requests>();
            if let Ok((_, body)) = self.bodies.get(entity) {
                visit(body, std::mem::take(&mut requests));
            }
        }
    }

    fn each_character(&mut self, mut visit: impl FnMut(&RigidBody, &mut CharacterController)) {
        for (entity, mut character) in &mut self.characters {
            if let Ok((_, body)) = self.bodies.get(entity) {
                visit(body, &mut character);
            }
        }
    }

    fn each_contacts(&mut self, mut visit: impl FnMut(&RigidBody, &mut Contacts)) {
        for (entity, mut contacts) in &mut self.contacts {
            if let Ok((_, body)) = self.bodies.get(entity) {
                visit(body, &mut contacts);
            }
        }
    }

    fn each_state(&mut self, mut visit: impl FnMut(Entity, &BodyState)) {
        self.states.iter().for_each(|(entity, state)| visit(entity, state));
    }

    fn edit_states<T>(&mut self, entities: impl Iterator<Item = (Entity, T)>, mut edit: impl FnMut(&mut BodyState, T)) {
        entities.for_each(|(entity, value)| {
            if let Ok((_, mut state)) = self.states.get_mut(entity) {
                edit(&mut state, value);
            }
        });
    }

    fn set_state(&mut self, entity: Entity, state: Option<BodyState>) {
        let mut entity = self.commands.entity(entity);
        match state {
            Some(state) => entity.try_insert(state),
            None => entity.try_remove::<BodyState>(),
        };
    }
}
