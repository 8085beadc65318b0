//! A ball is thrown, and lands: `cargo run -p samestep-ecs --example flecs --features flecs`.

use flecs_ecs::prelude::*;
use samestep::{BodyDef, Shape, q};
use samestep_ecs::flecs::{Collided, Physics, RequestExt, Stepper};
use samestep_ecs::{BodyState, Request, RigidBody};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ecs = World::new();
    let mut stepper = Stepper::new(&ecs, samestep::World::new());
    ecs.entity().set(RigidBody::new(BodyDef::fixed().at(q!(0, -0.5)).collider(Shape::rectangle(q!(40), q!(1))?)));
    let ball = ecs.entity().set(RigidBody::new(BodyDef::dynamic().at(q!(0, 5)).collider(Shape::circle(q!(0.5))?)));
    ball.request(Request::Impulse(q!(1, 0)));
    ball.observe_payload(|event: &Collided| println!("the ball and {:?}: {:?}", event.other, event.collision.kind));

    for _ in 0..128 {
        stepper.step()?;
    }
    let hash = ecs.get::<&Physics>(|physics| physics.0.world().hash());
    println!("{} {hash:016x}", ball.cloned::<&BodyState>().position());
    Ok(())
}
