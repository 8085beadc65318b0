//! Directions.

use crate::define::{describe, vector_forms};
use crate::format::{Format, Quantity};
use crate::text::parse::literal;
use crate::{Angle, RangeError, SignedFraction, round};

const ONE: i32 = SignedFraction::ONE.raw();
const WRITTEN_MAX: i128 = 1_000_000_000 << 30;

/// The rule for raw components, which are stored as they are and so must already have unit length.
const STORED: &Format = describe!(UnitVec2, 30, 1, -ONE, ONE, Closed, "of length 1");

/// A direction: a vector of length 1, in steps of 2^-30.
///
/// Text, literals and floats may have any length but zero: they are rounded to those steps, then normalised.
///
/// ```
/// use samestep_math::{UnitVec2, q};
///
/// let aim: UnitVec2 = q!(3, 4);
/// assert_eq!(format!("{aim:.3}"), "[0.600, 0.800]");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct UnitVec2([i32; 2]);

impl Quantity<2> for UnitVec2 {
    const FORMAT: &'static Format = describe!(
        UnitVec2,
        SignedFraction::FRAC_BITS,
        1,
        -WRITTEN_MAX,
        WRITTEN_MAX,
        Closed,
        "a direction other than [0, 0], from -1e9 to 1e9 on each axis"
    );

    #[inline]
    fn to_wide(self) -> [i128; 2] {
        [self.0[0].into(), self.0[1].into()]
    }

    #[inline]
    fn from_wide([x, y]: [i128; 2]) -> Self {
        Self([x as i32, y as i32])
    }

    fn from_written([x, y]: [i128; 2]) -> Result<Self, RangeError> {
        Self::keep_or_normalize([x as i64, y as i64]).ok_or(RangeError::new(Self::FORMAT))
    }
}

impl UnitVec2 {
    /// Right.
    pub const X: Self = Self([ONE, 0]);
    /// Up.
    pub const Y: Self = Self([0, ONE]);
    /// Left.
    pub const NEG_X: Self = Self([-ONE, 0]);
    /// Down.
    pub const NEG_Y: Self = Self([0, -ONE]);

    /// The direction of `(x, y)`, or `None` if both are zero.
    #[inline]
    pub const fn new(x: SignedFraction, y: SignedFraction) -> Option<Self> {
        Self::keep_or_normalize([x.raw() as i64, y.raw() as i64])
    }

    /// Stores Q30 components as they are. The caller sees to it that their length is 1.
    #[inline]
    pub const fn from_raw(raw: [i32; 2]) -> Self {
        Self(raw)
    }

    /// Stores Q30 components as they are, if their length is within 0.1% of 1.
    #[inline]
    pub const fn try_from_raw([x, y]: [i32; 2]) -> Result<Self, RangeError> {
        const SLACK: i32 = ONE / 1000;
        if length_is_within([x as i64, y as i64], ONE - SLACK, ONE + SLACK) {
            Ok(Self([x, y]))
        } else {
            Err(RangeError::new(STORED))
        }
    }

    /// The direction of two decimals. See also [`q!`](crate::q).
    ///
    /// # Panics
    /// If either text is not a number, or both are zero. In a constant, that is a compile error.
    #[track_caller]
    pub const fn lit(x: &str, y: &str) -> Self {
        Self::keep_or_normalize([literal(x, Self::FORMAT) as i64, literal(y, Self::FORMAT) as i64])
            .expect(Self::FORMAT.rule)
    }

    /// The direction of raw components of any scale, or `None` if both are zero.
    ///
    /// The result is never longer than 1, and each component is within 3 × 2^-30 of the truth. It is exact on the axes,
    /// and negating or swapping the components does just the same to it.
    #[inline]
    pub const fn normalize([x, y]: [i64; 2]) -> Option<Self> {
        let (run, rise) = (x.unsigned_abs(), y.unsigned_abs());
        if run | rise == 0 {
            return None;
        }
        if run == 0 || rise == 0 {
            return Some(Self([(x.signum() as i32) << 30, (y.signum() as i32) << 30]));
        }
        // The longer component gets 31 bits, the most for which the sum of squares fits.
        let spare = (run | rise).leading_zeros();
        let (run, rise) = ((run << spare) >> 33, (rise << spare) >> 33);
        // The length is rounded up and the quotients down, so that the result cannot be longer than 1.
        let length = (run * run + rise * rise - 1).isqrt() + 1;
        let (run, rise) = (((run << 30) / length) as i32, ((rise << 30) / length) as i32);
        Some(Self([if x < 0 { -run } else { run }, if y < 0 { -rise } else { rise }]))
    }

    /// Normalising twice can move the last bit, so what is already a unit vector is kept: text then reads back exactly.
    pub(crate) const fn keep_or_normalize([x, y]: [i64; 2]) -> Option<Self> {
        if length_is_within([x, y], ONE - 64, ONE) { Some(Self([x as i32, y as i32])) } else { Self::normalize([x, y]) }
    }

    /// This direction turned a quarter turn counter-clockwise.
    #[inline]
    #[must_use]
    pub const fn perp(self) -> Self {
        Self([self.0[1].saturating_neg(), self.0[0]])
    }

    /// The angle from the x axis.
    pub fn angle(self) -> Angle {
        Angle::atan2(self.0[1].into(), self.0[0].into())
    }

    /// The cosine of the angle from this direction to `other`.
    #[inline]
    pub const fn dot(self, other: Self) -> SignedFraction {
        let sum = (self.0[0] as i64 * other.0[0] as i64).saturating_add(self.0[1] as i64 * other.0[1] as i64);
        SignedFraction::from_raw(round::saturate(round::shift(sum, Self::FRAC_BITS)))
    }

    /// The sine of the angle from this direction to `other`.
    #[inline]
    pub const fn cross(self, other: Self) -> SignedFraction {
        self.perp().dot(other)
    }
}

vector_forms!(UnitVec2([SignedFraction; 2], i32));

impl core::ops::Neg for UnitVec2 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.perp().perp()
    }
}

#[inline]
const fn length_is_within([x, y]: [i64; 2], min: i32, max: i32) -> bool {
    let squared = (x.unsigned_abs() as u128).pow(2) + (y.unsigned_abs() as u128).pow(2);
    (min as u128).pow(2) <= squared && squared <= (max as u128).pow(2)
}
