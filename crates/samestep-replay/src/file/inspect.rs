//! Describes a replay without running it.

use std::fmt;
use std::io::Read;

use serde::Serialize;

use super::hex;
use super::reader::{KeyframePlace, Reader};
use crate::{Ending, Error, FORMAT_VERSION, Limits, Metadata, Rules};

/// What a replay claims. Only [`verify`](crate::verify) shows whether it is true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of the file's layout.
    pub format_version: u32,
    /// The rules it was recorded under.
    pub rules: Rules,
    /// The game's notes, from both ends of the file.
    pub metadata: Metadata,
    /// The tick of the start state.
    pub first_tick: u64,
    /// The last tick in a whole chunk.
    pub last_tick: u64,
    /// The hash of `first_tick`.
    #[serde(serialize_with = "hex")]
    pub start_hash: u64,
    /// The hash of `last_tick`.
    #[serde(serialize_with = "hex")]
    pub last_hash: u64,
    /// How many states it holds, the start included.
    pub keyframes: u64,
    /// The length of the part that can be read.
    pub bytes: u64,
    /// How it ends.
    pub ending: Ending,
}

/// Checks the structure and checksums of any game's replay, under any rules, and describes it.
pub fn inspect(input: impl Read, limits: &Limits) -> Result<Summary, Error> {
    scan(&mut Reader::new(input, limits)?, drop)
}

pub(super) fn scan(reader: &mut Reader<impl Read>, mut found: impl FnMut(KeyframePlace)) -> Result<Summary, Error> {
    let start_hash = reader.hash;
    let mut keyframes = 0;
    let ending = loop {
        if reader.keyframe()?.is_some() {
            keyframes += 1;
            found(reader.last_keyframe);
        }
        reader.next_input()?;
        if let Some(ending) = reader.ending {
            break ending;
        }
    };
    Ok(Summary {
        format_version: FORMAT_VERSION,
        rules: reader.header.rules.clone(),
        metadata: reader.metadata.clone(),
        first_tick: reader.header.first_tick,
        last_tick: reader.tick,
        start_hash,
        last_hash: reader.hash,
        keyframes,
        bytes: reader.offset(),
        ending,
    })
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "replay      format {}, {}, {} bytes", self.format_version, self.ending, self.bytes)?;
        writeln!(f, "rules       {}", self.rules)?;
        writeln!(f, "ticks       {} to {}", self.first_tick, self.last_tick)?;
        writeln!(f, "keyframes   {}", self.keyframes)?;
        writeln!(f, "start hash  {:016x}", self.start_hash)?;
        write!(f, "last hash   {:016x}", self.last_hash)?;
        // Quoting keeps a stranger's control characters away from the terminal.
        self.metadata.iter().try_for_each(|(key, value)| write!(f, "\nmetadata    {key:?} = {value:?}"))
    }
}
