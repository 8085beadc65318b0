//! Each kind of joint, against mechanics.

use crate::kit::*;

/// A world with one body joined to a static one at the origin.
pub fn hung(mut world: World, kind: JointKind, def: BodyDef, anchor: [f64; 2]) -> (World, BodyHandle, JointId) {
    let (ground, body) = (world.add(BodyDef::fixed()), world.add(def));
    let joint = world.join(JointDef::new(kind, ground, body).anchor_b(of(anchor)));
    (world, body, joint)
}

/// A 3 kg arm from the origin to (2, 0), held at the origin.
pub fn arm(kind: JointKind) -> (World, BodyHandle, JointId) {
    hung(earth(), kind, dynamic([1.0, 0.0], block(2.0, 0.25)).mass(q!(3)), [-1.0, 0.0])
}

/// A 2 kg weight, held at its centre.
pub fn weight(world: World, kind: JointKind, at: [f64; 2]) -> (World, BodyHandle, JointId) {
    hung(world, kind, dynamic(at, ball(0.5)).mass(q!(2)), [0.0; 2])
}

fn reaction(world: &World, joint: JointId) -> ([f64; 2], f64) {
    world.joint_reaction(joint).map(|(force, torque)| (force.to_f64(), torque.to_f64())).unwrap()
}

fn turning(speed: f64, max_torque: f64) -> Option<AngularMotor> {
    Some(AngularMotor { speed: of(speed), max_torque: of(max_torque) })
}

fn driving(speed: f64, max_force: f64) -> Option<LinearMotor> {
    Some(LinearMotor { speed: of(speed), max_force: of(max_force) })
}

fn slider(axis: UnitVec2, limit: Option<[f64; 2]>, motor: Option<LinearMotor>, spring: Option<Spring>) -> JointKind {
    JointKind::Prismatic { axis, limit: limit.map(|limit| limit.map(of)), motor, spring }
}

fn tether(length: f64, rope: bool, spring: Option<Spring>) -> JointKind {
    JointKind::Distance { length: Some(of(length)), rope, limit: None, motor: None, spring }
}

#[test]
fn a_pendulum_has_its_period_and_keeps_its_swing() {
    for (reach, radius) in [(2.0, 0.1), (0.5, 0.05), (10.0, 0.05), (100.0, 0.05)] {
        let at = turned([0.0, -reach], 5.0);
        for (kind, anchor) in [(JointKind::HINGE, at.map(|k| -k)), (JointKind::ROD, [0.0; 2])] {
            let (mut world, bob, _) = hung(earth(), kind, dynamic(at, ball(radius)), anchor);
            let want = TAU * (reach / G).sqrt();
            let swing = world.trace((want * 5.0 * 64.0) as u32, |world| world.at(bob)[0]);
            near!(period(&swing), want, 0.5 %, "{reach} m, {kind:?}");
            near!(most(&swing[swing.len() * 3 / 4..]) / at[0], 0.96, 0.05, "{reach} m, {kind:?}");
        }
    }
}

#[test]
fn a_whirled_weight_pulls_with_its_centripetal_force() {
    for (radius, speed) in [(2.0, 6.0), (0.5, 4.0), (40.0, 100.0)] {
        let (mut world, body, joint) = weight(space(), JointKind::ROD, [radius, 0.0]);
        world.set_velocity(body, of([0.0, speed])).unwrap();
        world.run(32);
        let now = length(world.velocity(body));
        near!(now, speed, 7 %);
        near!(length(world.at(body)), radius, 0.5 %);
        near!(length(reaction(&world, joint).0), 2.0 * now * now / radius, 2 %);
    }
}

#[test]
fn a_hinge_stops_at_its_limits_and_bears_the_torque() {
    for (limit, rests) in [([-30.0, 45.0], -30.0), ([0.0, 0.0], 0.0), ([20.0, 170.0], 20.0), ([-60.0, -40.0], -60.0)] {
        let (mut world, body, joint) =
            arm(JointKind::Revolute { limit: Some(limit.map(of)), motor: None, spring: None });
        world.run(192);
        let (force, torque) = reaction(&world, joint);
        near!(world.degrees(body), rests, 0.3);
        near!(length(minus(force, [0.0, 3.0 * G])), 0.0, 0.3);
        near!(torque, 3.0 * G * f64::to_radians(rests).cos(), 1 %);
    }
    for spin in [120.0, -120.0, 7.0] {
        let kind = JointKind::Revolute { limit: Some([q!(-170), q!(100)]), motor: None, spring: None };
        let (mut world, body, _) = weight(space(), kind, [0.0; 2]);
        world.set_angular_velocity(body, of(spin)).unwrap();
        let angles = world.trace(32, |world| world.degrees(body));
        assert!(least(&angles) > -170.5 && most(&angles) < 100.5, "{angles:?}");
        near!(angles[31], if spin > 0.0 { 100.0 } else { -170.0 }, 0.5);
    }
}

