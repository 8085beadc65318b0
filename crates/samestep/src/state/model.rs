//! What a body is: its properties and colliders, and what follows from them. Bodies that are alike share one.

use super::{
    digest::{digest, digest_all, flags, pack},
    map::SharedMap,
    proxy::Proxy,
};
use crate::{
    BodyId, BodyKind, Collider, Gravity, Length, Mass, Properties, Rate, RawVec2, Response, Result, ShapeError,
    error::require,
    geom::tolerance::{MARGIN, MAX_REACH, SLOP},
    lanes::Row,
    round,
    tuning::{MAX_SPIN_RESPONSE, STILL_TRAVEL},
};

/// A body's colliders by index. The usual single one needs no allocation, and a level's thousands are edited one by one.
#[derive(Clone, Debug, Default)]
pub struct Colliders {
    first: Option<Collider>,
    others: SharedMap<u32, Collider>,
    /// Of their digests.
    sum: u64,
}

fn collider_digest(index: u32, collider: &Collider) -> u64 {
    let Collider {
        shape,
        density,
        material,
        friction_mix,
        restitution_mix,
        surface_speed,
        rolling_resistance,
        filter,
        sensor,
        one_way,
        enabled,
        damage,
        user_data,
    } = collider;
    let fixed = [
        pack([index as i32, shape.radius().raw() as i32]),
        density.raw(),
        pack([material.friction.raw() as i32, material.restitution.raw() as i32]),
        pack([surface_speed.raw(), rolling_resistance.raw()]),
        pack([filter.layer as i32, filter.mask as i32]),
        pack([filter.group, *damage as i32]),
        pack(one_way.map_or([0; 2], |direction| direction.raw())),
        flags([shape.is_one_sided(), *sensor, *enabled])
            | (*friction_mix as u64) << 8
            | (*restitution_mix as u64) << 16,
        *user_data,
    ];
    digest_all(fixed.into_iter().chain(shape.vertices().map(|vertex| pack(vertex.raw()))))
}

impl Colliders {
    pub fn len(&self) -> usize {
        usize::from(self.first.is_some()) + self.others.len()
    }

    pub fn get(&self, index: u32) -> Option<&Collider> {
        if index == 0 { self.first.as_ref() } else { self.others.get(&index) }
    }

    /// Adds, replaces or removes one.
    pub fn set(&mut self, index: u32, collider: Option<Collider>) {
        let digest =
            |collider: &Option<Collider>| collider.as_ref().map_or(0, |collider| collider_digest(index, collider));
        let added = digest(&collider);
        let old = match (index, collider) {
            (0, collider) => core::mem::replace(&mut self.first, collider),
            (_, Some(collider)) => self.others.insert(index, collider),
            (_, None) => self.others.remove(&index),
        };
        self.sum = self.sum.wrapping_add(added).wrapping_sub(digest(&old));
    }

    /// In index order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Collider)> {
        let others = self.others.iter().map(|(index, collider)| (*index, collider));
        self.first.iter().map(|collider| (0, collider)).chain(others)
    }

    /// Like `iter`, at less cost for a single collider.
    #[inline(always)]
    pub fn for_each<'a>(&'a self, mut visit: impl FnMut(u32, &'a Collider)) {
        if let Some(first) = &self.first {
            visit(0, first);
        }
        if !self.others.is_empty() {
            self.others.iter().for_each(|(index, collider)| visit(*index, collider));
        }
    }
}

impl FromIterator<(u32, Collider)> for Colliders {
    fn from_iter<I: IntoIterator<Item = (u32, Collider)>>(colliders: I) -> Self {
        let mut all = Self::default();
        colliders.into_iter().for_each(|(index, collider)| all.set(index, Some(collider)));
        all
    }
}

/// The solver holds a body's spin as the speed of its rim, a circle of 2^(`scale` - 4) m that contains every point a
/// constraint acts on. Levers are then at most 1 and responses near 1, for a grain of sand or an island.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rim {
    /// From 0 to 18.
    pub scale: u32,
    /// The rim's radius over the radius of gyration, squared: Q20. 0 if nothing can turn the body.
    pub response: i32,
}

impl Rim {
    pub const MAX_SCALE: u32 = 18;

