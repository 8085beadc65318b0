use proptest::prelude::*;
use samestep_math::*;

use crate::{any_i32, any_i64, nearest, pair, seeded, to_i64};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn normalising_is_accurate_short_and_symmetric(x in any_i64(), y in any_i64()) {
        let normalize = |x, y| UnitVec2::normalize([x, y]).map(UnitVec2::raw);
        assert_eq!(normalize(x, y).is_none(), x == 0 && y == 0);
        let Some([cos, sin]) = normalize(x, y) else { return Ok(()) };
        assert!(i64::from(cos).pow(2) + i64::from(sin).pow(2) <= 1 << 60);
        let scale = f64::from(1 << 30) / (x as f64).hypot(y as f64);
        assert!((f64::from(cos) - x as f64 * scale).abs() <= 3.0);
        assert_eq!(normalize(y, x), Some([sin, cos]));
        if x != i64::MIN {
            assert_eq!(normalize(-x, y), Some([-cos, sin]));
        }
        assert_eq!(normalize(x, 0), (x != 0).then(|| [(x.signum() << 30) as i32, 0]));
    }

    #[test]
    fn lengths_are_nearest(a in pair(), b in pair(), x in any_i64(), y in any_i64()) {
        let [run, rise] = [0, 1].map(|axis| f64::from(a[axis]) - f64::from(b[axis]));
        let distance = GeometryPoint::from_raw(a).distance(GeometryPoint::from_raw(b));
        assert!((f64::from(distance.raw()) - run.hypot(rise).min(u32::MAX.into())).abs() < 0.501);
        let truth = (x as f64).hypot(y as f64).min(i64::MAX as f64);
        assert!((Force::from_raw([x, y]).length().raw() as f64 - truth).abs() <= 0.5 + truth * 1e-15);
    }

    #[test]
    fn any_two_positions_have_an_exact_difference(a in pair(), b in pair()) {
        let (a, b) = (Position::from_raw(a), Position::from_raw(b));
        assert_eq!((a - b).raw(), [0, 1].map(|axis| a.raw()[axis] - b.raw()[axis]));
        assert_eq!(a - b, -(b - a));
        assert_eq!((a - b).length(), a.distance(b));
    }

    #[test]
    fn dot_and_cross_are_exact(a in pair(), b in pair()) {
        let (a, b) = (RawVec2::from_raw(a), RawVec2::from_raw(b));
        let ([ax, ay], [bx, by]) = (a.raw().map(i128::from), b.raw().map(i128::from));
        assert_eq!([a.dot(b), a.cross(b)].map(i128::from), [ax * bx + ay * by, ax * by - ay * bx]);
        assert_eq!(a.perp().dot(b), a.cross(b));
    }

    #[test]
    fn clamped_lengths_never_pass_the_limit(raw in pair(), max in any_i32()) {
        let clamped = LinearVelocity::from_raw(raw).clamp_length(Speed::from_raw(max)).raw();
        let squared = |raw: [i32; 2]| raw.map(|part| i128::from(part).pow(2)).iter().sum::<i128>();
        let max = max.max(0);
        assert!(squared(clamped) <= squared([max, 0]));
        let shrink = (f64::from(max) / (squared(raw) as f64).sqrt()).min(1.0);
        assert!([0, 1].iter().all(|&axis| (f64::from(clamped[axis]) - f64::from(raw[axis]) * shrink).abs() < 2.0));
    }

    #[test]
    fn moments_match_the_oracle(lever in pair(), x in any_i64(), y in any_i64()) {
        let lever = RawVec2::from_raw(lever);
        let [run, rise] = lever.raw().map(i128::from);
        let expected = to_i64(nearest(run * i128::from(y) - rise * i128::from(x), 1 << 16));
        assert_eq!(Force::from_raw([x, y]).moment(lever).raw(), expected);
    }
}

#[test]
fn positions_stop_at_the_same_distance_on_both_sides() {
    let far: RawVec2 = q!(30000, -30000);
    assert_eq!((Position::ZERO + far).raw(), [(1 << 30) - 1, 1 - (1 << 30)]);
    assert_eq!(
        (GeometryPoint::MAX - GeometryPoint::MIN, GeometryPoint::MIN - GeometryPoint::MAX),
        (RawVec2::MAX, RawVec2::MIN)
    );
    assert!(Position::try_from(far).is_err());
}

#[test]
fn directions_project_and_scale() {
    let velocity: LinearVelocity = q!(3, -4);
    assert_eq!([UnitVec2::X, UnitVec2::NEG_Y].map(|axis| velocity.along(axis)), [q!(3), q!(4)]);
    assert_eq!(velocity.normalize().unwrap() * velocity.length(), velocity);
    assert_eq!(velocity.with_y(q!(3)).angle(), q!(45));
    assert_eq!((UnitVec2::X.cross(UnitVec2::Y), UnitVec2::X.dot(-UnitVec2::X)), (q!(1), q!(-1)));
    assert_eq!(Some(q!(1, 1)), UnitVec2::normalize([7, 7]));
}
