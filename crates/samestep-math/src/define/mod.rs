//! The macros that give every quantity the same constructors, text and serde forms.

mod scalar;
mod vector;

pub(crate) use scalar::{scalar, scalar_forms, zero};
pub(crate) use vector::{vector, vector_forms};

/// The [`Format`](crate::format::Format) of a quantity. `$rule` completes "Name must be ...".
macro_rules! describe {
    ($name:ident, $bits:expr, $unit:expr, $min:expr, $max:expr, $top:ident, $rule:expr) => {
        &$crate::format::Format {
            name: stringify!($name),
            rule: concat!(stringify!($name), " must be ", $rule),
            bits: $bits,
            written_unit: $unit,
            min: $min as i128,
            max: $max as i128,
            top: $crate::format::Top::$top,
        }
    };
}

/// `Display`, `Debug` and serde.
macro_rules! written_forms {
    ($name:ident, $raw:ty, $open:literal, $close:literal) => {
        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str($open)?;
                $crate::text::print::list(f, &self.to_wide(), Self::FORMAT)?;
                f.write_str($close)
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(concat!(stringify!($name), "("))?;
                $crate::text::print::list(f, &self.to_wide(), Self::FORMAT)?;
                f.write_str(")")
            }
        }

        impl serde::Serialize for $name {
            #[inline]
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    $crate::float::readable::serialize(*self, serializer)
                } else {
                    serde::Serialize::serialize(&self.raw(), serializer)
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            #[inline]
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    $crate::float::readable::deserialize(deserializer)
                } else {
                    let raw = <$raw as serde::Deserialize>::deserialize(deserializer)?;
                    Self::try_from_raw(raw).map_err(serde::de::Error::custom)
                }
            }
        }
    };
}

/// Lets one macro serve scalars, whose methods take a bare number, and vectors, whose methods take an array.
macro_rules! shape {
    (scalar of $number:ty) => {
        $number
    };
    (vector of $number:ty) => {
        [$number; 2]
    };
    (scalar into array $value:expr) => {
        [$value]
    };
    (scalar from array $array:expr) => {
        $array[0]
    };
    (vector $direction:ident array $array:expr) => {
        $array
    };
}

pub(crate) use {describe, shape, written_forms};
