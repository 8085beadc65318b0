//! The places that a moving shape cannot go.

use crate::{HullRef, MAX_VERTICES, shape::after};
use arrayvec::ArrayVec;
use core::cmp::Ordering;
use samestep_math::UnitVec2;

/// A vertex, and the Q30 outward normal of the face that starts there. Components of `at` are under 2³².
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: [i64; 2],
    pub normal: [i32; 2],
}

/// Every displacement of a mover at which it meets a solid: a convex core, grown by a radius.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub(super) corners: ArrayVec<Corner, { 2 * MAX_VERTICES }>,
    /// Raw metres.
    pub(super) radius: i64,
}

/// The part of the core that is nearest to the origin.
enum Feature {
    /// Its normal, and the origin's Q46 height above it.
    Face([i32; 2], i64),
    Vertex([i64; 2]),
}

#[inline]
pub(super) fn cross(a: [i64; 2], b: [i64; 2]) -> i128 {
    i128::from(a[0]) * i128::from(b[1]) - i128::from(a[1]) * i128::from(b[0])
}

#[inline]
fn dot(a: [i64; 2], b: [i64; 2]) -> i128 {
    cross(a, [-b[1], b[0]])
}

/// The Q46 component of a corner's place along a Q30 direction: under 2^62.5.
#[inline]
pub(super) fn along(direction: [i32; 2], at: [i64; 2]) -> i64 {
    i64::from(direction[0]) * at[0] + i64::from(direction[1]) * at[1]
}

#[inline]
pub(super) fn left_of([x, y]: [i32; 2]) -> [i32; 2] {
    [-y, x]
}

/// The origin's Q46 height above a face. Rounding may leave its ends a unit apart; the higher counts, as in a mirror.
#[inline]
pub(super) fn height_above(start: &Corner, end: &Corner) -> i64 {
    -along(start.normal, start.at).max(along(start.normal, end.at))
}

/// A hull's corners, or their negatives, once round from the lowest.
struct Outline<'a> {
    hull: HullRef<'a>,
    sign: i32,
    index: usize,
    edges_left: usize,
}

impl<'a> Outline<'a> {
    fn new(hull: HullRef<'a>, sign: i32) -> Self {
        let count = hull.rows.len();
        let mut outline = Self { hull, sign, index: 0, edges_left: if count > 1 { count } else { 0 } };
        outline.index = (0..count).min_by_key(|&i| (outline.vertex(i)[1], outline.vertex(i)[0])).unwrap_or(0);
        outline
    }

    fn vertex(&self, index: usize) -> [i64; 2] {
        [0, 1].map(|axis| i64::from(self.hull.rows[index][axis]) * i64::from(self.sign))
    }

    fn following(&self) -> usize {
        after(self.index, self.hull.rows.len())
    }

    /// The next edge. One that rounding shrank to nothing is passed over.
    fn edge(&mut self) -> Option<[i64; 2]> {
        while self.edges_left > 0 {
            let (from, to) = (self.vertex(self.index), self.vertex(self.following()));
            if from != to {
                return Some([to[0] - from[0], to[1] - from[1]]);
            }
            self.advance();
        }
        None
    }

    /// Passes an edge, and returns its normal.
    fn advance(&mut self) -> [i32; 2] {
        let normal = self.hull.normal(self.index).map(|k| k * self.sign);
        (self.index, self.edges_left) = (self.following(), self.edges_left - 1);
        normal
    }
}

/// Orders edges by their angle from the x axis, from 0 up to a full turn.
fn by_angle(a: [i64; 2], b: [i64; 2]) -> Ordering {
    let second_half = |[x, y]: [i64; 2]| (y, x) < (0, 0);
    second_half(a).cmp(&second_half(b)).then_with(|| 0.cmp(&cross(a, b)))
}

impl Obstacle {
    /// `solid`, as a raw point sees it.
    #[inline]
    pub fn for_point(point: [i32; 2], solid: HullRef) -> Self {
        let mut obstacle = Self { corners: ArrayVec::new(), radius: solid.radius.into() };
        for &[x, y, nx, ny] in solid.rows {
            let at = [i64::from(x) - i64::from(point[0]), i64::from(y) - i64::from(point[1])];
            obstacle.corners.push(Corner { at, normal: [nx, ny] });
        }
        obstacle
    }

