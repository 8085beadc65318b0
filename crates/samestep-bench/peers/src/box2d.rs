//! Box2D, through its C interface. Its default mixing rules are samestep's.

// Every id passed to Box2D came from this world, and Box2D checks its generation. Pointers are to locals, or come with
// the length of their buffer.

use std::ffi::{CStr, c_char, c_void};

use boxdd_sys::ffi::*;

use crate::ONE_WAY_ANGLE;
use samestep_bench::engines::{Engine, Motion, Setup};
use samestep_bench::scene::{Body, Collider, Joint, JointKind, Kind, Motor, Scene, Shape, TICK_RATE, Vec2};

/// What Box2D's manual recommends, and as many as samestep takes.
const SUBSTEPS: i32 = 4;

/// Marks a one-way shape. Snapshots keep a material id, while they drop user data.
const ONE_WAY_MATERIAL: u64 = 1;

/// A Box2D world.
pub struct Box2d(b2WorldId);

/// A buffer, and how much of it is used.
#[derive(Default)]
pub struct Snapshot(Vec<u8>, usize);

fn vector([x, y]: Vec2) -> b2Vec2 {
    b2Vec2 { x: x as f32, y: y as f32 }
}

/// By default Box2D logs to standard output, which is for results.
unsafe extern "C" fn log(message: *const c_char) {
    eprintln!("Box2D: {}", unsafe { CStr::from_ptr(message) }.to_string_lossy());
}

/// The normal points from `a` to `b`.
unsafe extern "C" fn is_solid(a: b2ShapeId, b: b2ShapeId, _: b2Pos, normal: b2Vec2, _: *mut c_void) -> bool {
    let holds =
        |shape, up: f32| unsafe { b2Shape_GetUserMaterial(shape) } != ONE_WAY_MATERIAL || up >= ONE_WAY_ANGLE.cos();
    holds(a, normal.y) && holds(b, -normal.y)
}

/// Box2D's chains collide on their right, so the points are reversed. An open chain's ghost vertices go straight on.
fn chain_segments(mut points: Vec<b2Vec2>, closed: bool) -> Vec<b2ChainSegment> {
    points.reverse();
    let last = points.len() - 1;
    let beyond = |end: b2Vec2, inner: b2Vec2| b2Vec2 { x: 2.0 * end.x - inner.x, y: 2.0 * end.y - inner.y };
    let (before, after) = if closed {
        (points[last], vec![points[0], points[1]])
    } else {
        (beyond(points[0], points[1]), vec![beyond(points[last], points[last - 1])])
    };
    let padded = [vec![before], points, after].concat();
    let segment = |&[ghost1, point1, point2, ghost2]: &[b2Vec2; 4]| b2ChainSegment {
        ghost1,
        segment: b2Segment { point1, point2 },
        ghost2,
        chainId: -1,
    };
    padded.array_windows().map(segment).collect()
}

