use super::Unrelated;
use crate::Host;
use bevy_app::{App, FixedPostUpdate};
use bevy_ecs::prelude::*;
use bevy_time::TimePlugin;
use samestep::q;
use samestep_bevy::{Collided, Destroyed, JointBroken, Physics, PhysicsPlugin, Refused, RequestExt};
use samestep_ecs::{BodyState, CharacterController, Contacts, Link, Notice, Request, Requests, RigidBody};

/// Bevy, at 32 pixels a metre.
pub struct Bevy {
    /// The app.
    pub app: App,
}

#[derive(Resource, Default)]
struct Heard(Vec<Notice<Entity>>);

impl Bevy {
    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    fn hear<E: Event>(&mut self, notice: fn(&E) -> Notice<Entity>) {
        self.app.add_observer(move |event: On<E>, mut heard: ResMut<Heard>| heard.0.push(notice(&event)));
    }
}

impl Host for Bevy {
    type Entity = Entity;

    fn new(world: samestep::World) -> Self {
        let mut app = App::new();
        app.insert_resource(Physics::new(world)).init_resource::<Heard>();
        app.add_plugins((TimePlugin, PhysicsPlugin::new(q!(32))));
        Self { app }
    }

    fn listen(&mut self) {
        self.hear(|&Collided { entity, other, collision }| Notice::Collided { entity, other, collision });
        self.hear(|&JointBroken { entity, joint }| Notice::JointBroken { entity, joint });
        self.hear(|&Destroyed { entity }| Notice::Destroyed { entity });
        self.hear(|event: &Refused| Notice::Refused { entity: event.entity, refusal: event.refusal.clone() });
    }

    fn spawn_empty(&mut self) -> Entity {
        self.app.world_mut().spawn_empty().id()
    }

    fn despawn(&mut self, entity: Entity) {
        self.entity(entity).despawn();
    }

    fn tag(&mut self, entity: Entity) {
        self.entity(entity).insert(Unrelated);
    }

    fn set_body(&mut self, entity: Entity, body: Option<RigidBody>) {
        let mut entity = self.entity(entity);
        match body {
            Some(body) => entity.insert(body),
            None => entity.remove::<RigidBody>(),
        };
    }

    fn with_body<T>(&mut self, entity: Entity, edit: impl FnOnce(&mut RigidBody) -> T) -> Option<T> {
        self.entity(entity).get_mut::<RigidBody>().map(|mut body| edit(&mut body))
    }

    fn set_character(&mut self, entity: Entity, character: CharacterController) {
        self.entity(entity).insert(character);
    }

    fn character(&self, entity: Entity) -> Option<CharacterController> {
        self.app.world().get(entity).copied()
    }

    fn add_contacts(&mut self, entity: Entity) {
        self.entity(entity).insert(Contacts::default());
    }

    fn contacts(&self, entity: Entity) -> Option<Contacts> {
        self.app.world().get(entity).cloned()
    }

    fn state(&self, entity: Entity) -> Option<BodyState> {
        self.app.world().get(entity).copied()
    }

    fn request(&mut self, entity: Entity, requests: &[Request]) {
        for &request in requests {
            self.app.world_mut().commands().entity(entity).request(request);
        }
        self.app.world_mut().flush();
    }

    fn has_requests(&self, entity: Entity) -> bool {
        self.app.world().entity(entity).contains::<Requests>()
    }

    fn with_link<T>(&mut self, action: impl FnOnce(&mut Link<Entity>) -> T) -> T {
        action(&mut self.app.world_mut().resource_mut::<Physics>())
    }

    fn step(&mut self) -> Vec<Notice<Entity>> {
        self.app.world_mut().run_schedule(FixedPostUpdate);
        std::mem::take(&mut self.app.world_mut().resource_mut::<Heard>().0)
    }
}
