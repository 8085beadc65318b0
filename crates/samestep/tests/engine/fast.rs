//! Fast bodies pass through nothing, and lose nothing by being swept.

use crate::{jumble::any_shape, kit::*};

const HALF_ROOM: f64 = 5.0;

/// A square room of 5 cm boxes, of segments, of a one-sided chain or of tiles.
fn room(style: u64) -> Vec<Collider> {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| corner.map(|k| k * HALF_ROOM));
    let sides = |side: Collider| {
        [0.0, 90.0, 180.0, 270.0].map(|degrees| Collider::new(side.shape.placed(q!(0, 0), of(degrees)).unwrap()))
    };
    match style % 4 {
        0 => sides(offset(block(10.05, 0.05), [0.0, HALF_ROOM])).into(),
        1 => sides(segment(corners[0], corners[1])).into(),
        2 => chain(&corners, true),
        _ => (-10..11)
            .flat_map(|i| sides(offset(block(0.5, 0.5), [f64::from(i) / 2.0 + 0.25, HALF_ROOM + 0.25])))
            .collect(),
    }
}

/// Throws every kind of shape about a room, at up to `speed` along each axis and in spin.
fn assert_room_holds(seed: u64, walls: BodyDef, speed: f64, group: i32) {
    let (mut world, rng) = (earth(), &mut Rng::with_seed(seed));
    let walls = world.add(walls.colliders(room(seed)));
    for i in 0..22 {
        let size = [0.1, 0.4, 1.0][rng.usize(0..3)];
        let colliders = match i % 11 {
            9 => vec![block(1.5, 0.05)],
            10 => vec![pill(1.5, 0.02)],
            kind => any_shape(rng, kind, size),
        };
        let restitution = of([0.0, 0.5, 1.0][rng.usize(0..3)]);
        let colliders = colliders.into_iter().map(|part| part.density(q!(10)).restitution(restitution).group(group));
        let place = [f64::from(i % 5) * 1.7 - 3.4, f64::from(i / 5) * 1.7 - 3.4];
        let def =
            BodyDef::dynamic().at(of(place)).angle(of(around(rng, 180.0))).colliders(colliders).bullet(i % 3 == 0);
        world.add(def.velocity(of([around(rng, speed), around(rng, speed)])).angular_velocity(of(around(rng, speed))));
    }
    for _ in 0..96 {
        world.step();
        for body in world.bodies() {
            let local = turned(minus(body.centre_of_mass().to_f64(), world.at(walls)), -world.degrees(walls));
            assert!(
                local.iter().all(|k| k.abs() < HALF_ROOM),
                "seed {seed}, tick {}: body {} is at {local:?}",
                world.tick(),
                body.id()
            );
        }
    }
}

#[test]
fn nothing_leaves_a_static_room() {
    (0..24).for_each(|seed| assert_room_holds(seed, BodyDef::fixed().angle(of(seed as f64 / 8.0 * 17.0)), 127.9, -1));
}

#[test]
fn nothing_is_knocked_out_of_a_static_room() {
    (0..16).for_each(|seed| assert_room_holds(seed, BodyDef::fixed(), 127.9, 0));
}

#[test]
fn nothing_is_crushed_through_a_thin_floor() {
    let floors = [vec![segment([-50.0, 0.0], [50.0, 0.0])], vec![offset(block(100.0, 0.02), [0.0, -0.01])]];
    for (floor, density) in floors.iter().flat_map(|floor| [(floor, 1e3), (floor, 2e4)]) {
        for victim in
            [ball(0.25), block(0.5, 0.5), pill(1.0, 0.25), polygon(&[[-0.5, -0.25], [0.5, -0.25], [0.0, 0.25]])]
        {
            let mut world = earth();
            world.add(BodyDef::fixed().colliders(floor.clone()));
            let victim = world.add(dynamic([0.0, 0.25], victim));
            world.add(dynamic([0.0, 4.0], block(2.0, 2.0).density(of(density))));
            let lowest = least(&world.trace(192, |world| world.body(victim).unwrap().centre_of_mass().to_f64()[1]));
            assert!(lowest > 0.0, "{density}: down to {lowest} m");
        }
    }
}

