//! Pushing, driving and placing bodies.
//!
//! Forces and impulses act on dynamic bodies, and velocities on dynamic and kinematic ones. On any other body, and on
//! a disabled one, they do nothing. Whatever changes a body's motion wakes it.

use super::World;
use crate::{
    Angle, AngularAcceleration, AngularImpulse, AngularVelocity, Body, BodyKey, BodyKind, Error, Force, GeometryPoint,
    Impulse, LinearAcceleration, LinearVelocity, Position, Result, Torque, round,
    state::body::{Course, Motion},
    tick::spin_for_turn,
};

/// What a Q24 push and a Q40 moment about the centre do to a dynamic body: x, y and angular, Q24.
fn effect(body: &Body, linear: [i64; 2], moment: i128) -> [i64; 3] {
    let Some(mass) = body.mass().map(|mass| i128::from(mass.raw())) else { return [0; 3] };
    let [x, y] = linear.map(|push| round::div_wide(i128::from(push) << 14, mass));
    let turn = match moment {
        _ if moment == 0 || !body.model.turns() => 0,
        _ => round::div_wide(moment << 30, mass * i128::from(body.model.gyration_squared)),
    };
    [x, y, turn].map(round::saturate_wide)
}

/// The Q40 moment of a Q24 push at a point. It stays under 2⁹⁶.
fn moment(body: &Body, [x, y]: [i64; 2], point: GeometryPoint) -> i128 {
    let lever = body.lever_to(point).map(i128::from);
    lever[0] * i128::from(y) - lever[1] * i128::from(x)
}

impl World {
    /// Wakes a body that can move, and changes its motion. `change` returns how many values saturated.
    fn drive(&mut self, key: impl BodyKey, change: impl FnOnce(&mut Motion) -> u32) {
        let (id, state) = (key.body_id(), self.state_mut());
        if state.bodies.get_awake(id).is_none() {
            state.wake([id].into());
        }
        if let Some(body) = state.bodies.get_awake_mut(id) {
            body.motion.still = 0;
            state.saturations = state.saturations.saturating_add(change(&mut body.motion));
        }
    }

    fn kick(&mut self, key: impl BodyKey, effect: impl FnOnce(&Body) -> [i64; 3]) -> Result<()> {
        let change = effect(self.try_body(key)?);
        if change != [0; 3] {
            self.drive(key, |motion| {
                let ([x, y], spin) = (motion.velocity.raw(), motion.spin.raw());
                let wanted = [0, 1, 2].map(|k| i64::from([x, y, spin][k]).saturating_add(change[k]));
                let [x, y, spin] = wanted.map(round::saturate);
                (motion.velocity, motion.spin) = (LinearVelocity::from_raw([x, y]), AngularVelocity::from_raw(spin));
                u32::from([x, y, spin].map(i64::from) != wanted)
            });
        }
        Ok(())
    }

    fn push(&mut self, key: impl BodyKey, effect: impl FnOnce(&Body) -> [i64; 3]) -> Result<()> {
        let change = effect(self.try_body(key)?);
        if change != [0; 3] {
            self.drive(key, |motion| {
                motion.push =
                    [0, 1, 2].map(|k| round::saturate_wide(i128::from(motion.push[k]) + i128::from(change[k])));
                0
            });
        }
        Ok(())
    }

    /// Changes a body's velocity at once, through its centre of mass.
    pub fn apply_impulse(&mut self, key: impl BodyKey, impulse: Impulse) -> Result<()> {
        self.kick(key, |body| effect(body, impulse.raw(), 0))
    }

    /// Changes a body's velocity and spin at once, through a world point.
    pub fn apply_impulse_at(&mut self, key: impl BodyKey, impulse: Impulse, point: GeometryPoint) -> Result<()> {
        self.kick(key, |body| effect(body, impulse.raw(), moment(body, impulse.raw(), point)))
    }

    /// Changes a body's spin at once.
    pub fn apply_angular_impulse(&mut self, key: impl BodyKey, impulse: AngularImpulse) -> Result<()> {
        self.kick(key, |body| effect(body, [0; 2], i128::from(impulse.raw()) << 16))
    }

    /// Pushes through the centre of mass during the next tick. Forces add up, and each step clears them.
    pub fn apply_force(&mut self, key: impl BodyKey, force: Force) -> Result<()> {
        self.push(key, |body| effect(body, force.raw(), 0))
    }

