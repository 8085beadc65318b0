//! A benchmark for each feature. One fails if it finds that it had no work to do.

mod levels;
mod queries;
mod simulation;
mod state;

use anyhow::Result;
use samestep::{Angle, Cast, JointKind, Position, Region, Shape, World, q};

use crate::engines::{Run, Setup};
use crate::measure::{Call, Clock, Job};
use crate::scene::Scene;

/// How many bodies or tiles a small world and a large one hold.
pub const SIZES: [u32; 2] = [300, 30_000];

struct Bench {
    size: u32,
    setup: Setup,
    clock: Clock,
}

impl Bench {
    fn start(&self, scene: &Scene) -> World {
        Run::<World>::new(scene, &self.setup).engine
    }
}

/// What the peers are timed on too.
pub const SHARED: [(&str, Call); 9] = [
    ("make a dynamic body", Call::Make { moving: true, with_tick: false }),
    ("make a dynamic body, with its first tick", Call::Make { moving: true, with_tick: true }),
    ("make a static body, with its first tick", Call::Make { moving: false, with_tick: true }),
    ("destroy a dynamic body", Call::Destroy { moving: true }),
    ("destroy a static body", Call::Destroy { moving: false }),
    ("10 m ray among static bodies", Call::Ray { moving: false, each_tick: 1000, length: 10.0 }),
    ("100 m ray among static bodies", Call::Ray { moving: false, each_tick: 1000, length: 100.0 }),
    ("10 m ray among awake bodies, 10000 a tick", Call::Ray { moving: true, each_tick: 10_000, length: 10.0 }),
    ("10 m ray among awake bodies, 10 a tick", Call::Ray { moving: true, each_tick: 10, length: 10.0 }),
];

type Measure = fn(&Bench) -> Result<f64>;

fn ball() -> Shape {
    Shape::circle(q!(0.4)).expect("a positive radius")
}

fn block() -> Shape {
    Shape::rectangle(q!(0.6), q!(0.9)).expect("positive sides")
}

fn sweep(shape: &Shape, at: Position, by: samestep::RawVec2) -> Cast {
    Cast::shape(shape, at, Angle::ZERO, by)
}

/// The names of what samestep alone is timed on.
pub fn names() -> impl Iterator<Item = &'static str> {
    OWN.iter().map(|feature| feature.0)
}

pub(crate) fn time(job: &Job, place: usize, size: u32) -> Result<f64> {
    let at = |size| OWN[place].1(&Bench { size, setup: job.setup.clone(), clock: job.clock });
    if cfg!(target_family = "wasm") {
        // Node compiles a function at its first call.
        at(SIZES[0])?;
    }
    at(size)
}

const OWN: &[(&str, Measure)] = &[
    ("all hits of a 10 m ray", |it| queries::ask(it, |query, at, by| query.cast_all(&Cast::ray(at.into(), by)).len())),
    ("10 m circle cast", |it| {
        let ball = ball();
        queries::ask(it, |query, at, by| query.cast(&sweep(&ball, at, by)).iter().len())
    }),
    ("10 m box cast", |it| {
        let block = block();
        queries::ask(it, |query, at, by| query.cast(&sweep(&block, at, by)).iter().len())
    }),
    ("overlaps of a point", |it| queries::overlaps(it, |at| Region::point(at.into()))),
    ("overlaps of a 4 m circle", |it| queries::overlaps(it, |at| Region::circle(at.into(), q!(2)))),
    ("overlaps of a 4 m box", queries::box_overlaps),
    ("overlaps of a turned shape", |it| {
        let block = block();
        queries::overlaps(it, |at| Region::shape(&block, at, q!(30)))
    }),
    ("closest point", |it| queries::ask(it, |query, at, _| query.closest(at.into(), q!(10)).iter().len())),
    ("list a body's contacts", queries::contacts),
    ("blast, for each body pushed", queries::blast),
    ("draw a tile map, for each tile", levels::draw),
    ("change a tile", |it| levels::dig(it, false)),
    ("change a tile after a save", |it| levels::dig(it, true)),
    ("move a static body", levels::move_static),
    ("move a box character", |it| levels::characters(it, block())),
    ("move a capsule character", |it| levels::characters(it, Shape::capsule(q!(0, -0.3), q!(0, 0.3), q!(0.3))?)),
    ("tick of a body in free flight", simulation::free_flight),
    ("tick of a body on a revolute joint", |it| simulation::joints(it, JointKind::HINGE)),
    ("tick of a body on a prismatic joint", |it| simulation::joints(it, simulation::slider())),
    ("tick of a body on a distance joint", |it| simulation::joints(it, JointKind::ROD)),
    ("tick of a body on a weld joint", |it| simulation::joints(it, JointKind::WELD)),
    ("tick of a body on a wheel joint", |it| simulation::joints(it, simulation::axle())),
    ("tick of a body on a target joint", |it| simulation::joints(it, simulation::drag())),
    ("tick of a fast body among static ones", |it| simulation::shots(it, false)),
    ("tick of a bullet among awake bodies", |it| simulation::shots(it, true)),
    ("tick of a body on one-way platforms", simulation::platforms),
    ("tick of a body among sensors", simulation::sensors),
    ("tick of a body in a pile-up on one spot", simulation::pile_up),
    ("load a JSON scene, for each body", state::load_scene),
    ("save, for each awake body", |it| Ok(state::on_heap(it, |world, saved| saved.clone_from(world)))),
    ("restore, for each awake body", |it| Ok(state::on_heap(it, |world, saved| world.clone_from(saved)))),
    ("hash, for each awake body", |it| Ok(state::on_heap(it, |world, _| world.hash()))),
    ("write a snapshot, for each body", |it| Ok(state::on_heap(it, |world, _| world.to_bytes()))),
    ("write a delta, for each body", |it| Ok(state::on_heap(it, |world, saved| world.to_delta(saved)))),
    ("read a snapshot, for each body", state::read_snapshot),
];
