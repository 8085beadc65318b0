//! `samestep rerecord`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use samestep_replay::rerecord;
use samestep_replay::scene::SceneGame;

use crate::files::{self, Kind, Name};
use crate::options::LimitArgs;
use crate::{Status, output};

/// Run a replay's inputs under this build's rules, and record that
#[derive(clap::Args)]
#[command(after_help = "Example:\n  samestep rerecord old.replay -o new.replay")]
pub struct Args {
    /// A replay of any rules revision
    replay: PathBuf,
    /// Where to write the new one
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Print the new file's description as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    Kind::Replay.may_write(&args.output)?;
    let summary = rerecord::<SceneGame>(files::open(&args.replay)?, &args.output, &args.limits.get())
        .with_context(|| format!("cannot re-record {} as {}", Name(&args.replay), Name(&args.output)))?;
    output::report(&summary, args.json)?;
    Ok(Status::Good)
}
