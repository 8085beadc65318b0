//! Runs the golden suite at each vector level that is named as an argument, or at all that the processor has.
//!
//! It prints `LEVEL: passed`, `LEVEL: absent` or `LEVEL: failed SCENES`, and explains each failure on standard error.

#[path = "../../samestep-replay/tests/golden/answers.rs"]
mod answers;
#[cfg_attr(target_family = "wasm", path = "console/node.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "console/native.rs")]
mod console;
mod suite;

use std::process::ExitCode;

use samestep::SimdLevel;

fn main() -> ExitCode {
    let arguments = console::start();
    let levels = match arguments.iter().map(|name| name.parse()).collect::<Result<Vec<SimdLevel>, _>>() {
        Ok(levels) if levels.is_empty() => SimdLevel::available().collect(),
        Ok(levels) => levels,
        Err(error) => {
            console::complain(&format!("error: {error}"));
            return ExitCode::from(2);
        }
    };

    let mut status = ExitCode::SUCCESS;
    for level in levels {
        if !SimdLevel::available().any(|present| present == level) {
            console::print(&format!("{level}: absent"));
            continue;
        }
        let failed = failing_scenes(level);
        if failed.is_empty() {
            console::print(&format!("{level}: passed"));
        } else {
            console::print(&format!("{level}: failed {}", failed.join(", ")));
            status = ExitCode::FAILURE;
        }
    }
    status
}

fn failing_scenes(level: SimdLevel) -> Vec<&'static str> {
    let failure = |pin: &suite::Pin| {
        let error = pin.check(level).err()?;
        console::complain(&format!("{} with {level}: {error}", pin.name));
        Some(pin.name)
    };
    suite::PINS.iter().filter_map(failure).collect()
}
