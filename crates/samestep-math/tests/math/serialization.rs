use proptest::prelude::*;
use samestep_math::*;
use serde::de::DeserializeOwned;
use serde_json::{from_str, to_string};

use crate::kinds::for_all;
use crate::{any_i64, seeded};

fn refusal<T: DeserializeOwned + std::fmt::Debug>(json: &str) -> String {
    from_str::<T>(json).unwrap_err().to_string()
}

fn recode<T: DeserializeOwned>(value: impl serde::Serialize) -> Result<T, String> {
    postcard::from_bytes(&postcard::to_vec(&value).unwrap()).map_err(|error| error.to_string())
}

#[test]
fn every_value_round_trips() {
    for_all(|kind, raw| {
        assert_eq!([(kind.through_json)(raw), (kind.through_postcard)(raw)], [raw; 2], "{}", kind.name)
    });
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn angles_and_directions_round_trip(x in any_i64(), y in any_i64()) {
        let angle = Angle::from_raw(x as u32);
        let value = (angle, AngleDelta::from_raw(y as i32), angle.rotation(), UnitVec2::normalize([x, y]));
        assert_eq!(value, from_str(&to_string(&value).unwrap()).unwrap());
        assert_eq!(recode(value), Ok(value));
    }
}

#[test]
fn readable_formats_hold_real_units() {
    let value = (q!(Position: 0.1, -3), q!(Angle: 270), Material::default(), Torque::MAX);
    let json = r#"[[0.1,-3.0],-90.0,{"friction":0.6,"restitution":0.0},"549755813887.99999994"]"#;
    assert_eq!(to_string(&value).unwrap(), json);
}

#[test]
fn integers_floats_and_strings_agree() {
    assert_eq!(from_str::<[Mass; 4]>(r#"[2, 2.0, 2e0, "2"]"#).unwrap(), [q!(2); 4]);
    // This float's binary value is 102 steps from its text.
    assert_eq!(from_str::<Torque>("123456789012.1").unwrap(), q!(123456789012.1));
    assert_eq!(from_str::<UnitVec2>("[0, 5]").unwrap(), UnitVec2::Y);
    assert_eq!(from_str::<Material>(r#"{"restitution": 1}"#).unwrap().friction, q!(0.6));
}

#[test]
fn refusals_name_the_range() {
    let range = "LinearAcceleration must be from -128 to just under 128 m/s² on each axis";
    for (json, cause) in [
        ("[0, -300]", "-300 is out of range"),
        ("[1e300, 0]", "1e300 is out of range"),
        (r#"[0, "down"]"#, r#""down" is not a number"#),
        ("[0, true]", "expected a number"),
        ("[0]", "invalid length 1"),
        ("[0, 1, 2]", "invalid length 3"),
        ("-10", "expected two numbers"),
    ] {
        let message = refusal::<LinearAcceleration>(json);
        assert!(message.contains(cause) && message.contains(range), "{message}");
    }
    assert!(refusal::<UnitVec2>("[0, 0]").contains("other than [0, 0]"));
    assert!(refusal::<Material>(r#"{"fricton": 1}"#).contains("fricton"));
    assert!(refusal::<Mass>(&format!("\"{}\"", "é".repeat(10_000))).len() < 200);
}

#[test]
fn raw_bits_are_not_mistaken_for_units() {
    assert!(from_str::<Length>(r#"{"bits": 65536}"#).is_err());
}

#[test]
fn binary_formats_hold_raw_values_and_validate() {
    assert_eq!(recode(q!(Position: 1, -1)), Ok([65536, -65536]));
    assert!(recode::<Mass>(0u32).is_err());
    assert!(recode::<Restitution>(65537u32).is_err());
    assert!(recode::<Position>([0, 1 << 30]).is_err());
    assert!(recode::<UnitVec2>([0, 0]).is_err());
    assert!(recode::<Rotation>([1 << 30, 1 << 30]).is_err());
    let slightly_long = UnitVec2::from_raw([(1 << 30) + 3, 7]);
    assert_eq!(recode(slightly_long), Ok(slightly_long));
}
