//! Shapes placed in the world.

use crate::{Aabb, MAX_VERTICES, Shape, tolerance::MARGIN};
use arrayvec::ArrayVec;
use samestep_math::{
    Angle, GeometryPoint, Position, RawVec2, Rotation,
    lanes::{Fx, Lanes, ONE_LANE, Row, Vec2},
};

/// Where a body's frame is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transform {
    /// The world position of `pivot`.
    pub position: Position,
    /// How the frame is turned.
    pub rotation: Rotation,
    /// The point of the frame that it turns about: a dynamic body's centre of mass.
    pub pivot: RawVec2,
}

impl Transform {
    /// A frame whose origin is at `position`.
    pub fn new(position: Position, angle: Angle) -> Self {
        Self { position, rotation: angle.rotation(), pivot: RawVec2::ZERO }
    }

    /// The world position of a point of the frame.
    pub fn apply(&self, local: RawVec2) -> GeometryPoint {
        let ([x, y], [dx, dy]) = (self.position.raw(), self.rotation.rotate(local - self.pivot).raw());
        GeometryPoint::from_raw([x.saturating_add(dx), y.saturating_add(dy)])
    }

    /// The raw position, cosine and sine.
    #[inline]
    pub fn row(&self) -> Row {
        let ([x, y], [cos, sin]) = (self.position.raw(), self.rotation.raw());
        [x, y, cos, sin]
    }
}

/// A [`Shape`] placed in the world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hull {
    rows: ArrayVec<Row, MAX_VERTICES>,
    radius: i32,
}

/// A placed shape whose rows are stored elsewhere.
#[derive(Clone, Copy, Debug)]
pub struct HullRef<'a> {
    /// As [`Shape::rows`], in world coordinates.
    pub rows: &'a [Row],
    /// Raw metres.
    pub radius: i32,
}

#[inline(always)]
fn place_row<L: Lanes>(lanes: L, [x, y, nx, ny]: [L::Int; 4], [px, py, cos, sin]: [L::Int; 4]) -> [L::Int; 4] {
    let turn = Vec2::from_raw(lanes, cos, sin);
    let vertex = Vec2::<L, 16>::from_raw(lanes, x, y).rotated(turn) + Vec2::from_raw(lanes, px, py);
    let normal = Vec2::<L, 30>::from_raw(lanes, nx, ny).rotated(turn);
    [vertex.x.raw, vertex.y.raw, normal.x.raw, normal.y.raw]
}

impl Hull {
    /// Places `shape`, which must lie within 16,384 m of the transform's pivot.
    pub fn new(shape: &Shape, transform: &Transform) -> Self {
        let ([pivot_x, pivot_y], pose) = (transform.pivot.raw(), transform.row().map(|value| [value]));
        let place = |&[x, y, nx, ny]: &Row| {
            let local = [[x.wrapping_sub(pivot_x)], [y.wrapping_sub(pivot_y)], [nx], [ny]];
            place_row(ONE_LANE, local, pose).map(|[value]| value)
        };
        Self { rows: shape.rows().iter().map(place).collect(), radius: shape.radius().raw() as i32 }
    }

    /// From up to six rows, as in [`HullRef`], and a raw radius.
    #[inline]
    pub fn from_rows(rows: impl IntoIterator<Item = Row>, radius: i32) -> Self {
        Self { rows: rows.into_iter().collect(), radius }
    }

    /// The same hull moved by a raw vector, up to the edge of the number range.
    #[inline]
    #[must_use]
    pub fn moved(&self, [dx, dy]: [i32; 2]) -> Self {
        let rows = self.rows.iter().map(|&[x, y, nx, ny]| [x.saturating_add(dx), y.saturating_add(dy), nx, ny]);
        Self::from_rows(rows, self.radius)
    }

    /// Borrows it, as the functions on hulls take it.
    #[inline]
    pub fn view(&self) -> HullRef<'_> {
        HullRef { rows: &self.rows, radius: self.radius }
    }
}