    fn scale_for(reach: u32) -> u32 {
        (u32::BITS - (reach.saturating_sub(1) >> 12).leading_zeros()).min(Self::MAX_SCALE)
    }

    /// The same body with a rim of at least `reach` raw metres.
    #[inline]
    pub fn reaching(self, reach: u32) -> Self {
        if reach <= 1 << (12 + self.scale) {
            return self;
        }
        let scale = Self::scale_for(reach);
        let response = ((self.response as u128) << (2 * (scale - self.scale))).min(MAX_SPIN_RESPONSE as u128);
        Self { scale, response: response as i32 }
    }
}

/// In this order, so that a tick reads few cache lines of it.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Model {
    /// `None` unless it is dynamic.
    pub mass: Option<Mass>,
    /// The centre of mass in the body's frame; the origin unless it is dynamic.
    pub pivot: RawVec2,
    pub rim: Rim,
    /// Raw metres from the pivot to the farthest vertex, and to the farthest point. 0 for a static body.
    pub core_reach: u32,
    pub reach: u32,
    /// The least [inner radius](crate::Shape::inner_radius) of any collider, raw.
    pub thickness: u32,
    /// It is dynamic, with the world's gravity.
    pub falls_plainly: bool,
    /// The share of the linear and the angular velocity that each tick keeps: Q30.
    pub retained: [i32; 2],
    /// What tells whether it is fast: its `core_reach`, and its [`allowance`](Self::allowance) or -1 if any move is.
    /// And whether it is still: it is while its speed plus its spin times the third is below the fourth.
    pub limits: Row,
    /// Its first collider's, but for the body's id.
    pub proxy: Option<Proxy>,
    pub digest: u64,
    pub properties: Properties,
    pub colliders: Colliders,
    /// Inertia over mass: m², Q32, at least 1.
    pub gyration_squared: u64,
}

/// Mass in Q40 kg, the centre of mass, and the squared radius of gyration.
fn distribution(colliders: &Colliders) -> (u128, RawVec2, u64) {
    let parts = || colliders.iter().map(|(_, collider)| (collider.shape.mass_properties(), collider.density.raw()));
    let weigh = |area: u64, density: u64| (u128::from(area) * u128::from(density) + (1 << 15)) >> 16;
    if colliders.len() == 1
        && let Some((part, density)) = parts().next()
    {
        return (weigh(part.area, density), part.centroid, part.gyration_squared);
    }
    let total = parts().fold(0_u128, |total, (part, density)| total.saturating_add(weigh(part.area, density)));
    // Weights of up to 60 bits leave room for the sums. Colliders that all weigh nothing count alike.
    let excess = (u128::BITS - total.leading_zeros()).saturating_sub(60);
    let (mut weights, mut first, mut second) = (0, [0; 2], 0);
    for (part, density) in parts() {
        let weight = if total == 0 { 1 } else { (weigh(part.area, density) >> excess) as i128 };
        let [x, y] = part.centroid.raw().map(i128::from);
        (weights, first) = (weights + weight, [first[0] + weight * x, first[1] + weight * y]);
        second += weight * (i128::from(part.gyration_squared) + x * x + y * y);
    }
    if weights == 0 {
        return (0, RawVec2::ZERO, 1 << 32);
    }
    let centre = first.map(|moment| round::div_wide(moment, weights));
    let about_centre = second - (0..2).map(|k| centre[k] * (2 * first[k] - weights * centre[k])).sum::<i128>();
    (total, RawVec2::from_raw(centre.map(|k| k as i32)), round::div_wide(about_centre, weights) as u64)
}

fn retained(damping: Rate) -> i32 {
    round::div(64 << 46, (64 << 16) + i64::from(damping.raw())) as i32
}

impl Model {
    /// The digest that a model of these would have.
    pub fn digest_of(properties: &Properties, colliders: &Colliders) -> u64 {
        let Properties {
            kind,
            response,
            gravity,
            linear_damping,
            angular_damping,
            lock_rotation,
            bullet,
            can_sleep,
            enabled,
            drop_through,
            mass,
            inertia,
        } = *properties;
        let (own_gravity, gravity) = match gravity {
            Gravity::Scaled(scale) => (false, [scale.raw(), 0]),
            Gravity::Own(vector) => (true, vector.raw()),
        };
        let switches = [own_gravity, lock_rotation, bullet, can_sleep, enabled, drop_through, inertia.is_some()];
        digest([
            flags(switches) | (kind as u64) << 8 | (response as u64) << 16 | u64::from(mass.map_or(0, Mass::raw)) << 32,
            pack(gravity),
            pack([linear_damping.raw() as i32, angular_damping.raw() as i32]),
            inertia.map_or(0, |inertia| inertia.raw()),
            colliders.sum,
        ])
    }

