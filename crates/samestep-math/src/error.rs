//! Why a value was refused.

use crate::format::Format;

/// A value lies outside its quantity's range. The message names both.
///
/// ```
/// let error = samestep_math::Restitution::from_f64(1.5).unwrap_err();
/// assert_eq!(error.to_string(), "Restitution must be from 0 to 1");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{}", .format.rule)]
pub struct RangeError {
    format: &'static Format,
}

impl RangeError {
    pub(crate) const fn new(format: &'static Format) -> Self {
        Self { format }
    }

    /// The name of the type that refused the value, such as `"Mass"`.
    pub const fn quantity(self) -> &'static str {
        self.format.name
    }

    pub(crate) const fn message(self) -> &'static str {
        self.format.rule
    }
}

impl core::fmt::Debug for RangeError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("RangeError").field(&self.message()).finish()
    }
}

/// Text could not be read as a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum ParseError {
    /// The text is not a decimal number.
    NotANumber,
    /// The text is not two numbers with a comma between them.
    NotAVector,
    /// The number is outside the quantity's range.
    OutOfRange(RangeError),
}

impl ParseError {
    pub(crate) const fn message(self) -> &'static str {
        match self {
            Self::NotANumber => "expected a decimal number, such as 2, -0.5 or 1e3",
            Self::NotAVector => "expected two numbers, such as [0, -9.8]",
            Self::OutOfRange(error) => error.message(),
        }
    }
}

impl From<RangeError> for ParseError {
    fn from(error: RangeError) -> Self {
        Self::OutOfRange(error)
    }
}
