//! Plays a replay, with seeking.

use std::io::{Read, Seek};

use super::Playback;
use super::inspect::scan;
use super::reader::{KeyframePlace, Reader};
use crate::{Error, Limits, Recordable, Summary};

/// Plays a replay for watching, a cut or damaged one up to its last whole chunk.
///
/// It trusts the file's keyframes. To judge a file, use [`verify`](crate::verify).
pub struct Player<G, R> {
    playback: Playback<G, R>,
    origin: u64,
    keyframes: Vec<KeyframePlace>,
    summary: Summary,
}

impl<G: Recordable, R: Read + Seek> Player<G, R> {
    /// Reads through the file once to find its keyframes, and stands at its first tick.
    pub fn open(mut input: R, limits: &Limits) -> Result<Self, Error> {
        let origin = input.stream_position()?;
        let mut reader = Reader::new(input, limits)?;
        reader.header.rules.require_current::<G>()?;
        let start = reader.last_keyframe;
        let mut keyframes = Vec::new();
        let summary = scan(&mut reader, |keyframe| keyframes.push(keyframe))?;
        reader.jump(origin, start)?;
        Ok(Self { playback: Playback::start(reader)?, origin, keyframes, summary })
    }

    /// The file's length, metadata and ending.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The current tick.
    pub fn tick(&self) -> u64 {
        self.playback.reader.tick
    }

    /// The state at the current tick.
    pub fn game(&self) -> &G {
        &self.playback.game
    }

    /// The hash that the file gives for the current tick.
    pub fn recorded_hash(&self) -> u64 {
        self.playback.reader.hash
    }

    /// Whether [`game`](Self::game) has the recorded hash. If not, it rejoins the recording at the next keyframe.
    pub fn matches_recording(&self) -> bool {
        self.playback.matches_recording()
    }

    /// Runs one tick and returns its input, or `None` at the end.
    pub fn step(&mut self) -> Result<Option<G::Input>, Error> {
        let input = self.playback.advance()?;
        self.playback.follow_recording()?;
        Ok(input)
    }

    /// Moves to `tick`, running on from the nearest keyframe or from the current tick, whichever is closer.
    pub fn seek(&mut self, tick: u64) -> Result<(), Error> {
        let Summary { first_tick: first, last_tick: last, .. } = self.summary;
        if !(first..=last).contains(&tick) {
            return Err(Error::OutOfReach { tick, first, last });
        }
        let keyframe = self.keyframes[self.keyframes.partition_point(|keyframe| keyframe.tick <= tick) - 1];
        if !(keyframe.tick..=tick).contains(&self.tick()) {
            self.playback.reader.jump(self.origin, keyframe)?;
            // The limit on work is for one pass, however long a viewer scrubs.
            self.playback.work = 0;
            if let Some(game) = self.playback.keyframe()? {
                self.playback.game = game;
            }
        }
        while self.tick() < tick {
            self.step()?.ok_or(Error::Malformed("it became shorter while it was open"))?;
        }
        Ok(())
    }
}
