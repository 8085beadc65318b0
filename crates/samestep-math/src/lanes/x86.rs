//! x86 multiplies even and odd lanes apart, and transposes within 128-bit blocks.

#![expect(unsafe_code, reason = "one instruction that the compiler spoils")]

use super::{Row, vector::Native};
use core::arch::asm;
#[cfg(target_arch = "x86")]
use core::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64::*;
use fearless_simd::{Avx2, Avx512, Sse4_2, i32x4, i32x8, i32x16, i64x2, i64x4, i64x8, kernel, prelude::*};

/// The intrinsic is a sign extension and a 64-bit product. When LLVM moves the extension out of a loop, it emits three
/// multiplications for one.
macro_rules! product {
    ($mul:literal, $register:ident, $raw:ident, $a:expr, $b:expr) => {{
        let (a, b, product): ($raw, $raw, $raw);
        (a, b) = ($a, $b);
        // SAFETY: the caller's token proves that the instruction exists, and it touches only its registers.
        unsafe {
            asm!($mul, out = out($register) product, a = in($register) a, b = in($register) b, options(pure, nomem, nostack, preserves_flags));
        }
        product
    }};
}

macro_rules! native {
    ($module:ident, $level:ident, $int:ident, $wide:ident, $mul:literal, $register:ident, $raw:ident, $shuffle:ident,
     [$low32:ident, $high32:ident, $low64:ident, $high64:ident], |$block:ident| $join:expr $(, $own:item)*) => {
        mod $module {
            use super::*;

            kernel!(
                #[inline(always)]
                fn multiply(simd: $level, a: $int<$level>, b: $int<$level>) -> [$wide<$level>; 2] {
                    const ODD_LANES: i32 = 0b11_11_01_01;
                    let (a, b): ($raw, $raw) = (a.into(), b.into());
                    let even = product!($mul, $register, $raw, a, b);
                    let odd = product!($mul, $register, $raw, $shuffle::<ODD_LANES>(a), $shuffle::<ODD_LANES>(b));
                    [even.simd_into(simd), odd.simd_into(simd)]
                }
            );

            kernel!(
                #[inline(always)]
                fn transpose(simd: $level, rows: [$int<$level>; 4]) -> [$int<$level>; 4] {
                    let (a, b, c, d) = (rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into());
                    let (ab_low, ab_high, cd_low, cd_high) = ($low32(a, b), $high32(a, b), $low32(c, d), $high32(c, d));
                    [
                        $low64(ab_low, cd_low).simd_into(simd),
                        $high64(ab_low, cd_low).simd_into(simd),
                        $low64(ab_high, cd_high).simd_into(simd),
                        $high64(ab_high, cd_high).simd_into(simd),
                    ]
                }
            );

            /// Rows `first`, `first + 4` and so on, one to a block.
            #[inline(always)]
            fn blocks<'a>(simd: $level, row: &impl Fn(usize) -> &'a Row, first: usize) -> $int<$level> {
                let $block = |block: usize| i32x4::load_array_ref(simd, row(first + 4 * block));
                $join
            }

            impl Native for $level {
                const CROSSES_BLOCKS_SLOWLY: bool = Self::i32s::LEN == 8;

                $($own)*

                #[inline(always)]
                fn multiply(self, a: Self::i32s, b: Self::i32s) -> [Self::i64s; 2] {
                    multiply(self, a, b)
                }

                #[inline(always)]
                fn narrow(self, [even, odd]: [Self::i64s; 2], bits: u32) -> Self::i32s {
                    const LOW_HALF: u64 = u32::MAX as u64;
                    let (even, odd) = (even.bitcast::<Self::u64s>(), odd.bitcast::<Self::u64s>());
                    let first = bits.min(32);
                    let packed = (even >> first) & LOW_HALF | (odd << (32 - first)) & !LOW_HALF;
                    packed.bitcast::<Self::i32s>() >> (bits - first)
                }

                #[inline(always)]
                fn pick<'a>(self, row: impl Fn(usize) -> &'a Row) -> [Self::i32s; 4] {
                    transpose(
                        self,
                        [blocks(self, &row, 0), blocks(self, &row, 1), blocks(self, &row, 2), blocks(self, &row, 3)],
                    )
                }

                #[inline(always)]
                fn put(self, values: [Self::i32s; 4], mut write: impl FnMut(usize, &Row)) {
                    let values = transpose(self, values);
                    for lane in 0..Self::i32s::LEN {
                        write(lane, &values[lane % 4].as_slice().as_chunks().0[lane / 4]);
                    }
                }
            }
        }
    };
}

