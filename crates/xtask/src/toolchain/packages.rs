//! Linkers and emulators, from Debian's packages.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::platform::Tool;

/// Makes sure that every tool is on `PATH`.
pub fn require(shell: &Shell, tools: impl Iterator<Item = Tool>, install: bool) -> Result<()> {
    let missing = tools.filter(|tool| !exists(shell, &tool.program));
    let packages = Vec::from_iter(missing.flat_map(|tool| tool.packages).collect::<BTreeSet<_>>());
    if packages.is_empty() {
        return Ok(());
    }
    ensure!(install, "add --install, or run `apt-get install {}`", packages.join(" "));
    apt(shell, &["update"])?;
    apt(
        shell,
        &Vec::from_iter(["install", "--no-install-recommends"].into_iter().chain(packages.iter().map(String::as_str))),
    )
}

/// Runs `apt-get` as root.
fn apt(shell: &Shell, arguments: &[&str]) -> Result<()> {
    let as_root = if cmd!(shell, "id -u").read()? == "0" { "env" } else { "sudo" };
    Ok(cmd!(shell, "{as_root} DEBIAN_FRONTEND=noninteractive apt-get -qq {arguments...}").ignore_stdout().run()?)
}

/// Whether the program can be started.
pub fn exists(shell: &Shell, program: &str) -> bool {
    cmd!(shell, "{program} --version").ignore_status().output().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_missing_tools_are_asked_for() {
        let tools = [Tool::new("cargo", &["present"]), Tool::new("no-such-linker", &["gcc-x", "libc-x"])];
        let error = require(&Shell::new().unwrap(), tools.into_iter(), false).unwrap_err();
        assert_eq!(error.to_string(), "add --install, or run `apt-get install gcc-x libc-x`");
    }
}
