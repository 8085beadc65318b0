//! Rapier, with samestep's mixing rules.

use std::f32::consts::TAU;

use rapier2d::prelude::*;

use crate::ONE_WAY_ANGLE;
use samestep_bench::engines::{Engine, Motion, Setup};
use samestep_bench::scene::{self, Body, Joint, JointKind, Kind, Motor, Scene, Shape, Spring, TICK_RATE, Vec2};

/// Rapier has no rigid distance joint, so this stands in.
const ROD: Spring = Spring { hertz: 240.0, damping_ratio: 2.0 };

/// Of a velocity motor: high enough that only its torque limit holds it back.
const MOTOR_GAIN: f32 = 1e6;

/// A Rapier world.
pub struct Rapier {
    world: PhysicsWorld,
    sleep: bool,
}

/// Copies all that lasts from one step to the next. `PhysicsWorld` has no `Clone`.
fn copy(from: &PhysicsWorld, to: &mut PhysicsWorld) {
    to.islands.clone_from(&from.islands);
    to.broad_phase.clone_from(&from.broad_phase);
    to.narrow_phase.clone_from(&from.narrow_phase);
    to.bodies.clone_from(&from.bodies);
    to.colliders.clone_from(&from.colliders);
    to.impulse_joints.clone_from(&from.impulse_joints);
    to.ccd_solver.clone_from(&from.ccd_solver);
}

struct OneWay;

impl PhysicsHooks for OneWay {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let first = &context.colliders[context.collider1];
        // Rapier wants the allowed normal in the first collider's frame, pointing away from it.
        let allowed = if first.active_hooks().is_empty() { first.rotation().inverse() * -Vector::Y } else { Vector::Y };
        context.update_as_oneway_platform(allowed, ONE_WAY_ANGLE);
    }
}

fn narrow(pair: Vec2) -> [f32; 2] {
    pair.map(|part| part as f32)
}

fn vector(pair: Vec2) -> Vector {
    narrow(pair).into()
}

fn shape(shape: &Shape) -> ColliderBuilder {
    let path = |points: &[Vec2]| points.iter().copied().map(vector).collect::<Vec<_>>();
    match *shape {
        Shape::Circle { radius } => ColliderBuilder::ball(radius as f32),
        Shape::Box { size, radius } => match narrow(size).map(|side| side / 2.0) {
            [x, y] if radius > 0.0 => ColliderBuilder::round_cuboid(x, y, radius as f32),
            [x, y] => ColliderBuilder::cuboid(x, y),
        },
        Shape::Capsule { a, b, radius } => ColliderBuilder::capsule_from_endpoints(vector(a), vector(b), radius as f32),
        Shape::Convex { ref points } => ColliderBuilder::convex_hull(&path(points)).expect("Rapier finds a hull"),
        Shape::Segment { a, b } => ColliderBuilder::segment(vector(a), vector(b)),
        Shape::Chain { ref points, closed } => {
            // An oriented polyline collides on its right.
            let count = points.len() as u32;
            let edges = (0..count - u32::from(!closed)).map(|from| [from, (from + 1) % count]).collect();
            ColliderBuilder::oriented_polyline(path(points).into_iter().rev().collect(), Some(edges))
        }
    }
}

fn collider(body: &Body, collider: &scene::Collider) -> ColliderBuilder {
    let [layer, mask] = [collider.layer, collider.mask].map(Group::from_bits_retain);
    shape(&collider.shape)
        .translation(vector(collider.offset))
        // Without mass, a kinematic body turns about its origin, as it does in the other engines.
        .density(if body.kind == Kind::Dynamic { collider.density as f32 } else { 0.0 })
        .friction(if body.is_arcade() { 0.0 } else { collider.friction as f32 })
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(collider.restitution as f32)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .collision_groups(InteractionGroups::new(layer, mask, InteractionTestMode::And))
        .sensor(collider.sensor)
        .active_hooks(if collider.one_way { ActiveHooks::MODIFY_SOLVER_CONTACTS } else { ActiveHooks::empty() })
}

fn sprung(joint: GenericJointBuilder, rest: f64, spring: Spring) -> GenericJointBuilder {
    let omega = TAU * spring.hertz as f32;
    joint.motor_position(JointAxis::LinX, rest as f32, omega * omega, 2.0 * spring.damping_ratio as f32 * omega)
}

fn driven(joint: GenericJointBuilder, Motor { speed, max_torque }: Motor) -> GenericJointBuilder {
    joint.motor_velocity(JointAxis::AngX, speed as f32, MOTOR_GAIN).motor_max_force(JointAxis::AngX, max_torque as f32)
}

impl Engine for Rapier {
    type Handle = RigidBodyHandle;
    type Snapshot = PhysicsWorld;

    /// A threaded build takes its number of threads from `RAYON_NUM_THREADS`.
    fn new(scene: &Scene, _: &Setup) -> Self {
        let mut world = PhysicsWorld { gravity: vector(scene.gravity), ..PhysicsWorld::new() };
        world.integration_parameters.dt = TICK_RATE.recip() as f32;
        Self { world, sleep: scene.sleep }
    }

