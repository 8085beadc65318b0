//! A turret holds off a horde: `cargo run --release -p samestep --example bullet_hell`.
//!
//! The game moves the horde itself, in place of the engine's integration; the engine flies the bullets, keeps the horde
//! out of the pillars and of itself, deals the damage and destroys what has no health left.

use samestep::{
    Angle, Body, BodyDef, Collider, Filter, LinearAcceleration, LinearVelocity, Mover, Position, RawVec2, Response,
    Result, Settings, Shape, Stages, World, q,
};
use std::collections::BTreeSet;

const LEVEL: u32 = 1;
const HORDE: u32 = 2;
const BULLETS: u32 = 4;

/// About 137.5°, which spreads any number of turns evenly around the circle.
const GOLDEN_ANGLE: u32 = 1_640_531_527;

fn on_layer(shape: Shape, layer: u32, mask: u32) -> Collider {
    Collider { filter: Filter { layer, mask, group: 0 }, ..shape.into() }
}

/// The `nth` of many directions, as a raw vector of this raw length.
fn spoke(nth: u32, length: i32) -> [i32; 2] {
    Angle::from_raw(nth.wrapping_mul(GOLDEN_ANGLE)).rotation().rotate(RawVec2::from_raw([length, 0])).raw()
}

fn arena() -> Result<World> {
    let mut world = World::with_settings(Settings { gravity: LinearAcceleration::ZERO, ..Settings::default() });
    let pillar = on_layer(Shape::circle(q!(1.5))?, LEVEL, HORDE);
    for nth in 0..8 {
        world.spawn(BodyDef::fixed().at(Position::from_raw(spoke(nth, 14 << 16))).collider(pillar.clone()))?;
    }
    let monster = on_layer(Shape::circle(q!(0.4))?, HORDE, LEVEL | HORDE | BULLETS);
    let monster = BodyDef::dynamic().response(Response::Arcade).health(30).user_data(HORDE.into()).collider(monster);
    for nth in 0..5_000 {
        world.spawn(monster.clone().at(Position::from_raw(spoke(nth, (30 << 16) + nth as i32 * 500))))?;
    }
    Ok(world)
}

/// Walks each monster towards the turret at 3 m/s.
fn chase(mover: &mut Mover) {
    if mover.body().user_data() == u64::from(HORDE) {
        let [x, y] = mover.body().position().raw();
        let heading = Angle::atan2(-i64::from(y), -i64::from(x));
        mover.move_by(heading.rotation().rotate(q!(0.046875, 0)));
    }
}

/// Despawns the bullets that have struck, or left the arena.
fn clear_spent_bullets(world: &mut World) -> Result<()> {
    let strays = world.awake_bodies().filter(|body| body.position().raw().iter().any(|axis| axis.abs() > 80 << 16));
    let struck =
        world.events().iter().flat_map(|event| [event.a, event.b]).filter_map(|party| world.body(party.handle));
    let bullets = strays.chain(struck).filter(|body| body.user_data() == u64::from(BULLETS));
    let spent: BTreeSet<_> = bullets.map(Body::id).collect();
    spent.into_iter().try_for_each(|id| world.despawn(id))
}

fn main() -> Result<()> {
    let mut world = arena()?;
    let bullet = on_layer(Shape::circle(q!(0.15))?, BULLETS, HORDE).damage(10);
    let bullet = BodyDef::dynamic().response(Response::Arcade).user_data(BULLETS.into()).collider(bullet);
    let (mut fired, mut slain) = (0, 0);
    for tick in 1..=30 * 64 {
        for _ in 0..8 {
            fired += 1;
            world.spawn(bullet.clone().velocity(LinearVelocity::from_raw(spoke(fired, 25 << 24))))?;
        }
        world.step_with(Stages::new().integrate_with(&mut chase));
        slain += world.destroyed().len();

        clear_spent_bullets(&mut world)?;
        if tick % (5 * 64) == 0 {
            let (seconds, bodies, hash) = (tick / 64, world.body_count(), world.hash());
            println!("{seconds:2} s: {fired:5} fired, {slain:4} slain, {bodies:4} bodies, hash {hash:016x}");
        }
    }
    Ok(())
}