    /// Takes constant time for a static body. The colliders must have been checked one by one.
    pub fn new(properties: Properties, colliders: Colliders) -> Result<Self> {
        let mut model = Self {
            digest: Self::digest_of(&properties, &colliders),
            proxy: colliders.get(0).map(|collider| Proxy::new(BodyId(0), &properties, 0, collider)),
            falls_plainly: properties.kind == BodyKind::Dynamic && properties.gravity == Gravity::default(),
            properties,
            colliders,
            mass: None,
            pivot: RawVec2::ZERO,
            gyration_squared: 1,
            rim: Rim::default(),
            limits: [0; 4],
            core_reach: 0,
            reach: 0,
            thickness: MAX_REACH as u32,
            retained: [properties.linear_damping, properties.angular_damping].map(retained),
        };
        if properties.kind == BodyKind::Dynamic {
            model.weigh()?;
        }
        if properties.kind != BodyKind::Static {
            model.measure()?;
        }
        let (allowance, reach, still) = match model.mass {
            Some(_) => (model.allowance(), model.reach as i32, (STILL_TRAVEL as i32) << 14),
            None => (-1, 1 << 16, 1),
        };
        model.limits = [model.core_reach as i32, allowance, reach, still * i32::from(properties.can_sleep)];
        Ok(model)
    }

    /// How deep it may sink, in raw metres.
    #[inline]
    pub fn allowance(&self) -> i32 {
        (self.thickness as i32 / 2).max(SLOP)
    }

    fn weigh(&mut self) -> Result<()> {
        let (total, pivot, mut gyration_squared) = distribution(&self.colliders);
        let mass = match (self.properties.mass, total) {
            (Some(mass), _) => mass,
            (None, 0) => Mass::lit("1"),
            (None, total) => {
                let raw = u32::try_from(total.saturating_add(1 << 25) >> 26).unwrap_or(0);
                require(raw > 0, "a dynamic body's mass (density times area)", "from 0.00006 to 262143 kg")?;
                Mass::from_raw(raw)
            }
        };
        if let Some(inertia) = self.properties.inertia {
            require(inertia.raw() > 0, "inertia", "above 0; lock the rotation instead")?;
            gyration_squared =
                round::saturate_wide(round::div_wide(i128::from(inertia.raw()) << 16, mass.raw().into())) as u64;
        }
        (self.mass, self.pivot, self.gyration_squared) = (Some(mass), pivot, gyration_squared.max(1));
        Ok(())
    }

    fn measure(&mut self) -> Result<()> {
        for (_, Collider { shape, .. }) in self.colliders.iter() {
            let core_reach = shape.core_reach(self.pivot).raw();
            self.core_reach = self.core_reach.max(core_reach);
            self.reach = self.reach.max(core_reach.saturating_add(shape.radius().raw()));
            self.thickness = self.thickness.min(Length::raw(shape.inner_radius()));
        }
        if self.reach >= MAX_REACH as u32 {
            return Err(ShapeError::TooLarge.into());
        }
        // A rim no smaller than the radius of gyration keeps the response precise for a body with a set inertia.
        self.rim.scale = Rim::scale_for((self.reach + MARGIN as u32).max(self.gyration_squared.isqrt() as u32));
        if self.mass.is_some() && self.turns() {
            let response = round::div_wide(1 << (44 + 2 * self.rim.scale), self.gyration_squared.into());
            self.rim.response = response.min(MAX_SPIN_RESPONSE.into()) as i32;
        }
        Ok(())
    }

    #[inline]
    pub fn is_damped(&self) -> bool {
        self.retained != [1 << 30; 2]
    }

    #[inline]
    pub fn turns(&self) -> bool {
        !self.properties.lock_rotation && self.properties.response == Response::Rigid
    }
}
