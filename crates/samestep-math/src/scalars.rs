//! The quantities of one component, apart from angles.

use fixed::types::{I2F30, I8F24, I16F16, I40F24, U2F30, U8F24, U16F16, U18F14, U34F30, U40F24};

use crate::define::{scalar, zero};
use crate::format::Quantity;
use crate::round;

scalar! {
    /// A size, such as a radius, in steps of 2^-16 m (about 15 µm).
    Length(U16F16, u32), 0, u32::MAX, Open, "0 to just under 65536 m"
}
scalar! {
    /// A signed distance along an axis, in steps of 2^-16 m.
    Distance(I16F16, i32), i32::MIN, i32::MAX, Open, "-32768 to just under 32768 m"
}
scalar! {
    /// A signed speed along an axis, in steps of 2^-24 m/s. Below 2^-11 m/s it moves nothing.
    Speed(I8F24, i32), i32::MIN, i32::MAX, Open, "-128 to just under 128 m/s"
}
scalar! {
    /// A signed acceleration along an axis, in steps of 2^-24 m/s². Below 2^-19 m/s² it changes no speed.
    Acceleration(I8F24, i32), i32::MIN, i32::MAX, Open, "-128 to just under 128 m/s²"
}
scalar! {
    /// A counter-clockwise rate of turn, in steps of 2^-24 rad/s. One step already turns a body.
    AngularVelocity(I8F24, i32), i32::MIN, i32::MAX, Open, "-128 to just under 128 rad/s"
}
scalar! {
    /// A change of [`AngularVelocity`], in steps of 2^-24 rad/s². Below 2^-19 rad/s² it changes nothing.
    AngularAcceleration(I8F24, i32), i32::MIN, i32::MAX, Open, "-128 to just under 128 rad/s²"
}
scalar! {
    /// A mass, in steps of 2^-14 kg (about 0.06 g). Never zero.
    Mass(U18F14, u32), 1, u32::MAX, Open, "0.00006 to just under 262144 kg"
}
scalar! {
    /// One over a [`Mass`], in steps of 2^-24 per kg. Zero stands for a body that nothing can move.
    InverseMass(U8F24, u32), 0, u32::MAX, Open, "0 to just under 256 per kg"
}
scalar! {
    /// A moment of inertia, in steps of 2^-30 kg·m².
    Inertia(U34F30, u64), 0, u64::MAX, Open, "0 to just under 17179869184 kg·m²"
}
scalar! {
    /// Mass for each unit of area, in steps of 2^-24 kg/m².
    Density(U40F24, u64), 0, 1_000_000_000 << 24, Closed, "0 to 1000000000 kg/m²"
}
scalar! {
    /// A counter-clockwise torque, in steps of 2^-24 N·m.
    Torque(I40F24, i64), i64::MIN, i64::MAX, Open, "-549755813888 to just under 549755813888 N·m"
}
scalar! {
    /// A counter-clockwise angular impulse, in steps of 2^-24 N·m·s.
    AngularImpulse(I40F24, i64), i64::MIN, i64::MAX, Open, "-549755813888 to just under 549755813888 N·m·s"
}
scalar! {
    /// A signed force along an axis, in steps of 2^-24 N.
    ForceComponent(I40F24, i64), i64::MIN, i64::MAX, Open, "-549755813888 to just under 549755813888 N"
}
scalar! {
    /// A signed impulse along an axis, in steps of 2^-24 N·s.
    ImpulseComponent(I40F24, i64), i64::MIN, i64::MAX, Open, "-549755813888 to just under 549755813888 N·s"
}
scalar! {
    /// The size of a force, such as a motor's limit, in steps of 2^-24 N.
    ForceMagnitude(I40F24, i64), 0, i64::MAX, Open, "0 to just under 549755813888 N"
}
scalar! {
    /// The size of an impulse, such as that of a hit, in steps of 2^-24 N·s.
    ImpulseMagnitude(I40F24, i64), 0, i64::MAX, Open, "0 to just under 549755813888 N·s"
}
scalar! {
    /// The share of its approach speed with which a body bounces back, in steps of 2^-16.
    Restitution(U16F16, u32), 0, 1 << 16, Closed, "0 to 1"
}
scalar! {
    /// A coefficient of friction, in steps of 2^-16.
    Friction(U16F16, u32), 0, 16 << 16, Closed, "0 to 16"
}
scalar! {
    /// A plain number, such as a gravity scale, in steps of 2^-16.
    Scalar(I16F16, i32), i32::MIN, i32::MAX, Open, "-32768 to just under 32768"
}
scalar! {
    /// Something per second, such as damping or a spring's frequency, in steps of 2^-16.
    Rate(U16F16, u32), 0, u32::MAX, Open, "0 to just under 65536 per second"
}
scalar! {
    /// A part of a whole, such as the way along a ray, in steps of 2^-30.
    Fraction(U2F30, u32), 0, 1 << 30, Closed, "0 to 1"
}
scalar! {
    /// A sine, a cosine or a component of a [`UnitVec2`](crate::UnitVec2), in steps of 2^-30.
    SignedFraction(I2F30, i32), -(1 << 30), 1 << 30, Closed, "-1 to 1"
}

zero!(Length, Distance, Speed, Acceleration, AngularVelocity, AngularAcceleration, InverseMass, Inertia, Density);
zero!(Torque, AngularImpulse, ForceComponent, ImpulseComponent, ForceMagnitude, ImpulseMagnitude);
zero!(Restitution, Friction, Scalar, Rate, Fraction, SignedFraction);

macro_rules! one {
    ($($name:ident),+) => {$(
        impl $name {
            /// Exactly 1.
            pub const ONE: Self = Self::from_raw(1 << Self::FRAC_BITS);
        }
    )+};
}

one!(Scalar, Fraction, SignedFraction, Restitution, Friction, Density);

impl Mass {
    /// One over this mass. It saturates for masses up to 2^-8 kg.
    #[inline]
    pub const fn inverse(self) -> InverseMass {
        let inverse = round::div(1 << (Self::FRAC_BITS + InverseMass::FRAC_BITS), self.raw() as i64);
        InverseMass::from_raw(InverseMass::FORMAT.saturate(inverse as i128) as u32)
    }
}

impl Scalar {
    /// The nearest value to the square root, or `None` for a negative number.
    #[inline]
    pub const fn sqrt(self) -> Option<Self> {
        if self.raw() < 0 {
            return None;
        }
        Some(Self::from_raw(round::sqrt((self.raw() as u64) << Self::FRAC_BITS) as i32))
    }

    /// The nearest whole number, ties away from zero.
    #[inline]
    pub const fn round_to_int(self) -> i32 {
        round::shift(self.raw() as i64, Self::FRAC_BITS) as i32
    }
}

impl Fraction {
    /// One half.
    pub const HALF: Self = Self::from_raw(1 << (Self::FRAC_BITS - 1));

    /// `part / whole`, such as the ticks gone of an animation's length. It stops at 1, and `0 / 0` is 0.
    #[inline]
    pub const fn of(part: u32, whole: u32) -> Self {
        let ratio = round::div((part as i64) << Self::FRAC_BITS, whole as i64);
        Self::from_raw(Self::FORMAT.saturate(ratio as i128) as u32)
    }
}
