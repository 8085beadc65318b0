//! Division and normalisation by Goldschmidt's form of Newton's method, since vectors have no integer divide. In that
//! form fewer products wait for each other.

use super::{Fx, Lanes, Vec2};

const ONE: i32 = 1 << 30;

/// How far a value from 1 to 2³⁰ - 1 must move left to reach [2²⁹, 2³⁰). For any other it is from 0 to 29.
#[inline(always)]
fn headroom<L: Lanes, const Q: u32>(value: Fx<L, Q>) -> Fx<L, 0> {
    let highest = Fx::new(value.lanes, value.lanes.highest_bit(value.max(value.of(1)).raw));
    (highest.of(29) - highest).positive()
}

/// One over a value in [0.5, 1). It starts within 9%, from 2.914 - 2d, and each step squares the error.
#[inline(always)]
fn invert<L: Lanes>(divisor: Fx<L, 30>, steps: u32) -> Fx<L, 29> {
    let mut inverse = (divisor.of(1_564_547_000) - divisor).reread::<29>();
    let mut error = divisor.of(ONE) - (inverse * divisor).floor();
    for _ in 0..steps {
        (inverse, error) = (inverse + (inverse * error).floor(), (error * error).floor());
    }
    inverse
}

impl<L: Lanes, const Q: u32> Fx<L, Q> {
    /// `self / whole` to within 2⁻²⁶, for `|self| <= whole` and `whole` from 1 to 2³⁰ - 1 raw.
    #[inline(always)]
    pub fn over(self, whole: Self) -> Fx<L, 30> {
        let bits = headroom(whole);
        (self.shl_each(bits).reread::<30>() * invert(whole.shl_each(bits).reread(), 3)).round()
    }
}

impl<L: Lanes> Fx<L, 18> {
    /// One over a value from 1 to 4,095. It is up to 0.006% too small.
    #[inline(always)]
    pub fn rough_inverse(self) -> Fx<L, 30> {
        let bits = headroom(self);
        (self.of(1 << 18).shl_each(bits).reread::<30>() * invert(self.shl_each(bits).reread(), 2)).floor()
    }
}

impl<L: Lanes, const Q: u32> Vec2<L, Q> {
    /// The direction, to within 2⁻²⁶. A zero vector gives zero. Components lie within ±(2³⁰ - 1) raw.
    #[inline(always)]
    pub fn direction(self) -> Vec2<L, 30> {
        let bits = headroom(self.x.abs().max(self.y.abs()));
        let large = Vec2::new(self.x.shl_each(bits).reread::<30>(), self.y.shl_each(bits).reread());
        let square = large.dot(large).floor::<30>();
        // Halving what is longer than 1 brings the square into [0.25, 1).
        let long = !square.below(ONE);
        let square = long.select(square.shifted_down(2), square).max(square.of(ONE / 4));
        // The greater of 2.515 - 2.25s and 1.745 - 0.75s is within 2.6% of 1/√s there.
        let eighth = square.shifted_down(3);
        let (steep, flat) =
            (square.of(1_350_230_000) - square - eighth, square.of(936_840_000) - square.shifted_down(2) - eighth);
        let mut inverse = steep.max(flat).reread::<29>();
        let mut root = (inverse * square).floor::<30>();
        for _ in 0..3 {
            let error = (inverse.of(ONE / 2) - (inverse * root).floor()).reread::<30>();
            (inverse, root) = (inverse + (inverse * error).floor(), root + (root * error).floor());
        }
        large.scaled(long.select(inverse.shifted_down(1), inverse))
    }
}
