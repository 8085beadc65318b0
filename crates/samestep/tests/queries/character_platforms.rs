//! A character among things that move, and on one-way platforms. Every test also checks its mirror image.

use crate::{rig::*, *};
use samestep::{EventKind, UnitVec2, q};

fn slab(one_way: bool) -> Collider {
    Collider { one_way: one_way.then_some(UnitVec2::Y), ..rectangle(8.0, 0.25).into() }
}

#[test]
fn on_a_lift_that_reverses_it_is_grounded_on_every_tick() {
    for (one_way, pace, velocity) in [(false, 0.0, [0.0, 3.0]), (true, 0.5, [0.0, 3.0]), (true, 0.0, [-7.0, 40.0])] {
        for mut rig in Rig::both([0.0, 0.125]) {
            let lift = rig.add(BodyDef::kinematic(), [0.0, 0.0], slab(one_way));
            rig.run(0.0, 1);
            for tick in 0..256 {
                rig.drive(lift, velocity.map(|part| if tick / 20 % 2 == 0 { part } else { -part }));
                assert_eq!(rig.run(pace, 1), 0);
                let (feet, middle) = (rig.feet(), rig.place_of(lift));
                assert_eq!([feet[0] - middle[0], feet[1] - middle[1]], [pace * f64::from(tick + 1) / 64.0, 0.125]);
            }
        }
    }
}

#[test]
fn a_rising_lift_picks_it_up_and_adds_to_its_jump() {
    for one_way in [false, true] {
        for mut rig in Rig::both([0.0, 0.0]) {
            rig.block([-1.0, -1.0, 0.1, 0.0]);
            let lift = rig.add(BodyDef::kinematic().velocity(q!(0, 4)), [4.0, -1.0], slab(one_way));
            assert_eq!(rig.run(0.0, 64), 0);
            assert_eq!((rig.feet(), rig.hero().ground().unwrap().body), ([0.0, 3.125], lift));
            rig.edit(|hero| hero.jump(q!(5)));
            rig.run(0.0, 32);
            assert_near(rig.feet()[1] - rig.place_of(lift)[1], 0.125 + 1.25, 0.001);
        }
    }
}

#[test]
fn it_rides_a_turning_platform_a_conveyor_and_a_crate() {
    for rig in Rig::both([2.0, 0.125]) {
        let mut turning = rig.clone();
        turning.add(BodyDef::kinematic().angular_velocity(q!(0.25)), [0.0, 0.0], slab(false));
        assert_eq!(turning.run(0.0, 128), 0);
        assert_near(turning.feet()[0].hypot(turning.feet()[1]), 2.0, 0.12);

        let mut conveyor = rig.clone();
        conveyor.add(BodyDef::fixed(), [0.0, 0.0], slab(false).surface_speed(q!(-2)));
        conveyor.run(0.0, 65);
        assert_eq!(conveyor.feet(), [0.0, 0.125]);

        let mut raft = rig;
        raft.block([-50.0, -1.0, 50.0, -0.125]);
        raft.add(BodyDef::dynamic().velocity(q!(3, 0)), [0.0, 0.0], slab(false).friction(q!(0)));
        assert_eq!(raft.run(0.0, 65), 0);
        assert_near(raft.feet()[0], 5.0, 0.01);
    }
}

#[test]
fn a_moving_wall_pushes_it_when_idle_however_thin_and_fast() {
    for pace in [0.02, 1.0, 100.0] {
        for mut rig in Rig::both([0.0, 0.0]) {
            rig.floor();
            let wall = rig.add(BodyDef::kinematic(), [-0.39, 1.0], rectangle(0.02, 4.0));
            rig.drive(wall, [pace, 0.0]);
            assert_eq!(rig.run(0.0, 48), 0);
            assert_near(rig.feet()[0] - rig.place_of(wall)[0], 0.385, 0.0001);
            assert!(!rig.hero().is_crushed());
        }
    }
}

#[test]
fn a_wall_scrapes_it_off_a_platform_and_a_press_crushes_it() {
    for rig in Rig::both([0.0, 0.125]) {
        let mut scraped = rig.clone();
        scraped.add(BodyDef::kinematic().velocity(q!(2, 0)), [0.0, 0.0], slab(false));
        scraped.block([1.0, 0.5, 1.1, 3.0]);
        scraped.run(0.0, 64);
        assert_eq!((scraped.feet(), scraped.hero().is_crushed()), ([0.625, 0.125], false));

        let mut pressed = rig;
        pressed.add(BodyDef::fixed(), [0.0, 0.0], slab(false));
        pressed.add(BodyDef::kinematic().velocity(q!(0, -1)), [0.0, 2.0], slab(false));
        pressed.run(0.0, 16);
        assert!(!pressed.hero().is_crushed());
        pressed.run(0.0, 8);
        assert!(pressed.hero().is_crushed() && pressed.hero().ceiling().is_some());
        assert_eq!(pressed.feet(), [0.0, 0.125]);
    }
}

