//! Arcade bodies, damage, contact buffers, replaced stages and threads.

mod damage;
mod mixtures;
mod stages;
mod threads;
mod units;

use samestep::{
    BodyDef, BodyId, Collider, Counters, Event, Hit, Length, LinearAcceleration, Position, Response, Settings, Shape,
    World,
};

fn world_with_gravity(y: f64) -> World {
    World::with_settings(Settings { gravity: LinearAcceleration::from_f64([0.0, y]).unwrap(), ..Settings::default() })
}

fn length(metres: f64) -> Length {
    Length::from_f64(metres).unwrap()
}

fn circle(radius: f64) -> Collider {
    Shape::circle(length(radius)).unwrap().into()
}

fn block(width: f64, height: f64) -> Collider {
    Shape::rectangle(length(width), length(height)).unwrap().into()
}

fn rigid(id: u32, at: [f64; 2], collider: Collider) -> BodyDef {
    BodyDef::dynamic().id(id).at(Position::from_f64(at).unwrap()).collider(collider)
}

fn unit(id: u32, at: [f64; 2], collider: Collider) -> BodyDef {
    rigid(id, at, collider).response(Response::Arcade)
}

fn wall(id: u32, at: [f64; 2], collider: Collider) -> BodyDef {
    BodyDef::fixed().id(id).at(Position::from_f64(at).unwrap()).collider(collider)
}

fn world_of(gravity: f64, bodies: impl IntoIterator<Item = BodyDef>) -> World {
    let mut world = world_with_gravity(gravity);
    for body in bodies {
        world.spawn(body).unwrap();
    }
    world
}

fn run(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.step());
}

/// A tick's hash, and all that it reports.
type Outcome = (u64, Counters, Vec<Event>, Vec<Hit>, Vec<BodyId>);

fn history(mut world: World, ticks: u32) -> Vec<Outcome> {
    let tick = |_| {
        world.step();
        (world.hash(), world.counters(), world.events().to_vec(), world.hits().to_vec(), world.moved().to_vec())
    };
    (0..ticks).map(tick).collect()
}

fn position(world: &World, id: u32) -> [f64; 2] {
    world.body(BodyId(id)).unwrap().position().to_f64()
}

fn velocity(world: &World, id: u32) -> [f64; 2] {
    world.body(BodyId(id)).unwrap().velocity().to_f64()
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}
