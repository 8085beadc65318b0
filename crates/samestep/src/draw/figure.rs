//! The geometry of a mark.

use crate::{Angle, GeometryPoint, Length, UnitVec2, geom::MAX_VERTICES, round};
use arrayvec::ArrayVec;

/// Lines to a full turn of a curve.
const ARC_STEPS: u64 = 32;

/// The geometry of a [`Mark`](super::Mark).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Figure {
    /// All points within `radius` of a convex core: a circle, capsule, segment or polygon.
    Shape {
        /// One to six, counter-clockwise.
        corners: ArrayVec<GeometryPoint, MAX_VERTICES>,
        /// How far the surface lies outside the core.
        radius: Length,
    },
    /// A line between two points.
    Line([GeometryPoint; 2]),
    /// A point, at a size that the renderer chooses.
    Dot(GeometryPoint),
    /// A direction from a point, at a length that the renderer chooses.
    Arrow(GeometryPoint, UnitVec2),
}

impl Figure {
    /// Its outline as straight lines. `size` is the length of an arrow, and twice the width of a dot.
    pub fn lines(&self, size: Length, mut line: impl FnMut(GeometryPoint, GeometryPoint)) {
        match *self {
            Self::Shape { ref corners, radius } => outline(corners, radius, line),
            Self::Line([from, to]) => line(from, to),
            Self::Dot(at) => outline(&[at], Length::from_raw(size.raw() / 4), line),
            Self::Arrow(from, direction) => line(from, moved(from, direction.raw(), size)),
        }
    }
}

/// `point`, moved along a Q30 direction.
fn moved(point: GeometryPoint, direction: [i32; 2], by: Length) -> GeometryPoint {
    let step = |axis: usize| round::shift(i64::from(direction[axis]) * i64::from(by.raw()), 30);
    GeometryPoint::from_raw([0, 1].map(|axis| round::saturate(i64::from(point.raw()[axis]) + step(axis))))
}

fn outline(corners: &[GeometryPoint], radius: Length, mut line: impl FnMut(GeometryPoint, GeometryPoint)) {
    let count = corners.len();
    let edge = |index: usize| [corners[index % count], corners[(index + 1) % count]];
    if radius == Length::ZERO {
        let edges = if count == 2 { 1 } else { count };
        return (0..edges).map(edge).for_each(|[from, to]| line(from, to));
    }
    let outward = |index: usize| {
        let [[x, y], [next_x, next_y]] = edge(index).map(|corner| corner.raw().map(i64::from));
        UnitVec2::normalize([next_y - y, x - next_x]).map_or(0, |normal| normal.angle().raw())
    };
    let rim = |corner, angle: u32| moved(corner, Angle::from_raw(angle).rotation().raw(), radius);
    for index in 0..count {
        let ([corner, next], start, end) = (edge(index), outward(index + count - 1), outward(index));
        let sweep = if count == 1 { 1 << 32 } else { u64::from(end.wrapping_sub(start)) };
        let steps = (sweep * ARC_STEPS).div_ceil(1 << 32);
        let on_arc = |step: u64| rim(corner, start.wrapping_add((sweep * step / steps) as u32));
        (0..steps).for_each(|step| line(on_arc(step), on_arc(step + 1)));
        if count > 1 {
            line(rim(corner, end), rim(next, end));
        }
    }
}
