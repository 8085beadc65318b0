//! Lists the golden scenes, so that the program can carry them: WebAssembly has no files to open.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../golden");
    println!("cargo::rerun-if-changed={}", golden.display());

    let mut paths = fs::read_dir(golden)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension() == Some("toml".as_ref()));
    assert!(!paths.is_empty(), "there are no scenes in golden/");
    paths.sort();
    let pins = Vec::from_iter(paths.iter().filter_map(|path| path.file_stem()).map(|name| format!("pin!({name:?})")));

    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(output.join("pins.rs"), format!("&[{}]", pins.join(", ")))
}
