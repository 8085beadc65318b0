use super::Unrelated;
use crate::Host;
use flecs_ecs::prelude::*;
use samestep_ecs::flecs::{Collided, Destroyed, JointBroken, Physics, Refused, RequestExt, Stepper};
use samestep_ecs::{BodyState, CharacterController, Contacts, Link, Notice, Request, Requests, RigidBody};
use std::{cell::RefCell, rc::Rc};

/// flecs.
pub struct Flecs {
    /// The ECS.
    pub ecs: World,
    stepper: Stepper,
    heard: Rc<RefCell<Vec<Notice<Entity>>>>,
}

impl Flecs {
    fn view(&self, entity: Entity) -> EntityView<'_> {
        self.ecs.entity_from_id(entity)
    }
}

impl Host for Flecs {
    type Entity = Entity;

    fn new(world: samestep::World) -> Self {
        let ecs = World::new();
        Self { stepper: Stepper::new(&ecs, world), ecs, heard: Rc::default() }
    }

    fn listen(&mut self) {
        macro_rules! hear {
            ($event:ty, |$entity:ident, $iter:pat_param| $notice:expr) => {
                let heard = self.heard.clone();
                self.ecs.observer::<$event, ()>().with(id::<flecs::Any>()).each_iter(move |iter, row, ()| {
                    let ($entity, $iter) = (iter.entity(row).id(), &iter);
                    heard.borrow_mut().push($notice);
                });
            };
        }
        hear!(Collided, |entity, it| Notice::Collided {
            entity,
            other: it.param().other,
            collision: it.param().collision
        });
        hear!(JointBroken, |entity, it| Notice::JointBroken { entity, joint: it.param().0 });
        hear!(Destroyed, |entity, _| Notice::Destroyed { entity });
        hear!(Refused, |entity, it| Notice::Refused { entity, refusal: it.param().0.clone() });
    }

    fn spawn_empty(&mut self) -> Entity {
        self.ecs.entity().id()
    }

    fn despawn(&mut self, entity: Entity) {
        self.view(entity).destruct();
    }

    fn tag(&mut self, entity: Entity) {
        self.view(entity).add(id::<Unrelated>());
    }

    fn set_body(&mut self, entity: Entity, body: Option<RigidBody>) {
        match body {
            Some(body) => self.view(entity).set(body),
            None => self.view(entity).remove(id::<RigidBody>()),
        };
    }

    fn with_body<T>(&mut self, entity: Entity, edit: impl FnOnce(&mut RigidBody) -> T) -> Option<T> {
        self.view(entity).try_get::<&mut RigidBody>(|body| edit(body))
    }

    fn set_character(&mut self, entity: Entity, character: CharacterController) {
        self.view(entity).set(character);
    }

    fn character(&self, entity: Entity) -> Option<CharacterController> {
        self.view(entity).try_cloned::<&CharacterController>()
    }

    fn add_contacts(&mut self, entity: Entity) {
        self.view(entity).set(Contacts::default());
    }

    fn contacts(&self, entity: Entity) -> Option<Contacts> {
        self.view(entity).try_cloned::<&Contacts>()
    }

    fn state(&self, entity: Entity) -> Option<BodyState> {
        self.view(entity).try_cloned::<&BodyState>()
    }

    fn request(&mut self, entity: Entity, requests: &[Request]) {
        self.ecs.defer(|| requests.iter().fold(self.view(entity), |entity, &request| entity.request(request)));
    }

    fn has_requests(&self, entity: Entity) -> bool {
        self.view(entity).has(id::<Requests>())
    }

    fn with_link<T>(&mut self, action: impl FnOnce(&mut Link<Entity>) -> T) -> T {
        self.ecs.get::<&mut Physics>(|physics| action(&mut physics.0))
    }

    fn step(&mut self) -> Vec<Notice<Entity>> {
        self.stepper.step().ok();
        self.heard.take()
    }
}
