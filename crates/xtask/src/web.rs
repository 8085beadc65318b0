//! `cargo xtask web`: builds the playground, and checks both pages.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::platform::{Platform, Tool};
use crate::toolchain::{Toolchain, packages, workspace};

/// Build the playground as one HTML file.
#[derive(clap::Args)]
pub struct Options {
    /// Then lint and type-check the JavaScript, and test the viewer and the playground in headless Chromium.
    #[arg(long)]
    test: bool,
    /// The cargo profile of the WebAssembly; `cross` builds soonest.
    #[arg(long, default_value = "release")]
    profile: String,
    /// Install what is needed (Debian and its relatives).
    #[arg(long)]
    install: bool,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let target = workspace().join(shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    shell.change_dir(workspace());
    let page = build(shell, options, &target)?;
    eprintln!("wrote {}", page.display());
    if options.test { test(shell, options, &target, &page) } else { Ok(()) }
}

fn build(shell: &Shell, Options { profile, install, test }: &Options, target: &Path) -> Result<PathBuf> {
    Toolchain::prepare(shell, Platform::named("wasm32-simd"), *install)?
        .cargo()
        .args(["rustc", "--package=samestep-web", "--lib", "--crate-type=cdylib", "--profile", profile])
        .args(["--", "-Cstrip=symbols"])
        .run()?;
    let folder = if profile == "dev" { "debug" } else { profile };
    let wasm = target.join("wasm32-unknown-unknown").join(folder).join("samestep_web.wasm");
    let page = shell.create_dir(target.join("web"))?.join("playground.html");
    let golden = shell.read_dir("golden")?.into_iter().filter(|path| path.extension() == Some("toml".as_ref()));
    // The tests switch on features in dependencies, so with them this reuses what `cargo test` has built.
    let tests = test.then_some("--tests");
    cmd!(shell, "cargo build --bins {tests...}").run()?;
    let assemble = program(target, "assemble-playground");
    cmd!(shell, "{assemble} {wasm} {page} crates/samestep-cli/scenes/welcome.toml").args(golden).quiet().run()?;
    Ok(page)
}

fn program(target: &Path, name: &str) -> PathBuf {
    target.join("debug").join(name).with_extension(std::env::consts::EXE_EXTENSION)
}

fn test(shell: &Shell, options: &Options, target: &Path, page: &Path) -> Result<()> {
    let browser = shell.var_os("CHROMIUM").is_none().then(|| Tool::new("chromium", &["chromium"]));
    packages::require(shell, browser.into_iter(), options.install)?;
    shell.change_dir("crates/samestep-web");
    cmd!(shell, "npm ci --no-audit --no-fund").run()?;
    cmd!(shell, "npm run --silent check").run()?;
    Ok(cmd!(shell, "npm test --silent").env("SAMESTEP", program(target, "samestep")).env("PLAYGROUND", page).run()?)
}
