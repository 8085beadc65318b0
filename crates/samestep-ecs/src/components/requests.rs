//! What the game asks of a body for one tick.

use samestep::{
    Angle, AngularAcceleration, AngularImpulse, AngularVelocity, BodyHandle, Force, GeometryPoint, Impulse,
    LinearAcceleration, LinearVelocity, Position, Torque, World,
};
use serde::{Deserialize, Serialize};

/// One call on a body, made just before the next step.
///
/// A body's requests are applied in the order of this list, whichever came first, so a velocity never wipes out an
/// impulse. Of two that set the same thing, their values decide which wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Request {
    /// See [`World::teleport`]. Interpolation does not smear it.
    Teleport(Position, Angle),
    /// See [`World::set_velocity`].
    Velocity(LinearVelocity),
    /// See [`World::set_angular_velocity`].
    AngularVelocity(AngularVelocity),
    /// See [`World::move_towards`].
    MoveTowards(Position, Angle),
    /// See [`World::apply_impulse`].
    Impulse(Impulse),
    /// See [`World::apply_impulse_at`].
    ImpulseAt(Impulse, GeometryPoint),
    /// See [`World::apply_angular_impulse`].
    AngularImpulse(AngularImpulse),
    /// See [`World::apply_force`].
    Force(Force),
    /// See [`World::apply_force_at`].
    ForceAt(Force, GeometryPoint),
    /// See [`World::apply_torque`].
    Torque(Torque),
    /// See [`World::apply_acceleration`].
    Acceleration(LinearAcceleration),
    /// See [`World::apply_angular_acceleration`].
    AngularAcceleration(AngularAcceleration),
    /// See [`World::set_health`].
    Health(Option<i32>),
    /// See [`World::wake`].
    Wake,
}

impl Request {
    /// Makes the call.
    pub fn apply(self, world: &mut World, body: BodyHandle) -> samestep::Result<()> {
        match self {
            Self::Teleport(position, angle) => world.teleport(body, position, angle),
            Self::Velocity(velocity) => world.set_velocity(body, velocity),
            Self::AngularVelocity(spin) => world.set_angular_velocity(body, spin),
            Self::MoveTowards(position, angle) => world.move_towards(body, position, angle),
            Self::Impulse(impulse) => world.apply_impulse(body, impulse),
            Self::ImpulseAt(impulse, point) => world.apply_impulse_at(body, impulse, point),
            Self::AngularImpulse(impulse) => world.apply_angular_impulse(body, impulse),
            Self::Force(force) => world.apply_force(body, force),
            Self::ForceAt(force, point) => world.apply_force_at(body, force, point),
            Self::Torque(torque) => world.apply_torque(body, torque),
            Self::Acceleration(acceleration) => world.apply_acceleration(body, acceleration),
            Self::AngularAcceleration(acceleration) => world.apply_angular_acceleration(body, acceleration),
            Self::Health(health) => world.set_health(body, health),
            Self::Wake => world.wake(body),
        }
    }
}

component! {
    /// The requests for its entity's body. The next step applies them, if there is a body, and removes this component.
    ///
    /// Inserting one replaces any that is there. Each adapter's `request` method adds to it instead.
    #[derive(Default, PartialEq, Eq)]
    pub struct Requests(pub Vec<Request>);
}

impl From<Request> for Requests {
    fn from(request: Request) -> Self {
        Self(vec![request])
    }
}
