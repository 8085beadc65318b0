//! Scene files in both formats, and their first ticks.
#![no_main]

use samestep_fuzz::{exercise, mutate_or_convert};
use samestep_replay::scene::{Format, Scene};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let format = if bytes.starts_with(b"{") { Format::Json } else { Format::Toml };
    match Scene::parse(bytes, format) {
        Ok(scene) => {
            let mut world = scene.start();
            (0..4).for_each(|_| scene.advance(&mut world));
            exercise(world);
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
    mutate_or_convert((buffer, length, most, seed), |text| {
        serde_json::to_vec(&toml::from_slice::<serde_json::Value>(text).ok()?).ok()
    })
});
