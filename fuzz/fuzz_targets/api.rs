//! Sequences of calls with extreme values.
#![no_main]

use samestep::{Character, SimdLevel, World};
use samestep_fuzz::{Dice, ask, exercise, walk};

fn play(bytes: &[u8], level: SimdLevel) -> World {
    let mut dice = Dice { bytes: bytes.iter().copied(), wildness: 64 };
    let mut world = dice.world();
    world.set_simd(level).unwrap();
    let mut hero = Character::default();
    while let Some(choice) = dice.bytes.next().filter(|_| world.tick() < 64) {
        match choice {
            0..192 => dice.call(&mut world),
            192..208 => ask(&mut dice, &mut world),
            208..224 => walk(&mut dice, &mut world, &mut hero),
            224..255 => world.step(),
            // Long enough to fall asleep.
            255 => (0..36).for_each(|_| world.step()),
        }
    }
    world
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let world = play(bytes, SimdLevel::best());
    assert_eq!(play(bytes, SimdLevel::Scalar).hash(), world.hash());
    exercise(world);
});
