//! What a step tells entities.

use samestep::{EventKind, JointId, Party};
use serde::{Deserialize, Serialize};

/// The begin or end of a contact or a sensor overlap, as one of its two bodies sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Collision {
    /// What happened.
    pub kind: EventKind,
    /// The other body, which may be gone.
    pub other: Party,
    /// Whether this is a sensor event, and the sensor is this body's.
    pub owns_sensor: bool,
}

/// Why a description or a request was not applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The engine refused it.
    #[error(transparent)]
    Engine(#[from] samestep::Error),
    /// Only the ECS's order could decide which of several bodies gets which id, and peers need not share that order.
    #[error("identical bodies were added in the same tick: give each its own position, id or user_data")]
    Identical,
}

/// Something that happened to an entity in a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice<Entity> {
    /// It began or ceased to touch another body. Both entities are told.
    Collided {
        /// The entity that is told.
        entity: Entity,
        /// The other body's entity, unless it has none or the body is gone.
        other: Option<Entity>,
        /// What happened.
        collision: Collision,
    },
    /// One of its body's joints broke. Both entities are told.
    JointBroken {
        /// The entity that is told.
        entity: Entity,
        /// The joint.
        joint: JointId,
    },
    /// Its body ran out of health. The entity lives on without its [`RigidBody`](crate::RigidBody).
    Destroyed {
        /// The entity that is told.
        entity: Entity,
    },
    /// Its description or request was not applied.
    Refused {
        /// The entity that is told.
        entity: Entity,
        /// Why.
        refusal: Refusal,
    },
}
