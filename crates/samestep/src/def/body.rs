//! Describing a body.

use crate::{
    Angle, AngularVelocity, BodyId, Collider, Inertia, LinearAcceleration, LinearVelocity, Mass, Position, Rate, Scalar,
};
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    /// Gravity, forces, contacts and joints.
    #[default]
    Dynamic,
    /// Only the game, by a velocity or a target pose. It pushes dynamic bodies aside.
    Kinematic,
    /// Nothing.
    Static,
}

/// How a dynamic body answers a contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    /// With spin, friction and bounce.
    #[default]
    Rigid,
    /// It is pushed out and slides, with none of them.
    Arcade,
}

/// The gravity that one body feels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gravity {
    /// The world's, times a factor.
    Scaled(Scalar),
    /// Its own.
    Own(LinearAcceleration),
}

impl Gravity {
    /// The raw acceleration, given the world's.
    #[inline]
    pub(crate) fn pull(self, world: [i32; 2]) -> [i64; 2] {
        match self {
            Self::Scaled(scale) if scale == Scalar::ONE => [world[0].into(), world[1].into()],
            Self::Scaled(scale) => world.map(|pull| crate::round::shift(i64::from(pull) * i64::from(scale.raw()), 16)),
            Self::Own(pull) => pull.raw().map(i64::from),
        }
    }
}

impl Default for Gravity {
    fn default() -> Self {
        Self::Scaled(Scalar::ONE)
    }
}

/// What a body is, apart from its colliders and its motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Properties {
    /// Dynamic by default.
    pub kind: BodyKind,
    /// Rigid by default.
    pub response: Response,
    /// The world's by default.
    pub gravity: Gravity,
    /// Each tick divides the velocity by 1 + damping / 64, which is stable at any value.
    pub linear_damping: Rate,
    /// The same for spin.
    pub angular_damping: Rate,
    /// It never turns.
    pub lock_rotation: bool,
    /// When fast, it is swept against dynamic bodies as well as static and kinematic ones.
    pub bullet: bool,
    /// On by default.
    pub can_sleep: bool,
    /// A disabled body keeps its state, but does not move, collide or pull on its joints.
    pub enabled: bool,
    /// It passes through one-way colliders.
    pub drop_through: bool,
    /// In place of density times area. A dynamic body with neither weighs 1 kg.
    pub mass: Option<Mass>,
    /// About the centre of mass, in place of what the mass and the colliders give.
    pub inertia: Option<Inertia>,
}

impl Default for Properties {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            response: Response::Rigid,
            gravity: Gravity::default(),
            linear_damping: Rate::ZERO,
            angular_damping: Rate::ZERO,
            lock_rotation: false,
            bullet: false,
            can_sleep: true,
            enabled: true,
            drop_through: false,
            mass: None,
            inertia: None,
        }
    }
}

/// A body to [`spawn`](crate::World::spawn).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BodyDef {
    /// Without one, the world gives the next free id, counting from 1.
    pub id: Option<BodyId>,
    /// Of its origin, which its colliders are placed around.
    pub position: Position,
    /// Counter-clockwise.
    pub angle: Angle,
    /// Of its centre of mass.
    pub velocity: LinearVelocity,
    /// Counter-clockwise.
    pub angular_velocity: AngularVelocity,
    /// It starts asleep, if it may sleep and has no velocity.
    pub asleep: bool,
    /// If set, contacts can damage and destroy it.
    pub health: Option<i32>,
    /// Anything, for the game. It is state, so it must be the same on every peer.
    pub user_data: u64,
    /// Its kind, damping and so on.
    pub properties: Properties,
    /// Indexed from 0 in this order.
    pub colliders: Vec<Collider>,
}

impl BodyDef {
    /// A body of that kind at the origin, with no colliders.
    #[inline]
    pub fn new(kind: BodyKind) -> Self {
        Self { properties: Properties { kind, ..Properties::default() }, ..Self::default() }
    }

    /// A [dynamic](BodyKind::Dynamic) body.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A [kinematic](BodyKind::Kinematic) body.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A [static](BodyKind::Static) body.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Static)
    }

    /// Chooses its id, as a number or a [`BodyId`].
    #[must_use]
    pub fn id(self, id: impl Into<BodyId>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Adds a [`Collider`], or a [`Shape`](crate::Shape) with the default material.
    #[must_use]
    pub fn collider(self, collider: impl Into<Collider>) -> Self {
        self.colliders([collider])
    }

    /// Adds several, such as the parts of a chain or an outline.
    #[must_use]
    pub fn colliders(mut self, colliders: impl IntoIterator<Item: Into<Collider>>) -> Self {
        let colliders = colliders.into_iter();
        if self.colliders.is_empty() {
            self.colliders.reserve_exact(colliders.size_hint().0);
        }
        self.colliders.extend(colliders.map(Into::into));
        self
    }

    builders! {
        /// Places its origin.
        at(position: Position) => position;
        /// Turns it.
        angle(angle: Angle) => angle;
        /// Sets it moving.
        velocity(velocity: LinearVelocity) => velocity;
        /// Sets it spinning.
        angular_velocity(spin: AngularVelocity) => angular_velocity;
        /// Starts it asleep.
        asleep(asleep: bool) => asleep;
        /// Lets contacts damage it.
        health(health: i32) => health;
        /// Sets the game's own value.
        user_data(data: u64) => user_data;
        /// Sets [`Properties::response`].
        response(response: Response) => properties.response;
        /// Sets [`Properties::gravity`].
        gravity(gravity: Gravity) => properties.gravity;
        /// Sets [`Properties::linear_damping`].
        linear_damping(damping: Rate) => properties.linear_damping;
        /// Sets [`Properties::angular_damping`].
        angular_damping(damping: Rate) => properties.angular_damping;
        /// Sets [`Properties::lock_rotation`].
        lock_rotation(locked: bool) => properties.lock_rotation;
        /// Sets [`Properties::bullet`].
        bullet(bullet: bool) => properties.bullet;
        /// Sets [`Properties::can_sleep`].
        can_sleep(can: bool) => properties.can_sleep;
        /// Sets [`Properties::enabled`].
        enabled(enabled: bool) => properties.enabled;
        /// Sets [`Properties::drop_through`].
        drop_through(drops: bool) => properties.drop_through;
        /// Sets [`Properties::mass`].
        mass(mass: Mass) => properties.mass;
        /// Sets [`Properties::inertia`].
        inertia(inertia: Inertia) => properties.inertia;
    }
}
