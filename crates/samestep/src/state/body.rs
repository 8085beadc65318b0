//! A body in the world.

use super::{
    digest::{digest, pack},
    store::Item,
    unit::HeldModel,
};
use crate::{
    Angle, AngularVelocity, BodyHandle, BodyId, BodyKind, Collider, GeometryPoint, Inertia, LinearVelocity, Mass,
    Party, Position, Properties, RawVec2, Transform, lanes::prefetch, round,
};
use alloc::sync::Arc;

/// How long a kinematic body's velocity lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Course {
    /// Until it is changed.
    #[default]
    Steady,
    /// For the next tick, which takes it to a target.
    Arriving,
    /// No longer: it reached its target, and stops when the next tick starts.
    Arrived,
}

/// All of a body that changes from tick to tick. Packed, so that a body takes a cache line and a half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(Rust, packed(4))]
pub struct Motion {
    /// Of the model's pivot.
    pub centre: Position,
    pub angle: Angle,
    pub velocity: LinearVelocity,
    pub spin: AngularVelocity,
    /// Accelerations that the next tick applies and clears: x, y and angular, Q24.
    pub push: [i64; 3],
    /// Ticks for which it has been still, up to the number that lets it sleep.
    pub still: u8,
    pub course: Course,
    /// It is among the resting bodies: static, disabled or asleep.
    pub resting: bool,
}

impl Motion {
    /// Moves its centre by up to 2³⁰ raw metres. Returns whether that met the edge of the world.
    #[inline(always)]
    pub(crate) fn travel(&mut self, [x, y]: [i32; 2]) -> bool {
        let target = [self.centre.raw()[0] + x, self.centre.raw()[1] + y];
        if is_within(target[0], 1 << 30) && is_within(target[1], 1 << 30) {
            self.centre = Position::from_raw(target);
            return false;
        }
        core::hint::cold_path();
        self.centre = in_world(Position::from_raw(target));
        true
    }
}

/// Whether a value's magnitude is below `limit`, in one comparison.
#[inline(always)]
pub fn is_within(value: i32, limit: i32) -> bool {
    (value.wrapping_add(limit - 1) as u32) < 2 * limit as u32 - 1
}

/// Keeps a centre off the negative extreme, which has no mirror image.
#[inline]
pub fn in_world(centre: Position) -> Position {
    let ([x, y], least) = (centre.raw(), 1 - (1 << 30));
    Position::from_raw([x.max(least), y.max(least)])
}

/// A body in a [`World`](crate::World).
#[derive(Debug)]
pub struct Body {
    pub(crate) handle: BodyHandle,
    pub(crate) user_data: u64,
    pub(crate) motion: Motion,
    pub(crate) health: Option<i32>,
    pub(crate) model: HeldModel,
}

const _: () = assert!(size_of::<Body>() <= 96);

impl Clone for Body {
    fn clone(&self) -> Self {
        Self { model: self.model.clone(), ..*self }
    }

    /// Leaves the reference count alone when the model is the same, as it nearly always is in a save or a restore.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.handle, self.user_data) = (source.handle, source.user_data);
        (self.motion, self.health) = (source.motion, source.health);
        if !Arc::ptr_eq(&self.model, &source.model) {
            self.model = source.model.clone();
        }
    }
}

impl Item for Body {
    type Key = BodyId;

    #[inline]
    fn key(&self) -> BodyId {
        self.id()
    }

    #[inline]
    fn keys_between(low: BodyId, high: BodyId) -> usize {
        (high.0 - low.0) as usize
    }

    #[inline(always)]
    fn digest(&self) -> u64 {
        let Motion { centre, angle, velocity, spin, push, still, course, resting: _ } = self.motion;
        let BodyHandle { id, born, reuse } = self.handle;
        let small = i32::from(still) | (course as i32) << 8 | i32::from(self.health.is_some()) << 16;
        let rare = match (push, self.user_data) {
            ([0, 0, 0], 0) => 0,
            ([x, y, turn], data) => digest([x as u64, y as u64, turn as u64, data]),
        };
        digest([
            pack([id.0 as i32, born as i32]),
            pack([reuse as i32, small]),
            pack(centre.raw()),
            pack(velocity.raw()),
            pack([angle.raw() as i32, spin.raw()]),
            pack([self.health.unwrap_or(0), 0]),
            self.model.digest,
            rare,
        ])
    }
}

