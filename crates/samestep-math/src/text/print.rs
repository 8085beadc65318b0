//! The shortest decimal that reads back to the same raw value.

use core::fmt::{self, Write};

use arrayvec::ArrayString;

use crate::format::{Format, Halves};
use crate::round;

/// With this many places every quantity is exact.
const MAX_PLACES: u32 = 32;

/// A raw value and its meaning. Displays as a number does, with width, sign and precision.
#[derive(Clone, Copy)]
pub(crate) struct Decimal {
    pub raw: i128,
    pub format: &'static Format,
}

impl Decimal {
    /// The magnitude rounded to `places`: its whole part, and the digits after the point.
    fn rounded(self, places: u32) -> (u128, u128) {
        let bits = self.format.bits;
        let magnitude = self.raw.unsigned_abs() * self.format.written_unit;
        // 10^places is split into its fives and its twos so that 32 places fit.
        let fives = (magnitude % (1 << bits) * 5u128.pow(places)) << places.saturating_sub(bits);
        let digits = round::shift_wide(fives as i128, bits.saturating_sub(places)) as u128;
        let one = 10u128.pow(places);
        ((magnitude >> bits) + digits / one, digits % one)
    }

    /// The fewest places that read back exactly. At most 10, since 10^-10 is finer than any format.
    fn shortest_places(self) -> u32 {
        let reads_back = |&places: &u32| {
            let (whole, digits) = self.rounded(places);
            let shift = self.format.bits + 1;
            let count = (whole << shift) + (digits << shift) / 10u128.pow(places);
            self.format.nearest(Halves { negative: self.raw < 0, count }) == Ok(self.raw)
        };
        (0..10).find(reads_back).unwrap_or(10)
    }

    /// The shortest text, as its digits with the point left out and the number of them that follow the point.
    pub fn shortest(self) -> (u128, u32) {
        let places = self.shortest_places();
        let (whole, digits) = self.rounded(places);
        (whole * 10u128.pow(places) + digits, places)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = f.precision().map_or_else(|| self.shortest_places(), |asked| MAX_PLACES.min(asked as u32));
        let (whole, digits) = self.rounded(places);
        let mut text = ArrayString::<48>::new();
        write!(text, "{whole}")?;
        if places > 0 {
            write!(text, ".{digits:0width$}", width = places as usize)?;
        }
        f.pad_integral(self.raw >= 0, "", &text)
    }
}

/// Writes the components with commas between them. The formatter's options apply to each.
pub(crate) fn list(f: &mut fmt::Formatter<'_>, raw: &[i128], format: &'static Format) -> fmt::Result {
    for (axis, &raw) in raw.iter().enumerate() {
        f.write_str(if axis == 0 { "" } else { ", " })?;
        fmt::Display::fmt(&Decimal { raw, format }, f)?;
    }
    Ok(())
}
