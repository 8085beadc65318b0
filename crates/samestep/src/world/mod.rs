//! The world, and the calls that a game makes on it.

mod bodies;
mod contact_buffers;
mod joints;
mod models;
mod motion;
mod points;
mod stages;

use crate::{
    Body, BodyId, Counters, Error, Event, Hit, JointId, Result, Settings, SimdLevel,
    lanes::{Engine, Workers},
    query::Indexes,
    report::Report,
    state::State,
    tick::{BuiltIn, Scratch, Tick},
};
use alloc::boxed::Box;
pub use contact_buffers::{BodyContact, ContactBuffers};
use core::fmt;
pub use stages::{Mover, Stages};

/// With fewer bodies awake, a second thread costs more than it saves.
const PARALLEL_BODIES: usize = 2048;

/// So many arcade units count as one body, since each is so little work.
const UNITS_A_BODY: usize = 12;

/// Judges by a sample of the bodies, which no result depends on.
fn is_worth_threads(awake: &[Body]) -> bool {
    let stride = awake.len() / 64 + 1;
    let work = |body: &Body| stride * if body.model.unit().role() != 0 { 1 } else { UNITS_A_BODY };
    awake.len() > PARALLEL_BODIES
        && awake.iter().step_by(stride).map(work).sum::<usize>() > PARALLEL_BODIES * UNITS_A_BODY
}

/// Bodies and joints, advanced 1/64 s at a time.
///
/// [`Clone`] is how to save and restore: `saved.clone_from(&world)` and `world.clone_from(&saved)` copy only what is
/// awake, and allocate nothing once their buffers have grown. The last step's events are copied too.
#[derive(Default)]
pub struct World {
    pub(crate) state: State,
    pub(crate) report: Report,
    pub(crate) indexes: Indexes,
    engine: Engine,
    threads: usize,
    /// Made by the first step, so that a saved world stays small.
    scratch: Option<Box<Scratch>>,
    handover: stages::Handover,
    recent_models: models::RecentModels,
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self { engine: self.engine, threads: self.threads, ..Self::default() };
        copy.clone_from(self);
        copy
    }

    /// Keeps this world's vector level and threads.
    fn clone_from(&mut self, source: &Self) {
        self.indexes.clear();
        self.state_mut().copy_from(&source.state);
        self.report.copy_from(&source.report);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("World");
        fields.field("tick", &self.tick()).field("bodies", &self.body_count());
        fields.field("hash", &format_args!("{:016x}", self.hash())).finish_non_exhaustive()
    }
}

impl World {
    /// An empty world with the default [`Settings`].
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty world.
    pub fn with_settings(settings: Settings) -> Self {
        let mut world = Self::new();
        world.state.settings = settings;
        world
    }

    /// Every change to the state goes through here.
    pub(crate) fn state_mut(&mut self) -> &mut State {
        self.indexes.before_write(&mut self.state);
        &mut self.state
    }

    /// Its gravity and so on.
    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// Changes them, which wakes every body.
    pub fn set_settings(&mut self, settings: Settings) {
        let state = self.state_mut();
        if core::mem::replace(&mut state.settings, settings) != settings {
            state.wake(state.bodies.resting().iter().map(|entry| entry.0).collect());
        }
    }

    /// The instruction set in use: by default the fastest that the processor has.
    pub fn simd(&self) -> SimdLevel {
        self.engine.level()
    }

    /// Chooses an instruction set. No result depends on it.
    pub fn set_simd(&mut self, level: SimdLevel) -> Result<()> {
        self.engine = Engine::new(level).ok_or(Error::NoSimd(level))?;
        Ok(())
    }

    /// The most threads that a step uses; 0, the default, stands for all of the pool's.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Limits a step to this many threads; 0 lifts the limit. No result depends on it.
    ///
    /// A step uses the `rayon` pool that it is called in, or else the global one, and only above 2,048 awake bodies,
    /// or about 25,000 arcade ones. Without the `parallel` feature it always stays on the calling thread.
    pub fn set_threads(&mut self, most: usize) {
        self.threads = most;
    }

    /// Advances one tick. It never fails: what passes a limit saturates, and is [counted](Self::counters).
    pub fn step(&mut self) {
        self.step_with(Stages::new());
    }

    fn run_tick(&mut self, built_in: BuiltIn) {
        self.indexes.clear();
        let scratch = self.scratch.get_or_insert_default();
        let threads = if is_worth_threads(&self.state.bodies.awake) { self.threads } else { 1 };
        let (engine, state, report) = (self.engine, &mut self.state, &mut self.report);
        Workers::run(threads, |workers| engine.run(Tick { built_in, workers, state, scratch, report }));
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// A hash of the whole state, the same on every platform. It costs only what is awake.
    ///
    /// It finds accidents, such as a desync; it is not made to withstand forgery.
    pub fn hash(&self) -> u64 {
        self.state.hash()
    }

    /// The contacts and sensor overlaps that began or ended in the last step, in order of the bodies' ids.
    pub fn events(&self) -> &[Event] {
        &self.report.events
    }

    /// The impacts of the last step, in order of the bodies' ids.
    pub fn hits(&self) -> &[Hit] {
        &self.report.hits
    }

    /// The bodies that the last step moved or turned, in id order. Teleports are not among them.
    pub fn moved(&self) -> &[BodyId] {
        &self.report.moved
    }

    /// The bodies that fell asleep in the last step, in id order.
    pub fn fell_asleep(&self) -> &[BodyId] {
        &self.report.fell_asleep
    }

    /// The joints that broke in the last step, each with its `user_data`, in id order.
    pub fn broken_joints(&self) -> &[(JointId, u64)] {
        &self.report.broken_joints
    }

    /// The work of the last step.
    pub fn counters(&self) -> Counters {
        self.report.counters
    }
}
