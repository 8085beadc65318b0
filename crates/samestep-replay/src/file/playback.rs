//! Runs a replay's inputs through a game, within the limits.

use std::io::Read;

use super::reader::Reader;
use crate::game::{decode, encode};
use crate::limits::enforce;
use crate::{Error, Limits, Recordable};

pub(crate) struct Playback<G, R> {
    pub reader: Reader<R>,
    pub game: G,
    pub work: u64,
}

impl<G: Recordable, R: Read> Playback<G, R> {
    /// Starts a replay that was recorded under this build's rules.
    pub fn open(input: R, limits: &Limits) -> Result<Self, Error> {
        let reader = Reader::new(input, limits)?;
        reader.header.rules.require_current::<G>()?;
        Self::start(reader)
    }

    /// Starts from the keyframe that `reader` is on.
    pub fn start(mut reader: Reader<R>) -> Result<Self, Error> {
        let game = load(&mut reader)?.ok_or(Error::Malformed("it has no start state"))?;
        Ok(Self { reader, game, work: 0 })
    }

    /// Runs the next tick, and returns its input.
    pub fn advance(&mut self) -> Result<Option<G::Input>, Error> {
        let tick = self.reader.tick;
        let Some(bytes) = self.reader.next_input()? else { return Ok(None) };
        let input = decode(bytes, "input", tick)?;
        self.game.check_input(&input).map_err(|reason| Error::IllegalInput { tick, reason })?;
        self.game.advance(&input);
        enforce("bodies", self.game.bodies(), self.reader.limits().bodies)?;
        self.charge(self.game.work())?;
        Ok(Some(input))
    }

    /// Whether the current tick has a stored state that is not the game's.
    pub fn has_false_keyframe(&mut self) -> Result<bool, Error> {
        let Some(stored) = self.reader.keyframe()? else { return Ok(false) };
        // Writing a state costs far less than loading one. Other bytes may still mean the same state.
        let mut ours = Vec::with_capacity(stored.len());
        encode(&self.game, &mut ours)?;
        let is_ours = ours == stored;
        self.charge(self.game.bodies())?;
        Ok(!is_ours && self.keyframe()?.is_some_and(|keyframe| keyframe.hash() != self.game.hash()))
    }

    /// The stored state of the current tick, if there is one.
    pub fn keyframe(&mut self) -> Result<Option<G>, Error> {
        let keyframe: Option<G> = load(&mut self.reader)?;
        self.charge(keyframe.as_ref().map_or(0, G::bodies))?;
        Ok(keyframe)
    }

    /// Whether the game's state is the recorded one.
    pub fn matches_recording(&self) -> bool {
        self.game.hash() == self.reader.hash
    }

    /// Takes this tick's keyframe if the game has strayed from the recording and there is one.
    pub fn follow_recording(&mut self) -> Result<(), Error> {
        if self.reader.keyframe()?.is_some()
            && !self.matches_recording()
            && let Some(keyframe) = self.keyframe()?
        {
            self.game = keyframe;
        }
        Ok(())
    }

    fn charge(&mut self, work: u64) -> Result<(), Error> {
        self.work = self.work.saturating_add(work);
        enforce("work", self.work, self.reader.limits().work)
    }
}

fn load<G: Recordable>(reader: &mut Reader<impl Read>) -> Result<Option<G>, Error> {
    let tick = reader.tick;
    let Some(bytes) = reader.keyframe()? else { return Ok(None) };
    let game: G = decode(bytes, "state", tick)?;
    enforce("bodies", game.bodies(), reader.limits().bodies)?;
    Ok(Some(game))
}
