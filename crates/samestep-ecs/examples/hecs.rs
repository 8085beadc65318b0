//! A ball is thrown, and lands: `cargo run -p samestep-ecs --example hecs --features hecs`.

use samestep::{BodyDef, Shape, q};
use samestep_ecs::hecs::{Physics, RequestExt};
use samestep_ecs::{BodyState, Notice, Request, RigidBody};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut ecs, mut physics, mut notices) = (hecs::World::new(), Physics::default(), Vec::new());
    ecs.spawn((RigidBody::new(BodyDef::fixed().at(q!(0, -0.5)).collider(Shape::rectangle(q!(40), q!(1))?)),));
    let ball = ecs.spawn((RigidBody::new(BodyDef::dynamic().at(q!(0, 5)).collider(Shape::circle(q!(0.5))?)),));
    ecs.request(ball, Request::Impulse(q!(1, 0)))?;

    for _ in 0..128 {
        physics.step(&mut ecs, &mut notices)?;
        for notice in &notices {
            if let Notice::Collided { entity, other, collision } = notice {
                println!("{entity:?} and {other:?}: {:?}", collision.kind);
            }
        }
    }
    println!("{} {:016x}", ecs.get::<&BodyState>(ball)?.position(), physics.world().hash());
    Ok(())
}
