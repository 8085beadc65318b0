//! Joints.
#![allow(missing_docs, reason = "docs/scene-format.md describes the keys")]

use serde::Serialize;

use super::Vec2;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Motor {
    #[serde(rename = "motor_speed")]
    pub speed: f64,
    #[serde(rename = "max_motor_torque")]
    pub max_torque: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spring {
    #[serde(rename = "spring_hz")]
    pub hertz: f64,
    #[serde(rename = "spring_damping")]
    pub damping_ratio: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum JointKind {
    Revolute {
        #[serde(skip_serializing_if = "Option::is_none")]
        limit_deg: Option<Vec2>,
        #[serde(flatten)]
        motor: Option<Motor>,
    },
    Distance {
        length: f64,
    },
    Prismatic {
        axis: Vec2,
        limit: Vec2,
    },
    Weld,
    Wheel {
        axis: Vec2,
        limit: Vec2,
        #[serde(flatten)]
        motor: Motor,
        #[serde(flatten)]
        spring: Spring,
    },
}

impl JointKind {
    pub const HINGE: Self = Self::Revolute { limit_deg: None, motor: None };

    pub fn driven_hinge(speed: f64, max_torque: f64) -> Self {
        Self::Revolute { limit_deg: None, motor: Some(Motor { speed, max_torque }) }
    }

    /// Between two bodies, each given by its id and a point on it. Neither may have turned yet.
    pub fn joining(self, (a, anchor_a): (u32, Vec2), (b, anchor_b): (u32, Vec2)) -> Joint {
        Joint { kind: self, a, b, anchor_a, anchor_b }
    }

    /// The direction of travel; x for a joint that has none.
    pub fn axis(self) -> Vec2 {
        match self {
            Self::Prismatic { axis, .. } | Self::Wheel { axis, .. } => axis,
            _ => [1.0, 0.0],
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Joint {
    #[serde(flatten)]
    pub kind: JointKind,
    pub a: u32,
    pub b: u32,
    pub anchor_a: Vec2,
    pub anchor_b: Vec2,
}