    /// `solid`, as `mover` sees it.
    #[inline]
    pub fn between(mover: HullRef, solid: HullRef) -> Self {
        match mover.rows {
            &[[x, y, ..]] => Self::for_point([x, y], solid).grown(mover.radius as u32),
            _ => Self::merge(mover, solid),
        }
    }

    fn merge(mover: HullRef, solid: HullRef) -> Self {
        let mut obstacle = Self { corners: ArrayVec::new(), radius: i64::from(mover.radius) + i64::from(solid.radius) };
        let (mut ours, mut theirs) = (Outline::new(solid, 1), Outline::new(mover, -1));
        loop {
            let edges = (ours.edge(), theirs.edge());
            let (a, b) = (ours.vertex(ours.index), theirs.vertex(theirs.index));
            let at = [a[0] + b[0], a[1] + b[1]];
            let order = match edges {
                (Some(a), Some(b)) => by_angle(a, b),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => {
                    obstacle.corners.extend(obstacle.corners.is_empty().then_some(Corner { at, normal: [0; 2] }));
                    return obstacle;
                }
            };
            if order.is_eq() {
                theirs.advance();
            }
            let normal = if order.is_gt() { theirs.advance() } else { ours.advance() };
            obstacle.corners.push(Corner { at, normal });
        }
    }

    /// With `raw` metres more all round.
    #[inline]
    #[must_use]
    pub fn grown(mut self, raw: u32) -> Self {
        self.radius += i64::from(raw);
        self
    }

    /// The start and end of each face. A lone vertex has none.
    #[inline]
    pub(super) fn faces(&self) -> impl Iterator<Item = (&Corner, &Corner)> {
        let count = self.corners.len();
        (0..if count > 1 { count } else { 0 }).map(move |i| (&self.corners[i], &self.corners[after(i, count)]))
    }

    fn nearest_feature(&self) -> Feature {
        let faces = self.faces().map(|(start, end)| (height_above(start, end), start, end));
        let highest = faces.max_by_key(|&(height, start, _)| (height, start.normal[1], start.normal[0].abs()));
        if let Some((height, start, end)) = highest {
            let tangent = left_of(start.normal);
            let beside = along(tangent, start.at) <= 0 && along(tangent, end.at) >= 0;
            if beside || (height < 0 && self.corners.len() > 2 && self.surrounds_origin(0)) {
                return Feature::Face(start.normal, height);
            }
        }
        let vertices = self.corners.iter().map(|corner| corner.at);
        Feature::Vertex(vertices.min_by_key(|&at| (dot(at, at), at[1], at[0].abs())).unwrap_or_default())
    }

    /// Whether the origin is on the inner side of every face of the core, by at least `least` (0 or 1).
    fn surrounds_origin(&self, least: i128) -> bool {
        self.faces().all(|(start, end)| start.at == end.at || cross(start.at, end.at) >= least)
    }

    /// Whether the two overlap. With `touching`, it is enough that their surfaces meet.
    pub fn overlaps(&self, touching: bool) -> bool {
        let slack = i64::from(touching);
        match (self.radius, &self.corners[..]) {
            (0, [a, b]) => touching && cross(a.at, b.at) == 0 && dot(a.at, b.at) <= 0,
            (0, [_, _, _, ..]) => self.surrounds_origin((1 - slack).into()) && self.spans_origin(),
            _ => match self.nearest_feature() {
                Feature::Face(_, height) => height < (self.radius << 30) + slack,
                Feature::Vertex(at) => dot(at, at) < i128::from(self.radius).pow(2) + i128::from(slack),
            },
        }
    }

    /// Whether the core's box holds the origin, which settles it for a core that rounding flattened into a line.
    fn spans_origin(&self) -> bool {
        let reaches = |axis: usize, sign: i64| self.corners.iter().any(|corner| corner.at[axis] * sign >= 0);
        (0..2).all(|axis| reaches(axis, 1) && reaches(axis, -1))
    }

    /// The Q30 direction from the solid to the mover, and the Q46 gap along it: their distance, or if they overlap,
    /// minus the shortest move that parts them. Shapes with the same centre part upwards.
    pub fn separation(&self) -> ([i32; 2], i64) {
        let (normal, distance) = match self.nearest_feature() {
            Feature::Face(normal, height) => (normal, height),
            Feature::Vertex(at) => {
                let normal = UnitVec2::normalize(at.map(|k| -k)).unwrap_or(UnitVec2::Y).raw();
                (normal, -along(normal, at))
            }
        };
        (normal, distance - (self.radius << 30))
    }
}
