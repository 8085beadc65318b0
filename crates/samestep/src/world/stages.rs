//! Stepping with some stages left out, or done by the game.

use super::{BodyContact, ContactBuffers, World};
use crate::{
    Angle, AngularVelocity, Body, BodyId, LinearVelocity, Position, RawVec2, lanes::Workers, state::body::Course,
    tick::BuiltIn,
};
use alloc::vec::Vec;

/// An awake body, in the hands of one of the game's [`Stages`]. Nothing that it does is swept.
#[derive(Debug)]
pub struct Mover<'a> {
    body: &'a mut Body,
    placed: bool,
}

impl Mover<'_> {
    /// The body as it is now.
    pub fn body(&self) -> &Body {
        self.body
    }

    /// Moves it.
    pub fn move_by(&mut self, offset: RawVec2) {
        self.placed = true;
        self.body.motion.centre += offset;
    }

    /// Puts its origin at a position, and turns it to an angle.
    pub fn place(&mut self, position: Position, angle: Angle) {
        self.placed = true;
        self.body.motion.centre = position + angle.rotation().rotate(self.body.model.pivot);
        self.body.motion.angle = angle;
    }

    /// Sets the velocity of its centre of mass.
    pub fn set_velocity(&mut self, velocity: LinearVelocity) {
        (self.body.motion.velocity, self.body.motion.course) = (velocity, Course::Steady);
    }
}

type Integrate<'a> = &'a mut dyn FnMut(&mut Mover);
type Resolve<'a> = &'a mut dyn FnMut(&mut Mover, &[BodyContact]);

/// Which stages [`World::step_with`] runs. By default, all of the engine's: integrate, find pairs, find contacts,
/// resolve, damage and destroy.
///
/// Stages are game rules, not state: every peer must step with the same ones, and they must be deterministic.
#[derive(Default)]
pub struct Stages<'a> {
    integrate: Option<Integrate<'a>>,
    resolve: Option<Resolve<'a>>,
    no_integration: bool,
    no_resolution: bool,
    no_damage: bool,
    no_destruction: bool,
}

impl<'a> Stages<'a> {
    /// All of the engine's stages, as [`World::step`] runs them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `stage` for each awake body, in id order, before contacts are found.
    ///
    /// A body that it [moves](Mover::move_by) or [places](Mover::place) ignores velocity, gravity and forces for this
    /// tick, and keeps its velocity; contacts still push it out. The engine integrates the others.
    #[must_use]
    pub fn integrate_with(self, stage: &'a mut impl FnMut(&mut Mover)) -> Self {
        Self { integrate: Some(stage), ..self }
    }

    /// No body is moved by its velocity, gravity or forces.
    #[must_use]
    pub fn without_integration(self) -> Self {
        Self { no_integration: true, ..self }
    }

    /// In place of the engine's answer to contacts, calls `stage` for each awake body that has some, in id order.
    #[must_use]
    pub fn resolve_with(self, stage: &'a mut impl FnMut(&mut Mover, &[BodyContact])) -> Self {
        Self { resolve: Some(stage), no_resolution: true, ..self }
    }

    /// Contacts are found, reported and do damage, but stop nothing. Joints still hold.
    #[must_use]
    pub fn without_resolution(self) -> Self {
        Self { resolve: None, no_resolution: true, ..self }
    }

    /// No health is lost.
    #[must_use]
    pub fn without_damage(self) -> Self {
        Self { no_damage: true, ..self }
    }

    /// Bodies with no health left stay in the world.
    #[must_use]
    pub fn without_destruction(self) -> Self {
        Self { no_destruction: true, ..self }
    }
}

/// Working memory for the game's stages.
#[derive(Default)]
pub(super) struct Handover {
    /// The bodies that sit out integration, each with the velocity that it gets back.
    held: Vec<(BodyId, LinearVelocity, AngularVelocity)>,
    moved: Vec<BodyId>,
    contacts: ContactBuffers,
}

