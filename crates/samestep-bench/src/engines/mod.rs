//! The engines, behind one interface. Each keeps its default settings.

#[cfg(feature = "engine")]
mod ours;

use anyhow::{Result, bail};

use crate::measure::Job;
use crate::scene::{Body, Input, Joint, Scene, Vec2};

/// How an engine is run.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Setup {
    /// At least 1.
    pub threads: usize,
    /// samestep's vector level. By default, the processor's best.
    pub simd: Option<String>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { threads: 1, simd: None }
    }
}

/// Where a body is, and how it moves.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    /// Of its origin.
    pub position: Vec2,
    /// Its angle's cosine and sine.
    pub rotation: Vec2,
    /// In m/s.
    pub velocity: Vec2,
    /// In rad/s.
    pub spin: f64,
}

/// What a benchmark asks of an engine. A method panics if the engine refuses, since every scene is valid.
pub trait Engine {
    /// Names a body.
    type Handle: Copy;
    /// A saved state.
    type Snapshot: Default;

    /// An empty world with a scene's settings.
    fn new(scene: &Scene, setup: &Setup) -> Self;
    /// Makes a body and its shapes.
    fn add_body(&mut self, body: &Body) -> Self::Handle;
    /// Joins two bodies.
    fn add_joint(&mut self, joint: &Joint, ends: [Self::Handle; 2]);
    /// Called once the bodies of tick 0 are made.
    fn finish_loading(&mut self) {}
    /// Destroys a body and its joints.
    fn remove_body(&mut self, body: Self::Handle);
    /// At the centre of mass.
    fn push(&mut self, body: Self::Handle, impulse: Vec2);
    /// Sets a body's velocity.
    fn drive(&mut self, body: Self::Handle, velocity: Vec2);
    /// Runs one tick.
    fn step(&mut self);
    /// Reads a body.
    fn motion(&self, body: Self::Handle) -> Motion;
    /// Finds a ray's first hit and its normal, and returns how much of the travel is done there.
    fn ray(&self, origin: Vec2, travel: Vec2) -> Option<f64>;
    /// Saves the state in the fastest way that the engine offers.
    fn save(&self, into: &mut Self::Snapshot);
    /// Goes back to a saved state.
    fn restore(&mut self, from: &Self::Snapshot);
    /// The size of the state as bytes.
    fn snapshot_bytes(&self) -> usize;

    /// The seconds of a feature that no other engine is timed on.
    fn time_feature(_: &Job, _place: usize, _size: u32) -> Result<f64> {
        bail!("this engine has no list of features")
    }

    /// A hash to compare between players. An engine that has none hashes the motion of the `moving` bodies.
    fn checksum(&self, moving: impl Iterator<Item = Self::Handle>, room: &mut Vec<u8>) -> u64 {
        room.clear();
        for body in moving {
            let Motion { position: [x, y], rotation: [cos, sin], velocity: [u, v], spin } = self.motion(body);
            room.extend([x, y, cos, sin, u, v, spin].map(|value| (value as f32).to_le_bytes()).as_flattened());
        }
        twox_hash::XxHash3_64::oneshot(room)
    }
}

/// A scene under way in an engine.
pub struct Run<'a, E: Engine> {
    /// What it plays.
    pub scene: &'a Scene,
    /// What plays it.
    pub engine: E,
    /// How many ticks have run.
    pub tick: u32,
    /// By id. A restore leaves it alone, since playing a spawn again writes the entry again.
    handles: Vec<Option<E::Handle>>,
}

impl<'a, E: Engine> Run<'a, E> {
    /// At tick 0.
    pub fn new(scene: &'a Scene, setup: &Setup) -> Self {
        let handles = vec![None; scene.last_id as usize + 1];
        let mut run = Self { scene, engine: E::new(scene, setup), tick: 0, handles };
        run.spawn(&scene.bodies, &scene.joints);
        run.engine.finish_loading();
        run
    }

    /// The body with an id, which must have been spawned.
    pub fn handle(&self, id: u32) -> E::Handle {
        self.handles[id as usize].expect("a scene names only bodies that it has spawned")
    }

    fn spawn(&mut self, bodies: &[Body], joints: &[Joint]) {
        for body in bodies {
            self.handles[body.id as usize] = Some(self.engine.add_body(body));
        }
        for joint in joints {
            self.engine.add_joint(joint, [joint.a, joint.b].map(|id| self.handle(id)));
        }
    }

    /// Applies the inputs that are due, and runs one tick.
    pub fn advance(&mut self) {
        for input in &self.scene.inputs[self.tick as usize] {
            match *input {
                Input::Impulse { body, value } => self.engine.push(self.handle(body), value),
                Input::Velocity { body, value } => self.engine.drive(self.handle(body), value),
                Input::Spawn { ref bodies, ref joints } => self.spawn(bodies, joints),
                Input::Despawn { body } => self.engine.remove_body(self.handle(body)),
            }
        }
        self.engine.step();
        self.tick += 1;
    }
}
