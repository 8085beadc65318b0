//! What a quantity's raw integer means. Parsing, printing and arithmetic are written once against this description.

use crate::{RangeError, round};

/// The scale and range of a quantity, or of each component of a vector.
#[derive(Debug, PartialEq, Eq)]
pub struct Format {
    pub name: &'static str,
    /// A sentence that names the quantity and its range. Whole, because a constant can only panic with one string.
    pub rule: &'static str,
    /// Fractional bits, at most 32.
    pub bits: u32,
    /// What `2^bits` raw units are written as: 360 for angles, and otherwise 1.
    pub written_unit: u128,
    pub min: i128,
    pub max: i128,
    pub top: Top,
}

/// How a range treats written values above its largest raw value.
#[derive(Debug, PartialEq, Eq)]
pub enum Top {
    /// The range ends at `max`.
    Closed,
    /// The range ends just before `max + 1`, and `max` stands for the last sliver of it.
    Open,
    /// The range ends at `max + 1`, which does not fit, so `max` stands for it.
    Clipped,
    /// Values go round, as angles do.
    Wraps,
}

/// A real number cut towards zero to a whole count of `2^-(bits + 1)`: enough to round it exactly.
#[derive(Clone, Copy)]
pub struct Halves {
    pub negative: bool,
    pub count: u128,
}

impl Format {
    /// Written values from this magnitude up lie outside every range.
    pub const WRITTEN_LIMIT: u128 = 1_000_000_000_000;

    /// The raw value nearest to a written one.
    #[inline]
    pub const fn nearest(&'static self, value: Halves) -> Result<i128, RangeError> {
        if value.count >> (self.bits + 1) >= Self::WRITTEN_LIMIT {
            return Err(RangeError::new(self));
        }
        let halves = (value.count / self.written_unit) as i128;
        let raw = round::shift_wide(if value.negative { -halves } else { halves }, 1);
        match self.top {
            Top::Open if raw == self.max + 1 && halves / 2 == self.max => Ok(self.max),
            Top::Clipped if raw == self.max + 1 => Ok(self.max),
            Top::Wraps => Ok(self.saturate(raw)),
            _ => self.check(raw),
        }
    }

    /// Refuses a raw value outside the range.
    #[inline]
    pub const fn check(&'static self, raw: i128) -> Result<i128, RangeError> {
        if self.min <= raw && raw <= self.max { Ok(raw) } else { Err(RangeError::new(self)) }
    }

    /// The nearest raw value in the range, negative extreme included.
    #[inline]
    pub const fn clamp(&self, raw: i128) -> i128 {
        round::clamp(raw, self.min, self.max)
    }

    /// Brings a result of arithmetic into the range, stopping at the same magnitude on both sides.
    #[inline]
    pub const fn saturate(&self, raw: i128) -> i128 {
        match self.top {
            Top::Wraps => ((raw - self.min) & (self.max - self.min)) + self.min,
            _ => round::clamp(raw, if self.min < -self.max { -self.max } else { self.min }, self.max),
        }
    }
}

/// A quantity of `N` components, seen as integers wide enough for any product of two.
pub trait Quantity<const N: usize>: Copy {
    const FORMAT: &'static Format;

    fn to_wide(self) -> [i128; N];

    /// Every component must already lie in the range.
    fn from_wide(raw: [i128; N]) -> Self;

    /// Builds a value from the raw components that text, floats or a human-readable file gave.
    #[inline]
    fn from_written(raw: [i128; N]) -> Result<Self, RangeError> {
        Ok(Self::from_wide(raw))
    }

    /// Builds the value nearest to real components.
    #[inline]
    fn try_from_halves(components: [Halves; N]) -> Result<Self, RangeError> {
        let mut raw = [0; N];
        for (raw, component) in raw.iter_mut().zip(components) {
            *raw = Self::FORMAT.nearest(component)?;
        }
        Self::from_written(raw)
    }

    /// Builds a value from the result of arithmetic, one component at a time.
    #[inline]
    fn saturating(mut component: impl FnMut(usize) -> i128) -> Self {
        Self::from_wide(core::array::from_fn(|axis| Self::FORMAT.saturate(component(axis))))
    }
}
