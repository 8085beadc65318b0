//! Making, finding, changing and removing bodies.

use super::World;
use crate::{
    AngularVelocity, Body, BodyDef, BodyHandle, BodyId, BodyKey, BodyKind, Collider, Error, GeometryPoint,
    LinearVelocity, Properties, Result,
    error::require,
    state::{
        Departure,
        body::{Course, Motion, in_world},
        model::{Colliders, Model},
        rest::TreeEdit,
    },
};
use alloc::{sync::Arc, vec::Vec};

/// Drops whatever motion the body's model does not allow.
fn conform(body: &mut Body) {
    let motion = &mut body.motion;
    motion.centre = in_world(motion.centre);
    motion.velocity = LinearVelocity::from_raw(motion.velocity.raw().map(|speed| speed.max(-i32::MAX)));
    motion.spin = motion.spin.max(-AngularVelocity::MAX);
    if body.model.properties.kind != BodyKind::Kinematic {
        motion.course = Course::Steady;
    }
    if body.model.properties.kind == BodyKind::Static {
        *motion = Motion { centre: motion.centre, angle: motion.angle, ..Motion::default() };
    } else if !body.model.turns() {
        (motion.spin, motion.push[2]) = (AngularVelocity::ZERO, 0);
    }
    body.motion.resting = !body.can_move();
}

impl World {
    /// The body, unless it is gone.
    pub fn body(&self, key: impl BodyKey) -> Option<&Body> {
        self.state.bodies.get(key.body_id()).filter(|body| key.means(body.handle()))
    }

    /// Like [`body`](Self::body), with an error that names the id.
    pub fn try_body(&self, key: impl BodyKey) -> Result<&Body> {
        self.body(key).ok_or(Error::NoBody(key.body_id()))
    }

