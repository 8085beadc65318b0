//! Every quantity behind one interface, with its format stated afresh. A vector is seen through its y component.

use proptest::prelude::*;
use samestep_math::*;

pub struct Kind {
    pub name: &'static str,
    pub bits: u32,
    pub min: i128,
    pub max: i128,
    pub extremes: [i128; 2],
    pub clamp: fn(i128) -> Option<i128>,
    pub check: fn(i128) -> Option<bool>,
    pub parse: fn(&str) -> Result<i128, ParseError>,
    pub print: fn(i128) -> String,
    pub to_f64: fn(i128) -> f64,
    pub from_f64: fn(f64) -> Result<i128, RangeError>,
    pub through_json: fn(i128) -> i128,
    pub through_postcard: fn(i128) -> i128,
}

macro_rules! kind {
    ($name:ident, $bits:expr, $min:expr, $max:expr) => {
        kind!($name, $bits, $min, $max, |x| x, |x| x, "{}")
    };
    ([$name:ident], $bits:expr, $min:expr, $max:expr) => {
        kind!($name, $bits, $min, $max, |y| [y, y], |pair| pair[1], "[{0}, {0}]")
    };
    ($name:ident, $bits:expr, $min:expr, $max:expr, |$part:ident| $whole:expr, |$all:ident| $one:expr, $text:literal) => {{
        fn make(raw: i128) -> $name {
            let $part = raw as _;
            $name::from_raw($whole)
        }
        fn raw(value: $name) -> i128 {
            let $all = value.raw();
            $one.into()
        }
        Kind {
            name: stringify!($name),
            bits: $bits,
            min: $min,
            max: $max,
            extremes: [raw($name::MIN), raw($name::MAX)],
            clamp: |wide| wide.try_into().ok().map(|$part| raw($name::from_raw($whole))),
            check: |wide| wide.try_into().ok().map(|$part| $name::try_from_raw($whole).is_ok()),
            parse: |text| format!($text, text).parse().map(raw),
            print: |wide| make(wide).to_string().rsplit(' ').next().unwrap().replace(']', ""),
            to_f64: |wide| {
                let $all = make(wide).to_f64();
                $one
            },
            from_f64: |$part| $name::from_f64($whole).map(raw),
            through_json: |wide| raw(serde_json::from_str(&serde_json::to_string(&make(wide)).unwrap()).unwrap()),
            through_postcard: |wide| raw(postcard::from_bytes(&postcard::to_vec(&make(wide)).unwrap()).unwrap()),
        }
    }};
}

const P30: i128 = 1 << 30;
const P31: i128 = 1 << 31;
const P32: i128 = 1 << 32;
const P63: i128 = 1 << 63;

/// All but angles and directions, which are written in their own ways.
pub fn all() -> Vec<Kind> {
    vec![
        kind!(Length, 16, 0, P32 - 1),
        kind!(Distance, 16, -P31, P31 - 1),
        kind!(Speed, 24, -P31, P31 - 1),
        kind!(Acceleration, 24, -P31, P31 - 1),
        kind!(AngularVelocity, 24, -P31, P31 - 1),
        kind!(AngularAcceleration, 24, -P31, P31 - 1),
        kind!(Mass, 14, 1, P32 - 1),
        kind!(InverseMass, 24, 0, P32 - 1),
        kind!(Inertia, 30, 0, 2 * P63 - 1),
        kind!(Density, 24, 0, 1_000_000_000 << 24),
        kind!(Torque, 24, -P63, P63 - 1),
        kind!(AngularImpulse, 24, -P63, P63 - 1),
        kind!(ForceComponent, 24, -P63, P63 - 1),
        kind!(ImpulseComponent, 24, -P63, P63 - 1),
        kind!(ForceMagnitude, 24, 0, P63 - 1),
        kind!(ImpulseMagnitude, 24, 0, P63 - 1),
        kind!(Restitution, 16, 0, 1 << 16),
        kind!(Friction, 16, 0, 16 << 16),
        kind!(Scalar, 16, -P31, P31 - 1),
        kind!(Rate, 16, 0, P32 - 1),
        kind!(Fraction, 30, 0, P30),
        kind!(SignedFraction, 30, -P30, P30),
        kind!(PixelScale, 16, 1, P32 - 1),
        kind!([Position], 16, -P30, P30 - 1),
        kind!([RawVec2], 16, 1 - P31, P31 - 1),
        kind!([GeometryPoint], 16, -P31, P31 - 1),
        kind!([LinearVelocity], 24, -P31, P31 - 1),
        kind!([LinearAcceleration], 24, -P31, P31 - 1),
        kind!([Force], 24, -P63, P63 - 1),
        kind!([Impulse], 24, -P63, P63 - 1),
    ]
}

impl Kind {
    /// Legal raw values made from one seed: the seed itself, and as far from each end.
    pub fn samples(&self, seed: i64) -> [i128; 3] {
        let seed = i128::from(seed);
        [seed, self.min + seed.abs(), self.max - seed.abs()].map(|raw| raw.clamp(self.min, self.max))
    }

    /// The exact decimal of `halves` half steps.
    pub fn exact(&self, halves: i128) -> String {
        let (places, magnitude) = (self.bits + 1, halves.unsigned_abs());
        let fraction = magnitude % (1 << places) * 5u128.pow(places);
        let sign = if halves < 0 { "-" } else { "" };
        format!("{sign}{}.{fraction:0width$}", magnitude >> places, width = places as usize)
    }
}

#[test]
fn ranges_are_exact() {
    for kind in all() {
        assert_eq!(kind.extremes, [kind.min, kind.max], "{}", kind.name);
        for raw in [kind.min, kind.max] {
            assert_eq!(((kind.check)(raw), (kind.clamp)(raw)), (Some(true), Some(raw)), "{}", kind.name);
        }
        for (outside, edge) in [(kind.min - 1, kind.min), (kind.max + 1, kind.max)] {
            assert_ne!((kind.check)(outside), Some(true), "{}", kind.name);
            assert_eq!((kind.clamp)(outside).unwrap_or(edge), edge, "{}", kind.name);
        }
    }
}

#[test]
fn errors_state_the_true_range() {
    for kind in all() {
        let error = (kind.from_f64)(1e13).unwrap_err();
        assert_eq!(error.quantity(), kind.name);
        let message = error.to_string();
        let (low, high) = message.split_once(" must be from ").unwrap().1.split_once(" to ").unwrap();
        let stated = |text: &str, words| match text.strip_prefix(words) {
            Some(rest) => (rest.split(' ').next().unwrap().parse::<f64>().unwrap(), 1),
            None => (text.split(' ').next().unwrap().parse().unwrap(), 0),
        };
        let raw = |value: f64| (value * 2f64.powi(kind.bits as i32)).round() as i128;
        let ((low, above), (high, below)) = (stated(low, "just over "), stated(high, "just under "));
        assert_eq!([raw(low) + above, raw(high) - below], [kind.min, kind.max], "{message}");
    }
}

/// Runs `check` on legal raw values of every kind.
pub fn for_all(check: impl Fn(&Kind, i128)) {
    let kinds = all();
    proptest!(ProptestConfig { cases: 400, ..crate::seeded() }, |(seed in crate::any_i64())| {
        for kind in &kinds {
            kind.samples(seed).into_iter().for_each(|raw| check(kind, raw));
        }
    });
}
