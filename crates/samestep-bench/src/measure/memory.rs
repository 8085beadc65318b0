//! Peak resident memory, which Linux reports for C and Rust alike.

use std::fs;

/// The bytes that were resident at the start.
pub struct Peak(f64);

fn peak_bytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0)
}

impl Peak {
    /// Forgets the peak so far. `None` on other systems.
    pub fn start() -> Option<Self> {
        fs::write("/proc/self/clear_refs", "5").ok()?;
        peak_bytes().map(Self)
    }

    /// How many bytes above the start the peak has been.
    pub fn rise(self) -> Option<f64> {
        Some(peak_bytes()? - self.0)
    }
}
