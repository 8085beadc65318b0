//! Cargo, set up to build, link and run for one platform.

pub mod packages;
mod standard_library;
mod wine;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use crate::platform::{Launcher, Platform};

/// Everything that one platform needs, known to be present.
pub struct Toolchain<'a> {
    shell: &'a Shell,
    platform: &'a Platform,
    triple: String,
    rustflags: Vec<String>,
    environment: Vec<(&'static str, String)>,
}

impl<'a> Toolchain<'a> {
    /// Finds the platform's tools and standard library. What is missing is installed if `install` is set,
    /// and is otherwise an error that says how to get it.
    pub fn prepare(shell: &'a Shell, platform: &'a Platform, install: bool) -> Result<Self> {
        packages::require(shell, platform.tools(), install)?;
        let triple = match platform.triple {
            Some(triple) => triple.into(),
            None => cmd!(shell, "rustc --print host-tuple").read()?,
        };
        let mut rustflags: Vec<String> = platform.rustflags.iter().map(|&flag| flag.into()).collect();
        if let Some(sysroot) = standard_library::sysroot(shell, &triple, install)? {
            rustflags.push(format!("--sysroot={}", sysroot.display()));
        }
        let environment = match (&platform.linker, platform.machines().first().map(|machine| &machine.launcher)) {
            (Some(linker), Some(Launcher::Wine)) => wine::environment(shell, &linker.program)?,
            _ => Vec::new(),
        };
        Ok(Self { shell, platform, triple, rustflags, environment })
    }

    /// `cargo`, to be given a command. What it runs, it runs on the platform's first machine.
    pub fn cargo(&self) -> Cmd<'a> {
        self.cargo_on(self.platform.machines().first().map_or(&Launcher::Native, |machine| &machine.launcher))
    }

    /// `cargo`, to be given a command. What it runs, it runs through `launcher`.
    pub fn cargo_on(&self, launcher: &Launcher) -> Cmd<'a> {
        // The encoded form outranks the caller's `RUSTFLAGS`, which are meant for the host, and survives spaces.
        let flags = self.rustflags.join("\x1f");
        let linker = self.platform.linker.as_ref().map(|tool| self.setting("linker", &tool.program));
        let runner = launch_command(launcher).map(|words| self.setting("runner", &words));
        cmd!(self.shell, "cargo")
            .args(linker.into_iter().chain(runner))
            .env("CARGO_BUILD_TARGET", &self.triple)
            .env("CARGO_ENCODED_RUSTFLAGS", &flags)
            .env("CARGO_ENCODED_RUSTDOCFLAGS", &flags)
            .envs(self.environment.iter().cloned())
            .quiet()
    }

    /// Strings, and lists of them, have the same debug form as in TOML.
    fn setting(&self, key: &str, value: &impl std::fmt::Debug) -> String {
        format!("--config=target.{}.{key}={value:?}", self.triple)
    }
}

fn launch_command(launcher: &Launcher) -> Option<Vec<&str>> {
    match launcher {
        Launcher::Native => None,
        Launcher::Qemu { program, arguments: [option, value] } => Some(vec![program, option, value]),
        Launcher::Node => Some(vec!["node", concat!(env!("CARGO_MANIFEST_DIR"), "/../samestep-cross/launch.mjs")]),
        Launcher::Wine => Some(vec!["wine"]),
    }
}

/// The root of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in crates/")
}

/// Where slow one-off work is kept, outside the checkout so that every clone shares it.
fn cache() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder: set HOME")?.join("samestep"))
}
