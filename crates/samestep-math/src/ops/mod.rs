//! Arithmetic for games' own logic. Every result is exact in wide integers, then rounded once and saturated.

mod convert;
mod linear;
mod mechanics;
mod plane;

use crate::format::Quantity;
use crate::round;

/// A number with `bits` fractional bits, which multiplies or divides a quantity.
#[derive(Clone, Copy)]
struct Factor {
    raw: i128,
    bits: u32,
}

impl<Q: Quantity<1>> From<Q> for Factor {
    #[inline]
    fn from(quantity: Q) -> Self {
        Self { raw: quantity.to_wide()[0], bits: Q::FORMAT.bits }
    }
}

impl From<i32> for Factor {
    #[inline]
    fn from(whole: i32) -> Self {
        Self { raw: whole.into(), bits: 0 }
    }
}

#[inline]
fn sum<A: Quantity<N>, B: Quantity<N>, C: Quantity<N>, const N: usize>(a: A, b: B) -> C {
    C::saturating(|axis| a.to_wide()[axis] + b.to_wide()[axis])
}

#[inline]
fn difference<A: Quantity<N>, B: Quantity<N>, C: Quantity<N>, const N: usize>(a: A, b: B) -> C {
    C::saturating(|axis| a.to_wide()[axis] - b.to_wide()[axis])
}

#[inline]
fn product<A: Quantity<N>, C: Quantity<N>, const N: usize>(a: A, factor: impl Into<Factor>) -> C {
    let Factor { raw, bits } = factor.into();
    C::saturating(|axis| rescale(a.to_wide()[axis] * raw, A::FORMAT.bits + bits, C::FORMAT.bits))
}

#[inline]
fn quotient<A: Quantity<N>, C: Quantity<N>, const N: usize>(a: A, divisor: impl Into<Factor>) -> C {
    let Factor { raw, bits } = divisor.into();
    C::saturating(|axis| round::div_wide(a.to_wide()[axis] << (C::FORMAT.bits + bits), raw << A::FORMAT.bits))
}

/// Changes the number of fractional bits.
#[inline]
fn rescale(raw: i128, from: u32, to: u32) -> i128 {
    round::shift_wide(raw << to.saturating_sub(from), from.saturating_sub(to))
}

/// One operator between two types. With `=` after the sign, its assigning form too.
macro_rules! operator {
    ($a:ident + $b:ident => $c:ident) => { $crate::ops::operator!(@ Add add sum $a $b $c); };
    ($a:ident - $b:ident => $c:ident) => { $crate::ops::operator!(@ Sub sub difference $a $b $c); };
    ($a:ident * $b:ident => $c:ident) => { $crate::ops::operator!(@ Mul mul product $a $b $c); };
    ($a:ident / $b:ident => $c:ident) => { $crate::ops::operator!(@ Div div quotient $a $b $c); };
    ($a:ident += $b:ident) => { $crate::ops::operator!(@assign AddAssign add_assign $a + $b); };
    ($a:ident -= $b:ident) => { $crate::ops::operator!(@assign SubAssign sub_assign $a - $b); };
    ($a:ident *= $b:ident) => { $crate::ops::operator!(@assign MulAssign mul_assign $a * $b); };
    ($a:ident /= $b:ident) => { $crate::ops::operator!(@assign DivAssign div_assign $a / $b); };
    (commute $a:ident * $b:ident) => {
        impl core::ops::Mul<$a> for $b {
            type Output = <$a as core::ops::Mul<$b>>::Output;

            #[inline]
            fn mul(self, other: $a) -> Self::Output {
                other * self
            }
        }
    };
    (negate $a:ident) => {
        impl core::ops::Neg for $a {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                $crate::ops::difference(Self::ZERO, self)
            }
        }
    };
    (@ $trait:ident $method:ident $function:ident $a:ident $b:ident $c:ident) => {
        impl core::ops::$trait<$b> for $a {
            type Output = $c;

            #[inline]
            fn $method(self, other: $b) -> $c {
                $crate::ops::$function(self, other)
            }
        }
    };
    (@assign $trait:ident $method:ident $a:ident $sign:tt $b:ident) => {
        $crate::ops::operator!($a $sign $b => $a);

        impl core::ops::$trait<$b> for $a {
            #[inline]
            fn $method(&mut self, other: $b) {
                *self = *self $sign other;
            }
        }
    };
}

use operator;
