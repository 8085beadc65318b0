//! A seeded scene with every feature in it, and the same scene shifted or mirrored.

use crate::kit::*;

/// The id of the first loose body; they are three apart.
const LOOSE: u32 = 100;

pub struct Scene {
    pub bodies: Vec<BodyDef>,
    pub joints: Vec<JointDef>,
}

/// A mirror in x, then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    pub mirrored: bool,
    pub shift: [f64; 2],
}

impl View {
    pub const MIRROR: Self = Self { mirrored: true, shift: [0.0; 2] };

    pub fn signed<T: std::ops::Neg<Output = T>>(self, value: T) -> T {
        if self.mirrored { -value } else { value }
    }

    pub fn vector(self, [x, y]: [i32; 2]) -> [i32; 2] {
        [self.signed(x), y]
    }

    pub fn position(self, position: Position) -> Position {
        Position::from_raw(self.vector(position.raw())) + of::<RawVec2, _>(self.shift)
    }

    pub fn angle(self, angle: Angle) -> Angle {
        if self.mirrored { Angle::from_raw(angle.raw().wrapping_neg()) } else { angle }
    }

    pub fn velocity(self, velocity: LinearVelocity) -> LinearVelocity {
        LinearVelocity::from_raw(self.vector(velocity.raw()))
    }

    fn offset(self, offset: RawVec2) -> RawVec2 {
        RawVec2::from_raw(self.vector(offset.raw()))
    }

    fn direction(self, direction: UnitVec2) -> UnitVec2 {
        UnitVec2::from_raw(self.vector(direction.raw()))
    }

    fn collider(self, collider: &Collider) -> Collider {
        let shape = &collider.shape;
        let mut vertices: Vec<_> = shape.vertices().map(|vertex| self.offset(vertex)).collect();
        if self.mirrored && shape.is_one_sided() {
            vertices.reverse();
        }
        Collider {
            shape: Shape::from_parts(&vertices, shape.radius(), shape.is_one_sided()).unwrap(),
            surface_speed: self.signed(collider.surface_speed),
            one_way: collider.one_way.map(|direction| self.direction(direction)),
            ..collider.clone()
        }
    }

    pub fn body(self, def: &BodyDef) -> BodyDef {
        BodyDef {
            position: self.position(def.position),
            angle: self.angle(def.angle),
            velocity: self.velocity(def.velocity),
            angular_velocity: self.signed(def.angular_velocity),
            colliders: def.colliders.iter().map(|collider| self.collider(collider)).collect(),
            ..def.clone()
        }
    }

    fn joint(self, mut def: JointDef) -> JointDef {
        (def.anchor_a, def.anchor_b) = (self.offset(def.anchor_a), self.offset(def.anchor_b));
        if let JointKind::Revolute { limit: Some([low, high]), .. } = &mut def.kind
            && self.mirrored
        {
            (*low, *high) = (-*high, -*low);
        }
        if let JointKind::Revolute { motor: Some(motor), .. } | JointKind::Wheel { motor: Some(motor), .. } =
            &mut def.kind
        {
            motor.speed = self.signed(motor.speed);
        }
        if let JointKind::Prismatic { axis, .. } | JointKind::Wheel { axis, .. } = &mut def.kind {
            *axis = self.direction(*axis);
        }
        def
    }
}

/// One of each kind of shape in turn, about `size` across.
pub fn any_shape(rng: &mut Rng, kind: u32, size: f64) -> Vec<Collider> {
    let [long, short] = [between(rng, 0.6, 1.0) * size, between(rng, 0.3, 0.6) * size];
    let mut corners = |count: u32| -> Vec<_> {
        (0..count)
            .map(|i| turned([long / 2.0, 0.0], (f64::from(i) + around(rng, 0.2)) * 360.0 / f64::from(count)))
            .collect()
    };
    match kind % 9 {
        0 => vec![ball(short)],
        1 => vec![block(long, short)],
        2 => vec![pill(long / 2.0, short / 2.0)],
        3 => vec![polygon(&corners(3))],
        4 => vec![polygon(&corners(5 + kind % 2))],
        5 => vec![rounded(block(short, short), size / 10.0)],
        6 => vec![rounded(polygon(&corners(3)), size / 8.0)],
        7 => vec![block(long, short / 2.0), offset(ball(short / 2.0), [long / 2.0, short / 4.0])],
        _ => vec![offset(block(short, short), [size / 4.0, size / 8.0])],
    }
}

