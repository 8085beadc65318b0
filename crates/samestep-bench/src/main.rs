//! Times samestep beside Box2D and Rapier, and prints the results as Markdown.

mod contest;
mod replays;
mod report;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, value_parser};
use samestep::World;
use samestep_bench::measure::serve;
use samestep_bench::scene::CATALOGUE;

use crate::contest::{Contest, Options};

/// Times samestep beside Box2D and Rapier, and prints the results as Markdown.
///
/// The first run builds the peers, which takes a few minutes.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

/// What each command measures by default, and `all` always.
const GAMES: [&str; 3] = ["duel", "arena", "level"];
const AT_EACH_LEVEL: [&str; 4] = ["large_pyramid", "tumbler", "arena", "swarm_10k"];
const CROWDS: [u32; 3] = [10_000, 100_000, 1_000_000];
const CROWD_TICKS: u32 = 60;
const DEPTH: u32 = 7;
const FRAMES: u32 = 200;

#[derive(clap::Subcommand)]
enum Command {
    /// Print the figures of docs/performance.md: every table below
    All {
        /// Also time samestep as WebAssembly in Node
        #[arg(long)]
        wasm: bool,
        /// Draw the times of a tick as an SVG chart
        #[arg(long, value_name = "FILE")]
        chart: Option<PathBuf>,
    },
    /// Time a tick; measure peak memory, overlap and escapes
    Scenes {
        /// Default: all
        #[arg(value_parser = scene_name())]
        scenes: Vec<usize>,
        /// Draw the times as an SVG chart
        #[arg(long, value_name = "FILE")]
        chart: Option<PathBuf>,
    },
    /// Time a tick at each vector level that this processor has
    Levels {
        #[arg(value_parser = scene_name(), default_values = AT_EACH_LEVEL)]
        scenes: Vec<usize>,
        /// Also time samestep as WebAssembly in Node
        #[arg(long)]
        wasm: bool,
    },
    /// Time a frame that rolls back, and measure the snapshot
    Rollback {
        #[arg(value_parser = scene_name(), default_values = GAMES)]
        scenes: Vec<usize>,
        /// The ticks that each frame rolls back
        #[arg(long, default_value_t = DEPTH, value_parser = value_parser!(u32).range(..60))]
        depth: u32,
        /// The most frames to play
        #[arg(long, default_value_t = FRAMES, value_parser = value_parser!(u32).range(1..))]
        frames: u32,
    },
    /// Time such a frame in a level, and in one with ten times the tiles and sleeping bodies
    Sleepers,
    /// Time verifying a replay beside only playing it, and measure its memory
    Replays {
        #[arg(value_parser = scene_name(), default_values = GAMES)]
        scenes: Vec<usize>,
    },
    /// Time ever larger crowds, and measure their memory
    Scaling {
        /// The sizes of the crowds
        #[arg(default_values_t = CROWDS, value_parser = value_parser!(u32).range(100..=10_000_000))]
        units: Vec<u32>,
        /// How long each crowd runs
        #[arg(long, default_value_t = CROWD_TICKS, value_parser = value_parser!(u32).range(1..))]
        ticks: u32,
    },
    /// Time each feature in a small world and a large one
    Features {
        /// Only the rows whose names hold this text
        #[arg(default_value = "", hide_default_value = true)]
        filter: String,
        /// Also time samestep as WebAssembly in Node
        #[arg(long)]
        wasm: bool,
    },
    /// Write scenes as JSON scene files
    Export {
        /// Files of the same names in it are replaced
        folder: PathBuf,
        /// Default: all
        #[arg(value_parser = scene_name())]
        scenes: Vec<usize>,
    },
    #[command(hide = true)]
    Serve { job: String },
    #[command(hide = true)]
    ServeReplay,
}

/// A scene's place in the catalogue.
fn place_of(name: &str) -> usize {
    CATALOGUE.iter().take_while(|entry| entry.0 != name).count()
}

fn scene_name() -> impl TypedValueParser<Value = usize> {
    PossibleValuesParser::new(CATALOGUE.map(|(name, _)| name)).map(|name| place_of(&name))
}

fn or_all(scenes: Vec<usize>) -> Vec<usize> {
    if scenes.is_empty() { (0..CATALOGUE.len()).collect() } else { scenes }
}

fn export(folder: &Path, scenes: &[usize]) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    scenes.iter().map(|&scene| CATALOGUE[scene]).try_for_each(|(name, make)| {
        let path = folder.join(name).with_extension("json");
        fs::write(&path, serde_json::to_vec(&make())?).with_context(|| format!("cannot write {}", path.display()))
    })
}

fn all(options: Options, wasm: bool, chart: Option<&Path>) -> Result<()> {
    // Everything is built before anything is timed.
    let (peers, levels) = (Contest::with_peers(options)?, Contest::of_levels(options)?.with_wasm(wasm)?);
    let (alone, games) = (Contest::alone(options)?, GAMES.map(place_of));
    report::machine(wasm)?;
    report::scenes(&peers, &or_all(Vec::new()), chart)?;
    report::levels(&levels, &AT_EACH_LEVEL.map(place_of))?;
    report::rollback(&peers, &games, DEPTH, FRAMES)?;
    report::sleepers(&alone, DEPTH, FRAMES)?;
    report::replays(&alone, &games)?;
    report::scaling(&alone, &CROWDS, CROWD_TICKS)?;
    report::scaling(&Contest::alone(options.on_all_threads())?, &CROWDS, CROWD_TICKS)?;
    report::features(&peers, &alone.with_wasm(wasm)?, "")
}

fn main() -> Result<()> {
    let Arguments { command, options } = Arguments::parse();
    let is_timed = !matches!(command, Command::Export { .. });
    ensure!(!(is_timed && cfg!(debug_assertions)), "a debug build's times mean nothing: use `cargo run --release`");
    match command {
        Command::All { wasm, chart } => all(options, wasm, chart.as_deref()),
        Command::Scenes { scenes, chart } => {
            report::scenes(&Contest::with_peers(options)?, &or_all(scenes), chart.as_deref())
        }
        Command::Levels { scenes, wasm } => report::levels(&Contest::of_levels(options)?.with_wasm(wasm)?, &scenes),
        Command::Rollback { scenes, depth, frames } => {
            report::rollback(&Contest::with_peers(options)?, &scenes, depth, frames)
        }
        Command::Sleepers => report::sleepers(&Contest::alone(options)?, DEPTH, FRAMES),
        Command::Replays { scenes } => report::replays(&Contest::alone(options)?, &scenes),
        Command::Scaling { units, ticks } => report::scaling(&Contest::alone(options)?, &units, ticks),
        Command::Features { filter, wasm } => {
            report::features(&Contest::with_peers(options)?, &Contest::alone(options)?.with_wasm(wasm)?, &filter)
        }
        Command::Export { folder, scenes } => export(&folder, &or_all(scenes)),
        Command::Serve { job } => serve::<World>(&job).map(|figures| println!("{figures}")),
        Command::ServeReplay => replays::serve(),
    }
}
