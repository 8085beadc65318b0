//! One module for each command.

mod bench;
mod diff;
mod golden;
mod inspect;
mod recover;
mod render;
mod rerecord;
mod run;
mod snapshot;
mod synctest;
mod verify;
mod view;

use anyhow::Result;
use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;

use crate::{Cli, Status, output};

#[derive(Subcommand)]
pub enum Command {
    Run(run::Args),
    Bench(bench::Args),
    Verify(verify::Args),
    Synctest(synctest::Args),
    Diff(diff::Args),
    Inspect(inspect::Args),
    Snapshot(snapshot::Args),
    Rerecord(rerecord::Args),
    Recover(recover::Args),
    Golden(golden::Args),
    View(view::Args),
    Render(render::Args),
    /// Print the JSON Schema of scene files, for editors and validators
    #[command(after_help = "Example:\n  samestep schema > scene.schema.json")]
    Schema,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  samestep completions fish > ~/.config/fish/completions/samestep.fish")]
    Completions {
        /// The shell that will load it
        shell: Shell,
    },
}

impl Command {
    /// Whether status 0 says that a check passed, so that a run cut short must not give it.
    pub fn gives_verdict(&self) -> bool {
        matches!(self, Self::Verify(_) | Self::Synctest(_) | Self::Diff(_) | Self::Golden(_))
    }

    pub fn execute(self) -> Result<Status> {
        match self {
            Self::Run(args) => run::execute(&args),
            Self::Bench(args) => bench::execute(&args),
            Self::Verify(args) => verify::execute(&args),
            Self::Synctest(args) => synctest::execute(&args),
            Self::Diff(args) => diff::execute(&args),
            Self::Inspect(args) => inspect::execute(&args),
            Self::Snapshot(args) => snapshot::execute(&args),
            Self::Rerecord(args) => rerecord::execute(&args),
            Self::Recover(args) => recover::execute(&args),
            Self::Golden(args) => golden::execute(&args),
            Self::View(args) => view::execute(&args),
            Self::Render(args) => render::execute(&args),
            Self::Schema => output::line(samestep_replay::scene::json_schema()).map(|()| Status::Good),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "samestep", &mut script);
                output::write(&script).map(|()| Status::Good)
            }
        }
    }
}
