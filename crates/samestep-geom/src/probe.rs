//! What a search of a [`Tree`](crate::Tree) looks for. A probe narrows as better items are found.

use crate::{Aabb, cast::Path};

/// Ranks boxes, so that a search can try the best first and skip the rest.
pub trait Probe {
    /// Nothing outside this box matters.
    fn area(&self) -> Aabb;

    /// At most the rank of anything inside a box that overlaps the area.
    fn rank(&self, bounds: Aabb) -> u64;

    /// Only lower ranks matter. At most `u64::MAX - 7`.
    fn limit(&self) -> u64;

    /// Whether anything inside `bounds` may matter.
    #[inline]
    fn reaches(&self, bounds: Aabb) -> bool {
        self.area().overlaps(bounds) && self.rank(bounds) < self.limit()
    }
}

/// Everything that overlaps the box. Emptying the box ends the search.
impl Probe for Aabb {
    #[inline]
    fn area(&self) -> Aabb {
        *self
    }

    #[inline]
    fn rank(&self, _: Aabb) -> u64 {
        0
    }

    #[inline]
    fn limit(&self) -> u64 {
        u64::from(*self != Self::EMPTY)
    }
}

/// What a box passes through on a path, earliest first.
///
/// A rank is a time multiplied by the path's width and height, so ranking needs no division.
#[derive(Clone, Debug)]
pub struct Beam {
    start: Aabb,
    path: Path,
    /// Of the path: raw, and at least 1.
    extent: [i64; 2],
    area: Aabb,
    limit: u64,
}

impl Beam {
    /// From `start` along `path`.
    #[inline]
    pub fn new(start: Aabb, path: Path) -> Self {
        let extent = path.travel.map(|k| i64::from(k).abs().max(1));
        Self { start, path, extent, area: start.swept(path.travel), limit: !7 }
    }

    /// Gives up what lies after a Q32 time.
    #[inline]
    pub fn shorten(&mut self, time: i64) {
        self.limit = (((time + 1) as u128 * (self.extent[0] * self.extent[1]) as u128) >> 32) as u64 + 1;
        self.area = self.start.swept(self.path.at(time)).grown(1);
    }

    /// The ranks at which it enters and leaves the span of `bounds` along one axis.
    #[inline(always)]
    fn crossing(&self, bounds: Aabb, axis: usize) -> [i64; 2] {
        let gap = |theirs: usize, ours: usize| i64::from(bounds.raw()[theirs]) - i64::from(self.start.raw()[ours]);
        let (low, high) = (gap(axis, axis + 2), gap(axis + 2, axis));
        let (near, far) = if self.path.travel[axis] < 0 { (-high, -low) } else { (low, high) };
        [near.max(0) * self.extent[1 - axis], (far + 1).min(self.extent[axis]) * self.extent[1 - axis]]
    }
}

impl Probe for Beam {
    #[inline]
    fn area(&self) -> Aabb {
        self.area
    }

    #[inline(always)]
    fn rank(&self, bounds: Aabb) -> u64 {
        let (x, y) = (self.crossing(bounds, 0), self.crossing(bounds, 1));
        let (enters, leaves) = (x[0].max(y[0]), x[1].min(y[1]));
        if enters <= leaves { enters as u64 } else { u64::MAX }
    }

    #[inline]
    fn limit(&self) -> u64 {
        self.limit
    }
}

/// What lies within some distance of a point, nearest first. A rank is a quarter of a squared raw distance.
#[derive(Clone, Debug)]
pub struct Disc {
    centre: [i32; 2],
    radius: u32,
}

impl Disc {
    /// Around a raw point, with a raw radius.
    #[inline]
    pub fn new(centre: [i32; 2], radius: u32) -> Self {
        Self { centre, radius }
    }
}

impl Probe for Disc {
    #[inline]
    fn area(&self) -> Aabb {
        let [x, y] = self.centre;
        let (low, high) = ([x, y].map(|k| k.saturating_sub_unsigned(self.radius)), self.radius);
        Aabb::from_raw([low[0], low[1], x.saturating_add_unsigned(high), y.saturating_add_unsigned(high)])
    }

    #[inline]
    fn rank(&self, bounds: Aabb) -> u64 {
        let outside = |axis: usize| {
            let nearest = self.centre[axis].max(bounds.raw()[axis]).min(bounds.raw()[axis + 2]);
            u64::from(nearest.abs_diff(self.centre[axis])).pow(2) >> 2
        };
        outside(0) + outside(1)
    }

    #[inline]
    fn limit(&self) -> u64 {
        (u64::from(self.radius).pow(2) >> 2) + 1
    }
}
