//! Shapes in their body's frame, and the rules that they must meet.

use crate::tolerance::MAX_REACH;
use alloc::{sync::Arc, vec::Vec};
use arrayvec::ArrayVec;
use samestep_math::{Angle, Length, RawVec2, UnitVec2, lanes::Row, round};

/// The most vertices of one shape. [`Shape::outline`] splits anything larger.
pub const MAX_VERTICES: usize = 6;

/// Why some points or sizes make no shape. Points are counted from 0, in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A circle or capsule had no radius.
    #[error("the radius must be above 0")]
    ZeroRadius,
    /// A rectangle had no width or no height.
    #[error("the width and height must be above 0")]
    ZeroSize,
    /// There were too few or too many points.
    #[error("{found} points were given, but this shape takes {least} to {most}")]
    PointCount {
        /// How many were given.
        found: usize,
        /// The fewest allowed.
        least: usize,
        /// The most allowed.
        most: usize,
    },
    /// Two points were the same.
    #[error("points {0} and {1} are the same")]
    Repeated(usize, usize),
    /// A point was in line with its two neighbours.
    #[error("point {0} is collinear with its neighbours")]
    Collinear(usize),
    /// The outline turned the wrong way at a point.
    #[error("the shape is concave at point {0}; an outline may be concave")]
    Concave(usize),
    /// The edges that start at these two points cross or touch.
    #[error("the edges from points {0} and {1} cross")]
    Crossing(usize, usize),
    /// Part of the shape was too far out.
    #[error("every point of a shape, offset and radius included, must lie less than 16384 m from its body's centre")]
    TooLarge,
    /// Only a sharp segment can be one-sided.
    #[error("a one-sided edge has two points and no radius")]
    NotAnEdge,
}

/// Each row is a vertex and the outward normal of the face that starts there. A point needs no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Core {
    Point([Row; 1]),
    Faces(Arc<[Row]>),
}

/// A convex core of one to six vertices, grown by a radius: a circle, capsule, segment or (rounded) polygon.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(into = "Parts", try_from = "Parts")]
pub struct Shape {
    core: Core,
    radius: i32,
    one_sided: bool,
}

/// Twice the signed area of a triangle of points within [`MAX_REACH`]: positive if it runs counter-clockwise.
pub(crate) fn turn(a: [i32; 2], b: [i32; 2], c: [i32; 2]) -> i64 {
    let from_a = |p: [i32; 2]| [i64::from(p[0]) - i64::from(a[0]), i64::from(p[1]) - i64::from(a[1])];
    let (u, v) = (from_a(b), from_a(c));
    u[0] * v[1] - u[1] * v[0]
}

/// The squared raw distance from `centre` to `point`.
#[inline]
fn distance_squared(point: [i32; 2], centre: [i32; 2]) -> u64 {
    let along = |axis: usize| u64::from(point[axis].abs_diff(centre[axis])).pow(2);
    along(0).saturating_add(along(1))
}

pub(crate) fn check_reach(points: &[[i32; 2]], radius: u32) -> Result<(), ShapeError> {
    let room = (MAX_REACH as u64 - 1).checked_sub(radius.into());
    let fits = points.iter().all(|&point| room.is_some_and(|room| distance_squared(point, [0, 0]) <= room * room));
    if fits { Ok(()) } else { Err(ShapeError::TooLarge) }
}

/// The corner that follows `corner` among `count`, without the cost of a division.
#[inline]
pub(crate) fn after(corner: usize, count: usize) -> usize {
    if corner + 1 == count { 0 } else { corner + 1 }
}

/// Checks that three or more distinct points are strictly convex, and puts them counter-clockwise.
fn wind(points: &mut [[i32; 2]]) -> Result<(), ShapeError> {
    let n = points.len();
    let bend = |i: usize| turn(points[i.checked_sub(1).unwrap_or(n - 1)], points[i], points[after(i, n)]).signum();
    if let Some(i) = (0..n).find(|&i| bend(i) == 0) {
        return Err(ShapeError::Collinear(i));
    }
    let winding = (0..n).min_by_key(|&i| points[i]).map_or(1, bend);
    if let Some(i) = (0..n).find(|&i| bend(i) != winding) {
        return Err(ShapeError::Concave(i));
    }
    // A star, of five points or more, turns the same way at every one, but has points outside its edges.
    for i in (0..n).filter(|_| n >= 5) {
        if let Some(j) = (0..n).find(|&j| turn(points[i], points[after(i, n)], points[j]).signum() == -winding) {
            return Err(ShapeError::Crossing(i, j));
        }
    }
    if winding < 0 {
        points.reverse();
    }
    Ok(())
}

