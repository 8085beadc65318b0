//! Which parts of a collider's surface are really there: not those at a seam, or on the open side of a platform.

use crate::{
    Aabb, World,
    geom::{
        HullRef, Manifold, height,
        seam::{self, Spot},
        tolerance::SEAM,
    },
    state::proxy::Proxy,
    tick::one_way_direction,
};

/// A set of placed colliders.
pub trait Scenery {
    fn world(&self) -> &World;

    /// Visits at least the colliders whose boxes overlap `area`.
    fn each(&self, area: Aabb, visit: &mut dyn FnMut(&Proxy, HullRef));
}

impl Scenery for super::Query<'_> {
    fn world(&self) -> &World {
        self.world
    }

    fn each(&self, area: Aabb, visit: &mut dyn FnMut(&Proxy, HullRef)) {
        self.search(area, |_, proxy, hull| visit(proxy, hull));
    }
}

/// One collider, among its neighbours.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub scenery: &'a dyn Scenery,
    pub proxy: &'a Proxy,
    pub hull: HullRef<'a>,
}

impl Solid<'_> {
    /// Whether it can be passed through from some side.
    pub fn is_directed(&self) -> bool {
        self.proxy.is(Proxy::ONE_WAY | Proxy::ONE_SIDED)
    }

    /// The number of its farthest vertex along `normal`, unless a whole face is farthest.
    pub fn corner_towards(&self, normal: [i32; 2]) -> Option<usize> {
        let rows = self.hull.rows;
        let is_face = (0..rows.len()).any(|face| self.hull.normal(face) == normal);
        (0..rows.len()).filter(|_| !is_face).max_by_key(|&i| (height(normal, &rows[i]), rows[i][1]))
    }

    /// The raw place of a vertex.
    pub fn vertex(&self, corner: usize) -> [i32; 2] {
        [self.hull.rows[corner][0], self.hull.rows[corner][1]]
    }

    /// The normals of the two faces that meet at a vertex.
    pub fn faces_at(&self, corner: usize) -> [[i32; 2]; 2] {
        [corner, corner.checked_sub(1).unwrap_or(self.hull.rows.len() - 1)].map(|face| self.hull.normal(face))
    }

    /// Whether a neighbour [hides](seam::hides) a spot of it from a mover, or from any in front of the neighbour.
    fn is_hidden(&self, spot: Spot, mover: Option<HullRef>) -> bool {
        let (ours, area, mut hidden) = (self.proxy, Aabb::point(spot.point).grown(SEAM), false);
        self.scenery.each(area, &mut |other, hull| {
            hidden |= other.key() != ours.key()
                && !other.is(Proxy::SENSOR)
                && (other.body == ours.body || !other.is(Proxy::DYNAMIC))
                && (ours.is(Proxy::ONE_WAY) || !other.is(Proxy::ONE_WAY))
                && hull.bounds().overlaps(area)
                && seam::hides(hull, spot)
                && mover.is_none_or(|mover| other.faces(hull, mover));
        });
        hidden
    }

    /// Whether a neighbour hides one of its vertices, seen from along `normal`.
    pub fn is_corner_hidden(&self, corner: usize, normal: [i32; 2], mover: Option<HullRef>) -> bool {
        self.is_hidden(Spot { point: self.vertex(corner), normal, on_face: false }, mover)
    }

    /// Whether `normal` comes from a corner that lies within a seam.
    pub fn is_ghost(&self, normal: [i32; 2], mover: Option<HullRef>) -> bool {
        self.hull.radius == 0 && self.corner_towards(normal).is_some_and(|at| self.is_corner_hidden(at, normal, mover))
    }

    /// Whether it stops what comes from outside and meets it with `normal`.
    #[inline]
    pub fn stops(&self, normal: [i32; 2]) -> bool {
        // A millionth allows for the rounding of a normal that runs along an edge.
        let in_front = || !self.proxy.is(Proxy::ONE_SIDED) || height(self.hull.normal(1), &normal) > 1 << 40;
        let direction = || one_way_direction(&self.scenery.world().state, self.proxy);
        !self.is_directed()
            || in_front() && direction().is_none_or(|way| seam::is_with(normal, way)) && !self.is_ghost(normal, None)
    }

    /// Its contact with `other` as the tick would see it, given their ordinary `manifold`.
    pub fn mend(&self, manifold: Manifold, other: HullRef) -> Manifold {
        let hidden = |spot| self.is_hidden(spot, Some(other));
        let mended = seam::mend(manifold, (self.hull, self.proxy.is(Proxy::ONE_SIDED)), other, hidden);
        match one_way_direction(&self.scenery.world().state, self.proxy) {
            Some(direction) if !mended.is_empty() => seam::from_one_way(mended, self.hull, direction, other),
            _ => mended,
        }
    }
}
