//! A joint in the world.

use super::{
    digest::{digest, digest_all, flags, pack},
    rig::{Mount, Rig},
    store::Item,
};
use crate::{
    Angle, JointDef, JointId, JointKind, Spring,
    def::{Drive, Frame},
};
use alloc::sync::Arc;

/// The part of a joint that changes only when the game edits it.
#[derive(Debug)]

pub struct JointModel {
    digest: u64,
    pub rig: Rig,
    /// Has a length, if it is a distance joint.
    pub def: JointDef,
    /// `b`'s angle less `a`'s, when it was made.
    pub reference: Angle,
}

fn spring_word(spring: Option<Spring>) -> u64 {
    spring.map_or(0, |spring| pack([spring.hertz.raw() as i32, spring.damping_ratio.raw()]))
}

fn drive_words(Drive { limit, motor, spring, rest }: Drive) -> [u64; 5] {
    let (speed, most) = motor.unwrap_or_default();
    [
        flags([limit.is_some(), motor.is_some()]),
        pack(limit.unwrap_or_default()),
        pack([speed, rest]),
        most as u64,
        spring_word(spring),
    ]
}

impl JointModel {
    /// `def` must have been checked.
    pub fn new(def: JointDef, reference: Angle) -> Self {
        let JointDef { kind, a, b, anchor_a, anchor_b, collide, break_force, break_torque, user_data } = def;
        let parts = kind.parts();
        // The parts hold every value of the kind but those that a rope or a rod overrides.
        let (tag, extra) = match (kind, parts.frame) {
            (JointKind::Revolute { .. }, _) => (0, 0),
            (JointKind::Distance { rope, limit, .. }, _) => {
                (1 + flags([rope, limit.is_some()]), pack(limit.unwrap_or_default().map(|bound| bound.raw())))
            }
            (_, Frame::Axis(axis)) => (5, pack(axis.raw())),
            (JointKind::Target { max_force, .. }, _) => (6, max_force.raw() as u64),
            _ => (7, 0),
        };
        let words = [
            tag << 8
                | flags([collide, break_force.is_some(), break_torque.is_some()])
                | u64::from(reference.raw()) << 32,
            extra,
            pack([a.0 as i32, b.0 as i32]),
            pack(anchor_a.raw()),
            pack(anchor_b.raw()),
            break_force.unwrap_or_default().raw() as u64,
            break_torque.unwrap_or_default().raw() as u64,
            spring_word(parts.pull.map(|pull| pull.0)),
            user_data,
        ];
        let digest = digest_all(words.into_iter().chain(drive_words(parts.slide)).chain(drive_words(parts.turn)));
        Self { digest, rig: Rig::new(&def, reference), def, reference }
    }
}

/// A joint in a [`World`](crate::World).
#[derive(Debug)]
pub struct Joint {
    pub(crate) id: JointId,
    /// The last substep's impulses: along and across the frame; the slide's motor, spring and limit; and the turn's.
    pub(crate) impulses: [i32; 8],
    pub(crate) model: Arc<JointModel>,
    /// Copies from the model.
    pub(crate) mount: Mount,
    model_digest: u64,
}

impl Clone for Joint {
    fn clone(&self) -> Self {
        Self { model: self.model.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.id, self.impulses) = (source.id, source.impulses);
        if !Arc::ptr_eq(&self.model, &source.model) {
            *self = source.clone();
        }
    }
}

impl Item for Joint {
    type Key = JointId;

    #[inline]
    fn key(&self) -> JointId {
        self.id
    }

    #[inline]
    fn digest(&self) -> u64 {
        let [a, b, c, d] = core::array::from_fn(|i| pack([self.impulses[2 * i], self.impulses[2 * i + 1]]));
        digest([self.model_digest, self.id.index.into(), a, b, c, d])
    }
}

impl Joint {
    pub(crate) fn new(id: JointId, impulses: [i32; 8], model: Arc<JointModel>) -> Self {
        Self { id, impulses, mount: model.rig.mount, model_digest: model.digest, model }
    }

    /// Its id.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// Its description. A distance joint's has its length filled in.
    pub fn def(&self) -> &JointDef {
        &self.model.def
    }
}
