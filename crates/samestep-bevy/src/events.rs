//! The events of a step. Their observers run within the tick, so they run again when a rollback repeats it.

use bevy_ecs::prelude::*;
use samestep::JointId;
use samestep_ecs::{Collision, Notice, Refusal};

/// An entity's body began or ceased to touch another. It is triggered on both entities.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Collided {
    /// The entity that is told.
    pub entity: Entity,
    /// The other body's entity, unless it has none or the body is gone.
    pub other: Option<Entity>,
    /// What happened.
    pub collision: Collision,
}

/// A joint broke. It is triggered on both entities.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct JointBroken {
    /// The entity that is told.
    pub entity: Entity,
    /// The joint.
    pub joint: JointId,
}

/// An entity's body ran out of health. The entity lives on without its [`RigidBody`](crate::RigidBody).
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Destroyed {
    /// The entity that is told.
    pub entity: Entity,
}

/// An entity's description or request was not applied. It is logged as an error too.
#[derive(EntityEvent, Clone, Debug)]
pub struct Refused {
    /// The entity that is told.
    pub entity: Entity,
    /// Why.
    pub refusal: Refusal,
}

pub(crate) fn trigger(commands: &mut Commands, notice: Notice<Entity>) {
    match notice {
        Notice::Collided { entity, other, collision } => commands.trigger(Collided { entity, other, collision }),
        Notice::JointBroken { entity, joint } => commands.trigger(JointBroken { entity, joint }),
        Notice::Destroyed { entity } => commands.trigger(Destroyed { entity }),
        Notice::Refused { entity, refusal } => {
            log::error!("the physics of entity {entity} was refused: {refusal}");
            commands.trigger(Refused { entity, refusal });
        }
    }
}
