//! Explosions.

use crate::{
    BodyId, BodyKind, Fraction, GeometryPoint, ImpulseMagnitude, Length, Nearest, World,
    geom::{probe::Disc, tolerance::MARGIN},
    round,
};
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// A push away from a point, for [`World::blast`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Blast {
    /// Where it goes off.
    pub centre: GeometryPoint,
    /// How far it reaches.
    pub radius: Length,
    /// What each body gets at full strength.
    pub impulse: ImpulseMagnitude,
    /// It has its full strength this far out, and then fades evenly to nothing at the radius. 0 by default.
    pub core: Length,
    /// The layers that it pushes: all by default.
    pub mask: u32,
    /// Whether static and kinematic colliders shelter a body, when they hide its nearest point and its centre of mass.
    /// Off by default.
    pub sheltered: bool,
}

impl Blast {
    /// A blast that fades from its centre to its radius.
    pub fn new(centre: GeometryPoint, radius: Length, impulse: ImpulseMagnitude) -> Self {
        Self { centre, radius, impulse, core: Length::ZERO, mask: u32::MAX, sheltered: false }
    }

    /// At a raw distance below the radius.
    fn strength(&self, distance: i64) -> Fraction {
        let (radius, core) = (i64::from(self.radius.raw()), i64::from(self.core.raw()));
        if distance <= core {
            return Fraction::ONE;
        }
        Fraction::from_raw(round::div((radius - distance) << 30, radius - core) as u32)
    }

    /// The nearest point of each dynamic body in reach, with its raw distance, in id order.
    fn targets(&self, world: &World) -> Vec<(i64, Nearest)> {
        let (mut found, centre) = (Vec::new(), self.centre.raw());
        let query = world.query().kinds(&[BodyKind::Dynamic]).mask(self.mask);
        query.search(Disc::new(centre, self.radius.raw()), |_, proxy, hull| {
            found.push(Nearest::new(centre, proxy, hull))
        });
        let walls = world.query().kinds(&[BodyKind::Static, BodyKind::Kinematic]);
        let is_exposed = |distance: i64, nearest: &Nearest| {
            // Stopping short, and trying its middle too, keeps the floor from sheltering what rests on it.
            let short = Length::from_raw((distance - i64::from(MARGIN)).max(0) as u32);
            let middle = world.body(nearest.body).map(|body| GeometryPoint::from(body.centre_of_mass()) - self.centre);
            [-nearest.normal * short].into_iter().chain(middle).any(|way| walls.ray(self.centre, way).is_none())
        };
        found.retain(|(distance, nearest)| {
            *distance < i64::from(self.radius.raw()) && (!self.sheltered || is_exposed(*distance, nearest))
        });
        found.sort_unstable_by_key(|&(distance, nearest)| (nearest.body, distance, nearest.collider));
        found.dedup_by_key(|(_, nearest)| nearest.body);
        found
    }
}

impl World {
    /// Gives each dynamic body in reach one impulse, at its nearest point and away from the centre. A body that holds
    /// the centre is pushed through its centre of mass.
    ///
    /// Returns those bodies in id order, each with the blast's strength there, from which a game can deal damage.
    pub fn blast(&mut self, blast: Blast) -> Vec<(BodyId, Fraction)> {
        let push = |world: &mut Self, (distance, nearest): (i64, Nearest)| {
            let (strength, middle) =
                (blast.strength(distance), GeometryPoint::from(world.body(nearest.body)?.centre_of_mass()));
            let (way, point) = match distance {
                0.. => (Some(-nearest.normal), nearest.point),
                _ => ((middle - blast.centre).normalize(), middle),
            };
            if let Some(way) = way {
                world.apply_impulse_at(nearest.body, way * (blast.impulse * strength), point).ok()?;
            }
            Some((nearest.body, strength))
        };
        blast.targets(self).into_iter().filter_map(|target| push(self, target)).collect()
    }
}
