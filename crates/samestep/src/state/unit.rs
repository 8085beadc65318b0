//! Which bodies the arcade stage can take, and the little that it reads of each.

use super::model::Model;
use crate::{Filter, Response, geom::tolerance::SLOP};
use alloc::sync::Arc;
use core::ops::Deref;

/// 256 m, so that the offset between two units that are near each other is small.
const MAX_REACH: u32 = 1 << 24;

/// The bits of a role. A body with none is left to the rigid stages.
pub mod role {
    pub const UNIT: u8 = 1;
    /// Within a tick: the rigid stages move it first.
    pub const LENT: u8 = 1 << 1;
    /// Its collider is no circle around its centre.
    pub const SHAPED: u8 = 1 << 2;
    pub const CAN_SLEEP: u8 = 1 << 3;
    /// Its filter is not the default.
    pub const OWN_FILTER: u8 = 1 << 4;
    /// It has damping, or other gravity than the world's.
    pub const OWN_FALL: u8 = 1 << 5;
}

/// A unit is a dynamic arcade body with one solid collider, that is no bullet. For any other, this is all zeros.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unit {
    /// Raw kilograms.
    pub mass: u32,
    thickness_and_role: u32,
}

impl Unit {
    fn of(model: &Model) -> Option<Self> {
        let (properties, mass, collider) = (&model.properties, model.mass?, model.colliders.get(0)?);
        let solid =
            collider.enabled && !collider.sensor && collider.one_way.is_none() && !collider.shape.is_one_sided();
        let sized = model.thickness >= 2 * SLOP as u32 && model.reach < MAX_REACH;
        let plain = model.colliders.len() == 1 && !properties.bullet;
        (properties.response == Response::Arcade && plain && solid && sized).then(|| {
            let role = role::UNIT
                | (role::SHAPED * u8::from(!collider.shape.vertices().eq([model.pivot])))
                | (role::CAN_SLEEP * u8::from(properties.can_sleep))
                | (role::OWN_FILTER * u8::from(collider.filter != Filter::default()))
                | (role::OWN_FALL * u8::from(!model.falls_plainly || model.is_damped()));
            Self { mass: mass.raw(), thickness_and_role: model.thickness << 8 | u32::from(role) }
        })
    }

    #[inline]
    pub fn role(self) -> u8 {
        self.thickness_and_role as u8
    }

    /// The mass, and the thickness above the role's byte.
    #[inline]
    pub fn raw(self) -> [i32; 2] {
        [self.mass as i32, self.thickness_and_role as i32]
    }

    /// As the model's. It is a disc's radius.
    #[inline]
    pub fn thickness(self) -> i32 {
        (self.thickness_and_role >> 8) as i32
    }
}

/// A body's hold on its model. In a crowd of many sizes, reading the model itself would miss the cache each time.
#[derive(Clone, Debug)]
pub struct HeldModel {
    shared: Arc<Model>,
    unit: Unit,
}

impl HeldModel {
    #[inline]
    pub fn unit(&self) -> Unit {
        self.unit
    }
}

impl From<Arc<Model>> for HeldModel {
    #[inline]
    fn from(shared: Arc<Model>) -> Self {
        Self { unit: Unit::of(&shared).unwrap_or_default(), shared }
    }
}

impl Deref for HeldModel {
    type Target = Arc<Model>;

    #[inline]
    fn deref(&self) -> &Arc<Model> {
        &self.shared
    }
}
