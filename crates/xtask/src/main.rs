//! Development tasks, run as `cargo xtask TASK`.

mod cross;
mod netplay;
mod on;
mod platform;
mod toolchain;
mod web;

use std::process::ExitCode;

use clap::Parser;
use xshell::Shell;

/// Development tasks for samestep.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Cross(cross::Options),
    Netplay(netplay::Options),
    On(on::Options),
    Web(web::Options),
}

fn main() -> ExitCode {
    run(Task::parse())
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(task: Task) -> anyhow::Result<()> {
    let shell = Shell::new()?;
    match task {
        Task::Cross(options) => cross::run(&shell, &options),
        Task::Netplay(options) => netplay::run(&shell, &options),
        Task::On(options) => on::run(&shell, &options),
        Task::Web(options) => web::run(&shell, &options),
    }
}
