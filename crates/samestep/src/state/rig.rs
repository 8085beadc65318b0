//! A joint's constants, worked out once in the solver's formats.

use crate::{
    Angle, JointDef, Spring,
    def::{Drive, Frame},
    lanes::Row,
    round,
    tuning::{JOINT_BIAS_SHIFT, JOINT_SOFTNESS_SHIFT},
};

pub const SLIDE: usize = 0;
pub const TURN: usize = 1;

// What drives the slide. The turn's flags are four bits higher.
pub const MOTOR: i32 = 1;
pub const SPRING: i32 = 2;
pub const LIMIT: i32 = 4;
pub const DRIVES: i32 = MOTOR | SPRING | LIMIT;
pub const TURNS: i32 = DRIVES << 4;
pub const HOLDS_ALONG: i32 = 1 << 8;
pub const HOLDS_ACROSS: i32 = 1 << 9;
/// The direction is an axis of the first body, or the line between the anchors.
pub const ON_AXIS: i32 = 1 << 10;
pub const ON_LINE: i32 = 1 << 11;
/// What holds the anchors together is a spring of limited force.
pub const PULLS: i32 = 1 << 12;

/// The flags of joints that need [`Rig::details`].
pub const DETAILED: i32 = DRIVES | TURNS | ON_AXIS | PULLS;

// The rows of `Details`. A value in brackets depends on the masses, and is filled in each tick.
/// For the slide, then the turn: the motor's speed, (its limit), and the low and high bounds.
pub const MOTOR_AND_BOUNDS: usize = 0;
/// For the slide, then the turn: the spring's keep, gain and rest.
pub const SPRINGS: usize = 2;
/// The axis, and (each body's response to the turn).
pub const AXIS_AND_RESPONSES: usize = 4;
/// The keep and gain of what holds the anchors together, and (its most impulse).
pub const HOLD: usize = 5;

pub type Details = [Row; 6];

/// The keep and gain of a rigid joint.
pub const RIGID: [i32; 2] = {
    let keep = (1 << 30) - (1 << (30 - JOINT_SOFTNESS_SHIFT));
    [keep, keep >> JOINT_BIAS_SHIFT]
};

/// What every joint needs each tick. The joint holds a copy, so that a plain hinge never reads its model.
#[derive(Clone, Copy, Debug)]
pub struct Mount {
    pub flags: i32,
    pub anchors: [[i32; 2]; 2],
    /// The relative angle in the middle of the turn's limit. Measuring from it puts the wrap as far away as can be.
    pub zero: Angle,
    /// Its first body has the higher id.
    pub swapped: bool,
    pub collide: bool,
    pub breakable: bool,
}

#[derive(Debug)]
pub struct Rig {
    pub mount: Mount,
    /// The most force of the slide's motor or of the pull, and the most torque of the turn's motor: Q24.
    pub strengths: [i64; 2],
    pub details: Details,
}

/// A binary angle as radians with `bits` fractional bits.
#[inline]
pub fn radians(angle: i64, bits: u32) -> i32 {
    const PI_Q29: i64 = 1_686_629_713;
    round::shift(angle * PI_Q29, 60 - bits) as i32
}

/// Catto's soft constraint, implicit Euler on a damped spring. Each substep, the impulse is `keep` (Q30) times the rigid
/// impulse, less `gain` (1/s, Q22) times the error.
fn keep_and_gain(spring: Spring) -> [i32; 2] {
    const TAU_Q30: i128 = 6_746_518_852;
    // Radians a substep, Q40; and what follows, Q60.
    let step = round::shift_wide(i128::from(spring.hertz.raw()) * TAU_Q30, 14);
    let stiffness = round::shift_wide(step * step, 20);
    let drag = stiffness + step * i128::from(spring.damping_ratio.raw()) * 32;
    [drag, stiffness].map(|part| round::div_wide(part << 30, drag + (1 << 60)) as i32)
}

impl Rig {
    /// `reference` is the relative angle that counts as 0.
    pub fn new(def: &JointDef, reference: Angle) -> Self {
        let parts = def.kind.parts();
        let middle = parts.turn.limit.map_or(0, |[low, high]| round::shift(i64::from(low) + i64::from(high), 1));
        let (flags, [x, y]) = match parts.frame {
            Frame::Point => (HOLDS_ALONG | HOLDS_ACROSS, [0; 2]),
            Frame::Axis(axis) => (ON_AXIS | HOLDS_ACROSS, axis.raw()),
            Frame::Line => (ON_LINE, [0; 2]),
        };
        let mount = Mount {
            flags,
            anchors: [def.anchor_a.raw(), def.anchor_b.raw()],
            zero: Angle::from_raw(reference.raw().wrapping_add_signed(middle as i32)),
            swapped: def.a > def.b,
            collide: def.collide,
            breakable: def.break_force.is_some() || def.break_torque.is_some(),
        };
        let mut rig = Self { mount, strengths: [0; 2], details: Details::default() };
        rig.set_drive(SLIDE, parts.slide, |travel| travel);
        rig.set_drive(TURN, parts.turn, |angle| radians(i64::from(angle) - middle, 16));
        let [keep, gain] = parts.pull.map_or(RIGID, |(spring, most)| {
            (rig.mount.flags, rig.strengths[SLIDE]) = (rig.mount.flags | PULLS, most.raw());
            keep_and_gain(spring)
        });
        (rig.details[AXIS_AND_RESPONSES], rig.details[HOLD]) = ([x, y, 0, 0], [keep, gain, 0, 0]);
        rig
    }

    fn set_drive(&mut self, row: usize, Drive { limit, motor, spring, rest }: Drive, to_position: impl Fn(i32) -> i32) {
        let ((speed, strength), [low, high]) = (motor.unwrap_or_default(), limit.unwrap_or_default().map(&to_position));
        let [keep, gain] = spring.map(keep_and_gain).unwrap_or_default();
        self.details[MOTOR_AND_BOUNDS + row] = [round::shift(speed.into(), 4) as i32, 0, low, high];
        self.details[SPRINGS + row] = [keep, gain, to_position(rest), 0];
        self.strengths[row] = strength;
        for (used, flag) in [(motor.is_some(), MOTOR), (spring.is_some(), SPRING), (limit.is_some(), LIMIT)] {
            self.mount.flags |= (flag * i32::from(used)) << (4 * row);
        }
    }
}
