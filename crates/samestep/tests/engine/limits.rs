//! The smallest and largest values: thresholds, saturation, extreme sizes and the world's edge.

use crate::{jumble::any_shape, kit::*};

#[test]
fn values_under_a_threshold_are_kept_and_do_nothing() {
    for (way, less, moves) in [(1, 0, 64.0), (-1, 0, -64.0), (1, 1, 0.0), (-1, 1, 0.0)] {
        let mut world = space();
        let velocity = LinearVelocity::from_raw([way * ((1 << 13) - less), 0]);
        let drifting =
            world.add(BodyDef::dynamic().velocity(velocity).angular_velocity(AngularVelocity::from_raw(way)));
        let pull = Gravity::Own(LinearAcceleration::from_raw([way * (32 - less), 0]));
        let pulled = world.add(BodyDef::dynamic().gravity(pull));
        world.run(64);
        assert_eq!((world.at(drifting)[0] / RAW, world.get(drifting).velocity()), (moves, velocity));
        assert_eq!(world.get(drifting).angle().raw() as i32, 64 * way);
        assert_eq!(f64::from(world.get(pulled).velocity().raw()[0]), moves);
    }
}

#[test]
fn speed_and_position_saturate_alike_on_every_side_and_are_counted() {
    for degrees in [0.0, 90.0, 180.0, 270.0] {
        let (mut world, way) = (space(), turned([1.0, 0.0], degrees).map(f64::round));
        let body = world.add(dynamic(way.map(|k| 16300.0 * k), block(1.0, 1.0)).velocity(of(way.map(|k| 120.0 * k))));
        world.step();
        assert_eq!(world.counters().saturations, 0);
        world.apply_impulse(body, of(way.map(|k| 1000.0 * k))).unwrap();
        let path = world.trace(128, |world| (length(world.at(body)), world.counters().saturations));
        assert!(path.is_sorted_by_key(|step| step.0));
        assert_eq!((path[0].1, path[1].1, path[127].1), (1, 0, 1));
        assert_eq!(world.at(body), way.map(|k| k * (16384.0 - RAW)));
        assert_eq!(world.get(body).velocity().raw(), way.map(|k| k as i32 * i32::MAX));
    }
}

#[test]
fn the_negative_extreme_is_clamped_on_entry() {
    let mut world = space();
    let def = BodyDef::dynamic().at(q!(-16384, 0)).velocity(q!(0, -128)).angular_velocity(q!(-128));
    let [spawned, set] = [def, BodyDef::dynamic()].map(|def| world.add(def));
    world.teleport(set, q!(-16384, 0), q!(0)).unwrap();
    world.set_velocity(set, q!(0, -128)).unwrap();
    world.set_angular_velocity(set, q!(-128)).unwrap();
    for body in [spawned, set].map(|body| world.get(body)) {
        let raws = (body.position().raw()[0], body.velocity().raw()[1], body.angular_velocity().raw());
        assert_eq!(raws, (1 - (1 << 30), -i32::MAX, -i32::MAX));
    }
}

#[test]
fn a_floor_of_32_km_is_true_to_its_ends() {
    let floors = [block(32_700.0, 2.0), segment([-16_350.0, 1.0], [16_350.0, 1.0]), pill(32_700.0, 1.0)];
    for (collider, degrees) in floors.into_iter().flat_map(|collider| [(collider.clone(), 0.0), (collider, 10.0)]) {
        let mut world = earth();
        world.add(fixed([0.0; 2], collider).angle(of(degrees)));
        for x in [-16_340.0, 0.3, 9000.0, 16_340.0] {
            let falling = dynamic(turned([x, 3.0], degrees), block(0.5, 0.2)).angle(of(degrees));
            world.add(falling.velocity(of(turned([0.0, -100.0], degrees))));
        }
        world.run(128);
        for body in world.awake_bodies() {
            near!(turned(world.at(body.id()), -degrees)[1], 1.1, 0.002, "{degrees}°, body {}", body.id());
            near!(length(world.velocity(body.id())), 0.0, 0.002, "{degrees}°, body {}", body.id());
        }
    }
}

