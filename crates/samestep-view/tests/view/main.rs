//! Debug drawing, pictures and films. The pages themselves are tested in a browser, by `cargo xtask web --test`.

mod drawing;
mod films;
#[cfg(feature = "pictures")]
mod pictures;

use samestep::{BodyDef, Shape, World, q};

/// Body 1 is a floor 400 m long whose top is at 0, and body 2 a ball of radius 0.5 that stands on it.
fn ball_on_floor() -> World {
    let mut world = World::new();
    world.spawn(BodyDef::fixed().at(q!(0, -0.5)).collider(Shape::rectangle(q!(400), q!(1)).unwrap())).unwrap();
    world.spawn(BodyDef::dynamic().at(q!(3, 0.5)).collider(Shape::circle(q!(0.5)).unwrap())).unwrap();
    world
}
