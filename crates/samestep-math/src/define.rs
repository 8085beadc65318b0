//! The macros that give every quantity the same constructors, text and serde forms.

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

/// A newtype over a `fixed` number, with a range given in raw units and in words.
macro_rules! scalar {
    ($(#[$meta:meta])* $name:ident($fixed:ident, $raw:ty), $min:expr, $max:expr, $top:ident, $range:literal) => {
        $crate::define::scalar!($(#[$meta])* $name($fixed, $raw), $min, $max, $top, $range, unit 1);
    };
    (
        $(#[$meta:meta])* $name:ident($fixed:ident, $raw:ty), $min:expr, $max:expr, $top:ident, $range:literal,
        unit $unit:literal
    ) => {
        $(#[$meta])*
        #[doc = concat!("\n\nRange: ", $range, ". Stored as [`", stringify!($fixed), "`].")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name($fixed);

        impl $crate::format::Quantity<1> for $name {
            const FORMAT: &'static $crate::format::Format =
                $crate::define::describe!($name, $fixed::FRAC_NBITS, $unit, $min, $max, $top, concat!("from ", $range));

            #[inline]
            fn to_wide(self) -> [i128; 1] {
                [self.raw().into()]
            }

            #[inline]
            fn from_wide([raw]: [i128; 1]) -> Self {
                Self($fixed::from_bits(raw as $raw))
            }
        }

        impl $name {
            /// The least value.
            pub const MIN: Self = Self($fixed::from_bits($min));
            /// The greatest value.
            pub const MAX: Self = Self($fixed::from_bits($max));

            /// The value with this raw integer, clamped into the range.
            #[inline]
            pub const fn from_raw(raw: $raw) -> Self {
                Self($fixed::from_bits(Self::FORMAT.clamp(raw as i128) as $raw))
            }

            /// The value with this raw integer, if it is in the range.
            #[inline]
            pub const fn try_from_raw(raw: $raw) -> Result<Self, $crate::RangeError> {
                match Self::FORMAT.check(raw as i128) {
                    Ok(_) => Ok(Self::from_raw(raw)),
                    Err(error) => Err(error),
                }
            }
        }

        $crate::define::scalar_forms!($name($fixed, $raw));
    };
}

/// What a scalar has whether it saturates or wraps.
macro_rules! scalar_forms {
    ($name:ident($fixed:ident, $raw:ty)) => {
        impl $name {
            /// The number of fractional bits in the raw integer.
            pub const FRAC_BITS: u32 = $fixed::FRAC_NBITS;

            /// The stored integer.
            #[inline]
            pub const fn raw(self) -> $raw {
                self.0.to_bits()
            }

            /// The value nearest to a decimal such as `"0.5"` or `"1e3"`. See also [`q!`](crate::q).
            ///
            /// # Panics
            /// If the text is not a number in the range. In a constant, that is a compile error.
            #[track_caller]
            pub const fn lit(text: &str) -> Self {
                Self::from_raw($crate::text::parse::literal(text, Self::FORMAT) as $raw)
            }

            /// The value nearest to a whole number of units (degrees, for an angle), if it is in the range.
            pub const fn from_int(units: i64) -> Result<Self, $crate::RangeError> {
                let count = (units.unsigned_abs() as u128) << (Self::FRAC_BITS + 1);
                match Self::FORMAT.nearest($crate::format::Halves { negative: units < 0, count }) {
                    Ok(raw) => Ok(Self::from_raw(raw as $raw)),
                    Err(error) => Err(error),
                }
            }

            /// The stored `fixed` number (turns, for an angle). Its own `*` and `>>` round down, and can overflow.
            #[inline]
            pub const fn to_fixed(self) -> $fixed {
                self.0
            }

            /// The value of a `fixed` number (turns, for an angle), clamped into the range.
            #[inline]
            pub const fn from_fixed(value: $fixed) -> Self {
                Self::from_raw(value.to_bits())
            }
        }

        impl<T: $crate::__Numbers<1>> $crate::__Literal<T, 1> for $name {
            const VALUE: Self = Self::lit(T::TEXT[0]);
        }

        impl core::str::FromStr for $name {
            type Err = $crate::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Ok(Self::from_wide([$crate::text::parse::number(text, Self::FORMAT)?]))
            }
        }

        $crate::define::written_forms!($name, $raw, "", "");
        $crate::float::scalar_conversions!($name);
    };
}

/// Two raw integers, each within a range given in raw units and in words.
macro_rules! vector {
    ($(#[$meta:meta])* $name:ident([$part:ident; 2], $raw:ty), $min:expr, $max:expr, $range:literal) => {
        $(#[$meta])*
        #[doc = concat!("\n\nRange on each axis: ", $range, ". Each component is a [`", stringify!($part), "`].")]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name([$raw; 2]);

        impl $crate::format::Quantity<2> for $name {
            const FORMAT: &'static $crate::format::Format = $crate::define::describe!(
                $name, $part::FRAC_BITS, 1, $min, $max, Open, concat!("from ", $range, " on each axis")
            );

            #[inline]
            fn to_wide(self) -> [i128; 2] {
                [self.0[0].into(), self.0[1].into()]
            }

            #[inline]
            fn from_wide([x, y]: [i128; 2]) -> Self {
                Self([x as $raw, y as $raw])
            }
        }

        impl $name {
            /// Zero on both axes.
            pub const ZERO: Self = Self([0; 2]);
            /// The least value on both axes.
            pub const MIN: Self = Self([$min; 2]);
            /// The greatest value on both axes.
            pub const MAX: Self = Self([$max; 2]);

            /// The vector with these components, each clamped into the range.
            #[inline]
            pub const fn new(x: $part, y: $part) -> Self {
                Self::from_raw([x.raw(), y.raw()])
            }

            /// The vector with these raw integers, each clamped into the range.
            #[inline]
            pub const fn from_raw([x, y]: [$raw; 2]) -> Self {
                Self([Self::FORMAT.clamp(x as i128) as $raw, Self::FORMAT.clamp(y as i128) as $raw])
            }

            /// The vector with these raw integers, if both are in the range.
            #[inline]
            pub const fn try_from_raw([x, y]: [$raw; 2]) -> Result<Self, $crate::RangeError> {
                match (Self::FORMAT.check(x as i128), Self::FORMAT.check(y as i128)) {
                    (Ok(_), Ok(_)) => Ok(Self([x, y])),
                    (Err(error), _) | (_, Err(error)) => Err(error),
                }
            }

            /// The vector nearest to two decimals. See also [`q!`](crate::q).
            ///
            /// # Panics
            /// If either text is not a number in the range. In a constant, that is a compile error.
            #[track_caller]
            pub const fn lit(x: &str, y: &str) -> Self {
                use $crate::text::parse::literal;
                Self([literal(x, Self::FORMAT) as $raw, literal(y, Self::FORMAT) as $raw])
            }

            /// This vector with another x component.
            #[inline]
            #[must_use]
            pub const fn with_x(self, x: $part) -> Self {
                Self::new(x, self.y())
            }

            /// This vector with another y component.
            #[inline]
            #[must_use]
            pub const fn with_y(self, y: $part) -> Self {
                Self::new(self.x(), y)
            }
        }

        $crate::define::vector_forms!($name([$part; 2], $raw));
    };
}

/// What a vector has whether or not it is of unit length.
macro_rules! vector_forms {
    ($name:ident([$part:ident; 2], $raw:ty)) => {
        impl $name {
            /// The number of fractional bits in each raw integer.
            pub const FRAC_BITS: u32 = $part::FRAC_BITS;

            /// The stored integers, x first.
            #[inline]
            pub const fn raw(self) -> [$raw; 2] {
                self.0
            }

            /// The component that grows to the right.
            #[inline]
            pub const fn x(self) -> $part {
                $part::from_raw(self.0[0])
            }

            /// The component that grows upwards.
            #[inline]
            pub const fn y(self) -> $part {
                $part::from_raw(self.0[1])
            }
        }

        impl<T: $crate::__Numbers<2>> $crate::__Literal<T, 2> for $name {
            const VALUE: Self = Self::lit(T::TEXT[0], T::TEXT[1]);
        }

        impl core::str::FromStr for $name {
            type Err = $crate::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::text::parse::vector(text)
            }
        }

        $crate::define::written_forms!($name, [$raw; 2], "[", "]");
        $crate::float::vector_conversions!($name);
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

/// `ZERO` and `Default`, for the scalars whose range holds zero.
macro_rules! zero {
    ($($name:ident),+) => {$(
        impl $name {
            /// Zero, which is the default.
            pub const ZERO: Self = Self::from_raw(0);
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::ZERO
            }
        }
    )+};
}

pub(crate) use {describe, scalar, scalar_forms, vector, vector_forms, written_forms, zero};
