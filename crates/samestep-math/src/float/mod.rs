//! The edge where floats come in and go out. No other module uses one.
//!
//! A float is scaled by a power of two, which is exact, and then rounded as integers are. So the same float gives the
//! same quantity on every machine.
#![allow(clippy::float_arithmetic, clippy::disallowed_types)]

#[cfg(any(feature = "glam", feature = "mint"))]
mod interop;
pub(crate) mod readable;

use crate::format::{Halves, Quantity};
use crate::{Angle, AngleDelta, PixelScale, RangeError};

pub(crate) fn to_f64<Q: Quantity<N>, const N: usize>(quantity: Q) -> [f64; N] {
    let step = Q::FORMAT.written_unit as f64 / (1u64 << Q::FORMAT.bits) as f64;
    quantity.to_wide().map(|raw| raw as f64 * step)
}

#[inline]
pub(crate) fn from_f64<Q: Quantity<N>, const N: usize>(values: [f64; N]) -> Result<Q, RangeError> {
    if values.iter().any(|value| value.is_nan()) {
        return Err(RangeError::new(Q::FORMAT));
    }
    let halves_in_one = (2u64 << Q::FORMAT.bits) as f64;
    let mut halves = [Halves { negative: false, count: 0 }; N];
    for (halves, value) in halves.iter_mut().zip(values) {
        // Converting to 64 bits takes one instruction, and to 128 a call.
        let exact = value.abs() * halves_in_one;
        let count = if exact < i64::MAX as f64 { exact as i64 as u128 } else { exact as u128 };
        *halves = Halves { negative: value < 0.0, count };
    }
    Q::try_from_halves(halves)
}

pub(crate) fn to_pixels<Q: Quantity<N>, const N: usize>(quantity: Q, scale: PixelScale) -> [f32; N] {
    to_f64(quantity).map(|metres| (metres * scale.to_f64()) as f32)
}

pub(crate) fn from_pixels<Q: Quantity<N>, const N: usize>(
    pixels: [f32; N],
    scale: PixelScale,
) -> Result<Q, RangeError> {
    from_f64(pixels.map(|pixels| f64::from(pixels) / scale.to_f64()))
}

macro_rules! conversions {
    ($shape:ident $name:ident) => {
        #[allow(clippy::disallowed_types)]
        impl $name {
            /// The value in real units (degrees, for an angle). Exact, unless a raw integer needs more than 53 bits.
            #[inline]
            pub fn to_f64(self) -> $crate::define::shape!($shape of f64) {
                $crate::define::shape!($shape from array $crate::float::to_f64(self))
            }

            /// The value in real units (degrees, for an angle), rounded for drawing.
            #[inline]
            pub fn to_f32(self) -> $crate::define::shape!($shape of f32) {
                $crate::define::shape!($shape from array $crate::float::to_f64(self).map(|value| value as f32))
            }

            /// The nearest value to real units (degrees, for an angle). Refuses NaN and what is out of range.
            ///
            /// The conversion is the same on every machine, but the float arithmetic that led to it may not be.
            #[inline]
            pub fn from_f64(value: $crate::define::shape!($shape of f64)) -> Result<Self, $crate::RangeError> {
                $crate::float::from_f64($crate::define::shape!($shape into array value))
            }

            /// As [`from_f64`](Self::from_f64).
            pub fn from_f32(value: $crate::define::shape!($shape of f32)) -> Result<Self, $crate::RangeError> {
                $crate::float::from_f64($crate::define::shape!($shape into array value).map(f64::from))
            }
        }
    };
}

macro_rules! pixel_conversions {
    ($shape:ident $name:ident) => {
        #[allow(clippy::disallowed_types)]
        impl $name {
            /// The value in pixels (a second, or a second squared), for drawing.
            #[inline]
            pub fn to_pixels_f32(self, scale: $crate::PixelScale) -> $crate::define::shape!($shape of f32) {
                $crate::define::shape!($shape from array $crate::float::to_pixels(self, scale))
            }

            /// The nearest value to pixels (a second, or a second squared). Refuses NaN and what is out of range.
            pub fn from_pixels_f32(
                pixels: $crate::define::shape!($shape of f32),
                scale: $crate::PixelScale,
            ) -> Result<Self, $crate::RangeError> {
                $crate::float::from_pixels($crate::define::shape!($shape into array pixels), scale)
            }
        }
    };
}

pub(crate) use {conversions, pixel_conversions};

macro_rules! radians {
    ($($name:ident),+) => {$(
        impl $name {
            /// The angle in radians, from -π to π.
            #[inline]
            pub fn to_radians_f64(self) -> f64 {
                self.to_f64() * RADIANS_PER_DEGREE
            }

            /// The angle in radians, from -π to π, rounded for drawing.
            #[inline]
            pub fn to_radians_f32(self) -> f32 {
                self.to_radians_f64() as f32
            }

            /// The nearest angle to radians. Refuses NaN and what is out of range.
            pub fn from_radians_f64(radians: f64) -> Result<Self, RangeError> {
                Self::from_f64(radians / RADIANS_PER_DEGREE)
            }

            /// As [`from_radians_f64`](Self::from_radians_f64). The `f32` nearest to π counts as exactly half a turn.
            pub fn from_radians_f32(radians: f32) -> Result<Self, RangeError> {
                Self::from_f64(f64::from(radians) * 180.0 / f64::from(core::f32::consts::PI))
            }
        }
    )+};
}

/// Used in place of `to_degrees`, whose last bit the standard library leaves free to differ between platforms.
const RADIANS_PER_DEGREE: f64 = core::f64::consts::PI / 180.0;

radians!(Angle, AngleDelta);
