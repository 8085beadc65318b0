//! Joins the Rust blocks of the getting-started page into the program that its reader ends up with.

use std::{env, fs, io, path::Path};

const PAGE: &str = "../../docs/getting-started.md";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={PAGE}");
    let page = fs::read_to_string(PAGE)?;
    let program: String = page.split("```").filter_map(|block| block.strip_prefix("rust")).collect();
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("getting_started.rs"), program)
}
