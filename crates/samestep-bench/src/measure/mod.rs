//! What is measured, in the same way for every engine.

mod calls;
mod clock;
mod memory;
mod quality;
mod rollback;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use calls::{Call, Field};
pub use clock::{Clock, median};
pub use memory::Peak;
pub use quality::Quality;

use crate::engines::{Engine, Run, Setup};
use crate::scene::{CATALOGUE, Scene, level, swarm};

/// One run of one engine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// What to do.
    pub task: Task,
    /// How to run the engine.
    pub setup: Setup,
    /// How to time it.
    pub clock: Clock,
}

/// What a job does. A scene is given by its place in the catalogue.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Task {
    /// Plays a scene.
    Play { scene: usize },
    /// Plays up to `frames` frames of a scene, each of which rolls back `depth` ticks.
    Rollback { scene: usize, depth: u32, frames: u32 },
    /// The same for a level of that many rooms across and up, in which 100 bodies are awake.
    Sleepers { rooms: [u32; 2], depth: u32, frames: u32 },
    /// Plays a swarm of `units` for `ticks`.
    Crowd { units: u32, ticks: u32 },
    /// Makes a call in a field of `bodies`.
    Call { call: Call, bodies: u32 },
    /// Times the feature at that place in the engine's own list, among `size` bodies or tiles.
    Feature { place: usize, size: u32 },
}

/// A number that a job may give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Figure {
    /// The mean seconds of a tick, frame or call.
    Mean,
    /// The seconds that 99% of them take at most.
    Slow,
    /// How far the peak of resident memory rose, in bytes.
    Memory,
    /// The state's size in bytes.
    Snapshot,
    /// [`Quality::deepest`].
    DeepestOverlap,
    /// [`Quality::mean`].
    MeanOverlap,
    /// [`Quality::escaped`].
    Escaped,
    /// The mean share of its length that a ray travels, which shows that the engines did the same work.
    RayTravel,
}

/// What a job gives.
pub type Figures = BTreeMap<Figure, f64>;

/// The mean and the 99th percentile of some times, of which there must be at least one.
pub fn summary(mut seconds: Vec<f64>) -> Figures {
    seconds.sort_by(f64::total_cmp);
    let mean = seconds.iter().sum::<f64>() / seconds.len() as f64;
    [(Figure::Mean, mean), (Figure::Slow, seconds[(seconds.len() * 99).div_ceil(100) - 1])].into()
}

impl Job {
    fn run<E: Engine>(&self) -> Result<Figures> {
        Ok(match self.task {
            Task::Play { scene } => {
                let scene = CATALOGUE[scene].1();
                let (run, mut figures) = self.play::<E>(&scene);
                let Quality { deepest, mean, escaped } = Quality::of(&run);
                figures.extend([(Figure::DeepestOverlap, deepest), (Figure::MeanOverlap, mean)]);
                figures.extend(escaped.map(|count| (Figure::Escaped, count as f64)));
                figures
            }
            Task::Rollback { scene, depth, frames } => {
                let mut scene = CATALOGUE[scene].1();
                scene.shorten(depth.saturating_add(frames));
                rollback::time::<E>(self, &scene, depth)?
            }
            Task::Sleepers { rooms, depth, frames } => {
                rollback::time::<E>(self, &level(rooms, 100, depth.saturating_add(frames)), depth)?
            }
            Task::Crowd { units, ticks } => self.play::<E>(&swarm(units, units / 250, ticks)).1,
            Task::Call { call, bodies } => call.time::<E>(self, bodies),
            Task::Feature { place, size } => [(Figure::Mean, E::time_feature(self, place, size)?)].into(),
        })
    }

    fn play<'a, E: Engine>(&self, scene: &'a Scene) -> (Run<'a, E>, Figures) {
        let peak = Peak::start();
        let mut run = Run::<E>::new(scene, &self.setup);
        let mut figures = summary((0..scene.ticks).map(|_| self.clock.time(|| run.advance())).collect());
        figures.extend(peak.and_then(Peak::rise).map(|bytes| (Figure::Memory, bytes)));
        (run, figures)
    }
}

/// Does a job that is given as JSON, and returns its figures as JSON.
pub fn serve<E: Engine>(job: &str) -> Result<String> {
    Ok(serde_json::to_string(&serde_json::from_str::<Job>(job)?.run::<E>()?)?)
}
