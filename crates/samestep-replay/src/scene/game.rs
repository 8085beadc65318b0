//! A world driven by commands, as a [`Game`].

use samestep::{Event, World};
use serde::{Deserialize, Serialize};

use super::{Command, Scene, command};
use crate::Game;

/// The game that scene files play: its state is a world, and a tick's input is a list of commands.
#[derive(Serialize, Deserialize)]
pub struct SceneGame {
    /// The whole state.
    pub world: World,
}

crate::clone_in_place!(SceneGame { world });

impl Game for SceneGame {
    type Input = Vec<Command>;
    type Event = Event;

    const NAME: &'static str = "samestep scene";
    const RULES_REVISION: u32 = 1;

    fn advance(&mut self, commands: &Vec<Command>) {
        command::advance(&mut self.world, commands);
    }

    fn hash(&self) -> u64 {
        self.world.hash()
    }

    fn events(&self) -> impl Iterator<Item = Event> {
        self.world.events().iter().copied()
    }

    fn world(&self) -> Option<&World> {
        Some(&self.world)
    }
}

impl Scene {
    /// The game at tick 0.
    pub fn game(&self) -> SceneGame {
        SceneGame { world: self.start() }
    }

    /// The game's input for each tick, from the first to the scene's last.
    pub fn inputs(&self) -> impl Iterator<Item = Vec<Command>> {
        (0..self.ticks).map(|tick| self.commands(tick).to_vec())
    }
}
