//! Dragging a body, as ordinary commands, so that it rewinds and records like any other input.

use std::collections::BTreeSet;

use samestep::{BodyDef, BodyId, ForceMagnitude, JointDef, JointId, JointKind, Position, Spring, q};
use samestep_replay::scene::Command;

use crate::session::Session;

/// The most that the hand accelerates the body alone, in m/s²: enough to lift a chain or shove a pile with it.
const STRENGTH: f64 = 1000.0;

/// A static body without colliders, which pulls another on a spring.
pub struct Hand {
    origin: Position,
    joint: JointDef,
}

impl Hand {
    /// Takes hold of a dynamic body at a point.
    pub fn grab(session: &mut Session, body: BodyId, point: Position) -> Option<Self> {
        let held = session.world().body(body)?;
        let joint = JointKind::Target {
            spring: Spring { hertz: q!(5), damping_ratio: q!(0.8) },
            max_force: ForceMagnitude::from_f64(held.mass()?.to_f64() * STRENGTH).ok()?,
        };
        let anchor = held.angle().rotation().inverse().rotate(point - held.position());
        let taken = BTreeSet::from_iter(session.ids());
        let id = (0..=u32::MAX).rev().map(BodyId).find(|id| !taken.contains(id))?;
        let joint = JointDef::new(joint, id, body).anchor_b(anchor);
        // A rewind may have stopped in the middle of an earlier drag.
        session.edit([
            Command::Despawn { body: id },
            Command::Spawn(BodyDef::fixed().id(id.0).at(point).into()),
            Command::AddJoint(joint.into()),
        ]);
        Some(Self { origin: point, joint })
    }

    pub fn move_to(&self, session: &mut Session, point: Position) {
        let id = JointId::new(self.joint.a, self.joint.b, 0);
        session.edit([Command::SetJoint { id, joint: self.joint.anchor_a(point - self.origin).into() }]);
    }

    pub fn release(self, session: &mut Session) {
        session.edit([Command::Despawn { body: self.joint.a }]);
    }
}
