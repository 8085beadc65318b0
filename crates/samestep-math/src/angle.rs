//! Binary angles: 2^32 raw units make a turn, so wrapping costs nothing and loses nothing.

use fixed::types::{I0F32, U0F32};

use crate::RangeError;
use crate::define::{describe, scalar, scalar_forms, zero};
use crate::format::{Format, Quantity};

/// An orientation, counter-clockwise from the x axis, in steps of 2^-32 of a turn.
///
/// It is written in degrees. Any number of turns may be given, and it is shown above -180° and up to 180°. Its order,
/// [`MIN`](Self::MIN) and [`MAX`](Self::MAX) follow the raw value, from 0° to just under 360°.
///
/// ```
/// use samestep_math::{Angle, q};
///
/// let heading: Angle = q!(270);
/// assert_eq!(heading.to_string(), "-90");
/// assert_eq!(heading - Angle::HALF_TURN, q!(90));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Angle(U0F32);

impl Quantity<1> for Angle {
    const FORMAT: &'static Format =
        describe!(Angle, 32, 360, -i32::MAX, 1u32 << 31, Wraps, "between -1e12 and 1e12 degrees");

    #[inline]
    fn to_wide(self) -> [i128; 1] {
        [Self::FORMAT.saturate(self.raw().into())]
    }

    #[inline]
    fn from_wide([raw]: [i128; 1]) -> Self {
        Self::from_raw(raw as u32)
    }
}

impl Angle {
    /// The least raw value, 0°.
    pub const MIN: Self = Self::ZERO;
    /// The greatest raw value, one step short of a turn.
    pub const MAX: Self = Self::from_raw(u32::MAX);
    /// 90°.
    pub const QUARTER_TURN: Self = Self::from_raw(1 << 30);
    /// 180°.
    pub const HALF_TURN: Self = Self::from_raw(1 << 31);

    /// The angle of `raw / 2^32` turns.
    #[inline]
    pub const fn from_raw(raw: u32) -> Self {
        Self(U0F32::from_bits(raw))
    }

    /// As [`from_raw`](Self::from_raw): every raw value is an angle.
    #[inline]
    pub const fn try_from_raw(raw: u32) -> Result<Self, RangeError> {
        Ok(Self::from_raw(raw))
    }
}

scalar_forms!(Angle(U0F32, u32));

scalar! {
    /// The shortest way from one [`Angle`] to another, counter-clockwise, in steps of 2^-32 of a turn.
    ///
    /// It is written in degrees and does not wrap: 270° is refused, and 180° is held as one step less.
    AngleDelta(I0F32, i32), i32::MIN, i32::MAX, Clipped, "-180 to 180 degrees", unit 360
}

zero!(Angle, AngleDelta);
