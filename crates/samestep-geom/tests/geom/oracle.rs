//! Random shapes, and the same geometry in floats. Everything is in raw units.

pub use fastrand::Rng;
pub use samestep_geom::*;
pub use samestep_math::*;
pub use std::f64::consts::{PI, TAU};

pub type Point = [f64; 2];

pub const METRE: f64 = 65536.0;

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

pub fn raw(point: Point) -> RawVec2 {
    RawVec2::from_raw(point.map(|k| k.round() as i32))
}

pub fn polar(radius: f64, turns: f64) -> Point {
    [radius * (turns * TAU).cos(), radius * (turns * TAU).sin()]
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

pub fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

pub fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

pub fn mirrored(shape: &Shape) -> Shape {
    let vertices: Vec<_> = shape.vertices().map(|vertex| vertex.with_x(-vertex.x())).collect();
    Shape::from_parts(&vertices, shape.radius(), false).unwrap()
}

/// One to six vertices, rounded or not, within about `size` of the origin.
pub fn any_shape(rng: &mut Rng, size: f64) -> Shape {
    let (count, squash) = (rng.u32(1..=6), between(rng, 0.2, 1.0));
    let radius = if count == 1 || rng.bool() { between(rng, 0.05, 0.5) * size } else { 0.0 };
    let regular = rng.u32(0..3) == 0;
    let corner = |i: u32| {
        let [x, y] = polar(size, (f64::from(i) + if regular { 0.5 } else { 0.6 * rng.f64() }) / f64::from(count));
        raw([x, y * squash])
    };
    Shape::from_parts(&(0..count).map(corner).collect::<Vec<_>>(), Length::from_raw(radius as u32), false).unwrap()
}

/// A convex core with a radius.
pub struct Figure {
    pub core: Vec<Point>,
    pub radius: f64,
}

impl Figure {
    pub fn of(rows: &[[i32; 4]], radius: i32) -> Self {
        Self { core: rows.iter().map(|row| [row[0].into(), row[1].into()]).collect(), radius: radius.into() }
    }

    pub fn point(point: Point) -> Self {
        Self { core: vec![point], radius: 0.0 }
    }

    /// How far `other`'s core lies in front of the best face of this one's.
    fn clearance(&self, other: &Self) -> f64 {
        let face = |(a, b): (Point, Point)| {
            let side = minus(b, a);
            let heights = other.core.iter().map(|&point| cross(minus(point, a), side) / dot(side, side).sqrt());
            heights.fold(f64::MAX, f64::min)
        };
        sides(&self.core).filter(|(a, b)| a != b).map(face).fold(f64::MIN, f64::max)
    }

    /// From the nearest of `other`'s vertices to this core's outline.
    fn nearest(&self, other: &Self) -> f64 {
        let to_side = |(a, b): (Point, Point), point: Point| {
            let (side, offset) = (minus(b, a), minus(point, a));
            let along = (dot(offset, side) / dot(side, side).max(1.0)).clamp(0.0, 1.0);
            (offset[0] - along * side[0]).hypot(offset[1] - along * side[1])
        };
        sides(&self.core)
            .flat_map(|side| other.core.iter().map(move |&point| to_side(side, point)))
            .fold(f64::MAX, f64::min)
    }

    /// The distance between the surfaces, or minus the least move that parts them.
    pub fn gap(&self, other: &Self) -> f64 {
        let clearance = self.clearance(other).max(other.clearance(self));
        let overlap = clearance < 0.0 && clearance > f64::MIN;
        (if overlap { clearance } else { self.nearest(other).min(other.nearest(self)) }) - self.radius - other.radius
    }
}