#[test]
fn a_floor_that_reaches_past_the_worlds_edge_still_holds() {
    for [x, y] in [[16_383.0, -16_383.0], [-16_383.0, 16_380.0]] {
        let mut world = earth();
        world.add(fixed([x, y], block(32_700.0, 1.0)));
        let bodies = [x, 100.0 * x.signum()].map(|x| world.add(dynamic([x, y + 2.0], ball(0.5))));
        let beyond = world.add(dynamic([-x, y + 2.0], ball(0.5)));
        world.run(128);
        bodies.iter().for_each(|&body| near!(world.at(body)[1], y + 1.0, 0.002));
        assert!(world.at(beyond)[1] < y - 0.9);
    }
}

#[test]
fn a_kilometre_body_bears_grains_and_makes_no_needless_pairs() {
    let mut world = earth();
    world.add(fixed([0.0, -101.0], block(2000.0, 2.0)));
    world.add(dynamic([0.0, -50.0], block(1000.0, 100.0)));
    let grain = |i: i32| dynamic([f64::from(i) - 249.0, 0.2], if i % 2 == 0 { ball(0.05) } else { block(0.1, 0.1) });
    let grains: Vec<_> = (0..500).map(|i| world.add(grain(i))).collect();
    world.run(64);
    assert_eq!(world.counters().pairs, 501);
    grains.iter().for_each(|&grain| near!(world.at(grain)[1], 0.05, 0.002));
}

#[test]
fn a_lever_of_kilometres_obeys_mechanics() {
    for half in [100.0, 3000.0, 16_000.0] {
        let mut world = space();
        let beam = world.add(dynamic([0.0; 2], slippery(block(2.0 * half, 2.0))).mass(q!(1000)));
        let striker = world.add(dynamic([half - 1.0, 1.6], ball(0.5)).mass(q!(250)).velocity(q!(0, -10)));
        world.run(8);
        // The tip of a rod resists like a quarter of its mass.
        near!(world.velocity(striker)[1], -5.0, 1 %, "{half} m");
        near!(world.spin(beam) * half, -3.75, 1 %, "{half} m");
    }
}

#[test]
fn a_huge_wheel_keeps_any_spin_and_pushes_the_right_way() {
    for spin in [0.05, -3.0, 127.0] {
        let mut world = earth();
        let wheel = world.add(kinematic([0.0, -1000.0], ball(1000.0)).angular_velocity(of(spin)));
        let rider = world.add(dynamic([0.0, 0.5], block(2.0, 1.0)));
        world.run(32);
        near!(world.spin(wheel), spin, 1e-7);
        // A circle gives one contact point, on which the rider rocks a little.
        near!(world.velocity(rider)[0], -0.3 * G * spin.signum(), 5 %, "{spin} rad/s");
    }
}

#[test]
fn a_load_past_the_impulse_limit_saturates_and_is_counted() {
    let mut world = earth();
    let hook = world.add(BodyDef::fixed());
    let [link, anvil] =
        [(-1.0, 0.01), (-2.0, 200_000.0)].map(|(y, mass)| world.add(dynamic([0.0, y], ball(0.1)).mass(of(mass))));
    for kind in [JointKind::HINGE, JointKind::ROD] {
        let mut world = world.clone();
        for (a, b) in [(hook, link), (link, anvil)] {
            world.join(JointDef::new(kind, a, b).anchor_b(q!(0, 1)).anchor_a(if kind == JointKind::ROD {
                q!(0, 2)
            } else {
                q!(0, 0)
            }));
        }
        let counts = world.trace(256, |world| world.counters().saturations);
        assert!(counts.iter().any(|&count| count > 0), "{kind:?}");
        assert!((-4.0 * G..=0.0).contains(&world.velocity(anvil)[1]), "{kind:?}");
    }
}

/// A value of any magnitude, often the greatest.
fn wild(rng: &mut Rng, least: f64, most: f64) -> f64 {
    (least * (most / least).powf(rng.f64() * 1.2)).min(most)
}

fn wild_pair(rng: &mut Rng, least: f64, most: f64) -> [f64; 2] {
    [(); 2].map(|()| wild(rng, least, most) * if rng.bool() { 1.0 } else { -1.0 })
}