    /// Pushes through a world point during the next tick.
    pub fn apply_force_at(&mut self, key: impl BodyKey, force: Force, point: GeometryPoint) -> Result<()> {
        self.push(key, |body| effect(body, force.raw(), moment(body, force.raw(), point)))
    }

    /// Twists during the next tick.
    pub fn apply_torque(&mut self, key: impl BodyKey, torque: Torque) -> Result<()> {
        self.push(key, |body| effect(body, [0; 2], i128::from(torque.raw()) << 16))
    }

    /// Accelerates during the next tick, whatever the mass.
    pub fn apply_acceleration(&mut self, key: impl BodyKey, acceleration: LinearAcceleration) -> Result<()> {
        let [x, y] = acceleration.raw().map(i64::from);
        self.push(key, |body| body.mass().map_or([0; 3], |_| [x, y, 0]))
    }

    /// Speeds up the spin during the next tick, whatever the inertia.
    pub fn apply_angular_acceleration(&mut self, key: impl BodyKey, acceleration: AngularAcceleration) -> Result<()> {
        self.push(key, |body| {
            body.mass().filter(|_| body.model.turns()).map_or([0; 3], |_| [0, 0, acceleration.raw().into()])
        })
    }

    fn set_course(&mut self, key: impl BodyKey, course: Course, edit: impl FnOnce(&mut [i32; 3])) -> Result<()> {
        let body = self.try_body(key)?;
        let ([x, y], spin) = (body.velocity().raw(), body.angular_velocity().raw());
        let mut wanted = if body.motion.course == Course::Steady { [x, y, spin] } else { [0; 3] };
        edit(&mut wanted);
        wanted = wanted.map(|speed| speed.max(-i32::MAX));
        wanted[2] *= i32::from(body.model.turns());
        let course = if wanted == [0; 3] { Course::Steady } else { course };
        if (wanted, course) != ([x, y, spin], body.motion.course) {
            self.drive(key, |motion| {
                motion.velocity = LinearVelocity::from_raw([wanted[0], wanted[1]]);
                (motion.spin, motion.course) = (AngularVelocity::from_raw(wanted[2]), course);
                0
            });
        }
        Ok(())
    }

    /// Sets the velocity of a body's centre of mass.
    pub fn set_velocity(&mut self, key: impl BodyKey, velocity: LinearVelocity) -> Result<()> {
        self.set_course(key, Course::Steady, |wanted| wanted[..2].copy_from_slice(&velocity.raw()))
    }

    /// Sets a body's spin.
    pub fn set_angular_velocity(&mut self, key: impl BodyKey, spin: AngularVelocity) -> Result<()> {
        self.set_course(key, Course::Steady, |wanted| wanted[2] = spin.raw())
    }

    /// Gives a kinematic body the velocity that takes it exactly to a pose in the next tick, where it then stops.
    /// It goes at most 2 m along each axis and 2 radians: the speed limit.
    pub fn move_towards(&mut self, key: impl BodyKey, position: Position, angle: Angle) -> Result<()> {
        let body = self.try_body(key)?;
        if body.kind() != BodyKind::Kinematic {
            return Err(Error::NotKinematic(body.id()));
        }
        let [x, y] = (position - body.position()).raw().map(|travel| round::saturate(i64::from(travel) << 14));
        let spin = spin_for_turn(angle.raw().wrapping_sub(body.angle().raw()) as i32);
        self.set_course(key, Course::Arriving, |wanted| *wanted = [x, y, spin])
    }

    /// Puts a body's origin somewhere else, through anything. It keeps its velocity, and wakes what it held up.
    pub fn teleport(&mut self, key: impl BodyKey, position: Position, angle: Angle) -> Result<()> {
        let body = self.try_body(key)?;
        let centre = position + angle.rotation().rotate(body.model.pivot);
        if (centre, angle) != (body.motion.centre, body.motion.angle) {
            self.rebuild(body.id(), None, |body| (body.motion.centre, body.motion.angle) = (centre, angle));
        }
        Ok(())
    }

    /// Wakes a body, and whatever touches it or is joined to it.
    pub fn wake(&mut self, key: impl BodyKey) -> Result<()> {
        self.try_body(key)?;
        self.drive(key, |_| 0);
        Ok(())
    }
}
