//! The `samestep` command line.

mod commands;
mod files;
mod footage;
mod jobs;
mod options;
mod output;
mod summary;
mod trace;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;

const AFTER_HELP: &str = "\
Examples:
  samestep run                                 Run the built-in scene
  samestep run level.toml --record a.replay    Run a scene, and record it
  samestep view a.replay -o a.html             Make a page that plays it
  samestep verify replays/                     Run every replay in a folder again
  samestep diff a.replay b.replay              Find where two peers parted

Exit status: 0 good, 1 a divergence or a failed verification, 2 unusable input.";

/// Deterministic 2D physics: run scenes, and record, view, verify and compare replays.
#[derive(Parser)]
#[command(name = "samestep", version = version(), after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn version() -> &'static str {
    format!("{} (rules revision {})", env!("CARGO_PKG_VERSION"), samestep::RULES_REVISION).leak()
}

/// How a command ended. From best to worst, so that the greatest of several is the status of them all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Good = 0,
    Differs = 1,
    Unusable = 2,
    /// What a shell shows for a program that its reader left: 128 + SIGPIPE.
    Unfinished = 141,
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let on_closed_pipe = if command.gives_verdict() { Status::Unfinished } else { Status::Good };
    let status = command.execute().unwrap_or_else(|error| {
        if error.is::<output::ClosedPipe>() {
            return on_closed_pipe;
        }
        output::note(format_args!("error: {error:#}"));
        Status::Unusable
    });
    ExitCode::from(status as u8)
}
