//! What a world tells a game, which its hash does not cover. `samestep-cross` uses this too.

use samestep::{Angle, Blast, BodyDef, Cast, Character, GeometryPoint, Region, Shape, World, q};
use samestep_replay::hash_of;
use samestep_replay::scene::Scene;

/// Ticks between rounds of queries.
const INTERVAL: u64 = 16;

/// One line: hashes of a scene's events, of queries around its bodies, and of a character's walk through it.
pub fn answers(name: &str, scene: &Scene, start: &World) -> String {
    let (mut world, mut events, mut queries) = (start.clone(), 0, 0);
    while world.tick() < scene.ticks {
        scene.advance(&mut world);
        events = hash_of(&(events, world.events(), format!("{:?}", world.hits())));
        if world.tick().is_multiple_of(INTERVAL) {
            queries = hash_of(&(queries, ask(&world)));
        }
    }
    format!("{name:10} events {events:016x}  queries {queries:016x}  character {:016x}\n", walk(world))
}

/// Every kind of query, about a different body each time.
fn ask(world: &World) -> String {
    let turn = (world.tick() / INTERVAL) as usize % world.body_count();
    let body = world.bodies().nth(turn).unwrap();
    let (query, centre) = (world.query().sensors(true), GeometryPoint::from(body.position()));
    let (probe, angle) = (Shape::capsule(q!(-0.5, 0), q!(0.5, 0), q!(0.25)).unwrap(), Angle::lit("30"));
    let mut blasted = world.clone();
    let answers = (
        query.cast_all(&Cast::ray(centre, q!(7, -3))),
        query.cast_all(&Cast::shape(&probe, body.position(), angle, q!(-4, -5))),
        query.overlaps(&Region::shape(&probe, body.position(), angle)),
        query.overlaps(&Region::circle(centre, q!(3))),
        query.except(body.id()).closest(centre, q!(20)),
        world.contacts_of(body.id()).unwrap(),
        blasted.blast(Blast { sheltered: true, ..Blast::new(centre, q!(4), q!(10)) }),
        blasted.hash(),
    );
    format!("{answers:?}")
}

/// Starts inside the newest body, and runs and jumps both ways.
fn walk(mut world: World) -> u64 {
    let place = world.bodies().last().unwrap().position();
    let body = world.spawn(BodyDef::kinematic().at(place).collider(Shape::rectangle(q!(0.5), q!(1)).unwrap())).unwrap();
    let mut hero = Character::default();
    (0..96).fold(0, |hash, tick| {
        hero.run(if tick < 48 { q!(4) } else { q!(-6) });
        if tick % 32 == 24 {
            hero.jump(q!(3));
        }
        hero.move_and_slide(&mut world, body).unwrap();
        world.step();
        hash_of(&(hash, hero, world.hash()))
    })
}
