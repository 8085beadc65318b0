//! Fixed-point values across lanes. Formats are checked at compile time.

use super::{Lanes, MAX_WIDTH, Plain, Row, SharedRows, rows};
use core::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Sub};

/// A 32-bit value with `Q` fractional bits in each lane.
#[derive(Clone, Copy)]
pub struct Fx<L: Lanes, const Q: u32> {
    /// The lanes it lives in.
    pub lanes: L,
    /// The bits.
    pub raw: L::Int,
}

/// Yes or no for each lane.
#[derive(Clone, Copy)]
pub struct Mask<L: Lanes>(Fx<L, 0>);

/// An exact 64-bit product, or sum of products, with `A + B` fractional bits.
#[derive(Clone, Copy)]
pub struct Product<L: Lanes, const A: u32, const B: u32>(L, L::Wide);

/// A vector in each lane.
#[derive(Clone, Copy)]
pub struct Vec2<L: Lanes, const Q: u32> {
    /// Across.
    pub x: Fx<L, Q>,
    /// Up.
    pub y: Fx<L, Q>,
}

impl<L: Lanes, const Q: u32> Fx<L, Q> {
    /// Wraps bits.
    #[inline(always)]
    pub fn new(lanes: L, raw: L::Int) -> Self {
        Self { lanes, raw }
    }

    /// The same raw value in every lane.
    #[inline(always)]
    pub fn splat(lanes: L, raw: i32) -> Self {
        Self::new(lanes, lanes.splat(raw))
    }

    /// Reads one raw value a lane.
    #[inline(always)]
    pub fn load(lanes: L, from: &[i32]) -> Self {
        Self::new(lanes, lanes.load(from))
    }

    /// `first`, then one more in each lane.
    #[inline(always)]
    pub fn counting(lanes: L, first: usize) -> Self {
        Self::load(lanes, &core::array::from_fn::<_, MAX_WIDTH, _>(|lane| lane as i32))
            + Self::splat(lanes, first as i32)
    }

    /// A raw constant of this type.
    #[inline(always)]
    pub fn of(self, raw: i32) -> Self {
        Self::splat(self.lanes, raw)
    }

    /// The same bits in another format: a multiplication by a power of two.
    #[inline(always)]
    pub fn reread<const TO: u32>(self) -> Fx<L, TO> {
        Fx::new(self.lanes, self.raw)
    }

    /// The lesser.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.lanes, self.lanes.min(self.raw, other.raw))
    }

    /// The greater.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.lanes, self.lanes.max(self.raw, other.raw))
    }

    /// The magnitude.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.lanes, self.lanes.abs(self.raw))
    }

    /// Clamped to ±`most`.
    #[inline(always)]
    pub fn within(self, most: Self) -> Self {
        self.min(most).max(-most)
    }

    /// Clamped to ±`most`, a raw constant.
    #[inline(always)]
    pub fn capped(self, most: i32) -> Self {
        self.within(self.of(most))
    }

    /// Itself where positive, else zero.
    #[inline(always)]
    pub fn positive(self) -> Self {
        self.max(self.of(0))
    }

    /// Where it is below `other`.
    #[inline(always)]
    pub fn lt(self, other: Self) -> Mask<L> {
        Mask(Fx::new(self.lanes, self.lanes.less(self.raw, other.raw)))
    }

    /// Where it is above `other`.
    #[inline(always)]
    pub fn gt(self, other: Self) -> Mask<L> {
        other.lt(self)
    }

    /// Where it equals `other`.
    #[inline(always)]
    pub fn eq(self, other: Self) -> Mask<L> {
        Mask(Fx::new(self.lanes, self.lanes.equal(self.raw, other.raw)))
    }

    /// Where it is below a raw constant.
    #[inline(always)]
    pub fn below(self, raw: i32) -> Mask<L> {
        self.lt(self.of(raw))
    }

    /// Where it is above a raw constant.
    #[inline(always)]
    pub fn above(self, raw: i32) -> Mask<L> {
        self.gt(self.of(raw))
    }

    /// Where any of `flags` is set.
    #[inline(always)]
    pub fn has(self, flags: i32) -> Mask<L> {
        !(self & self.of(flags)).eq(self.of(0))
    }

    /// Itself where `mask` holds, else zero.
    #[inline(always)]
    pub fn only(self, mask: Mask<L>) -> Self {
        self & mask.0.reread()
    }

    /// Times 2 to the `bits`.
    #[inline(always)]
    pub fn doubled(self, bits: u32) -> Self {
        Self::new(self.lanes, self.lanes.shl(self.raw, bits))
    }

    /// Times 2 to the `bits` of each lane.
    #[inline(always)]
    pub fn shl_each(self, bits: Fx<L, 0>) -> Self {
        Self::new(self.lanes, self.lanes.shl_each(self.raw, bits.raw))
    }

    /// Divided by 2 to the `bits`, rounded down. For bit fields and search keys.
    #[inline(always)]
    pub fn shifted_down(self, bits: u32) -> Self {
        Self::new(self.lanes, self.lanes.shr(self.raw, bits))
    }

    /// Divided by 2 to the `bits`, rounded to nearest with ties away from zero.
    #[inline(always)]
    pub fn halved(self, bits: u32) -> Self {
        (self + self.of(1 << (bits - 1)) + self.shifted_down(31)).shifted_down(bits)
    }

    /// As [`halved`](Self::halved), for any value but the negative extreme. `bits` is 2 or more.
    #[inline(always)]
    pub fn halved_from_any(self, bits: u32) -> Self {
        ((self + self.shifted_down(31)).shifted_down(bits - 1) + self.of(1)).shifted_down(1)
    }

    /// One value a lane; the rest are zero.
    #[inline(always)]
    pub fn to_array(self) -> [i32; MAX_WIDTH] {
        let mut values = [0; MAX_WIDTH];
        self.lanes.store(self.raw, &mut values);
        values
    }
}

