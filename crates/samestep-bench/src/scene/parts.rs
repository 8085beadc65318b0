//! What several scenes are built from.

use std::f64::consts::TAU;

use super::{Area, Body, Collider, Scene, Vec2};

pub(super) const ORIGIN: Vec2 = [0.0; 2];

/// Seeded random numbers, the same on 32-bit and 64-bit targets.
pub struct Dice(fastrand::Rng);

impl Dice {
    /// The same seed gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Evenly from `low` to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    /// Evenly within `most` of zero.
    pub fn within(&mut self, most: f64) -> f64 {
        self.between(-most, most)
    }

    /// A vector of that length, in any direction.
    pub fn heading(&mut self, length: f64) -> Vec2 {
        polar(length, self.between(0.0, TAU))
    }

    /// A whole number in a range.
    pub fn whole(&mut self, range: impl std::ops::RangeBounds<u32>) -> u32 {
        self.0.u32(range)
    }

    /// The items in a random order.
    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        // `Rng::shuffle` draws `usize`s.
        items.sort_by_cached_key(|_| self.0.u64(..));
        items
    }
}

/// The point at a distance from the origin, and an angle in radians.
pub fn polar(radius: f64, angle: f64) -> Vec2 {
    [radius * angle.cos(), radius * angle.sin()]
}

/// A vector turned by the angle with that cosine and sine.
pub fn rotate([cos, sin]: Vec2, [x, y]: Vec2) -> Vec2 {
    [cos * x - sin * y, sin * x + cos * y]
}

/// The column and row of each cell, column by column.
pub(super) fn grid([columns, rows]: [u32; 2]) -> impl Iterator<Item = Vec2> {
    (0..columns).flat_map(move |column| (0..rows).map(move |row| [column, row].map(f64::from)))
}

/// The same, row by row.
pub(super) fn grid_by_rows([columns, rows]: [u32; 2]) -> impl Iterator<Item = Vec2> {
    grid([rows, columns]).map(|[row, column]| [column, row])
}

/// Adds a closed room with some `furniture`, whose floor has its middle at the origin.
pub fn walls(scene: &mut Scene, [width, height]: Vec2, furniture: impl IntoIterator<Item = Collider>) {
    let slabs = [-1.0, height + 1.0].map(|y| Collider::rectangle(width + 4.0, 2.0).at([0.0, y]));
    let sides = [-1.0, 1.0].map(|side| Collider::rectangle(2.0, height).at([side * (width / 2.0 + 1.0), height / 2.0]));
    let room = Body::fixed(ORIGIN, slabs.into_iter().chain(sides).chain(furniture));
    scene.add_container(room, Area::Between([-width / 2.0, 0.0], [width / 2.0, height]));
}

/// Adds an open bin of one-metre tiles that overlap a little, with some `furniture`.
pub(super) fn tiled_bin(scene: &mut Scene, half_width: i32, height: i32, furniture: Option<Collider>) {
    let tile = |[width, height]: Vec2, cell: [i32; 2]| Collider::rectangle(width, height).at(cell.map(f64::from));
    let floor = (-half_width..=half_width).map(|x| tile([1.1, 1.0], [x, 0]));
    let sides = [-half_width, half_width].into_iter().flat_map(|x| (1..=height).map(move |y| tile([1.0, 1.1], [x, y])));
    let inside = Area::Between([(-half_width).into(), 0.0], [half_width.into(), f64::INFINITY]);
    scene.add_container(Body::fixed(ORIGIN, floor.chain(sides).chain(furniture)), inside);
}

/// A pyramid of one-metre boxes, from its lower left corner.
pub(super) fn pyramid(base: u32, [left, floor]: Vec2) -> impl Iterator<Item = Body> {
    let places = (0..base).flat_map(move |row| (0..base - row).map(move |place| [place, row].map(f64::from)));
    places.map(move |[place, row]| {
        Body::dynamic([left + 0.5 + row / 2.0 + place, floor + 0.5 + row], [Collider::rectangle(1.0, 1.0)])
    })
}

/// A box, ball, pill or regular polygon that fits in a circle of diameter `size`.
pub fn prop(dice: &mut Dice, size: f64) -> Collider {
    let radius = size / 2.0 * dice.between(0.7, 1.0);
    match dice.whole(0..5) {
        0 | 1 => Collider::rectangle(1.4 * radius, 1.4 * radius),
        2 => Collider::circle(radius).restitution(0.3),
        3 => Collider::capsule([radius / 2.0, 0.0], radius / 2.0),
        _ => {
            let sides = dice.whole(3..=6);
            Collider::convex((0..sides).map(|corner| polar(radius, TAU * f64::from(corner) / f64::from(sides))))
        }
    }
}
