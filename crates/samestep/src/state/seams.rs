//! Contacts with the exposed side of level geometry.

use super::{
    State,
    proxy::{Placed, Proxy},
};
use crate::{
    Aabb,
    geom::{
        HullRef, Manifold,
        seam::{self, Spot},
    },
};

impl State {
    /// The contact that a moving collider really makes with a fixed one, given their ordinary manifold from the fixed.
    pub fn exposed_contact(
        &self,
        manifold: Manifold,
        (solid, solid_hull): (&Proxy, HullRef),
        (moving, moving_hull): (&Proxy, HullRef),
    ) -> Manifold {
        seam::mend(manifold, (solid_hull, solid.is(Proxy::ONE_SIDED)), moving_hull, |spot| {
            self.index.fixed.any_overlapping(Aabb::point(spot.point), |_, other| {
                self.hides(other, spot, solid, (moving, moving_hull))
            })
        })
    }

    /// Whether another fixed collider hides a spot of a `solid` one from a `moving` one.
    #[inline]
    pub fn hides(&self, other: &Placed, spot: Spot, solid: &Proxy, (moving, moving_hull): (&Proxy, HullRef)) -> bool {
        other.proxy.key() != solid.key()
            && !other.proxy.is(Proxy::SENSOR | Proxy::ONE_WAY)
            && moving.meets(&other.proxy)
            && seam::hides(other.hull.view(), spot)
            && other.proxy.faces(other.hull.view(), moving_hull)
            && !self.is_excluded(other.proxy.body, moving.body)
    }
}
