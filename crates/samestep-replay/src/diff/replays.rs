//! Finds where and why two recordings of one match part.

use std::fmt;
use std::io::Read;

use serde::Serialize;

use crate::file::Playback;
use crate::{Differences, Error, Limits, Recordable, diff};

/// What set two replays apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// They already differ at the first tick that both hold.
    Start,
    /// The inputs differed first: look at the netcode.
    Inputs,
    /// The same state and inputs gave different hashes: the game is not deterministic, or a file was altered.
    Simulation,
    /// They agree wherever both hold a tick, but do not hold the same ticks.
    Length,
}

/// What differs at one tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DifferencesAt {
    /// The tick.
    pub tick: u64,
    /// What differs.
    pub differences: Differences,
}

/// Where and why two replays part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ReplayDiff {
    /// What set them apart.
    pub cause: Cause,
    /// The first tick whose recorded hashes differ.
    pub first_tick: Option<u64>,
    /// The first inputs that differ, if they come before that tick.
    pub inputs: Option<DifferencesAt>,
    /// The states at `first_tick` if both can be reproduced or are stored, and otherwise at the first later tick where
    /// they are.
    pub states: Option<DifferencesAt>,
    /// Whether this machine computes each side's hash for `first_tick`.
    pub reproduced: [bool; 2],
    /// The first and last tick at which both were compared and agreed.
    pub agreed: Option<[u64; 2]>,
}

/// Compares two replays tick by tick; `None` if they hold the same ticks, inputs and hashes.
///
/// They may start at different ticks, as two peers' [`History::dump`](crate::History::dump)s do.
pub fn diff_replays<G: Recordable>(a: impl Read, b: impl Read, limits: &Limits) -> Result<Option<ReplayDiff>, Error> {
    let (mut a, mut b) = (Playback::<G, _>::open(a, limits)?, Playback::<G, _>::open(b, limits)?);
    let mut same_ticks = a.reader.tick == b.reader.tick;
    let start = a.reader.tick.max(b.reader.tick);
    skip_to(&mut a, start)?;
    skip_to(&mut b, start)?;

    let mut inputs = None;
    while a.reader.hash == b.reader.hash {
        let tick = a.reader.tick;
        a.follow_recording()?;
        b.follow_recording()?;
        match (a.advance()?, b.advance()?) {
            (Some(a), Some(b)) if inputs.is_none() && a != b => {
                let differences = diff(&a, &b)?;
                // An input that holds a NaN is unequal to itself.
                inputs = (!differences.is_empty()).then_some(DifferencesAt { tick, differences });
            }
            (Some(_), Some(_)) => {}
            (last_a, last_b) => {
                same_ticks &= last_a.is_none() && last_b.is_none();
                let cause = if inputs.is_some() { Cause::Inputs } else { Cause::Length };
                let (agreed, reproduced) = (Some([start, tick]), [true; 2]);
                let found = ReplayDiff { cause, first_tick: None, inputs, states: None, reproduced, agreed };
                return Ok((cause == Cause::Inputs || !same_ticks).then_some(found));
            }
        }
    }

    let tick = a.reader.tick;
    let cause = match inputs {
        Some(_) => Cause::Inputs,
        None if tick == start => Cause::Start,
        None => Cause::Simulation,
    };
    let reproduced = [a.matches_recording(), b.matches_recording()];
    let agreed = (tick > start).then(|| [start, tick - 1]);
    let states = first_known_states(&mut a, &mut b)?;
    Ok(Some(ReplayDiff { cause, first_tick: Some(tick), inputs, states, reproduced, agreed }))
}

fn skip_to<G: Recordable>(playback: &mut Playback<G, impl Read>, tick: u64) -> Result<(), Error> {
    while playback.reader.tick < tick {
        playback.advance()?.ok_or(Error::NoCommonTick)?;
        playback.follow_recording()?;
    }
    Ok(())
}

fn first_known_states<G: Recordable>(
    a: &mut Playback<G, impl Read>,
    b: &mut Playback<G, impl Read>,
) -> Result<Option<DifferencesAt>, Error> {
    loop {
        a.follow_recording()?;
        b.follow_recording()?;
        if a.reader.hash != b.reader.hash && a.matches_recording() && b.matches_recording() {
            return Ok(Some(DifferencesAt { tick: a.reader.tick, differences: diff(&a.game, &b.game)? }));
        }
        if a.advance()?.is_none() || b.advance()?.is_none() {
            return Ok(None);
        }
    }
}

impl fmt::Display for ReplayDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.first_tick, self.agreed) {
            (Some(tick), _) => write!(f, "the hashes first differ at tick {tick}")?,
            (None, Some([first, last])) => write!(f, "the hashes agree from tick {first} to tick {last}")?,
            (None, None) => {}
        }
        f.write_str(match self.cause {
            Cause::Start => ", the first that both hold",
            Cause::Inputs if self.first_tick.is_some() => ", and the inputs differed first",
            Cause::Inputs => ", although the inputs differ",
            Cause::Simulation => ", although the inputs were the same",
            Cause::Length => ", but only one replay holds the ticks beyond",
        })?;
        f.write_str(match self.reproduced {
            [true, true] => "",
            [true, false] => "\nthis machine computes the first replay's hash there, but not the second's",
            [false, true] => "\nthis machine computes the second replay's hash there, but not the first's",
            [false, false] => "\nthis machine computes neither hash there",
        })?;
        for (what, found) in [("inputs", &self.inputs), ("states", &self.states)] {
            if let Some(DifferencesAt { tick, differences }) = found {
                write!(f, "\n{what} at tick {tick}:\n")?;
                fmt::Display::fmt(differences, f)?;
            }
        }
        if self.first_tick.is_some() && self.states.is_none() {
            f.write_str("\nno later keyframe shows which fields differ")?;
        }
        Ok(())
    }
}
