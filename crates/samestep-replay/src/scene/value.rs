//! What a key may hold, besides quantities and tables.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, Visitor};

use super::table::Refusal;

/// Exactly two values. Read as an array, a third would be dropped in silence by some formats.
pub(super) struct Pair<T>(pub [T; 2]);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pair<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = Vec::<T>::deserialize(deserializer)?;
        list.try_into().map(Pair).map_err(|list: Vec<T>| de::Error::invalid_length(list.len(), &"two numbers"))
    }
}

/// A value whose quantity depends on another key of its table.
#[derive(serde::Deserialize)]
#[serde(transparent)]
pub(super) struct Loose(serde_json::Value);

impl Loose {
    pub(super) fn read<T: DeserializeOwned>(self, key: &str) -> Result<T, Refusal> {
        serde_json::from_value(self.0).map_err(|error| format!("`{key}`: {error}").into())
    }
}

/// An integer type that a key may hold.
pub(super) trait Integer: TryFrom<i128> {
    const RANGE: [i128; 2];
}

/// An integer, which may be written `3`, `3.0` or `3e0`; or `"3"`, since neither TOML nor JavaScript holds every `u64`.
pub(super) struct Whole<T>(pub T);

macro_rules! integers {
    ($($type:ty),+) => {$(
        impl Integer for $type {
            const RANGE: [i128; 2] = [<$type>::MIN as i128, <$type>::MAX as i128];
        }

        impl From<Whole<$type>> for $type {
            fn from(whole: Whole<$type>) -> Self {
                whole.0
            }
        }
    )+};
}
integers!(u8, u32, i32, u64);

impl<'de, T: Integer> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WholeVisitor(PhantomData))
    }
}

struct WholeVisitor<T>(PhantomData<T>);

impl<T: Integer> Visitor<'_> for WholeVisitor<T> {
    type Value = Whole<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a whole number from {} to {}", T::RANGE[0], T::RANGE[1])
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Whole<T>, E> {
        T::try_from(value).map(Whole).map_err(|_| E::invalid_value(de::Unexpected::Other(&value.to_string()), &self))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Whole<T>, E> {
        self.visit_i128(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Whole<T>, E> {
        self.visit_i128(value.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Whole<T>, E> {
        let value = text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))?;
        self.visit_i128(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Whole<T>, E> {
        // From 2^53 on, the parser may have rounded the number that was written.
        const FIRST_INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        if value.fract() != 0.0 || value.abs() >= FIRST_INEXACT {
            return Err(E::invalid_value(de::Unexpected::Float(value), &self));
        }
        self.visit_i128(value as i128)
    }
}
