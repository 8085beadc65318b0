//! What a replay says about itself.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Game};

/// The game's own notes on a replay, such as the players' names. Nothing checks that they are true.
pub type Metadata = BTreeMap<String, String>;

/// Names the simulation that a file's hashes belong to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// [`Game::NAME`].
    pub game: String,
    /// [`Game::RULES_REVISION`].
    pub revision: u32,
    /// [`samestep::RULES_REVISION`].
    pub engine_revision: u32,
}

impl Rules {
    /// The rules that `G` has in this build.
    pub fn of<G: Game>() -> Self {
        Self { game: G::NAME.into(), revision: G::RULES_REVISION, engine_revision: samestep::RULES_REVISION }
    }

    pub(crate) fn require_game<G: Game>(&self) -> Result<(), Error> {
        if self.game == G::NAME {
            Ok(())
        } else {
            Err(Error::OtherGame { found: self.game.clone(), expected: G::NAME })
        }
    }

    pub(crate) fn require_current<G: Game>(&self) -> Result<(), Error> {
        self.require_game::<G>()?;
        let current = Self::of::<G>();
        if *self == current { Ok(()) } else { Err(Error::OtherRules { recorded: self.clone(), current }) }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} revision {} on engine revision {}", self.game, self.revision, self.engine_revision)
    }
}

/// The first chunk of a replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The rules it was recorded under.
    pub rules: Rules,
    /// The tick of its start state.
    pub first_tick: u64,
    /// The metadata known at the start.
    pub metadata: Metadata,
}