impl<L: Lanes> Fx<L, 0> {
    /// Reads one byte a lane.
    #[inline(always)]
    pub fn load_bytes(lanes: L, from: &[u8]) -> Self {
        let mut values = [0; MAX_WIDTH];
        values.iter_mut().zip(&from[..L::WIDTH]).for_each(|(value, &byte)| *value = byte.into());
        Self::load(lanes, &values)
    }

    /// Reads one pair a lane, as [`Mask::list`] writes them.
    #[inline(always)]
    pub fn load_pairs(lanes: L, pairs: &[[u32; 2]]) -> [Self; 2] {
        let mut columns = [[0; MAX_WIDTH]; 2];
        for (lane, &[first, second]) in pairs[..L::WIDTH].iter().enumerate() {
            (columns[0][lane], columns[1][lane]) = (first as i32, second as i32);
        }
        [Self::load(lanes, &columns[0]), Self::load(lanes, &columns[1])]
    }

    /// Writes the low byte of each lane.
    #[inline(always)]
    pub fn store_bytes(self, to: &mut [u8]) {
        to[..L::WIDTH].iter_mut().zip(self.to_array()).for_each(|(byte, value)| *byte = value as u8);
    }

    /// In the format that rows are fastest to find by.
    #[inline(always)]
    pub fn as_index(self) -> Fx<L, 1> {
        self.doubled(1).reread()
    }

    /// As [`Lanes::gather`], with these indices.
    #[inline(always)]
    pub fn gather(self, rows: &[Row]) -> [L::Int; 4] {
        rows::gather::<L, 1>(self.lanes, rows, &self.as_index().to_array())
    }

    /// As [`Lanes::scatter`], with these indices.
    #[inline(always)]
    pub fn scatter(self, values: [L::Int; 4], rows: &mut [Row]) {
        SharedRows::new(rows).scatter::<L, 1>(self.lanes, values, &self.as_index().to_array());
    }
}

impl<const Q: u32> Fx<Plain<1>, Q> {
    /// The raw value of the only lane.
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.raw[0]
    }
}

impl<L: Lanes> Mask<L> {
    /// `yes` where it holds, else `no`.
    #[inline(always)]
    pub fn select<const Q: u32>(self, yes: Fx<L, Q>, no: Fx<L, Q>) -> Fx<L, Q> {
        Fx::new(yes.lanes, yes.lanes.select(self.0.raw, yes.raw, no.raw))
    }

    /// `yes` where it holds, else `no`.
    #[inline(always)]
    pub fn select_vec<const Q: u32>(self, yes: Vec2<L, Q>, no: Vec2<L, Q>) -> Vec2<L, Q> {
        Vec2::new(self.select(yes.x, no.x), self.select(yes.y, no.y))
    }

