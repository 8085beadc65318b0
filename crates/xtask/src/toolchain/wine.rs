//! What Wine needs to run a Rust program.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{cache, workspace};

/// Rust's standard library imports this function, which Wine 8 lacks. An older one does the same job.
const RANDOM_BYTES_FORWARDER: &str = "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n";

/// The variables to run Wine with. It gets a prefix of its own, so the user's is left alone.
pub fn environment(shell: &Shell, linker: &str) -> Result<Vec<(&'static str, String)>> {
    let folder = cache()?.join("wine");
    let library = folder.join("bcryptprimitives.dll");
    if !library.exists() {
        let exports = library.with_extension("def");
        shell.write_file(&exports, RANDOM_BYTES_FORWARDER)?;
        cmd!(shell, "{linker} -shared -o {library} {exports}").quiet().run()?;
    }
    Ok(vec![
        ("WINEPATH", folder.display().to_string()),
        ("WINEPREFIX", folder.join("prefix").display().to_string()),
        ("WINEDEBUG", "-all".into()),
        // A new prefix would otherwise offer to download .NET and a browser engine.
        ("WINEDLLOVERRIDES", "mscoree,mshtml=".into()),
        // insta would otherwise ask cargo, which a Windows program cannot start here.
        ("INSTA_WORKSPACE_ROOT", workspace().display().to_string()),
    ])
}
