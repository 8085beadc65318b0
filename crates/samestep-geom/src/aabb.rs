//! Axis-aligned boxes.

use samestep_math::{GeometryPoint, lanes::Row};

/// An axis-aligned box that includes its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Aabb(Row);

impl Aabb {
    /// Holds no point, and is the identity of [`union`](Self::union).
    pub const EMPTY: Self = Self([i32::MAX, i32::MAX, i32::MIN, i32::MIN]);

    /// The box between two opposite corners, given in either order.
    pub fn new(a: GeometryPoint, b: GeometryPoint) -> Self {
        Self::point(a.raw()).union(Self::point(b.raw()))
    }

    /// The box of one raw point.
    #[inline]
    pub const fn point([x, y]: [i32; 2]) -> Self {
        Self([x, y, x, y])
    }

    /// From raw left, bottom, right and top.
    #[inline]
    pub const fn from_raw(raw: Row) -> Self {
        Self(raw)
    }

    /// Raw left, bottom, right and top.
    #[inline]
    pub const fn raw(self) -> Row {
        self.0
    }

    /// The lower left corner.
    pub fn min(self) -> GeometryPoint {
        GeometryPoint::from_raw([self.0[0], self.0[1]])
    }

    /// The upper right corner.
    pub fn max(self) -> GeometryPoint {
        GeometryPoint::from_raw([self.0[2], self.0[3]])
    }

    /// The least box that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }

    /// Whether they share a point.
    #[inline]
    pub fn overlaps(self, Self(b): Self) -> bool {
        let a = self.0;
        (a[0] <= b[2]) & (a[1] <= b[3]) & (b[0] <= a[2]) & (b[1] <= a[3])
    }

    /// Whether it holds all of the other.
    #[inline]
    pub fn contains(self, Self(b): Self) -> bool {
        let a = self.0;
        (a[0] <= b[0]) & (a[1] <= b[1]) & (b[2] <= a[2]) & (b[3] <= a[3])
    }

    /// Moved out by `raw` on every side, up to the edge of the number range.
    #[inline]
    #[must_use]
    pub fn grown(self, raw: i32) -> Self {
        let [left, bottom, right, top] = self.0;
        Self([left.saturating_sub(raw), bottom.saturating_sub(raw), right.saturating_add(raw), top.saturating_add(raw)])
    }

    /// All that it covers while moving by the raw vector `by`.
    #[inline]
    #[must_use]
    pub fn swept(self, by: [i32; 2]) -> Self {
        self.union(Self(core::array::from_fn(|side| self.0[side].saturating_add(by[side % 2]))))
    }

    /// Raw width and height.
    #[inline]
    pub fn size(self) -> [i64; 2] {
        [0, 1].map(|axis| i64::from(self.0[axis + 2]) - i64::from(self.0[axis]))
    }

    /// Twice the raw centre, which is exact.
    #[inline]
    pub fn doubled_centre(self) -> [i64; 2] {
        [0, 1].map(|axis| i64::from(self.0[axis + 2]) + i64::from(self.0[axis]))
    }
}