fn level() -> Vec<BodyDef> {
    let hills = chain(&[[0.0, 0.0], [2.0, 0.5], [3.5, 0.5], [5.0, -0.25], [8.0, 1.0]], false);
    let ledge = Shape::outline(&points(&[[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [2.0, 0.25], [1.0, 0.75], [0.0, 0.25]]));
    let mut bodies = vec![
        BodyDef::fixed().colliders(hills),
        fixed([-8.5, 20.0], block(1.0, 44.0)),
        fixed([8.0, 0.0], segment([0.0, -2.0], [0.0, 42.0])),
        BodyDef::fixed().at(q!(4.5, 2.5)).colliders(ledge.unwrap()),
        fixed([-5.0, 3.0], block(3.0, 0.25).one_way(UnitVec2::Y)).angle(q!(4)),
        fixed([-1.0, 2.0], block(2.0, 0.25).surface_speed(q!(2))),
        fixed([1.0, 1.5], block(0.1, 3.0).sensor(true)),
        kinematic([2.0, 3.5], block(2.0, 0.2)).collider(block(0.2, 2.0)).angular_velocity(q!(1.5)),
        kinematic([-6.0, 1.25], pill(1.0, 0.2)).collider(ball(1.0).sensor(true)).velocity(q!(0.5, 0.1)),
    ];
    bodies.extend((0..8).map(|tile| fixed([-0.5 - f64::from(tile), -0.5], block(1.0, 1.0))));
    bodies
}

fn any_joint(rng: &mut Rng, kind: u32) -> JointKind {
    let axis = of::<Angle, _>(around(rng, 180.0)).direction();
    let (soft, travel) = (spring(between(rng, 1.0, 6.0), 0.5), Some([q!(-0.5), q!(2)]));
    let turning = rng.bool().then_some(AngularMotor { speed: q!(3), max_torque: q!(2) });
    let sliding = rng.bool().then_some(LinearMotor { speed: q!(-1), max_force: q!(5) });
    let spring = rng.bool().then_some(soft);
    match kind % 8 {
        0 => JointKind::Revolute { limit: rng.bool().then_some([q!(-20), q!(65)]), motor: turning, spring },
        1 => JointKind::Prismatic { axis, limit: travel, motor: sliding, spring },
        2 => JointKind::ROD,
        3 => JointKind::Distance { length: None, rope: true, limit: None, motor: None, spring: None },
        4 => JointKind::Distance { length: None, rope: false, limit: Some([q!(1), q!(3)]), motor: sliding, spring },
        5 => JointKind::Weld { spring },
        6 => JointKind::Wheel { axis, limit: travel, motor: turning, spring },
        _ => JointKind::Target { spring: soft, max_force: q!(20) },
    }
}

impl Scene {
    pub const LOOSE_BODIES: u32 = 45;

    pub fn loose(index: u32) -> BodyId {
        BodyId(LOOSE + 3 * index)
    }

    pub fn jumble(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        // The level's ids lie on both sides of the loose bodies'.
        let mut bodies: Vec<_> = (1..).zip(level()).map(|(i, def)| def.id(i + 1000 * rng.u32(0..2))).collect();
        for i in 0..Self::LOOSE_BODIES {
            let place = [-6.5 + 1.5 * f64::from(i % 9) + around(rng, 0.2), 5.0 + 1.5 * f64::from(i / 9)];
            let (kind, speed) = (rng.u32(0..18), if i % 5 == 0 { 90.0 } else { 4.0 });
            let mut def = BodyDef::dynamic()
                .id(Self::loose(i).0)
                .at(of(place))
                .angle(of(if i % 4 == 0 { 0.0 } else { around(rng, 180.0) }))
                .velocity(of([around(rng, speed), between(rng, -speed, 2.0)]))
                .angular_velocity(of(around(rng, speed)))
                .colliders(any_shape(rng, kind, 0.9))
                .bullet(i % 10 == 0)
                .lock_rotation(i % 12 == 4)
                .linear_damping(of(f64::from(i % 3) / 4.0));
            let first = &mut def.colliders[0];
            first.material = Material { friction: of(rng.f64()), restitution: of(f64::from(i % 3) * 0.3) };
            first.rolling_resistance = of(f64::from(i % 2) * 0.1);
            first.density = of(between(rng, 0.5, 5.0));
            def.colliders.extend((i % 11 == 0).then(|| ball(0.7).sensor(true).density(q!(0))));
            bodies.push(def);
        }
        let joints = (0..9).map(|i| {
            let joint =
                JointDef::new(any_joint(rng, i), Self::loose(18 + 2 * i + i % 2), Self::loose(19 + 2 * i - i % 2));
            let joint = joint.anchor_a(of([0.6, around(rng, 0.2)])).anchor_b(of([-0.6, 0.1])).collide(rng.bool());
            if i == 8 { joint.break_force(q!(300)) } else { joint }
        });
        Self { joints: joints.collect(), bodies }
    }

    pub fn start(&self, view: View) -> World {
        let mut world = World::new();
        for def in &self.bodies {
            world.add(view.body(def));
        }
        for &def in &self.joints {
            world.join(view.joint(def));
        }
        world
    }
}

/// One tick, after now and then a call from the game. `seed` and the tick choose it.
pub fn play(world: &mut World, seed: u64, view: View) {
    let rng = &mut Rng::with_seed(seed << 32 | world.tick());
    let body = Scene::loose(rng.u32(0..Scene::LOOSE_BODIES));
    let place = of([around(rng, 6.0), between(rng, 1.0, 6.0)]);
    let done = match rng.u32(0..60) {
        0 => world.apply_impulse(body, of([view.signed(around(rng, 9.0)), 4.0])),
        1 => world.apply_torque(body, of(view.signed(around(rng, 9.0)))),
        2 => world.teleport(body, view.position(place), view.angle(q!(30))),
        3 => world.edit_properties(body, |it| it.enabled = !it.enabled),
        4 => world.set_collider(body, 5, view.collider(&offset(ball(0.2), [0.3, 0.1]))),
        5 => world.despawn(body).and_then(|()| {
            world.spawn(view.body(&BodyDef::dynamic().id(body.0).at(place).collider(block(0.5, 0.7)))).map(drop)
        }),
        _ => Ok(()),
    };
    done.unwrap();
    world.step();
}
