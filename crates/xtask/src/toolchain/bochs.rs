//! What Bochs needs to run a Linux program.

use std::fs;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::{cache, packages};

/// Debian's smallest kernel. This package only names the current one.
const KERNEL_PACKAGE: &str = "linux-image-cloud-amd64";

/// The variable that tells the launcher which kernel to boot. It is unpacked into the cache, never installed.
pub fn environment(shell: &Shell, install: bool) -> Result<Vec<(&'static str, String)>> {
    let kernel = cache()?.join("vmlinuz");
    if !kernel.exists() {
        ensure!(install, "add --install, or copy an x86-64 Linux kernel to {}", kernel.display());
        packages::apt(shell, &["update"])?;
        let listing = cmd!(shell, "apt-cache depends {KERNEL_PACKAGE}").env("LC_ALL", "C").read()?;
        let package = listing.split_whitespace().skip_while(|&word| word != "Depends:").nth(1);
        let package = package.with_context(|| format!("apt has no {KERNEL_PACKAGE}"))?;

        let scratch = shell.create_temp_dir()?;
        let _inside = shell.push_dir(scratch.path());
        cmd!(shell, "apt-get -qq download {package}").run()?;
        let archive = shell.read_dir(".")?;
        cmd!(shell, "dpkg-deb --extract {archive...} .").run()?;
        let unfinished = kernel.with_extension("part");
        shell.create_dir(cache()?)?;
        shell.copy_file(package.replace("linux-image", "boot/vmlinuz"), &unfinished)?;
        fs::rename(unfinished, &kernel)?;
    }
    Ok(vec![("SAMESTEP_KERNEL", kernel.display().to_string())])
}
