//! samestep, through its public interface.

use anyhow::Result;
use samestep::{
    Angle, AngleDelta, AngularMotor, AngularVelocity, BodyDef, BodyId, BodyKind, Density, Distance, Friction,
    GeometryPoint, Impulse, JointDef, Length, LinearAcceleration, LinearVelocity, Position, Rate, RawVec2, Response,
    Restitution, Scalar, Settings, Torque, UnitVec2, World,
};

use super::{Engine, Motion, Setup};
use crate::measure::Job;
use crate::scene::{Body, Collider, Joint, JointKind, Kind, Motor, Scene, Shape, Spring, Vec2};

fn add_collider(list: &mut Vec<samestep::Collider>, collider: &Collider) -> Result<()> {
    use samestep::Shape as Ours;
    let (length, point) = (Length::from_f64, RawVec2::from_f64);
    let path = |points: &[Vec2]| points.iter().copied().map(point).collect::<Result<Vec<_>, _>>();
    let mut add = |shape: Ours| -> Result<()> {
        let shape =
            if collider.offset == [0.0; 2] { shape } else { shape.placed(point(collider.offset)?, Angle::ZERO)? };
        let ours = samestep::Collider::new(shape)
            .density(Density::from_f64(collider.density)?)
            .friction(Friction::from_f64(collider.friction)?)
            .restitution(Restitution::from_f64(collider.restitution)?)
            .layer(collider.layer)
            .mask(collider.mask)
            .sensor(collider.sensor);
        list.push(if collider.one_way { ours.one_way(UnitVec2::Y) } else { ours });
        Ok(())
    };
    match collider.shape {
        Shape::Circle { radius } => add(Ours::circle(length(radius)?)?),
        Shape::Box { size: [width, height], radius } => {
            let sharp = Ours::rectangle(length(width)?, length(height)?)?;
            add(if radius > 0.0 { sharp.rounded(length(radius)?)? } else { sharp })
        }
        Shape::Capsule { a, b, radius } => add(Ours::capsule(point(a)?, point(b)?, length(radius)?)?),
        Shape::Convex { ref points } => add(Ours::convex(&path(points)?)?),
        Shape::Segment { a, b } => add(Ours::segment(point(a)?, point(b)?)?),
        Shape::Chain { ref points, closed } => Ours::chain(&path(points)?, closed)?.into_iter().try_for_each(add),
    }
}

fn spawn(world: &mut World, body: &Body) -> Result<BodyId> {
    let kind = match body.kind {
        Kind::Dynamic => BodyKind::Dynamic,
        Kind::Kinematic => BodyKind::Kinematic,
        Kind::Static => BodyKind::Static,
    };
    let mut def = BodyDef::new(kind)
        .id(body.id)
        .at(Position::from_f64(body.position)?)
        .response(if body.is_arcade() { Response::Arcade } else { Response::Rigid })
        .velocity(LinearVelocity::from_f64(body.velocity)?)
        .angular_velocity(AngularVelocity::from_f64(body.angular_velocity)?)
        .linear_damping(Rate::from_f64(body.linear_damping)?)
        .angular_damping(Rate::from_f64(body.angular_damping)?)
        .lock_rotation(body.lock_rotation)
        .asleep(body.asleep)
        .bullet(body.bullet);
    def.colliders.reserve_exact(body.colliders.len());
    body.colliders.iter().try_for_each(|collider| add_collider(&mut def.colliders, collider))?;
    Ok(world.spawn(def)?.id())
}