/// For each mask of eight lanes, a byte for each of the set ones, at these places.
const fn set_lanes(places: [usize; 8]) -> [u64; 256] {
    let (mut table, mut i) = ([0; 256], 0);
    while i < 256 * 8 {
        let (mask, lane) = (i / 8, i % 8);
        if mask >> lane & 1 == 1 {
            table[mask] |= (lane as u64) << (8 * places[(mask & ((1 << lane) - 1) as usize).count_ones() as usize]);
        }
        i += 1;
    }
    table
}

/// The library's own packing also clears the other lanes, and has a table four times the size.
static PACKED: [u64; 256] = set_lanes([0, 1, 2, 3, 4, 5, 6, 7]);
/// So that interleaving need not cross the blocks.
static PACKED_BY_BLOCK: [u64; 256] = set_lanes([0, 1, 4, 5, 2, 3, 6, 7]);

kernel!(
    #[inline(always)]
    fn permute(simd: Avx2, value: i32x8<Avx2>, order: u64) -> i32x8<Avx2> {
        _mm256_permutevar8x32_epi32(value.into(), _mm256_cvtepu8_epi32(_mm_set_epi64x(0, order as i64))).simd_into(simd)
    }
);

kernel!(
    #[inline(always)]
    fn interleave_blocks(simd: Avx2, a: i32x8<Avx2>, b: i32x8<Avx2>) -> [i32x8<Avx2>; 2] {
        let (a, b) = (a.into(), b.into());
        [_mm256_unpacklo_epi32(a, b).simd_into(simd), _mm256_unpackhi_epi32(a, b).simd_into(simd)]
    }
);

native!(
    sse4,
    Sse4_2,
    i32x4,
    i64x2,
    "movdqa {out}, {a}; pmuldq {out}, {b}",
    xmm_reg,
    __m128i,
    _mm_shuffle_epi32,
    [_mm_unpacklo_epi32, _mm_unpackhi_epi32, _mm_unpacklo_epi64, _mm_unpackhi_epi64],
    |block| block(0)
);
native!(
    avx2,
    Avx2,
    i32x8,
    i64x4,
    "vpmuldq {out}, {a}, {b}",
    ymm_reg,
    __m256i,
    _mm256_shuffle_epi32,
    [_mm256_unpacklo_epi32, _mm256_unpackhi_epi32, _mm256_unpacklo_epi64, _mm256_unpackhi_epi64],
    |block| block(0).combine(block(1)),
    #[inline(always)]
    fn pack(self, mask: i32x8<Self>, value: i32x8<Self>) -> i32x8<Self> {
        permute(self, value, PACKED[mask.simd_lt(0).to_bitmask() as usize % 256])
    },
    #[inline(always)]
    fn pack_pairs(self, mask: i32x8<Self>, [first, second]: [i32x8<Self>; 2]) -> [i32x8<Self>; 2] {
        let order = PACKED_BY_BLOCK[mask.simd_lt(0).to_bitmask() as usize % 256];
        interleave_blocks(self, permute(self, first, order), permute(self, second, order))
    }
);
native!(
    avx512,
    Avx512,
    i32x16,
    i64x8,
    "vpmuldq {out}, {a}, {b}",
    zmm_reg,
    __m512i,
    _mm512_shuffle_epi32,
    [_mm512_unpacklo_epi32, _mm512_unpackhi_epi32, _mm512_unpacklo_epi64, _mm512_unpackhi_epi64],
    |block| block(0).combine(block(1)).combine(block(2).combine(block(3)))
);
