//! The `q!` macro. A constant cannot call a trait's method, so the text travels as a type and the value comes back as
//! an associated constant.

/// A quantity written as decimals, converted exactly and checked when the program is built.
///
/// One number makes a scalar and two make a vector, of whichever type is expected there. Where several would do, as
/// after `*`, name the type first. Angles are in degrees, and everything else is in metres, kilograms and seconds.
///
/// ```
/// use samestep_math::{Angle, LinearAcceleration, Scalar, q};
///
/// const GRAVITY: LinearAcceleration = q!(0, -10);
/// let slope: Angle = q!(22.5);
/// assert_eq!(slope.raw(), 1 << 28);
/// assert_eq!(GRAVITY * q!(Scalar: 0.5), q!(0, -5));
/// ```
///
/// A value outside the range does not build:
///
/// ```compile_fail,E0080
/// let gravity: samestep_math::LinearAcceleration = samestep_math::q!(0, -980);
/// ```
#[macro_export]
macro_rules! q {
    ($($number:literal),+ $(,)?) => {
        $crate::q!(_: $($number),+)
    };
    ($quantity:ty: $($number:literal),+ $(,)?) => {{
        const COUNT: usize = [$(::core::stringify!($number)),+].len();
        struct Written;
        impl $crate::__Numbers<COUNT> for Written {
            const TEXT: [&'static str; COUNT] = [$(::core::stringify!($number)),+];
        }
        <$quantity as $crate::__Literal<Written, COUNT>>::VALUE
    }};
}

/// The numbers of one use of `q!`.
pub trait Numbers<const N: usize> {
    /// Each number as it was written.
    const TEXT: [&'static str; N];
}

/// A quantity that `q!` can make from `N` numbers.
#[diagnostic::on_unimplemented(
    message = "`q!` cannot make a `{Self}` from {N} number(s)",
    note = "a scalar quantity is written `q!(0.5)`, and a vector `q!(0, -10)`"
)]
pub trait Literal<T, const N: usize> {
    /// The quantity nearest to the numbers.
    const VALUE: Self;
}
