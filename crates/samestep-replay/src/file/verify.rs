//! Judges a replay by running it again.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use serde::Serialize;

use super::{Playback, hex};
use crate::limits::enforce;
use crate::{Ending, Error, Header, Limits, Metadata, Recordable, inspect};

/// Whether a replay is what its start state and inputs really lead to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// It is complete, and every hash and keyframe is right.
    Verified,
    /// A recorded hash is not what the inputs give.
    Diverged {
        /// The first such tick.
        tick: u64,
        /// The file's hash.
        #[serde(serialize_with = "hex")]
        recorded: u64,
        /// This machine's hash.
        #[serde(serialize_with = "hex")]
        computed: u64,
    },
    /// A keyframe shows a state that the inputs do not give.
    FalseKeyframe {
        /// The keyframe's tick.
        tick: u64,
    },
    /// [`Game::check_input`](crate::Game::check_input) refused an input.
    IllegalInput {
        /// The input's tick.
        tick: u64,
        /// The game's reason.
        reason: String,
    },
    /// It is right as far as it can be read, but has no proper end.
    Incomplete {
        /// The last tick that can be read.
        tick: u64,
        /// What is wrong after it.
        ending: Ending,
    },
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Verified => f.write_str("verified"),
            Self::Diverged { tick, recorded, computed } => {
                write!(f, "diverges at tick {tick}: recorded {recorded:016x}, computed {computed:016x}")
            }
            Self::FalseKeyframe { tick } => write!(f, "the keyframe of tick {tick} is not what the inputs lead to"),
            Self::IllegalInput { tick, reason } => write!(f, "the input of tick {tick} is illegal: {reason}"),
            Self::Incomplete { tick, ending } => write!(f, "incomplete: good up to tick {tick}, then {ending}"),
        }
    }
}

/// The outcome of [`verify`]. All but `header` and `metadata` is computed here, not taken from the file.
#[derive(Clone, Debug)]
#[must_use = "a replay that fails is reported in `verdict`"]
#[non_exhaustive]
pub struct Verification<G> {
    /// Whether the replay is true.
    pub verdict: Verdict,
    /// The hash of the start state. A file chooses its own start, so compare this with the level's.
    pub start_hash: u64,
    /// The last tick that was run.
    pub tick: u64,
    /// The hash of `game`.
    pub hash: u64,
    /// The state at `tick`: read the score from here.
    pub game: G,
    /// The file's header.
    pub header: Header,
    /// The file's metadata, with that of its end if that was reached.
    pub metadata: Metadata,
}

impl<G> Verification<G> {
    /// Whether the verdict is [`Verdict::Verified`].
    pub fn is_verified(&self) -> bool {
        self.verdict == Verdict::Verified
    }
}

impl<G> fmt::Display for Verification<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.verdict)?;
        if self.is_verified() {
            let ticks = self.tick - self.header.first_tick;
            write!(f, ": {ticks} ticks, start hash {:016x}, final hash {:016x}", self.start_hash, self.hash)?;
        }
        Ok(())
    }
}

/// Runs a replay's inputs from its start state, and compares every hash and keyframe with the result. It holds one
/// chunk and two states in memory, however long the replay is.
pub fn verify<G: Recordable>(input: impl Read, limits: &Limits) -> Result<Verification<G>, Error> {
    verify_with(input, limits, |_| {})
}

fn verify_with<G: Recordable>(
    input: impl Read,
    limits: &Limits,
    before_tick: impl FnMut(&mut G),
) -> Result<Verification<G>, Error> {
    let mut playback = Playback::<G, _>::open(input, limits)?;
    let start_hash = playback.game.hash();
    let (verdict, tick) = match judge(&mut playback, before_tick) {
        Err(Error::IllegalInput { tick, reason }) => (Verdict::IllegalInput { tick, reason }, tick),
        verdict => (verdict?, playback.reader.tick),
    };
    let Playback { reader, game, .. } = playback;
    let hash = game.hash();
    Ok(Verification { verdict, start_hash, tick, hash, game, header: reader.header, metadata: reader.metadata })
}

/// [`verify`] for a file, which is refused before any tick is run if it is too large or too long.
pub fn verify_file<G: Recordable>(path: impl AsRef<Path>, limits: &Limits) -> Result<Verification<G>, Error> {
    verify_file_with(path, limits, |_| {})
}

/// [`verify_file`], calling `before_tick` before each tick: to report progress, or to set what is not state, such as a
/// world's vector level.
pub fn verify_file_with<G: Recordable>(
    path: impl AsRef<Path>,
    limits: &Limits,
    before_tick: impl FnMut(&mut G),
) -> Result<Verification<G>, Error> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    // A pipe can be read only once.
    if metadata.is_file() {
        enforce("file bytes", metadata.len(), limits.file_bytes)?;
        inspect(&file, limits)?;
        file.rewind()?;
    }
    verify_with(file, limits, before_tick)
}

fn judge<G: Recordable>(
    playback: &mut Playback<G, impl Read>,
    mut before_tick: impl FnMut(&mut G),
) -> Result<Verdict, Error> {
    loop {
        let (tick, recorded, computed) = (playback.reader.tick, playback.reader.hash, playback.game.hash());
        if recorded != computed {
            return Ok(Verdict::Diverged { tick, recorded, computed });
        }
        let is_start = tick == playback.reader.header.first_tick;
        if !is_start && playback.has_false_keyframe()? {
            return Ok(Verdict::FalseKeyframe { tick });
        }
        before_tick(&mut playback.game);
        playback.advance()?;
        match playback.reader.ending {
            None => {}
            Some(Ending::Complete) => return Ok(Verdict::Verified),
            Some(ending) => return Ok(Verdict::Incomplete { tick, ending }),
        }
    }
}
