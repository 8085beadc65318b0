//! The changes that a scene makes to its world between ticks.

use samestep::{
    Angle, AngularAcceleration, AngularImpulse, AngularVelocity, BodyDef, BodyId, BodyKind, Collider, Error, Force,
    GeometryPoint, Gravity, Impulse, Inertia, JointDef, JointId, LinearAcceleration, LinearVelocity, Mass, Position,
    Properties, Rate, Response, Torque, World,
};
use serde::{Deserialize, Serialize};

/// One change to a world, as data. Each stands for the [`World`] method that it names.
// Replay files store a variant by its position, so new ones go last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// [`World::spawn`].
    Spawn(Box<BodyDef>),
    /// [`World::despawn`].
    Despawn(BodyId),
    /// [`World::apply_impulse`], or [`World::apply_impulse_at`] given a point.
    Impulse(BodyId, Impulse, Option<GeometryPoint>),
    /// [`World::apply_angular_impulse`].
    AngularImpulse(BodyId, AngularImpulse),
    /// [`World::apply_force`], or [`World::apply_force_at`] given a point.
    Force(BodyId, Force, Option<GeometryPoint>),
    /// [`World::apply_torque`].
    Torque(BodyId, Torque),
    /// [`World::apply_acceleration`].
    Acceleration(BodyId, LinearAcceleration),
    /// [`World::apply_angular_acceleration`].
    AngularAcceleration(BodyId, AngularAcceleration),
    /// [`World::set_velocity`].
    Velocity(BodyId, LinearVelocity),
    /// [`World::set_angular_velocity`].
    AngularVelocity(BodyId, AngularVelocity),
    /// [`World::teleport`]. Without an angle, the body keeps its own.
    Teleport(BodyId, Position, Option<Angle>),
    /// [`World::move_towards`]. Without an angle, the body keeps its own.
    MoveTowards(BodyId, Position, Option<Angle>),
    /// [`World::wake`].
    Wake(BodyId),
    /// [`World::set_health`].
    Health(BodyId, Option<i32>),
    /// [`World::edit_properties`].
    SetProperties(BodyId, Box<PropertyEdit>),
    /// [`World::set_collider`].
    SetCollider(BodyId, u32, Box<Collider>),
    /// [`World::remove_collider`].
    RemoveCollider(BodyId, u32),
    /// [`World::exclude_pair`].
    ExcludePair(BodyId, BodyId, bool),
    /// [`World::add_joint`].
    AddJoint(Box<JointDef>),
    /// [`World::edit_joint`], replacing the whole definition.
    SetJoint(JointId, Box<JointDef>),
    /// [`World::remove_joint`].
    RemoveJoint(JointId),
    /// [`World::set_settings`], for gravity alone.
    Gravity(LinearAcceleration),
    /// [`World::set_settings`], for sleep alone.
    Sleep(bool),
}

impl Command {
    /// Makes the change. On an error, such as a body that is gone, the world is as it was.
    pub fn apply(&self, world: &mut World) -> Result<(), Error> {
        let angle_of = |world: &World, id| world.body(id).map_or(Angle::ZERO, |body| body.angle());
        match *self {
            Self::Spawn(ref body) => world.spawn(BodyDef::clone(body)).map(drop),
            Self::Despawn(id) => world.despawn(id),
            Self::Impulse(id, impulse, None) => world.apply_impulse(id, impulse),
            Self::Impulse(id, impulse, Some(point)) => world.apply_impulse_at(id, impulse, point),
            Self::AngularImpulse(id, impulse) => world.apply_angular_impulse(id, impulse),
            Self::Force(id, force, None) => world.apply_force(id, force),
            Self::Force(id, force, Some(point)) => world.apply_force_at(id, force, point),
            Self::Torque(id, torque) => world.apply_torque(id, torque),
            Self::Acceleration(id, acceleration) => world.apply_acceleration(id, acceleration),
            Self::AngularAcceleration(id, acceleration) => world.apply_angular_acceleration(id, acceleration),
            Self::Velocity(id, velocity) => world.set_velocity(id, velocity),
            Self::AngularVelocity(id, velocity) => world.set_angular_velocity(id, velocity),
            Self::Teleport(id, to, angle) => world.teleport(id, to, angle.unwrap_or_else(|| angle_of(world, id))),
            Self::MoveTowards(id, to, angle) => {
                world.move_towards(id, to, angle.unwrap_or_else(|| angle_of(world, id)))
            }
            Self::Wake(id) => world.wake(id),
            Self::Health(id, health) => world.set_health(id, health),
            Self::SetProperties(id, ref edit) => world.edit_properties(id, |properties| edit.apply(properties)),
            Self::SetCollider(id, index, ref collider) => world.set_collider(id, index, Collider::clone(collider)),
            Self::RemoveCollider(id, index) => world.remove_collider(id, index),
            Self::ExcludePair(a, b, excluded) => world.exclude_pair(a, b, excluded),
            Self::AddJoint(ref joint) => world.add_joint(**joint).map(drop),
            Self::SetJoint(id, ref joint) => world.edit_joint(id, |old| *old = **joint),
            Self::RemoveJoint(id) => world.remove_joint(id),
            Self::Gravity(gravity) => {
                world.set_settings(samestep::Settings { gravity, ..world.settings() });
                Ok(())
            }
            Self::Sleep(sleep) => {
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
