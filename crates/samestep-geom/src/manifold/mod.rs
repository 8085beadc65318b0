//! Contact points between two hulls.
//!
//! The separating-axis test picks a reference face, and the other hull's most opposed edge is clipped to it. Rounded
//! hulls whose nearest features are two vertices get one point between those instead.

mod clip;
mod faces;

use crate::{HullRef, MAX_VERTICES};
use faces::{Facing, Side};
use samestep_math::{
    lanes::{Fx, Lanes, ONE_LANE, Plain, Row, Vec2},
    round,
};

/// Up to two contact points, in raw units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Manifold {
    /// Q30, from the first hull to the second.
    pub normal: [i32; 2],
    /// Q16 distance between the surfaces at each point: negative where they overlap. One point is given twice.
    pub gaps: [i32; 2],
    /// Q16 world points, midway between the surfaces.
    pub points: [[i32; 2]; 2],
    /// How many points there are, and which features made them.
    pub features: Features,
}

/// The number of points of a manifold, and an id for each that lasts while the same two vertices are its nearest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features(pub u16);

impl Features {
    /// The bits that hold the number of points.
    pub const COUNT: u16 = 3 << 12;

    /// 0, 1 or 2.
    #[inline]
    pub fn count(self) -> usize {
        usize::from(self.0 >> 12)
    }

    /// The first hull's vertex times 8, plus the second's.
    #[inline]
    pub fn id(self, point: usize) -> u16 {
        self.0 >> (6 * point) & 63
    }
}

/// A manifold in each lane.
#[derive(Clone, Copy)]
pub struct Manifolds<L: Lanes> {
    normal: Vec2<L, 30>,
    gaps: [Fx<L, 16>; 2],
    points: [Vec2<L, 16>; 2],
    /// The bits of [`Features`].
    pub features: Fx<L, 0>,
}

impl<L: Lanes> Manifolds<L> {
    /// The normal with the gaps, and the points: the rows of [`Manifold::rows`].
    #[inline(always)]
    pub fn rows(&self) -> [[L::Int; 4]; 2] {
        let [p, q] = self.points;
        [
            [self.normal.x.raw, self.normal.y.raw, self.gaps[0].raw, self.gaps[1].raw],
            [p.x.raw, p.y.raw, q.x.raw, q.y.raw],
        ]
    }
}

/// The manifolds of one pair of hulls a lane. `a` and `b` are each hull's first row in `rows`, its number of rows
/// and its radius. `fallback` gives the normal for circles with the same centre.
#[inline(always)]
pub fn collide<L: Lanes>(
    lanes: L,
    rows: &[Row],
    [a, b]: [[L::Int; 3]; 2],
    fallback: impl FnOnce() -> Vec2<L, 30>,
) -> Manifolds<L> {
    let (a, b) = (Side::new(lanes, a), Side::new(lanes, b));
    if (a.count.above(1) | b.count.above(1)).any() {
        clip::contacts(&Facing::find(rows, a, b, None), fallback)
    } else {
        clip::circles(a.vertex(rows, a.count.of(0)).0, b.vertex(rows, b.count.of(0)).0, [a.radius, b.radius], fallback)
    }
}

/// Any overlap that is exactly symmetric must pick a side; up is the one that a mirror leaves alone.
fn up() -> Vec2<Plain<1>, 30> {
    Vec2::splat(ONE_LANE, [0, 1 << 30])
}

fn facing(a: HullRef, b: HullRef, face_of_a: Option<usize>) -> Facing<Plain<1>> {
    let mut rows = [[0; 4]; 2 * MAX_VERTICES];
    let mut side = |hull: HullRef, first: usize| {
        rows[first..][..hull.rows.len()].copy_from_slice(hull.rows);
        Side::new(ONE_LANE, [[first as i32], [hull.rows.len() as i32], [hull.radius]])
    };
    let (a, b) = (side(a, 0), side(b, MAX_VERTICES));
    Facing::find(&rows, a, b, face_of_a.map(|face| Fx::splat(ONE_LANE, face as i32)))
}

/// The direction from `a` to `b` along which they are farthest apart or overlap least, and the raw gap along it.
///
/// The gap never exceeds the distance. It equals it, unless two sharp corners are nearest.
pub fn separation(a: HullRef, b: HullRef) -> ([i32; 2], i64) {
    let normal = clip::contacts(&facing(a, b, None), up).normal.get();
    (normal, round::shift(-b.support(normal.map(|k| -k)) - a.support(normal), 30))
}

impl Manifold {
    /// The points at which `a` and `b` are within [`MARGIN`](crate::tolerance::MARGIN) of each other.
    pub fn between(a: HullRef, b: HullRef) -> Self {
        Self::from_lane(clip::contacts(&facing(a, b, None), up))
    }

    /// The points at which `b` is within [`MARGIN`](crate::tolerance::MARGIN) of one face of `a`, or behind it.
    pub fn against_face(a: HullRef, face: usize, b: HullRef) -> Self {
        Self::from_lane(clip::contacts(&facing(a, b, Some(face)), up))
    }

    fn from_lane(lane: Manifolds<Plain<1>>) -> Self {
        Self::from_rows(lane.rows().map(|row| row.map(|[value]| value)), Features(lane.features.get() as u16))
    }

    /// From the form that vectors are stored in.
    #[inline]
    pub fn from_rows([[nx, ny, gap, other_gap], [px, py, qx, qy]]: [Row; 2], features: Features) -> Self {
        Self { normal: [nx, ny], gaps: [gap, other_gap], points: [[px, py], [qx, qy]], features }
    }

    /// The normal with the gaps, and the points.
    #[inline]
    pub fn rows(&self) -> [Row; 2] {
        let [[px, py], [qx, qy]] = self.points;
        [[self.normal[0], self.normal[1], self.gaps[0], self.gaps[1]], [px, py, qx, qy]]
    }

    /// Whether it has no points.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.features.count() == 0
    }

    /// The least gap. Meaningless if it is empty.
    #[inline]
    pub fn gap(&self) -> i32 {
        self.gaps[0].min(self.gaps[1])
    }

    /// The same contact with the two hulls exchanged.
    #[must_use]
    pub fn flipped(self) -> Self {
        let ids = self.features.0;
        let features = Features(ids & !0o7777 | (ids & 0o0707) << 3 | (ids & 0o7070) >> 3);
        Self { normal: self.normal.map(|k| -k), features, ..self }
    }
}
