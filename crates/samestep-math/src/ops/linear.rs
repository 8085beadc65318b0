//! Adding, scaling and blending quantities of one kind.

use super::{difference, operator, rescale};
use crate::format::Quantity;
use crate::*;

/// `from + (to - from) × t`. Only the difference is rounded, so the result is the same anywhere in the world.
#[inline]
fn lerp<Q: Quantity<N>, const N: usize>(from: Q, to: Q, t: Fraction) -> Q {
    let (from, to) = (from.to_wide(), to.to_wide());
    Q::from_wide(core::array::from_fn(|axis| from[axis] + part(to[axis] - from[axis], t)))
}

#[inline]
fn part(raw: i128, t: Fraction) -> i128 {
    rescale(raw * i128::from(t.raw()), Fraction::FRAC_BITS, 0)
}

fn total<Q: Quantity<N>, const N: usize>(terms: impl Iterator<Item = Q>) -> Q {
    let total = terms.fold([0; N], |total, term| core::array::from_fn(|axis| total[axis] + term.to_wide()[axis]));
    Q::saturating(|axis| total[axis])
}

macro_rules! blend {
    ($($name:ident),+) => {$(
        impl $name {
            /// The value `t` of the way from this one to `other`. Both ends are exact.
            #[inline]
            #[must_use]
            pub fn lerp(self, other: Self, t: Fraction) -> Self {
                lerp(self, other, t)
            }
        }
    )+};
}

macro_rules! add {
    ($($name:ident),+) => {$(
        blend!($name);
        operator!($name += $name);
        operator!($name -= $name);

        /// Saturates once, at the end, so the order of the terms does not matter.
        impl core::iter::Sum for $name {
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                total(terms)
            }
        }
    )+};
}

/// Multiplying and dividing by plain numbers.
macro_rules! scale {
    ($name:ident by $($factor:ident),+) => {
        $(
            operator!($name *= $factor);
            operator!(commute $name * $factor);
        )+
        operator!($name /= Scalar);
        operator!($name /= i32);
    };
    ($($name:ident),+) => {$(
        add!($name);
        scale!($name by Scalar, Fraction, SignedFraction, i32);
    )+};
}

/// Scalars that have a unit, whose ratio therefore has none.
macro_rules! measure {
    ($($name:ident),+) => {$(
        scale!($name);
        operator!($name / $name => Scalar);
    )+};
}

macro_rules! signed {
    ($($name:ident),+) => {$(
        operator!(negate $name);

        impl $name {
            /// The value without its sign. The negative extreme saturates.
            #[inline]
            #[must_use]
            pub fn abs(self) -> Self {
                self.max(-self)
            }

            /// -1, 0 or 1, by the value's sign.
            #[inline]
            pub const fn signum(self) -> i32 {
                self.raw().signum() as i32
            }

            /// This value moved towards `target` by at most `step`, never past it. A negative step moves nothing.
            #[inline]
            #[must_use]
            pub fn move_towards(self, target: Self, step: Self) -> Self {
                let ([from], [target], [step]) = (self.to_wide(), target.to_wide(), step.max(Self::ZERO).to_wide());
                Self::from_wide([target.clamp(from - step, from + step)])
            }
        }
    )+};
}

measure!(Length, Distance, Speed, Acceleration, AngleDelta, AngularVelocity, AngularAcceleration, Rate);
measure!(Mass, InverseMass, Inertia, Density, Restitution, Friction);
measure!(Torque, AngularImpulse, ForceComponent, ImpulseComponent, ForceMagnitude, ImpulseMagnitude);
scale!(RawVec2, LinearVelocity, LinearAcceleration, Force, Impulse);
signed!(Distance, Speed, Acceleration, AngleDelta, AngularVelocity, AngularAcceleration, Scalar, SignedFraction);
signed!(Torque, AngularImpulse, ForceComponent, ImpulseComponent);

add!(Scalar, Fraction, SignedFraction);
scale!(Scalar by Fraction, SignedFraction, i32);
operator!(Scalar *= Scalar);
operator!(Fraction *= Fraction);
operator!(SignedFraction *= SignedFraction);

// Points and orientations do not add to each other. Their differences do.
blend!(Position, GeometryPoint);
operator!(Position += RawVec2);
operator!(Position -= RawVec2);
operator!(Position - Position => RawVec2);
operator!(GeometryPoint += RawVec2);
operator!(GeometryPoint -= RawVec2);
operator!(GeometryPoint - GeometryPoint => RawVec2);
operator!(Angle += AngleDelta);
operator!(Angle -= AngleDelta);
operator!(negate Angle);

/// The shortest way from `other` to this angle. Half a turn, which has no shorter side, is -180°.
impl core::ops::Sub for Angle {
    type Output = AngleDelta;

    #[inline]
    fn sub(self, other: Self) -> AngleDelta {
        difference::<_, _, Self, 1>(self, other).into()
    }
}

impl Angle {
    /// The angle `t` of the shortest way from this one to `other`. Both ends are exact.
    #[inline]
    #[must_use]
    pub fn lerp(self, other: Self, t: Fraction) -> Self {
        self + AngleDelta::ZERO.lerp(other - self, t)
    }

    /// This angle turned the shortest way towards `target` by at most `step`, never past it.
    #[inline]
    #[must_use]
    pub fn move_towards(self, target: Self, step: AngleDelta) -> Self {
        self + AngleDelta::ZERO.move_towards(target - self, step)
    }
}