    fn add_body(&mut self, body: &Body) -> RigidBodyHandle {
        let builder = match body.kind {
            Kind::Dynamic => RigidBodyBuilder::dynamic(),
            Kind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            Kind::Static => RigidBodyBuilder::fixed(),
        }
        .translation(vector(body.position))
        .linvel(vector(body.velocity))
        .angvel(body.angular_velocity as f32)
        .linear_damping(body.linear_damping as f32)
        .angular_damping(body.angular_damping as f32)
        .can_sleep(self.sleep)
        .sleeping(body.asleep)
        .ccd_enabled(body.bullet);
        let is_upright = body.lock_rotation || body.is_arcade();
        let handle = self.world.insert_body(if is_upright { builder.lock_rotations() } else { builder });
        for part in &body.colliders {
            self.world.insert_collider(collider(body, part), Some(handle));
        }
        handle
    }

    fn add_joint(&mut self, joint: &Joint, [a, b]: [RigidBodyHandle; 2]) {
        let locking = GenericJointBuilder::new;
        let built = match joint.kind {
            JointKind::Revolute { limit_deg, motor } => {
                let hinge = motor.into_iter().fold(locking(JointAxesMask::LOCKED_REVOLUTE_AXES), driven);
                limit_deg.map_or(hinge, |limit| hinge.limits(JointAxis::AngX, narrow(limit.map(f64::to_radians))))
            }
            JointKind::Distance { length } => {
                sprung(locking(JointAxesMask::empty()).coupled_axes(JointAxesMask::LIN_AXES), length, ROD)
            }
            JointKind::Prismatic { limit, .. } => {
                locking(JointAxesMask::LOCKED_PRISMATIC_AXES).limits(JointAxis::LinX, narrow(limit))
            }
            JointKind::Weld => locking(JointAxesMask::LOCKED_FIXED_AXES),
            JointKind::Wheel { limit, motor, spring, .. } => {
                driven(sprung(locking(JointAxesMask::LIN_Y), 0.0, spring), motor).limits(JointAxis::LinX, narrow(limit))
            }
        };
        let [cos, sin] = narrow(joint.kind.axis());
        let frame = |anchor: Vec2| Pose::from_parts(vector(anchor), Rotation::from_cos_sin_unchecked(cos, sin));
        let built = built.local_frame1(frame(joint.anchor_a)).local_frame2(frame(joint.anchor_b));
        self.world.impulse_joints.insert(a, b, built.contacts_enabled(false), false);
    }

    /// Rapier wakes a body when it first finds it in contact, which would undo `asleep` on the first tick. So the
    /// contacts are found now, and those bodies are put back to sleep.
    fn finish_loading(&mut self) {
        let moving = self.world.bodies.iter().filter(|(_, body)| !body.is_fixed());
        let before: Vec<_> = moving.map(|(handle, body)| (handle, body.is_sleeping())).collect();
        if before.iter().any(|&(_, asleep)| asleep) {
            self.world.detect_collisions(&OneWay, &());
            // That used up the list of new bodies. Each must be touched again, or it never moves.
            for (handle, asleep) in before {
                let body = &mut self.world.bodies[handle];
                if asleep { body.sleep() } else { body.wake_up(true) }
            }
        }
    }

    fn remove_body(&mut self, body: RigidBodyHandle) {
        self.world.remove_body(body);
    }

    fn push(&mut self, body: RigidBodyHandle, impulse: Vec2) {
        self.world.bodies[body].apply_impulse(vector(impulse), true);
    }

    fn drive(&mut self, body: RigidBodyHandle, velocity: Vec2) {
        self.world.bodies[body].set_linvel(vector(velocity), true);
    }

    fn step(&mut self) {
        self.world.step_with_events(&OneWay, &());
    }

    fn motion(&self, body: RigidBodyHandle) -> Motion {
        let body = &self.world.bodies[body];
        Motion {
            position: body.translation().to_array().map(f64::from),
            rotation: [body.rotation().cos(), body.rotation().sin()].map(f64::from),
            velocity: body.linvel().to_array().map(f64::from),
            spin: body.angvel().into(),
        }
    }

    fn ray(&self, origin: Vec2, travel: Vec2) -> Option<f64> {
        let ray = Ray::new(vector(origin), vector(travel));
        let (_, hit) = self.world.cast_ray_and_get_normal(&ray, 1.0, true, QueryFilter::default())?;
        Some(hit.time_of_impact.into())
    }

    fn save(&self, into: &mut PhysicsWorld) {
        copy(&self.world, into);
    }

    fn restore(&mut self, from: &PhysicsWorld) {
        copy(from, &mut self.world);
        // The pipeline caches joints by epoch numbers that a restore rewinds. If it is kept, the ticks differ.
        self.world.physics_pipeline = PhysicsPipeline::new();
    }

    fn snapshot_bytes(&self) -> usize {
        postcard::serialized_size(&self.world).expect("Rapier's state serializes")
    }
}