impl Shape {
    /// The smallest circle, as a placeholder.
    pub const SPECK: Self = Self { core: Core::Point([[0; 4]]), radius: 1, one_sided: false };

    /// A circle around the origin.
    pub fn circle(radius: Length) -> Result<Self, ShapeError> {
        Self::from_parts(&[RawVec2::ZERO], radius, false)
    }

    /// A box around the origin.
    pub fn rectangle(width: Length, height: Length) -> Result<Self, ShapeError> {
        let [x, y] = [width, height].map(|side| round::saturate(round::shift(side.raw().into(), 1)));
        if x == 0 || y == 0 {
            return Err(ShapeError::ZeroSize);
        }
        Self::convex(&[[-x, -y], [x, -y], [x, y], [-x, y]].map(RawVec2::from_raw))
    }

    /// All points within `radius` of the line from `a` to `b`.
    pub fn capsule(a: RawVec2, b: RawVec2, radius: Length) -> Result<Self, ShapeError> {
        if radius == Length::ZERO {
            return Err(ShapeError::ZeroRadius);
        }
        Self::from_parts(&[a, b], radius, false)
    }

    /// A line that is solid from both sides.
    pub fn segment(a: RawVec2, b: RawVec2) -> Result<Self, ShapeError> {
        Self::from_parts(&[a, b], Length::ZERO, false)
    }

    /// A line that is solid only from the left of the way from `a` to `b`: a floor runs left to right.
    pub fn edge(a: RawVec2, b: RawVec2) -> Result<Self, ShapeError> {
        Self::from_parts(&[a, b], Length::ZERO, true)
    }

    /// A convex polygon of three to six points, in either winding.
    pub fn convex(points: &[RawVec2]) -> Result<Self, ShapeError> {
        if !(3..=MAX_VERTICES).contains(&points.len()) {
            return Err(ShapeError::PointCount { found: points.len(), least: 3, most: MAX_VERTICES });
        }
        Self::from_parts(points, Length::ZERO, false)
    }

    /// The one-sided [edges](Self::edge) along `points`, and back to the first if `closed`.
    pub fn chain(points: &[RawVec2], closed: bool) -> Result<Vec<Self>, ShapeError> {
        let (n, least) = (points.len(), 2 + usize::from(closed));
        if n < least {
            return Err(ShapeError::PointCount { found: n, least, most: u32::MAX as usize });
        }
        let edge = |i: usize| {
            Self::edge(points[i], points[(i + 1) % n]).map_err(|error| match error {
                ShapeError::Repeated(..) => ShapeError::Repeated(i, (i + 1) % n),
                other => other,
            })
        };
        (0..n - usize::from(!closed)).map(edge).collect()
    }

    /// Any shape, from what [`vertices`](Self::vertices), [`radius`](Self::radius) and
    /// [`is_one_sided`](Self::is_one_sided) return.
    pub fn from_parts(vertices: &[RawVec2], radius: Length, one_sided: bool) -> Result<Self, ShapeError> {
        let n = vertices.len();
        if !(1..=MAX_VERTICES).contains(&n) {
            return Err(ShapeError::PointCount { found: n, least: 1, most: MAX_VERTICES });
        }
        if one_sided && (n != 2 || radius != Length::ZERO) {
            return Err(ShapeError::NotAnEdge);
        }
        let mut points: ArrayVec<_, MAX_VERTICES> = vertices.iter().map(|vertex| vertex.raw()).collect();
        check_reach(&points, radius.raw())?;
        for (j, point) in points.iter().enumerate() {
            if let Some(i) = points[..j].iter().position(|earlier| earlier == point) {
                return Err(ShapeError::Repeated(i, j));
            }
        }
        if n > 2 {
            wind(&mut points)?;
        }
        let row = |i: usize| {
            let ([x, y], [next_x, next_y]) = (points[i], points[after(i, n)]);
            let outward = [i64::from(next_y) - i64::from(y), i64::from(x) - i64::from(next_x)];
            let [nx, ny] = UnitVec2::normalize(outward).map_or([0, 0], UnitVec2::raw);
            [x, y, nx, ny]
        };
        let core = match n {
            1 if radius == Length::ZERO => return Err(ShapeError::ZeroRadius),
            1 => Core::Point([row(0)]),
            _ => Core::Faces((0..n).map(row).collect()),
        };
        Ok(Self { core, radius: radius.raw() as i32, one_sided })
    }

