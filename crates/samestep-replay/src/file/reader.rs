//! Reads a replay tick by tick as bytes, without knowing its game.

use std::io::{Read, Seek};

use serde::de::DeserializeOwned;

use super::chunk::{Bookmark, ChunkReader, END, HEADER, KEYFRAME, TICKS};
use crate::limits::enforce;
use crate::{Ending, Error, Header, Limits, Metadata};

/// Leaves room to count ticks without overflow.
pub(super) const MAX_FIRST_TICK: u64 = 1 << 62;

/// The stored input of one tick, and the hash after it.
pub(super) type TickRecord<'a> = (&'a [u8], [u8; 8]);

/// Where a keyframe lies.
#[derive(Clone, Copy)]
pub(super) struct KeyframePlace {
    pub tick: u64,
    chunk: Bookmark,
}

pub(crate) struct Reader<R> {
    chunks: ChunkReader<R>,
    /// How many bytes at the end of the payload are ticks yet to be read.
    unread: usize,
    /// Whether the payload is the keyframe of the current tick.
    on_keyframe: bool,
    /// Where the latest keyframe lies.
    pub(super) last_keyframe: KeyframePlace,
    pub header: Header,
    /// The header's metadata, and the closing chunk's once that is read.
    pub metadata: Metadata,
    pub tick: u64,
    /// The hash that the file gives for `tick`.
    pub hash: u64,
    /// Known once no chunk is left.
    pub ending: Option<Ending>,
}

fn parse<T: DeserializeOwned>(payload: &[u8], complaint: &'static str) -> Result<T, Error> {
    match postcard::take_from_bytes(payload) {
        Ok((value, [])) => Ok(value),
        _ => Err(Error::Malformed(complaint)),
    }
}

impl<R: Read> Reader<R> {
    /// Reads up to and including the start state.
    pub fn new(input: R, limits: &Limits) -> Result<Self, Error> {
        let mut chunks = ChunkReader::new(input, limits)?;
        if chunks.read()?.map_err(Error::NoStart)? != HEADER {
            return Err(Error::Malformed("it does not start with a header"));
        }
        let header: Header = parse(&chunks.payload, "its header cannot be read")?;
        if header.first_tick > MAX_FIRST_TICK {
            return Err(Error::Malformed("its first tick is above 2^62"));
        }
        let (tick, metadata) = (header.first_tick, header.metadata.clone());
        let last_keyframe = KeyframePlace { tick, chunk: chunks.place };
        let mut reader = Self {
            chunks,
            unread: 0,
            on_keyframe: false,
            last_keyframe,
            header,
            metadata,
            tick,
            hash: 0,
            ending: None,
        };
        reader.start_at_keyframe()?;
        Ok(reader)
    }

    pub fn limits(&self) -> &Limits {
        &self.chunks.limits
    }

    /// The bytes in whole chunks so far.
    pub fn offset(&self) -> u64 {
        self.chunks.place.offset
    }

    /// Moves on one tick, and returns the input that leads there.
    pub fn next_input(&mut self) -> Result<Option<&[u8]>, Error> {
        while self.unread == 0 {
            if self.ending.is_some() {
                return Ok(None);
            }
            self.next_chunk()?;
        }
        let (payload, limits) = (&self.chunks.payload, &self.chunks.limits);
        let ((input, hash), rest): (TickRecord, _) = postcard::take_from_bytes(&payload[payload.len() - self.unread..])
            .map_err(|_| Error::Malformed("a tick cannot be read"))?;
        enforce("input bytes", input.len() as u64, limits.input_bytes)?;
        enforce("ticks", self.tick + 1 - self.header.first_tick, limits.ticks)?;
        self.unread = rest.len();
        self.tick += 1;
        self.hash = u64::from_le_bytes(hash);
        Ok(Some(input))
    }

    /// The stored state of the current tick, if there is one.
    pub fn keyframe(&mut self) -> Result<Option<&[u8]>, Error> {
        let at_chunk_end = self.unread == 0 && !self.on_keyframe && self.ending.is_none();
        if at_chunk_end && self.chunks.peek()? == Some(KEYFRAME) {
            self.next_chunk()?;
        }
        Ok(self.on_keyframe.then(|| &self.chunks.payload[size_of::<u64>()..]))
    }

    fn next_chunk(&mut self) -> Result<(), Error> {
        self.on_keyframe = false;
        let chunk = self.chunks.place;
        match self.chunks.read()? {
            Err(ending) => self.ending = Some(ending),
            Ok(TICKS) if !self.chunks.payload.is_empty() => self.unread = self.chunks.payload.len(),
            Ok(KEYFRAME) if self.tick > self.last_keyframe.tick && self.keyframe_hash() == Some(self.hash) => {
                self.last_keyframe = KeyframePlace { tick: self.tick, chunk };
                self.on_keyframe = true;
            }
            Ok(END) => {
                let (tick, metadata): (u64, Metadata) = parse(&self.chunks.payload, "its end cannot be read")?;
                if tick != self.tick {
                    return Err(Error::Malformed("its end names another tick than the last"));
                }
                self.metadata.extend(metadata);
                self.ending = Some(if self.chunks.peek()?.is_none() { Ending::Complete } else { Ending::Damaged });
            }
            Ok(_) => return Err(Error::Malformed("a chunk is unknown, empty or out of place")),
        }
        Ok(())
    }

    fn start_at_keyframe(&mut self) -> Result<(), Error> {
        (self.unread, self.on_keyframe, self.ending) = (0, false, None);
        let kind = self.chunks.read()?.map_err(Error::NoStart)?;
        let hash = self.keyframe_hash().filter(|_| kind == KEYFRAME);
        self.hash = hash.ok_or(Error::Malformed("it has no start state"))?;
        self.tick = self.last_keyframe.tick;
        self.on_keyframe = true;
        Ok(())
    }

    fn keyframe_hash(&self) -> Option<u64> {
        self.chunks.payload.first_chunk().copied().map(u64::from_le_bytes)
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Moves to a keyframe seen earlier, in a replay that starts `origin` bytes into the input.
    pub(super) fn jump(&mut self, origin: u64, keyframe: KeyframePlace) -> Result<(), Error> {
        self.chunks.jump(origin, keyframe.chunk)?;
        self.last_keyframe = keyframe;
        self.start_at_keyframe()
    }
}
