//! Finds state that a rollback or a saved game would miss, on one machine.

use std::fmt;

use serde::Serialize;

use crate::file::hex;
use crate::game::{decode, encode};
use crate::{Differences, Error, Game, History, Recordable, diff};

/// How a state was brought back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Restored {
    /// By `clone_from`, as in a rollback.
    InMemory,
    /// By serde, as for a late joiner.
    FromBytes,
}

/// A tick that came out differently the second time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Desync {
    /// The tick that differs.
    pub tick: u64,
    /// The tick that was restored.
    pub from_tick: u64,
    /// How it was restored.
    pub restored: Restored,
    /// The hash of the first run.
    #[serde(serialize_with = "hex")]
    pub expected: u64,
    /// The hash of the second run. If it is the same, the events differ.
    #[serde(serialize_with = "hex")]
    pub found: u64,
    /// The first run's state against the second's.
    pub differences: Differences,
}

impl std::error::Error for Desync {}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, from_tick, expected, found, .. } = self;
        let how = if self.restored == Restored::InMemory { "in memory" } else { "from bytes" };
        write!(f, "desync at tick {tick}, after restoring tick {from_tick} {how}: ")?;
        if expected == found {
            writeln!(f, "the events differ")?;
        } else {
            writeln!(f, "the hash was {expected:016x} and is now {found:016x}")?;
        }
        fmt::Display::fmt(&self.differences, f)
    }
}

/// Plays `inputs`, and at every tick rolls back `depth` ticks (at least 1), runs them again and compares hashes and
/// events. Every `depth` ticks it does the same from the state's bytes. Returns the ticks run, or the first desync.
///
/// The outer error is for a state that cannot be serialized or read back.
pub fn sync_test<G: Recordable>(
    game: G,
    inputs: impl IntoIterator<Item = G::Input>,
    depth: u16,
) -> Result<Result<u64, Desync>, Error> {
    let depth = depth.max(1);
    let mut rerun = game.clone();
    let mut first_run = History::new(Witness { hash: game.hash(), game, events: Vec::new() }, depth);
    let mut bytes = Vec::new();
    let mut inputs = inputs.into_iter().peekable();
    while let Some(input) = inputs.next() {
        first_run.advance(input);
        let from_tick = first_run.oldest();
        let saved = &first_run.state(from_tick).game;
        rerun.clone_from(saved);
        let mut desync = run_again(&first_run, &mut rerun, Restored::InMemory)?;
        if desync.is_none() && (first_run.tick().is_multiple_of(depth.into()) || inputs.peek().is_none()) {
            bytes.clear();
            encode(saved, &mut bytes)?;
            desync = run_again(&first_run, &mut decode(&bytes, "state", from_tick)?, Restored::FromBytes)?;
        }
        if let Some(desync) = desync {
            return Ok(Err(desync));
        }
    }
    Ok(Ok(first_run.tick()))
}

/// A game with its hash and events as they were when its tick was run, which a faulty `Clone` cannot alter.
struct Witness<G: Game> {
    game: G,
    hash: u64,
    events: Vec<G::Event>,
}

impl<G: Game> Clone for Witness<G> {
    fn clone(&self) -> Self {
        Self { game: self.game.clone(), hash: self.hash, events: self.events.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.game.clone_from(&source.game);
        self.hash = source.hash;
        self.events.clone_from(&source.events);
    }
}

impl<G: Game> Game for Witness<G> {
    type Input = G::Input;
    type Event = ();
    const NAME: &'static str = G::NAME;
    const RULES_REVISION: u32 = G::RULES_REVISION;

    fn advance(&mut self, input: &G::Input) {
        self.game.advance(input);
        self.hash = self.game.hash();
        self.events.clear();
        self.events.extend(self.game.events());
    }

    fn hash(&self) -> u64 {
        self.hash
    }
}

fn run_again<G: Recordable>(
    first_run: &History<Witness<G>>,
    game: &mut G,
    restored: Restored,
) -> Result<Option<Desync>, Error> {
    let from_tick = first_run.oldest();
    for tick in from_tick..=first_run.tick() {
        let first = first_run.state(tick);
        let (expected, found) = (first.hash, game.hash());
        // Events are output, so a restored state need not hold those of its own tick.
        if expected != found || (tick > from_tick && !game.events().eq(first.events.iter().cloned())) {
            let differences = diff(&first.game, game)?;
            return Ok(Some(Desync { tick, from_tick, restored, expected, found, differences }));
        }
        if let Some(input) = first_run.input(tick) {
            game.advance(input);
        }
    }
    Ok(None)
}
