//! Bounds on what a stranger's file may cost.

use crate::Error;

/// Bounds on what a file may cost to read. The defaults lie well above any real match; a server that knows its game
/// should lower them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The whole file. Default: 4 GiB.
    pub file_bytes: u64,
    /// One chunk, and so one stored state. This bounds the reader's memory. Default: 256 MiB.
    pub chunk_bytes: u64,
    /// One tick's input. Default: 4 MiB.
    pub input_bytes: u64,
    /// The metadata at either end of the file. Default: 1 MiB.
    pub metadata_bytes: u64,
    /// [`Game::bodies`](crate::Game::bodies) at any tick. Default: 1,000,000.
    pub bodies: u64,
    /// The length. Default: 5,529,600, which is 24 hours at 64 Hz.
    pub ticks: u64,
    /// The sum of [`Game::work`](crate::Game::work) over all ticks, plus the bodies of each keyframe read. Default: ten
    /// billion, which is an hour of 43,000 awake bodies and contacts.
    pub work: u64,
}

impl Limits {
    /// No bounds, for your own files.
    pub const NONE: Self = Self {
        file_bytes: u64::MAX,
        chunk_bytes: u64::MAX,
        input_bytes: u64::MAX,
        metadata_bytes: u64::MAX,
        bodies: u64::MAX,
        ticks: u64::MAX,
        work: u64::MAX,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 4 << 30,
            chunk_bytes: 256 << 20,
            input_bytes: 4 << 20,
            metadata_bytes: 1 << 20,
            bodies: 1_000_000,
            ticks: 24 * 3600 * 64,
            work: 10_000_000_000,
        }
    }
}

pub(crate) fn enforce(name: &'static str, needed: u64, limit: u64) -> Result<(), Error> {
    if needed > limit { Err(Error::Limit { name, needed, limit }) } else { Ok(()) }
}
