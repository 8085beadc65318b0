//! `assemble-playground WASM PAGE SCENE...` records each scene on this machine, and writes the playground with those
//! recordings in it, for the browser to check its own hashes against.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use samestep_replay::{golden, scene::Scene};
use samestep_view::parts::{document, pack};
use serde_json::{Value, json};

const MODULES: [(&str, &str); 2] =
    [("engine.js", include_str!("../../page/engine.js")), ("playground.js", include_str!("../../page/playground.js"))];

fn main() -> Result<()> {
    let paths = Vec::from_iter(env::args_os().skip(1).map(PathBuf::from));
    let [wasm, page, scenes @ ..] = &paths[..] else { bail!("usage: assemble-playground WASM PAGE SCENE...") };
    let data = json!({
        "wasm": pack(&fs::read(wasm).with_context(|| wasm.display().to_string())?),
        "native": format!("native {}", env::consts::ARCH),
        "scenes": scenes.iter().map(|path| record(path)).collect::<Result<Vec<_>>>()?,
    });
    fs::write(page, document(&data, &MODULES)).with_context(|| page.display().to_string())
}

fn record(path: &Path) -> Result<Value> {
    let scene = Scene::load(path)?;
    let replay = golden::record(scene.game(), scene.inputs())?;
    let name = scene.name.with_context(|| format!("{}: the scene needs a name", path.display()))?;
    Ok(json!({ "name": name, "replay": pack(&replay) }))
}
