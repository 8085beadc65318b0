//! What each adapter adds to a tick: `cargo run --release -p samestep-conformance`.
//!
//! The engine and the adapters take turns at the same ticks, so that a busy machine slows them alike. Each figure is
//! the median over the turns, in CPU time of this thread.

use bevy_app::PostUpdate;
use bevy_transform::components::Transform;
use cpu_time::ThreadTime;
use samestep::{Angle, BodyDef, Length, Position, RawVec2, Shape, World, q};
use samestep_conformance::{Bevy, Flecs, Hecs, Host};
use std::{error::Error, process::ExitCode};

const WARM_UP: u32 = 128;
const TURNS: usize = 48;
const TICKS_A_TURN: u32 = 4;

/// A turning square drum, with `side` × `side` boxes on its floor.
fn tumbler(side: u32) -> Result<Vec<BodyDef>, Box<dyn Error>> {
    let (pitch, half) = (0.27, f64::from(side) * 0.2 + 0.5);
    let mut drum = BodyDef::kinematic().angular_velocity(samestep::AngularVelocity::from_f64(0.4_f64.min(4.0 / half))?);
    for angle in [0.0, 90.0, 180.0, 270.0].map(Angle::from_f64) {
        let (wall, angle) = (Shape::rectangle(Length::from_f64(2.0 * half + 2.0)?, q!(1))?, angle?);
        drum = drum.collider(wall.placed(angle.rotation() * RawVec2::from_f64([0.0, half + 0.5])?, angle)?);
    }
    let mut bodies = vec![drum];
    for index in 0..side * side {
        let [column, row] = [index % side, index / side].map(f64::from);
        let at = Position::from_f64([(column - f64::from(side) / 2.0) * pitch, (row + 0.5) * pitch - half])?;
        bodies.push(BodyDef::dynamic().at(at).collider(Shape::rectangle(q!(0.25), q!(0.25))?));
    }
    Ok(bodies)
}

fn sleepers(side: i32) -> Result<Vec<BodyDef>, Box<dyn Error>> {
    let sleeper = BodyDef::dynamic().asleep(true).collider(Shape::rectangle(q!(0.25), q!(0.25))?);
    (0..side * side)
        .map(|index| Ok(sleeper.clone().at(Position::from_pixels([index % side, index / side], q!(1))?)))
        .collect()
}

fn on_this_thread() -> World {
    let mut world = World::new();
    world.set_threads(1);
    world
}

/// Runs that many ticks, and returns the CPU time of each in µs, and the hash.
type Runner = Box<dyn FnMut(u32) -> (f64, u64)>;

fn runner<T: 'static>(mut subject: T, tick: fn(&mut T), hash: fn(&mut T) -> u64) -> Runner {
    Box::new(move |ticks| {
        let start = ThreadTime::now();
        (0..ticks).for_each(|_| tick(&mut subject));
        (start.elapsed().as_secs_f64() * 1e6 / f64::from(ticks), hash(&mut subject))
    })
}

fn hosted<H: Host + 'static>(bodies: &[BodyDef], dress: fn(&mut H, H::Entity), tick: fn(&mut H)) -> Runner {
    let mut host = H::new(on_this_thread());
    for body in bodies {
        let entity = host.spawn(body.clone());
        dress(&mut host, entity);
    }
    runner(host, tick, |host| host.with_world(World::hash))
}

fn plain<H: Host + 'static>(bodies: &[BodyDef]) -> Runner {
    hosted::<H>(bodies, |_, _| {}, |host| drop(host.step()))
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints a row, and returns whether every adapter adds at most 25% or 20 µs.
fn measure(name: &str, bodies: Vec<BodyDef>) -> Result<bool, Box<dyn Error>> {
    let bodies: Vec<_> = (1..).zip(bodies).map(|(id, body)| body.id(id)).collect();
    let mut world = on_this_thread();
    bodies.iter().try_for_each(|body| world.spawn(body.clone()).map(drop))?;
    let drawn = hosted::<Bevy>(
        &bodies,
        |host, entity| _ = host.app.world_mut().entity_mut(entity).insert(Transform::default()),
        |host| {
            host.step();
            host.app.world_mut().run_schedule(PostUpdate);
        },
    );
    let bare = runner(world, World::step, |world| world.hash());
    let mut runners = [bare, plain::<Hecs>(&bodies), plain::<Flecs>(&bodies), plain::<Bevy>(&bodies), drawn];
    let mut turn = |ticks| {
        let results = runners.each_mut().map(|run| run(ticks));
        assert!(results.iter().all(|result| result.1 == results[0].1), "an adapter's hash differs from the engine's");
        results.map(|result| result.0)
    };
    turn(WARM_UP);
    let turns: Vec<_> = (0..TURNS).map(|_| turn(TICKS_A_TURN)).collect();
    let bare = median(turns.iter().map(|turn| turn[0]));
    let added = [1, 2, 3, 4].map(|host| median(turns.iter().map(|turn| turn[host] - turn[0])));
    println!("| {name} | {bare:.1} | {} |", added.map(|time| format!("{time:+.1}")).join(" | "));
    Ok(added.iter().all(|&time| time <= (bare / 4.0).max(20.0)))
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    println!("| µs a tick | engine alone | hecs | flecs | Bevy | Bevy with `Transform`s |\n|{}", " --- |".repeat(6));
    let met = measure("tumbler, 100 boxes", tumbler(10)?)? & measure("tumbler, 10,000 boxes", tumbler(100)?)?;
    measure("10,000 boxes asleep", sleepers(100)?)?;
    println!("\nThe tumblers {} the target of 25% or 20 µs, whichever is larger.", if met { "meet" } else { "miss" });
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
