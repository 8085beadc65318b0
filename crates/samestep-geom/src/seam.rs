//! Removing ghost contacts where solid shapes meet.
//!
//! A direction is a normal of a union of convex shapes at a point only if it is a normal of every shape that holds the
//! point. So a contact is a ghost if a neighbour holds its point and reaches beyond it along the normal. This needs no
//! stored adjacency: it serves tiles, chains, outlines and overlapping boxes alike, and edits take effect at once.

use crate::{
    HullRef, Manifold,
    hull::height,
    shape::after,
    tolerance::{MARGIN, SEAM},
};
use samestep_math::{lanes::Row, round};

/// The Q60 cosine of 14°. In a steeper valley, only a body under 4 mm high could rest where both sides are hidden.
const SHALLOW: i64 = (1 << 60) - (1 << 55);

/// A point of a solid's surface, and a way out from there.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// Raw metres.
    pub point: [i32; 2],
    /// Q30.
    pub normal: [i32; 2],
    /// Whether the normal is that of a face, and not just one of a corner's.
    pub on_face: bool,
}

/// Whether `neighbour` holds the spot, and reaches beyond it along its normal. Rounded shapes make no seams.
pub fn hides(neighbour: HullRef, Spot { point, normal, on_face }: Spot) -> bool {
    let tolerance = i64::from(SEAM) << 30;
    let leaves_open = |face: usize| {
        let outward = neighbour.normal(face);
        let above = height(outward, &point) - neighbour.support(outward);
        // At the bottom of a shallow valley each side holds a little of the other, and both must still bear a load.
        above > tolerance || (on_face && above >= -tolerance && height(outward, &normal) > SHALLOW)
    };
    let beyond = |vertex: &[i32; 4]| {
        // A thousandth of the distance allows for the rounding of the normal.
        let distance = i64::from(vertex[0].abs_diff(point[0])) + i64::from(vertex[1].abs_diff(point[1]));
        height(normal, vertex) - height(normal, &point) > tolerance + (distance << 20)
    };
    neighbour.radius == 0 && neighbour.rows.iter().any(beyond) && !(0..neighbour.rows.len()).any(leaves_open)
}

/// The point of a face nearest to the middle of `other`.
fn facing_spot(solid: HullRef, face: usize, other: HullRef) -> Spot {
    let (start, end) = (solid.rows[face], solid.rows[after(face, solid.rows.len())]);
    let (tangent, count) = ([-start[3], start[2]], other.rows.len() as i64);
    let sum = other.rows.iter().fold([0; 2], |[x, y], row| [x + i64::from(row[0]), y + i64::from(row[1])]);
    let from = |corner: &Row| {
        let part = |axis: usize| i128::from(tangent[axis]) * i128::from(sum[axis] - count * i64::from(corner[axis]));
        part(0) + part(1)
    };
    // Measuring from the nearer end keeps the rounding the same in a mirror.
    let (ahead, behind) = (from(&start), from(&end));
    let (corner, along) = if ahead <= -behind { (start, ahead.max(0)) } else { (end, behind.min(0)) };
    let along = round::shift_wide(along, 30) as i64;
    let along = round::div(along, count);
    let point =
        |axis: usize| round::saturate(i64::from(corner[axis]) + round::shift(i64::from(tangent[axis]) * along, 30));
    Spot { point: [point(0), point(1)], normal: solid.normal(face), on_face: true }
}

/// Whether the ordinary contact of `other` with `solid`, whose `normal` points out of that, is on its exposed surface.
///
/// `hidden` tells whether any neighbour [`hides`] a spot; it is `None` if there is none. A `one_sided` edge has only its
/// second face.
#[inline]
pub fn is_real(
    normal: [i32; 2],
    (solid, one_sided): (HullRef, bool),
    other: HullRef,
    hidden: Option<impl Fn(Spot) -> bool>,
) -> bool {
    if one_sided && !other.is_in_front_of(solid, 1) {
        return false;
    }
    solid.radius > 0
        || match (0..solid.rows.len()).find(|&face| solid.normal(face) == normal) {
            Some(face) => {
                face >= usize::from(one_sided) && hidden.is_none_or(|hidden| !hidden(facing_spot(solid, face, other)))
            }
            None => {
                let top = solid.support(normal) - (i64::from(SEAM) << 30);
                let mut corners = solid.rows.iter().filter(|row| height(normal, *row) >= top);
                let is_exposed = |row: &Row| {
                    hidden
                        .as_ref()
                        .is_none_or(|hidden| !hidden(Spot { point: [row[0], row[1]], normal, on_face: false }))
                };
                !(one_sided && height(solid.normal(1), &normal) < 0) && corners.any(is_exposed)
            }
        }
}

