//! Products of quantities of different kinds, and what they come to over time.

use fixed::types::I4F60;

use super::{Factor, operator, product, quotient};
use crate::format::Quantity;
use crate::trig::TURNS_PER_RADIAN;
use crate::*;

/// A tick is 2^-6 s.
const TICK_BITS: u32 = 6;

/// `a × b = c` in either order, and `c / b = a`.
macro_rules! law {
    ($($a:ident * $b:ident = $c:ident;)+) => {$(
        operator!($a * $b => $c);
        operator!(commute $a * $b);
        operator!($c / $b => $a);
    )+};
}

law! {
    LinearAcceleration * Mass = Force;
    LinearVelocity * Mass = Impulse;
    Acceleration * Mass = ForceComponent;
    Speed * Mass = ImpulseComponent;
    Force * InverseMass = LinearAcceleration;
    Impulse * InverseMass = LinearVelocity;
    AngularAcceleration * Inertia = Torque;
    AngularVelocity * Inertia = AngularImpulse;
    AngularVelocity * Length = Speed;
    ForceComponent * Length = Torque;
    RawVec2 * Rate = LinearVelocity;
    Distance * Rate = Speed;
    LinearVelocity * Rate = LinearAcceleration;
    Speed * Rate = Acceleration;
    AngularVelocity * Rate = AngularAcceleration;
}

#[inline]
fn seconds(ticks: u32) -> Factor {
    Factor { raw: ticks.into(), bits: TICK_BITS }
}

macro_rules! over_time {
    ($($rate:ident => $amount:ident),+) => {$(
        impl $rate {
            /// What this comes to over a number of ticks of 1/64 s, rounded once.
            #[inline]
            pub fn over_ticks(self, ticks: u32) -> $amount {
                product(self, seconds(ticks))
            }
        }

        impl $amount {
            /// The steady rate that comes to this in a number of ticks of 1/64 s. With no ticks it saturates.
            #[inline]
            pub fn in_ticks(self, ticks: u32) -> $rate {
                quotient(self, seconds(ticks))
            }
        }
    )+};
}

over_time!(LinearVelocity => RawVec2, LinearAcceleration => LinearVelocity, Force => Impulse);
over_time!(Speed => Distance, Acceleration => Speed, ForceComponent => ImpulseComponent);
over_time!(AngularAcceleration => AngularVelocity, Torque => AngularImpulse);

impl AngularVelocity {
    /// The turn made over a number of ticks of 1/64 s. It saturates at half a turn, which one tick cannot reach.
    #[inline]
    pub fn over_ticks(self, ticks: u32) -> AngleDelta {
        product(self, Factor { raw: TURNS_PER_RADIAN * i128::from(ticks), bits: 64 + TICK_BITS })
    }
}

impl AngleDelta {
    /// The steady spin that makes this turn in a number of ticks of 1/64 s. With no ticks it saturates.
    #[inline]
    pub fn in_ticks(self, ticks: u32) -> AngularVelocity {
        let radians = i128::from(self.raw()) * i128::from(I4F60::TAU.to_bits());
        let excess_bits = Self::FRAC_BITS + I4F60::FRAC_NBITS - TICK_BITS - AngularVelocity::FRAC_BITS;
        AngularVelocity::saturating(|_| round::div_wide(radians, i128::from(ticks) << excess_bits))
    }
}
