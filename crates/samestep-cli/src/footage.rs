//! The ticks of a scene, a replay or a snapshot, for `view` and `render` to show.

use std::num::NonZeroU16;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Result, ensure};
use samestep::World;
use samestep_replay::scene::{Format, Scene, SceneGame};
use samestep_replay::{Ending, Error, Limits, Player};

use crate::files::{self, InFile, Kind, Name};
use crate::options::BUILT_IN_SCENE;
use crate::output;

/// Which ticks to show.
#[derive(clap::Args, Clone, Copy)]
pub struct Span {
    /// The first tick to show [default: the file's first]
    #[arg(long, value_name = "TICK")]
    pub from: Option<u64>,
    /// The last tick to show [default: the file's last]
    #[arg(long, value_name = "TICK")]
    pub to: Option<u64>,
}

#[expect(clippy::large_enum_variant, reason = "a command holds one or two")]
enum Source {
    Scene(Scene),
    Replay(Player<SceneGame, std::fs::File>),
    Snapshot(World),
}

/// A run that can be played from any tick, more than once.
pub struct Footage {
    pub name: String,
    /// What a viewer should be told about it.
    pub notes: Vec<(String, String)>,
    /// The file's first tick.
    pub start: u64,
    /// Those to play.
    pub ticks: RangeInclusive<u64>,
    source: Source,
}

impl Footage {
    /// Opens a file, or the built-in scene.
    pub fn open(path: Option<&Path>, span: Span, limits: &Limits) -> Result<Self> {
        if let Span { from: Some(from), to: Some(to) } = span {
            ensure!(from <= to, "--from {from} is after --to {to}");
        }
        let source = match path {
            None => Source::Scene(Scene::parse(BUILT_IN_SCENE, Format::Toml)?),
            Some(path) => match Kind::of(path)? {
                Kind::Scene => Source::Scene(Scene::load(path)?),
                Kind::Snapshot => Source::Snapshot(files::read_snapshot(path, limits)?),
                Kind::Replay => Source::Replay(open_replay(path, limits).in_file(path)?),
            },
        };
        let mut name = path.and_then(Path::file_name).map_or(String::new(), |name| Name(name.as_ref()).to_string());
        let mut notes = Vec::new();
        let held = match &source {
            Source::Scene(scene) => {
                name = scene.name.clone().unwrap_or(name);
                // A scene can run on past its usual end.
                0..=span.to.unwrap_or(scene.ticks)
            }
            Source::Snapshot(world) => world.tick()..=world.tick(),
            Source::Replay(player) => {
                let summary = player.summary();
                notes.extend(summary.metadata.clone());
                if summary.ending != Ending::Complete {
                    notes.push(("ending".into(), summary.ending.to_string()));
                }
                summary.first_tick..=summary.last_tick
            }
        };
        let (first, last) = held.into_inner();
        let ticks = span.from.map_or(first, |from| from.max(first))..=span.to.map_or(last, |to| to.min(last));
        ensure!(!ticks.is_empty(), "{name:?} holds none of the ticks asked for: it runs from tick {first} to {last}");
        if let Source::Scene(_) = source {
            ensure!(last <= limits.ticks, "{name:?} goes past the limit on ticks, {}: set --to", limits.ticks);
        }
        Ok(Self { name, notes, start: first, ticks, source })
    }

    /// Shows `visit` the world, tick and hash of the first tick, of each multiple of `every` and of the last.
    pub fn play(&mut self, every: NonZeroU16, mut visit: impl FnMut(&World, u64, u64) -> Result<()>) -> Result<()> {
        let (first, last) = self.ticks.clone().into_inner();
        let wanted = |&tick: &u64| tick == first || tick == last || tick.is_multiple_of(every.get().into());
        let progress = output::progress(last - first, "ticks");
        let ticks = progress.wrap_iter(first..=last).filter(wanted);
        match &mut self.source {
            Source::Snapshot(world) => visit(world, first, world.hash())?,
            Source::Scene(scene) => {
                let mut world = scene.start();
                for tick in ticks {
                    while world.tick() < tick {
                        scene.advance(&mut world);
                    }
                    visit(&world, tick, world.hash())?;
                }
            }
            Source::Replay(player) => {
                let mut strayed = None;
                for tick in ticks {
                    player.seek(tick)?;
                    strayed = strayed.or((!player.matches_recording()).then_some(tick));
                    visit(&player.game().world, tick, player.recorded_hash())?;
                }
                if let Some(tick) = strayed {
                    self.warn(format!(
                        "at tick {tick} this machine does not compute the recorded hash, so from there to the next \
                         keyframe the bodies shown are not the recorded ones"
                    ));
                }
            }
        }
        Ok(())
    }

    fn warn(&mut self, text: String) {
        if self.notes.iter().all(|note| note.1 != text) {
            output::note(format_args!("warning: {}: {text}", self.name));
            self.notes.push(("warning".into(), text));
        }
    }
}

fn open_replay(path: &Path, limits: &Limits) -> Result<Player<SceneGame, std::fs::File>> {
    match Player::open(std::fs::File::open(path)?, limits) {
        Err(error @ Error::OtherGame { .. }) => {
            anyhow::bail!("{error}; only that game can run it, and it can show it with the samestep-view crate")
        }
        opened => Ok(opened?),
    }
}
