//! The keys of a body.

use samestep::{
    Angle, AngularVelocity, BodyDef, BodyId, BodyKind, Gravity, Inertia, LinearAcceleration, LinearVelocity, Mass,
    Position, Rate, Response, Scalar,
};

use super::PropertyEdit;
use super::collider::ColliderKeys;
use super::table::{Build, Built, Refusal, count_items, items};
use super::value::Whole;

words!(KindWord {
    Dynamic = "dynamic",
    Kinematic = "kinematic",
    Static = "static",
});

words!(ResponseWord {
    Rigid = "rigid",
    Arcade = "arcade",
});

table! {
    /// A body.
    struct BodyKeys {
        /// Its stable id. Default: its place in the list, from 1.
        id: Whole<u32>,
        /// A label. It changes nothing in the simulation.
        name: String,
        /// Default `dynamic`.
        kind: KindWord,
        /// Of its origin, in metres.
        position: Position,
        /// In degrees, counter-clockwise.
        angle_deg: Angle,
        /// Of its centre of mass, in m/s.
        velocity: LinearVelocity,
        /// In rad/s, counter-clockwise.
        angular_velocity: AngularVelocity,
        /// Whether it starts asleep.
        asleep: bool,
        /// The damage that destroys it. Default: it takes none.
        health: Whole<i32>,
        /// The game's own number, returned in events.
        user_data: Whole<u64>,
        /// `arcade` bodies push out and slide, with no spin, friction or bounce. Default `rigid`.
        response: ResponseWord,
        /// Multiplies the world's gravity. Default 1.
        gravity_scale: Scalar,
        /// Replaces the world's gravity, in m/s².
        gravity: LinearAcceleration,
        /// In 1/s.
        linear_damping: Rate,
        /// In 1/s.
        angular_damping: Rate,
        /// Whether it never turns.
        lock_rotation: bool,
        /// Whether, when fast, it is swept against dynamic bodies as well as static and kinematic ones.
        bullet: bool,
        /// Default true.
        can_sleep: bool,
        /// A disabled body neither moves nor collides. Default true.
        enabled: bool,
        /// Whether it falls through one-way colliders.
        drop_through: bool,
        /// In kg. Default: from its colliders' densities.
        mass: Mass,
        /// In kg·m². Default: from its colliders.
        inertia: Inertia,
        /// Its shapes.
        colliders: Vec<Built<ColliderKeys>>,
    }
}

impl BodyKeys {
    /// Takes the keys that `set_properties` can change.
    pub(super) fn take_properties(&mut self) -> Result<PropertyEdit, Refusal> {
        let gravity = match (self.gravity_scale.take(), self.gravity.take()) {
            (Some(_), Some(_)) => return Err("give either `gravity` or `gravity_scale`, not both".into()),
            (scale, own) => scale.map(Gravity::Scaled).or(own.map(Gravity::Own)),
        };
        let kind = self.kind.take().map(|word| match word {
            KindWord::Dynamic => BodyKind::Dynamic,
            KindWord::Kinematic => BodyKind::Kinematic,
            KindWord::Static => BodyKind::Static,
        });
        let response = self.response.take().map(|word| match word {
            ResponseWord::Rigid => Response::Rigid,
            ResponseWord::Arcade => Response::Arcade,
        });
        let mut edit = PropertyEdit { kind, response, gravity, ..PropertyEdit::default() };
        take_into!(edit, self: linear_damping, angular_damping, lock_rotation, bullet, can_sleep, enabled);
        take_into!(edit, self: drop_through, mass, inertia);
        Ok(edit)
    }
}

impl Build for BodyKeys {
    type Output = BodyDef;

    fn build(mut self) -> Result<BodyDef, Refusal> {
        count_items(1)?;
        let mut body = BodyDef::dynamic();
        self.take_properties()?.apply(&mut body.properties);
        take_into!(body, self: position, velocity, angular_velocity, asleep, user_data);
        body.id = self.id.map(|id| BodyId(id.0));
        body.angle = self.angle_deg.unwrap_or_default();
        body.health = self.health.map(i32::from);
        body.colliders = items(self.colliders)
            .reduce(|mut all, more| {
                all.extend(more);
                all
            })
            .unwrap_or_default();
        Ok(body)
    }
}