fn add_collider(owner: b2BodyId, body: &Body, collider: &Collider) {
    let mut def = unsafe { b2DefaultShapeDef() };
    def.density = collider.density as f32;
    def.material.friction = if body.is_arcade() { 0.0 } else { collider.friction as f32 };
    def.material.restitution = collider.restitution as f32;
    def.material.userMaterialId = if collider.one_way { ONE_WAY_MATERIAL } else { 0 };
    (def.filter.categoryBits, def.filter.maskBits) = (collider.layer.into(), collider.mask.into());
    (def.isSensor, def.enablePreSolveEvents, def.updateBodyMass) = (collider.sensor, collider.one_way, false);

    let place = |[x, y]: Vec2| vector([x + collider.offset[0], y + collider.offset[1]]);
    let path = |points: &[Vec2]| points.iter().copied().map(place).collect::<Vec<_>>();
    let center = vector(collider.offset);
    unsafe {
        match collider.shape {
            Shape::Circle { radius } => b2CreateCircleShape(owner, &def, &b2Circle { center, radius: radius as f32 }),
            Shape::Box { size, radius } => {
                let ([x, y], upright) = (size.map(|side| side as f32 / 2.0), b2Rot { c: 1.0, s: 0.0 });
                b2CreatePolygonShape(owner, &def, &b2MakeOffsetRoundedBox(x, y, center, upright, radius as f32))
            }
            Shape::Capsule { a, b, radius } => {
                let capsule = b2Capsule { center1: place(a), center2: place(b), radius: radius as f32 };
                b2CreateCapsuleShape(owner, &def, &capsule)
            }
            Shape::Convex { ref points } => {
                let hull = b2ComputeHull(path(points).as_ptr(), points.len() as i32);
                assert!(hull.count >= 3, "Box2D finds no hull for body {}", body.id);
                b2CreatePolygonShape(owner, &def, &b2MakePolygon(&hull, 0.0))
            }
            Shape::Segment { a, b } => {
                b2CreateSegmentShape(owner, &def, &b2Segment { point1: place(a), point2: place(b) })
            }
            Shape::Chain { ref points, closed } => {
                for segment in chain_segments(path(points), closed) {
                    b2CreateChainSegmentShape(owner, &def, &segment);
                }
                #[expect(clippy::needless_return, reason = "the other arms give an id")]
                return;
            }
        };
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.0) }
    }
}

impl Engine for Box2d {
    type Handle = b2BodyId;
    type Snapshot = Snapshot;

    fn new(scene: &Scene, setup: &Setup) -> Self {
        unsafe {
            b2SetLogFcn(Some(log));
            let mut def = b2DefaultWorldDef();
            (def.gravity, def.enableSleep) = (vector(scene.gravity), scene.sleep);
            def.workerCount = setup.threads as i32;
            let world = b2CreateWorld(&def);
            b2World_SetPreSolveCallback(world, Some(is_solid), std::ptr::null_mut());
            Self(world)
        }
    }

    fn add_body(&mut self, body: &Body) -> b2BodyId {
        let mut def = unsafe { b2DefaultBodyDef() };
        def.type_ = match body.kind {
            Kind::Dynamic => b2BodyType_b2_dynamicBody,
            Kind::Kinematic => b2BodyType_b2_kinematicBody,
            Kind::Static => b2BodyType_b2_staticBody,
        };
        (def.position, def.linearVelocity) = (vector(body.position), vector(body.velocity));
        def.angularVelocity = body.angular_velocity as f32;
        (def.linearDamping, def.angularDamping) = (body.linear_damping as f32, body.angular_damping as f32);
        def.motionLocks.angularZ = body.lock_rotation || body.is_arcade();
        (def.isAwake, def.isBullet) = (!body.asleep, body.bullet);
        let handle = unsafe { b2CreateBody(self.0, &def) };
        body.colliders.iter().for_each(|collider| add_collider(handle, body, collider));
        unsafe { b2Body_ApplyMassFromShapes(handle) };
        handle
    }

