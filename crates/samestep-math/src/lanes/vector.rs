//! Lanes on a processor's native vectors.

use super::{Lanes, MAX_WIDTH, Row};
use fearless_simd::prelude::*;

/// The operations that are worth writing for one instruction set. The defaults are portable.
pub trait Native: Simd {
    /// Even consecutive rows are then faster to move one by one.
    const CROSSES_BLOCKS_SLOWLY: bool = false;

    #[inline(always)]
    fn multiply(self, a: Self::i32s, b: Self::i32s) -> [Self::i64s; 2] {
        a.widening_mul(b).into()
    }

    #[inline(always)]
    fn narrow(self, [low, high]: [Self::i64s; 2], bits: u32) -> Self::i32s {
        (low >> bits).narrow(high >> bits)
    }

    #[inline(always)]
    fn pack(self, mask: Self::i32s, value: Self::i32s) -> Self::i32s {
        value.compress(mask.simd_lt(0))
    }

    /// Packs both, and interleaves them.
    #[inline(always)]
    fn pack_pairs(self, mask: Self::i32s, [first, second]: [Self::i32s; 2]) -> [Self::i32s; 2] {
        self.pack(mask, first).interleave(self.pack(mask, second)).into()
    }

    #[inline(always)]
    fn pick<'a>(self, row: impl Fn(usize) -> &'a Row) -> [Self::i32s; 4] {
        let mut picked = [[0; 4]; MAX_WIDTH];
        for (lane, picked) in picked[..Self::i32s::LEN].iter_mut().enumerate() {
            *picked = *row(lane);
        }
        deal(self, &picked)
    }

    #[inline(always)]
    fn put(self, values: [Self::i32s; 4], mut write: impl FnMut(usize, &Row)) {
        let (vectors, rows) = (interleave::<Self>(values), Self::i32s::LEN / 4);
        for lane in 0..Self::i32s::LEN {
            write(lane, &vectors[lane / rows].as_slice().as_chunks().0[lane % rows]);
        }
    }
}

/// Turns consecutive rows into one vector for each field.
#[inline(always)]
fn deal<S: Simd>(simd: S, rows: &[Row]) -> [S::i32s; 4] {
    let n = S::i32s::LEN;
    let flat = rows[..n].as_flattened();
    let first = S::i32s::from_slice(simd, &flat[..n]).deinterleave(S::i32s::from_slice(simd, &flat[n..2 * n]));
    let second =
        S::i32s::from_slice(simd, &flat[2 * n..3 * n]).deinterleave(S::i32s::from_slice(simd, &flat[3 * n..4 * n]));
    let ((x, z), (y, w)) = (first.0.deinterleave(second.0), first.1.deinterleave(second.1));
    [x, y, z, w]
}

/// The reverse of [`deal`]: the rows, in order, across four vectors.
#[inline(always)]
fn interleave<S: Simd>([x, y, z, w]: [S::i32s; 4]) -> [S::i32s; 4] {
    let (xz, yw) = (x.interleave(z), y.interleave(w));
    let (first, second) = (xz.0.interleave(yw.0), xz.1.interleave(yw.1));
    [first.0, first.1, second.0, second.1]
}

#[cfg(target_arch = "aarch64")]
impl Native for fearless_simd::Neon {}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Native for fearless_simd::WasmSimd128 {}

#[repr(align(64))]
struct CacheLine(#[expect(dead_code, reason = "it only takes up room")] u8);

#[derive(Clone, Copy)]
pub struct Vector<S>(pub S);

macro_rules! forward {
    ($($name:ident($($arg:ident: $from:ty),*) -> $to:ty = $value:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($arg: $from),*) -> $to {
            $value
        }
    )*};
}

impl<S: Native> Lanes for Vector<S> {
    const WIDTH: usize = S::i32s::LEN;
    type Int = S::i32s;
    type Wide = [S::i64s; 2];

