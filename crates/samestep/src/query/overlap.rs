//! Finding the colliders in a region.

use super::{Filled, Query, fill::Least};
use crate::{
    Aabb, Angle, BodyId, GeometryPoint, Length, Position, Shape, Transform, UnitVec2,
    geom::{
        Hull, HullRef,
        cast::Obstacle,
        probe::{Disc, Probe},
    },
};
use alloc::vec::Vec;

/// A part of the plane. It overlaps the colliders that reach into it, and not those that only touch it.
#[derive(Clone, Debug)]
pub struct Region(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Empty,
    /// A raw centre and radius. With no radius it is a point, which touching is enough for.
    Disc([i32; 2], u32),
    Hull(Hull),
}

/// A collider in a [`Region`]. Overlaps are ordered by body id, then index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Overlap {
    /// Its body.
    pub body: BodyId,
    /// Its index on that body.
    pub collider: u32,
}

impl Region {
    /// A point. Unlike the other regions it counts a collider's surface too, so it finds both tiles at a seam.
    pub fn point(point: GeometryPoint) -> Self {
        Self(Kind::Disc(point.raw(), 0))
    }

    /// A circle. With no radius it overlaps nothing.
    pub fn circle(centre: GeometryPoint, radius: Length) -> Self {
        Self(if radius == Length::ZERO { Kind::Empty } else { Kind::Disc(centre.raw(), radius.raw()) })
    }

    /// An axis-aligned box. With no width or no height it overlaps nothing.
    pub fn aabb(bounds: Aabb) -> Self {
        let [left, bottom, right, top] = bounds.raw();
        if left >= right || bottom >= top {
            return Self(Kind::Empty);
        }
        let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
        let normals = [UnitVec2::NEG_Y, UnitVec2::X, UnitVec2::Y, UnitVec2::NEG_X].map(UnitVec2::raw);
        Self(Kind::Hull(Hull::from_rows(corners.into_iter().zip(normals).map(|([x, y], [u, v])| [x, y, u, v]), 0)))
    }

    /// A shape at a pose.
    pub fn shape(shape: &Shape, position: Position, angle: Angle) -> Self {
        Self(Kind::Hull(Hull::new(shape, &Transform::new(position, angle))))
    }

    fn bounds(&self) -> Aabb {
        match self.0 {
            Kind::Empty => Aabb::EMPTY,
            Kind::Disc(centre, radius) => Disc::new(centre, radius).area(),
            Kind::Hull(ref hull) => hull.view().bounds(),
        }
    }

    fn overlaps(&self, solid: HullRef) -> bool {
        match self.0 {
            Kind::Empty => false,
            Kind::Disc(centre, radius) => Obstacle::for_point(centre, solid).grown(radius).overlaps(radius == 0),
            Kind::Hull(ref hull) => Obstacle::between(hull.view(), solid).overlaps(false),
        }
    }
}

impl Query<'_> {
    /// The colliders in a region, in order.
    pub fn overlaps(&self, region: &Region) -> Vec<Overlap> {
        let mut found = Vec::new();
        self.each_overlap(region, &mut |_, overlap| found.push(overlap));
        found.sort_unstable();
        found
    }

    /// As much of [`overlaps`](Self::overlaps) as fits in `found`.
    pub fn overlaps_into(&self, region: &Region, found: &mut [Overlap]) -> Filled {
        let mut least = Least::new(found, Overlap::clone);
        self.each_overlap(region, &mut |_, overlap| least.offer(overlap));
        least.finish()
    }

    /// Whether any collider is in a region.
    pub fn any_overlap(&self, region: &Region) -> bool {
        let mut any = false;
        self.each_overlap(region, &mut |area, _| (any, *area) = (true, Aabb::EMPTY));
        any
    }

    fn each_overlap(&self, region: &Region, found: &mut dyn FnMut(&mut Aabb, Overlap)) {
        self.search(region.bounds(), |area, proxy, hull| {
            if region.overlaps(hull) {
                found(area, Overlap { body: proxy.body, collider: proxy.index });
            }
        });
    }
}