    /// The same core with `radius` added outside it, in place of its present radius.
    pub fn rounded(&self, radius: Length) -> Result<Self, ShapeError> {
        Self::from_parts(&self.vertices().collect::<ArrayVec<_, MAX_VERTICES>>(), radius, self.one_sided)
    }

    /// The shape turned by `angle` about the origin, then moved by `offset`.
    pub fn placed(&self, offset: RawVec2, angle: Angle) -> Result<Self, ShapeError> {
        let rotation = angle.rotation();
        let moved: ArrayVec<_, MAX_VERTICES> = self.vertices().map(|vertex| rotation.rotate(vertex) + offset).collect();
        Self::from_parts(&moved, self.radius(), self.one_sided)
    }

    /// The corners of the core, counter-clockwise.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = RawVec2> + Clone {
        self.rows().iter().map(|row| RawVec2::from_raw([row[0], row[1]]))
    }

    /// How far the surface lies outside the core.
    #[inline]
    pub fn radius(&self) -> Length {
        Length::from_raw(self.radius as u32)
    }

    /// Whether it is an [`edge`](Self::edge).
    #[inline]
    pub fn is_one_sided(&self) -> bool {
        self.one_sided
    }

    /// Each raw vertex, with the Q30 outward normal of the face from it to the next. A circle's normal is zero.
    #[inline]
    pub fn rows(&self) -> &[Row] {
        match &self.core {
            Core::Point(row) => row,
            Core::Faces(rows) => rows,
        }
    }

    /// The distance from `centre` to the farthest vertex, rounded up. The surface lies one radius farther.
    pub fn core_reach(&self, centre: RawVec2) -> Length {
        let farthest = self.vertices().map(|vertex| distance_squared(vertex.raw(), centre.raw())).max().unwrap_or(0);
        let farthest = farthest.checked_sub(1).map_or(0, |square| square.isqrt() + 1);
        Length::from_raw(u32::try_from(farthest).unwrap_or(u32::MAX))
    }

    /// How deep its middle lies, which is the mean of its vertices. For a box, half its least width; for a triangle, a third.
    pub fn inner_radius(&self) -> Length {
        let rows = self.rows();
        let depth = |face: &Row| {
            let along = |row: &Row| crate::height([face[2], face[3]], row);
            let heights = rows.iter().map(along);
            let top = heights.clone().max().unwrap_or(0);
            // In eighths, so that six depths of up to 2⁶¹ add up within 64 bits.
            heights.map(|height| (top - height) >> 3).sum::<i64>() / rows.len() as i64
        };
        Length::from_raw((round::shift(rows.iter().map(depth).min().unwrap_or(0), 27) + i64::from(self.radius)) as u32)
    }
}

/// What is stored of a shape. Reading it back checks it again.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Shape", deny_unknown_fields)]
struct Parts {
    vertices: ArrayVec<RawVec2, MAX_VERTICES>,
    radius: Length,
    one_sided: bool,
}

impl From<Shape> for Parts {
    fn from(shape: Shape) -> Self {
        Self { vertices: shape.vertices().collect(), radius: shape.radius(), one_sided: shape.one_sided }
    }
}

impl TryFrom<Parts> for Shape {
    type Error = ShapeError;

    fn try_from(parts: Parts) -> Result<Self, ShapeError> {
        Self::from_parts(&parts.vertices, parts.radius, parts.one_sided)
    }
}
