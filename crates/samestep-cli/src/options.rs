//! Arguments that several commands share.

use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use samestep::{SimdLevel, World};
use samestep_replay::Limits;
use samestep_replay::scene::{Format, Scene};

use crate::files::{Kind, Name};

/// The deepest rollback, in ticks: 16 s, where games use about an eighth of one.
pub const MAX_DEPTH: u64 = 1024;

pub const BUILT_IN_SCENE: &str = include_str!("../scenes/welcome.toml");

/// Which scene to play, and for how long.
#[derive(Args)]
pub struct SceneArgs {
    /// A .toml or .json scene [default: a built-in one]
    pub scene: Option<PathBuf>,
    /// How many ticks of 1/64 s to run [default: the scene's own]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
}

impl SceneArgs {
    pub fn load(&self) -> Result<Scene> {
        let mut scene = match &self.scene {
            Some(path) if path.is_file() && Kind::of(path).is_ok_and(|kind| kind != Kind::Scene) => {
                bail!(
                    "{}: not a scene; `samestep verify` runs a replay, and `samestep view` shows any file",
                    Name(path)
                )
            }
            Some(path) => Scene::load(path)?,
            None => Scene::parse(BUILT_IN_SCENE, Format::Toml)?,
        };
        scene.ticks = self.ticks.unwrap_or(scene.ticks);
        Ok(scene)
    }
}

/// How to use the processor.
#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Speed (no result depends on these)")]
pub struct EngineArgs {
    /// The most threads that a tick uses [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroU16>,
    /// Vector instructions: auto, scalar, sse4, avx2, avx512 or neon
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = parse_simd)]
    simd: SimdLevel,
}

fn parse_simd(name: &str) -> Result<SimdLevel> {
    let level = if name == "auto" { SimdLevel::best() } else { name.parse()? };
    World::new().set_simd(level)?;
    Ok(level)
}

impl EngineArgs {
    pub fn configure(self, world: &mut World) {
        world.set_simd(self.simd).expect("the level was tried when the argument was read");
        world.set_threads(self.threads.map_or(0, |most| most.get().into()));
    }

    pub fn start(self, scene: &Scene) -> World {
        let mut world = scene.start();
        self.configure(&mut world);
        world
    }
}

/// What a stranger's file may cost.
#[derive(Args)]
#[command(next_help_heading = "Limits on each file")]
pub struct LimitArgs {
    /// Its size
    #[arg(long, value_name = "N", default_value_t = Limits::default().file_bytes)]
    max_file_bytes: u64,
    /// The size of one chunk, and so of one stored state
    #[arg(long, value_name = "N", default_value_t = Limits::default().chunk_bytes)]
    max_chunk_bytes: u64,
    /// The size of one tick's input
    #[arg(long, value_name = "N", default_value_t = Limits::default().input_bytes)]
    max_input_bytes: u64,
    /// The size of its metadata
    #[arg(long, value_name = "N", default_value_t = Limits::default().metadata_bytes)]
    max_metadata_bytes: u64,
    /// Its bodies at any tick
    #[arg(long, value_name = "N", default_value_t = Limits::default().bodies)]
    max_bodies: u64,
    /// Its length
    #[arg(long, value_name = "N", default_value_t = Limits::default().ticks)]
    max_ticks: u64,
    /// Its awake bodies, contacts and joints, summed over all ticks
    #[arg(long, value_name = "N", default_value_t = Limits::default().work)]
    max_work: u64,
}

impl LimitArgs {
    pub fn get(&self) -> Limits {
        Limits {
            file_bytes: self.max_file_bytes,
            chunk_bytes: self.max_chunk_bytes,
            input_bytes: self.max_input_bytes,
            metadata_bytes: self.max_metadata_bytes,
            bodies: self.max_bodies,
            ticks: self.max_ticks,
            work: self.max_work,
        }
    }
}
