//! What the figures were measured on.

use std::env::consts::{ARCH, OS};
use std::process::Command;

use anyhow::Result;
use samestep::SimdLevel;

/// Only Linux names it in a file.
fn processor() -> Option<String> {
    let facts = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = facts.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().into())
}

fn version(program: &str) -> Option<String> {
    let text = String::from_utf8(Command::new(program).arg("--version").output().ok()?.stdout).ok()?;
    text.lines().next().map(String::from)
}

/// Prints the processor, the system and the tools.
pub fn machine(wasm: bool) -> Result<()> {
    let (name, cores) = (processor().unwrap_or(ARCH.into()), std::thread::available_parallelism()?);
    let node = version("node").filter(|_| wasm).map(|version| format!("Node {version}"));
    let tools: Vec<_> = [version("rustc"), version("cc"), node].into_iter().flatten().collect();
    println!("Measured on {name} ({cores} cores, vectors up to {}) under {OS}.", SimdLevel::best());
    println!("Tools: {}.\n", tools.join("; "));
    Ok(())
}
