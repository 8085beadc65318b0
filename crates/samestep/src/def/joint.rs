//! Describing a joint.

use super::{Frame, collider::check_unit};
use crate::{
    AngleDelta, AngularVelocity, BodyId, BodyKey, Distance, ForceMagnitude, Length, Rate, RawVec2, Result, Scalar,
    Speed, Torque, UnitVec2, error::require, geom::tolerance::MAX_REACH,
};
use serde::{Deserialize, Serialize};

/// A spring, given by how it would swing the joint's two bodies, so that it suits any masses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Spring {
    /// Swings a second; above 0.
    pub hertz: Rate,
    /// 0 swings on, and 1 settles without overshoot.
    pub damping_ratio: Scalar,
}

/// Drives a joint's angle. With a speed of 0 it is friction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AngularMotor {
    /// Of `b` relative to `a`.
    pub speed: AngularVelocity,
    /// Not negative.
    pub max_torque: Torque,
}

/// Drives a joint along its axis. With a speed of 0 it is friction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LinearMotor {
    /// Of `b` relative to `a`.
    pub speed: Speed,
    /// The most that it pushes or pulls.
    pub max_force: ForceMagnitude,
}

/// What a joint holds and what it leaves free. Angles count from the bodies' relative angle when it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JointKind {
    /// A hinge: the anchors stay together.
    Revolute {
        /// The least and greatest angle.
        limit: Option<[AngleDelta; 2]>,
        /// Turns it.
        motor: Option<AngularMotor>,
        /// Pulls the angle to 0.
        spring: Option<Spring>,
    },
    /// A slider: `b`'s anchor stays on a line through `a`'s, and the bodies turn together.
    Prismatic {
        /// The line's direction, in `a`'s frame.
        axis: UnitVec2,
        /// The least and greatest travel.
        limit: Option<[Distance; 2]>,
        /// Drives it along the axis.
        motor: Option<LinearMotor>,
        /// Pulls the travel to 0.
        spring: Option<Spring>,
    },
    /// A rod between the anchors. A spring, a motor, a limit or `rope` frees its length.
    Distance {
        /// Up to 8,000 m; by default, the distance when it is made.
        length: Option<Length>,
        /// It may be shorter than `length`, but never longer.
        rope: bool,
        /// The least and greatest length.
        limit: Option<[Distance; 2]>,
        /// Lengthens it.
        motor: Option<LinearMotor>,
        /// Pulls it to `length`.
        spring: Option<Spring>,
    },
    /// The anchors stay together, and the bodies turn together.
    Weld {
        /// Lets it bend.
        spring: Option<Spring>,
    },
    /// A slider on which `b` turns freely.
    Wheel {
        /// The direction of the suspension, in `a`'s frame.
        axis: UnitVec2,
        /// The least and greatest travel.
        limit: Option<[Distance; 2]>,
        /// Turns the wheel.
        motor: Option<AngularMotor>,
        /// The suspension.
        spring: Option<Spring>,
    },
    /// Drags `b`'s anchor towards `a`'s, which the game moves with [`edit_joint`](crate::World::edit_joint).
    Target {
        /// How tightly it follows.
        spring: Spring,
        /// The most that it pulls.
        max_force: ForceMagnitude,
    },
}

impl JointKind {
    /// A free hinge.
    pub const HINGE: Self = Self::Revolute { limit: None, motor: None, spring: None };
    /// A rigid rod, as long as the anchors are apart when it is made.
    pub const ROD: Self = Self::Distance { length: None, rope: false, limit: None, motor: None, spring: None };
    /// A rigid weld.
    pub const WELD: Self = Self::Weld { spring: None };
}

/// A joint to [`add`](crate::World::add_joint).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct JointDef {
    /// What it holds.
    pub kind: JointKind,
    /// The first body.
    pub a: BodyId,
    /// The second body.
    pub b: BodyId,
    /// A point of `a`'s frame.
    pub anchor_a: RawVec2,
    /// A point of `b`'s frame.
    pub anchor_b: RawVec2,
    /// Whether the two bodies still collide.
    pub collide: bool,
    /// It breaks when it carries more force than this.
    pub break_force: Option<ForceMagnitude>,
    /// It breaks when it carries more torque than this.
    pub break_torque: Option<Torque>,
    /// Anything, for the game. It is state.
    pub user_data: u64,
}

/// Lengths and travels stay under this, in raw metres, so that their differences fit the solver.
pub(super) const MAX_TRAVEL: u32 = 8000 << 16;

impl JointDef {
    /// A joint between the origins of two bodies.
    pub fn new(kind: JointKind, a: impl BodyKey, b: impl BodyKey) -> Self {
        let (a, b, origin) = (a.body_id(), b.body_id(), RawVec2::ZERO);
        Self {
            kind,
            a,
            b,
            anchor_a: origin,
            anchor_b: origin,
            collide: false,
            break_force: None,
            break_torque: None,
            user_data: 0,
        }
    }

    builders! {
        /// Sets the point on `a`.
        anchor_a(point: RawVec2) => anchor_a;
        /// Sets the point on `b`.
        anchor_b(point: RawVec2) => anchor_b;
        /// Lets the two bodies collide.
        collide(collide: bool) => collide;
        /// Lets a force break it.
        break_force(force: ForceMagnitude) => break_force;
        /// Lets a torque break it.
        break_torque(torque: Torque) => break_torque;
        /// Sets the game's own value.
        user_data(data: u64) => user_data;
    }

    pub(crate) fn check(&self) -> Result<()> {
        require(self.a != self.b, "a joint's bodies", "different")?;
        for anchor in [self.anchor_a, self.anchor_b] {
            require(anchor.length().raw() < MAX_REACH as u32, "an anchor", "less than 16384 m from its body's origin")?;
        }
        let parts = self.kind.parts();
        for drive in [parts.slide, parts.turn] {
            if let Some([low, high]) = drive.limit {
                require(low <= high, "a joint's limit", "given as [low, high]")?;
            }
            require(drive.motor.is_none_or(|(_, most)| most >= 0), "max_torque", "0 or more")?;
        }
        let travels = parts.slide.limit.into_iter().flatten().chain([parts.slide.rest]);
        require(
            travels.map(i32::unsigned_abs).all(|travel| travel <= MAX_TRAVEL),
            "a joint's length or travel",
            "at most 8000 m",
        )?;
        for spring in [parts.slide.spring, parts.turn.spring, parts.pull.map(|pull| pull.0)].into_iter().flatten() {
            require(spring.hertz > Rate::ZERO, "a spring's frequency", "above 0")?;
            require(spring.damping_ratio >= Scalar::ZERO, "a spring's damping ratio", "0 or more")?;
        }
        require(self.break_torque.is_none_or(|torque| torque >= Torque::ZERO), "break_torque", "0 or more")?;
        if let Frame::Axis(axis) = parts.frame { check_unit(axis, "axis") } else { Ok(()) }
    }
}
