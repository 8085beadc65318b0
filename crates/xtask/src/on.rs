//! `cargo xtask on`: any cargo command, for another platform.

use anyhow::Result;
use xshell::Shell;

use crate::platform::Platform;
use crate::toolchain::Toolchain;

/// Run a cargo command for another platform, such as `on aarch64 test -p samestep-math`.
#[derive(clap::Args)]
pub struct Options {
    /// Install what the platform needs (Debian and its relatives).
    #[arg(long)]
    install: bool,
    /// The platform to build for; tests and programs run under its emulator.
    #[arg(value_parser = Platform::parser())]
    platform: &'static Platform,
    /// The cargo command and its arguments.
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let toolchain = Toolchain::prepare(shell, options.platform, options.install)?;
    Ok(toolchain.cargo().args(&options.command).run()?)
}
