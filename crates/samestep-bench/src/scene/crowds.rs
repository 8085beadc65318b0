//! Crowds of arcade units.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use super::parts::{Dice, ORIGIN, grid, walls};
use super::{Body, Collider, Response, Scene};

/// The share of the floor that the units cover.
const COVERAGE: f64 = 0.35;

/// Arcade circles drift among static obstacles in a walled square, without gravity.
pub fn swarm(count: u32, obstacles: u32, ticks: u32) -> Scene {
    let (mut scene, mut dice) = (Scene { gravity: ORIGIN, ..Scene::new(ticks) }, Dice::new(4));
    let radii: Vec<f64> = (0..count).map(|_| dice.between(0.3, 0.6)).collect();
    let side = (radii.iter().map(|radius| PI * radius * radius).sum::<f64>() / COVERAGE).sqrt();
    walls(&mut scene, [side; 2], []);

    // Each unit gets a cell and each obstacle a block of 2 by 2, so that nothing starts overlapped.
    let across = f64::from(count + 4 * obstacles).sqrt().ceil();
    let pitch = side / across;
    let mut taken = BTreeSet::new();
    for [x, y] in dice.shuffled(grid([across as u32 / 2; 2])).into_iter().take(obstacles as usize) {
        let size = pitch * dice.between(1.2, 1.9);
        let shape = if dice.whole(0..2) == 0 { Collider::rectangle(size, size) } else { Collider::circle(size / 2.0) };
        scene.add(Body::fixed([(2.0 * x + 1.0) * pitch - side / 2.0, (2.0 * y + 1.0) * pitch], [shape]));
        taken.insert([x as u32, y as u32]);
    }
    let free = grid([across as u32; 2]).filter(|cell| !taken.contains(&cell.map(|place| place as u32 / 2)));
    scene.bodies.reserve_exact(radii.len());
    for (&radius, cell) in radii.iter().zip(&dice.shuffled(free)) {
        let [x, y] = cell.map(|place| (place + 0.5) * pitch + dice.within((pitch / 2.0 - radius).max(0.0)));
        let speed = dice.between(0.0, 5.0);
        let unit = Body::dynamic([x - side / 2.0, y], [Collider::circle(radius)]);
        scene.add(Body { velocity: dice.heading(speed), response: Response::Arcade, ..unit });
    }
    scene
}
