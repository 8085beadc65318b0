//! A controller that moves a kinematic body as games move their heroes: sliding, climbing and riding.
//!
//! A move is worked out against the world as the next step will leave it, in stages: be carried by the ground, be pushed
//! out of what overlaps, then walk or fly. The body is then given the velocity that takes it there.

mod escape;
mod push;
mod stride;
mod surroundings;
mod sweep;

use crate::{
    AngleDelta, Body, BodyId, BodyKey, BodyKind, Error, ForceMagnitude, GeometryPoint, Length, LinearVelocity,
    Position, Result, Speed, TICK_RATE, UnitVec2, World, def::builders, error::require, round,
};
use serde::{Deserialize, Serialize};
use stride::Stride;
use surroundings::Surroundings;

/// The steepest slope limit. Walking keeps its sideways speed, so on a wall it would climb without bound.
const STEEPEST: AngleDelta = AngleDelta::lit("85");

/// The most for a step or a snap, which keeps a move's sums far from overflow.
const LONGEST: Length = Length::lit("1000");

/// How far [`World::move_towards`] reaches along an axis: raw metres.
const MAX_TRAVEL: i32 = 2 << 16;

/// Something that a [`Character`] touched in its last move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Surface {
    /// The body that it touched.
    pub body: BodyId,
    /// The collider's index on that body.
    pub collider: u32,
    /// Where they touch.
    pub point: GeometryPoint,
    /// Out of the surface.
    pub normal: UnitVec2,
}

/// What a move touched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Touches {
    ground: Option<Surface>,
    wall: Option<Surface>,
    ceiling: Option<Surface>,
    crushed: bool,
}

/// The settings and the memory of a character controller.
///
/// It drives a kinematic body, whose first enabled solid collider is its shape and gives its [`Filter`](crate::Filter).
/// It is game state: save, restore and hash it with the rest.
///
/// ```
/// use samestep::{BodyDef, Character, Shape, World, q};
///
/// let mut world = World::new();
/// world.spawn(BodyDef::fixed().at(q!(0, -0.5)).collider(Shape::rectangle(q!(40), q!(1))?))?;
/// let body = world.spawn(BodyDef::kinematic().at(q!(0, 3)).collider(Shape::rectangle(q!(0.5), q!(2))?))?;
/// let mut hero = Character::default();
/// for _ in 0..64 {
///     hero.run(q!(4));
///     hero.move_and_slide(&mut world, body)?;
///     world.step();
/// }
/// assert!(hero.is_grounded());
/// assert_eq!(world.try_body(body)?.position(), q!(4, 1));
/// # Ok::<(), samestep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Character {
    /// What it tries to do, relative to its ground. A move adds the body's gravity, and takes out what is blocked.
    pub velocity: LinearVelocity,
    /// [`UnitVec2::Y`] by default. `None` is for a view from above: there is no ground, and everything is a wall.
    pub up: Option<UnitVec2>,
    /// The steepest ground that it stands and walks on, from 0° to 85°: 45° by default.
    pub max_slope: AngleDelta,
    /// The highest step that it walks onto: 0.25 m by default.
    pub step_height: Length,
    /// The deepest drop that it walks down without leaving the ground, besides slopes: 0.25 m by default.
    pub snap: Length,
    /// The most that it pushes a dynamic body with: 500 N by default.
    pub push_force: ForceMagnitude,
    /// What it presses on a dynamic body under it with: nothing by default.
    pub weight: ForceMagnitude,
    touches: Touches,
    /// Where the last move ends. If the body is elsewhere, the game has moved it, and its ground is forgotten.
    arrival: Position,
    dropping: bool,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: LinearVelocity::ZERO,
            up: Some(UnitVec2::Y),
            max_slope: AngleDelta::lit("45"),
            step_height: Length::lit("0.25"),
            snap: Length::lit("0.25"),
            push_force: ForceMagnitude::lit("500"),
            weight: ForceMagnitude::ZERO,
            touches: Touches::default(),
            arrival: Position::ZERO,
            dropping: false,
        }
    }
}