/// The contact of `other` with the exposed surface of `solid`, given their ordinary `manifold` (from `solid`).
pub fn mend(manifold: Manifold, solid: (HullRef, bool), other: HullRef, hidden: impl Fn(Spot) -> bool) -> Manifold {
    if is_real(manifold.normal, solid, other, Some(&hidden)) {
        manifold
    } else {
        replace(manifold, solid, other, hidden)
    }
}

/// What takes the place of a contact that is not [real](is_real).
pub fn replace(
    manifold: Manifold,
    (solid, one_sided): (HullRef, bool),
    other: HullRef,
    hidden: impl Fn(Spot) -> bool,
) -> Manifold {
    if one_sided && !other.is_in_front_of(solid, 1) {
        return Manifold::default();
    }
    let (faces, exposed) = (usize::from(one_sided)..solid.rows.len(), |face| !hidden(facing_spot(solid, face, other)));
    let mut facing = faces.filter(|&face| other.is_in_front_of(solid, face)).peekable();
    if facing.peek().is_none() {
        // Its middle is inside the solid: any way out is better than none.
        return manifold;
    }
    let against = facing.filter(|&face| exposed(face)).map(|face| {
        let outward = solid.normal(face);
        (-other.support(outward.map(|k| -k)) - solid.support(outward), outward[1], outward[0].abs(), face)
    });
    match against.max() {
        Some((gap, .., face)) if gap >> 30 < i64::from(MARGIN) => Manifold::against_face(solid, face, other),
        _ => Manifold::default(),
    }
}

/// How far a point lies past `corner`, along the face that starts at another row. In Q30 raw metres.
#[inline]
fn past(corner: &Row, &[_, _, nx, ny]: &Row, point: [i32; 2]) -> i64 {
    height([-ny, nx], &point) - height([-ny, nx], corner)
}

/// The rows at the start and the end of each face of a solid, unless it is rounded.
#[inline]
fn sharp_faces(solid: HullRef<'_>) -> impl Iterator<Item = [&Row; 2]> {
    let faces = 0..if solid.radius == 0 { solid.rows.len() } else { 0 };
    faces.map(move |face| [&solid.rows[face], &solid.rows[after(face, solid.rows.len())]])
}

/// The ends of the face of a sharp solid that a point lies over.
#[inline]
pub fn face_under(solid: HullRef, point: [i32; 2]) -> Option<[[i32; 2]; 2]> {
    let is_under = |&[start @ &[.., nx, ny], end]: &[&Row; 2]| {
        let in_front = height([nx, ny], &point) > height([nx, ny], start);
        in_front & (past(start, start, point) >= 0) & (past(end, start, point) <= 0)
    };
    sharp_faces(solid).find(is_under).map(|ends| ends.map(|row| [row[0], row[1]]))
}

/// Whether a sharp solid is nearest to a point at a corner, where [another's face under the point](face_under) `ends`.
/// That face then [`hides`] the solid from a circle around the point, which this tells without a manifold.
#[inline]
pub fn only_joins(solid: HullRef, ends: [[i32; 2]; 2], point: [i32; 2]) -> bool {
    sharp_faces(solid).any(|[before, corner]| {
        ends.contains(&[corner[0], corner[1]]) && past(corner, before, point) > 0 && past(corner, corner, point) < 0
    })
}

/// Whether a normal lies within about 60° of a one-way collider's direction.
#[inline]
pub fn is_with(normal: [i32; 2], direction: [i32; 2]) -> bool {
    height(normal, &direction) >= 1 << 59
}

/// Whether a one-way `solid` stops what meets it along `normal` with this relative `motion`.
///
/// A corner stops only what comes down on it, or a round body could not pass through from the side.
pub fn catches(solid: HullRef, direction: [i32; 2], normal: [i32; 2], motion: [i32; 2]) -> bool {
    // Within 5°.
    let on_face = (0..solid.rows.len()).any(|face| height(solid.normal(face), &normal) > (1 << 60) - (1 << 52));
    let (down, across) = (-height(direction, &motion), height([-direction[1], direction[0]], &motion));
    is_with(normal, direction) && (on_face || down >= across.abs() / 2)
}

/// The contact of `other` with the side of `solid` that faces `direction`, given their ordinary `manifold`.
///
/// A body that lands on the very edge may be deeper than it is far in, and must still be held up.
pub fn from_one_way(manifold: Manifold, solid: HullRef, direction: [i32; 2], other: HullRef) -> Manifold {
    if is_with(manifold.normal, direction) {
        return manifold;
    }
    let faces = (0..solid.rows.len()).filter(|&face| is_with(solid.normal(face), direction));
    faces
        .map(|face| Manifold::against_face(solid, face, other))
        .filter(|found| !found.is_empty())
        .max_by_key(|found| (found.gap(), found.normal[1]))
        .unwrap_or_default()
}