    /// Bit `i` is lane `i`.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.lanes.bits(self.0.raw)
    }

    /// Lists the two values of each lane where it holds, as [`Lanes::list`] does.
    #[inline(always)]
    pub fn list(self, [first, second]: [Fx<L, 0>; 2], pairs: &mut [[u32; 2]]) -> usize {
        self.0.lanes.list(self.0.raw, [first.raw, second.raw], pairs)
    }

    /// Lists the value of each lane where it holds, and returns how many. It may spoil the first `WIDTH` places.
    #[inline(always)]
    pub fn keep(self, value: Fx<L, 0>, to: &mut [i32]) -> usize {
        value.lanes.store(value.lanes.pack(self.0.raw, value.raw), to);
        self.bits().count_ones() as usize
    }

    /// Whether it holds in some lane.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }
}

impl<L: Lanes, const A: u32, const B: u32> Product<L, A, B> {
    /// Rounded to nearest, ties away from zero. The caller shows that it fits.
    #[inline(always)]
    pub fn round<const Q: u32>(self) -> Fx<L, Q> {
        Self(self.0, self.0.nudge(self.1, const { A + B - Q })).floor()
    }

    /// Rounded down. For search keys and iterations on positive values, which a mirror leaves alone.
    #[inline(always)]
    pub fn floor<const Q: u32>(self) -> Fx<L, Q> {
        Fx::new(self.0, self.0.narrow(self.1, const { A + B - Q }))
    }

    /// Rounded, then clamped between bounds that lie within ±2³⁰ raw.
    #[inline(always)]
    pub fn clamp<const Q: u32>(self, low: Fx<L, Q>, high: Fx<L, Q>) -> Fx<L, Q> {
        const { assert!(A + B - Q >= 2 && A + B - Q < 32) };
        let bits = A + B - Q;
        Self(self.0, self.0.confine(self.0.nudge(self.1, bits), bits)).floor().max(low).min(high)
    }

    /// As [`clamp`](Self::clamp), for a change that leaves some total at zero or above. It is that total which is
    /// rounded, so ties go up, which costs less.
    #[inline(always)]
    pub fn clamp_change<const Q: u32>(self, low: Fx<L, Q>, high: Fx<L, Q>) -> Fx<L, Q> {
        const { assert!(A + B - Q >= 2 && A + B - Q < 32) };
        let bits = A + B - Q;
        Self(self.0, self.0.confine(self.0.add_wide(self.1, self.0.splat_wide(1 << (bits - 1))), bits))
            .floor()
            .max(low)
            .min(high)
    }

    /// Rounded, then clamped to ±`most`, a raw constant up to 2³⁰.
    #[inline(always)]
    pub fn capped<const Q: u32>(self, most: i32) -> Fx<L, Q> {
        self.clamp(Fx::splat(self.0, -most), Fx::splat(self.0, most))
    }

    /// Rounded, then clamped to ±[`i32::MAX`]; and where that changed it.
    #[inline(always)]
    pub fn saturate<const Q: u32>(self) -> (Fx<L, Q>, Mask<L>) {
        let Self(lanes, wide) = self;
        let wide = if A + B == Q { wide } else { lanes.nudge(wide, A + B - Q) };
        let (value, excess) =
            (Self(lanes, wide).floor::<Q>(), Fx::<L, 0>::new(lanes, lanes.narrow(wide, A + B - Q + 31)));
        let (over, under) = (excess.above(0), excess.below(-1) | (excess.below(0) & value.below(-i32::MAX)));
        (over.select(value.of(i32::MAX), under.select(value.of(-i32::MAX), value)), over | under)
    }

    /// Half of the sum, rounded down. The sum must fit 64 bits.
    #[inline(always)]
    pub fn mean(self, other: Self) -> Self {
        Self(self.0, self.0.halve_wide(self.0.add_wide(self.1, other.1)))
    }

    /// Where it is below `other`.
    #[inline(always)]
    pub fn lt(self, other: Self) -> Mask<L> {
        Fx::<L, 0>::new(self.0, self.0.narrow((self - other).1, 32)).below(0)
    }
}

impl<L: Lanes, const Q: u32> Vec2<L, Q> {
    /// From its components.
    #[inline(always)]
    pub fn new(x: Fx<L, Q>, y: Fx<L, Q>) -> Self {
        Self { x, y }
    }

    /// From the bits of its components.
    #[inline(always)]
    pub fn from_raw(lanes: L, x: L::Int, y: L::Int) -> Self {
        Self::new(Fx::new(lanes, x), Fx::new(lanes, y))
    }

