//! The fighter's command line.

mod play;
mod socket;
#[cfg(feature = "window")]
mod window;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use samestep_fighter::Arena;
use samestep_replay::{Limits, Verdict, diff_replays, verify_file};
use std::{fs::File, path::PathBuf};

/// A small platform fighter. Arrows run, jump and drop; Space punches; Escape quits.
#[derive(Parser)]
#[command(bin_name = "fighter")]
enum Command {
    /// Play against a bot, or with --bind against a peer
    Play(play::Options),
    /// Run a replay again, and check every hash in it
    Verify { replay: PathBuf },
    /// Show the tick, the body and the field where two replays part
    Diff { first: PathBuf, second: PathBuf },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Play(options) => play::run(&options),
        Command::Verify { replay } => {
            let found = verify_file::<Arena>(&replay, &Limits::default())?;
            ensure!(found.verdict == Verdict::Verified, "{}: {}", replay.display(), found.verdict);
            println!("verified tick {} hash {:016x}", found.tick, found.hash);
            Ok(())
        }
        Command::Diff { first, second } => {
            let open = |path: &PathBuf| File::open(path).with_context(|| format!("cannot open {}", path.display()));
            if let Some(difference) = diff_replays::<Arena>(open(&first)?, open(&second)?, &Limits::default())? {
                println!("{difference}");
                bail!("the replays differ");
            }
            Ok(())
        }
    }
}