/// The Q46 height of a raw point along a Q30 direction. Differences of heights do not depend on the origin.
#[inline]
pub fn height(direction: [i32; 2], point: &[i32]) -> i64 {
    i64::from(direction[0]) * i64::from(point[0]) + i64::from(direction[1]) * i64::from(point[1])
}

impl HullRef<'_> {
    /// The least box around it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.rows.iter().fold(Aabb::EMPTY, |bounds, row| bounds.union(Aabb::point([row[0], row[1]]))).grown(self.radius)
    }

    /// The Q30 outward normal of a face.
    #[inline]
    pub fn normal(&self, face: usize) -> [i32; 2] {
        [self.rows[face][2], self.rows[face][3]]
    }

    /// The Q46 height of its highest point along a Q30 direction.
    #[inline]
    pub fn support(&self, direction: [i32; 2]) -> i64 {
        self.rows.iter().map(|row| height(direction, row)).max().unwrap_or(0) + (i64::from(self.radius) << 30)
    }

    /// Whether the mean of its vertices lies on the outer side of a face of `other`.
    pub fn is_in_front_of(&self, other: HullRef, face: usize) -> bool {
        let normal = other.normal(face);
        let level = other.support(normal) - (i64::from(other.radius) << 30);
        self.rows.iter().map(|row| i128::from(height(normal, row) - level)).sum::<i128>() > 0
    }
}

/// Places many shapes at once, as [`Hull::new`] does.
///
/// Job `i` is 8 times its first row in `local` (relative to the pivot) plus its number of rows; then its first row in
/// `placed`, its radius and its index in `poses`. `bounds[i]` gets its box, grown by half of [`MARGIN`]. `placed` starts
/// at the first job's row. The jobs are done in the given `order`, or in their own if that is empty.
#[inline(always)]
pub fn place_hulls<L: Lanes>(
    lanes: L,
    (jobs, order): (&[Row], &[i32]),
    (local, poses): (&[Row], &[Row]),
    (placed, bounds): (&mut [Row], &mut [Row]),
) {
    for at in (0..jobs.len()).step_by(L::WIDTH) {
        let which = &Fx::<L, 0>::counting(lanes, at).min(Fx::splat(lanes, jobs.len() as i32 - 1)).to_array();
        let which = order.get(at..).filter(|rest| !rest.is_empty()).unwrap_or(which);
        let [source, to, radius, pose] = lanes.gather(jobs, which);
        let (source, radius) = (Fx::<L, 0>::new(lanes, source), Fx::new(lanes, radius));
        let to = Fx::new(lanes, to) - source.of(jobs[0][1]);
        let (from, count) = (source.shifted_down(3), source & source.of(7));
        let pose = Fx::new(lanes, pose).gather(poses);
        let (mut low, mut high) = (Vec2::<L, 16>::splat(lanes, [i32::MAX; 2]), Vec2::splat(lanes, [i32::MIN; 2]));
        let mut k = 0;
        while count.above(k).any() {
            let step = count.of(k).min(count - count.of(1));
            let row = place_row(lanes, (from + step).gather(local), pose);
            (to + step).scatter(row, placed);
            let vertex = Vec2::from_raw(lanes, row[0], row[1]);
            low = Vec2::new(low.x.min(vertex.x), low.y.min(vertex.y));
            high = Vec2::new(high.x.max(vertex.x), high.y.max(vertex.y));
            k += 1;
        }
        let (rim, margin) = (Vec2::new(radius, radius), Vec2::splat(lanes, [MARGIN / 2; 2]));
        let edge = i32::MAX - MARGIN;
        let (low, high) = ((low - rim).capped(edge) - margin, (high + rim).capped(edge) + margin);
        lanes.scatter([low.x.raw, low.y.raw, high.x.raw, high.y.raw], bounds, which);
    }
}
