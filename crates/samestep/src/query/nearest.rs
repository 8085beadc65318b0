//! The nearest point of any collider.

use super::Query;
use crate::{
    BodyId, Distance, GeometryPoint, Length, UnitVec2,
    geom::{HullRef, cast::Obstacle, probe::Disc},
    round,
    state::proxy::Proxy,
};

/// The point of a collider's surface that is nearest to a given point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Nearest {
    /// The collider's body.
    pub body: BodyId,
    /// Its index on that body.
    pub collider: u32,
    /// On its surface.
    pub point: GeometryPoint,
    /// Out of it, there.
    pub normal: UnitVec2,
    /// How far away the given point is: negative if it is inside.
    pub distance: Distance,
}

impl Nearest {
    /// With its raw distance, which may be more than a [`Distance`] holds.
    pub(crate) fn new(from: [i32; 2], proxy: &Proxy, hull: HullRef) -> (i64, Self) {
        let (normal, gap) = Obstacle::for_point(from, hull).separation();
        let back = |axis: usize| round::shift_wide(i128::from(normal[axis]) * i128::from(gap), 60) as i64;
        let point = GeometryPoint::from_raw([0, 1].map(|axis| round::saturate(i64::from(from[axis]) - back(axis))));
        let (raw, normal) = (round::shift(gap, 30), UnitVec2::from_raw(normal));
        let distance = Distance::from_raw(round::saturate(raw));
        (raw, Self { body: proxy.body, collider: proxy.index, point, normal, distance })
    }
}

impl Query<'_> {
    /// The nearest point of any collider no farther than `within`; or, from inside, of the one that holds `point`
    /// deepest. Of colliders as near, it is the lowest body id and index.
    pub fn closest(&self, point: GeometryPoint, within: Length) -> Option<Nearest> {
        let key = |(distance, nearest): (i64, Nearest)| (distance, nearest.body, nearest.collider);
        let mut best = None;
        self.search(Disc::new(point.raw(), within.raw()), |disc, proxy, hull| {
            let found = Nearest::new(point.raw(), proxy, hull);
            if found.0 <= i64::from(within.raw()) && best.is_none_or(|best| key(found) < key(best)) {
                (*disc, best) = (Disc::new(point.raw(), found.0.max(0) as u32), Some(found));
            }
        });
        best.map(|(_, nearest)| nearest)
    }
}
