//! `samestep snapshot`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use samestep::World;
use samestep_replay::scene::{Scene, SceneGame};
use samestep_replay::{Limits, Player, ReplayFile};

use crate::files::{self, InFile, Kind, Name};
use crate::options::LimitArgs;
use crate::summary::Summary;
use crate::{Status, output};

/// Write the state of a scene or a replay at one tick
#[derive(clap::Args)]
#[command(after_help = "Example:\n  samestep snapshot match.replay --tick 300 -o before.snapshot")]
pub struct Args {
    /// A scene or a replay
    file: PathBuf,
    /// Which tick [default: the last]
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// Where to write it
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Print its tick, bodies and hash as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn execute(args: &Args) -> Result<Status> {
    Kind::Snapshot.may_write(&args.output)?;
    let world = match Kind::of(&args.file)? {
        Kind::Scene => play(&Scene::load(&args.file)?, args.tick),
        Kind::Replay => seek(&args.file, args.tick, &args.limits.get())?,
        Kind::Snapshot => bail!("{}: it is a snapshot already", Name(&args.file)),
    };
    ReplayFile::write_whole(&args.output, |file| file.write_all(&world.to_bytes())).in_file(&args.output)?;
    output::report(&Summary::of(&world), args.json)?;
    Ok(Status::Good)
}

fn play(scene: &Scene, tick: Option<u64>) -> World {
    let (mut world, ticks) = (scene.start(), tick.unwrap_or(scene.ticks));
    output::progress(ticks, "ticks").wrap_iter(0..ticks).for_each(|_| scene.advance(&mut world));
    world
}

fn seek(path: &Path, tick: Option<u64>, limits: &Limits) -> Result<World> {
    let mut player = Player::<SceneGame, _>::open(files::open(path)?, limits).in_file(path)?;
    let tick = tick.unwrap_or(player.summary().last_tick);
    player.seek(tick).in_file(path)?;
    ensure!(player.matches_recording(), "{}: this machine does not reproduce tick {tick}; verify it", Name(path));
    Ok(player.game().world.clone())
}
