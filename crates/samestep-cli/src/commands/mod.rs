//! One module for each command.

mod bench;
mod run;

use anyhow::Result;
use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;

use crate::{Cli, Status, output};

#[derive(Subcommand)]
pub enum Command {
    Run(run::Args),
    Bench(bench::Args),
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
        false
    }

    pub fn execute(self) -> Result<Status> {
        match self {
            Self::Run(args) => run::execute(&args),
            Self::Bench(args) => bench::execute(&args),
            Self::Schema => output::line(samestep_replay::scene::json_schema()).map(|()| Status::Good),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "samestep", &mut script);
                output::write(&script).map(|()| Status::Good)
            }
        }
    }
}
