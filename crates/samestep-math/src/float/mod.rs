//! The edge where floats come in and go out. No other module uses one.
//!
//! A float is scaled by a power of two, which is exact, and then rounded as integers are. So the same float gives the
//! same quantity on every machine.
#![allow(clippy::float_arithmetic, clippy::disallowed_types)]

pub(crate) mod readable;

use crate::RangeError;
use crate::format::{Format, Halves, Quantity};

pub(crate) fn to_f64<Q: Quantity<N>, const N: usize>(quantity: Q) -> [f64; N] {
    let step = Q::FORMAT.written_unit as f64 / (1u64 << Q::FORMAT.bits) as f64;
    quantity.to_wide().map(|raw| raw as f64 * step)
}

pub(crate) fn from_f64<Q: Quantity<N>, const N: usize>(values: [f64; N]) -> Result<Q, RangeError> {
    let mut raw = [0; N];
    for (raw, value) in raw.iter_mut().zip(values) {
        *raw = nearest(value, Q::FORMAT)?;
    }
    Q::from_written(raw)
}

fn nearest(value: f64, format: &'static Format) -> Result<i128, RangeError> {
    if !value.is_finite() {
        return Err(RangeError::new(format));
    }
    format.nearest(Halves { negative: value < 0.0, count: (value.abs() * (2u64 << format.bits) as f64) as u128 })
}

/// The float methods of a quantity, given how its floats are gathered into an array and taken out again.
macro_rules! conversions {
    ($name:ident, $f64:ty, $f32:ty, |$value:ident| $gather:expr, |$array:ident| $take:expr) => {
        #[allow(clippy::disallowed_types)]
        impl $name {
            /// The value in real units (degrees, for an angle). Exact, unless a raw integer needs more than 53 bits.
            #[inline]
            pub fn to_f64(self) -> $f64 {
                let $array = $crate::float::to_f64(self);
                $take
            }

            /// The value in real units (degrees, for an angle), rounded for drawing.
            #[inline]
            pub fn to_f32(self) -> $f32 {
                let $array = $crate::float::to_f64(self).map(|value| value as f32);
                $take
            }

            /// The nearest value to real units (degrees, for an angle). Refuses NaN and what is out of range.
            ///
            /// The conversion is the same on every machine, but the float arithmetic that led to it may not be.
            pub fn from_f64($value: $f64) -> Result<Self, $crate::RangeError> {
                $crate::float::from_f64($gather)
            }

            /// As [`from_f64`](Self::from_f64).
            pub fn from_f32($value: $f32) -> Result<Self, $crate::RangeError> {
                $crate::float::from_f64($gather.map(f64::from))
            }
        }
    };
}

macro_rules! scalar_conversions {
    ($name:ident) => {
        $crate::float::conversions!($name, f64, f32, |value| [value], |array| array[0]);
    };
}

macro_rules! vector_conversions {
    ($name:ident) => {
        $crate::float::conversions!($name, [f64; 2], [f32; 2], |value| value, |array| array);
    };
}

pub(crate) use {conversions, scalar_conversions, vector_conversions};
