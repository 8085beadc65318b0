//! The files of `golden/`, and what this platform must make of them.

use std::error::Error;
use std::fmt::Display;

use samestep::SimdLevel;
use samestep_replay::scene::{Format, Scene, SceneGame};
use samestep_replay::{Limits, golden, verify};

use crate::answers::answers;

type Outcome = Result<(), Box<dyn Error>>;

/// A scene with its committed results.
pub struct Pin {
    pub name: &'static str,
    scene: &'static str,
    /// It has every tick's hash, and its keyframes are snapshots, so equal replays mean that those are equal too.
    replay: &'static [u8],
}

macro_rules! golden_path {
    ($($part:literal),*) => { concat!(env!("CARGO_MANIFEST_DIR"), "/../../golden/", $($part),*) };
}

macro_rules! pin {
    ($name:literal) => {
        Pin {
            name: $name,
            scene: include_str!(golden_path!($name, ".toml")),
            replay: include_bytes!(golden_path!($name, ".toml.replay")),
        }
    };
}

pub const PINS: &[Pin] = include!(concat!(env!("OUT_DIR"), "/pins.rs"));

const ANSWERS: &str = include_str!(golden_path!("snapshots/answers.snap"));

impl Pin {
    pub fn check(&self, level: SimdLevel) -> Outcome {
        let scene = Scene::parse(self.scene, Format::Toml)?;
        let mut start = scene.start();
        start.set_simd(level)?;

        // The replay goes first, since it names the tick and the fields that differ.
        let fresh = golden::record(SceneGame { world: start.clone() }, scene.inputs())?;
        golden::compare::<SceneGame>(self.replay, &fresh)?;
        require(fresh == self.replay, "its replay holds the same match in other bytes")?;

        // A replay is always verified at the best level.
        if level == SimdLevel::best() {
            let result = verify::<SceneGame>(self.replay, &Limits::default())?;
            require(result.is_verified(), format_args!("the pinned replay does not verify: {result}"))?;
        }

        let answers = answers(self.name, &scene, &start);
        require(ANSWERS.contains(&answers), format_args!("snapshots/answers.snap lacks this line:\n{answers}"))
    }
}

fn require(holds: bool, otherwise: impl Display) -> Outcome {
    if holds { Ok(()) } else { Err(otherwise.to_string().into()) }
}
