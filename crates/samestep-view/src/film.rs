//! A run, recorded for the page to play.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use samestep::World;

use crate::{Framing, frame::FrameEncoder};

/// Compressed; base64 makes it 32 MiB of page.
const MAX_PACKED_BYTES: u64 = 24 << 20;
/// What the browser holds.
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// The framing looks at every this many frames.
const FRAMING_INTERVAL: usize = 8;

/// A [`Film`] is full. It still holds its earlier frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run is too long for one page: ticks {first} to {last} fill it")]
pub struct TooLong {
    /// The first tick that it holds.
    pub first: u64,
    /// The last.
    pub last: u64,
}

/// The frames of a run, with the exact state of every body. What stands still costs no space.
pub struct Film {
    pub(crate) name: String,
    /// Each frame's tick and hash.
    pub(crate) frames: Vec<(u64, u64)>,
    pub(crate) framing: Framing,
    pub(crate) packed: ZlibEncoder<Vec<u8>>,
    encoder: FrameEncoder,
}

impl Film {
    /// An empty film.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            frames: Vec::new(),
            framing: Framing::default(),
            packed: ZlibEncoder::new(Vec::new(), Compression::new(2)),
            encoder: FrameEncoder::new(true),
        }
    }

    /// An empty film that leaves out contact points, which are much of the size of a moving pile.
    pub fn without_contacts(name: impl Into<String>) -> Self {
        Self { encoder: FrameEncoder::new(false), ..Self::new(name) }
    }

    /// Adds a frame, under the world's own tick and hash.
    ///
    /// # Panics
    /// If the tick is not later than the last frame's: in a rollback game, film only confirmed ticks.
    pub fn push(&mut self, world: &World) -> Result<(), TooLong> {
        self.push_as(world, world.tick(), world.hash())
    }

    /// Like [`push`](Self::push), under the tick and hash of a game that holds more than its world.
    pub fn push_as(&mut self, world: &World, tick: u64, hash: u64) -> Result<(), TooLong> {
        if let (Some(&(first, _)), Some(&(last, _))) = (self.frames.first(), self.frames.last()) {
            assert!(tick > last, "a film's ticks must rise, but tick {tick} came after tick {last}");
            if self.packed.total_out() > MAX_PACKED_BYTES || self.packed.total_in() > MAX_UNPACKED_BYTES {
                return Err(TooLong { first, last });
            }
        }
        if self.frames.len().is_multiple_of(FRAMING_INTERVAL) {
            self.framing.observe(world);
        }
        let mut frame = Vec::new();
        self.encoder.encode(world, tick, hash, &mut frame);
        self.packed.write_all(&frame).expect("writing to memory cannot fail");
        self.frames.push((tick, hash));
        Ok(())
    }

    /// The first tick at which both films have a frame, and the hashes differ.
    pub fn first_difference(&self, other: &Self) -> Option<u64> {
        let differs = |&&(tick, hash): &&(u64, u64)| {
            other.frames.binary_search_by_key(&tick, |frame| frame.0).is_ok_and(|at| other.frames[at].1 != hash)
        };
        self.frames.iter().find(differs).map(|frame| frame.0)
    }
}