    forward! {
        add(a: S::i32s, b: S::i32s) -> S::i32s = a + b;
        sub(a: S::i32s, b: S::i32s) -> S::i32s = a - b;
        min(a: S::i32s, b: S::i32s) -> S::i32s = a.min(b);
        max(a: S::i32s, b: S::i32s) -> S::i32s = a.max(b);
        abs(a: S::i32s) -> S::i32s = a.abs();
        and(a: S::i32s, b: S::i32s) -> S::i32s = a & b;
        or(a: S::i32s, b: S::i32s) -> S::i32s = a | b;
        xor(a: S::i32s, b: S::i32s) -> S::i32s = a ^ b;
        shl(a: S::i32s, bits: u32) -> S::i32s = a << bits;
        shr(a: S::i32s, bits: u32) -> S::i32s = a >> bits;
        shl_each(a: S::i32s, bits: S::i32s) -> S::i32s = a << bits;
        less(a: S::i32s, b: S::i32s) -> S::i32s = a.simd_lt(b).to_vector();
        equal(a: S::i32s, b: S::i32s) -> S::i32s = a.simd_eq(b).to_vector();
        select(mask: S::i32s, yes: S::i32s, no: S::i32s) -> S::i32s = mask.simd_lt(0).select(yes, no);
        bits(mask: S::i32s) -> u32 = mask.simd_lt(0).to_bitmask() as u32;
        any_reaches(a: S::i32s, limit: u32) -> bool = a.bitcast::<S::u32s>().simd_ge(limit).any_true();
        add_wide(a: Self::Wide, b: Self::Wide) -> Self::Wide = [a[0] + b[0], a[1] + b[1]];
        halve_wide(a: Self::Wide) -> Self::Wide = [a[0] >> 1, a[1] >> 1];
        sub_wide(a: Self::Wide, b: Self::Wide) -> Self::Wide = [a[0] - b[0], a[1] - b[1]];
    }

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.0.vectorize(
            #[inline(always)]
            || {
                // This aligns the stack frame, or the vectors that spill to it would straddle cache lines.
                core::hint::black_box(&mut CacheLine(0));
                kernel()
            },
        )
    }

    /// Few vector units count bits, but all find a float's exponent. With the second bit clear, no rounding changes it.
    #[inline(always)]
    fn highest_bit(self, a: S::i32s) -> S::i32s {
        ((a & !(a >> 1)).to_float::<S::f32s>().bitcast::<S::i32s>() >> 23) - 127
    }

    #[inline(always)]
    fn splat(self, value: i32) -> S::i32s {
        S::i32s::splat(self.0, value)
    }

    #[inline(always)]
    fn splat_wide(self, value: i64) -> Self::Wide {
        [S::i64s::splat(self.0, value); 2]
    }

    #[inline(always)]
    fn load(self, from: &[i32]) -> S::i32s {
        S::i32s::from_slice(self.0, &from[..Self::WIDTH])
    }

    #[inline(always)]
    fn store(self, value: S::i32s, to: &mut [i32]) {
        value.store_slice(&mut to[..Self::WIDTH]);
    }

    #[inline(always)]
    fn pick<'a>(self, row: impl Fn(usize) -> &'a Row) -> [S::i32s; 4] {
        self.0.pick(row)
    }

    #[inline(always)]
    fn put(self, values: [S::i32s; 4], write: impl FnMut(usize, &Row)) {
        self.0.put(values, write);
    }

    #[inline(always)]
    fn read_rows(self, rows: &[Row]) -> [S::i32s; 4] {
        let rows = &rows[..Self::WIDTH];
        if S::CROSSES_BLOCKS_SLOWLY {
            return self.pick(
                #[inline(always)]
                |lane| &rows[lane],
            );
        }
        deal(self.0, rows)
    }

    #[inline(always)]
    fn write_rows(self, values: [S::i32s; 4], rows: &mut [Row]) {
        let rows = &mut rows[..Self::WIDTH];
        if S::CROSSES_BLOCKS_SLOWLY {
            return self.put(
                values,
                #[inline(always)]
                |lane, row| rows[lane] = *row,
            );
        }
        let (vectors, flat) = (interleave::<S>(values), rows.as_flattened_mut());
        for (quarter, vector) in vectors.iter().enumerate() {
            self.store(*vector, &mut flat[quarter * Self::WIDTH..]);
        }
    }

    #[inline(always)]
    fn pack(self, mask: S::i32s, value: S::i32s) -> S::i32s {
        self.0.pack(mask, value)
    }

    #[inline(always)]
    fn list(self, mask: S::i32s, values: [S::i32s; 2], pairs: &mut [[u32; 2]]) -> usize {
        let ([low, high], flat) = (self.0.pack_pairs(mask, values), pairs[..Self::WIDTH].as_flattened_mut());
        low.bitcast::<S::u32s>().store_slice(&mut flat[..Self::WIDTH]);
        high.bitcast::<S::u32s>().store_slice(&mut flat[Self::WIDTH..]);
        self.bits(mask).count_ones() as usize
    }

    #[inline(always)]
    fn multiply(self, a: S::i32s, b: S::i32s) -> Self::Wide {
        self.0.multiply(a, b)
    }

    #[inline(always)]
    fn nudge(self, [a, b]: Self::Wide, bits: u32) -> Self::Wide {
        let half = 1_i64 << (bits - 1);
        [a + half + a.simd_lt(0).to_vector(), b + half + b.simd_lt(0).to_vector()]
    }

    #[inline(always)]
    fn confine(self, [a, b]: Self::Wide, bits: u32) -> Self::Wide {
        let most = 1_i64 << (bits - 1);
        let low: S::i32s = S::i64s::splat(self.0, -most << 32 | 0x8000_0000).bitcast();
        let high: S::i32s = S::i64s::splat(self.0, (most - 1) << 32 | 0x7fff_ffff).bitcast();
        [a.bitcast::<S::i32s>().max(low).min(high).bitcast(), b.bitcast::<S::i32s>().max(low).min(high).bitcast()]
    }

    #[inline(always)]
    fn narrow(self, a: Self::Wide, bits: u32) -> S::i32s {
        Native::narrow(self.0, a, bits)
    }
}