fn wild_joint(rng: &mut Rng) -> JointKind {
    let soft = spring(wild(rng, 0.001, 65_000.0), wild(rng, 0.001, 32_000.0));
    let [speed, strength] = [wild_pair(rng, 0.1, 127.9)[0], wild(rng, 0.001, 5e11)];
    let turning = rng.bool().then(|| AngularMotor { speed: of(speed), max_torque: of(strength) });
    let motor = rng.bool().then(|| LinearMotor { speed: of(speed), max_force: of(strength) });
    let limit = rng.bool().then(|| [of(-wild(rng, 0.1, 8000.0)), of(wild(rng, 0.1, 8000.0))]);
    let (axis, spring) = (of::<Angle, _>(around(rng, 180.0)).direction(), rng.bool().then_some(soft));
    match rng.u32(0..6) {
        0 => JointKind::Revolute { limit: limit.map(|_| [q!(-180), q!(180)]), motor: turning, spring },
        1 => JointKind::Prismatic { axis, limit, motor, spring },
        2 => JointKind::Distance { length: Some(of(wild(rng, 0.001, 8000.0))), rope: rng.bool(), limit, motor, spring },
        3 => JointKind::Weld { spring },
        4 => JointKind::Wheel { axis, limit, motor: turning, spring },
        _ => JointKind::Target { spring: soft, max_force: of(strength) },
    }
}

fn wild_world(seed: u64) -> World {
    let rng = &mut Rng::with_seed(seed);
    let mut world = with_gravity(wild_pair(rng, 1.0, 127.9));
    for _ in 0..12 {
        let (shape, size) = (rng.u32(0..18), wild(rng, 0.01, 12_000.0));
        let mut def = BodyDef::new([BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic][rng.usize(0..6).min(2)])
            .at(of(wild_pair(rng, 0.01, 16_383.9)))
            .velocity(of(wild_pair(rng, 0.1, 127.9)))
            .angular_velocity(of(wild_pair(rng, 0.001, 127.9)[0]))
            .gravity(Gravity::Scaled(of(wild_pair(rng, 0.1, 32_000.0)[0])))
            .mass(of(wild(rng, 0.0001, 262_000.0)))
            .bullet(rng.bool())
            .colliders(any_shape(rng, shape, size));
        def.properties.inertia = (rng.u32(0..4) == 0).then(|| of(wild(rng, 1e-8, 1.7e10)));
        let first = &mut def.colliders[0];
        first.material = Material { friction: of(wild(rng, 0.1, 16.0)), restitution: of(wild(rng, 0.1, 1.0)) };
        (first.surface_speed, first.rolling_resistance) = (of(wild_pair(rng, 0.1, 127.9)[0]), of(wild(rng, 0.01, 1.0)));
        (first.friction_mix, first.sensor) = (Mix::Multiply, rng.u32(0..8) == 0);
        first.one_way = (rng.u32(0..8) == 0).then_some(UnitVec2::Y);
        world.add(def);
    }
    for _ in 0..5 {
        let a = rng.u32(1..12);
        let def = JointDef::new(wild_joint(rng), BodyId(a), BodyId(rng.u32(a + 1..13))).break_force(q!(5e11));
        world.join(def.anchor_a(of(wild_pair(rng, 0.01, 11_000.0))).anchor_b(of(wild_pair(rng, 0.01, 11_000.0))));
    }
    world.apply_force_at(BodyId(1), of(wild_pair(rng, 1.0, 5e11)), of(wild_pair(rng, 1.0, 32_000.0))).unwrap();
    world.apply_impulse_at(BodyId(2), of(wild_pair(rng, 1.0, 5e11)), of(wild_pair(rng, 1.0, 32_000.0))).unwrap();
    world
}

/// Overflow checks are on in tests, so a wrap in scalar code is a panic.
#[test]
fn no_legal_values_make_a_tick_panic_or_differ_between_vector_levels() {
    for seed in 0..300 {
        let hashes = SimdLevel::available().map(|level| {
            let mut world = wild_world(seed);
            world.set_simd(level).unwrap();
            world.trace(12, World::hash)
        });
        assert_eq!(std::collections::BTreeSet::from_iter(hashes).len(), 1, "seed {seed}");
    }
}
