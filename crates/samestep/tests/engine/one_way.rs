//! One-way platforms.

use crate::kit::*;

/// Platforms from -4 to 4 with their tops at 0.
fn platforms() -> [Vec<BodyDef>; 4] {
    let up = |collider: Collider| collider.one_way(UnitVec2::Y);
    [
        vec![fixed([0.0, -0.125], up(block(8.0, 0.25)))],
        vec![fixed([0.0; 2], up(segment([-4.0, 0.0], [4.0, 0.0])))],
        (-4..4).map(|i| fixed([f64::from(i) + 0.5, -0.5], up(block(1.0, 1.0)))).collect(),
        vec![kinematic([0.0, -0.25], block(0.5, 8.0).one_way(UnitVec2::X)).angle(q!(90))],
    ]
}

/// Runs a check for each platform with a box, a ball and a capsule that reach 0.5 m below their centres.
fn each_case(check: impl Fn(&mut World, &dyn Fn([f64; 2]) -> BodyDef, &str)) {
    for (style, platform) in platforms().iter().enumerate() {
        let upright = Shape::capsule(q!(0, -0.25), q!(0, 0.25), q!(0.25)).unwrap().into();
        for (shape, collider) in [block(1.0, 1.0), ball(0.5), upright].into_iter().enumerate() {
            let mut world = World::new();
            platform.iter().for_each(|def| _ = world.add(def.clone()));
            let jumper = |at| dynamic(at, slippery(collider.clone()).group(-1)).lock_rotation(true);
            check(&mut world, &jumper, &format!("platform {style}, shape {shape}"));
        }
    }
}

#[test]
fn a_full_jump_passes_freely_and_lands_on_top() {
    each_case(|world, jumper, case| {
        let jumps = [8.6, 12.0, 30.0].map(|speed| (world.add(jumper([0.3, -3.0]).velocity(of([0.0, speed]))), speed));
        world.run(48);
        jumps.iter().for_each(|&(body, speed)| near!(world.velocity(body)[1], speed - 7.5, 1e-6, "{case}"));
        world.run(400);
        jumps.iter().for_each(|&(body, speed)| near!(world.at(body)[1], 0.5, 0.003, "{case}, {speed} m/s"));
    });
}

#[test]
fn a_jump_that_falls_short_is_not_pulled_up() {
    each_case(|world, jumper, case| {
        for short in [0.03, 0.2, 0.4, 0.9] {
            world.add(jumper([0.3, -3.0]).velocity(of([0.0, f64::sqrt(2.0 * G * (3.5 - short))])));
        }
        assert_eq!(world.run(128), [], "{case}");
    });
}

#[test]
fn a_fall_at_any_speed_is_caught() {
    each_case(|world, jumper, case| {
        let fall = |i: i32| jumper([0.0, 1.0 + f64::from(i) / 7.0]).velocity(of([0.0, -f64::from(i * i) / 8.0]));
        let bodies: Vec<_> = (0..32).map(|i| world.add(fall(i))).collect();
        world.run(64);
        bodies.iter().for_each(|&body| near!(world.at(body)[1], 0.5, 0.003, "{case}, body {}", body.id()));
    });
}

#[test]
fn a_landing_on_the_very_edge_holds() {
    for (style, platform) in platforms().into_iter().enumerate() {
        let mut world = World::new();
        platform.into_iter().for_each(|def| _ = world.add(def));
        let landings = [(4.45, 2.0), (-4.49, 1.0), (4.49, 9.0), (-4.4, 40.0)];
        let bodies = landings.map(|(x, y)| world.add(dynamic([x, y], block(1.0, 1.0).group(-1)).lock_rotation(true)));
        world.run(256);
        for (body, (x, _)) in bodies.into_iter().zip(landings) {
            near!(length(minus(world.at(body), [x, 0.5])), 0.0, 0.003, "platform {style} at {x}");
        }
    }
}

#[test]
fn a_body_passes_through_from_the_side_and_slides_along_the_top() {
    each_case(|world, jumper, case| {
        let through = [0.3, 0.0, -0.6].map(|y| jumper([-6.0, y]).gravity(Gravity::Scaled(q!(0))));
        let bodies: Vec<_> =
            through.into_iter().chain([jumper([-3.0, 0.5])]).map(|def| world.add(def.velocity(q!(6, 0)))).collect();
        world.run(64);
        for body in bodies {
            near!(length(minus(world.velocity(body), [6.0, 0.0])), 0.0, 0.005, "{case}, body {}", body.id());
        }
    });
}

#[test]
fn one_body_drops_through_and_is_not_pulled_back() {
    each_case(|world, jumper, case| {
        let [dropper, other] = [-2.0, 2.0].map(|x| world.add(jumper([x, 0.5])));
        world.run(64);
        world.edit_properties(dropper, |it| it.drop_through = true).unwrap();
        world.run(4);
        world.edit_properties(dropper, |it| it.drop_through = false).unwrap();
        world.run(60);
        near!(world.at(dropper)[1], -4.5, 0.03, "{case}");
        near!(world.at(other)[1], 0.5, 0.003, "{case}");
    });
}

#[test]
fn a_body_that_also_stands_on_solid_ground_does_not_drop() {
    each_case(|world, jumper, case| {
        world.add(fixed([6.0, -0.5], block(4.0, 1.0)));
        let body = world.add(jumper([4.02, 0.5]));
        world.run(16);
        world.edit_properties(body, |it| it.drop_through = true).unwrap();
        world.run(16);
        near!(world.at(body)[1], 0.5, 0.003, "{case}");
        world.edit_properties(body, |it| it.drop_through = false).unwrap();
        world.set_velocity(body, q!(-3, 0)).unwrap();
        world.run(64);
        near!(length(minus(world.at(body), [1.02, 0.5])), 0.0, 0.01, "{case}");
    });
}

#[test]
fn a_rising_platform_picks_a_body_up() {
    for speed in [0.5, 4.0, 60.0] {
        let mut world = earth();
        world.add(fixed([0.0, -0.05], block(0.2, 0.1)));
        let body = world.add(dynamic([0.0, 0.5], block(1.0, 1.0)));
        let lift = world.add(kinematic([0.0, -0.5], block(4.0, 0.2).one_way(UnitVec2::Y)).velocity(of([0.0, speed])));
        world.run(128);
        near!(world.at(body)[1] - world.at(lift)[1], 0.6, 0.003, "{speed} m/s");
    }
}
