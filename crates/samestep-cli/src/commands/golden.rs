//! `samestep golden`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use samestep_replay::ReplayFile;
use samestep_replay::golden::{self, Mismatch};
use samestep_replay::scene::{Format, Scene, SceneGame};
use serde_json::json;

use crate::files::{self, InFile, Kind, Name};
use crate::options::EngineArgs;
use crate::{Status, output};

const EXAMPLES: &str = "\
Each scene NAME.toml is pinned in NAME.toml.replay, beside it. Commit both.

Examples:
  samestep golden update tests/scenes
  samestep golden check tests/scenes";

/// Pin the hashes of a folder of scenes, or check them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    action: Action,
    /// The folder, which is searched for .toml and .json scenes
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print a line of JSON for each scene
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    /// Fail unless every scene plays as pinned
    Check,
    /// Pin new and edited scenes, and those of an older rules revision
    Update,
    /// Pin every scene afresh, even where hashes changed under the same rules revision
    Repin,
}

pub fn execute(args: &Args) -> Result<Status> {
    let is_scene = |path: &Path| Format::of(path).is_some() && !path.to_string_lossy().ends_with(".schema.json");
    let paths = files::find(&args.folder, is_scene)?;
    ensure!(!paths.is_empty(), "{}: the folder holds no .toml or .json scene", Name(&args.folder));

    let progress = output::progress(paths.len() as u64, "scenes");
    let mut worst = Status::Good;
    for path in progress.wrap_iter(paths.iter()) {
        let (verdict, status, message) =
            pin_or_check(path, args).unwrap_or_else(|error| ("unusable", Status::Unusable, format!("{error:#}")));
        worst = worst.max(status);
        progress.suspend(|| match status {
            _ if args.json => {
                output::json_line(&json!({ "file": path.to_string_lossy(), "verdict": verdict, "message": message }))
            }
            Status::Unusable => {
                output::note(format_args!("error: {message}"));
                Ok(())
            }
            _ => output::line(format_args!("{}: {message}", Name(path))),
        })?;
    }
    Ok(worst)
}

/// The verdict for a script, the status, and the message for a person.
fn pin_or_check(path: &Path, args: &Args) -> Result<(&'static str, Status, String)> {
    let (scene, pin) = (Scene::load(path)?, path.with_added_extension("replay"));
    let game = SceneGame { world: args.engine.start(&scene) };
    let changed = match args.action {
        Action::Check => golden::check(&pin, game, scene.inputs()).map(|()| false),
        Action::Update => golden::update(&pin, game, scene.inputs()),
        Action::Repin => {
            Kind::Replay.may_write(&pin)?;
            let replay = golden::record(game, scene.inputs())?;
            ReplayFile::write_whole(&pin, |file| file.write_all(&replay)).in_file(&pin)?;
            Ok(true)
        }
    };
    match changed {
        Ok(true) => Ok(("pinned", Status::Good, "pinned".into())),
        Ok(false) => Ok(("as_pinned", Status::Good, "as pinned".into())),
        Err(Mismatch::Unusable(error)) => Err(error).in_file(&pin),
        Err(mismatch) if mismatch.can_update() => {
            Ok(("differs", Status::Differs, format!("{mismatch}\n`samestep golden update` pins this run")))
        }
        Err(mismatch) => Ok(("differs", Status::Differs, mismatch.to_string())),
    }
}
