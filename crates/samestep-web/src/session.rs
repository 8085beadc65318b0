//! One run that the player can rewind and interfere with.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::{Result, ensure};
use samestep::{TICK_RATE, World};
use samestep_replay::scene::{Command, Format, Scene, SceneGame};
use samestep_replay::{Game, Limits, Player, golden, verify};
use samestep_view::{Framing, parts::FrameEncoder};
use serde_json::{Value, json};

/// An hour, which bounds the session's memory.
const MAX_TICKS: u64 = 3600 * TICK_RATE as u64;
/// A page has one thread, so a file may hold it for about a minute.
const LIMITS: Limits = Limits {
    file_bytes: 256 << 20,
    chunk_bytes: 64 << 20,
    input_bytes: 4 << 20,
    metadata_bytes: 1 << 20,
    bodies: 100_000,
    ticks: MAX_TICKS,
    work: 200_000_000,
};
/// Every other checkpoint is dropped when there are more.
const MAX_CHECKPOINTS: usize = 256;
/// The view is chosen from this much of the run.
const FRAMING_TICKS: u64 = 2 * TICK_RATE as u64;

/// Ticks are counted from the run's start, here; the page sees them `first_tick` later.
pub struct Session {
    first_tick: u64,
    /// The file's commands for each tick.
    inputs: Vec<Vec<Command>>,
    /// The file's hash for each tick, if it is a replay.
    recorded: Vec<u64>,
    /// The player's commands, which come after the file's.
    edits: BTreeMap<u64, Vec<Command>>,
    /// The state at each multiple of `interval` so far.
    checkpoints: Vec<SceneGame>,
    interval: u64,
    game: SceneGame,
    tick: u64,
    encoder: FrameEncoder,
}

impl Session {
    fn new(game: SceneGame, first_tick: u64, inputs: Vec<Vec<Command>>, recorded: Vec<u64>) -> Self {
        let (checkpoints, encoder) = (vec![game.clone()], FrameEncoder::new(true));
        let edits = BTreeMap::new();
        Self { first_tick, inputs, recorded, edits, checkpoints, interval: 8, game, tick: 0, encoder }
    }

    /// Opens a scene, by its name's extension, or else a replay; and describes it for the page.
    pub fn open(name: &str, bytes: &[u8]) -> Result<(Self, Value)> {
        let (mut session, verdict, notes) = match Format::of(name.as_ref()) {
            Some(format) => {
                let scene = Scene::parse(bytes, format)?;
                ensure!(scene.ticks <= MAX_TICKS, "the playground runs at most {MAX_TICKS} ticks");
                (Self::new(scene.game(), 0, scene.inputs().collect(), Vec::new()), Value::Null, Vec::new())
            }
            None => {
                let verification = verify::<SceneGame>(bytes, &LIMITS)?;
                let verdict = json!({ "good": verification.is_verified(), "text": verification.to_string() });
                (Self::from_replay(bytes)?, verdict, Vec::from_iter(verification.metadata))
            }
        };
        let mut framing = Framing::default();
        for tick in (0..=FRAMING_TICKS.min(session.inputs.len() as u64)).step_by(8) {
            session.run_to(tick);
            framing.observe(session.world());
        }
        let description = json!({
            "first": session.first_tick,
            "last": session.first_tick + session.inputs.len() as u64,
            "limit": session.first_tick + MAX_TICKS,
            "view": framing.view().raw(),
            "verdict": verdict,
            "notes": notes,
        });
        Ok((session, description))
    }

    fn from_replay(bytes: &[u8]) -> Result<Self> {
        let mut player = Player::<SceneGame, _>::open(Cursor::new(bytes), &LIMITS)?;
        ensure!(player.tick() < 1 << 52, "its first tick is too great for a page to count");
        let mut session = Self::new(player.game().clone(), player.tick(), Vec::new(), vec![player.recorded_hash()]);
        while let Some(input) = player.step()? {
            session.inputs.push(input);
            session.recorded.push(player.recorded_hash());
        }
        Ok(session)
    }

    pub fn world(&self) -> &World {
        &self.game.world
    }

    fn input(&self, tick: u64) -> Vec<Command> {
        self.inputs.get(tick as usize).into_iter().chain(self.edits.get(&tick)).flatten().cloned().collect()
    }

    fn run_to(&mut self, tick: u64) {
        let nearest = ((tick / self.interval) as usize).min(self.checkpoints.len() - 1);
        if !(nearest as u64 * self.interval..=tick).contains(&self.tick) {
            self.game.clone_from(&self.checkpoints[nearest]);
            self.tick = nearest as u64 * self.interval;
        }
        while self.tick < tick {
            self.game.advance(&self.input(self.tick));
            self.tick += 1;
            if self.tick == self.checkpoints.len() as u64 * self.interval {
                self.checkpoints.push(self.game.clone());
            }
            if self.checkpoints.len() > MAX_CHECKPOINTS {
                self.checkpoints = self.checkpoints.drain(..).step_by(2).collect();
                self.interval *= 2;
            }
        }
    }

    /// Moves to a tick, and returns its frame.
    pub fn seek(&mut self, tick: u64) -> Vec<u8> {
        self.run_to(tick.saturating_sub(self.first_tick).min(MAX_TICKS));
        let mut frame = Vec::new();
        self.encoder.encode(&self.game.world, self.first_tick + self.tick, self.game.hash(), &mut frame);
        frame
    }

    /// The recorded hash of the current tick, or why it has none to be compared with.
    pub fn recorded_hash(&self) -> Result<u64, &'static str> {
        match self.edits.keys().next() {
            Some(&edited) if edited < self.tick => Err("changed by hand"),
            _ if self.recorded.is_empty() => Err("no recording"),
            _ => self.recorded.get(self.tick as usize).copied().ok_or("past its end"),
        }
    }

    /// Adds commands to the current tick. The player's later ones, which belonged to another future, are forgotten.
    pub fn edit(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.edits.split_off(&(self.tick + 1));
        self.checkpoints.truncate((self.tick / self.interval) as usize + 1);
        self.edits.entry(self.tick).or_default().extend(commands);
    }

    /// The ids of the bodies that the file ever has.
    pub fn ids(&self) -> impl Iterator<Item = samestep::BodyId> {
        let spawned = self.inputs.iter().flatten().filter_map(|command| match command {
            Command::Spawn(body) => body.id,
            _ => None,
        });
        self.checkpoints[0].world.bodies().map(samestep::Body::id).chain(spawned)
    }

    /// A replay of the run up to the current tick.
    pub fn replay(&self) -> Result<Vec<u8>> {
        Ok(golden::record(self.checkpoints[0].clone(), (0..self.tick).map(|tick| self.input(tick)))?)
    }
}
