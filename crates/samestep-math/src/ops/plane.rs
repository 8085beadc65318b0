//! Lengths, directions and turns of vectors.

use super::{Factor, operator, product, rescale};
use crate::format::Quantity;
use crate::*;

/// Takes components of up to 64 bits with their sign.
#[inline]
fn length_squared([x, y]: [i128; 2]) -> u128 {
    x.unsigned_abs().pow(2) + y.unsigned_abs().pow(2)
}

#[inline]
fn length<L: Quantity<1>>(raw: [i128; 2]) -> L {
    L::saturating(|_| round::sqrt_wide(length_squared(raw)) as i128)
}

/// Rounds towards zero, unlike everything else, because a limit must never be passed.
fn clamp_length<V: Quantity<2>>(vector: V, max: impl Into<Factor>) -> V {
    let (raw, max) = (vector.to_wide(), max.into().raw.max(0));
    let squared = length_squared(raw);
    if squared <= max.unsigned_abs().pow(2) {
        return vector;
    }
    let length = (squared - 1).isqrt() as i128 + 1;
    V::saturating(|axis| raw[axis] * max / length)
}

#[inline]
fn along([x, y]: [i128; 2], [cos, sin]: [i128; 2]) -> i128 {
    rescale(x * cos + y * sin, UnitVec2::FRAC_BITS, 0)
}

#[inline]
fn rotate<V: Quantity<2>>(rotation: Rotation, vector: V) -> V {
    let [cos, sin] = rotation.x_axis().to_wide();
    V::saturating(|axis| along(vector.to_wide(), [[cos, -sin], [sin, cos]][axis]))
}

macro_rules! plane {
    ($name:ident, $part:ident, $length:ident) => {
        operator!(negate $name);
        operator!(UnitVec2 * $part => $name);
        operator!(commute UnitVec2 * $part);

        impl $name {
            /// The length, which saturates like any other result.
            #[inline]
            pub fn length(self) -> $length {
                length(self.to_wide())
            }

            /// The direction, or `None` for the zero vector.
            #[inline]
            pub const fn normalize(self) -> Option<UnitVec2> {
                UnitVec2::normalize([self.raw()[0] as i64, self.raw()[1] as i64])
            }

            /// The angle from the x axis, or 0 for the zero vector.
            pub fn angle(self) -> Angle {
                Angle::atan2(self.raw()[1].into(), self.raw()[0].into())
            }

            /// The signed component in a direction.
            #[inline]
            pub fn along(self, direction: UnitVec2) -> $part {
                $part::saturating(|_| along(self.to_wide(), direction.to_wide()))
            }

            /// This vector turned a quarter turn counter-clockwise.
            #[inline]
            #[must_use]
            pub fn perp(self) -> Self {
                let [x, y] = self.to_wide();
                Self::saturating(|axis| [-y, x][axis])
            }

            /// This vector, shortened if need be so that it is no longer than `max`.
            #[must_use]
            pub fn clamp_length(self, max: $length) -> Self {
                clamp_length(self, max)
            }
        }

        impl core::ops::Mul<$name> for Rotation {
            type Output = $name;

            #[inline]
            fn mul(self, vector: $name) -> $name {
                rotate(self, vector)
            }
        }
    };
}

plane!(RawVec2, Distance, Length);
plane!(LinearVelocity, Speed, Speed);
plane!(LinearAcceleration, Acceleration, Acceleration);
plane!(Force, ForceComponent, ForceMagnitude);
plane!(Impulse, ImpulseComponent, ImpulseMagnitude);

operator!(UnitVec2 * Length => RawVec2);
operator!(UnitVec2 * ForceMagnitude => Force);
operator!(UnitVec2 * ImpulseMagnitude => Impulse);
operator!(commute UnitVec2 * Length);
operator!(commute UnitVec2 * ForceMagnitude);
operator!(commute UnitVec2 * ImpulseMagnitude);

/// Normalises again where rounding calls for it, so turning a direction many times does not change its length.
impl core::ops::Mul<UnitVec2> for Rotation {
    type Output = UnitVec2;

    #[inline]
    fn mul(self, direction: UnitVec2) -> UnitVec2 {
        UnitVec2::keep_or_normalize(self.rotate_raw(direction.raw()).map(i64::from)).unwrap_or(direction)
    }
}

macro_rules! point {
    ($($name:ident),+) => {$(
        impl $name {
            /// The straight-line distance to `other`.
            #[inline]
            pub fn distance(self, other: Self) -> Length {
                length(core::array::from_fn(|axis| other.to_wide()[axis] - self.to_wide()[axis]))
            }
        }
    )+};
}

point!(Position, GeometryPoint);

impl AngularVelocity {
    /// The velocity that this spin gives a point at `lever` from its centre.
    #[inline]
    pub fn velocity_at(self, lever: RawVec2) -> LinearVelocity {
        product(lever.perp(), self)
    }
}

#[inline]
fn moment<V: Quantity<2>, M: Quantity<1>>(lever: RawVec2, vector: V) -> M {
    let ([run, rise], [x, y]) = (lever.to_wide(), vector.to_wide());
    M::saturating(|_| rescale(run * y - rise * x, RawVec2::FRAC_BITS + V::FORMAT.bits, M::FORMAT.bits))
}

impl Force {
    /// The torque of this force when it acts at `lever` from the centre.
    #[inline]
    pub fn moment(self, lever: RawVec2) -> Torque {
        moment(lever, self)
    }
}

impl Impulse {
    /// The angular impulse of this impulse when it acts at `lever` from the centre.
    #[inline]
    pub fn moment(self, lever: RawVec2) -> AngularImpulse {
        moment(lever, self)
    }
}
