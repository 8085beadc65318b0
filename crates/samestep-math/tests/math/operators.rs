use std::f64::consts::TAU;

use proptest::prelude::*;
use samestep_math::*;

use crate::{any_i32, any_i64, nearest, pair, seeded, to_i32, to_i64};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn arithmetic_rounds_once_and_saturates(a in any_i32(), b in any_i32()) {
        let (speed, other, factor) = (Speed::from_raw(a), Speed::from_raw(b), Scalar::from_raw(b));
        let (wide_a, wide_b) = (i128::from(a), i128::from(b));
        assert_eq!((speed + other).raw(), to_i32(wide_a + wide_b));
        assert_eq!((speed - other).raw(), to_i32(wide_a - wide_b));
        assert_eq!([(-speed).raw(), speed.abs().raw()], [-wide_a, wide_a.abs()].map(to_i32));
        assert_eq!((speed * b).raw(), to_i32(wide_a * wide_b));
        assert_eq!((factor * speed).raw(), to_i32(nearest(wide_a * wide_b, 1 << 16)));
        if b != 0 {
            assert_eq!((speed / b).raw(), to_i32(nearest(a, b)));
            assert_eq!([(speed / factor).raw(), (speed / other).raw()], [to_i32(nearest(wide_a << 16, b)); 2]);
        }
    }

    #[test]
    fn wide_quantities_round_once_and_saturate(torque in any_i64(), inertia in any_i64(), spin in any_i32()) {
        let inertia = Inertia::from_raw(inertia as u64);
        let momentum = nearest(i128::from(inertia.raw()) * i128::from(spin), 1 << 30);
        assert_eq!((inertia * AngularVelocity::from_raw(spin)).raw(), to_i64(momentum));
        let scaled = nearest(i128::from(inertia.raw()) * i128::from(spin), 1 << 16);
        assert_eq!(i128::from((inertia * Scalar::from_raw(spin)).raw()), scaled.clamp(0, u64::MAX.into()));
        if inertia != Inertia::ZERO {
            assert_eq!((Torque::from_raw(torque) / inertia).raw(), to_i32(nearest(i128::from(torque) << 30, inertia.raw())));
        }
    }

    #[test]
    fn everything_is_odd(raw in pair(), b in any_i32(), ticks in any_i32()) {
        let velocity = -LinearVelocity::from_raw(raw);
        let (factor, mass, t) = (Scalar::from_raw(b), Mass::from_raw(b as u32), Fraction::from_raw(b as u32));
        let rotation = Angle::from_raw(b as u32).rotation();
        let functions: [&dyn Fn(LinearVelocity) -> LinearVelocity; 8] = [
            &|v| v + v,
            &|v| v * factor,
            &|v| v / factor,
            &|v| v * mass * mass.inverse(),
            &|v| v.lerp(v.perp(), t),
            &|v| rotation * v,
            &|v| v.clamp_length(Speed::from_raw(b)),
            &|v| v.over_ticks(ticks as u32).in_ticks(b as u32),
        ];
        for (index, function) in functions.iter().enumerate() {
            assert_eq!(function(-velocity), -function(velocity), "function {index}");
        }
    }

    #[test]
    fn lerp_is_exact_at_the_ends(a in any_i32(), b in any_i32(), t in 0..=1u32 << 30) {
        let lerp = |t| Distance::from_raw(a).lerp(Distance::from_raw(b), t).raw();
        assert_eq!([Fraction::ZERO, Fraction::ONE].map(lerp), [a, b]);
        let step = nearest((i128::from(b) - i128::from(a)) * i128::from(t), 1 << 30);
        assert_eq!(i128::from(lerp(Fraction::from_raw(t))), i128::from(a) + step);
        let (from, to) = (Angle::from_raw(a as u32), Angle::from_raw(b as u32));
        assert_eq!([from.lerp(to, Fraction::ONE), from + (to - from)], [to; 2]);
    }

    #[test]
    fn spin_and_turn_match_the_oracle(raw in any_i32(), ticks in 1..200u32) {
        let limit = f64::from(i32::MAX);
        let turn_per_spin = f64::from(ticks) * 4.0 / TAU;
        let turn = AngularVelocity::from_raw(raw).over_ticks(ticks).raw();
        assert!((f64::from(turn) - (f64::from(raw) * turn_per_spin).clamp(-limit, limit)).abs() < 0.501);
        let spin = AngleDelta::from_raw(raw).in_ticks(ticks).raw();
        assert!((f64::from(spin) - (f64::from(raw) / turn_per_spin).clamp(-limit, limit)).abs() < 0.501);
    }

    #[test]
    fn square_roots_are_nearest(raw in any_i32()) {
        let expected = (raw >= 0).then(|| (f64::from(raw) * 65536.0).sqrt().round() as i32);
        assert_eq!(Scalar::from_raw(raw).sqrt().map(Scalar::raw), expected);
    }
}

