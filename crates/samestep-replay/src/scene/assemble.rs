//! The top table of a scene file, and how it becomes a world and a list of commands.

use std::collections::BTreeMap;

use samestep::{BodyId, LinearAcceleration, Settings, World};

use super::body::BodyKeys;
use super::input::{Input, InputKeys};
use super::joint::JointKeys;
use super::table::{Build, Built, Keys, Refusal, items};
use super::value::Whole;
use super::{Command, Scene, SceneError};

const DEFAULT_TICKS: u32 = 10 * samestep::TICK_RATE;

table! {
    /// A samestep scene. Units are metres, kilograms and seconds, and y is up.
    struct SceneKeys {
        /// Where an editor finds this schema.
        _schema as "$schema": String,
        /// A title. It changes nothing in the simulation.
        name: String,
        /// How many ticks of 1/64 s to run. Default 640.
        ticks: Whole<u32>,
        /// In m/s². Default `[0, -10]`.
        gravity: LinearAcceleration,
        /// Whether bodies at rest fall asleep. Default true.
        sleep: bool,
        /// The most passes a tick over the contacts of arcade bodies. Default 8; at least 1 and at most 64 are run.
        arcade_iterations: Whole<u8>,
        /// The bodies at tick 0.
        bodies: Vec<Built<BodyKeys>>,
        /// The joints at tick 0.
        joints: Vec<Built<JointKeys>>,
        /// What happens later. Inputs of one tick apply in list order.
        inputs: Vec<Built<InputKeys>>,
    }
}

pub(super) const EMPTY: &str = "the scene is empty: it has no keys";

impl Build for SceneKeys {
    type Output = Self;

    fn build(self) -> Result<Self, Refusal> {
        // An empty file is valid TOML, and is what a failed export leaves.
        if self.first_given().is_none() {
            return Err(EMPTY.into());
        }
        Ok(self)
    }
}

pub(super) fn assemble(mut keys: SceneKeys) -> Result<Scene, SceneError> {
    let mut settings = Settings::default();
    take_into!(settings, keys: gravity, sleep, arcade_iterations);
    let mut start = World::with_settings(settings);

    for ((index, mut body), place) in items(keys.bodies).enumerate().zip(1..) {
        body.id.get_or_insert(BodyId(place));
        start.spawn(body).map_err(|error| SceneError::in_list("bodies", index, error))?;
    }
    for (index, joint) in items(keys.joints).enumerate() {
        start.add_joint(joint).map_err(|error| SceneError::in_list("joints", index, error))?;
    }
    let commands = schedule(items(keys.inputs), &start)?;
    Ok(Scene { name: keys.name, ticks: keys.ticks.map_or(DEFAULT_TICKS, u32::from).into(), start, commands })
}

/// Sorts inputs into ticks, trying each on a copy of the world so that a wrong id is found before the scene runs.
fn schedule(inputs: impl Iterator<Item = Input>, start: &World) -> Result<BTreeMap<u64, Vec<Command>>, SceneError> {
    let mut inputs: Vec<_> = inputs.enumerate().collect();
    inputs.sort_by_key(|(_, input)| input.tick);

    let mut rehearsal = start.clone();
    let mut schedule = BTreeMap::<_, Vec<_>>::new();
    for (index, Input { tick, commands }) in inputs {
        for command in &commands {
            rehearse(command, &mut rehearsal)
                .map_err(|error| SceneError::in_list("inputs", index, format_args!("at tick {tick}, {error}")))?;
        }
        schedule.entry(tick).or_default().extend(commands);
    }
    Ok(schedule)
}

fn rehearse(command: &Command, world: &mut World) -> Result<(), samestep::Error> {
    // No tick runs here, so a body with health is still present where play may have destroyed it and freed its id.
    if let Command::Spawn(body) = command
        && let Some(id) = body.id
        && world.body(id).is_some_and(|holder| holder.health().is_some())
    {
        world.despawn(id)?;
    }
    command.apply(world)
}
