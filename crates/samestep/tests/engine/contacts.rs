//! Bounces, friction and surfaces, against mechanics.

use crate::kit::*;

#[test]
fn a_bounce_keeps_the_square_of_its_restitution_of_the_height() {
    for (restitution, height) in [(0.7, 2.0), (0.3, 8.0), (0.9, 0.8), (0.5, 60.0)] {
        for collider in [ball(0.5), block(1.0, 1.0), pill(1.0, 0.5)] {
            let mut world = earth();
            world.add(floor());
            let body = world.add(dynamic([0.0, height + 0.5], collider.restitution(of(restitution))));
            let heights = world.trace(400, |world| world.at(body)[1] - 0.5);
            let lowest = heights.windows(2).position(|pair| pair[1] >= pair[0]).unwrap();
            near!(most(&heights[lowest..]) / height, restitution * restitution, 0.03, "from {height} m");
        }
    }
}

#[test]
fn a_perfect_bounce_keeps_its_height_for_a_minute() {
    for (radius, height) in [(0.5, 5.0), (0.05, 3.0), (2.0, 1.0), (0.25, 18.0)] {
        let mut world = earth();
        world.add(floor());
        let body = world.add(dynamic([0.0, height + radius], ball(radius).restitution(q!(1))));
        let shares = world.trace(60 * 64, |world| (world.at(body)[1] - radius) / height);
        let (highest, last) = (most(&shares), most(&shares[56 * 64..]));
        assert!(highest < 1.01 && last > 0.95, "radius {radius} from {height} m: highest {highest}, last {last}");
    }
}

#[test]
fn a_collision_keeps_momentum_and_parts_at_its_restitution() {
    for (masses, restitution, speed) in
        [([1.0, 1.0], 1.0, 4.0), ([0.01, 5.0], 0.5, 12.0), ([90_000.0, 300.0], 0.0, 7.0)]
    {
        let mut world = space();
        let body = |x: f64, mass: f64| dynamic([x, 0.0], ball(0.5).restitution(of(restitution))).mass(of(mass));
        let (a, b) = (world.add(body(-2.0, masses[0]).velocity(of([speed, 0.0]))), world.add(body(0.0, masses[1])));
        let hits = world.trace(64, |world| world.hits().to_vec()).concat();
        let ([first, second], [u, v]) =
            ([a, b].map(|body| world.mass(body)), [a, b].map(|body| world.velocity(body)[0]));
        near!(first * u + second * v, first * speed, 0.1 %);
        near!(v - u, restitution * speed, 0.01);
        let [hit] = hits[..] else { panic!("{hits:?}") };
        assert_eq!((hit.a.handle, hit.b.handle), (a, b));
        near!(hit.normal.to_f64()[0], 1.0, 1e-6);
        near!(hit.point.to_f64()[0], -0.5, 0.1);
        near!(hit.speed.to_f64(), speed, 0.1 %);
        near!(hit.impulse.to_f64(), second * v, 1 %);
    }
}

#[test]
fn an_off_centre_blow_spins_a_square_of_any_size() {
    for size in [0.125, 1.0, 12.0, 100.0, 300.0] {
        let mut world = space();
        let square = world.add(dynamic([0.0; 2], slippery(block(size, size))));
        let striker = dynamic([-size - 0.25, size / 4.0], slippery(ball(size / 2.0)));
        world.add(striker.mass(of(size * size)).velocity(q!(2, 0)));
        let impulse_per_kilogram = 2.0 / (2.0 + 6.0 / 16.0);
        near!(most(&world.trace(12, |world| -world.spin(square))), impulse_per_kilogram * 6.0 / (4.0 * size), 5 %);
    }
}

/// The acceleration down a slope over the second second, of a collider that reaches 0.5 m below its centre.
fn on_slope(degrees: f64, ground: Collider, collider: Collider) -> f64 {
    let mut world = earth();
    world.add(fixed([0.0; 2], ground).angle(of(degrees)));
    let body = world.add(dynamic(turned([0.0, 1.0], degrees), collider).angle(of(degrees)));
    let speeds = world.trace(128, |world| length(world.velocity(body)));
    speeds[127] - speeds[63]
}

fn slope() -> Collider {
    block(200.0, 1.0)
}

fn sliding(degrees: f64, friction: f64) -> f64 {
    let (sin, cos) = degrees.abs().to_radians().sin_cos();
    (G * (sin - friction * cos)).max(0.0)
}

#[test]
fn a_box_holds_or_slides_by_coulombs_law() {
    for (degrees, friction) in
        [(29.0, 0.6), (-33.0, 0.6), (40.0, 0.6), (5.0, 0.0), (10.0, 0.2), (-55.0, 1.5), (60.0, 1.5)]
    {
        let got = on_slope(degrees, slope().friction(of(friction)), block(4.0, 1.0).friction(of(friction)));
        near!(got, sliding(degrees, friction), 0.002 + 0.02 * sliding(degrees, friction), "{degrees}°, {friction}");
    }
}

