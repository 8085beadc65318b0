//! `samestep synctest`.

use anyhow::Result;
use samestep_replay::scene::SceneGame;
use samestep_replay::sync_test;
use serde_json::json;

use crate::options::{EngineArgs, MAX_DEPTH, SceneArgs};
use crate::{Status, output};

/// At every tick, roll back, run the ticks again and compare
#[derive(clap::Args)]
#[command(after_help = "Example:\n  samestep synctest level.toml --depth 12")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// How many ticks to roll back
    #[arg(long, value_name = "N", default_value = "8", value_parser = clap::value_parser!(u16).range(1..=MAX_DEPTH as i64))]
    depth: u16,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    let scene = args.scene.load()?;
    let inputs = output::progress(scene.ticks, "ticks").wrap_iter(scene.inputs());
    let result = sync_test(SceneGame { world: args.engine.start(&scene) }, inputs, args.depth)?;
    match &result {
        _ if args.json => output::json_line(&json!({ "in_sync": result.is_ok(), "desync": result.as_ref().err() }))?,
        Ok(ticks) => output::line(format_args!("in sync: {ticks} ticks, each rolled back by {}", args.depth))?,
        Err(desync) => output::line(desync)?,
    }
    Ok(if result.is_ok() { Status::Good } else { Status::Differs })
}
