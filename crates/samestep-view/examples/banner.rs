//! Draws the README's picture: a word is knocked down, and then rolled back.
//!
//! `cargo run -p samestep-view --example banner docs/images/rollback.gif`

use std::error::Error;
use std::{env, fs};

use samestep::{Aabb, BodyDef, Collider, Gravity, Position, Shape, World, q};
use samestep_view::{Animation, Picture};

const WORD: [&str; 9] = [
    "                           #           ",
    "                           #           ",
    " ###  ##  ####   ##   ### ###  ##  ### ",
    "#       # # # # #  # #     #  #  # #  #",
    " ##   ### # # # ####  ##   #  #### #  #",
    "   # #  # # # # #       #  #  #    #  #",
    "###   ### # # #  ### ###   ##  ### ### ",
    "                                   #   ",
    "                                   #   ",
];
const TICKS: usize = 152;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("name the .gif file to write")?;
    let mut world = World::new();
    world.spawn(BodyDef::fixed().at(q!(0, -2)).collider(Shape::rectangle(q!(200), q!(4))?))?;
    let block = Shape::rectangle(q!(0.7), q!(0.7))?.rounded(q!(0.15))?;
    let mut letters = Vec::new();
    for (row, line) in WORD.iter().enumerate() {
        for (column, _) in line.match_indices('#') {
            let position = Position::from_f64([column as f64 - 19.0, 9.5 - row as f64])?;
            let floating = BodyDef::dynamic().gravity(Gravity::Scaled(q!(0))).can_sleep(false);
            letters.push(world.spawn(floating.at(position).collider(block.clone()))?);
        }
    }
    let ball = Collider::new(Shape::circle(q!(1.7))?).density(q!(12)).restitution(q!(0.3));
    world.spawn(BodyDef::dynamic().at(q!(-29, 5)).velocity(q!(24, 5)).angular_velocity(q!(-6)).collider(ball))?;

    let mut saved = vec![world.clone()];
    for _ in 0..TICKS {
        world.step();
        if !world.hits().is_empty() {
            for letter in letters.drain(..) {
                world.edit_properties(letter, |it| it.gravity = Gravity::default())?;
            }
        }
        saved.push(world.clone());
    }

    let mut animation = Animation::new(Vec::new(), Picture::new(Aabb::new(q!(-24, -1), q!(24, 12)), 768))?;
    animation.push(&saved[0], 80)?;
    for world in saved.iter().step_by(2).chain(saved.iter().rev().step_by(8)) {
        animation.push(world, 2)?;
    }
    Ok(fs::write(path, animation.finish()?)?)
}
