//! Ray casts, shape casts, overlap tests and nearest points.
//!
//! Each is a question about the origin and one convex [`Obstacle`]: the Minkowski difference of two hulls. Sharp
//! obstacles are tested with exact integers, so shapes that share a corner or an edge leave no crack between them.

mod entry;
mod obstacle;

use crate::{HullRef, height};
pub use entry::{Entry, Path, WHOLE};
pub use obstacle::Obstacle;
use samestep_math::round;

/// The point of `solid` that `mover` touches, when the Q30 `normal` runs from the first to the second.
///
/// Where two faces lie within `flat` raw metres of each other, it is the middle of what they share. `near` is any point
/// that moves with `mover`: rounding is relative to it, so that the result is the same anywhere, and in a mirror.
pub fn touch_point(solid: HullRef, mover: HullRef, normal: [i32; 2], near: [i32; 2], flat: i32) -> [i32; 2] {
    let tangent = [-normal[1], normal[0]];
    let span = |hull: HullRef, outward: [i32; 2]| {
        let floor = hull.support(outward) - ((i64::from(hull.radius) + i64::from(flat)) << 30);
        let feature = hull.rows.iter().filter(|row| height(outward, *row) >= floor);
        let places = feature.map(|row| i128::from(height(tangent, row) - height(tangent, &near)));
        places.fold((i128::MAX, i128::MIN), |(first, last), place| (first.min(place), last.max(place)))
    };
    let ((first, last), (other_first, other_last)) = (span(solid, normal), span(mover, normal.map(|k| -k)));
    let twice_along = (first.max(other_first) + last.min(other_last)).clamp(2 * first, 2 * last);
    let twice_level = 2 * i128::from(solid.support(normal) - height(normal, &near));
    [0, 1].map(|axis| {
        let offset = i128::from(normal[axis]) * twice_level + i128::from(tangent[axis]) * twice_along;
        round::saturate(i64::from(near[axis]) + round::shift_wide(offset, 61) as i64)
    })
}
