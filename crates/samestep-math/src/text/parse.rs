//! Exact decimal parsing, usable in constants. `fixed`'s parser will not do: it rounds ties to even.

use crate::ParseError;
use crate::format::{Format, Halves, Quantity};

/// The raw value nearest to `text`, however many digits it has.
pub(crate) const fn number(text: &str, format: &'static Format) -> Result<i128, ParseError> {
    let Some(halves) = halves(text.as_bytes().trim_ascii(), format.bits) else {
        return Err(ParseError::NotANumber);
    };
    match format.nearest(halves) {
        Ok(raw) => Ok(raw),
        Err(error) => Err(ParseError::OutOfRange(error)),
    }
}

/// As [`number`], but a bad literal stops the build, or panics outside a constant.
#[track_caller]
pub(crate) const fn literal(text: &str, format: &'static Format) -> i128 {
    match number(text, format) {
        Ok(raw) => raw,
        Err(error) => panic!("{}", error.message()),
    }
}

/// Reads `[x, y]`, `(x, y)` or `x, y`.
pub(crate) fn vector<Q: Quantity<2>>(text: &str) -> Result<Q, ParseError> {
    let text = text.trim_ascii();
    let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let inner = between('[', ']').or_else(|| between('(', ')')).unwrap_or(text);
    let (x, y) = inner.split_once(',').filter(|(_, y)| !y.contains(',')).ok_or(ParseError::NotAVector)?;
    Ok(Q::from_written([number(x, Q::FORMAT)?, number(y, Q::FORMAT)?])?)
}

const fn halves(text: &[u8], bits: u32) -> Option<Halves> {
    let (negative, text) = split_sign(text);
    let (whole, rest) = split_digits(text);
    let (fraction, rest) = match rest {
        [b'.', rest @ ..] => split_digits(rest),
        _ => rest.split_at(0),
    };
    let Some(exponent) = exponent(rest) else { return None };
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut sum = DigitSum { one: 2 << bits, place: exponent - digit_count(fraction), whole: 0, fraction: 0 };
    sum.add(fraction);
    sum.add(whole);
    Some(Halves { negative, count: sum.finish() })
}

/// Adds digits from the least significant up. Flooring at each step floors the total, so no digit is ever lost.
struct DigitSum {
    one: u64,
    /// The power of ten of the next digit.
    place: i64,
    whole: u128,
    /// The digits so far that lie after the point, in units of `10^place / one`.
    fraction: u64,
}

impl DigitSum {
    /// Any digit this far before the point is already past `Format::WRITTEN_LIMIT`.
    const LAST_PLACE: i64 = 13;

    const fn add(&mut self, mut digits: &[u8]) {
        while let [rest @ .., last] = digits {
            digits = rest;
            if *last == b'_' {
                continue;
            }
            let digit = (*last - b'0') as u64;
            if self.place < 0 {
                self.fraction = (digit * self.one + self.fraction) / 10;
            } else {
                let place = if self.place < Self::LAST_PLACE { self.place } else { Self::LAST_PLACE };
                self.whole += (digit * 10u64.pow(place as u32)) as u128;
            }
            self.place += 1;
        }
    }

    const fn finish(mut self) -> u128 {
        while self.place < 0 && self.fraction > 0 {
            self.add(b"0");
        }
        self.whole.saturating_mul(self.one as u128).saturating_add(self.fraction as u128)
    }
}

/// The value of `e-3` and the like, or 0 for no text.
const fn exponent(text: &[u8]) -> Option<i64> {
    // Further than any text's own digits could shift the point back.
    const LIMIT: i64 = 1 << 56;
    let [b'e' | b'E', text @ ..] = text else {
        return if text.is_empty() { Some(0) } else { None };
    };
    let (negative, text) = split_sign(text);
    let (mut digits @ [_, ..], []) = split_digits(text) else { return None };
    let mut value = 0;
    while let [first, rest @ ..] = digits {
        if *first != b'_' && value < LIMIT {
            value = value * 10 + (*first - b'0') as i64;
        }
        digits = rest;
    }
    Some(if negative { -value } else { value })
}

const fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

/// Splits after the leading digits, which underscores may group as in Rust.
const fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    let mut end = 0;
    while end < text.len() && (text[end].is_ascii_digit() || (end > 0 && text[end] == b'_')) {
        end += 1;
    }
    text.split_at(end)
}

const fn digit_count(mut digits: &[u8]) -> i64 {
    let mut count = 0;
    while let [first, rest @ ..] = digits {
        count += (*first != b'_') as i64;
        digits = rest;
    }
    count
}
