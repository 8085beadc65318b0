//! `samestep diff`.

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use samestep_replay::scene::{Scene, SceneGame};
use samestep_replay::{Limits, Player, diff, diff_replays, golden};
use serde::Serialize;
use serde_json::json;

use crate::files::{self, InFile, Kind, Name};
use crate::options::LimitArgs;
use crate::{Status, output};

const EXAMPLES: &str = "\
Examples:
  samestep diff host.replay guest.replay
  samestep diff host.snapshot guest.snapshot --json";

/// Name the first tick, and the fields, where two replays, scenes or snapshots differ
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A replay, a scene or a snapshot
    a: PathBuf,
    /// The other: a snapshot goes only with a snapshot
    b: PathBuf,
    /// Print the result as JSON, with up to 1,000 differences rather than 20
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    let (a, b, limits) = (args.a.as_path(), args.b.as_path(), args.limits.get());
    match [Kind::of(a)?, Kind::of(b)?] {
        [Kind::Snapshot, Kind::Snapshot] => {
            let differences = diff(&files::read_snapshot(a, &limits)?, &files::read_snapshot(b, &limits)?)?;
            report((!differences.is_empty()).then_some(differences), args.json)
        }
        [Kind::Snapshot, other] | [other, Kind::Snapshot] => {
            bail!("a snapshot cannot be compared with a {other}: take one from it with `samestep snapshot`")
        }
        [kind_a, kind_b] => {
            let found =
                diff_replays::<SceneGame>(as_replay(a, kind_a, &limits)?, as_replay(b, kind_b, &limits)?, &limits);
            report(found.with_context(|| format!("{} and {}", Name(a), Name(b)))?, args.json)
        }
    }
}

fn as_replay(path: &Path, kind: Kind, limits: &Limits) -> Result<Box<dyn Read>> {
    if kind == Kind::Scene {
        let scene = Scene::load(path)?;
        ensure!(
            scene.ticks <= limits.ticks,
            "{}: the scene goes past the limit on ticks, {}",
            Name(path),
            limits.ticks
        );
        return Ok(Box::new(Cursor::new(golden::record(scene.game(), scene.inputs())?)));
    }
    // Opened alone first, so that an error names the file at fault.
    Player::<SceneGame, _>::open(files::open(path)?, limits).in_file(path)?;
    Ok(Box::new(files::open(path)?))
}

fn report(found: Option<impl Serialize + Display>, json: bool) -> Result<Status> {
    match &found {
        _ if json => output::json_line(&json!({ "same": found.is_none(), "difference": found }))?,
        Some(difference) => output::line(difference)?,
        None => output::line("no difference")?,
    }
    Ok(if found.is_none() { Status::Good } else { Status::Differs })
}
