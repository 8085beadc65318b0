//! Sine, cosine and arc tangent. Each folds its argument into the first 45°, so every symmetry holds exactly.

use fixed::types::{I3F61, I4F28, U0F64};

use crate::lanes::{Fx, Lanes, ONE_LANE, Row, Vec2};
use crate::sine_table::COS_SIN;
use crate::{Angle, Rotation, SignedFraction, UnitVec2, round};

const QUARTER: u32 = Angle::QUARTER_TURN.raw();
const HALF: u32 = Angle::HALF_TURN.raw();

/// Turns in a radian, Q64.
pub(crate) const TURNS_PER_RADIAN: i128 = U0F64::FRAC_1_TAU.to_bits() as i128;

impl Angle {
    /// The cosine and sine. Each is within 1.02 × 2^-30 of the truth, and together they are never longer than 1.
    #[inline]
    pub fn rotation(self) -> Rotation {
        Rotation::from_raw(Fx::splat(ONE_LANE, self.raw() as i32).cos_sin().get())
    }

    /// The sine. To get the cosine too, [`rotation`](Self::rotation) does the work once.
    #[inline]
    pub fn sin(self) -> SignedFraction {
        self.rotation().sin()
    }

    /// The cosine.
    #[inline]
    pub fn cos(self) -> SignedFraction {
        self.rotation().cos()
    }

    /// The unit vector that points this way.
    #[inline]
    pub fn direction(self) -> UnitVec2 {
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

/// For each entry of the table: its cosine and sine in Q30, then the ten bits that follow in each.
static STEPS: [Row; COS_SIN.len()] = {
    let (mut rows, mut step) = ([[0; 4]; COS_SIN.len()], 0);
    while step < rows.len() {
        let [cos, sin] = COS_SIN[step];
        rows[step] = [(cos >> 10) as i32, (sin >> 10) as i32, (cos & 1023) as i32, (sin & 1023) as i32];
        step += 1;
    }
    rows
};

impl<L: Lanes> Fx<L, 32> {
    /// As [`Angle::rotation`], for a binary angle in each lane.
    #[inline(always)]
    pub fn cos_sin(self) -> Vec2<L, 30> {
        let (quarter, eighth) = (self.of(QUARTER as i32), self.of(QUARTER as i32 / 2));
        // Half a turn wraps to the negative extreme, and still lies a quarter turn past `quarter`.
        let past_quarter = self.abs() - quarter;
        let past_eighth = eighth - past_quarter.abs();
        let octant = octant_cos_sin(eighth - past_eighth.abs());
        let Vec2 { x, y } = past_eighth.above(0).select_vec(Vec2::new(octant.y, octant.x), octant);
        Vec2::new(past_quarter.above(0).select(-x, x), self.below(0).select(-y, y))
    }
}

/// Cosine and sine of an angle up to 45°: the nearest table entry, turned by what is left over.
#[inline(always)]
fn octant_cos_sin<L: Lanes>(angle: Fx<L, 32>) -> Vec2<L, 30> {
    const STEP_BITS: u32 = 21;
    // The Q40 results below are less than 7 units out. Taking this off before truncating keeps them under the truth.
    const MARGIN: i32 = 8;

    let (lanes, step) = (angle.lanes, (angle + angle.of(1 << (STEP_BITS - 1))).shifted_down(STEP_BITS));
    let [cos, sin, more_cos, more_sin] = step.reread().gather(&STEPS);
    let (nearest, more) =
        (Vec2::<L, 30>::from_raw(lanes, cos, sin), Vec2::<L, 40>::from_raw(lanes, more_cos, more_sin));
    let turns = (angle - step.doubled(STEP_BITS)).doubled(10).reread::<42>();
    let rest: Fx<L, 40> = (turns * Fx::<L, 28>::splat(lanes, I4F28::TAU.to_bits())).floor();
    let versine = (rest * rest).floor::<39>().reread::<40>();
    let third: Fx<L, 40> = (versine * Fx::<L, 32>::splat(lanes, (u32::MAX / 3) as i32)).floor();
    let rest_sin = rest - (rest * third).floor();
    let margin = rest.of(MARGIN).only(angle.above(0));
    let x = more.x - (nearest.y * rest_sin + nearest.x * versine).floor() - margin;
    let y = more.y + (nearest.x * rest_sin - nearest.y * versine).floor() - margin;
    nearest + Vec2::new(x.shifted_down(10).reread(), y.shifted_down(10).reread())
}
