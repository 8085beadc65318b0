//! Distances between convex shapes in floats, by trying every direction that can matter. Units are raw.

use samestep::{Shape, Transform, World};

#[derive(Clone, Debug)]
pub struct Blob {
    pub vertices: Vec<[f64; 2]>,
    pub radius: f64,
}

impl Blob {
    pub fn new(shape: &Shape, transform: &Transform) -> Self {
        let vertices = shape.vertices().map(|vertex| transform.apply(vertex).raw().map(f64::from)).collect();
        Self { vertices, radius: shape.radius().raw().into() }
    }

    pub fn point(point: [i32; 2]) -> Self {
        Self { vertices: vec![point.map(f64::from)], radius: 0.0 }
    }

    pub fn moved(&self, travel: [i32; 2], time: f64) -> Self {
        let shift = |at: &[f64; 2]| [0, 1].map(|axis| at[axis] + f64::from(travel[axis]) * time);
        Self { vertices: self.vertices.iter().map(shift).collect(), radius: self.radius }
    }

    fn support(&self, [x, y]: [f64; 2]) -> f64 {
        self.vertices.iter().map(|at| at[0] * x + at[1] * y).fold(f64::MIN, f64::max) + self.radius
    }

    /// How far `other` lies beyond this along a direction of any length.
    pub fn gap_along(&self, other: &Self, [x, y]: [f64; 2]) -> f64 {
        let length = (x * x + y * y).sqrt();
        -other.support([-x / length, -y / length]) - self.support([x / length, y / length])
    }

    /// The distance, or minus the depth.
    pub fn gap(&self, other: &Self) -> f64 {
        let mut directions = vec![[0.0, 1.0]];
        for vertices in [&self.vertices, &other.vertices] {
            directions.extend(vertices.iter().flat_map(|a| vertices.iter().map(|b| [b[1] - a[1], a[0] - b[0]])));
        }
        directions.extend(self.vertices.iter().flat_map(|a| other.vertices.iter().map(|b| [b[0] - a[0], b[1] - a[1]])));
        directions.into_iter().filter(|&it| it != [0.0; 2]).map(|it| self.gap_along(other, it)).fold(f64::MIN, f64::max)
    }

    /// Whether `mover` overlaps this by more than `slack` on its way; `None` if it is too close to call.
    pub fn is_crossed(&self, mover: &Self, travel: [i32; 2], slack: f64) -> Option<bool> {
        // The path sweeps out a convex shape, which is apart from this if any line through two vertices parts them.
        let mut swept = mover.clone();
        swept.vertices.extend(mover.moved(travel, 1.0).vertices);
        let gap = self.gap(&swept);
        (gap.abs() > slack).then_some(gap < 0.0)
    }
}

/// Every enabled collider, in order, with its body's id and its index.
pub fn blobs(world: &World) -> Vec<((u32, u32), Blob)> {
    let bodies = world.bodies().filter(|body| body.properties().enabled);
    let colliders = bodies.flat_map(|body| body.colliders().map(move |(index, collider)| (body, index, collider)));
    colliders
        .filter(|(.., collider)| collider.enabled)
        .map(|(body, index, collider)| ((body.id().0, index), Blob::new(&collider.shape, &body.transform())))
        .collect()
}
