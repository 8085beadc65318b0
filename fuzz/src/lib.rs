//! What the fuzz targets share.

mod questions;
#[path = "../../crates/samestep/tests/rollback/random.rs"]
#[expect(missing_docs, reason = "the engine's tests own it")]
mod random;

pub use questions::{ask, walk};
pub use random::Dice;
use samestep::{LoadOptions, SimdLevel, World};
use twox_hash::XxHash3_64;

/// Small enough that every run is quick.
pub const SMALL: LoadOptions =
    LoadOptions { bodies: 200, colliders: 400, joints: 200, contacts: 2000, other_rules: true };

/// Makes a snapshot's last 8 bytes its checksum, which a fuzzer would never guess.
pub fn mend_snapshot(bytes: &mut [u8]) {
    if let Some((contents, checksum)) = bytes.split_last_chunk_mut::<8>() {
        *checksum = XxHash3_64::oneshot(contents).to_le_bytes();
    }
}

/// Mutates an input, and now and then puts it into another form instead. `golden/` has no seeds in JSON and no deltas.
pub fn mutate_or_convert(
    (buffer, length, most, seed): (&mut [u8], usize, usize, u32),
    convert: impl FnOnce(&[u8]) -> Option<Vec<u8>>,
) -> usize {
    match seed.is_multiple_of(64).then(|| convert(&buffer[..length])).flatten() {
        Some(converted) if converted.len() <= most => {
            buffer[..converted.len()].copy_from_slice(&converted);
            converted.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(buffer, length, most),
    }
}

/// Any world must load from its own bytes, and then play on alike without vector instructions.
pub fn exercise(mut world: World) {
    let bytes = world.to_bytes();
    let mut copy = World::from_bytes(&bytes).unwrap();
    assert!(copy.to_bytes() == bytes);
    copy.set_simd(SimdLevel::Scalar).unwrap();
    let start = copy.clone();
    for _ in 0..4 {
        world.step();
        copy.step();
        assert_eq!((copy.hash(), copy.events(), copy.hits()), (world.hash(), world.events(), world.hits()));
    }
    assert_eq!(start.apply_delta(&world.to_delta(&start)).unwrap().hash(), world.hash());
}
