use proptest::prelude::*;
use samestep_math::*;

use crate::kinds::{self, for_all};
use crate::{any_i32, nearest, seeded, to_i32};

#[test]
fn floats_are_exact_both_ways() {
    for_all(|kind, raw| {
        if raw.abs() < 1 << 52 {
            let float = (kind.to_f64)(raw);
            assert_eq!(Ok(float), kind.exact(2 * raw).parse(), "{}", kind.name);
            assert_eq!((kind.from_f64)(float), Ok(raw), "{}", kind.name);
        }
    });
}

#[test]
fn float_ties_go_away_from_zero() {
    let tie = 2.5f64 / 65536.0;
    let read = |value: f64| Scalar::from_f64(value).unwrap().raw();
    assert_eq!([tie, -tie, tie.next_down(), -0.0].map(read), [3, -3, 2, 0]);
}

#[test]
fn floats_that_are_no_value_are_refused() {
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::MIN] {
        assert!(kinds::all().iter().all(|kind| (kind.from_f64)(value).is_err()), "{value}");
        assert!(Angle::from_radians_f64(value).is_err() && UnitVec2::from_f64([1.0, value]).is_err(), "{value}");
    }
}

#[test]
fn pi_is_half_a_turn() {
    assert_eq!(Angle::from_radians_f32(std::f32::consts::FRAC_PI_2), Ok(Angle::QUARTER_TURN));
    assert_eq!(AngleDelta::from_radians_f32(std::f32::consts::PI), Ok(AngleDelta::MAX));
    assert_eq!(AngleDelta::from_radians_f64(-std::f64::consts::PI), Ok(AngleDelta::MIN));
    assert_eq!(Angle::HALF_TURN.to_radians_f32(), std::f32::consts::PI);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn angles_survive_floats(raw in any_i32()) {
        let angle = Angle::from_raw(raw as u32);
        assert_eq!(Angle::from_f64(angle.to_f64()), Ok(angle));
        assert_eq!(Angle::from_radians_f64(angle.to_radians_f64()), Ok(angle));
    }

    #[test]
    fn pixels_match_the_oracle(value in any_i32(), scale in any_i32()) {
        let scale = PixelScale::from_raw(scale as u32);
        let pixels = nearest(i128::from(value) * i128::from(scale.raw()), 1i128 << 32);
        assert_eq!(Distance::from_raw(value).to_pixels(scale), to_i32(pixels));
        let speed = nearest(i128::from(value) << 40, scale.raw());
        assert_eq!(Speed::from_pixels(value, scale).ok().map(Speed::raw), speed.try_into().ok());
    }

    #[test]
    fn whole_pixels_come_back(x in -16_000..16_000, y in -16_000..16_000, scale in 1..1000i64) {
        let scale = PixelScale::from_int(scale).unwrap();
        let position = Position::from_pixels([x, y], scale).unwrap();
        assert_eq!(position.to_pixels(scale), [x, y]);
        assert_eq!(position.to_pixels_f32(scale).map(f32::round), [x as f32, y as f32]);
        assert_eq!(Position::from_pixels_f32([x as f32, y as f32], scale), Ok(position));
    }
}

#[cfg(feature = "glam")]
#[test]
fn glam_vectors_convert() {
    assert_eq!(glam::Vec2::from(q!(Position: 1.5, -2)), glam::vec2(1.5, -2.0));
    assert_eq!(Force::try_from(glam::dvec2(1e9, 0.25)), Ok(q!(1e9, 0.25)));
    assert!(LinearVelocity::try_from(glam::vec2(128.0, 0.0)).is_err());
}

#[cfg(feature = "mint")]
#[test]
fn mint_vectors_convert() {
    assert_eq!(mint::Point2::<f32>::from(q!(Position: 1.5, -2)), mint::Point2 { x: 1.5, y: -2.0 });
    assert_eq!(UnitVec2::try_from(mint::Vector2 { x: 0.0, y: -3.0f64 }), Ok(UnitVec2::NEG_Y));
}
