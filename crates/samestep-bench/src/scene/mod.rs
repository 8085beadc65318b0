//! Scenes, described once for every engine. A scene serializes as a scene file.

mod body;
mod crowds;
mod games;
mod joint;
mod parts;
mod rain;
mod stress;

use serde::{Serialize, Serializer};

pub use body::{Body, Collider, Kind, Response, Shape};
pub use crowds::swarm;
pub use games::{arena, duel, level};
pub use joint::{Joint, JointKind, Motor, Spring};
pub use parts::{Dice, polar, prop, rotate, walls};
pub use rain::rain;
pub use stress::{compounds, joint_grid, junkyard, large_pyramid, many_pyramids, smash, spinner, tumbler, washer};

/// Metres, or metres a second.
pub type Vec2 = [f64; 2];

/// Ticks a second.
pub const TICK_RATE: f64 = 64.0;

/// A scene's name, and what makes it at its published size.
pub type Entry = (&'static str, fn() -> Scene);

/// Every scene: [`STANDARD`] stress scenes, three games and two crowds.
pub const CATALOGUE: [Entry; 15] = [
    ("large_pyramid", || large_pyramid(100, 500)),
    ("many_pyramids", || many_pyramids([20, 20], 10, 200)),
    ("tumbler", || tumbler(45, 750)),
    ("joint_grid", || joint_grid(100, 500)),
    ("smash", || smash([120, 80], 300)),
    ("spinner", || spinner(6076, 500)),
    ("junkyard", || junkyard([200, 40], 800)),
    ("washer", || washer(90, 500)),
    ("compounds", || compounds([20, 150], 500)),
    ("rain", || rain([40, 5], 5, 1000)),
    ("duel", || duel(14, 2000)),
    ("arena", || arena(216, 8, 1500)),
    ("level", || level([50, 20], 100, 1000)),
    ("swarm_10k", || swarm(10_000, 200, 200)),
    ("swarm_100k", || swarm(100_000, 400, 60)),
];

/// How many scenes, from the first, take their sizes and parameters from Box2D's benchmark suite.
pub const STANDARD: usize = 10;

/// A starting world, and what happens to it.
#[derive(Clone, Debug, Serialize)]
pub struct Scene {
    /// How long it runs.
    pub ticks: u32,
    /// In m/s².
    pub gravity: Vec2,
    /// Whether bodies may fall asleep.
    pub sleep: bool,
    /// The bodies at tick 0.
    pub bodies: Vec<Body>,
    /// The joints at tick 0.
    pub joints: Vec<Joint>,
    /// The inputs of each tick.
    #[serde(serialize_with = "with_ticks")]
    pub inputs: Vec<Vec<Input>>,
    /// Where the dynamic bodies must stay.
    #[serde(skip)]
    pub container: Option<Container>,
    /// Ids run from 1 to this.
    #[serde(skip)]
    pub last_id: u32,
}

/// A change between two ticks.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/scene-format.md describes the keys")]
pub enum Input {
    Impulse { body: u32, value: Vec2 },
    Velocity { body: u32, value: Vec2 },
    Spawn { bodies: Vec<Body>, joints: Vec<Joint> },
    Despawn { body: u32 },
}

/// An area that moves with a body.
#[derive(Clone, Copy, Debug)]
pub struct Container {
    /// The body's id.
    pub body: u32,
    /// In the body's frame.
    pub area: Area,
}

/// A part of the plane.
#[derive(Clone, Copy, Debug)]
pub enum Area {
    /// From the lower left corner to the upper right. A side may be infinitely far.
    Between(Vec2, Vec2),
    /// A centre and a radius.
    Around(Vec2, f64),
}

impl Area {
    /// Everything higher than `y`.
    pub fn above(y: f64) -> Self {
        Self::Between([f64::NEG_INFINITY, y], [f64::INFINITY; 2])
    }

    /// Whether it holds a point.
    pub fn contains(self, [x, y]: Vec2) -> bool {
        match self {
            Self::Between(low, high) => (low[0]..=high[0]).contains(&x) && (low[1]..=high[1]).contains(&y),
            Self::Around(centre, radius) => (x - centre[0]).hypot(y - centre[1]) <= radius,
        }
    }
}

fn with_ticks<S: Serializer>(inputs: &[Vec<Input>], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Timed<'a> {
        tick: usize,
        #[serde(flatten)]
        input: &'a Input,
    }
    let ticks = inputs.iter().enumerate();
    serializer.collect_seq(ticks.flat_map(|(tick, inputs)| inputs.iter().map(move |input| Timed { tick, input })))
}

impl Scene {
    /// An empty scene with ordinary gravity, in which bodies may sleep.
    pub fn new(ticks: u32) -> Self {
        let inputs = vec![Vec::new(); ticks as usize];
        let (bodies, joints) = (Vec::new(), Vec::new());
        Self { ticks, gravity: [0.0, -10.0], sleep: true, bodies, joints, inputs, container: None, last_id: 0 }
    }

    /// Ends it early, if it is longer than `ticks`.
    pub fn shorten(&mut self, ticks: u32) {
        self.ticks = self.ticks.min(ticks);
        self.inputs.truncate(ticks as usize);
    }

    /// Gives a body the next id, for spawning later.
    pub fn number(&mut self, body: Body) -> Body {
        self.last_id += 1;
        Body { id: self.last_id, ..body }
    }

    /// Adds a body at tick 0, and returns its id.
    pub fn add(&mut self, body: Body) -> u32 {
        let body = self.number(body);
        self.bodies.push(body);
        self.last_id
    }

    /// Adds a body that should keep the dynamic ones in `area`, and returns its id.
    pub fn add_container(&mut self, body: Body, area: Area) -> u32 {
        self.container = Some(Container { body: self.add(body), area });
        self.last_id
    }

    /// Schedules an input, unless the scene has ended by then.
    pub fn at(&mut self, tick: u32, input: Input) {
        if let Some(inputs) = self.inputs.get_mut(tick as usize) {
            inputs.push(input);
        }
    }

    /// Every body that ever exists, in id order, with the counts of finished ticks at which it does.
    pub fn lives(&self) -> Vec<(&Body, std::ops::Range<u32>)> {
        let mut lives: Vec<_> = self.bodies.iter().map(|body| (body, 0..u32::MAX)).collect();
        let inputs = || (1..).zip(&self.inputs).flat_map(|(after, list)| list.iter().map(move |input| (after, input)));
        for (after, input) in inputs() {
            if let Input::Spawn { bodies, .. } = input {
                lives.extend(bodies.iter().map(|body| (body, after..u32::MAX)));
            }
        }
        lives.sort_by_key(|(body, _)| body.id);
        for (after, input) in inputs() {
            if let Input::Despawn { body } = *input {
                lives[body as usize - 1].1.end = after;
            }
        }
        lives
    }

    /// Every joint that ever exists.
    pub fn all_joints(&self) -> impl Iterator<Item = &Joint> {
        let spawned = self.inputs.iter().flatten().flat_map(|input| match input {
            Input::Spawn { joints, .. } => joints.as_slice(),
            _ => &[],
        });
        self.joints.iter().chain(spawned)
    }
}
