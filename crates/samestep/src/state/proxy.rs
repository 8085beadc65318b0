//! Colliders as collision detection sees them.

use super::Body;
use crate::{
    Aabb, BodyId, BodyKind, Collider, Filter, Material, Mix, Properties, Response, Scalar, Speed, Transform,
    geom::{Hull, HullRef, tolerance::MARGIN},
};
use alloc::sync::Arc;

/// What every pair needs to know of a collider. The rest is looked up when a flag says that it matters.
#[derive(Clone, Copy, Debug)]
pub struct Proxy {
    pub body: BodyId,
    pub index: u32,
    pub filter: Filter,
    pub material: Material,
    pub flags: u16,
    /// What its manifolds cost: from 0 to 3 by its number of vertices, and perhaps [`ROUND`](Self::ROUND).
    pub complexity: u8,
}

impl Proxy {
    pub const DYNAMIC: u16 = 1;
    pub const KINEMATIC: u16 = 1 << 1;
    pub const SENSOR: u16 = 1 << 2;
    pub const ONE_WAY: u16 = 1 << 3;
    pub const ONE_SIDED: u16 = 1 << 4;
    /// It has a mixing rule, a surface speed or rolling resistance.
    pub const SPECIAL_SURFACE: u16 = 1 << 5;
    pub const ARCADE: u16 = 1 << 6;
    pub const BULLET: u16 = 1 << 7;
    pub const DROPS_THROUGH: u16 = 1 << 8;

    pub const ROUND: u8 = 4;

    #[inline]
    pub fn of(body: &Body, index: u32, collider: &Collider) -> Self {
        match body.model.proxy {
            Some(first) if index == 0 => Self { body: body.id(), ..first },
            _ => Self::new(body.id(), body.properties(), index, collider),
        }
    }

    pub fn new(body: BodyId, properties: &Properties, index: u32, collider: &Collider) -> Self {
        let (shape, dynamic) = (&collider.shape, properties.kind == BodyKind::Dynamic);
        let special = (collider.friction_mix != Mix::Default)
            | (collider.restitution_mix != Mix::Default)
            | (collider.surface_speed != Speed::ZERO)
            | (collider.rolling_resistance != Scalar::ZERO);
        let flags = [
            (dynamic, Self::DYNAMIC),
            (properties.kind == BodyKind::Kinematic, Self::KINEMATIC),
            (collider.sensor, Self::SENSOR),
            (collider.one_way.is_some(), Self::ONE_WAY),
            (shape.is_one_sided(), Self::ONE_SIDED),
            (special, Self::SPECIAL_SURFACE),
            (dynamic & (properties.response == Response::Arcade), Self::ARCADE),
            (dynamic & properties.bullet, Self::BULLET),
            (properties.drop_through, Self::DROPS_THROUGH),
        ];
        Self {
            body,
            index,
            filter: collider.filter,
            material: collider.material,
            flags: flags.iter().fold(0, |all, &(holds, flag)| all | (flag * u16::from(holds))),
            complexity: [0, 0, 1, 2, 2, 3, 3][shape.rows().len()] | (Self::ROUND * u8::from(shape.radius().raw() > 0)),
        }
    }

    /// Whether it has any of `flags`.
    #[inline]
    pub fn is(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    /// Sorts by body, then index.
    #[inline]
    pub fn key(&self) -> u64 {
        u64::from(self.body.0) << 32 | u64::from(self.index)
    }

    /// Whether it is there for a mover, given its own hull: a one-sided edge is not for what is behind it.
    #[inline]
    pub fn faces(&self, hull: HullRef, mover: HullRef) -> bool {
        !self.is(Self::ONE_SIDED) || mover.is_in_front_of(hull, 1)
    }

    /// Whether the two can make a contact or a sensor overlap, joints and exclusions aside.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        let (either, both) = (self.flags | other.flags, self.flags & other.flags);
        if either & (Self::SENSOR | Self::ONE_WAY) == 0 {
            return (self.body != other.body) & (either & Self::DYNAMIC != 0) & self.filter.meets(other.filter);
        }
        let dropping = |platform: &Self, body: &Self| platform.is(Self::ONE_WAY) & body.is(Self::DROPS_THROUGH);
        let solid = (either & Self::DYNAMIC != 0) & !dropping(self, other) & !dropping(other, self);
        (self.body != other.body)
            & (both & Self::SENSOR == 0)
            & (solid | (either & Self::SENSOR != 0))
            & self.filter.meets(other.filter)
    }
}

/// A collider of a resting body, placed once.
#[derive(Debug)]
pub struct Placed {
    pub proxy: Proxy,
    pub hull: Hull,
}

impl Placed {
    /// With its box, grown by half the contact margin like those of awake colliders.
    pub fn new(body: &Body, transform: &Transform, index: u32, collider: &Collider) -> (Aabb, Arc<Self>) {
        let hull = Hull::new(&collider.shape, transform);
        (hull.view().bounds().grown(MARGIN / 2), Arc::new(Self { proxy: Proxy::of(body, index, collider), hull }))
    }
}
