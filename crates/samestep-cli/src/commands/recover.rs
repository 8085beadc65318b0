//! `samestep recover`.

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use samestep_replay::{ReplayFile, inspect};

use crate::files::{self, InFile, Name};
use crate::options::LimitArgs;
use crate::{Status, output};

/// Copy every whole chunk of any game's cut or damaged replay into a new file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  samestep recover crashed.replay -o saved.replay")]
pub struct Args {
    /// The replay, which is left as it is
    replay: PathBuf,
    /// A new file. It plays, but still does not verify as complete if ticks were lost
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Print the description of what was recovered as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    ensure!(!args.output.exists(), "{}: it exists, and recovery writes only a new file", Name(&args.output));
    let summary = inspect(files::open(&args.replay)?, &args.limits.get()).in_file(&args.replay)?;
    let mut whole_chunks = files::open(&args.replay)?.take(summary.bytes);
    ReplayFile::write_whole(&args.output, |file| io::copy(&mut whole_chunks, file).map(drop)).in_file(&args.output)?;
    if args.json {
        output::json_line(&summary)?;
    } else {
        let (first, last) = (summary.first_tick, summary.last_tick);
        output::line(format_args!("recovered ticks {first} to {last}; the replay was {}", summary.ending))?;
    }
    Ok(Status::Good)
}
