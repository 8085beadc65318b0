//! The keys of a joint.

use samestep::{
    AngleDelta, AngularMotor, BodyId, Distance, ForceMagnitude, JointDef, JointKind, Length, LinearMotor, Rate,
    RawVec2, Scalar, Spring, Torque, UnitVec2,
};
use serde::de::DeserializeOwned;

use super::table::{Build, Keys, Refusal, count_items};
use super::value::{Loose, Pair, Whole};

words!(JointWord {
    Revolute = "revolute",
    Prismatic = "prismatic",
    Distance = "distance",
    Weld = "weld",
    Wheel = "wheel",
    Target = "target",
});

table! {
    /// A joint between two bodies. Their relative angle when it is made counts as 0.
    struct JointKeys needs [kind, a, b] {
        /// Which joint it is.
        kind: JointWord,
        /// The first body's id.
        a: Whole<u32>,
        /// The second body's id.
        b: Whole<u32>,
        /// A point on `a`.
        anchor_a: RawVec2,
        /// A point on `b`.
        anchor_b: RawVec2,
        /// Whether the two bodies collide. Default false.
        collide: bool,
        /// The force that breaks it, in N.
        break_force: ForceMagnitude,
        /// The torque that breaks it, in N·m.
        break_torque: Torque,
        /// The game's own number.
        user_data: Whole<u64>,
        /// Prismatic, wheel: the direction of travel, on `a`. Default `[1, 0]`.
        axis: UnitVec2,
        /// Distance: the length at rest. Default: the anchors' distance when it is made.
        length: Length,
        /// Distance: whether it may be shorter than `length`.
        rope: bool,
        /// Prismatic, wheel, distance: the least and greatest travel or length, in metres.
        limit: Pair<Distance>,
        /// Revolute: the least and greatest angle, in degrees.
        limit_deg: Pair<AngleDelta>,
        /// In rad/s for revolute and wheel joints, and m/s for prismatic and distance joints.
        motor_speed: Loose,
        /// Revolute, wheel: in N·m. The motor is on when this is above 0.
        max_motor_torque: Torque,
        /// Prismatic, distance: in N. The motor is on when this is above 0.
        max_motor_force: ForceMagnitude,
        /// The spring's frequency. The spring is on when this is above 0.
        spring_hz: Rate,
        /// The spring's damping ratio: 0 swings freely, and 1 does not overshoot.
        spring_damping: Scalar,
        /// Target: the most force that it drags with, in N.
        max_force: ForceMagnitude,
    }
}

impl JointKeys {
    fn take_spring(&mut self) -> Result<Option<Spring>, Refusal> {
        if self.spring_hz.is_none() && self.spring_damping.is_none() {
            return Ok(None);
        }
        let spring =
            Spring { hertz: need!(self.spring_hz), damping_ratio: self.spring_damping.take().unwrap_or_default() };
        Ok((spring.hertz > Rate::ZERO).then_some(spring))
    }

    fn take_motor_speed<T: DeserializeOwned + Default>(&mut self) -> Result<T, Refusal> {
        self.motor_speed.take().map_or_else(|| Ok(T::default()), |speed| speed.read("motor_speed"))
    }

    fn take_angular_motor(&mut self) -> Result<Option<AngularMotor>, Refusal> {
        if self.motor_speed.is_none() && self.max_motor_torque.is_none() {
            return Ok(None);
        }
        let speed = self.take_motor_speed()?;
        let max_torque = need!(self.max_motor_torque);
        Ok((max_torque != Torque::ZERO).then_some(AngularMotor { speed, max_torque }))
    }

    fn take_linear_motor(&mut self) -> Result<Option<LinearMotor>, Refusal> {
        if self.motor_speed.is_none() && self.max_motor_force.is_none() {
            return Ok(None);
        }
        let speed = self.take_motor_speed()?;
        let max_force = need!(self.max_motor_force);
        Ok((max_force != ForceMagnitude::ZERO).then_some(LinearMotor { speed, max_force }))
    }

    fn take_kind(&mut self, word: JointWord) -> Result<JointKind, Refusal> {
        let spring = self.take_spring()?;
        Ok(match word {
            JointWord::Revolute => JointKind::Revolute {
                limit: self.limit_deg.take().map(|pair| pair.0),
                motor: self.take_angular_motor()?,
                spring,
            },
            JointWord::Prismatic => JointKind::Prismatic {
                axis: self.axis.take().unwrap_or(UnitVec2::X),
                limit: self.limit.take().map(|pair| pair.0),
                motor: self.take_linear_motor()?,
                spring,
            },
            JointWord::Distance => JointKind::Distance {
                length: self.length.take(),
                rope: self.rope.take().unwrap_or(false),
                limit: self.limit.take().map(|pair| pair.0),
                motor: self.take_linear_motor()?,
                spring,
            },
            JointWord::Weld => JointKind::Weld { spring },
            JointWord::Wheel => JointKind::Wheel {
                axis: self.axis.take().unwrap_or(UnitVec2::X),
                limit: self.limit.take().map(|pair| pair.0),
                motor: self.take_angular_motor()?,
                spring,
            },
            JointWord::Target => JointKind::Target {
                spring: spring.ok_or("a target joint needs a `spring_hz` above 0")?,
                max_force: need!(self.max_force),
            },
        })
    }
}

impl Build for JointKeys {
    type Output = JointDef;

    fn build(mut self) -> Result<JointDef, Refusal> {
        count_items(1)?;
        let word = need!(self.kind);
        let mut joint = JointDef::new(self.take_kind(word)?, BodyId(need!(self.a).0), BodyId(need!(self.b).0));
        take_into!(joint, self: anchor_a, anchor_b, collide, break_force, break_torque, user_data);
        self.refuse_rest(format_args!("a {word} joint"))?;
        Ok(joint)
    }
}
