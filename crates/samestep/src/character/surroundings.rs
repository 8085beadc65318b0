//! The character's shape, and the colliders around it as the next step will leave them.

use super::Surface;
use crate::{
    Aabb, Angle, Body, BodyId, BodyKind, Error, GeometryPoint, LinearVelocity, RawVec2, Result, Transform, World,
    error::require,
    geom::{Hull, HullRef, height},
    query::surface::{Scenery, Solid},
    round,
    state::{body::Course, proxy::Proxy},
};
use core::cell::Cell;

/// 2 mm, raw. The shape that is cast is this much smaller than the character, and is kept this far from every surface.
/// So the character rests exactly on the ground, and fits a gap of exactly its size.
pub const SKIN: i32 = 128;

/// A cast notices a surface only this near, so sliding at the skin's distance never catches on a seam.
pub const NOTICE: i32 = SKIN / 2;

/// Platforms are looked for this far away, as no body goes farther in a tick: raw metres.
const PLATFORM_TRAVEL: i32 = super::MAX_TRAVEL;

pub struct Surroundings<'a> {
    pub world: &'a World,
    own: Proxy,
    /// Where it starts, less its skin.
    hull: Hull,
    pub origin: GeometryPoint,
    /// What it starts on.
    pub ground: Option<Surface>,
    /// Whether a one-way ground stays solid though the character is inside it, as when it rose more than foreseen.
    holds_on: Cell<bool>,
}

/// `hull` with [`SKIN`] taken off all round.
fn without_skin(hull: HullRef) -> Hull {
    let (depth, count) = (i64::from((SKIN - hull.radius).max(0)), hull.rows.len());
    let inset = |(i, &row): (usize, &[i32; 4])| {
        let (before, after) = (hull.normal((i + count - 1) % count), hull.normal(i));
        let spread = (1 << 30) + round::shift(height(before, &after), 30);
        let inward = |axis: usize| round::div((i64::from(before[axis]) + i64::from(after[axis])) * depth, spread);
        let [x, y] = [0, 1].map(|axis| row[axis].saturating_sub(round::saturate(inward(axis))));
        [x, y, row[2], row[3]]
    };
    Hull::from_rows(hull.rows.iter().enumerate().map(inset), (hull.radius - SKIN).max(0))
}

/// Whether the next step moves a body at its present velocity.
fn is_moving(body: &Body) -> bool {
    body.motion.course != Course::Arrived && (body.velocity().raw(), body.angular_velocity().raw()) != ([0; 2], 0)
}

fn next_transform(body: &Body) -> Transform {
    Transform {
        position: body.motion.centre + body.velocity().over_ticks(1),
        rotation: (body.angle() + body.angular_velocity().over_ticks(1)).rotation(),
        pivot: body.model.pivot,
    }
}

impl<'a> Surroundings<'a> {
    pub fn new(world: &'a World, body: &Body, ground: Option<Surface>) -> Result<Self> {
        let mut solid = body.colliders().filter(|(_, collider)| collider.enabled && !collider.sensor);
        let missing = Error::Invalid { what: "a character's body", allowed: "given an enabled, solid collider" };
        let (index, collider) = solid.next().ok_or(missing)?;
        let shape = &collider.shape;
        require(shape.inner_radius().raw() >= 4 * SKIN as u32, "a character's shape", "at least 0.016 m thick")?;
        Ok(Self {
            world,
            own: Proxy::of(body, index, collider),
            hull: without_skin(Hull::new(shape, &body.transform()).view()),
            origin: body.position().into(),
            holds_on: Cell::new(true),
            ground: ground.filter(|it| world.body(it.body).is_some_and(|body| body.collider(it.collider).is_some())),
        })
    }

    /// The shape that is cast, after a move by `offset`.
    pub fn hull_at(&self, offset: RawVec2) -> Hull {
        self.hull.moved(offset.raw())
    }

    pub fn solid<'s>(&'s self, proxy: &'s Proxy, hull: HullRef<'s>) -> Solid<'s> {
        Solid { scenery: self, proxy, hull }
    }

    pub fn is_ground(&self, body: BodyId) -> bool {
        self.ground.is_some_and(|ground| ground.body == body)
    }

    /// Whether it stands on this collider, and is not dropping through it.
    pub fn is_underfoot(&self, proxy: &Proxy) -> bool {
        self.holds_on.get() && self.ground.is_some_and(|it| (it.body, it.collider) == (proxy.body, proxy.index))
    }

    pub fn let_go(&self) {
        self.holds_on.set(false);
    }

    /// The body, if it is taken to move. A dynamic one may be stopped at any time, and the character would then crush
    /// it, so only the ground is.
    fn platform(&self, id: BodyId) -> Option<&'a Body> {
        let body = self.world.state.bodies.get_awake(id)?;
        (is_moving(body) && (body.kind() == BodyKind::Kinematic || self.is_ground(id))).then_some(body)
    }

    /// How far the next step takes the point of a body that is at `point`.
    pub fn drift(&self, body: BodyId, point: GeometryPoint) -> RawVec2 {
        self.platform(body).map_or(RawVec2::ZERO, |body| {
            let lever = point - GeometryPoint::from(body.motion.centre);
            let turn = Angle::from(body.angular_velocity().over_ticks(1)).rotation();
            body.velocity().over_ticks(1) + (turn * lever - lever)
        })
    }

    /// The same as a velocity.
    pub fn velocity(&self, body: BodyId, point: GeometryPoint) -> LinearVelocity {
        self.platform(body).map_or(LinearVelocity::ZERO, |body| body.velocity_at(point))
    }

    fn meets(&self, other: &Proxy) -> bool {
        other.body != self.own.body
            && !other.is(Proxy::SENSOR)
            && self.own.filter.meets(other.filter)
            && !(other.is(Proxy::ONE_WAY) && self.own.is(Proxy::DROPS_THROUGH))
            && !self.world.state.keeps_apart(self.own.body, other.body)
    }
}

impl Scenery for Surroundings<'_> {
    fn world(&self) -> &World {
        self.world
    }

    /// A platform is visited if it passes through `area` on its way.
    fn each(&self, area: Aabb, visit: &mut dyn FnMut(&Proxy, HullRef)) {
        let mut offer = |passes: Aabb, proxy: &Proxy, hull: HullRef| {
            if passes.overlaps(area) && self.meets(proxy) {
                visit(proxy, hull);
            }
        };
        let mut resting = |_: &mut Aabb, proxy: &Proxy, hull: HullRef| offer(hull.bounds(), proxy, hull);
        self.world.search_fixed(&mut { area }, &mut resting);
        self.world.search_sleeping(&mut { area }, &mut resting);
        self.world.search_awake(&mut area.grown(PLATFORM_TRAVEL), &mut |_, proxy, hull| {
            let may_move = proxy.body != self.own.body && (proxy.is(Proxy::KINEMATIC) || self.is_ground(proxy.body));
            let platform = may_move.then(|| self.platform(proxy.body)).flatten();
            match platform.and_then(|body| Some(Hull::new(&body.collider(proxy.index)?.shape, &next_transform(body)))) {
                Some(next) => offer(hull.bounds().union(next.view().bounds()), proxy, next.view()),
                None => offer(hull.bounds(), proxy, hull),
            }
        });
    }
}
