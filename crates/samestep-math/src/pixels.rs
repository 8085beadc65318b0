//! Whole pixels to metres and back, in integers.

use fixed::types::U16F16;

use crate::define::{scalar, shape};
use crate::format::{Halves, Quantity};
use crate::*;

scalar! {
    /// How many pixels make a metre, in steps of 2^-16.
    ///
    /// Every length, speed and acceleration has `from_pixels` and `to_pixels`, which take a scale. They change only
    /// the unit: y still points up.
    ///
    /// ```
    /// use samestep_math::{LinearAcceleration, PixelScale, q};
    ///
    /// const SCALE: PixelScale = q!(32);
    /// assert_eq!(LinearAcceleration::from_pixels([0, -960], SCALE), Ok(q!(0, -30)));
    /// ```
    PixelScale(U16F16, u32), 1, u32::MAX, Open, "0.00002 to just under 65536 pixels per metre"
}

fn from_pixels<Q: Quantity<N>, const N: usize>(pixels: [i32; N], scale: PixelScale) -> Result<Q, RangeError> {
    Q::try_from_halves(pixels.map(|pixels| {
        let scaled = u128::from(pixels.unsigned_abs()) << (Q::FORMAT.bits + 1 + PixelScale::FRAC_BITS);
        Halves { negative: pixels < 0, count: scaled / u128::from(scale.raw()) }
    }))
}

fn to_pixels<Q: Quantity<N>, const N: usize>(quantity: Q, scale: PixelScale) -> [i32; N] {
    let bits = Q::FORMAT.bits + PixelScale::FRAC_BITS;
    quantity.to_wide().map(|raw| round::saturate(round::shift_wide(raw * i128::from(scale.raw()), bits) as i64))
}

macro_rules! pixels {
    ($shape:ident: $($name:ident),+) => {$(
        impl $name {
            /// The nearest value to whole pixels (a second, or a second squared), if it is in the range.
            pub fn from_pixels(pixels: shape!($shape of i32), scale: PixelScale) -> Result<Self, RangeError> {
                from_pixels(shape!($shape into array pixels), scale)
            }

            /// The nearest whole number of pixels (a second, or a second squared).
            #[inline]
            pub fn to_pixels(self, scale: PixelScale) -> shape!($shape of i32) {
                shape!($shape from array to_pixels(self, scale))
            }
        }

        crate::float::pixel_conversions!($shape $name);
    )+};
}

pixels!(scalar: Length, Distance, Speed, Acceleration);
pixels!(vector: Position, RawVec2, GeometryPoint, LinearVelocity, LinearAcceleration);
