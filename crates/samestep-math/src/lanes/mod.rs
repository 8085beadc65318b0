//! Integer SIMD for kernels that are written once and give the same bits at every width.
//!
//! A kernel is generic over [`Lanes`] and computes with [`Fx`], whose Q format is part of its type. Functions and
//! closures inside [`Lanes::enter`] must be `#[inline(always)]`: only inlined code gets the processor's features.
//!
//! This module serves the engine. It is public because the engine spans crates, and it changes without notice.

#[cfg(feature = "parallel")]
mod balance;
mod boxes;
mod columns;
mod fx;
mod level;
mod listing;
mod newton;
mod plain;
#[cfg(feature = "parallel")]
mod pool;
#[cfg(feature = "parallel")]
mod relay;
mod rows;
#[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod vector;
mod workers;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86;

pub use boxes::boxes_in;
pub use columns::{Batch, Batches, Column, Table};
pub use fx::{Fx, Mask, Product, Vec2};
pub use level::{Engine, Kernel, SimdLevel, UnknownSimdLevel};
pub use listing::Listing;
pub use plain::{ONE_LANE, Plain};
pub use rows::{SharedRows, gather, gather_ends, prefetch};
pub use workers::{Part, Skew, Split, Workers, lend_to_first};

/// The most lanes of any implementation.
pub const MAX_WIDTH: usize = 16;

/// Sixteen bytes that are gathered into, or scattered from, one lane of four vectors.
pub type Row = [i32; 4];

/// The first `WIDTH` items. If there are fewer, they are filled up in `spare`.
#[inline(always)]
pub fn whole_batch<'a, L: Lanes, T: Copy>(items: &'a [T], filler: T, spare: &'a mut Option<[T; MAX_WIDTH]>) -> &'a [T] {
    items.get(..L::WIDTH).unwrap_or_else(
        #[inline(always)]
        || {
            core::hint::cold_path();
            let batch = spare.insert([filler; MAX_WIDTH]);
            batch[..items.len()].copy_from_slice(items);
            &batch[..L::WIDTH]
        },
    )
}

/// A way to compute on `WIDTH` 32-bit integers at once. A value of the type proves that the processor can.
///
/// Sums wrap, so each kernel bounds its values. Comparisons give all ones or all zeros in each lane.
#[expect(missing_docs, reason = "each is the integer operation of its name, lane by lane")]
pub trait Lanes: Copy + Send + Sync {
    const WIDTH: usize;
    type Int: Copy;
    /// `WIDTH` 64-bit integers, in whichever order multiplies fastest.
    type Wide: Copy;

    /// Runs `kernel` with this level's processor features enabled.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;

    fn splat(self, value: i32) -> Self::Int;
    /// Reads the first `WIDTH` values.
    fn load(self, from: &[i32]) -> Self::Int;
    /// Writes the first `WIDTH` values.
    fn store(self, value: Self::Int, to: &mut [i32]);
    /// Lane `i` of vector `k` is `row(i)[k]`.
    fn pick<'a>(self, row: impl Fn(usize) -> &'a Row) -> [Self::Int; 4];
    /// The reverse of `pick`, lane after lane.
    fn put(self, values: [Self::Int; 4], write: impl FnMut(usize, &Row));
    /// Picks the first `WIDTH` rows.
    fn read_rows(self, rows: &[Row]) -> [Self::Int; 4];
    /// Puts the first `WIDTH` rows.
    fn write_rows(self, values: [Self::Int; 4], rows: &mut [Row]);

    /// Moves the lanes of `mask` to the front, in order. The others may hold anything.
    fn pack(self, mask: Self::Int, value: Self::Int) -> Self::Int;
    /// Writes the lanes of `mask` to the front, in order, and returns how many. It may spoil the first `WIDTH` pairs.
    fn list(self, mask: Self::Int, values: [Self::Int; 2], pairs: &mut [[u32; 2]]) -> usize;

    /// Lane `i` of vector `k` is `rows[index[i]][k]`.
    #[inline(always)]
    fn gather(self, rows: &[Row], index: &[i32]) -> [Self::Int; 4] {
        rows::gather::<Self, 0>(self, rows, index)
    }

    /// The reverse of `gather`. Of lanes that share an index, the last wins.
    #[inline(always)]
    fn scatter(self, values: [Self::Int; 4], rows: &mut [Row], index: &[i32]) {
        SharedRows::new(rows).scatter::<Self, 0>(self, values, index);
    }

    fn add(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn sub(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn min(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn max(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn abs(self, a: Self::Int) -> Self::Int;
    fn and(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn or(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn xor(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn shl(self, a: Self::Int, bits: u32) -> Self::Int;
    fn shr(self, a: Self::Int, bits: u32) -> Self::Int;
    /// Shifts each lane by its own count, from 0 to 31.
    fn shl_each(self, a: Self::Int, bits: Self::Int) -> Self::Int;
    /// The place of the highest set bit of a positive value.
    fn highest_bit(self, a: Self::Int) -> Self::Int;
    fn less(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn equal(self, a: Self::Int, b: Self::Int) -> Self::Int;
    fn select(self, mask: Self::Int, yes: Self::Int, no: Self::Int) -> Self::Int;
    /// Whether some lane, read as unsigned, is `limit` or more.
    fn any_reaches(self, a: Self::Int, limit: u32) -> bool;
    /// Bit `i` is lane `i` of the mask.
    fn bits(self, mask: Self::Int) -> u32;

    fn multiply(self, a: Self::Int, b: Self::Int) -> Self::Wide;
    fn splat_wide(self, value: i64) -> Self::Wide;
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn sub_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn halve_wide(self, a: Self::Wide) -> Self::Wide;
    /// Adds what makes a later shift by `bits` round to nearest, ties away from zero.
    fn nudge(self, a: Self::Wide, bits: u32) -> Self::Wide;
    /// Clamps the upper half alone, so that a shift by `bits` (2 to 31) fits 32 bits. What did not fit lands beyond
    /// ±2³⁰ on its own side.
    fn confine(self, a: Self::Wide, bits: u32) -> Self::Wide;
    /// The low 32 bits of `a >> bits`.
    fn narrow(self, a: Self::Wide, bits: u32) -> Self::Int;
}