fn join(world: &mut World, joint: &Joint, [a, b]: [BodyId; 2]) -> Result<()> {
    use samestep::JointKind as Ours;
    let drive = |Motor { speed, max_torque }| -> Result<_> {
        Ok(AngularMotor { speed: AngularVelocity::from_f64(speed)?, max_torque: Torque::from_f64(max_torque)? })
    };
    let travel = |[low, high]: Vec2| -> Result<_> { Ok(Some([Distance::from_f64(low)?, Distance::from_f64(high)?])) };
    let turn = |[low, high]: Vec2| -> Result<_> { Ok([AngleDelta::from_f64(low)?, AngleDelta::from_f64(high)?]) };
    let axis = RawVec2::from_f64(joint.kind.axis())?.normalize().unwrap_or(UnitVec2::X);
    let kind = match joint.kind {
        JointKind::Revolute { limit_deg, motor } => Ours::Revolute {
            limit: limit_deg.map(turn).transpose()?,
            motor: motor.map(drive).transpose()?,
            spring: None,
        },
        JointKind::Distance { length } => {
            let length = Some(Length::from_f64(length)?);
            Ours::Distance { length, rope: false, limit: None, motor: None, spring: None }
        }
        JointKind::Prismatic { limit, .. } => {
            Ours::Prismatic { axis, limit: travel(limit)?, motor: None, spring: None }
        }
        JointKind::Weld => Ours::WELD,
        JointKind::Wheel { limit, motor, spring: Spring { hertz, damping_ratio }, .. } => {
            let spring =
                samestep::Spring { hertz: Rate::from_f64(hertz)?, damping_ratio: Scalar::from_f64(damping_ratio)? };
            Ours::Wheel { axis, limit: travel(limit)?, motor: Some(drive(motor)?), spring: Some(spring) }
        }
    };
    let (anchor_a, anchor_b) = (RawVec2::from_f64(joint.anchor_a)?, RawVec2::from_f64(joint.anchor_b)?);
    world.add_joint(JointDef::new(kind, a, b).anchor_a(anchor_a).anchor_b(anchor_b))?;
    Ok(())
}

const VALID: &str = "a scene is valid";

impl Engine for World {
    type Handle = BodyId;
    type Snapshot = World;

    fn new(scene: &Scene, setup: &Setup) -> Self {
        let gravity = LinearAcceleration::from_f64(scene.gravity).expect(VALID);
        let mut world = Self::with_settings(Settings { gravity, sleep: scene.sleep, ..Settings::default() });
        world.set_threads(setup.threads);
        if let Some(name) = &setup.simd {
            world.set_simd(name.parse().expect("a vector level")).expect("a level that this processor has");
        }
        world
    }

    fn add_body(&mut self, body: &Body) -> BodyId {
        spawn(self, body).expect(VALID)
    }

    fn add_joint(&mut self, joint: &Joint, ends: [BodyId; 2]) {
        join(self, joint, ends).expect(VALID);
    }

    fn remove_body(&mut self, body: BodyId) {
        self.despawn(body).expect(VALID);
    }

    fn push(&mut self, body: BodyId, impulse: Vec2) {
        self.apply_impulse(body, Impulse::from_f64(impulse).expect(VALID)).expect(VALID);
    }

    fn drive(&mut self, body: BodyId, velocity: Vec2) {
        self.set_velocity(body, LinearVelocity::from_f64(velocity).expect(VALID)).expect(VALID);
    }

    fn step(&mut self) {
        World::step(self);
    }

    fn motion(&self, body: BodyId) -> Motion {
        let body = self.try_body(body).expect(VALID);
        Motion {
            position: body.position().to_f64(),
            rotation: crate::scene::polar(1.0, body.angle().to_radians_f64()),
            velocity: body.velocity().to_f64(),
            spin: body.angular_velocity().to_f64(),
        }
    }

    fn ray(&self, origin: Vec2, travel: Vec2) -> Option<f64> {
        let (origin, travel) = (GeometryPoint::from_f64(origin).expect(VALID), RawVec2::from_f64(travel).expect(VALID));
        self.query().ray(origin, travel).map(|hit| hit.fraction.to_f64())
    }

    fn save(&self, into: &mut World) {
        into.clone_from(self);
    }

    fn restore(&mut self, from: &World) {
        self.clone_from(from);
    }

    fn snapshot_bytes(&self) -> usize {
        self.to_bytes().len()
    }

    fn time_feature(job: &Job, place: usize, size: u32) -> Result<f64> {
        crate::features::time(job, place, size)
    }

    fn checksum(&self, _: impl Iterator<Item = BodyId>, _: &mut Vec<u8>) -> u64 {
        self.hash()
    }
}
