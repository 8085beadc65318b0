//! Hashing that is the same on every platform.

use arrayvec::ArrayVec;
use twox_hash::XxHash3_64;

/// XXH3 of up to 32 words, as little-endian bytes.
#[inline]
pub fn digest<const N: usize>(words: [u64; N]) -> u64 {
    XxHash3_64::oneshot(words.map(u64::to_le_bytes).as_flattened())
}

/// XXH3 of a short list of words whose length varies.
pub fn digest_all(words: impl IntoIterator<Item = u64>) -> u64 {
    XxHash3_64::oneshot(words.into_iter().map(u64::to_le_bytes).collect::<ArrayVec<_, 32>>().as_flattened())
}

/// Two 32-bit values in one word.
#[inline]
pub fn pack([low, high]: [i32; 2]) -> u64 {
    u64::from(low as u32) | u64::from(high as u32) << 32
}

/// Flags in one word.
#[inline]
pub fn flags<const N: usize>(flags: [bool; N]) -> u64 {
    flags.iter().fold(0, |word, &flag| word << 1 | u64::from(flag))
}