    /// The same raw vector in every lane.
    #[inline(always)]
    pub fn splat(lanes: L, raw: [i32; 2]) -> Self {
        Self::new(Fx::splat(lanes, raw[0]), Fx::splat(lanes, raw[1]))
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot<const R: u32>(self, other: Vec2<L, R>) -> Product<L, Q, R> {
        self.x * other.x + self.y * other.y
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross<const R: u32>(self, other: Vec2<L, R>) -> Product<L, Q, R> {
        self.x * other.y - self.y * other.x
    }

    /// Turned a quarter turn counter-clockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Each component times `factor`, rounded.
    #[inline(always)]
    pub fn scaled<const R: u32, const TO: u32>(self, factor: Fx<L, R>) -> Vec2<L, TO> {
        Vec2::new((self.x * factor).round(), (self.y * factor).round())
    }

    /// Turned by the angle whose cosine and sine are `turn`.
    #[inline(always)]
    pub fn rotated(self, turn: Vec2<L, 30>) -> Self {
        Self::new((self.x * turn.x - self.y * turn.y).round(), (self.x * turn.y + self.y * turn.x).round())
    }

    /// Each component clamped to ±`most`, a raw constant.
    #[inline(always)]
    pub fn capped(self, most: i32) -> Self {
        Self::new(self.x.capped(most), self.y.capped(most))
    }
}

impl<const Q: u32> Vec2<Plain<1>, Q> {
    /// The raw vector of the only lane.
    #[inline(always)]
    pub fn get(self) -> [i32; 2] {
        [self.x.get(), self.y.get()]
    }
}

macro_rules! operators {
    ($([$($generics:tt)*] $op:ident$(<$other:ty>)?::$name:ident for $type:ty: |$a:ident $(, $b:ident: $from:ty)?| -> $to:ty $body:block)*) => {$(
        impl<L: Lanes, $($generics)*> $op$(<$other>)? for $type {
            type Output = $to;

            #[inline(always)]
            fn $name(self $(, $b: $from)?) -> $to {
                let $a = self;
                $body
            }
        }
    )*};
}

operators! {
    [const Q: u32] Add::add for Fx<L, Q>: |a, b: Self| -> Self { Fx::new(a.lanes, a.lanes.add(a.raw, b.raw)) }
    [const Q: u32] Sub::sub for Fx<L, Q>: |a, b: Self| -> Self { Fx::new(a.lanes, a.lanes.sub(a.raw, b.raw)) }
    [const Q: u32] BitAnd::bitand for Fx<L, Q>: |a, b: Self| -> Self { Fx::new(a.lanes, a.lanes.and(a.raw, b.raw)) }
    [const Q: u32] BitOr::bitor for Fx<L, Q>: |a, b: Self| -> Self { Fx::new(a.lanes, a.lanes.or(a.raw, b.raw)) }
    [const Q: u32] Neg::neg for Fx<L, Q>: |a| -> Self { a.of(0) - a }
    [const A: u32, const B: u32] Mul<Fx<L, B>>::mul for Fx<L, A>: |a, b: Fx<L, B>| -> Product<L, A, B> {
        Product(a.lanes, a.lanes.multiply(a.raw, b.raw))
    }
    [] BitAnd::bitand for Mask<L>: |a, b: Self| -> Self { Mask(a.0 & b.0) }
    [] BitOr::bitor for Mask<L>: |a, b: Self| -> Self { Mask(a.0 | b.0) }
    [] Not::not for Mask<L>: |a| -> Self { Mask(Fx::new(a.0.lanes, a.0.lanes.xor(a.0.raw, a.0.lanes.splat(-1)))) }
    [const Q: u32] Add::add for Vec2<L, Q>: |a, b: Self| -> Self { Vec2::new(a.x + b.x, a.y + b.y) }
    [const Q: u32] Sub::sub for Vec2<L, Q>: |a, b: Self| -> Self { Vec2::new(a.x - b.x, a.y - b.y) }
    [const Q: u32] Neg::neg for Vec2<L, Q>: |a| -> Self { Vec2::new(-a.x, -a.y) }
    [const A: u32, const B: u32, const C: u32, const D: u32] Add<Product<L, C, D>>::add for Product<L, A, B>:
    |a, b: Product<L, C, D>| -> Self {
        const { assert!(A + B == C + D) };
        Product(a.0, a.0.add_wide(a.1, b.1))
    }
    [const A: u32, const B: u32, const C: u32, const D: u32] Sub<Product<L, C, D>>::sub for Product<L, A, B>:
    |a, b: Product<L, C, D>| -> Self {
        const { assert!(A + B == C + D) };
        Product(a.0, a.0.sub_wide(a.1, b.1))
    }
}
