//! Testing eight boxes at once, for code that runs outside a kernel. The compiler does not vectorise this by itself.

use super::Row;
use fearless_simd::{Level, dispatch, i32x8, prelude::*};

#[inline(always)]
fn test<S: Simd>(simd: S, [left, bottom, right, top]: &[[i32; 8]; 4], [x0, y0, x1, y1]: Row) -> u32 {
    let (load, splat) = (i32x8::load_array_ref, i32x8::splat);
    let beside = load(simd, left).simd_gt(splat(simd, x1)) | splat(simd, x0).simd_gt(load(simd, right));
    let beyond = load(simd, bottom).simd_gt(splat(simd, y1)) | splat(simd, y0).simd_gt(load(simd, top));
    !(beside | beyond).to_bitmask() as u32 & 0xff
}

/// A bit for each box whose left and bottom are at most `area`'s right and top, and whose right and top are at least
/// its left and bottom. It uses the instructions that every processor of the build's target has.
#[inline(always)]
pub fn boxes_in(sides: &[[i32; 8]; 4], area: Row) -> u32 {
    dispatch!(Level::baseline(), simd => test(simd, sides, area))
}
