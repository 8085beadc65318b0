use super::Unrelated;
use crate::Host;
use hecs::{Entity, World};
use samestep_ecs::hecs::{Physics, RequestExt};
use samestep_ecs::{BodyState, CharacterController, Contacts, Notice, Request, Requests, RigidBody};

/// hecs.
pub struct Hecs {
    ecs: World,
    physics: Physics,
    notices: Vec<Notice<Entity>>,
    listening: bool,
}

impl Hecs {
    fn copy<T: hecs::Component + Clone>(&self, entity: Entity) -> Option<T> {
        self.ecs.get::<&T>(entity).ok().as_deref().cloned()
    }
}

impl Host for Hecs {
    type Entity = Entity;

    fn new(world: samestep::World) -> Self {
        Self { ecs: World::new(), physics: Physics::new(world), notices: Vec::new(), listening: false }
    }

    fn listen(&mut self) {
        self.listening = true;
    }

    fn spawn_empty(&mut self) -> Entity {
        self.ecs.spawn(())
    }

    fn despawn(&mut self, entity: Entity) {
        self.ecs.despawn(entity).unwrap();
    }

    fn tag(&mut self, entity: Entity) {
        self.ecs.insert_one(entity, Unrelated).unwrap();
    }

    fn set_body(&mut self, entity: Entity, body: Option<RigidBody>) {
        match body {
            Some(body) => self.ecs.insert_one(entity, body).unwrap(),
            None => drop(self.ecs.remove_one::<RigidBody>(entity).unwrap()),
        }
    }

    fn with_body<T>(&mut self, entity: Entity, edit: impl FnOnce(&mut RigidBody) -> T) -> Option<T> {
        self.ecs.query_one_mut::<&mut RigidBody>(entity).ok().map(edit)
    }

    fn set_character(&mut self, entity: Entity, character: CharacterController) {
        self.ecs.insert_one(entity, character).unwrap();
    }

    fn character(&self, entity: Entity) -> Option<CharacterController> {
        self.copy(entity)
    }

    fn add_contacts(&mut self, entity: Entity) {
        self.ecs.insert_one(entity, Contacts::default()).unwrap();
    }

    fn contacts(&self, entity: Entity) -> Option<Contacts> {
        self.copy(entity)
    }

    fn state(&self, entity: Entity) -> Option<BodyState> {
        self.copy(entity)
    }

    fn request(&mut self, entity: Entity, requests: &[Request]) {
        requests.iter().for_each(|&request| self.ecs.request(entity, request).unwrap());
    }

    fn has_requests(&self, entity: Entity) -> bool {
        self.ecs.satisfies::<&Requests>(entity)
    }

    fn with_link<T>(&mut self, action: impl FnOnce(&mut Physics) -> T) -> T {
        action(&mut self.physics)
    }

    fn step(&mut self) -> Vec<Notice<Entity>> {
        if let Err(refusal) = self.physics.step(&mut self.ecs, &mut self.notices) {
            assert!(matches!(&self.notices[0], Notice::Refused { refusal: first, .. } if *first == refusal));
        }
        if self.listening { self.notices.clone() } else { Vec::new() }
    }
}
