//! Writes a replay as play goes.

use std::io::{self, Write};
use std::marker::PhantomData;
use std::path::Path;

use super::chunk::{ChunkWriter, END, HEADER, KEYFRAME, TICKS};
use super::reader::{MAX_FIRST_TICK, TickRecord};
use crate::game::encode;
use crate::{Error, Header, History, Metadata, Recordable, ReplayFile, Rules};

/// Keeps a run of large inputs far below the readers' limit on a chunk.
const FULL_CHUNK_BYTES: usize = 1 << 20;

/// How a replay is recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The game's own notes.
    pub metadata: Metadata,
    /// Ticks between stored states, which seeking and diffs start from; 0 stores only the first and last. Default: 640.
    pub keyframe_interval: u32,
    /// Ticks between writes: the most that a crash can lose. Default: 64.
    pub chunk_ticks: u32,
    /// The tick of the start state, for a recording that begins during a match. Default: 0.
    pub first_tick: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { metadata: Metadata::new(), keyframe_interval: 640, chunk_ticks: 64, first_tick: 0 }
    }
}

/// Writes a replay as play goes. Dropped without [`finish`](Self::finish), as by a panic, it writes out every tick so
/// far and leaves a file that plays but never verifies as complete.
pub struct Recorder<G, W: Write = ReplayFile> {
    /// `None` only once finished.
    chunks: Option<ChunkWriter<W>>,
    commit: fn(&mut W) -> io::Result<()>,
    options: Options,
    tick: u64,
    hash: u64,
    written_tick: u64,
    keyframe_tick: u64,
    unwritten: Vec<u8>,
    scratch: Vec<u8>,
    closing_metadata: Metadata,
    game: PhantomData<fn(&G)>,
}

impl<G: Recordable> Recorder<G> {
    /// Records into a new file. Fails if `path` exists.
    pub fn create(path: impl AsRef<Path>, start: &G, options: Options) -> Result<Self, Error> {
        Self::open(ReplayFile::create(path.as_ref())?, ReplayFile::commit, start, options)
    }

    /// Records into `path`. A file that is already there stays whole until [`finish`](Self::finish) succeeds; until
    /// then, and after a crash, the recording lies beside it as `NAME.1.part` (or the next free number).
    pub fn replace(path: impl AsRef<Path>, start: &G, options: Options) -> Result<Self, Error> {
        Self::open(ReplayFile::replace(path.as_ref())?, ReplayFile::commit, start, options)
    }
}

impl<G: Recordable, W: Write> Recorder<G, W> {
    /// Records into any writer, such as a `Vec<u8>`.
    pub fn new(output: W, start: &G, options: Options) -> Result<Self, Error> {
        Self::open(output, W::flush, start, options)
    }

    fn open(output: W, commit: fn(&mut W) -> io::Result<()>, start: &G, options: Options) -> Result<Self, Error> {
        let tick = options.first_tick;
        if tick > MAX_FIRST_TICK {
            return Err(Error::OutOfReach { tick, first: 0, last: MAX_FIRST_TICK });
        }
        let mut scratch = Vec::new();
        let header = Header { rules: Rules::of::<G>(), first_tick: tick, metadata: options.metadata.clone() };
        encode(&header, &mut scratch)?;
        let mut chunks = ChunkWriter::new(output)?;
        chunks.write(HEADER, &scratch)?;
        let mut recorder = Self {
            chunks: Some(chunks),
            commit,
            options,
            tick,
            hash: start.hash(),
            written_tick: tick,
            keyframe_tick: tick,
            unwritten: Vec::new(),
            scratch,
            closing_metadata: Metadata::new(),
            game: PhantomData,
        };
        recorder.write_keyframe(start)?;
        Ok(recorder)
    }

