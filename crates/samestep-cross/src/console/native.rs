//! Arguments and output, from the operating system.

/// Returns the arguments.
pub fn start() -> Vec<String> {
    std::env::args().skip(1).collect()
}

pub fn print(line: &str) {
    println!("{line}");
}

pub fn complain(line: &str) {
    eprintln!("{line}");
}
