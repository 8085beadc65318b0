//! Defines a quantity of two components.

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
                $name, $part::FRAC_BITS, 1, Self::MIN.0[0], Self::MAX.0[0], Open,
                concat!("from ", $range, " on each axis")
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
        $crate::float::conversions!(vector $name);
    };
}

pub(crate) use {vector, vector_forms};