#[test]
fn a_hinge_motor_gives_its_torque_up_to_its_speed() {
    for (size, mass, speed) in [(0.1, 0.01, 100.0), (1.0, 2.0, -6.0), (60.0, 90_000.0, 0.5)] {
        let torque = mass * size * size / 6.0 * f64::abs(speed);
        let kind = JointKind::Revolute { limit: None, motor: turning(speed, torque), spring: None };
        let (mut world, body, joint) =
            hung(earth(), kind, dynamic([0.0; 2], block(size, size)).mass(of(mass)), [0.0; 2]);
        world.run(32);
        near!(world.spin(body), speed / 2.0, 1 %);
        near!(reaction(&world, joint).1, torque * speed.signum(), 1 %);
        world.run(64);
        near!(world.spin(body), speed, 0.1 %);
    }
}

#[test]
fn a_still_motor_is_friction() {
    let fall = |torque: f64| {
        let (mut world, body, _) = arm(JointKind::Revolute { limit: None, motor: turning(0.0, torque), spring: None });
        world.run(128);
        -world.degrees(body)
    };
    near!(fall(33.0), 0.0, 0.5);
    assert!(fall(27.0) > 20.0);
}

#[test]
fn every_spring_swings_at_its_frequency_and_settles_when_damped() {
    type Case = (fn(Spring) -> JointKind, [f64; 2], fn(&World, BodyHandle) -> f64);
    let cases: [Case; 6] = [
        (
            |it| JointKind::Revolute { limit: None, motor: None, spring: Some(it) },
            [0.0; 2],
            |world, body| world.degrees(body),
        ),
        (|it| JointKind::Weld { spring: Some(it) }, [0.0; 2], |world, body| world.degrees(body)),
        (|it| slider(UnitVec2::X, None, None, Some(it)), [0.0; 2], |world, body| world.at(body)[0]),
        (
            |it| JointKind::Wheel { axis: UnitVec2::X, limit: None, motor: None, spring: Some(it) },
            [0.0; 2],
            |world, body| world.at(body)[0],
        ),
        (|it| tether(3.0, false, Some(it)), [3.0, 0.0], |world, body| world.at(body)[0] - 3.0),
        (|it| JointKind::Target { spring: it, max_force: q!(1e6) }, [0.0; 2], |world, body| world.at(body)[0]),
    ];
    for (kind, at, measure) in cases {
        for hertz in [0.5, 2.0, 5.0] {
            let [free, damped] = [0.0, 1.0].map(|ratio| {
                let (mut world, body, _) = weight(space(), kind(spring(hertz, ratio)), at);
                world.set_velocity(body, q!(2, 0)).unwrap();
                world.set_angular_velocity(body, q!(2)).unwrap();
                world.trace((256.0 / hertz) as u32, |world| measure(world, body))
            });
            let kind = kind(spring(hertz, 0.0));
            near!(period(&free), 1.0 / hertz, 2 %, "{kind:?}");
            assert!(least(&damped) > -0.01 * most(&damped), "{kind:?}");
            near!(damped[damped.len() - 1], 0.0, 0.01 * most(&damped), "{kind:?}");
        }
    }
}

#[test]
fn a_spring_sags_by_hookes_law_however_far() {
    for hertz in [3.0, 0.5, 0.1] {
        let (soft, sag) = (spring(hertz, 1.0), G / (TAU * hertz).powi(2));
        let kinds =
            [slider(UnitVec2::Y, None, None, Some(soft)), JointKind::Target { spring: soft, max_force: q!(1e6) }];
        for (kind, rest) in kinds.map(|kind| (kind, 0.0)).into_iter().chain([(tether(2.0, false, Some(soft)), -2.0)]) {
            let (mut world, body, joint) = weight(earth(), kind, [0.0, rest]);
            world.run((128.0 / hertz) as u32 + 32);
            near!(rest - world.at(body)[1], sag, 1 %, "{kind:?}");
            near!(reaction(&world, joint).0[1], 2.0 * G, 1 %, "{kind:?}");
        }
    }
}

#[test]
fn a_slider_runs_along_its_axis_to_its_limit() {
    for (degrees, travel) in [(-30.0, 4.0), (-90.0, 300.0), (200.0, 12.0)] {
        let kind = slider(of::<Angle, _>(degrees).direction(), Some([-1.0, travel]), None, None);
        let (mut world, body, joint) =
            hung(earth(), kind, dynamic([0.0; 2], block(1.0, 1.0)).angular_velocity(q!(3)), [0.0; 2]);
        let path = world.trace(640, |world| turned(world.at(body), -degrees));
        near!(path[63][0], -G * f64::to_radians(degrees).sin() / 2.0, 1 %);
        assert!(path.iter().all(|&[along, across]| along < travel + 0.01 && across.abs() < 0.002), "{degrees}°");
        near!(path[639][0], travel, 0.002);
        near!(world.degrees(body), 0.0, 0.05);
        near!(length(minus(reaction(&world, joint).0, [0.0, G])), 0.0, 0.1);
    }
}

