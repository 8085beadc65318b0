//! `samestep inspect`.

use std::path::PathBuf;

use anyhow::Result;
use samestep_replay::inspect;
use samestep_replay::scene::Scene;

use crate::files::{self, InFile, Kind};
use crate::options::LimitArgs;
use crate::summary::Summary;
use crate::{Status, output};

const EXAMPLES: &str = "\
Examples:
  samestep inspect match.replay
  samestep inspect level.toml --json
  samestep inspect saved.snapshot --state";

/// Describe a scene's start, a snapshot or any game's replay, without running it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene, a snapshot or a replay
    file: PathBuf,
    /// Print the description as JSON
    #[arg(long)]
    json: bool,
    /// Print the whole state of a scene or snapshot instead, as JSON in real units
    #[arg(long)]
    state: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    let (path, limits) = (&args.file, args.limits.get());
    let world = match Kind::of(path)? {
        Kind::Scene => Scene::load(path)?.start(),
        Kind::Snapshot => files::read_snapshot(path, &limits)?,
        Kind::Replay => {
            anyhow::ensure!(!args.state, "a replay holds many states: take one from it with `samestep snapshot`");
            output::report(&inspect(files::open(path)?, &limits).in_file(path)?, args.json)?;
            return Ok(Status::Good);
        }
    };
    if args.state {
        output::line(serde_json::to_string_pretty(&world)?)?;
    } else {
        output::report(&Summary::of(&world), args.json)?;
    }
    Ok(Status::Good)
}