impl Body {
    /// Its stable id.
    #[inline]
    pub fn id(&self) -> BodyId {
        self.handle.id
    }

    /// A name for it that goes stale when it is despawned.
    pub fn handle(&self) -> BodyHandle {
        self.handle
    }

    /// The game's own value.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// Asks for the cache lines of the body that many places on in its list, if there is one.
    #[inline]
    pub(crate) fn prefetch(&self, ahead: usize) {
        let first = core::ptr::from_ref(self).wrapping_add(ahead);
        prefetch(first);
        prefetch(first.wrapping_byte_add(size_of::<Self>() - 1));
    }

    #[inline]
    pub(crate) fn party(&self) -> Party {
        Party { handle: self.handle, user_data: self.user_data }
    }

    /// Dynamic, kinematic or static.
    #[inline]
    pub fn kind(&self) -> BodyKind {
        self.model.properties.kind
    }

    /// Its kind, damping and so on.
    pub fn properties(&self) -> &Properties {
        &self.model.properties
    }

    /// Where its origin is.
    #[inline]
    pub fn position(&self) -> Position {
        match self.model.pivot {
            RawVec2::ZERO => self.motion.centre,
            pivot => self.motion.centre - self.motion.angle.rotation().rotate(pivot),
        }
    }

    /// Where its centre of mass is. For a body that is not dynamic, its origin.
    pub fn centre_of_mass(&self) -> Position {
        self.motion.centre
    }

    /// Counter-clockwise.
    pub fn angle(&self) -> Angle {
        self.motion.angle
    }

    /// Its frame, for placing its colliders and its own points.
    #[inline]
    pub fn transform(&self) -> Transform {
        Transform { position: self.motion.centre, rotation: self.motion.angle.rotation(), pivot: self.model.pivot }
    }

    /// Of its centre of mass.
    pub fn velocity(&self) -> LinearVelocity {
        self.motion.velocity
    }

    /// Counter-clockwise.
    pub fn angular_velocity(&self) -> AngularVelocity {
        self.motion.spin
    }

    /// The velocity of the point of it that is at `point`.
    pub fn velocity_at(&self, point: GeometryPoint) -> LinearVelocity {
        let ([x, y], [vx, vy]) = (self.lever_to(point), self.motion.velocity.raw());
        let swing = |lever: i64| round::shift(lever * i64::from(self.motion.spin.raw()), 16);
        LinearVelocity::from_raw([i64::from(vx) - swing(y), i64::from(vy) + swing(x)].map(round::saturate))
    }

    /// The raw vector from its centre to a point: under 2³² each way.
    pub(crate) fn lever_to(&self, point: GeometryPoint) -> [i64; 2] {
        [0, 1].map(|axis| i64::from(point.raw()[axis]) - i64::from(self.motion.centre.raw()[axis]))
    }

    /// Whether it is at rest, and costs no time until something wakes it. Never true of a static or disabled body.
    pub fn is_asleep(&self) -> bool {
        self.motion.resting && self.can_move()
    }

    pub(crate) fn can_move(&self) -> bool {
        self.kind() != BodyKind::Static && self.model.properties.enabled
    }

    /// `None` unless it is dynamic.
    pub fn mass(&self) -> Option<Mass> {
        self.model.mass
    }

    /// About its centre of mass. `None` unless it is dynamic.
    pub fn inertia(&self) -> Option<Inertia> {
        let inertia =
            |mass: Mass| round::shift_wide(i128::from(mass.raw()) * i128::from(self.model.gyration_squared), 16);
        self.model.mass.map(|mass| Inertia::from_raw(u64::try_from(inertia(mass)).unwrap_or(u64::MAX)))
    }

    /// `None` if it cannot be damaged.
    pub fn health(&self) -> Option<i32> {
        self.health
    }

    /// One collider.
    pub fn collider(&self, index: u32) -> Option<&Collider> {
        self.model.colliders.get(index)
    }

    /// Its colliders with their indices, in order.
    pub fn colliders(&self) -> impl Iterator<Item = (u32, &Collider)> {
        self.model.colliders.iter()
    }
}
