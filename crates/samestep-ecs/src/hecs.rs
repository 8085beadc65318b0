//! The hecs adapter: pass a [`hecs::World`] to [`Link::step`].

use crate::{BodyState, CharacterController, Contacts, Ecs, Link, Request, Requests, RigidBody};
use hecs::{Entity, EntityBuilder, EntityRef, NoSuchEntity, World};
use serde::{Deserialize, Serialize};

/// The link for a hecs world.
pub type Physics = Link<Entity>;

/// Makes requests on a hecs world.
pub trait RequestExt {
    /// Adds to the entity's [`Requests`].
    fn request(&mut self, entity: Entity, request: Request) -> Result<(), NoSuchEntity>;
}

impl RequestExt for World {
    fn request(&mut self, entity: Entity, request: Request) -> Result<(), NoSuchEntity> {
        if let Ok(requests) = self.query_one_mut::<&mut Requests>(entity) {
            requests.0.push(request);
            return Ok(());
        }
        self.insert_one(entity, Requests::from(request))
    }
}

/// A copy of all this crate's components on one entity, since hecs cannot clone or serialize a world by itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedComponents {
    body: Option<RigidBody>,
    state: Option<BodyState>,
    requests: Option<Requests>,
    character: Option<CharacterController>,
    contacts: Option<Contacts>,
}

impl SavedComponents {
    /// Copies them.
    pub fn of(entity: EntityRef<'_>) -> Self {
        fn copy<T: hecs::Component + Clone>(entity: EntityRef<'_>) -> Option<T> {
            entity.get::<&T>().as_deref().cloned()
        }
        Self {
            body: copy(entity),
            state: copy(entity),
            requests: copy(entity),
            character: copy(entity),
            contacts: copy(entity),
        }
    }

    /// Puts them on a new entity. When all entities are back, call [`Link::relink`].
    pub fn add_to(self, builder: &mut EntityBuilder) {
        fn add(builder: &mut EntityBuilder, component: Option<impl hecs::Component>) {
            if let Some(component) = component {
                builder.add(component);
            }
        }
        add(builder, self.body);
        add(builder, self.state);
        add(builder, self.requests);
        add(builder, self.character);
        add(builder, self.contacts);
    }
}

impl Ecs for World {
    type Entity = Entity;

    fn each_body(&mut self, mut visit: impl FnMut(Entity, &RigidBody)) {
        self.query_mut::<(Entity, &RigidBody)>().into_iter().for_each(|(entity, body)| visit(entity, body));
    }

    fn edit_body(&mut self, entity: Entity, edit: impl FnOnce(&mut RigidBody)) {
        self.query_one_mut::<&mut RigidBody>(entity).map(edit).ok();
    }

    fn remove_body(&mut self, entity: Entity) {
        self.remove_one::<RigidBody>(entity).ok();
    }

    fn take_requests(&mut self, mut visit: impl FnMut(&RigidBody, Requests)) {
        let mut asking = Vec::new();
        for (entity, body, requests) in self.query_mut::<(Entity, Option<&RigidBody>, &mut Requests)>() {
            asking.push(entity);
            if let Some(body) = body {
                visit(body, std::mem::take(requests));
            }
        }
        for entity in asking {
            self.remove_one::<Requests>(entity).ok();
        }
    }

    fn each_character(&mut self, mut visit: impl FnMut(&RigidBody, &mut CharacterController)) {
        self.query_mut::<(&RigidBody, &mut CharacterController)>().into_iter().for_each(|(body, it)| visit(body, it));
    }

    fn each_contacts(&mut self, mut visit: impl FnMut(&RigidBody, &mut Contacts)) {
        self.query_mut::<(&RigidBody, &mut Contacts)>().into_iter().for_each(|(body, it)| visit(body, it));
    }

    fn each_state(&mut self, mut visit: impl FnMut(Entity, &BodyState)) {
        self.query_mut::<(Entity, &BodyState)>().into_iter().for_each(|(entity, state)| visit(entity, state));
    }

    fn edit_states<T>(&mut self, entities: impl Iterator<Item = (Entity, T)>, mut edit: impl FnMut(&mut BodyState, T)) {
        let mut states = self.view_mut::<&mut BodyState>();
        entities.for_each(|(entity, value)| {
            if let Some(state) = states.get_mut(entity) {
                edit(state, value);
            }
        });
    }

    fn set_state(&mut self, entity: Entity, state: Option<BodyState>) {
        match state {
            Some(state) => drop(self.insert_one(entity, state)),
            None => drop(self.remove_one::<BodyState>(entity)),
        }
    }
}
