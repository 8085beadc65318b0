//! What the engine tells an entity about its body.

use samestep::{Angle, AngularVelocity, Body, BodyHandle, Fraction, LinearVelocity, Position};
use serde::{Deserialize, Serialize};

/// Where a body is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pose {
    /// Of its origin.
    pub position: Position,
    /// Counter-clockwise.
    pub angle: Angle,
}

impl From<&Body> for Pose {
    #[inline]
    fn from(body: &Body) -> Self {
        Self { position: body.position(), angle: body.angle() }
    }
}

component! {
    /// A body as the last step left it. The link adds, updates and removes it; a game can only read it.
    #[derive(Copy, PartialEq, Eq)]
    pub struct BodyState {
        handle: BodyHandle,
        previous: Pose,
        pose: Pose,
        velocity: LinearVelocity,
        angular_velocity: AngularVelocity,
        asleep: bool,
    }
}

impl BodyState {
    /// A sleeping body is not written again, so it must not be left between two poses.
    #[inline]
    pub(crate) fn new(previous: Pose, body: &Body) -> Self {
        let (pose, asleep) = (Pose::from(body), body.is_asleep());
        Self {
            handle: body.handle(),
            previous: if asleep { pose } else { previous },
            pose,
            velocity: body.velocity(),
            angular_velocity: body.angular_velocity(),
            asleep,
        }
    }

    /// The body.
    pub fn handle(&self) -> BodyHandle {
        self.handle
    }

    /// Where its origin is.
    pub fn position(&self) -> Position {
        self.pose.position
    }

    /// Counter-clockwise.
    pub fn angle(&self) -> Angle {
        self.pose.angle
    }

    /// Its position and angle.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Its pose when the last step began, after any teleport.
    pub fn previous(&self) -> Pose {
        self.previous
    }

    /// The pose to draw, part of the way from [`previous`](Self::previous) to [`pose`](Self::pose).
    pub fn blend(&self, progress: Fraction) -> Pose {
        Pose {
            position: self.previous.position.lerp(self.pose.position, progress),
            angle: self.previous.angle.lerp(self.pose.angle, progress),
        }
    }

    /// Of its centre of mass.
    pub fn velocity(&self) -> LinearVelocity {
        self.velocity
    }

    /// Counter-clockwise.
    pub fn angular_velocity(&self) -> AngularVelocity {
        self.angular_velocity
    }

    /// Whether it is at rest.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }
}