    fn add_joint(&mut self, joint: &Joint, [a, b]: [b2BodyId; 2]) {
        let [c, s] = joint.kind.axis().map(|part| part as f32);
        let frame = |anchor: Vec2| b2Transform { p: vector(anchor), q: b2Rot { c, s } };
        let drive = |motor: Motor| (true, motor.speed as f32, motor.max_torque as f32);
        let bound = |[low, high]: Vec2| (true, low as f32, high as f32);
        macro_rules! create {
            ($default:ident, $create:ident, |$def:ident| $fill:block) => {{
                let mut $def = unsafe { $default() };
                ($def.base.bodyIdA, $def.base.bodyIdB) = (a, b);
                ($def.base.localFrameA, $def.base.localFrameB) = (frame(joint.anchor_a), frame(joint.anchor_b));
                $fill
                unsafe { $create(self.0, &$def) };
            }};
        }
        match joint.kind {
            JointKind::Revolute { limit_deg, motor } => {
                create!(b2DefaultRevoluteJointDef, b2CreateRevoluteJoint, |def| {
                    (def.enableMotor, def.motorSpeed, def.maxMotorTorque) = motor.map(drive).unwrap_or_default();
                    let limit = limit_deg.map(|limit| bound(limit.map(f64::to_radians)));
                    (def.enableLimit, def.lowerAngle, def.upperAngle) = limit.unwrap_or_default();
                })
            }
            JointKind::Distance { length } => create!(b2DefaultDistanceJointDef, b2CreateDistanceJoint, |def| {
                def.length = length as f32;
            }),
            JointKind::Prismatic { limit, .. } => create!(b2DefaultPrismaticJointDef, b2CreatePrismaticJoint, |def| {
                (def.enableLimit, def.lowerTranslation, def.upperTranslation) = bound(limit);
            }),
            JointKind::Weld => create!(b2DefaultWeldJointDef, b2CreateWeldJoint, |def| {}),
            JointKind::Wheel { limit, motor, spring, .. } => {
                create!(b2DefaultWheelJointDef, b2CreateWheelJoint, |def| {
                    (def.enableMotor, def.motorSpeed, def.maxMotorTorque) = drive(motor);
                    (def.enableSpring, def.hertz, def.dampingRatio) =
                        (true, spring.hertz as f32, spring.damping_ratio as f32);
                    (def.enableLimit, def.lowerTranslation, def.upperTranslation) = bound(limit);
                })
            }
        }
    }

    fn remove_body(&mut self, body: b2BodyId) {
        unsafe { b2DestroyBody(body) }
    }

    fn push(&mut self, body: b2BodyId, impulse: Vec2) {
        unsafe { b2Body_ApplyLinearImpulseToCenter(body, vector(impulse), true) }
    }

    fn drive(&mut self, body: b2BodyId, velocity: Vec2) {
        unsafe { b2Body_SetLinearVelocity(body, vector(velocity)) }
    }

    fn step(&mut self) {
        unsafe { b2World_Step(self.0, TICK_RATE.recip() as f32, SUBSTEPS) }
    }

    fn motion(&self, body: b2BodyId) -> Motion {
        let (pose, velocity) = unsafe { (b2Body_GetTransform(body), b2Body_GetLinearVelocity(body)) };
        Motion {
            position: [pose.p.x, pose.p.y].map(f64::from),
            rotation: [pose.q.c, pose.q.s].map(f64::from),
            velocity: [velocity.x, velocity.y].map(f64::from),
            spin: unsafe { b2Body_GetAngularVelocity(body) }.into(),
        }
    }

    fn finish_loading(&mut self) {
        unsafe { b2World_RebuildStaticTree(self.0) }
    }

    fn ray(&self, origin: Vec2, travel: Vec2) -> Option<f64> {
        let found = unsafe { b2World_CastRayClosest(self.0, vector(origin), vector(travel), b2DefaultQueryFilter()) };
        found.hit.then_some(found.fraction.into())
    }

    fn save(&self, Snapshot(buffer, len): &mut Snapshot) {
        // One call, unless the buffer turns out too small.
        loop {
            let needed = unsafe { b2World_Snapshot(self.0, buffer.as_mut_ptr(), buffer.len() as i32) };
            assert!(needed > 0, "Box2D refused to take a snapshot");
            *len = needed as usize;
            if *len <= buffer.len() {
                return;
            }
            buffer.resize(*len + *len / 4, 0);
        }
    }

    fn restore(&mut self, Snapshot(buffer, len): &Snapshot) {
        assert!(unsafe { b2World_Restore(self.0, buffer.as_ptr(), *len as i32) }, "Box2D refused its own snapshot");
    }

    fn snapshot_bytes(&self) -> usize {
        let mut snapshot = Snapshot::default();
        self.save(&mut snapshot);
        snapshot.1
    }
}
