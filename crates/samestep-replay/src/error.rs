//! Why a file or a request could not be used.

use crate::{Ending, FORMAT_VERSION, Rules};

/// Why a file or a request could not be used. A desync is a result, never an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file does not start as a replay does.
    #[error("not a samestep replay")]
    NotAReplay,
    /// The file has this format version, which is unknown here.
    #[error("the replay has format version {0}, and this build reads up to version {FORMAT_VERSION}")]
    OtherFormat(u32),
    /// The file ends before its start state does.
    #[error("the replay is {0} before the end of its start state")]
    NoStart(Ending),
    /// The checksums are right, but no recorder writes such a file.
    #[error("the replay is malformed: {0}")]
    Malformed(&'static str),
    /// The file is another game's.
    #[error("the replay is of the game {found:?}, not {expected:?}")]
    OtherGame {
        /// The name in the file.
        found: String,
        /// [`Game::NAME`](crate::Game::NAME).
        expected: &'static str,
    },
    /// The file was recorded under other rules, so its hashes say nothing about desyncs or cheating here.
    #[error(
        "the replay was recorded under another rules revision: {recorded}, while this build has {current}; \
         use a build with those rules, or re-record it"
    )]
    OtherRules {
        /// The file's rules.
        recorded: Rules,
        /// This build's rules.
        current: Rules,
    },
    /// The file goes past one of the [`Limits`](crate::Limits).
    #[error("the replay goes past the limit on {name}: it needs at least {needed}, and the limit is {limit}")]
    Limit {
        /// Which limit.
        name: &'static str,
        /// How much was needed by the time reading stopped.
        needed: u64,
        /// How much is allowed.
        limit: u64,
    },
    /// A stored state or input is not one of this game's.
    #[error("cannot read the {what} of tick {tick}: {reason}")]
    Decode {
        /// What was being read.
        what: &'static str,
        /// Its tick.
        tick: u64,
        /// What is wrong with it.
        reason: String,
    },
    /// [`Game::check_input`](crate::Game::check_input) refused an input.
    #[error("the input of tick {tick} is illegal: {reason}")]
    IllegalInput {
        /// The input's tick.
        tick: u64,
        /// The game's reason.
        reason: String,
    },
    /// A value's `Serialize` failed, or uses something that postcard lacks.
    #[error("cannot serialize the value: {0}")]
    Serialize(String),
    /// A history or replay does not hold the tick.
    #[error("tick {tick} is out of reach: it must be from {first} to {last}")]
    OutOfReach {
        /// The tick asked for.
        tick: u64,
        /// The first that would do.
        first: u64,
        /// The last that would do.
        last: u64,
    },
    /// One replay ends before the other starts.
    #[error("the replays have no tick in common")]
    NoCommonTick,
}
