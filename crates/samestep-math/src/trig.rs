//! Sine, cosine and arc tangent. Each folds its argument into the first 45°, so every symmetry holds exactly.

use fixed::types::{I3F61, I34F30, U0F64};

use crate::sine_table::COS_SIN;
use crate::{Angle, Rotation, SignedFraction, UnitVec2, round};

const QUARTER: u32 = Angle::QUARTER_TURN.raw();
const HALF: u32 = Angle::HALF_TURN.raw();

/// Turns in a radian, Q64.
pub(crate) const TURNS_PER_RADIAN: i128 = U0F64::FRAC_1_TAU.to_bits() as i128;

impl Angle {
    /// The cosine and sine. Each is within 1.02 × 2^-30 of the truth, and together they are never longer than 1.
    #[inline]
    pub const fn rotation(self) -> Rotation {
        let signed = self.raw() as i32;
        // Masks, since a resting body's angle hovers around a fold, where no branch can be predicted.
        let (upper, below) = (signed.unsigned_abs(), signed >> 31);
        let left = QUARTER.wrapping_sub(upper) as i32 >> 31;
        let right = QUARTER - upper.abs_diff(QUARTER);
        let steep = (QUARTER / 2).wrapping_sub(right) as i32 >> 31;
        let [long, short] = octant_cos_sin(QUARTER / 2 - right.abs_diff(QUARTER / 2));
        let swap = (long ^ short) & steep;
        Rotation::from_raw([(long ^ swap ^ left) - left, (short ^ swap ^ below) - below])
    }

    /// The sine. To get the cosine too, [`rotation`](Self::rotation) does the work once.
    #[inline]
    pub const fn sin(self) -> SignedFraction {
        self.rotation().sin()
    }

    /// The cosine.
    #[inline]
    pub const fn cos(self) -> SignedFraction {
        self.rotation().cos()
    }

    /// The unit vector that points this way.
    #[inline]
    pub const fn direction(self) -> UnitVec2 {
        self.rotation().x_axis()
    }

    /// The nearest angle to that of the vector `(x, y)`, whose components may share any scale. It is 0 for `(0, 0)`.
    pub fn atan2(y: i64, x: i64) -> Self {
        let (rise, run) = (y.unsigned_abs(), x.unsigned_abs());
        // `cordic::atan2` overflows on steep ratios, so `cordic` only ever sees a slope from 0 to 1.
        let slope = round::div_wide(i128::from(rise.min(run)) << I3F61::FRAC_NBITS, rise.max(run).into());
        let radians = cordic::atan(I3F61::from_bits(slope as i64));
        let octant = round::shift_wide(i128::from(radians.to_bits()) * TURNS_PER_RADIAN, 61 + 64 - 32) as u32;
        let right = if rise > run { QUARTER - octant } else { octant };
        let upper = if x < 0 { HALF - right } else { right };
        Self::from_raw(if y < 0 { upper.wrapping_neg() } else { upper })
    }
}

/// Cosine and sine in Q30 of a raw angle up to 45°: the nearest table entry, turned by what is left over.
#[inline]
const fn octant_cos_sin(angle: u32) -> [i32; 2] {
    const STEP_BITS: u32 = 21;
    // The Q40 results below are less than 5 units out. Taking this off before truncating keeps them under the truth.
    const MARGIN: i64 = 8;

    let step = (angle + (1 << (STEP_BITS - 1))) >> STEP_BITS;
    let [cos, sin] = COS_SIN[step as usize];
    // Q40 radians, below 2^31 in magnitude, so that its product with a Q31 entry fits.
    let rest = ((angle as i64 - ((step as i64) << STEP_BITS)) * I34F30::TAU.to_bits()) >> (32 + 30 - 40);
    let versine = (rest * rest) >> 41;
    let rest_sin = rest - ((rest * versine) >> 40) / 3;
    let (cos_q31, sin_q31) = (cos >> 9, sin >> 9);
    let cos = cos - ((sin_q31 * rest_sin + cos_q31 * versine) >> 31);
    let sin = sin + ((cos_q31 * rest_sin - sin_q31 * versine) >> 31);
    let margin = if angle == 0 { 0 } else { MARGIN };
    [((cos - margin) >> 10) as i32, ((sin - margin) >> 10) as i32]
}
