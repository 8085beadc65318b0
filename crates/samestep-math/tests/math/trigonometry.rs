use std::f64::consts::TAU;

use proptest::prelude::*;
use samestep_math::*;

use crate::{any_i32, any_i64, nearest, pair, seeded, to_i32};

const ONE: i32 = 1 << 30;
const TURN: f64 = 4_294_967_296.0;

fn cos_sin(raw: u32) -> [i32; 2] {
    Angle::from_raw(raw).rotation().raw()
}

fn assert_accurate_and_short(raw: u32) {
    let [cos, sin] = cos_sin(raw);
    let (true_sin, true_cos) = (f64::from(raw) / TURN * TAU).sin_cos();
    for (ours, truth) in [(cos, true_cos), (sin, true_sin)] {
        assert!((f64::from(ours) - truth * f64::from(ONE)).abs() <= 1.02, "angle {raw}");
    }
    assert!(i64::from(cos).pow(2) + i64::from(sin).pow(2) <= 1 << 60, "angle {raw}");
}

#[test]
fn sines_are_accurate_and_never_expand() {
    (0..=u32::MAX).step_by(4099).chain(0..100_000).for_each(assert_accurate_and_short);
}

#[test]
#[ignore = "half a billion angles; the rest of the turn follows by symmetry"]
fn every_sine_is_accurate_and_never_expands() {
    (0..=1 << 29).for_each(assert_accurate_and_short);
}

#[test]
fn quarter_turns_are_exact() {
    assert_eq!([0, 1, 2, 3].map(|quarter| cos_sin(quarter << 30)), [[ONE, 0], [0, ONE], [-ONE, 0], [0, -ONE]]);
    let compass = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    for (eighth, (x, y)) in (0..).zip(compass) {
        assert_eq!(Angle::atan2(y, x).raw(), eighth << 29);
        assert_eq!(Angle::atan2(y * i64::MAX, x * i64::MAX).raw(), eighth << 29);
    }
    assert_eq!(Angle::atan2(0, 0), Angle::ZERO);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn sines_have_every_symmetry(raw in any_i32()) {
        let raw = raw as u32;
        let [cos, sin] = cos_sin(raw);
        assert_eq!(cos_sin(raw.wrapping_neg()), [cos, -sin]);
        assert_eq!(cos_sin(raw.wrapping_add(1 << 30)), [-sin, cos]);
        assert_eq!(cos_sin((1u32 << 30).wrapping_sub(raw)), [sin, cos]);
        assert_eq!(Angle::from_raw(raw).rotation().inverse().raw(), [cos, -sin]);
    }

    #[test]
    fn atan2_is_nearest_and_odd(x in any_i64(), y in any_i64()) {
        let angle = Angle::atan2(y, x);
        let error = (f64::from(angle.raw()) - (y as f64).atan2(x as f64) / TAU * TURN).rem_euclid(TURN);
        assert!(error.min(TURN - error) < 0.501);
        if y != i64::MIN {
            assert_eq!(Angle::atan2(-y, x), -angle);
        }
    }

    #[test]
    fn a_rotation_gives_its_angle_back(raw in any_i32()) {
        let angle = Angle::from_raw(raw as u32);
        assert!((angle.rotation().angle() - angle).raw().abs() <= 1);
    }

    #[test]
    fn rotating_rounds_once(raw in pair(), vector in pair()) {
        let rotation = Rotation::from_raw(raw);
        let ([cos, sin], [x, y]) = (rotation.raw().map(i128::from), vector.map(i128::from));
        let expected = [cos * x - sin * y, sin * x + cos * y].map(|sum| to_i32(nearest(sum, ONE)));
        assert_eq!(rotation.rotate_raw(vector), expected);
        assert_eq!((rotation * LinearVelocity::from_raw(vector)).raw(), expected);
    }
}

#[test]
fn a_direction_keeps_its_length_however_often_it_turns() {
    let degree = q!(Angle: 1).rotation();
    let turned = (0..36_000).fold(UnitVec2::X, |direction, _| degree * direction);
    let [x, y] = turned.to_f64();
    assert!((1.0 - 1e-7..=1.0).contains(&x.hypot(y)) && y.abs() < 1e-4, "{turned}");
}
