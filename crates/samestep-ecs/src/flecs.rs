//! The flecs adapter: a [`Stepper`], the [`Physics`] singleton, and an event for each [`Notice`].

use crate::{
    BodyState, CharacterController, Collision, Contacts, Ecs, Link, Notice, Refusal, Request, Requests, RigidBody,
};
use flecs_ecs::prelude::*;
use samestep::JointId;

/// The singleton that holds the world.
#[derive(Component, Clone, Debug, Default)]
pub struct Physics(pub Link<Entity>);

/// The event for [`Notice::Collided`].
#[derive(Component, Clone, Copy, Debug)]
pub struct Collided {
    /// The other body's entity, unless it has none or the body is gone.
    pub other: Option<Entity>,
    /// What happened.
    pub collision: Collision,
}

/// The event for [`Notice::JointBroken`].
#[derive(Component, Clone, Copy, Debug)]
pub struct JointBroken(pub JointId);

/// The event for [`Notice::Destroyed`].
#[derive(Component, Clone, Copy, Debug)]
pub struct Destroyed;

/// The event for [`Notice::Refused`].
#[derive(Component, Clone, Debug)]
pub struct Refused(pub Refusal);

/// Carries a request through the command queue.
#[derive(Component, Clone, Copy)]
struct Asked(Request);

/// Makes requests on a flecs entity.
pub trait RequestExt {
    /// Adds to the entity's [`Requests`]. In a system, that happens when its commands are merged.
    fn request(self, request: Request) -> Self;
}

impl RequestExt for EntityView<'_> {
    fn request(self, request: Request) -> Self {
        // Two deferred `set`s would each find no component, and the second would replace the first.
        self.add(id::<Requests>()).enqueue(Asked(request));
        self
    }
}

/// Steps the physics of one flecs world. Call it between runs of the systems that make up a tick.
pub struct Stepper {
    ecs: Components,
    notices: Vec<Notice<Entity>>,
}

struct Components {
    bodies: Query<&'static RigidBody>,
    states: Query<&'static BodyState>,
    requests: Query<(Option<&'static RigidBody>, &'static mut Requests)>,
    characters: Query<(&'static RigidBody, &'static mut CharacterController)>,
    contacts: Query<(&'static RigidBody, &'static mut Contacts)>,
    /// Last, since it must outlive the queries.
    world: World,
}

impl Stepper {
    /// Puts `physics` into the flecs world as its [`Physics`] singleton. Make one for each world.
    pub fn new(world: &World, physics: samestep::World) -> Self {
        world.set(Physics(Link::new(physics)));
        world.observer::<Asked, ()>().with(id::<flecs::Any>()).each_iter(|event, row, ()| {
            let (entity, request) = (event.entity(row), event.param().0);
            entity.try_get::<&mut Requests>(|requests| requests.0.push(request));
        });
        let ecs = Components {
            bodies: world.query::<&RigidBody>().set_cached().build(),
            states: world.query::<&BodyState>().set_cached().build(),
            requests: world.query::<(Option<&RigidBody>, &mut Requests)>().set_cached().build(),
            characters: world.query::<(&RigidBody, &mut CharacterController)>().set_cached().build(),
            contacts: world.query::<(&RigidBody, &mut Contacts)>().set_cached().build(),
            world: world.clone(),
        };
        Self { ecs, notices: Vec::new() }
    }

    /// Runs one tick, then emits its events. What their observers change is deferred until all have been emitted.
    ///
    /// # Errors
    /// As [`Link::step`].
    pub fn step(&mut self) -> Result<(), Refusal> {
        let world = self.ecs.world.clone();
        let outcome =
            world.defer(|| world.get::<&mut Physics>(|physics| physics.0.step(&mut self.ecs, &mut self.notices)));
        world.defer(|| {
            for notice in self.notices.drain(..) {
                match notice {
                    Notice::Collided { entity, other, collision } => {
                        self.ecs.emit(entity, &Collided { other, collision })
                    }
                    Notice::JointBroken { entity, joint } => self.ecs.emit(entity, &JointBroken(joint)),
                    Notice::Destroyed { entity } => self.ecs.emit(entity, &Destroyed),
                    Notice::Refused { entity, refusal } => self.ecs.emit(entity, &Refused(refusal)),
                }
            }
        });
        outcome
    }

    /// See [`Link::relink`].
    pub fn relink(&mut self) {
        let world = self.ecs.world.clone();
        world.defer(|| world.get::<&mut Physics>(|physics| physics.0.relink(&mut self.ecs)));
    }
}

impl Components {
    fn alive(&self, entity: Entity) -> Option<EntityView<'_>> {
        self.world.is_alive(entity).then(|| self.world.entity_from_id(entity))
    }

    fn emit(&self, entity: Entity, event: &impl ComponentId) {
        if let Some(entity) = self.alive(entity) {
            entity.emit(event);
        }
    }
}

/// The world is deferred during every call.
impl Ecs for Components {
    type Entity = Entity;

    fn each_body(&mut self, mut visit: impl FnMut(Entity, &RigidBody)) {
        self.bodies.each_entity(|entity, body| visit(entity.id(), body));
    }

    fn edit_body(&mut self, entity: Entity, edit: impl FnOnce(&mut RigidBody)) {
        self.alive(entity).and_then(|entity| entity.try_get::<&mut RigidBody>(|body| edit(body)));
    }

    fn remove_body(&mut self, entity: Entity) {
        if let Some(entity) = self.alive(entity) {
            entity.remove(id::<RigidBody>());
        }
    }

    fn take_requests(&mut self, mut visit: impl FnMut(&RigidBody, Requests)) {
        self.requests.each_entity(|entity, (body, requests)| {
            entity.remove(id::<Requests>());
            if let Some(body) = body {
                visit(body, std::mem::take(requests));
            }
        });
    }

    fn each_character(&mut self, mut visit: impl FnMut(&RigidBody, &mut CharacterController)) {
        self.characters.each(|(body, character)| visit(body, character));
    }

    fn each_contacts(&mut self, mut visit: impl FnMut(&RigidBody, &mut Contacts)) {
        self.contacts.each(|(body, contacts)| visit(body, contacts));
    }

    fn each_state(&mut self, mut visit: impl FnMut(Entity, &BodyState)) {
        self.states.each_entity(|entity, state| visit(entity.id(), state));
    }

    fn edit_states<T>(&mut self, entities: impl Iterator<Item = (Entity, T)>, mut edit: impl FnMut(&mut BodyState, T)) {
        entities.for_each(|(entity, value)| {
            self.alive(entity).and_then(|entity| entity.try_get::<&mut BodyState>(|state| edit(state, value)));
        });
    }

    fn set_state(&mut self, entity: Entity, state: Option<BodyState>) {
        if let Some(entity) = self.alive(entity) {
            match state {
                Some(state) => entity.set(state),
                None => entity.remove(id::<BodyState>()),
            };
        }
    }
}
