use proptest::prelude::*;
use samestep_math::*;

use crate::kinds::{self, for_all};
use crate::{any_i32, nearest, seeded};

#[test]
fn exact_decimals_read_exactly() {
    for_all(|kind, raw| assert_eq!((kind.parse)(&kind.exact(2 * raw)), Ok(raw), "{}", kind.name));
}

#[test]
fn ties_read_away_from_zero_and_a_hair_less_does_not() {
    for_all(|kind, raw| {
        if raw != 0 {
            let tie = kind.exact(2 * raw - raw.signum());
            assert_eq!((kind.parse)(&tie), Ok(raw), "{} {tie}", kind.name);
            let less = format!("{}4{}", tie.strip_suffix('5').unwrap(), "9".repeat(60));
            let inner = Some(raw - raw.signum()).filter(|inner| *inner >= kind.min);
            assert_eq!((kind.parse)(&less).ok(), inner, "{} {less}", kind.name);
        }
    });
}

#[test]
fn display_is_the_shortest_text_that_reads_back() {
    for_all(|kind, raw| {
        let text = (kind.print)(raw);
        assert_eq!((kind.parse)(&text), Ok(raw), "{} {text}", kind.name);
        if let Some((whole, fraction)) = text.split_once('.') {
            let cut: i128 = format!("{whole}{}", &fraction[..fraction.len() - 1]).parse().unwrap();
            for digits in cut - 1..=cut + 1 {
                let shorter = format!("{digits}e-{}", fraction.len() - 1);
                assert_ne!((kind.parse)(&shorter), Ok(raw), "{} {text}", kind.name);
            }
        }
    });
}

#[test]
fn one_step_outside_the_range_is_refused() {
    for kind in kinds::all() {
        for raw in [kind.min - 1, kind.max + 1] {
            assert!(matches!((kind.parse)(&kind.exact(2 * raw)), Err(ParseError::OutOfRange(_))), "{}", kind.name);
        }
    }
}

#[test]
fn an_open_range_is_legal_up_to_its_end() {
    assert_eq!("127.99999999999".parse(), Ok(Speed::MAX));
    assert!("1.00001".parse::<Restitution>().is_err());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn exponents_match_the_oracle(digits in any::<i32>(), places in 0..25u32) {
        let value: Torque = format!("{digits}e-{places}").parse().unwrap();
        assert_eq!(i128::from(value.raw()), nearest(i128::from(digits) << 24, 10i128.pow(places)));
        let angle: Angle = format!("{digits}e-{places}").parse().unwrap();
        assert_eq!(angle.raw(), nearest(i128::from(digits) << 32, 360 * 10i128.pow(places)) as u32);
    }

    #[test]
    fn angles_read_back(raw in any_i32()) {
        let (angle, delta) = (Angle::from_raw(raw as u32), AngleDelta::from_raw(raw));
        assert_eq!(angle.to_string().parse(), Ok(angle));
        assert_eq!(delta.to_string().parse(), Ok(delta));
        assert_eq!(format!("{angle:.32}").parse(), Ok(angle.to_f64()));
    }

    #[test]
    fn reads_what_floats_read(text in "[-+]?[0-9]{0,3}\\.?[0-9]{0,3}([eE][-+]?[0-9]{0,2})?[-.e]?") {
        match (text.parse::<f64>(), text.parse::<Scalar>()) {
            (Ok(float), ours) => assert_eq!(ours, Scalar::from_f64(float).map_err(Into::into), "{text}"),
            (Err(_), ours) => assert_eq!(ours, Err(ParseError::NotANumber), "{text}"),
        }
    }
}

#[test]
fn spellings_of_one_agree() {
    for text in ["1", "1.0", "1e0", "+1", "1.", " 1\r\n", "001", ".1E1", "1_000e-3", "0.000_001e+6"] {
        assert_eq!(text.parse(), Ok(Scalar::ONE), "{text}");
    }
    const WRITTEN: [Scalar; 4] = [q!(1), q!(1.0), q!(1e0), q!(1_000e-3)];
    assert_eq!(WRITTEN, [Scalar::ONE; 4]);
    assert_eq!(Scalar::from_int(1), Ok(Scalar::ONE));
    assert_eq!(Angle::from_int(-270), Ok(Angle::QUARTER_TURN));
    assert!(Mass::from_int(0).is_err() && Torque::from_int(i64::MIN).is_err());
}

#[test]
fn what_is_not_a_number_is_refused() {
    for text in ["", "-", ".", "_", "e1", "1e", "1 2", "1,5", "0x10", "NaN", "inf", "1m", "--1", "１"] {
        assert_eq!(text.parse::<Scalar>(), Err(ParseError::NotANumber), "{text}");
    }
}

#[test]
fn very_long_numbers_are_still_exact() {
    let zeros = "0".repeat(100_000);
    assert_eq!(format!("1{zeros}e-100000").parse(), Ok(Scalar::ONE));
    assert_eq!(format!("0.{zeros}1e100001").parse(), Ok(Scalar::ONE));
    assert_eq!(format!("9e-1{zeros}").parse(), Ok(Scalar::ZERO));
    assert_eq!(format!("0e1{zeros}").parse(), Ok(Scalar::ZERO));
    assert!(format!("1e1{zeros}").parse::<Angle>().is_err());
    assert!("9".repeat(100_000).parse::<Torque>().is_err());
}

#[test]
fn vectors_read_with_or_without_brackets() {
    for text in ["[1, -2]", "(1,-2)", " 1 , -2 "] {
        assert_eq!(text.parse::<Position>(), Ok(q!(1, -2)), "{text}");
    }
    for text in ["1", "[1, 2, 3]", "[]"] {
        assert_eq!(text.parse::<Position>(), Err(ParseError::NotAVector), "{text}");
    }
    assert!("[1, 2)".parse::<Position>().is_err());
}

#[test]
fn angles_wrap_but_differences_do_not() {
    assert_eq!([q!(Angle: 450), q!(-270)], [Angle::QUARTER_TURN; 2]);
    assert_eq!(q!(Angle: -180).to_string(), "180");
    assert_eq!([AngleDelta::MIN, AngleDelta::MAX], [q!(-180), q!(180)]);
    assert_eq!("181".parse::<AngleDelta>().unwrap_err().to_string(), "AngleDelta must be from -180 to 180 degrees");
}

#[test]
fn formatting_options_apply() {
    let point: Position = q!(0.1, -9.996);
    assert_eq!(format!("{point} {point:.2} {point:?}"), "[0.1, -9.996] [0.10, -10.00] Position(0.1, -9.996)");
    assert_eq!(format!("{0:+07.1}|{0:<5}|{0:.0}", q!(Scalar: 2.5)), "+0002.5|2.5  |3");
    assert_eq!(format!("{:.30}", Inertia::MAX), "17179869183.999999999068677425384521484375");
}

#[test]
#[should_panic(expected = "Mass must be from")]
fn a_bad_literal_names_its_range() {
    Mass::lit("0");
}
