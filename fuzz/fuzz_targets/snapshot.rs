//! Snapshots as bytes and as JSON, and deltas.
#![no_main]

use samestep::{SNAPSHOT_MAGIC, World};
use samestep_fuzz::{Dice, SMALL, exercise, mend_snapshot, mutate_or_convert};
use serde::de::DeserializeSeed;
use std::sync::LazyLock;

static BASE: LazyLock<World> = LazyLock::new(|| {
    let mut dice = Dice { bytes: (7..u32::MAX).map(|count| (count.wrapping_pow(5) >> 9) as u8), wildness: 0 };
    let mut world = dice.world();
    (0..150).for_each(|_| dice.tick(&mut world));
    world
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    let loaded = if bytes.starts_with(&SNAPSHOT_MAGIC) {
        // A delta names its base after the two versions.
        if let Some([1, base @ ..]) = bytes.get_mut(6..15) {
            base.copy_from_slice(&BASE.hash().to_le_bytes());
        }
        mend_snapshot(&mut bytes);
        BASE.load_delta(&bytes, &SMALL).ok()
    } else {
        SMALL.deserialize(&mut serde_json::Deserializer::from_slice(&bytes)).ok()
    };
    if let Some(mut world) = loaded {
        exercise(world.clone());
        let mut dice = Dice { bytes: bytes.iter().rev().copied(), wildness: 0 };
        (0..4).for_each(|_| dice.call(&mut world));
        exercise(world);
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
    mutate_or_convert((buffer, length, most, seed), |bytes| {
        let mut dice = Dice { bytes: bytes.iter().rev().copied(), wildness: 0 };
        let mut world = if dice.one_in(2) { BASE.clone() } else { dice.world() };
        (0..4).for_each(|_| dice.call(&mut world));
        world.step();
        if dice.one_in(2) { Some(world.to_delta(&BASE)) } else { serde_json::to_vec(&world).ok() }
    })
});