#[test]
fn it_pushes_a_light_crate_up_to_a_wall_but_not_a_heavy_one() {
    for (mass, end) in [(q!(1), 4.5), (q!(30), 4.5), (q!(500), 1.5)] {
        for mut rig in Rig::both([0.0, 0.0]) {
            rig.floor();
            rig.block([5.0, 0.0, 6.0, 3.0]);
            let load = rig.add(BodyDef::dynamic().mass(mass).asleep(true), [1.5, 0.5], rectangle(1.0, 1.0));
            for _ in 0..256 {
                assert_eq!(rig.run(2.0, 1), 0);
                assert!(rig.worlds[0].try_body(load).unwrap().velocity().x() < q!(2.2), "the crate was thrown");
            }
            assert_near(rig.place_of(load)[0], end, 0.03);
            assert_near(rig.feet()[0], rig.place_of(load)[0] - 0.875, 0.01);
        }
    }
}

#[test]
fn its_weight_presses_a_floating_raft_down() {
    for mut rig in Rig::both([0.0, 0.125]) {
        let floating = BodyDef::dynamic().mass(q!(1000)).gravity(samestep::Gravity::Scaled(q!(0)));
        let raft = rig.add(floating, [0.0, 0.0], slab(false));
        rig.edit(|hero| hero.weight = q!(800));
        assert_eq!(rig.run(0.0, 64), 0);
        assert_near(rig.place_of(raft)[1], -0.4, 0.02);
    }
}

#[test]
fn characters_block_each_other_and_trip_sensors() {
    for mut rig in Rig::both([0.0, 0.0]) {
        rig.floor();
        rig.add(BodyDef::kinematic(), [4.0, 0.0], figures()[0].clone());
        let zone = rig.add(BodyDef::fixed(), [2.0, 1.0], Collider::new(rectangle(0.1, 2.0)).sensor(true));
        let mut seen = Vec::new();
        for _ in 0..64 {
            rig.run(5.0, 1);
            seen.extend(rig.worlds[0].events().iter().map(|it| (it.kind, it.a.handle.id(), it.b.handle.id())));
        }
        seen.retain(|event| event.2 == HERO);
        assert_eq!(seen, [(EventKind::SensorBegin, zone, HERO), (EventKind::SensorEnd, zone, HERO)]);
        assert_eq!(rig.feet(), [3.25, 0.0]);
    }
}

#[test]
fn it_jumps_up_through_a_platform_and_is_not_pulled_up_if_it_falls_short() {
    for (jump, lands_at) in [(6.5, 2.0), (6.3, 0.0), (5.9, 0.0), (4.0, 0.0)] {
        for pace in [0.0, 3.0] {
            for mut rig in Rig::both([0.0, 0.0]) {
                rig.tiles([-2.0, -1.0], &["----------", "..........", "##########"]);
                rig.edit(|hero| hero.jump(speed(jump)));
                rig.run(pace, 128);
                assert_eq!(rig.feet(), [2.0 * pace, lands_at], "a jump at {jump} m/s");
            }
        }
    }
}

#[test]
fn a_landing_on_the_very_edge_of_a_platform_holds() {
    let [block, capsule] = Rig::both([0.0, 20.0]);
    for (mut rig, edge) in [(block, 0.372), (capsule, 0.1)] {
        rig.tiles([edge, -1.0], &["--"]);
        rig.run(0.0, 140);
        assert_eq!(rig.run(0.0, 64), 0);
        assert_near(rig.feet()[1], 0.0, 0.02);
    }
}

#[test]
fn it_drops_through_one_platform_but_not_while_on_solid_ground_too() {
    for (x, ends_at) in [(1.0, -1.0), (2.9, 0.0), (3.5, 0.0)] {
        for mut rig in Rig::both([x, 0.0]) {
            rig.tiles([0.0, -3.0], &["---#", "----", "####"]);
            rig.run(0.0, 2);
            rig.edit(samestep::Character::drop_through);
            assert_eq!(rig.run(0.0, 64) > 0, ends_at < 0.0, "at {x}");
            assert_near(rig.feet()[1], ends_at, 0.0);
        }
    }
}
