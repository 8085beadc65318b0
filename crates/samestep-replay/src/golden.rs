//! Pins a game's hashes in a file, so that a test notices when they change or another platform disagrees.
//!
//! A golden file is a replay with a keyframe every second, so a failure names the first tick and the fields that moved.

use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};

use crate::{
    Cause, Error, Limits, Options, Recordable, Recorder, ReplayDiff, ReplayFile, Rules, Verdict, diff_replays, verify,
};

const KEYFRAME_INTERVAL: u32 = 64;

/// Why a run does not match its golden file. In a diff, the pinned run is the first and today's is the second.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// There is no golden file yet.
    #[error("there is no golden file yet")]
    Missing,
    /// The rules revision was raised after the file was written.
    #[error("the golden file is for {0}, and this build has another revision")]
    OldRules(Rules),
    /// The pinned run still plays as it did, but the test now starts elsewhere or gives other inputs.
    #[error("the start state or the inputs are not the pinned ones: {0}")]
    OtherRun(Box<ReplayDiff>),
    /// The simulation changed and its revision did not, or this platform computes something else.
    #[error(
        "the hashes changed, but the rules revision did not: if the change is meant, raise the revision \
         (or delete the golden file, if that revision was never released)\npinned vs now: {0}"
    )]
    Changed(Box<ReplayDiff>),
    /// The file cannot be read or written.
    #[error(transparent)]
    Unusable(#[from] Error),
}

impl Mismatch {
    /// Whether [`update`] would write a new file.
    pub fn can_update(&self) -> bool {
        matches!(self, Self::Missing | Self::OldRules(_) | Self::OtherRun(_))
    }
}

/// Panics unless `game`, given `inputs`, has the hashes pinned at `path`. With `SAMESTEP_GOLDEN=update` in the
/// environment it calls [`update`] instead.
#[track_caller]
pub fn assert<G: Recordable>(path: impl AsRef<Path>, game: G, inputs: impl IntoIterator<Item = G::Input>) {
    let path = path.as_ref();
    let updating = env::var_os("SAMESTEP_GOLDEN").is_some_and(|mode| mode == "update");
    if let Err(mismatch) = if updating { update(path, game, inputs).map(drop) } else { check(path, game, inputs) } {
        let hint =
            if mismatch.can_update() { "\nrun the test with SAMESTEP_GOLDEN=update to pin this run" } else { "" };
        panic!("{}: {mismatch}{hint}", path.display());
    }
}

/// Checks that `game`, given `inputs`, has the hashes pinned at `path`.
pub fn check<G: Recordable>(
    path: impl AsRef<Path>,
    game: G,
    inputs: impl IntoIterator<Item = G::Input>,
) -> Result<(), Mismatch> {
    compare::<G>(&read(path.as_ref())?, &record(game, inputs)?)
}

/// Pins this run at `path`, and returns whether the file changed. It refuses if the pinned run no longer plays as it did
/// under an unchanged rules revision, since players' replays would then fail as desyncs.
pub fn update<G: Recordable>(
    path: impl AsRef<Path>,
    game: G,
    inputs: impl IntoIterator<Item = G::Input>,
) -> Result<bool, Mismatch> {
    let (path, fresh) = (path.as_ref(), record(game, inputs)?);
    match read(path).and_then(|pinned| compare::<G>(&pinned, &fresh)) {
        Err(mismatch) if mismatch.can_update() => {
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::Io)?;
            ReplayFile::write_whole(path, |file| file.write_all(&fresh)).map_err(Error::Io)?;
            Ok(true)
        }
        result => result.map(|()| false),
    }
}

/// The bytes of the golden file for this run.
pub fn record<G: Recordable>(mut game: G, inputs: impl IntoIterator<Item = G::Input>) -> Result<Vec<u8>, Error> {
    let options = Options { keyframe_interval: KEYFRAME_INTERVAL, ..Options::default() };
    let mut recorder = Recorder::new(Vec::new(), &game, options)?;
    for input in inputs {
        game.advance(&input);
        recorder.record(&input, &game)?;
    }
    recorder.finish(&game)
}

/// [`check`] without files, for a browser or a console: compares an `include_bytes!` with what [`record`] gives.
pub fn compare<G: Recordable>(pinned: &[u8], fresh: &[u8]) -> Result<(), Mismatch> {
    if pinned == fresh {
        return Ok(());
    }
    let found = match diff_replays::<G>(pinned, fresh, &Limits::NONE) {
        Err(Error::OtherRules { recorded, .. }) => return Err(Mismatch::OldRules(recorded)),
        found => found?.map(Box::new),
    };
    let Some(found) = found else { return Ok(()) };
    let still_plays =
        matches!(verify::<G>(pinned, &Limits::NONE)?.verdict, Verdict::Verified | Verdict::Incomplete { .. });
    Err(if still_plays && found.cause != Cause::Simulation {
        Mismatch::OtherRun(found)
    } else {
        Mismatch::Changed(found)
    })
}

fn read(path: &Path) -> Result<Vec<u8>, Mismatch> {
    fs::read(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Mismatch::Missing,
        _ => Error::Io(error).into(),
    })
}
