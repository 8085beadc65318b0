//! Sequences of calls with extreme values.
#![no_main]

use samestep::Character;
use samestep_fuzz::{Dice, ask, exercise, walk};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut dice = Dice { bytes: bytes.iter().copied(), wildness: 64 };
    let mut world = dice.world();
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
    exercise(world);
});
