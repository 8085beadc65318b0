//! `samestep run`.

use std::num::NonZeroU64;

use anyhow::Result;
use indicatif::ProgressBar;

use crate::Status;
use crate::options::{EngineArgs, SceneArgs};
use crate::output;
use crate::summary::Summary;
use crate::trace::Trace;

const EXAMPLES: &str = "\
Examples:
  samestep run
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
    /// Print the result as JSON
    #[arg(long, conflicts_with = "trace")]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    let scene = args.scene.load()?;
    let mut world = args.engine.start(&scene);
    let mut trace = args.trace.then(Trace::default);
    let progress = if args.trace { ProgressBar::hidden() } else { output::progress(scene.ticks, "ticks") };

    if let Some(trace) = &mut trace {
        trace.print(&world)?;
    }
    for tick in progress.wrap_iter(1..=scene.ticks) {
        scene.advance(&mut world);
        if let Some(trace) = &mut trace {
            trace.observe(&world);
            if tick % args.every == 0 || tick == scene.ticks {
                trace.print(&world)?;
            }
        }
    }
    if !args.trace {
        output::report(&Summary::of(&world), args.json)?;
    }
    Ok(Status::Good)
}
