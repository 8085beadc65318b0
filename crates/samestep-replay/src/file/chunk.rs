//! The framing of a replay: a preamble, then chunks that each carry a checksum.
//!
//! Each checksum is seeded with the one before, so chunks cannot be dropped, repeated or reordered unnoticed.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use serde::Serialize;
use twox_hash::XxHash3_64;

use crate::limits::enforce;
use crate::{Error, Limits};

/// The first bytes of every replay.
pub const REPLAY_MAGIC: [u8; 8] = *b"SSREPLAY";

/// The version of the replay layout that this build writes. It is separate from the revision of the rules.
pub const FORMAT_VERSION: u32 = 1;

pub(super) const HEADER: u8 = b'H';
pub(super) const KEYFRAME: u8 = b'K';
pub(super) const TICKS: u8 = b'T';
pub(super) const END: u8 = b'E';

const PREAMBLE_BYTES: u64 = 12;
const HEAD_BYTES: usize = 9;
const CHECKSUM_BYTES: usize = 8;

/// How a replay ends. Every whole chunk before that point can be read in all three cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The recorder finished it.
    Complete,
    /// It stops early, as after a crash or a broken download.
    CutShort,
    /// A checksum is wrong, or bytes follow the end.
    Damaged,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Complete => "complete",
            Self::CutShort => "cut short",
            Self::Damaged => "damaged",
        })
    }
}

/// The head has a check of its own, so that a damaged length is never mistaken for a large chunk.
fn head(kind: u8, length: u32, seed: u64) -> [u8; HEAD_BYTES] {
    let mut head = [kind; HEAD_BYTES];
    head[1..5].copy_from_slice(&length.to_le_bytes());
    let check = XxHash3_64::oneshot_with_seed(seed, &head[..5]) as u32;
    head[5..].copy_from_slice(&check.to_le_bytes());
    head
}

pub(super) struct ChunkWriter<W> {
    pub output: W,
    seed: u64,
    failed: bool,
}

impl<W: Write> ChunkWriter<W> {
    pub fn new(mut output: W) -> io::Result<Self> {
        output.write_all(&REPLAY_MAGIC)?;
        output.write_all(&FORMAT_VERSION.to_le_bytes())?;
        Ok(Self { output, seed: 0, failed: false })
    }

    /// Writes and flushes one chunk. Nothing can follow a torn chunk, so one failure fails all later writes.
    pub fn write(&mut self, kind: u8, payload: &[u8]) -> Result<(), Error> {
        if std::mem::replace(&mut self.failed, true) {
            return Err(io::Error::other("an earlier write to this replay failed").into());
        }
        enforce("chunk bytes", payload.len() as u64, u32::MAX.into())?;
        self.output.write_all(&head(kind, payload.len() as u32, self.seed))?;
        self.output.write_all(payload)?;
        self.seed = XxHash3_64::oneshot_with_seed(self.seed, payload);
        self.output.write_all(&self.seed.to_le_bytes())?;
        self.output.flush()?;
        self.failed = false;
        Ok(())
    }
}

/// The place between two chunks.
#[derive(Clone, Copy)]
pub(super) struct Bookmark {
    pub offset: u64,
    seed: u64,
}

pub(super) struct ChunkReader<R> {
    input: BufReader<R>,
    pub limits: Limits,
    pub place: Bookmark,
    /// The payload of the last chunk read.
    pub payload: Vec<u8>,
}

impl<R: Read> ChunkReader<R> {
    pub fn new(input: R, limits: &Limits) -> Result<Self, Error> {
        let place = Bookmark { offset: PREAMBLE_BYTES, seed: 0 };
        let mut reader = Self { input: BufReader::new(input), limits: *limits, place, payload: Vec::new() };
        reader.fill(PREAMBLE_BYTES)?;
        let version = reader.payload.strip_prefix(&REPLAY_MAGIC).ok_or(Error::NotAReplay)?;
        match version.try_into().map(u32::from_le_bytes) {
            Ok(FORMAT_VERSION) => Ok(reader),
            Ok(other) => Err(Error::OtherFormat(other)),
            Err(_) => Err(Error::NoStart(Ending::CutShort)),
        }
    }

    /// The kind that the next chunk claims to be, if any byte is left.
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.map(|bytes| bytes.first().copied()),
            }
        }
    }

    /// Reads a chunk into `payload` and returns its kind, or why there is none.
    pub fn read(&mut self) -> Result<Result<u8, Ending>, Error> {
        self.fill(HEAD_BYTES as u64)?;
        let [kind, a, b, c, d, _, _, _, _] = self.payload[..] else { return Ok(Err(Ending::CutShort)) };
        let length = u32::from_le_bytes([a, b, c, d]);
        if self.payload != head(kind, length, self.place.seed) {
            return Ok(Err(Ending::Damaged));
        }
        let rest = u64::from(length) + CHECKSUM_BYTES as u64;
        let offset = self.place.offset + HEAD_BYTES as u64 + rest;
        enforce("file bytes", offset, self.limits.file_bytes)?;
        enforce("chunk bytes", length.into(), self.limits.chunk_bytes)?;
        if matches!(kind, HEADER | END) {
            enforce("metadata bytes", length.into(), self.limits.metadata_bytes)?;
        }
        if self.fill(rest)? < rest {
            return Ok(Err(Ending::CutShort));
        }
        let (payload, checksum) = self.payload.split_at(length as usize);
        let seed = XxHash3_64::oneshot_with_seed(self.place.seed, payload);
        if checksum != seed.to_le_bytes() {
            return Ok(Err(Ending::Damaged));
        }
        self.payload.truncate(length as usize);
        self.place = Bookmark { offset, seed };
        Ok(Ok(kind))
    }

    /// Memory follows the bytes that are really there, not the length that a file claims.
    fn fill(&mut self, length: u64) -> io::Result<u64> {
        self.payload.clear();
        Ok(self.input.by_ref().take(length).read_to_end(&mut self.payload)? as u64)
    }
}

impl<R: Read + Seek> ChunkReader<R> {
    /// Moves to `place` in a replay that starts `origin` bytes into the input.
    pub fn jump(&mut self, origin: u64, place: Bookmark) -> io::Result<()> {
        self.input.seek(SeekFrom::Start(origin + place.offset))?;
        self.place = place;
        Ok(())
    }
}
