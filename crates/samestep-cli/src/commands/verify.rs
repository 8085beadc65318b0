//! `samestep verify`.

use std::fmt;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use samestep_replay::scene::SceneGame;
use samestep_replay::{Error, Metadata, Verdict, verify_file_with};
use serde::Serialize;

use crate::Status;
use crate::files::{self, Kind, Name};
use crate::jobs::{self, Shard};
use crate::options::{EngineArgs, LimitArgs};
use crate::output::{self, Hash};

const EXAMPLES: &str = "\
Examples:
  samestep verify match.replay
  samestep verify uploads/ --shard 2/4 --max-ticks 115200 --json";

/// Run replays again, and name the first tick that differs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Replays, or folders to search for them
    #[arg(required = true, value_name = "REPLAY")]
    paths: Vec<PathBuf>,
    /// Fail a replay that does not start from this state, as `samestep inspect SCENE` prints it
    #[arg(long, value_name = "HASH")]
    start_hash: Option<Hash>,
    /// How many replays to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// Take only every Nth replay, from the Ith
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Print a line of JSON for each replay
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Serialize)]
struct Report {
    file: String,
    #[serde(flatten)]
    finding: Finding,
    #[serde(flatten)]
    run: Option<Run>,
    message: String,
}

#[derive(Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
enum Finding {
    OtherStart,
    OtherRules,
    OverLimit,
    Unusable,
    #[serde(untagged)]
    Judged(Verdict),
}

#[derive(Serialize)]
struct Run {
    start_hash: Hash,
    last_tick: u64,
    last_hash: Hash,
    metadata: Metadata,
}

impl Report {
    fn status(&self) -> Status {
        match self.finding {
            Finding::Judged(Verdict::Verified) => Status::Good,
            Finding::Judged(_) | Finding::OtherStart => Status::Differs,
            Finding::OtherRules | Finding::OverLimit | Finding::Unusable => Status::Unusable,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Name(self.file.as_ref()), self.message)
    }
}

pub fn execute(args: &Args) -> Result<Status> {
    let paths = args.shard.select(list_replays(&args.paths)?);
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let jobs = args.jobs.map_or_else(cores, |jobs| jobs.get().into()).min(paths.len());
    let mut engine = args.engine;
    if jobs > 1 {
        engine.threads.get_or_insert(NonZeroU16::MIN);
    }

    let progress = output::progress(paths.len() as u64, "replays");
    let (mut worst, mut verified) = (Status::Good, 0);
    let work = |path: &PathBuf| judge(path, args, engine, &progress);
    jobs::in_order(&paths, jobs, work, |report| {
        let status = report.status();
        worst = worst.max(status);
        verified += usize::from(status == Status::Good);
        progress.inc(1);
        progress.suspend(|| {
            if status == Status::Unusable && !args.json {
                output::note(format_args!("error: {report}"));
                return Ok(());
            }
            output::report(&report, args.json)
        })
    })?;
    progress.finish_and_clear();
    if paths.len() != 1 {
        output::note(format_args!("{verified} of {} replays verified", paths.len()));
    }
    Ok(worst)
}

fn list_replays(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    // The extension counts too, so that a replay with a ruined start is reported rather than passed over.
    let is_replay = |path: &Path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("replay"))
            || Kind::of(path).is_ok_and(|kind| kind == Kind::Replay)
    };
    let mut replays = Vec::new();
    for path in paths {
        let found = if path.is_dir() { files::find(path, is_replay)? } else { vec![path.clone()] };
        ensure!(!found.is_empty(), "{}: the folder holds no replay", Name(path));
        replays.extend(found);
    }
    // Machines that share the work must agree on the order, whatever their shells' locales made of a `*`.
    replays.sort();
    replays.dedup();
    Ok(replays)
}

fn judge(path: &Path, args: &Args, engine: EngineArgs, progress: &ProgressBar) -> Report {
    const TICKS_BETWEEN_UPDATES: u64 = 256;
    let mut ticks = 0;
    let before_tick = |game: &mut SceneGame| {
        if ticks == 0 {
            engine.configure(&mut game.world);
        } else if ticks % TICKS_BETWEEN_UPDATES == 0 {
            progress.set_message(format!("replays (at tick {ticks})"));
        }
        ticks += 1;
    };
    let file = path.display().to_string();
    match verify_file_with(path, &args.limits.get(), before_tick) {
        Ok(result) => {
            let start_hash = Hash(result.start_hash);
            let (finding, message) = match args.start_hash.filter(|&expected| expected != start_hash) {
                Some(expected) => (Finding::OtherStart, format!("starts from state {start_hash}, not {expected}")),
                None => (Finding::Judged(result.verdict.clone()), result.to_string()),
            };
            let run =
                Run { start_hash, last_tick: result.tick, last_hash: Hash(result.hash), metadata: result.metadata };
            Report { file, finding, run: Some(run), message }
        }
        Err(error) => {
            let finding = match error {
                Error::OtherRules { .. } => Finding::OtherRules,
                Error::Limit { .. } => Finding::OverLimit,
                _ => Finding::Unusable,
            };
            Report { file, finding, run: None, message: error.to_string() }
        }
    }
}
