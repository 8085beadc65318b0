//! Conversions to the vectors of `glam` and `mint` with `From`, and back with `TryFrom`.

use crate::*;

macro_rules! convert {
    ($other:ty, $to:ident, $from:ident: $($name:ident),+) => {$(
        impl From<$name> for $other {
            #[inline]
            fn from(vector: $name) -> Self {
                vector.$to().into()
            }
        }

        impl TryFrom<$other> for $name {
            type Error = RangeError;

            fn try_from(vector: $other) -> Result<Self, RangeError> {
                Self::$from(vector.into())
            }
        }
    )+};
    ($other:ty, $to:ident, $from:ident) => {
        convert!($other, $to, $from: Position, GeometryPoint, RawVec2, UnitVec2);
        convert!($other, $to, $from: LinearVelocity, LinearAcceleration, Force, Impulse);
    };
}

#[cfg(feature = "glam")]
const _: () = {
    convert!(glam::Vec2, to_f32, from_f32);
    convert!(glam::DVec2, to_f64, from_f64);
};

#[cfg(feature = "mint")]
const _: () = {
    convert!(mint::Vector2<f32>, to_f32, from_f32);
    convert!(mint::Vector2<f64>, to_f64, from_f64);
    convert!(mint::Point2<f32>, to_f32, from_f32: Position, GeometryPoint);
    convert!(mint::Point2<f64>, to_f64, from_f64: Position, GeometryPoint);
};
