//! An angle's cosine and sine, ready to turn vectors.

use serde::{Deserialize, Serialize};

use crate::{Angle, RawVec2, SignedFraction, UnitVec2, round};

/// A counter-clockwise turn as its cosine and sine in Q30, made by [`Angle::rotation`]. Written as `[cos, sin]`.
///
/// ```
/// use samestep_math::{Angle, q};
///
/// assert_eq!(Angle::QUARTER_TURN.rotation().rotate(q!(2, 1)), q!(-1, 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "UnitVec2", into = "UnitVec2")]
pub struct Rotation(UnitVec2);

impl Rotation {
    /// No turn, which is the default.
    pub const IDENTITY: Self = Self(UnitVec2::X);

    /// The rotation with this Q30 cosine and sine, each clamped to ±1.
    #[inline]
    pub const fn from_raw([cos, sin]: [i32; 2]) -> Self {
        Self(UnitVec2::from_raw([SignedFraction::from_raw(cos).raw(), SignedFraction::from_raw(sin).raw()]))
    }

    /// The cosine and sine in Q30.
    #[inline]
    pub const fn raw(self) -> [i32; 2] {
        self.0.raw()
    }

    /// The cosine.
    #[inline]
    pub const fn cos(self) -> SignedFraction {
        self.0.x()
    }

    /// The sine.
    #[inline]
    pub const fn sin(self) -> SignedFraction {
        self.0.y()
    }

    /// Where the x axis points after the turn.
    #[inline]
    pub const fn x_axis(self) -> UnitVec2 {
        self.0
    }

    /// Where the y axis points after the turn.
    #[inline]
    pub const fn y_axis(self) -> UnitVec2 {
        self.0.perp()
    }

    /// The angle of the turn. It can be a step or two from the angle that made this rotation.
    pub fn angle(self) -> Angle {
        self.0.angle()
    }

    /// The same turn the other way.
    #[inline]
    #[must_use]
    pub const fn inverse(self) -> Self {
        let [cos, sin] = self.raw();
        Self(UnitVec2::from_raw([cos, -sin]))
    }

    /// Turns raw components of any scale. Each result is one exact sum, rounded once and saturated.
    #[inline]
    pub const fn rotate_raw(self, [x, y]: [i32; 2]) -> [i32; 2] {
        let [cos, sin] = self.raw();
        let (cos, sin, x, y) = (cos as i64, sin as i64, x as i64, y as i64);
        [
            round::saturate(round::shift(cos * x - sin * y, UnitVec2::FRAC_BITS)),
            round::saturate(round::shift(sin * x + cos * y, UnitVec2::FRAC_BITS)),
        ]
    }

    /// Turns an offset. `rotation * vector` does the same for any kind of vector.
    #[inline]
    pub const fn rotate(self, offset: RawVec2) -> RawVec2 {
        RawVec2::from_raw(self.rotate_raw(offset.raw()))
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Angle> for Rotation {
    #[inline]
    fn from(angle: Angle) -> Self {
        angle.rotation()
    }
}

/// The turn that takes the x axis to this direction.
impl From<UnitVec2> for Rotation {
    #[inline]
    fn from(direction: UnitVec2) -> Self {
        Self::from_raw(direction.raw())
    }
}

impl From<Rotation> for UnitVec2 {
    #[inline]
    fn from(rotation: Rotation) -> Self {
        rotation.x_axis()
    }
}

impl core::fmt::Display for Rotation {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.fmt(f)
    }
}

impl core::str::FromStr for Rotation {
    type Err = crate::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<UnitVec2>().map(Self::from)
    }
}
