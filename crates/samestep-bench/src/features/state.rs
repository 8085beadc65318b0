//! Loading, saving and hashing.

use anyhow::Result;
use samestep::World;
use samestep_replay::scene::Format;

use super::Bench;
use crate::measure::{Clock, Field};
use crate::scene::{Kind, Scene, many_pyramids};

/// Pyramids of 15 boxes that never sleep, with about two contacts to a box.
fn pyramids(bench: &Bench) -> Scene {
    many_pyramids([20, bench.size / 300], 5, 0)
}

/// Those pyramids, once they have their contacts.
pub fn heap(bench: &Bench) -> World {
    let mut world = bench.start(&pyramids(bench));
    (0..4).for_each(|_| world.step());
    world
}

/// The seconds for each body of some work on a heap, and on its save from the tick before.
pub fn on_heap<T>(bench: &Bench, mut work: impl FnMut(&mut World, &mut World) -> T) -> f64 {
    let mut world = heap(bench);
    let mut saved = world.clone();
    world.step();
    Clock::typical(|| bench.clock.time(|| work(&mut world, &mut saved))) / f64::from(bench.size)
}

pub fn read_snapshot(bench: &Bench) -> Result<f64> {
    let bytes = heap(bench).to_bytes();
    World::from_bytes(&bytes)?;
    Ok(Clock::typical(|| bench.clock.time(|| World::from_bytes(&bytes))) / f64::from(bench.size))
}

pub fn load_scene(bench: &Bench) -> Result<f64> {
    let text = serde_json::to_vec(&Field::new(bench.size, Kind::Dynamic).scene)?;
    let load = || samestep_replay::scene::Scene::parse(&text, Format::Json);
    load()?;
    Ok(Clock::typical(|| bench.clock.time(load)) / f64::from(bench.size))
}