#[test]
fn thresholds_are_where_the_docs_say() {
    let moved = |raw| Speed::from_raw(raw).over_ticks(1).raw();
    let least_speed = 1 << (24 - 11);
    assert_eq!([least_speed - 1, least_speed, 1 - least_speed, -least_speed].map(moved), [0, 1, 0, -1]);
    let least_acceleration = 1 << (24 - 19);
    for (raw, change) in [(least_acceleration - 1, 0), (least_acceleration, 1)] {
        assert_eq!(LinearAcceleration::from_raw([raw, -raw]).over_ticks(1).raw(), [change, -change]);
        assert_eq!(AngularAcceleration::from_raw(raw).over_ticks(1).raw(), change);
    }
    assert_eq!([1, -1].map(|raw| AngularVelocity::from_raw(raw).over_ticks(1).raw()), [1, -1]);
}

#[test]
fn inverse_mass_saturates_up_to_a_256th_of_a_kilogram() {
    assert_eq!([Mass::MIN, q!(0.00390625)].map(Mass::inverse), [InverseMass::MAX; 2]);
    assert!(Mass::from_raw(65).inverse() < InverseMass::MAX);
    assert_eq!(q!(Mass: 4).inverse(), q!(0.25));
    assert_eq!(Mass::MAX.inverse().raw(), 64);
}

#[test]
fn mechanics_holds() {
    let (mass, gravity): (Mass, LinearAcceleration) = (q!(100_000), q!(0, -10));
    let weight = mass * gravity;
    assert_eq!((weight, weight / mass), (q!(0, -1e6), gravity));
    assert_eq!(weight.over_ticks(32) / mass, q!(0, -5));
    assert_eq!(weight.moment(q!(500, 3)), q!(-5e8));
    assert_eq!(q!(Torque: 6) / q!(Inertia: 0.25), q!(24));
    assert_eq!(q!(AngularVelocity: 2).velocity_at(q!(3, 1)), q!(-2, 6));
    assert_eq!(q!(Speed: 6) / q!(Length: 0.5), q!(12));
    assert_eq!(q!(RawVec2: 1, -2) * q!(Rate: 4), q!(4, -8));
    assert_eq!(q!(RawVec2: 1, -2).in_ticks(16), q!(4, -8));
}

#[test]
fn results_stay_in_range() {
    assert_eq!(q!(Mass: 1) - q!(2), Mass::MIN);
    assert_eq!(q!(Restitution: 0.75) * 2, Restitution::ONE);
    assert_eq!([q!(Scalar: -1), q!(0), q!(1)].map(|x| x / Scalar::ZERO), [-Scalar::MAX, q!(0), Scalar::MAX]);
    assert_eq!([Speed::MAX, Speed::MAX, -Speed::MAX].into_iter().sum::<Speed>(), Speed::MAX);
    assert_eq!([(1, 2), (3, 2), (0, 0)].map(|(part, whole)| Fraction::of(part, whole)), [q!(0.5), q!(1), q!(0)]);
    assert_eq!((Torque::MAX.to_scalar(), Speed::from_scalar(q!(-2.5))), (Scalar::MAX, q!(-2.5)));
}

#[test]
fn steering_takes_the_short_way_and_does_not_overshoot() {
    let (from, to): (Angle, Angle) = (q!(135), q!(-135));
    assert_eq!((to - from, from.lerp(to, Fraction::HALF)), (q!(90), q!(180)));
    assert_eq!([q!(45), q!(170)].map(|step| from.move_towards(to, step)), [q!(180), to]);
    assert_eq!([q!(2), q!(9), q!(-1)].map(|step| q!(Speed: 1).move_towards(q!(-3), step)), [q!(-1), q!(-3), q!(1)]);
}

#[test]
fn materials_mix_by_geometric_mean_and_maximum() {
    let ice = Material { friction: q!(0.25), restitution: q!(0.1) };
    let rubber = Material { friction: q!(4), restitution: q!(0.8) };
    assert_eq!([ice.mix(rubber), rubber.mix(ice)], [Material { friction: q!(1), restitution: q!(0.8) }; 2]);
}
