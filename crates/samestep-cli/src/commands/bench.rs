//! `samestep bench`. All times are wall-clock.

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use samestep::World;
use samestep_replay::scene::Scene;
use serde::Serialize;

use crate::Status;
use crate::options::{EngineArgs, MAX_DEPTH, SceneArgs};
use crate::output::{self, Hash};

const EXAMPLES: &str = "\
Examples:
  samestep bench level.toml --threads 1
  samestep bench level.toml --rollback 7 --json";

/// Calls that fill buffers and caches before a median is taken.
const WARM_UP_CALLS: usize = 2;
const TIMED_CALLS: usize = 21;

/// Time a scene's ticks, and saving, restoring and hashing its state
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Also time frames that each roll back N ticks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_DEPTH))]
    rollback: Option<u64>,
    /// Print the timings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Serialize)]
struct Timings {
    bodies: usize,
    ticks: u64,
    tick_ms: f64,
    tick_ms_p99: f64,
    snapshot_bytes: usize,
    save_us: f64,
    restore_us: f64,
    hash_us: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    rollback_frame_ms: Option<f64>,
    hash: Hash,
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "bodies          {}", self.bodies)?;
        writeln!(f, "ticks           {}", self.ticks)?;
        writeln!(f, "tick            {:.4} ms (99th percentile {:.4} ms)", self.tick_ms, self.tick_ms_p99)?;
        if let Some(frame_ms) = self.rollback_frame_ms {
            writeln!(f, "rollback frame  {frame_ms:.4} ms")?;
        }
        writeln!(f, "snapshot        {} bytes", self.snapshot_bytes)?;
        writeln!(f, "save            {:.2} µs", self.save_us)?;
        writeln!(f, "restore         {:.2} µs", self.restore_us)?;
        writeln!(f, "hash            {:.2} µs", self.hash_us)?;
        write!(f, "final hash      {}", self.hash)
    }
}

pub fn execute(args: &Args) -> Result<Status> {
    let scene = args.scene.load()?;
    let least = args.rollback.unwrap_or(0) + 1;
    ensure!(scene.ticks >= least, "{} ticks are too few to time: give --ticks {least} or more", scene.ticks);

    let mut timings = time_ticks(&scene, args.engine.start(&scene));
    let mut status = Status::Good;
    if let Some(depth) = args.rollback {
        let (frame_ms, hash) = time_rollback(&scene, args.engine.start(&scene), depth);
        timings.rollback_frame_ms = Some(frame_ms);
        if hash != timings.hash {
            output::note(format_args!("divergence: the final hash is {}, but {hash} with rollback", timings.hash));
            status = Status::Differs;
        }
    }
    output::report(&timings, args.json)?;
    Ok(status)
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median_microseconds(mut work: impl FnMut()) -> f64 {
    (0..WARM_UP_CALLS).for_each(|_| work());
    let mut times: Vec<f64> = (0..TIMED_CALLS).map(|_| milliseconds(&mut work)).collect();
    times.sort_by(f64::total_cmp);
    times[TIMED_CALLS / 2] * 1e3
}

fn time_ticks(scene: &Scene, mut world: World) -> Timings {
    let ticks = output::progress(scene.ticks, "ticks").wrap_iter(0..scene.ticks);
    let mut times: Vec<f64> = ticks.map(|_| milliseconds(|| scene.advance(&mut world))).collect();
    times.sort_by(f64::total_cmp);

    let mut saved = world.clone();
    Timings {
        bodies: world.body_count(),
        ticks: scene.ticks,
        tick_ms: times.iter().sum::<f64>() / times.len() as f64,
        tick_ms_p99: times[times.len() - times.len() / 100 - 1],
        snapshot_bytes: world.to_bytes().len(),
        save_us: median_microseconds(|| black_box(&mut saved).clone_from(&world)),
        restore_us: median_microseconds(|| world.clone_from(black_box(&saved))),
        hash_us: median_microseconds(|| _ = black_box(black_box(&world).hash())),
        rollback_frame_ms: None,
        hash: Hash(world.hash()),
    }
}

/// Plays the scene as a rollback game at its worst. Returns the mean milliseconds of a frame, and the final hash.
fn time_rollback(scene: &Scene, mut world: World, depth: u64) -> (f64, Hash) {
    let slot = |tick: u64| (tick % (depth + 1)) as usize;
    let mut ring = vec![world.clone()];
    for _ in 0..depth {
        scene.advance(&mut world);
        ring.push(world.clone());
    }

    let frames = scene.ticks - depth;
    let mut frame = |confirmed: u64| {
        world.clone_from(&ring[slot(confirmed)]);
        for _ in 0..=depth {
            scene.advance(&mut world);
            ring[slot(world.tick())].clone_from(&world);
            black_box(world.hash());
        }
    };
    let progress = output::progress(frames, "rollback frames");
    let total: f64 = progress.wrap_iter(0..frames).map(|confirmed| milliseconds(|| frame(confirmed))).sum();
    (total / frames as f64, Hash(world.hash()))
}
