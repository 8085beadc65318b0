//! Defines a quantity of one component.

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
            const FORMAT: &'static $crate::format::Format = $crate::define::describe!(
                $name, Self::FRAC_BITS, $unit, Self::MIN.raw(), Self::MAX.raw(), $top, concat!("from ", $range)
            );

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
        $crate::float::conversions!(scalar $name);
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

pub(crate) use {scalar, scalar_forms, zero};
