//! Every kind of joint, as the one general joint that the solver knows.

use super::{AngularMotor, JointKind, LinearMotor, Spring, joint::MAX_TRAVEL};
use crate::{AngleDelta, Distance, ForceMagnitude, UnitVec2};

/// How a joint's linear rows are directed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    /// Both world axes hold the anchors together.
    Point,
    /// The anchors slide along an axis of `a`, and are held across it.
    Axis(UnitVec2),
    /// They slide along the line between them.
    Line,
}

/// What acts on one free coordinate, in raw units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Drive {
    /// Equal bounds lock it.
    pub limit: Option<[i32; 2]>,
    /// The speed, and the most force or torque.
    pub motor: Option<(i32, i64)>,
    pub spring: Option<Spring>,
    /// Where the spring pulls to.
    pub rest: i32,
}

/// The general joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parts {
    pub frame: Frame,
    pub slide: Drive,
    pub turn: Drive,
    /// Makes a [`Frame::Point`] a spring with a limited force.
    pub pull: Option<(Spring, ForceMagnitude)>,
}

impl JointKind {
    pub(crate) fn parts(&self) -> Parts {
        let turning = |motor: Option<AngularMotor>| motor.map(|motor| (motor.speed.raw(), motor.max_torque.raw()));
        let sliding = |limit: Option<[Distance; 2]>, motor: Option<LinearMotor>, spring| Drive {
            limit: limit.map(|limit| limit.map(Distance::raw)),
            motor: motor.map(|motor| (motor.speed.raw(), motor.max_force.raw())),
            spring,
            rest: 0,
        };
        let (free, locked) = (Drive::default(), Drive { limit: Some([0, 0]), ..Drive::default() });
        let (frame, slide, turn) = match *self {
            Self::Revolute { limit, motor, spring } => {
                let limit = limit.map(|limit| limit.map(AngleDelta::raw));
                (Frame::Point, free, Drive { limit, motor: turning(motor), spring, rest: 0 })
            }
            Self::Prismatic { axis, limit, motor, spring } => {
                (Frame::Axis(axis), sliding(limit, motor, spring), locked)
            }
            Self::Distance { length, rope, limit, motor, spring } => {
                let rest = length.map_or(0, |length| i32::try_from(length.raw()).unwrap_or(i32::MAX));
                let mut slide = Drive { rest, ..sliding(limit, motor, spring) };
                if rope {
                    let [low, high] = slide.limit.unwrap_or([-(MAX_TRAVEL as i32), rest]);
                    slide.limit = Some([low, high.min(rest)]);
                } else if slide == (Drive { rest, ..free }) {
                    slide.limit = Some([rest; 2]);
                }
                (Frame::Line, slide, free)
            }
            Self::Weld { spring: None } => (Frame::Point, free, locked),
            Self::Weld { spring } => (Frame::Point, free, Drive { spring, ..free }),
            Self::Wheel { axis, limit, motor, spring } => {
                (Frame::Axis(axis), sliding(limit, None, spring), Drive { motor: turning(motor), ..free })
            }
            Self::Target { spring, max_force } => {
                return Parts { frame: Frame::Point, slide: free, turn: free, pull: Some((spring, max_force)) };
            }
        };
        Parts { frame, slide, turn, pull: None }
    }
}
