//! Between the solver's impulses, which are speeds, and real forces.

use crate::{
    Body, Force, Joint, JointDef, Torque, UnitVec2, def::Frame, round, state::model::Rim, tuning::MAX_SIDE_IMPULSE,
};

/// The Q24 N·s of a Q20 impulse between two bodies.
pub fn real_impulse(impulse: i64, bodies: [&Body; 2]) -> i64 {
    impulse_between(impulse, bodies.map(|body| body.mass().map_or(0, |mass| mass.raw())))
}

/// The Q24 N·s of a Q20 impulse between two raw masses (0 for infinite).
pub fn impulse_between(impulse: i64, masses: [u32; 2]) -> i64 {
    // Q30 kg.
    let reduced = match masses.map(u64::from) {
        [mass, 0] | [0, mass] => u128::from(mass) << 16,
        [a, b] => u128::from(a * b / (a + b)) << 16 | u128::from(((a * b % (a + b)) << 16) / (a + b)),
    };
    round::saturate_wide(round::shift_wide(i128::from(impulse) * reduced as i128, 26))
}

/// The Q20 impulse of a Q24 force over a substep, between two raw masses (0 for infinite).
pub fn force_limit(force: i64, masses: [u32; 2]) -> i32 {
    let each = |mass: u32| if mass == 0 { 0 } else { round::div(force.min(1 << 59) * 4, mass.into()) };
    (each(masses[0]) + each(masses[1])).min(MAX_SIDE_IMPULSE.into()) as i32
}

/// As the solver sees it: Q67, under 2¹⁰⁰.
pub fn inverse_inertia(mass: u32, rim: Rim) -> u128 {
    u128::from(((rim.response as u64) << 33).checked_div(mass.into()).unwrap_or(0))
        << (2 * (Rim::MAX_SCALE - rim.scale))
}

/// The Q20 rad/s of a Q24 torque over a substep, given the summed inverse inertia.
pub fn torque_limit(torque: i64, inverse_inertia: u128) -> i32 {
    ((torque as u128).saturating_mul(inverse_inertia) >> 79).min(MAX_SIDE_IMPULSE as u128) as i32
}

/// The raw vector from a joint's first anchor to its second.
pub fn separation_of_anchors(def: &JointDef, [a, b]: [&Body; 2]) -> [i64; 2] {
    let (from, to) = (a.transform().apply(def.anchor_a).raw(), b.transform().apply(def.anchor_b).raw());
    [0, 1].map(|axis| i64::from(to[axis]) - i64::from(from[axis]))
}

/// What a joint's stored impulses do to its second body.
pub fn joint_reaction(joint: &Joint, bodies: [&Body; 2]) -> (Force, Torque) {
    let [along, across, rest @ ..] = joint.impulses.map(i64::from);
    let (along, turn) = (along + rest[..3].iter().sum::<i64>(), rest[3..].iter().sum::<i64>());
    let [x, y] = match joint.def().kind.parts().frame {
        Frame::Point => UnitVec2::X.raw(),
        Frame::Axis(axis) => bodies[0].angle().rotation().rotate_raw(axis.raw()),
        Frame::Line => UnitVec2::normalize(separation_of_anchors(joint.def(), bodies)).map_or([0; 2], UnitVec2::raw),
    }
    .map(i64::from);
    let impulse = [x * along - y * across, y * along + x * across].map(|part| round::shift(part, 30));
    let inverse = |body: &Body| inverse_inertia(body.mass().map_or(0, |mass| mass.raw()), body.model.rim) as i128;
    let torque = match inverse(bodies[0]) + inverse(bodies[1]) {
        0 => 0,
        inverse => round::div_wide(i128::from(turn) << 79, inverse),
    };
    (
        Force::from_raw(impulse.map(|part| real_impulse(part << 8, bodies))),
        Torque::from_raw(round::saturate_wide(torque)),
    )
}
