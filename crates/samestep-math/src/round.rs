//! Integer arithmetic under the one rounding rule: to nearest, ties away from zero.
//!
//! Every signed function here is odd, `f(-x) == -f(x)`, which is what lets a mirrored scene play out exactly mirrored.
//!
//! ```
//! use samestep_math::round;
//!
//! assert_eq!((round::shift(5, 1), round::shift(-5, 1)), (3, -3));
//! assert_eq!(round::div(-7, 2), -4);
//! ```

macro_rules! rounding {
    ($signed:ty, $unsigned:ty, $shift:ident, $div:ident, $sqrt:ident) => {
        /// `value / 2^bits`, rounded. `bits` may be 0, and must be less than the width of `value`.
        #[inline]
        pub const fn $shift(value: $signed, bits: u32) -> $signed {
            let half = (1 << bits) >> 1;
            let magnitude = ((value.unsigned_abs() + half) >> bits) as $signed;
            let sign = value >> (<$signed>::BITS - 1);
            (magnitude ^ sign).wrapping_sub(sign)
        }

        /// `numerator / denominator`, rounded and saturated. Dividing by zero saturates too, and `0 / 0` is 0.
        #[inline]
        pub const fn $div(numerator: $signed, denominator: $signed) -> $signed {
            if denominator == 0 {
                return numerator.signum() * <$signed>::MAX;
            }
            let divisor = denominator.unsigned_abs();
            let quotient = (numerator.unsigned_abs() + divisor / 2) / divisor;
            let magnitude = if quotient > <$signed>::MAX as $unsigned { <$signed>::MAX } else { quotient as $signed };
            if (numerator ^ denominator) < 0 { -magnitude } else { magnitude }
        }

        /// The integer nearest to the square root of `value`.
        #[inline]
        pub const fn $sqrt(value: $unsigned) -> $unsigned {
            // (root + 1/2)² is root² + root + 1/4, so there are no ties.
            let root = value.isqrt();
            root + (value - root * root > root) as $unsigned
        }
    };
}

rounding!(i64, u64, shift, div, sqrt);
rounding!(i128, u128, shift_wide, div_wide, sqrt_wide);

/// Narrows `value`, stopping at `±i32::MAX`.
#[inline]
pub const fn saturate(value: i64) -> i32 {
    const LIMIT: i64 = i32::MAX as i64;
    let capped = if value > LIMIT { LIMIT } else { value };
    (if capped < -LIMIT { -LIMIT } else { capped }) as i32
}

/// Narrows `value`, stopping at `±i64::MAX`.
#[inline]
pub const fn saturate_wide(value: i128) -> i64 {
    clamp(value, -i64::MAX as i128, i64::MAX as i128) as i64
}

/// `Ord::clamp`, which cannot be called in a constant.
#[inline]
pub(crate) const fn clamp(value: i128, min: i128, max: i128) -> i128 {
    let capped = if value > max { max } else { value };
    if capped < min { min } else { capped }
}
