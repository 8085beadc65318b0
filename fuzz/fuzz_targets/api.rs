//! Sequences of calls with extreme values.
#![no_main]

use samestep_fuzz::{Dice, exercise};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut dice = Dice { bytes: bytes.iter().copied(), wildness: 64 };
    let mut world = dice.world();
    while let Some(choice) = dice.bytes.next().filter(|_| world.tick() < 64) {
        match choice {
            0..224 => dice.call(&mut world),
            224..255 => world.step(),
            // Long enough to fall asleep.
            255 => (0..36).for_each(|_| world.step()),
        }
    }
    exercise(world);
});
