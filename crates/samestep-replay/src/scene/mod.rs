//! Scene files: a starting world and the commands of each tick, written in TOML or JSON.
//!
//! ```
//! use samestep_replay::scene::{Format, Scene};
//!
//! let text = r#"
//!     ticks = 64
//!     [[bodies]]
//!     position = [0, 10]
//!     colliders = [{ shape = "circle", radius = 0.5 }]
//! "#;
//! let scene = Scene::parse(text, Format::Toml)?;
//! let mut world = scene.start();
//! while world.tick() < scene.ticks {
//!     scene.advance(&mut world);
//! }
//! println!("{:016x}", world.hash());
//! # Ok::<(), samestep_replay::scene::SceneError>(())
//! ```

#[macro_use]
mod table;

mod assemble;
mod body;
mod collider;
mod command;
mod error;
mod game;
mod input;
mod joint;
mod read;
mod schema;
mod tiles;
mod value;

use std::collections::BTreeMap;

use samestep::World;

pub use command::{Command, PropertyEdit};
pub use error::SceneError;
pub use game::SceneGame;
pub use read::Format;
pub use schema::json_schema;
pub use table::MAX_ITEMS;

/// A starting world, and the commands to apply to it as it runs.
#[derive(Clone)]
pub struct Scene {
    /// The title that the file gives, if any.
    pub name: Option<String>,
    /// How many ticks the scene runs for, unless told otherwise.
    pub ticks: u64,
    start: World,
    commands: BTreeMap<u64, Vec<Command>>,
}

impl Scene {
    /// The world at tick 0.
    pub fn start(&self) -> World {
        self.start.clone()
    }

    /// The commands to apply, in order, once `tick` ticks have run.
    pub fn commands(&self, tick: u64) -> &[Command] {
        self.commands.get(&tick).map_or(&[], Vec::as_slice)
    }

    /// Applies the commands that are due in `world`, and runs one tick.
    pub fn advance(&self, world: &mut World) {
        command::advance(world, self.commands(world.tick()));
    }

    /// Plays the scene to its end in `world`, and lists the hash at ticks 0, 1, 2, 4 and so on up to 32, then at every
    /// 32nd tick and the last. Two such texts show about when two platforms or versions began to differ.
    pub fn checkpoints(&self, mut world: World) -> String {
        let mut text = String::new();
        loop {
            let tick = world.tick();
            if tick.is_power_of_two() || tick.is_multiple_of(32) || tick == self.ticks {
                text += &format!("tick {tick:>4}  {:016x}\n", world.hash());
            }
            if tick >= self.ticks {
                return text;
            }
            self.advance(&mut world);
        }
    }
}
