//! `samestep run`.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressBar;
use samestep_replay::scene::{Scene, SceneGame};
use samestep_replay::{Options, Recorder};

use crate::Status;
use crate::files::{InFile, Kind};
use crate::options::{EngineArgs, SceneArgs};
use crate::output::{self, ClosedPipe};
use crate::summary::Summary;
use crate::trace::Trace;

const EXAMPLES: &str = "\
Examples:
  samestep run
  samestep run level.toml --record level.replay
  samestep run level.toml --trace --every 64";

/// Run a scene, and print its final hash
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Print the bodies and events of each tick, as JSON Lines
    #[arg(long)]
    trace: bool,
    /// Trace only tick 0, every Nth tick and the last
    #[arg(long, value_name = "N", default_value = "1", requires = "trace")]
    every: NonZeroU64,
    /// Write a replay. An older replay of that name is replaced once the run is over
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, conflicts_with = "trace")]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    let scene = args.scene.load()?;
    let mut game = SceneGame { world: args.engine.start(&scene) };
    let mut recording = args.record.as_deref().map(|path| start_recording(path, &scene, &game)).transpose()?;
    let mut trace = args.trace.then(Trace::default);
    let progress = if args.trace { ProgressBar::hidden() } else { output::progress(scene.ticks, "ticks") };

    for tick in progress.wrap_iter(0..=scene.ticks) {
        if tick > 0 {
            scene.advance(&mut game.world);
            if let Some((recorder, path)) = &mut recording {
                recorder.record(&scene.commands(tick - 1).to_vec(), &game).in_file(path)?;
            }
        }
        let Some(open_trace) = &mut trace else { continue };
        open_trace.observe(&game.world);
        if tick % args.every == 0 || tick == scene.ticks {
            match open_trace.print(&game.world) {
                // The recording is still wanted when the trace's reader has seen enough.
                Err(error) if error.is::<ClosedPipe>() && recording.is_some() => trace = None,
                printed => printed?,
            }
        }
    }
    if let Some((recorder, path)) = recording {
        recorder.finish(&game).in_file(path)?;
    }
    if !args.trace {
        output::report(&Summary::of(&game.world), args.json)?;
    }
    Ok(Status::Good)
}

fn start_recording<'a>(path: &'a Path, scene: &Scene, start: &SceneGame) -> Result<(Recorder<SceneGame>, &'a Path)> {
    Kind::Replay.may_write(path)?;
    let metadata = scene.name.iter().map(|name| ("scene".into(), name.clone())).collect();
    Ok((Recorder::replace(path, start, Options { metadata, ..Options::default() }).in_file(path)?, path))
}
