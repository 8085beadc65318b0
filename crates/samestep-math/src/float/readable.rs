//! Serde for formats that people read: real units, with a vector as `[x, y]`.

use core::fmt::{self, Write};

use arrayvec::ArrayString;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use crate::ParseError;
use crate::format::{Format, Quantity};
use crate::text::{parse, print::Decimal};

pub(crate) fn serialize<Q: Quantity<N>, S: Serializer, const N: usize>(value: Q, to: S) -> Result<S::Ok, S::Error> {
    match &value.to_wide().map(|raw| Decimal { raw, format: Q::FORMAT })[..] {
        [x, y] => (x, y).serialize(to),
        scalar => scalar[0].serialize(to),
    }
}

pub(crate) fn deserialize<'de, Q: Quantity<N>, D: Deserializer<'de>, const N: usize>(from: D) -> Result<Q, D::Error> {
    let raw = if N == 1 {
        [Number(Q::FORMAT).deserialize(from)?; N]
    } else {
        from.deserialize_tuple(N, Components::<N>(Q::FORMAT))?
    };
    Q::from_written(raw).map_err(de::Error::custom)
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A decimal of up to 15 digits survives being a float. Only the 64-bit quantities can need more.
        let (digits, places) = self.shortest();
        if digits >= 10u128.pow(f64::DIGITS) {
            return serializer.collect_str(self);
        }
        let magnitude = digits as f64 / 10u64.pow(places) as f64;
        serializer.serialize_f64(if self.raw < 0 { -magnitude } else { magnitude })
    }
}

/// Reads one integer, float or decimal string as a raw value.
struct Number(&'static Format);

impl Number {
    /// Goes through the number's shortest text, which is what its author typed. A float's own binary value can be
    /// several raw steps from that in a 64-bit quantity.
    fn read<E: de::Error>(self, number: impl fmt::Debug) -> Result<i128, E> {
        let mut text = ArrayString::<48>::new();
        write!(text, "{number:?}").map_err(E::custom)?;
        self.visit_str(&text)
    }
}

impl<'de> DeserializeSeed<'de> for Number {
    type Value = i128;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<i128, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for Number {
    type Value = i128;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a number ({})", self.0.rule)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<i128, E> {
        self.read(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<i128, E> {
        self.read(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<i128, E> {
        self.read(value)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<i128, E> {
        parse::number(text, self.0).map_err(|error| {
            let start = &text[..text.floor_char_boundary(40)];
            let more = if start.len() < text.len() { "..." } else { "" };
            match error {
                ParseError::OutOfRange(_) => E::custom(format_args!("{start}{more} is out of range: {error}")),
                _ => E::custom(format_args!("{start:?}{more} is not a number: {}", self.0.rule)),
            }
        })
    }
}

/// Reads exactly `N` numbers.
struct Components<const N: usize>(&'static Format);

impl<'de, const N: usize> Visitor<'de> for Components<N> {
    type Value = [i128; N];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "two numbers, [x, y] ({})", self.0.rule)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<[i128; N], A::Error> {
        let mut raw = [0; N];
        for (axis, raw) in raw.iter_mut().enumerate() {
            *raw = seq.next_element_seed(Number(self.0))?.ok_or_else(|| de::Error::invalid_length(axis, &self))?;
        }
        // Some formats would drop a third component without a word.
        let mut length = N;
        while seq.next_element::<IgnoredAny>()?.is_some() {
            length += 1;
        }
        if length == N { Ok(raw) } else { Err(de::Error::invalid_length(length, &self)) }
    }
}
