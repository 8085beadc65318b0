//! Which bodies the arcade stage can take, and the little that it reads of each.

use super::model::Model;
use crate::{Filter, Response, geom::tolerance::SLOP};

/// 256 m, so that the offset between two units that are near each other is small.
const MAX_REACH: u32 = 1 << 24;

/// A unit is a dynamic arcade body with one solid collider, that is no bullet. This fits half a cache line.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub filter: Filter,
    /// Raw kilograms.
    pub mass: u32,
    /// As the model's. It is a disc's radius.
    pub thickness: i32,
    /// Its collider is a circle around its centre.
    pub is_disc: bool,
    /// As the model's, whose other lines are then not read.
    pub falls_plainly: bool,
    pub can_sleep: bool,
}

impl Unit {
    pub fn of(model: &Model) -> Option<Self> {
        let (properties, mass, collider) = (&model.properties, model.mass?, model.colliders.get(0)?);
        let solid =
            collider.enabled && !collider.sensor && collider.one_way.is_none() && !collider.shape.is_one_sided();
        let sized = model.thickness >= 2 * SLOP as u32 && model.reach < MAX_REACH;
        let plain = model.colliders.len() == 1 && !properties.bullet;
        (properties.response == Response::Arcade && plain && solid && sized).then(|| Self {
            filter: collider.filter,
            mass: mass.raw(),
            thickness: model.thickness as i32,
            is_disc: collider.shape.vertices().eq([model.pivot]),
            falls_plainly: model.falls_plainly,
            can_sleep: properties.can_sleep,
        })
    }
}
