//! A standard library for any target: rustup's where it is installed, and otherwise one built from source.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;
use xshell::{Shell, cmd};

use super::cache;

/// Where a sysroot keeps the standard library's source.
const SOURCE: &str = "lib/rustlib/src/rust/library";

/// Without the flag on `panic_abort`, no program with `panic = "abort"` would link.
const EMPTY_CRATE: &str = r#"
cargo-features = ["profile-rustflags"]
profile.release.package.panic_abort.rustflags = ["-Cpanic=abort"]
package = { name = "empty", edition = "2024" }
lib = { path = "lib.rs" }
workspace = {}
"#;

/// The sysroot to pass to the compiler, or `None` if its own has the target.
pub fn sysroot(shell: &Shell, triple: &str, install: bool) -> Result<Option<PathBuf>> {
    let libraries = format!("lib/rustlib/{triple}/lib");
    let own = PathBuf::from(cmd!(shell, "rustc --print sysroot").read()?);
    if own.join(&libraries).exists() {
        return Ok(None);
    }

    let banner = cmd!(shell, "rustc --version").read()?;
    let version = banner.split(' ').nth(1).unwrap_or(&banner);
    let folder = shell.create_dir(cache()?.join(format!("rust-{version}")))?;
    let built = folder.join("sysroot");
    // Two clones may ask at once.
    let lock = fs::File::create(folder.join("lock"))?;
    lock.lock()?;
    if built.join(&libraries).exists() {
        return Ok(Some(built));
    }

    if install && cmd!(shell, "rustup target add {triple}").ignore_stderr().run().is_ok() {
        return Ok(None);
    }
    if !own.join(SOURCE).exists() {
        ensure!(install, "add --install, or run `rustup target add {triple}`");
        cmd!(shell, "rustup component add rust-src").run()?;
    }
    build(shell, triple, &folder.join("scratch"), &built.join(libraries))?;
    Ok(Some(built))
}

/// Compiles an empty crate with `-Zbuild-std`, and keeps the libraries that it needed.
fn build(shell: &Shell, triple: &str, scratch: &Path, destination: &Path) -> Result<()> {
    eprintln!("Building the standard library for {triple}, once, into {}", destination.display());
    let manifest = scratch.join("Cargo.toml");
    shell.write_file(&manifest, EMPTY_CRATE)?;
    shell.write_file(scratch.join("lib.rs"), "#![no_std]")?;
    let crates = if triple.contains("-none-") { "core,alloc" } else { "std,panic_abort,test" };
    // The playground ships with its standard library. The others only serve tests, so they are built in haste.
    let opt_level = if triple.starts_with("wasm") { "3" } else { "0" };
    cmd!(shell, "cargo build --quiet --release --manifest-path {manifest} --target-dir {scratch} --target {triple}")
        .arg(format!("-Zbuild-std={crates}"))
        .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", opt_level)
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .quiet()
        .run()?;
    let gathered = shell.create_dir(scratch.join(triple).join("gathered"))?;
    for entry in WalkDir::new(scratch.join(triple).join("release")) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rlib" || extension == "rmeta") {
            shell.copy_file(path, &gathered)?;
        }
    }
    // One rename, so that an interrupted build leaves nothing that looks finished.
    shell.create_dir(destination.parent().expect("a folder inside the sysroot"))?;
    fs::rename(gathered, destination)?;
    Ok(shell.remove_path(scratch.join(triple))?)
}