#[test]
fn frictions_and_restitutions_mix_by_the_later_rule() {
    use Mix::*;
    let cases = [
        ([Default, Default], 0.4, 0.8),
        ([Average, Default], 0.5, 0.5),
        ([Average, Min], 0.2, 0.2),
        ([Multiply, Min], 0.16, 0.16),
        ([Multiply, Max], 0.8, 0.8),
    ];
    for (rules, friction, restitution) in cases {
        let rough = |collider: Collider, value, friction_mix| Collider { friction_mix, ..collider.friction(of(value)) };
        let got = on_slope(45.0, rough(slope(), 0.2, rules[0]), rough(block(4.0, 1.0), 0.8, rules[1]));
        near!(got, sliding(45.0, friction), 1 %, "{rules:?}");

        let lively = |value, restitution_mix| Collider { restitution_mix, ..ball(0.5).restitution(of(value)) };
        let mut world = space();
        world.add(fixed([0.0; 2], lively(0.2, rules[0])));
        let body = world.add(dynamic([2.0, 0.0], lively(0.8, rules[1])).velocity(q!(-5, 0)));
        world.run(32);
        near!(world.velocity(body)[0], 5.0 * restitution, 1 %, "{rules:?}");
    }
}

#[test]
fn a_disc_rolls_down_at_two_thirds_of_a_slide() {
    for degrees in [3.0, -20.0, 45.0] {
        near!(on_slope(degrees, slope(), ball(0.5)), sliding(degrees, 0.0) * 2.0 / 3.0, 2 %);
    }
}

#[test]
fn rolling_resistance_acts_like_friction_on_a_disc() {
    for (degrees, resistance) in [(20.0, 0.1), (-30.0, 0.4), (4.0, 0.1), (-15.0, 0.3)] {
        let want = sliding(degrees, resistance) * 2.0 / 3.0;
        let on_disc = on_slope(degrees, slope(), ball(0.5).rolling_resistance(of(resistance)));
        let on_ground = on_slope(degrees, slope().rolling_resistance(of(resistance)), ball(0.5));
        near!(on_disc, want, 0.002 + 0.02 * want, "{degrees}°, {resistance}");
        assert_eq!(on_disc, on_ground);
    }
}

#[test]
fn a_conveyor_brings_a_box_to_its_speed_whichever_has_the_lower_id() {
    for (speed, id) in [(3.0, 1), (-5.0, 1), (3.0, 9), (0.02, 9)] {
        let mut world = World::new();
        world.add(fixed([0.0, -1.0], block(400.0, 2.0).surface_speed(of(speed))).id(id));
        let body = world.add(dynamic([0.0, 0.5], block(2.0, 1.0)).id(5));
        let speeds = world.trace(128, |world| world.velocity(body)[0]);
        near!(speeds[15].abs(), f64::abs(speed).min(0.6 * G / 4.0), 3 %);
        near!(speeds[127], speed, 0.5 %);
    }
}

#[test]
fn a_moving_platform_carries_and_lifts_its_load() {
    for velocity in [[2.0, 0.0], [-1.0, 3.0], [0.0, -2.0], [0.01, 0.0]] {
        let mut world = World::new();
        let platform = world.add(kinematic([0.0, -0.25], block(8.0, 0.5)).velocity(of(velocity)));
        let load = world.add(dynamic([0.0, 0.5], block(1.0, 1.0)));
        world.run(192);
        near!(length(minus(world.velocity(load), velocity)), 0.0, 0.002, "{velocity:?}");
        near!(world.at(load)[1] - world.at(platform)[1], 0.75, 0.003, "{velocity:?}");
    }
}

#[test]
fn bodies_made_on_one_spot_come_apart_gently() {
    for count in [2, 30, 70] {
        let mut world = space();
        let bodies: Vec<_> =
            (0..count).map(|_| world.add(dynamic([0.0; 2], ball(0.5)).linear_damping(q!(1)))).collect();
        let speeds =
            world.trace(640, |world| bodies.iter().map(|&body| length(world.velocity(body))).collect::<Vec<_>>());
        // Each layer of the heap leaves the one inside it at up to 3 m/s, and there are about √count layers.
        let fastest = most(&speeds.concat());
        assert!(fastest < 4.0 * f64::from(count).sqrt(), "{count}: {fastest} m/s");
        for (i, &a) in bodies.iter().enumerate() {
            assert!(bodies[..i].iter().all(|&b| length(minus(world.at(a), world.at(b))) > 0.98), "{count}");
        }
    }
}
