//! A ball is thrown, and lands: `cargo run -p samestep-bevy --example bevy`.
//!
//! With `DefaultPlugins` in place of `TimePlugin`, and a `Sprite` on each body, it would be drawn.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use samestep::{BodyDef, Shape, q};
use samestep_bevy::{Collided, Physics, PhysicsPlugin, Request, RequestExt, RigidBody};

fn spawn(mut commands: Commands) -> Result {
    commands.spawn(RigidBody::new(BodyDef::fixed().at(q!(0, -0.5)).collider(Shape::rectangle(q!(40), q!(1))?)));
    commands
        .spawn((
            RigidBody::new(BodyDef::dynamic().at(q!(0, 5)).collider(Shape::circle(q!(0.5))?)),
            Transform::default(),
        ))
        .request(Request::Impulse(q!(1, 0)))
        .observe(|event: On<Collided>| println!("the ball and {:?}: {:?}", event.other, event.collision.kind));
    Ok(())
}

fn report(physics: Res<Physics>, ball: Single<&Transform>) {
    if physics.world().tick() == 128 {
        println!("{} pixels, {:016x}", ball.translation, physics.world().hash());
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, PhysicsPlugin::new(q!(32))))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(Startup, spawn)
        .add_systems(Last, report);
    for _ in 0..=128 {
        app.update();
    }
}
