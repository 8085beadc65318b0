//! The changes that a scene makes to its world between ticks.

use samestep::{
    Angle, AngularAcceleration, AngularImpulse, AngularVelocity, Blast, BodyDef, BodyId, BodyKind, Collider, Error,
    Force, GeometryPoint, Gravity, Impulse, Inertia, JointDef, JointId, LinearAcceleration, LinearVelocity, Mass,
    Position, Properties, Rate, Response, Torque, World,
};
use serde::{Deserialize, Serialize};

/// One change to a world, as data. Each stands for the [`World`] method that it names.
// Replay files store a variant by its position, so new ones go last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the arguments of that method")]
pub enum Command {
    /// [`World::spawn`].
    Spawn(Box<BodyDef>),
    /// [`World::despawn`].
    Despawn { body: BodyId },
    /// [`World::apply_impulse`], or [`World::apply_impulse_at`] given a point.
    Impulse { body: BodyId, impulse: Impulse, at: Option<GeometryPoint> },
    /// [`World::apply_angular_impulse`].
    AngularImpulse { body: BodyId, angular_impulse: AngularImpulse },
    /// [`World::apply_force`], or [`World::apply_force_at`] given a point.
    Force { body: BodyId, force: Force, at: Option<GeometryPoint> },
    /// [`World::apply_torque`].
    Torque { body: BodyId, torque: Torque },
    /// [`World::apply_acceleration`].
    Acceleration { body: BodyId, acceleration: LinearAcceleration },
    /// [`World::apply_angular_acceleration`].
    AngularAcceleration { body: BodyId, angular_acceleration: AngularAcceleration },
    /// [`World::set_velocity`].
    Velocity { body: BodyId, velocity: LinearVelocity },
    /// [`World::set_angular_velocity`].
    AngularVelocity { body: BodyId, angular_velocity: AngularVelocity },
    /// [`World::teleport`]. Without an angle, the body keeps its own.
    Teleport { body: BodyId, position: Position, angle: Option<Angle> },
    /// [`World::move_towards`]. Without an angle, the body keeps its own.
    MoveTowards { body: BodyId, position: Position, angle: Option<Angle> },
    /// [`World::wake`].
    Wake { body: BodyId },
    /// [`World::set_health`].
    Health { body: BodyId, health: Option<i32> },
    /// [`World::edit_properties`].
    SetProperties { body: BodyId, properties: Box<PropertyEdit> },
    /// [`World::set_collider`].
    SetCollider { body: BodyId, index: u32, collider: Box<Collider> },
    /// [`World::remove_collider`].
    RemoveCollider { body: BodyId, index: u32 },
    /// [`World::exclude_pair`].
    ExcludePair { a: BodyId, b: BodyId, excluded: bool },
    /// [`World::add_joint`].
    AddJoint(Box<JointDef>),
    /// [`World::edit_joint`], replacing the whole definition.
    SetJoint { id: JointId, joint: Box<JointDef> },
    /// [`World::remove_joint`].
    RemoveJoint { id: JointId },
    /// [`World::set_settings`], for gravity alone.
    Gravity { gravity: LinearAcceleration },
    /// [`World::set_settings`], for sleep alone.
    Sleep { sleep: bool },
    /// [`World::blast`].
    Blast(Blast),
}

impl Command {
    /// Makes the change. On an error, such as a body that is gone, the world is as it was.
    pub fn apply(&self, world: &mut World) -> Result<(), Error> {
        match *self {
            Self::Spawn(ref body) => world.spawn(BodyDef::clone(body)).map(drop),
            Self::Despawn { body } => world.despawn(body),
            Self::Impulse { body, impulse, at: None } => world.apply_impulse(body, impulse),
            Self::Impulse { body, impulse, at: Some(point) } => world.apply_impulse_at(body, impulse, point),
            Self::AngularImpulse { body, angular_impulse } => world.apply_angular_impulse(body, angular_impulse),
            Self::Force { body, force, at: None } => world.apply_force(body, force),
            Self::Force { body, force, at: Some(point) } => world.apply_force_at(body, force, point),
            Self::Torque { body, torque } => world.apply_torque(body, torque),
            Self::Acceleration { body, acceleration } => world.apply_acceleration(body, acceleration),
            Self::AngularAcceleration { body, angular_acceleration } => {
                world.apply_angular_acceleration(body, angular_acceleration)
            }
            Self::Velocity { body, velocity } => world.set_velocity(body, velocity),
            Self::AngularVelocity { body, angular_velocity } => world.set_angular_velocity(body, angular_velocity),
            Self::Teleport { body, position, angle } => {
                world.teleport(body, position, angle.unwrap_or(world.try_body(body)?.angle()))
            }
            Self::MoveTowards { body, position, angle } => {
                world.move_towards(body, position, angle.unwrap_or(world.try_body(body)?.angle()))
            }
            Self::Wake { body } => world.wake(body),
            Self::Health { body, health } => world.set_health(body, health),
            Self::SetProperties { body, ref properties } => world.edit_properties(body, |old| properties.apply(old)),
            Self::SetCollider { body, index, ref collider } => {
                world.set_collider(body, index, Collider::clone(collider))
            }
            Self::RemoveCollider { body, index } => world.remove_collider(body, index),
            Self::ExcludePair { a, b, excluded } => world.exclude_pair(a, b, excluded),
            Self::AddJoint(ref joint) => world.add_joint(**joint).map(drop),
            Self::SetJoint { id, ref joint } => world.edit_joint(id, |old| *old = **joint),
            Self::RemoveJoint { id } => world.remove_joint(id),
            Self::Blast(blast) => {
                world.blast(blast);
                Ok(())
            }
            Self::Gravity { gravity } => {
                world.set_settings(samestep::Settings { gravity, ..world.settings() });
                Ok(())
            }
            Self::Sleep { sleep } => {
                world.set_settings(samestep::Settings { sleep, ..world.settings() });
                Ok(())
            }
        }
    }
}

/// Applies one tick's commands, and runs the tick.
pub(super) fn advance(world: &mut World, commands: &[Command]) {
    for command in commands {
        // Play may have destroyed the body or broken the joint. Every peer skips the same commands.
        let _skipped = command.apply(world);
    }
    world.step();
}

macro_rules! property_edit {
    ($($field:ident: $type:ty,)+) => {
        /// New values for some of a body's [`Properties`].
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct PropertyEdit {
            $(#[doc = concat!("Replaces [`Properties::", stringify!($field), "`].")] pub $field: Option<$type>,)+
        }

        impl PropertyEdit {
            /// Changes the properties that this holds, and leaves the others.
            pub fn apply(mut self, properties: &mut Properties) {
                take_into!(properties, self: $($field),+);
            }
        }
    };
}

property_edit! {
    kind: BodyKind,
    response: Response,
    gravity: Gravity,
    linear_damping: Rate,
    angular_damping: Rate,
    lock_rotation: bool,
    bullet: bool,
    can_sleep: bool,
    enabled: bool,
    drop_through: bool,
    mass: Mass,
    inertia: Inertia,
}
