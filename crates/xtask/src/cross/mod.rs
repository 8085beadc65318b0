//! `cargo xtask cross`: the golden suite on other platforms.

mod report;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::platform::{PLATFORMS, Platform, Trial};
use crate::toolchain::Toolchain;
use report::{Outcome, Row};

/// Between them: NEON, big-endian, 32-bit pointers and WebAssembly.
const DEFAULT_PLATFORMS: [&str; 4] = ["aarch64", "s390x", "i686", "wasm32-simd"];

/// Run the golden suite on other platforms, and print a table of the results.
#[derive(clap::Args)]
pub struct Options {
    /// The platforms to try.
    #[arg(value_parser = Platform::parser(), default_values = DEFAULT_PLATFORMS)]
    platforms: Vec<&'static Platform>,
    /// Try every platform.
    #[arg(long, conflicts_with = "platforms")]
    all: bool,
    /// Install what is missing (Debian and its relatives).
    #[arg(long)]
    install: bool,
    /// The cargo profile. The default builds quickly; `release` is what games ship.
    #[arg(long, default_value = "cross")]
    profile: String,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let platforms = if options.all { PLATFORMS.iter().collect() } else { options.platforms.clone() };
    let mut rows = Vec::new();
    for platform in platforms {
        eprintln!("Trying {}", platform.name);
        rows.extend(try_platform(shell, platform, options));
    }
    print!("{}{}", report::table(&rows), report::untested_levels(&rows));
    ensure!(rows.iter().all(|row| row.outcome.is_acceptable()), "a platform failed or did not run");
    Ok(())
}

fn try_platform(shell: &Shell, platform: &'static Platform, options: &Options) -> Vec<Row> {
    let only = |outcome| vec![Row { platform: platform.name, machine: "-".into(), level: "-".into(), outcome }];
    let toolchain = match Toolchain::prepare(shell, platform, options.install) {
        Ok(toolchain) => toolchain,
        Err(error) => return only(Outcome::NotRun(format!("{error:#}"))),
    };
    let common = ["--quiet", "--profile", &options.profile];
    let compile = |command: &[&str], success| match toolchain.cargo().args(command).args(common).run() {
        Ok(()) => success,
        Err(_) => Outcome::Failed("it does not compile; see the errors above".into()),
    };
    match &platform.trial {
        Trial::BuildBare => only(compile(&["build", "--package=samestep", "--no-default-features"], Outcome::Built)),
        Trial::Check => only(compile(&["check", "--package=samestep-cross"], Outcome::Checked)),
        Trial::Run(machines) => match compile(&["build", "--package=samestep-cross"], Outcome::Built) {
            Outcome::Built => Vec::from_iter(machines.iter().flat_map(|machine| {
                let runner = toolchain.cargo_on(&machine.launcher).args(["run", "--package=samestep-cross"]);
                match runner.args(common).args(machine.levels).ignore_status().output() {
                    Ok(output) => {
                        if !output.status.success() {
                            eprint!("{}", String::from_utf8_lossy(&output.stderr));
                        }
                        let printed = String::from_utf8_lossy(&output.stdout);
                        report::rows(platform.name, machine, &printed, output.status.success())
                    }
                    Err(error) => only(Outcome::NotRun(error.to_string())),
                }
            })),
            failure => only(failure),
        },
    }
}