fn gravity_gain(world: &World, body: &Body) -> LinearVelocity {
    let pull = body.properties().gravity.pull(world.settings().gravity.raw());
    LinearVelocity::from_raw(pull.map(|part| round::saturate(round::shift(part, TICK_RATE.ilog2()))))
}

/// `velocity` with its part along `direction` replaced.
fn with_speed(velocity: LinearVelocity, direction: UnitVec2, speed: Speed) -> LinearVelocity {
    velocity - direction * velocity.along(direction) + direction * speed
}

impl Character {
    builders! {
        /// Sets which way is up; `None` is for a view from above.
        up(up: Option<UnitVec2>) => up;
        /// Sets the steepest ground that it stands and walks on.
        max_slope(slope: AngleDelta) => max_slope;
        /// Sets the highest step that it walks onto.
        step_height(height: Length) => step_height;
        /// Sets the deepest drop that it walks down without leaving the ground.
        snap(depth: Length) => snap;
        /// Sets the most that it pushes a dynamic body with.
        push_force(force: ForceMagnitude) => push_force;
        /// Sets what it presses on a dynamic body under it with.
        weight(weight: ForceMagnitude) => weight;
    }

    /// Sets the speed to its right, which is along x when up is y.
    pub fn run(&mut self, speed: Speed) {
        self.velocity = with_speed(self.velocity, -self.upwards().perp(), speed);
    }

    /// Sets its upward speed, whether or not it is on the ground.
    pub fn jump(&mut self, speed: Speed) {
        self.velocity = with_speed(self.velocity, self.upwards(), speed);
    }

    /// Makes the next move fall through the one-way platform that it stands on, unless it stands on solid ground too.
    pub fn drop_through(&mut self) {
        self.dropping = true;
    }

    /// Whether its last move ended on the ground.
    pub fn is_grounded(&self) -> bool {
        self.touches.ground.is_some()
    }

    /// What its last move ended on.
    pub fn ground(&self) -> Option<Surface> {
        self.touches.ground
    }

    /// The wall or steep slope that its last move ran into or was pushed by.
    pub fn wall(&self) -> Option<Surface> {
        self.touches.wall
    }

    /// The same for a surface that faces within 45° of down.
    pub fn ceiling(&self) -> Option<Surface> {
        self.touches.ceiling
    }

    /// Whether its last move could not get it out of something, as between a lift and a roof.
    pub fn is_crushed(&self) -> bool {
        self.touches.crushed
    }

    fn upwards(&self) -> UnitVec2 {
        self.up.unwrap_or(UnitVec2::Y)
    }

    fn check(&self) -> Result<()> {
        require(UnitVec2::try_from_raw(self.upwards().raw()).is_ok(), "a character's up", "a vector of length 1")?;
        require((AngleDelta::ZERO..=STEEPEST).contains(&self.max_slope), "max_slope", "from 0 to 85 degrees")?;
        require(self.step_height.max(self.snap) <= LONGEST, "step_height and snap", "from 0 to 1000 m")
    }

    /// Works out one tick's move, and sends `body` there in the next [`World::step`].
    ///
    /// Call it once a tick, after driving the platforms. It does nothing to a disabled body.
    pub fn move_and_slide(&mut self, world: &mut World, body: impl BodyKey) -> Result<()> {
        self.check()?;
        let body = world.try_body(body)?;
        let (id, start, angle) = (body.id(), body.position(), body.angle());
        if body.kind() != BodyKind::Kinematic {
            return Err(Error::NotKinematic(id));
        }
        if !body.properties().enabled {
            return Ok(());
        }
        let ground = self.touches.ground.filter(|_| self.arrival == start && self.up.is_some());
        let surroundings = Surroundings::new(world, body, ground)?;
        let mut stride = Stride::new(self, &surroundings);
        let wanted = stride.run(gravity_gain(world, body));
        let (travel, velocity, touches) = stride.finish();

        *self = Self { velocity, touches, arrival: start + travel, dropping: false, ..*self };
        push::push_bodies(self, world, wanted)?;
        if travel.raw().iter().any(|part| part.abs() >= MAX_TRAVEL) {
            world.teleport(id, self.arrival, angle)?;
        }
        world.move_towards(id, self.arrival, angle)
    }
}
