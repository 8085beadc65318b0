//! The quantities, checked against wide integers, floats and the laws of mechanics.
#![allow(clippy::float_arithmetic, clippy::disallowed_types)]

mod floats;
mod kinds;
mod lanes;
mod operators;
mod rounding;
mod serialization;
mod text;
mod trigonometry;
mod vectors;
mod workers;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(64), failure_persistence: None, ..Default::default() }
}

/// Integers of every size, with the extremes and the neighbours of powers of two far likelier than by chance.
fn any_i64() -> impl Strategy<Value = i64> {
    prop_oneof![
        4 => (any::<i64>(), 0..64).prop_map(|(value, shift)| value >> shift),
        2 => (0..63, -1..=1i64, any::<bool>()).prop_map(|(bit, by, up)| if up { by + (1i64 << bit) } else { by - (1i64 << bit) }),
        1 => prop::sample::select(&[i64::MIN, -i64::MAX, i64::MAX, 0][..]),
    ]
}

fn any_i32() -> impl Strategy<Value = i32> {
    prop_oneof![any::<i32>(), any_i64().prop_map(|value| value.clamp(i32::MIN.into(), i32::MAX.into()) as i32)]
}

fn pair() -> impl Strategy<Value = [i32; 2]> {
    [any_i32(), any_i32()]
}

/// The rounding rule, worked from the remainder so as to share nothing with the code under test.
fn nearest(numerator: impl Into<i128>, denominator: impl Into<i128>) -> i128 {
    let (numerator, denominator) = (numerator.into(), denominator.into());
    let (remainder, divisor) = ((numerator % denominator).unsigned_abs(), denominator.unsigned_abs());
    let away = if remainder >= divisor - remainder { numerator.signum() * denominator.signum() } else { 0 };
    numerator / denominator + away
}

fn to_i32(value: i128) -> i32 {
    value.clamp((-i32::MAX).into(), i32::MAX.into()) as i32
}

fn to_i64(value: i128) -> i64 {
    value.clamp((-i64::MAX).into(), i64::MAX.into()) as i64
}