    /// Every body, in id order.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.state.bodies.iter()
    }

    /// The bodies that the next step simulates, in id order.
    pub fn awake_bodies(&self) -> impl Iterator<Item = &Body> {
        self.state.bodies.iter_awake()
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.state.bodies.len()
    }

    fn model(&mut self, properties: Properties, colliders: Colliders) -> Result<Arc<Model>> {
        self.recent_models.get(properties, colliders, self.state.bodies.len())
    }

    /// Makes a body.
    pub fn spawn(&mut self, def: BodyDef) -> Result<BodyHandle> {
        let BodyDef {
            id,
            position,
            angle,
            velocity,
            angular_velocity,
            asleep,
            health,
            user_data,
            properties,
            colliders,
        } = def;
        if let Some(id) = id.filter(|&id| self.body(id).is_some()) {
            return Err(Error::IdInUse(id));
        }
        colliders.iter().try_for_each(Collider::check)?;
        let model = self.model(properties, (0..).zip(colliders).collect())?;
        let state = self.state_mut();
        let id = id.unwrap_or_else(|| {
            loop {
                state.last_id = state.last_id.wrapping_add(1);
                if state.bodies.get(BodyId(state.last_id)).is_none() {
                    break BodyId(state.last_id);
                }
            }
        });
        let handle =
            BodyHandle { id, born: state.tick as u32, reuse: state.departed.get(&id).map_or(0, |gone| gone.count) };
        let centre = position + angle.rotation().rotate(model.pivot);
        let motion = Motion { centre, angle, velocity, spin: angular_velocity, ..Motion::default() };
        let mut body = Body { handle, user_data, motion, health, model: model.into() };
        conform(&mut body);
        state.index.mortals.note(id, health);
        let at_rest = body.motion.velocity == LinearVelocity::ZERO && body.motion.spin == AngularVelocity::ZERO;
        body.motion.resting |= asleep && at_rest && properties.can_sleep && state.settings.sleep;
        if body.motion.resting {
            let colliders = TreeEdit::default().with(&body, None);
            if properties.kind != BodyKind::Dynamic {
                state.wake_near(&colliders, true);
            }
            colliders.add_to(&mut state.index);
        }
        state.insert_body(body);
        Ok(handle)
    }

    /// Removes a body with its joints, and wakes what it held up. The next step ends its contacts, with events.
    pub fn despawn(&mut self, key: impl BodyKey) -> Result<()> {
        let party = self.try_body(key)?.party();
        let id = party.handle.id;
        self.take_out(id, None);
        let state = self.state_mut();
        for joint in state.joints_of(id).collect::<Vec<_>>() {
            state.remove_joint(joint);
        }
        let excluded = state.excluded.iter_from([id, BodyId(0)]).map_while(|&([a, b], ())| (a == id).then_some(b));
        for other in excluded.collect::<Vec<_>>() {
            state.set_excluded(id, other, false);
        }
        let gone = state.departed.entry(id).or_insert(Departure { party, count: 0 });
        gone.count = gone.count.wrapping_add(1);
        Ok(())
    }

    /// Takes a body out of the state, and wakes whatever depends on some colliders of it, or on all of it.
    fn take_out(&mut self, id: BodyId, only: Option<&[u32]>) -> Option<Body> {
        let state = self.state_mut();
        if let Some(body) = state.bodies.resting().get(&id) {
            let (colliders, asleep) = (TreeEdit::default().with(body, only), body.is_asleep());
            state.wake_near(&colliders, false);
            if asleep {
                state.wake([id].into());
            } else {
                colliders.remove_from(&mut state.index);
                if only.is_none() {
                    let mut held = Vec::new();
                    state.wake_links(id, &mut held);
                    state.wake(held);
                }
            }
        }
        state.bodies.remove(id)
    }

    /// Changes a body's pose or model. If it is static before and after, `only` may name the colliders affected.
    pub(super) fn rebuild(&mut self, id: BodyId, only: Option<&[u32]>, change: impl FnOnce(&mut Body)) {
        let Some(mut body) = self.take_out(id, only) else { return };
        change(&mut body);
        body.motion.still = 0;
        conform(&mut body);
        let state = self.state_mut();
        if body.motion.resting {
            let colliders = TreeEdit::default().with(&body, only);
            state.wake_near(&colliders, false);
            colliders.add_to(&mut state.index);
        }
        state.insert_body(body);
    }

    /// Gives a body another model. Its origin stays where it is, and keeps its velocity.
    fn remodel(&mut self, id: BodyId, only: Option<&[u32]>, model: Arc<Model>) {
        self.rebuild(id, only, |body| {
            if model.pivot != body.model.pivot {
                let centre = body.position() + body.angle().rotation().rotate(model.pivot);
                body.motion.velocity = body.velocity_at(GeometryPoint::from_raw(centre.raw()));
                body.motion.centre = centre;
            }
            body.model = model.into();
        });
    }

    /// Changes a body's kind, damping and so on, or disables it.
    pub fn set_properties(&mut self, key: impl BodyKey, properties: Properties) -> Result<()> {
        let old = &self.try_body(key)?.model;
        if old.properties != properties {
            let model = self.model(properties, old.colliders.clone())?;
            self.remodel(key.body_id(), None, model);
        }
        Ok(())
    }

    /// Changes some of a body's properties: `world.edit_properties(door, |it| it.enabled = false)`.
    pub fn edit_properties(&mut self, key: impl BodyKey, edit: impl FnOnce(&mut Properties)) -> Result<()> {
        let mut properties = *self.try_body(key)?.properties();
        edit(&mut properties);
        self.set_properties(key, properties)
    }

    /// Adds, replaces or with `None` removes colliders of distinct indices, all or none.
    pub(crate) fn replace_colliders(
        &mut self,
        key: impl BodyKey,
        changes: impl IntoIterator<Item = (u32, Option<Collider>)>,
    ) -> Result<()> {
        let old = &self.try_body(key)?.model;
        let (properties, mut colliders, mut changed) = (old.properties, old.colliders.clone(), Vec::new());
        for (index, collider) in changes {
            collider.iter().try_for_each(Collider::check)?;
            if colliders.get(index) != collider.as_ref() {
                colliders.set(index, collider);
                changed.push(index);
            }
        }
        if !changed.is_empty() {
            let model = self.model(properties, colliders)?;
            self.remodel(key.body_id(), (properties.kind == BodyKind::Static).then_some(&changed), model);
        }
        Ok(())
    }

    /// Adds or replaces the collider with that index; indices may be sparse. On a static body its cost does not grow
    /// with the number of colliders.
    pub fn set_collider(&mut self, key: impl BodyKey, index: u32, collider: impl Into<Collider>) -> Result<()> {
        self.replace_colliders(key, [(index, Some(collider.into()))])
    }

    /// Changes part of a collider: `world.edit_collider(fighter, FIST, |it| it.enabled = true)`.
    pub fn edit_collider(&mut self, key: impl BodyKey, index: u32, edit: impl FnOnce(&mut Collider)) -> Result<()> {
        let mut collider = self.try_body(key)?.collider(index).ok_or(Error::NoCollider(key.body_id(), index))?.clone();
        edit(&mut collider);
        self.set_collider(key, index, collider)
    }

    /// Removes a collider. The others keep their indices.
    pub fn remove_collider(&mut self, key: impl BodyKey, index: u32) -> Result<()> {
        self.try_body(key)?.collider(index).ok_or(Error::NoCollider(key.body_id(), index))?;
        self.replace_colliders(key, [(index, None)])
    }

    /// Stops two bodies from colliding or sensing each other, or lets them again. It ends when either is despawned.
    pub fn exclude_pair(&mut self, a: impl BodyKey, b: impl BodyKey, excluded: bool) -> Result<()> {
        let (a, b) = (self.try_body(a)?.id(), self.try_body(b)?.id());
        require(a != b, "the bodies of an excluded pair", "different")?;
        if self.state.is_excluded(a, b) != excluded {
            self.state_mut().set_excluded(a, b, excluded);
            self.wake_pair(a, b);
        }
        Ok(())
    }

    /// Wakes two bodies whose link changed, unless both were spawned resting since the last tick.
    /// Returns whether either is awake.
    pub(super) fn wake_pair(&mut self, a: BodyId, b: BodyId) -> bool {
        let state = self.state_mut();
        let settled =
            |id: BodyId| state.bodies.resting().get(&id).is_some_and(|body| !body.can_move() || state.is_new(id));
        let stay = settled(a) && settled(b);
        if !stay {
            state.wake([a, b].into());
        }
        !stay
    }

    /// Sets a body's health, or with `None` makes it proof against damage. At zero or less, the next step destroys it.
    pub fn set_health(&mut self, key: impl BodyKey, health: Option<i32>) -> Result<()> {
        let id = self.try_body(key)?.id();
        let state = self.state_mut();
        // What touches it may hurt it now.
        if state.bodies.get(id).is_some_and(|body| body.health.is_none()) && health.is_some() {
            state.wake([id].into());
        }
        state.bodies.edit(id, |body| body.health = health);
        state.index.mortals.note(id, health);
        Ok(())
    }

    /// Sets the game's own value.
    pub fn set_user_data(&mut self, key: impl BodyKey, user_data: u64) -> Result<()> {
        let id = self.try_body(key)?.id();
        self.state_mut().bodies.edit(id, |body| body.user_data = user_data);
        Ok(())
    }
}
