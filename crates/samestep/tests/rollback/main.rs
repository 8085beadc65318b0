//! Saving, restoring and hashing, over random use of every feature.

mod allocation;
mod loading;
mod random;
mod restore;

use random::Dice;
use samestep::World;
use twox_hash::XxHash3_64;

/// Dice that never run out. One value in `256 / wildness` is extreme.
fn seeded(seed: u64, wildness: u8) -> Dice<impl Iterator<Item = u8> + Clone> {
    let words = (0_u64..).map(move |count| XxHash3_64::oneshot_with_seed(seed, &count.to_le_bytes()));
    Dice { bytes: words.flat_map(u64::to_le_bytes), wildness }
}

/// A world after some random play, between the calls of a tick and its step.
fn lived_in(seed: u64) -> World {
    let mut dice = seeded(seed, 0);
    let mut world = dice.world();
    for _ in 0..seed % 8 * 20 {
        dice.tick(&mut world);
    }
    (0..seed % 3 * 2).for_each(|_| dice.call(&mut world));
    world
}
