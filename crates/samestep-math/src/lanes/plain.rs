//! Lanes as ordinary integers: the scalar path, and the reference for the others.

use super::{Lanes, Row};
use core::array::from_fn;

/// `N` lanes computed one by one.
#[derive(Clone, Copy, Debug)]
pub struct Plain<const N: usize>;

/// The scalar path.
pub const ONE_LANE: Plain<1> = Plain;

macro_rules! lanewise {
    ($($name:ident($($arg:ident: $from:ident),*) -> $to:ident = $value:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($arg: Self::$from),*) -> Self::$to {
            from_fn(|i| {
                $(let $arg = $arg[i];)*
                $value
            })
        }
    )*};
}

impl<const N: usize> Lanes for Plain<N> {
    const WIDTH: usize = N;
    type Int = [i32; N];
    type Wide = [i64; N];

    lanewise! {
        add(a: Int, b: Int) -> Int = a.wrapping_add(b);
        sub(a: Int, b: Int) -> Int = a.wrapping_sub(b);
        min(a: Int, b: Int) -> Int = a.min(b);
        max(a: Int, b: Int) -> Int = a.max(b);
        abs(a: Int) -> Int = a.wrapping_abs();
        and(a: Int, b: Int) -> Int = a & b;
        or(a: Int, b: Int) -> Int = a | b;
        xor(a: Int, b: Int) -> Int = a ^ b;
        shl_each(a: Int, bits: Int) -> Int = a << bits;
        highest_bit(a: Int) -> Int = 31 - a.leading_zeros() as i32;
        less(a: Int, b: Int) -> Int = -i32::from(a < b);
        equal(a: Int, b: Int) -> Int = -i32::from(a == b);
        select(mask: Int, yes: Int, no: Int) -> Int = if mask < 0 { yes } else { no };
        multiply(a: Int, b: Int) -> Wide = i64::from(a) * i64::from(b);
        add_wide(a: Wide, b: Wide) -> Wide = a.wrapping_add(b);
        halve_wide(a: Wide) -> Wide = a >> 1;
        sub_wide(a: Wide, b: Wide) -> Wide = a.wrapping_sub(b);
    }

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, value: i32) -> [i32; N] {
        [value; N]
    }

    #[inline(always)]
    fn splat_wide(self, value: i64) -> [i64; N] {
        [value; N]
    }

    #[inline(always)]
    fn load(self, from: &[i32]) -> [i32; N] {
        from_fn(|i| from[i])
    }

    #[inline(always)]
    fn store(self, value: [i32; N], to: &mut [i32]) {
        to[..N].copy_from_slice(&value);
    }

    #[inline(always)]
    fn pick<'a>(self, row: impl Fn(usize) -> &'a Row) -> [[i32; N]; 4] {
        let [mut x, mut y, mut z, mut w] = [[0; N]; 4];
        for lane in 0..N {
            [x[lane], y[lane], z[lane], w[lane]] = *row(lane);
        }
        [x, y, z, w]
    }

    #[inline(always)]
    fn put(self, [x, y, z, w]: [[i32; N]; 4], mut write: impl FnMut(usize, &Row)) {
        for lane in 0..N {
            write(lane, &[x[lane], y[lane], z[lane], w[lane]]);
        }
    }

    #[inline(always)]
    fn read_rows(self, rows: &[Row]) -> [[i32; N]; 4] {
        self.pick(|lane| &rows[lane])
    }

    #[inline(always)]
    fn write_rows(self, values: [[i32; N]; 4], rows: &mut [Row]) {
        self.put(values, |lane, row| rows[lane] = *row);
    }

    #[inline(always)]
    fn pack(self, mask: [i32; N], mut value: [i32; N]) -> [i32; N] {
        let mut count = 0;
        for lane in 0..N {
            value[count] = value[lane];
            count += usize::from(mask[lane] < 0);
        }
        value
    }

    #[inline(always)]
    fn list(self, mask: [i32; N], [first, second]: [[i32; N]; 2], pairs: &mut [[u32; 2]]) -> usize {
        (0..N).fold(0, |count, lane| {
            pairs[count] = [first[lane] as u32, second[lane] as u32];
            count + usize::from(mask[lane] < 0)
        })
    }

    #[inline(always)]
    fn shl(self, a: [i32; N], bits: u32) -> [i32; N] {
        from_fn(|i| a[i] << bits)
    }

    #[inline(always)]
    fn shr(self, a: [i32; N], bits: u32) -> [i32; N] {
        from_fn(|i| a[i] >> bits)
    }

    #[inline(always)]
    fn any_reaches(self, a: [i32; N], limit: u32) -> bool {
        a.iter().any(|&value| value as u32 >= limit)
    }

    #[inline(always)]
    fn bits(self, mask: [i32; N]) -> u32 {
        (0..N).fold(0, |bits, i| bits | u32::from(mask[i] < 0) << i)
    }

    #[inline(always)]
    fn nudge(self, a: [i64; N], bits: u32) -> [i64; N] {
        from_fn(|i| a[i].wrapping_add((1 << (bits - 1)) + (a[i] >> 63)))
    }

    #[inline(always)]
    fn confine(self, a: [i64; N], bits: u32) -> [i64; N] {
        let most = 1 << (bits + 31);
        from_fn(|i| a[i].clamp(-most, most - 1))
    }

    #[inline(always)]
    fn narrow(self, a: [i64; N], bits: u32) -> [i32; N] {
        from_fn(|i| (a[i] >> bits) as i32)
    }
}