impl Handover {
    /// Hands a body to a stage. Returns whether the stage placed it.
    fn lend(&mut self, body: &mut Body, stage: impl FnOnce(&mut Mover)) -> bool {
        let (before, mut mover) = (body.motion, Mover { body, placed: false });
        stage(&mut mover);
        let (placed, motion) = (mover.placed, &mut body.motion);
        if (motion.centre, motion.angle) != (before.centre, before.angle) {
            self.moved.push(body.handle.id);
            motion.still = 0;
        }
        placed
    }

    /// Takes a body's velocity away for one tick, and cancels its gravity.
    fn hold(&mut self, body: &mut Body, gravity: [i32; 2]) {
        let ([x, y], id, motion) = (body.properties().gravity.pull(gravity), body.id(), &mut body.motion);
        let (velocity, spin) = (core::mem::take(&mut motion.velocity), core::mem::take(&mut motion.spin));
        let kept = if motion.course == Course::Arrived { Default::default() } else { (velocity, spin) };
        if kept != Default::default() {
            motion.still = 0;
        }
        motion.push = [-x, -y, 0];
        self.held.push((id, kept.0, kept.1));
    }

    fn release(&mut self, awake: &mut [Body]) {
        let mut held = self.held.drain(..).peekable();
        for body in awake {
            while let Some((id, velocity, spin)) = held.next_if(|entry| entry.0 <= body.id()) {
                if id == body.id() {
                    (body.motion.velocity, body.motion.spin) = (velocity, spin);
                }
            }
        }
    }
}

impl World {
    /// Advances one tick, with some of its stages left out or replaced.
    pub fn step_with(&mut self, stages: Stages) {
        let Stages { mut integrate, resolve, no_integration, no_resolution, no_damage, no_destruction } = stages;
        let mut handover = core::mem::take(&mut self.handover);
        let (state, integrates) = (self.state_mut(), integrate.is_some() || no_integration);
        if integrates {
            state.bodies.settle(Workers::ONE);
            for body in &mut state.bodies.awake {
                if integrate.as_mut().is_some_and(|stage| handover.lend(body, stage)) || no_integration {
                    handover.hold(body, state.settings.gravity.raw());
                }
            }
        }
        self.run_tick(BuiltIn { resolve: !no_resolution, damage: !no_damage });
        if integrates {
            handover.release(&mut self.state_mut().bodies.awake);
        }
        if let Some(stage) = resolve {
            let mut contacts = core::mem::take(&mut handover.contacts);
            self.fill_contacts(&mut contacts);
            for body in &mut self.state_mut().bodies.awake {
                if let touching @ [_, ..] = contacts.of(body.id()) {
                    handover.lend(body, |mover| stage(mover, touching));
                }
            }
            handover.contacts = contacts;
        }
        if !handover.moved.is_empty() {
            self.report.moved.append(&mut handover.moved);
            self.report.moved.sort_unstable();
            self.report.moved.dedup();
        }
        self.handover = handover;
        if !no_destruction {
            self.destroy_spent();
        }
    }

    fn destroy_spent(&mut self) {
        if self.state.index.mortals.spent.is_empty() {
            return;
        }
        let spent = core::mem::take(&mut self.state_mut().index.mortals.spent);
        let bodies = spent.iter().filter_map(|&(id, ())| self.state.bodies.get(id));
        self.report.destroyed.extend(bodies.filter(|body| body.health.is_some_and(|health| health <= 0)).cloned());
        for place in 0..self.report.destroyed.len() {
            // It cannot fail: the body was found just now.
            let _ = self.despawn(self.report.destroyed[place].id());
        }
        let report = &mut self.report;
        for list in [&mut report.moved, &mut report.fell_asleep] {
            list.retain(|id| report.destroyed.binary_search_by_key(id, Body::id).is_err());
        }
    }

    /// The bodies that the last step destroyed, in id order, as they were at its end: those with no health left.
    ///
    /// They are gone as if [despawned](Self::despawn), so the next step ends their contacts.
    pub fn destroyed(&self) -> &[Body] {
        &self.report.destroyed
    }
}
