//! Queries and blasts.

use anyhow::{Result, ensure};
use samestep::{Aabb, Blast, Overlap, Position, Query, RawVec2, Region, q};

use super::{Bench, state};
use crate::measure::{Clock, Field};
use crate::scene::{Dice, Kind};

const QUERIES: u32 = 2000;

/// Random places in a field, some inside its props, each with a vector of 10 m.
fn places(field: &Field, dice: &mut Dice, count: u32) -> Vec<(Position, RawVec2)> {
    let probes = field.probes(dice, count, 10.0);
    let convert = |[at, by]: [[f64; 2]; 2]| {
        let at = at.map(|place| place + dice.within(1.5));
        (Position::from_f64(at).expect("in the world"), RawVec2::from_f64(by).expect("short"))
    };
    probes.into_iter().map(convert).collect()
}

/// The seconds of a query among static props. It returns how many things it found.
pub fn ask(bench: &Bench, mut query: impl FnMut(Query, Position, RawVec2) -> usize) -> Result<f64> {
    let (field, mut found) = (Field::new(bench.size, Kind::Static), 0);
    let (world, mut dice) = (bench.start(&field.scene), Dice::new(7));
    let seconds = Clock::typical(|| {
        let places = places(&field, &mut dice, QUERIES);
        bench.clock.time_each(&places, |&(at, by)| found += query(world.query(), at, by))
    });
    ensure!(found > 0, "no query found anything");
    Ok(seconds)
}

pub fn overlaps(bench: &Bench, region: impl Fn(Position) -> Region) -> Result<f64> {
    let mut found = [Overlap::default(); 16];
    ask(bench, |query, at, _| query.overlaps_into(&region(at), &mut found).len)
}

pub fn box_overlaps(bench: &Bench) -> Result<f64> {
    let half: RawVec2 = q!(2, 2);
    overlaps(bench, |at| Region::aabb(Aabb::new((at + -half).into(), (at + half).into())))
}

/// Lists the contacts of every body in a heap, after a tick.
pub fn contacts(bench: &Bench) -> Result<f64> {
    let (mut world, mut found) = (state::heap(bench), 0);
    let ids: Vec<_> = world.awake_bodies().map(|body| body.id()).collect();
    let seconds = Clock::typical(|| {
        world.step();
        bench.clock.time_each(&ids, |&id| found += world.contacts_of(id).map_or(0, |list| list.len()))
    });
    ensure!(found > 0, "no body touches another");
    Ok(seconds)
}

/// Sets off ten blasts of 10 m among awake props, after a tick.
pub fn blast(bench: &Bench) -> Result<f64> {
    let (field, mut dice) = (Field::new(bench.size, Kind::Dynamic), Dice::new(8));
    let start = bench.start(&field.scene);
    let mut world = start.clone();
    let seconds = Clock::typical(|| {
        world.clone_from(&start);
        world.step();
        let blasts = places(&field, &mut dice, 10).into_iter().map(|(at, _)| Blast::new(at.into(), q!(10), q!(1)));
        let (seconds, pushed) = bench.clock.time_with(|| blasts.map(|blast| world.blast(blast).len()).sum::<usize>());
        seconds / pushed as f64
    });
    ensure!(seconds.is_finite(), "no blast pushed anything");
    Ok(seconds)
}
