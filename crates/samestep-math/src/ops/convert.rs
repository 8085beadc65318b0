//! Changes of type that keep the number.

use super::product;
use crate::format::Quantity;
use crate::*;

/// Conversions that lose nothing.
macro_rules! widen {
    ($($from:ident => $to:ident),+) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                Self::from_wide(value.to_wide())
            }
        }
    )+};
}

/// Conversions to a narrower range of the same scale.
macro_rules! narrow {
    ($($from:ident => $to:ident),+) => {$(
        impl TryFrom<$from> for $to {
            type Error = RangeError;

            #[inline]
            fn try_from(value: $from) -> Result<Self, RangeError> {
                for raw in value.to_wide() {
                    Self::FORMAT.check(raw)?;
                }
                Ok(Self::from_wide(value.to_wide()))
            }
        }
    )+};
}

widen!(Position => GeometryPoint, Position => RawVec2, RawVec2 => GeometryPoint, Fraction => SignedFraction);
widen!(ForceMagnitude => ForceComponent, ImpulseMagnitude => ImpulseComponent);
widen!(Angle => AngleDelta, AngleDelta => Angle);
narrow!(GeometryPoint => Position, RawVec2 => Position, GeometryPoint => RawVec2, SignedFraction => Fraction);
narrow!(ForceComponent => ForceMagnitude, ImpulseComponent => ImpulseMagnitude, Length => Distance, Distance => Length);

macro_rules! plain {
    ($($name:ident),+) => {$(
        impl $name {
            /// The number without its unit, rounded and saturated, for a formula that has no operator here.
            #[inline]
            pub fn to_scalar(self) -> Scalar {
                product(self, 1)
            }

            /// A plain number given this unit, rounded and saturated.
            #[inline]
            pub fn from_scalar(number: Scalar) -> Self {
                product(number, 1)
            }
        }
    )+};
}

plain!(Length, Distance, Speed, Acceleration, AngularVelocity, AngularAcceleration, Rate);
plain!(Mass, InverseMass, Inertia, Density, Restitution, Friction, Fraction, SignedFraction);
plain!(Torque, AngularImpulse, ForceComponent, ImpulseComponent, ForceMagnitude, ImpulseMagnitude);

impl From<i16> for Scalar {
    #[inline]
    fn from(whole: i16) -> Self {
        Self::from_raw(i32::from(whole) << Self::FRAC_BITS)
    }
}
