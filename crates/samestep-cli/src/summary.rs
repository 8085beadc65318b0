//! A world in one line.

use std::fmt;

use samestep::World;
use serde::Serialize;

use crate::output::Hash;

#[derive(Serialize)]
pub struct Summary {
    tick: u64,
    bodies: usize,
    awake: usize,
    hash: Hash,
}

impl Summary {
    pub fn of(world: &World) -> Self {
        let awake = world.awake_bodies().count();
        Self { tick: world.tick(), bodies: world.body_count(), awake, hash: Hash(world.hash()) }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}  bodies {}  awake {}  hash {}", self.tick, self.bodies, self.awake, self.hash)
    }
}