#[test]
fn a_slow_press_takes_no_small_triangle_through_a_thin_floor() {
    for (speed, depth) in
        (1..=16).flat_map(|speed| (0..10).map(move |depth| (f64::from(speed) / 16.0, f64::from(depth) / 1000.0)))
    {
        let mut world = space();
        world.add(fixed([0.0; 2], segment([-1.0, 0.0], [1.0, 0.0])));
        let triangle = dynamic([0.0, -depth], polygon(&[[-0.04, 0.0], [0.04, 0.0], [0.0, 0.04]]));
        let triangle = world.add(triangle);
        world.add(dynamic([0.0, 0.54 - depth], block(1.0, 1.0).density(q!(1e5))).velocity(of([0.0, -speed])));
        let lowest = least(&world.trace(16, |world| world.body(triangle).unwrap().centre_of_mass().to_f64()[1]));
        assert!(lowest > 0.0, "{speed} m/s from {depth} m deep: down to {lowest} m");
    }
}

#[test]
fn nothing_leaves_a_moving_room() {
    for seed in 0..16 {
        let velocity = turned([[0.0, 5.0, 40.0, 100.0][seed as usize / 4], 0.0], seed as f64 * 50.0);
        assert_room_holds(seed, BodyDef::kinematic().velocity(of(velocity)), 127.9, -1);
    }
}

#[test]
fn nothing_leaves_a_spinning_room() {
    for seed in 0..12 {
        assert_room_holds(
            seed,
            BodyDef::kinematic().angular_velocity(of([0.5, -3.0, 10.0][seed as usize / 4])),
            127.9,
            -1,
        );
    }
}

#[test]
fn a_fast_ball_keeps_its_speed_in_a_room() {
    for (style, velocity) in (0..).zip([[96.0, 72.0], [-30.0, 120.0], [127.0, 3.0], [50.0, -50.0], [11.0, 17.0]]) {
        let mut world = space();
        world.add(BodyDef::fixed().colliders(room(style).into_iter().map(slippery)));
        let body = world.add(dynamic([0.3, 0.0], ball(0.05).restitution(q!(1))).velocity(of(velocity)));
        assert!(most(&world.trace(1280, |world| most(&world.at(body).map(f64::abs)))) < HALF_ROOM);
        near!(length(world.velocity(body)), length(velocity), 1 %, "style {style}");
    }
}

#[test]
fn a_fast_bat_hits_a_resting_ball() {
    for (velocity, spin) in [([0.0, 100.0], 0.0), ([0.0, 12.0], 0.0), ([0.0; 2], 40.0), ([0.0; 2], 8.0)] {
        for asleep in [false, true] {
            let mut world = World::new();
            let body = world.add(dynamic([2.0, 1.0], ball(0.05)).gravity(Gravity::Scaled(q!(0))).asleep(asleep));
            world.add(kinematic([0.0; 2], block(6.0, 0.02)).velocity(of(velocity)).angular_velocity(of(spin)));
            world.run(8);
            let speed = length(world.velocity(body));
            assert!(
                speed > 0.9 * (velocity[1] + 2.0 * spin),
                "{velocity:?}, {spin} rad/s, asleep {asleep}: {speed} m/s"
            );
        }
    }
}

#[test]
fn a_spinning_plank_does_not_swing_through_a_post() {
    for spin in [15.0, -60.0, 127.0] {
        let mut world = space();
        world.add(fixed([0.0, 1.5], ball(0.03)));
        let (hub, plank) =
            (world.add(BodyDef::fixed()), dynamic([0.0; 2], block(4.0, 0.05)).angular_velocity(of(spin)));
        let plank = world.add(plank);
        world.join(JointDef::new(JointKind::HINGE, hub, plank));
        let farthest = most(&world.trace(32, |world| world.degrees(plank).abs()));
        assert!((85.0..90.0).contains(&farthest), "{spin} rad/s: {farthest}°");
    }
}