#[test]
fn a_linear_motor_gives_its_force_up_to_its_speed() {
    for (force, speed) in [(100.0, 1.5), (22.0, 1.0), (12.0, -4.0)] {
        let winch =
            JointKind::Distance { length: None, rope: false, limit: None, motor: driving(-1.5, force), spring: None };
        for (kind, at) in [(slider(UnitVec2::Y, None, driving(1.5, force), None), 0.0), (winch, -20.0)] {
            let (mut world, body, _) = weight(earth(), kind, [0.0, at]);
            world.run(64);
            near!(world.velocity(body)[1], speed, 0.5 %, "{kind:?}");
        }
    }
}

#[test]
fn a_rope_is_free_until_it_is_taut() {
    for rope in [2.0, 50.0, 500.0] {
        let (mut world, body, joint) = weight(earth(), tether(rope, true, None), [0.0, 0.0]);
        world.set_velocity(body, q!(0, 5)).unwrap();
        world.run(64);
        assert_eq!((world.velocity(body), reaction(&world, joint)), ([0.0, -5.0], ([0.0; 2], 0.0)));
        near!(least(&world.trace(704, |world| world.at(body)[1])), -rope, 0.01);
        near!(reaction(&world, joint).0[1], 2.0 * G, 1 %);
    }
}

#[test]
fn a_distance_limit_holds_both_ways() {
    let kind =
        JointKind::Distance { length: None, rope: false, limit: Some([q!(1), q!(30)]), motor: None, spring: None };
    for (speed, stops) in [(-50.0, 1.0), (90.0, 30.0)] {
        let (mut world, body, _) = weight(space(), kind, [10.0, 0.0]);
        world.set_velocity(body, of([speed, 0.0])).unwrap();
        world.run(32);
        near!(world.at(body)[0], stops, 0.005);
    }
}

#[test]
fn a_weld_makes_two_bodies_one() {
    let mut world = space();
    let [a, b] =
        [(-0.5, 1.0), (0.5, 3.0)].map(|(x, mass)| world.add(dynamic([x, 0.0], block(1.0, 1.0)).mass(of(mass))));
    world.join(JointDef::new(JointKind::WELD, a, b).anchor_a(q!(0.5, 0)).anchor_b(q!(-0.5, 0)));
    world.apply_impulse(a, q!(0, 2)).unwrap();
    world.run(64);
    let inertia = 4.0 / 6.0 + 0.75 * 0.75 + 3.0 * 0.25 * 0.25;
    near!(world.velocity(a)[1] + 3.0 * world.velocity(b)[1], 2.0, 0.1 %);
    near!(world.spin(b), -2.0 * 0.75 / inertia, 1 %);
    near!(world.degrees(a), world.degrees(b), 0.05);
    near!(length(minus(world.at(a), world.at(b))), 1.0, 0.001);
}

#[test]
fn a_car_drives_on_its_suspension() {
    for speed in [-10.0, 25.0] {
        let mut world = World::new();
        world.add(floor());
        let car = world.add(dynamic([0.0, 1.0], block(3.0, 0.4)).mass(q!(4)));
        let wheels = [-1.0, 1.0].map(|x| {
            let wheel = world.add(dynamic([x, 0.4], ball(0.4)).mass(q!(1)));
            let (limit, spring) = (Some([q!(-0.25), q!(0.25)]), Some(spring(4.0, 0.7)));
            let kind = JointKind::Wheel { axis: UnitVec2::Y, limit, motor: turning(speed, 4.0), spring };
            world.join(JointDef::new(kind, car, wheel).anchor_a(of([x, -0.6])));
            wheel
        });
        world.run(384);
        near!(world.velocity(car)[0], -0.4 * speed, 1 %);
        near!(world.at(wheels[1])[0] - world.at(car)[0], 1.0, 0.005);
        assert!((0.9..0.99).contains(&world.at(car)[1]), "{:?}", world.at(car));
    }
}

#[test]
fn a_target_drags_with_no_more_than_its_force() {
    for target in [[3.0, 4.0], [-60.0, 80.0]] {
        let kind = JointKind::Target { spring: spring(5.0, 1.0), max_force: q!(40) };
        let (mut world, body, joint) =
            hung(space(), kind, dynamic([0.0; 2], ball(0.5)).mass(q!(2)).linear_damping(q!(1)), [0.0; 2]);
        world.edit_joint(joint, |it| it.anchor_a = of(target)).unwrap();
        world.run(4);
        near!(length(minus(reaction(&world, joint).0, target.map(|k| 40.0 * k / length(target)))), 0.0, 0.4);
        world.run(1280);
        near!(length(minus(world.at(body), target)), 0.0, 0.002);
    }
}