    /// The last tick recorded.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Records one tick: its input, and the state that it led to.
    pub fn record(&mut self, input: &G::Input, after: &G) -> Result<(), Error> {
        self.scratch.clear();
        encode(input, &mut self.scratch)?;
        self.hash = after.hash();
        let record: TickRecord = (&self.scratch, self.hash.to_le_bytes());
        encode(&record, &mut self.unwritten)?;
        self.tick += 1;
        // Counting from tick 0 puts the keyframes of players who joined at different times on the same ticks.
        if self.tick.is_multiple_of(self.options.keyframe_interval.into()) {
            self.write_keyframe(after)?;
        }
        if self.tick - self.written_tick >= u64::from(self.options.chunk_ticks)
            || self.unwritten.len() >= FULL_CHUNK_BYTES
        {
            self.flush()?;
        }
        Ok(())
    }

    /// Records the ticks that `history` has confirmed since the last call. Call it every frame: it fails once one of
    /// them has left the history.
    pub fn catch_up(&mut self, history: &History<G>) -> Result<(), Error> {
        while self.tick < history.confirmed() {
            let (input, after) = history.input(self.tick).zip(history.at(self.tick + 1)).ok_or(Error::OutOfReach {
                tick: self.tick + 1,
                first: history.oldest(),
                last: history.confirmed(),
            })?;
            self.record(input, after)?;
        }
        Ok(())
    }

    /// Adds metadata that was not known at the start, such as the winner. [`finish`](Self::finish) writes it.
    pub fn set_metadata(&mut self, key: impl Into<String>, value: impl Into<String>) {
        self.closing_metadata.insert(key.into(), value.into());
    }

    /// Marks the replay complete and returns the writer.
    ///
    /// `last` is stored as a closing keyframe if it is the last state recorded, and not, say, a predicted one.
    pub fn finish(mut self, last: &G) -> Result<W, Error> {
        if self.keyframe_tick < self.tick && last.hash() == self.hash {
            self.write_keyframe(last)?;
        }
        self.flush()?;
        self.scratch.clear();
        encode(&(self.tick, &self.closing_metadata), &mut self.scratch)?;
        let mut chunks = self.chunks.take().expect("only `finish` takes the writer");
        chunks.write(END, &self.scratch)?;
        (self.commit)(&mut chunks.output)?;
        Ok(chunks.output)
    }

    fn write_keyframe(&mut self, state: &G) -> Result<(), Error> {
        self.flush()?;
        self.scratch.clear();
        self.scratch.extend(self.hash.to_le_bytes());
        encode(state, &mut self.scratch)?;
        self.keyframe_tick = self.tick;
        self.chunks.as_mut().map_or(Ok(()), |chunks| chunks.write(KEYFRAME, &self.scratch))
    }
}

impl<G, W: Write> Recorder<G, W> {
    /// Writes out the ticks recorded so far, without waiting for a chunk to fill.
    pub fn flush(&mut self) -> Result<(), Error> {
        let Some(chunks) = self.chunks.as_mut().filter(|_| !self.unwritten.is_empty()) else { return Ok(()) };
        let result = chunks.write(TICKS, &self.unwritten);
        self.unwritten.clear();
        self.written_tick = self.tick;
        result
    }
}

impl<G, W: Write> Drop for Recorder<G, W> {
    fn drop(&mut self) {
        // Nobody is left to tell; the file then reads as cut short a little earlier.
        let _ = self.flush();
    }
}

impl<G: Recordable> History<G> {
    /// The confirmed ticks that the history still holds, as a replay with every state in it.
    ///
    /// When peers' hashes differ, have each one send this. [`diff_replays`](crate::diff_replays) then names the very
    /// tick and field where they parted, even if no other machine can reproduce the fault.
    pub fn dump(&self) -> Result<Vec<u8>, Error> {
        let options = Options { keyframe_interval: 1, first_tick: self.oldest(), ..Options::default() };
        let mut recorder = Recorder::new(Vec::new(), self.state(self.oldest()), options)?;
        recorder.catch_up(self)?;
        recorder.finish(self.state(self.confirmed()))
    }
}