#[test]
fn sweeping_does_not_slow_what_only_passes_near() {
    for (collider, clearance, spin) in
        [(ball(0.1), 0.11, 0.0), (block(2.0, 0.1), 1.05, 100.0), (pill(1.0, 0.1), 0.63, -127.0)]
    {
        let mut world = space();
        world.add(floor());
        let body = world.add(dynamic([0.0, clearance], collider).velocity(q!(100, 0)).angular_velocity(of(spin)));
        world.run(64);
        assert_eq!((world.at(body)[0], world.spin(body)), (100.0, spin));
    }
}

#[test]
fn bullets_meet_each_other() {
    for speed in [20.0, 100.0, 127.0] {
        let mut world = space();
        let mut shoot = |i: i32, side: f64| {
            let place = [side * (2.0 + f64::from(i) / 20.0), f64::from(2 * i)];
            world.add(dynamic(place, ball(0.1).restitution(q!(1))).velocity(of([-side * speed, 0.0])).bullet(true))
        };
        let pairs: Vec<_> = (0..64).map(|i| [shoot(i, -1.0), shoot(i, 1.0)]).collect();
        world.run(24);
        for [left, right] in pairs {
            assert!(world.at(left)[0] < world.at(right)[0], "{speed} m/s");
            near!(world.velocity(right)[0], speed, 1 %);
        }
    }
}

#[test]
fn a_bullet_hits_a_thin_dynamic_body() {
    for (velocity, asleep) in [([0.0; 2], true), ([0.0; 2], false), ([-60.0, 0.0], false), ([30.0, 2.0], false)] {
        for start in 0..10 {
            let mut world = World::new();
            let plate = dynamic([0.0; 2], block(0.04, 4.0)).mass(q!(9)).velocity(of(velocity));
            let plate = world.add(plate.asleep(asleep));
            let shot = dynamic([-3.0 - 0.2 * f64::from(start), 0.0], ball(0.05)).mass(q!(1)).bullet(true);
            let shot = world.add(shot.velocity(q!(120, 0)));
            world.run(8);
            assert!(world.at(shot)[0] < world.at(plate)[0], "{velocity:?}, start {start}");
            near!(world.velocity(plate)[0], 12.0 + 0.9 * velocity[0], 3 %, "{velocity:?}, start {start}");
        }
    }
}

#[test]
fn a_crossing_of_a_sensor_is_reported_exactly_once() {
    type Kind = fn([f64; 2], Collider) -> BodyDef;
    let cases: [(Kind, Kind, bool); 6] = [
        (fixed, dynamic, true),
        (kinematic, dynamic, true),
        (fixed, kinematic, true),
        (fixed, dynamic, false),
        (dynamic, kinematic, false),
        (dynamic, dynamic, false),
    ];
    for (case, (gate, shot, gate_senses)) in cases.into_iter().enumerate() {
        for (speed, thickness, asleep) in
            [(100.0, 0.2, false), (127.0, 0.01, true), (9.0, 0.05, false), (40.0, 1.0, true)]
        {
            let mut world = World::new();
            let weightless = |def: BodyDef| def.gravity(Gravity::Scaled(q!(0)));
            world.add(weightless(gate([0.0; 2], block(thickness, 40.0).sensor(gate_senses))).asleep(asleep));
            let shots =
                (0..32).map(|i| shot([-1.0 - f64::from(i) / 16.0, f64::from(i - 16)], ball(0.05).sensor(!gate_senses)));
            let shots: Vec<_> = shots.map(|def| world.add(weightless(def).velocity(of([speed, 0.0])))).collect();
            let events = world.run(30);
            for shot in shots {
                let own: Vec<_> = events.iter().filter(|e| [e.a.handle, e.b.handle].contains(&shot)).copied().collect();
                assert_eq!(kinds(&own), [EventKind::SensorBegin, EventKind::SensorEnd], "case {case} at {speed} m/s");
            }
        }
    }
}

#[test]
fn a_sensor_behind_a_wall_is_not_reached() {
    let mut world = space();
    world.add(fixed([0.0; 2], block(0.05, 4.0)).collider(offset(block(0.1, 4.0), [0.3, 0.0]).sensor(true)));
    world.add(dynamic([-0.5, 0.0], ball(0.05)).velocity(q!(120, 0)));
    assert_eq!(kinds(&world.run(8)), [EventKind::ContactBegin]);
}
