//! Ray casts and shape casts.

use super::{Filled, Query, fill::Least, surface::Solid};
use crate::{
    Aabb, Angle, BodyId, Fraction, GeometryPoint, Position, RawVec2, Shape, Transform, UnitVec2,
    geom::{
        Hull, HullRef,
        cast::{Entry, Obstacle, Path, touch_point},
        probe::Beam,
        tolerance::SEAM,
    },
};
use alloc::vec::Vec;

/// A point or a shape, and the straight way that it goes.
///
/// One-way colliders and one-sided edges stop it only from their solid side, and not if it starts inside them.
#[derive(Clone, Debug)]
pub struct Cast {
    origin: [i32; 2],
    /// `None` for a ray.
    hull: Option<Hull>,
    path: Path,
}

/// Where a [`Cast`] meets a collider.
///
/// Hits are ordered by distance. Of two as far away, a face comes before a corner, then the normal that points higher,
/// then the steeper one, then the lower body id and collider index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CastHit {
    /// The body that it meets.
    pub body: BodyId,
    /// The collider's index on that body.
    pub collider: u32,
    /// On the collider's surface; for a ray, never inside it. For a ray that starts inside, its origin.
    pub point: GeometryPoint,
    /// Out of the collider. For a cast that starts inside, the shortest way out.
    pub normal: UnitVec2,
    /// How much of the travel is done. It is rounded down.
    pub fraction: Fraction,
    /// Whether they overlap from the start. The fraction is then 0.
    pub starts_inside: bool,
    /// Twice the Q32 time, plus 1 at a corner; -1 from inside.
    order: i64,
}

/// A placeholder, to fill a slice with before [`Query::cast_into`].
impl Default for CastHit {
    fn default() -> Self {
        let (point, normal, fraction) = (GeometryPoint::ZERO, UnitVec2::Y, Fraction::ZERO);
        Self { body: BodyId(0), collider: 0, point, normal, fraction, starts_inside: false, order: 0 }
    }
}

impl CastHit {
    fn key(&self) -> (i64, i32, i32, BodyId, u32) {
        let [x, y] = self.normal.raw();
        (self.order, -y, -x.abs(), self.body, self.collider)
    }

    fn time(&self) -> i64 {
        self.order.max(0) >> 1
    }
}

impl Cast {
    /// A point that goes from `origin` by `travel`. It hits whatever it touches, except a surface that it starts on and
    /// leaves.
    #[inline]
    pub fn ray(origin: GeometryPoint, travel: RawVec2) -> Self {
        Self { origin: origin.raw(), hull: None, path: Path::new(travel.raw()) }
    }

    /// A shape that goes from a pose by `travel`, without turning. It slides along what it only touches.
    pub fn shape(shape: &Shape, position: Position, angle: Angle, travel: RawVec2) -> Self {
        let hull = Some(Hull::new(shape, &Transform::new(position, angle)));
        Self { origin: position.raw(), hull, path: Path::new(travel.raw()) }
    }

    fn beam(&self) -> Beam {
        Beam::new(self.hull.as_ref().map_or(Aabb::point(self.origin), |hull| hull.view().bounds()), self.path)
    }

    /// The hit, but for its point.
    #[inline]
    fn meet(&self, solid: Solid) -> Option<CastHit> {
        let obstacle = match &self.hull {
            Some(hull) => Obstacle::between(hull.view(), solid.hull),
            None => Obstacle::for_point(self.origin, solid.hull),
        };
        let (order, normal) = match obstacle.entry(&self.path, self.hull.is_none())? {
            Entry::Inside => (!solid.is_directed()).then(|| (-1, obstacle.separation().0))?,
            Entry::At { time, normal, corner } => {
                solid.stops(normal).then_some((2 * time + i64::from(corner), normal))?
            }
        };
        Some(CastHit {
            body: solid.proxy.body,
            collider: solid.proxy.index,
            point: GeometryPoint::from_raw(self.origin),
            normal: UnitVec2::from_raw(normal),
            fraction: Fraction::from_raw((order.max(0) >> 3) as u32),
            starts_inside: order < 0,
            order,
        })
    }

    fn locate(&self, hit: CastHit, solid: HullRef) -> CastHit {
        let (done, normal) = (self.path.at(hit.time()), hit.normal.raw());
        let mut point = [0, 1].map(|axis| self.origin[axis].saturating_add(done[axis]));
        if let Some(hull) = &self.hull {
            point = touch_point(solid, hull.moved(done).view(), normal, point, SEAM);
        } else if !hit.starts_inside {
            // Rounding must not leave the point inside, or a ray that bounces from it would be caught.
            for _ in 0..SEAM {
                if !is_sunk(point, solid, normal) {
                    break;
                }
                point = [0, 1].map(|axis| point[axis].saturating_add(normal[axis].signum()));
            }
        }
        CastHit { point: GeometryPoint::from_raw(point), ..hit }
    }
}

/// Whether a point is inside `solid`; or, for a line, on it or behind the face with `normal`.
fn is_sunk(point: [i32; 2], solid: HullRef, normal: [i32; 2]) -> bool {
    match solid.rows {
        &[first, second] if solid.radius == 0 => {
            let (from, to) = if solid.normal(0) == normal { (first, second) } else { (second, first) };
            let seen = |end: [i32; 4]| [0, 1].map(|axis| i128::from(end[axis]) - i128::from(point[axis]));
            from[2..] == normal && seen(from)[0] * seen(to)[1] >= seen(from)[1] * seen(to)[0]
        }
        _ => Obstacle::for_point(point, solid).overlaps(false),
    }
}

impl Query<'_> {
    /// The first hit of a [ray](Cast::ray).
    pub fn ray(&self, origin: GeometryPoint, travel: RawVec2) -> Option<CastHit> {
        self.cast(&Cast::ray(origin, travel))
    }

    /// The first hit.
    pub fn cast(&self, cast: &Cast) -> Option<CastHit> {
        let mut first = None::<CastHit>;
        self.search(cast.beam(), |beam, proxy, hull| {
            if let Some(hit) = cast.meet(Solid { scenery: self, proxy, hull })
                && first.is_none_or(|first| hit.key() < first.key())
            {
                beam.shorten(hit.time());
                first = Some(cast.locate(hit, hull));
            }
        });
        first
    }

    /// The hit on each collider along the way, in order.
    pub fn cast_all(&self, cast: &Cast) -> Vec<CastHit> {
        let mut hits = Vec::new();
        self.each_hit(cast, &mut |hit| hits.push(hit));
        hits.sort_unstable_by_key(CastHit::key);
        hits
    }

    /// As much of [`cast_all`](Self::cast_all) as fits in `hits`.
    pub fn cast_into(&self, cast: &Cast, hits: &mut [CastHit]) -> Filled {
        let mut least = Least::new(hits, CastHit::key);
        self.each_hit(cast, &mut |hit| least.offer(hit));
        least.finish()
    }

    fn each_hit(&self, cast: &Cast, found: &mut dyn FnMut(CastHit)) {
        self.search(cast.beam(), |_, proxy, hull| {
            if let Some(hit) = cast.meet(Solid { scenery: self, proxy, hull }) {
                found(cast.locate(hit, hull));
            }
        });
    }
}
