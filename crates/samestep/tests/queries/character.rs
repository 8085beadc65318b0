//! A character among things that stay still. Every test also checks its mirror image.

use crate::{oracle::*, rig::*, *};
use samestep::{Angle, Character, Error, Settings, Shape, UnitVec2, q};

#[test]
fn it_lands_exactly_on_tiles_and_crosses_their_seams_at_full_speed() {
    for pace in [0.5, 7.0, 100.0] {
        for mut rig in Rig::both([0.0, 2.0]) {
            rig.tiles([-2.0, -2.0], &["#".repeat(110), "#".repeat(110)]);
            rig.run(0.0, 64);
            assert_eq!((rig.feet(), rig.hero().ground().unwrap().normal), ([0.0, 0.0], UnitVec2::Y));
            assert_eq!(rig.run(pace, 64), 0);
            assert_eq!((rig.feet(), rig.hero().wall()), ([pace, 0.0], None));
        }
    }
}

#[test]
fn it_reports_walls_and_ceilings_and_stops_at_them() {
    for mut rig in Rig::both([0.0, 0.0]) {
        rig.floor();
        let (wall, roof) = (rig.block([2.0, 0.0, 2.01, 9.0]), rig.block([-9.0, 2.0, 9.0, 2.01]));
        rig.run(120.0, 3);
        assert_eq!(rig.feet(), [1.625, 0.0]);
        assert_eq!(rig.hero().wall().map(|it| (it.body, it.normal)), Some((wall, UnitVec2::NEG_X)));
        assert_eq!((rig.hero().ceiling(), rig.hero().velocity), (None, q!(0, 0)));
        rig.edit(|hero| hero.jump(q!(60)));
        rig.run(-4.0, 1);
        assert_eq!((rig.feet(), rig.hero().ceiling().unwrap().body), ([1.5625, 0.5], roof));
        assert_eq!((rig.hero().is_grounded(), rig.hero().wall(), rig.hero().velocity), (false, None, q!(-4, 0)));
    }
}

#[test]
fn a_jump_is_as_high_as_mechanics_says() {
    for mut rig in Rig::both([0.0, 0.0]) {
        rig.floor();
        rig.run(0.0, 1);
        rig.edit(|hero| hero.jump(q!(5)));
        assert_eq!(rig.run(0.0, 32), 32);
        assert_near(rig.feet()[1], 5.0 * 5.0 / 20.0, 0.001);
    }
}

#[test]
fn pressing_into_a_tiled_wall_does_not_slow_a_fall_or_a_jump() {
    for (press, rise) in [(0.3, 0.0), (8.0, 0.0), (90.0, 0.0), (8.0, 12.0)] {
        for mut rig in Rig::both([0.0, 0.0]) {
            rig.edit(|hero| hero.jump(speed(rise)));
            let mut free = rig.clone();
            rig.tiles([0.375, -40.0], &["##"; 60]);
            assert_eq!((rig.run(press, 160), free.run(0.0, 160)), (160, 160));
            assert_eq!(rig.feet(), free.feet());
            assert!(rig.hero().wall().is_some());
        }
    }
}

/// A floor, and from the origin a slope made of many turned boxes.
fn hill(rig: &mut Rig, degrees: f64) {
    rig.floor();
    let (sin, cos) = degrees.to_radians().sin_cos();
    let turned = BodyDef::fixed().angle(Angle::from_raw((degrees / 360.0 * 2_f64.powi(32)) as u32));
    for along in (0..40).map(|piece| f64::from(piece) * 0.5) {
        rig.add(turned.clone(), [along * cos + 0.5 * sin, along * sin - 0.5 * cos], rectangle(0.5, 1.0));
    }
}

#[test]
fn with_a_limit_of_45_degrees_it_climbs_44_and_not_46() {
    for (pace, step_height) in [(1.0, 0.25), (4.0, 0.25), (4.0, 0.0), (12.0, 0.25)] {
        for degrees in [44.0, 45.0, 46.0] {
            for mut rig in Rig::both([-1.0, 0.0]) {
                hill(&mut rig, degrees);
                rig.edit(|hero| hero.step_height = length(step_height));
                let ticks = (8.0 * 64.0 / pace) as u32;
                assert_eq!(rig.run(pace, ticks), 0, "{degrees} degrees at {pace} m/s");
                let top = rig.feet();
                if degrees > 45.0 {
                    assert!(top[1] < 0.001 && rig.hero().wall().is_some(), "it climbed to {top:?}");
                    continue;
                }
                assert_near(top[0], -1.0 + pace * f64::from(ticks) / 64.0, 0.01);
                assert_eq!(rig.run(0.0, 64), 0);
                assert_near(rig.feet()[1], top[1], 0.0001);
                assert_eq!(rig.run(-pace, ticks), 0);
                assert_near(rig.feet()[1], 0.0, 0.0001);
            }
        }
    }
}

#[test]
fn it_slides_down_a_steep_slope_and_can_stand_in_a_crevice() {
    for mut rig in Rig::both([2.0, 6.0]) {
        hill(&mut rig, 60.0);
        let mut wedged = rig.clone();
        assert!(rig.run(2.0, 128) > 64);
        assert!(rig.feet()[1] < 0.001 && rig.hero().is_grounded());
        wedged.block([-1.0, 0.0, 0.5, 9.0]);
        wedged.run(0.0, 128);
        assert_eq!(wedged.run(0.0, 64), 0);
        assert!(wedged.feet()[1] > 1.0);
    }
}

#[test]
fn it_stays_on_the_ground_over_tiled_hills() {
    for pace in [2.0, 9.0, 25.0] {
        for mut rig in Rig::both([-1.0, 0.0]) {
            rig.tiles([-2.0, -1.0], &["..../\\....../#\\.....", ".../##\\./\\./###\\....", "####################"]);
            assert_eq!(rig.run(pace, (17.5 * 64.0 / pace) as u32), 0);
            assert!(rig.feet()[0] > 16.0 && rig.feet()[1].abs() < 0.0001, "{:?}", rig.feet());
        }
    }
}

#[test]
fn it_takes_steps_up_to_its_step_height() {
    for pace in [0.25, 3.0, 20.0] {
        for (limit, height) in [(0.25, 0.05), (0.25, 0.25), (0.25, 0.26), (0.5, 0.5), (0.5, 0.51), (0.15, 0.3)] {
            for mut rig in Rig::both([0.0, 0.0]) {
                rig.floor();
                rig.block([1.0, -0.5, 50.0, height]);
                rig.edit(|hero| hero.step_height = length(limit));
                assert_eq!(rig.run(pace, (3.0 * 64.0 / pace) as u32), 0);
                assert_near(rig.feet()[1], if height <= limit { height } else { 0.0 }, 0.0001);
                assert_eq!(rig.feet()[0] > 2.7, height <= limit);
            }
        }
    }
}

#[test]
fn it_snaps_down_stairs_but_falls_from_a_ledge() {
    for (snap, falls) in [(0.25, false), (0.0, true)] {
        for mut rig in Rig::both([0.0, 2.0]) {
            (0..11).map(f64::from).for_each(|i| _ = rig.block([-2.0, -1.0, 0.8 * i + 0.5, 2.0 - 0.2 * i]));
            rig.edit(|hero| (hero.snap, hero.step_height) = (length(snap), length(snap)));
            assert_eq!(rig.run(4.0, 128) > 0, falls);
            assert!(rig.run(4.0, 64) > 32);
        }
    }
}

#[test]
fn it_fits_a_tunnel_and_a_shaft_of_exactly_its_size() {
    for mut rig in Rig::both([0.0, 0.0]) {
        rig.block([-1.0, -9.0, 3.625, 0.0]);
        rig.block([1.0, 1.5, 9.0, 3.0]);
        rig.block([4.375, -9.0, 9.0, 3.0]);
        rig.run(4.0, 128);
        assert!(rig.feet()[0] == 4.0 && rig.feet()[1] < -3.0, "{:?}", rig.feet());
    }
}

#[test]
fn spawned_in_a_tiled_floor_it_comes_straight_up() {
    for mut rig in Rig::both([0.2, -0.4]) {
        rig.tiles([-3.0, -2.0], &["######"; 2]);
        rig.run(0.0, 2);
        assert_near(rig.feet()[0], 0.2, 0.0001);
        assert_eq!((rig.feet()[1], rig.hero().is_crushed()), (0.0, false));
    }
}

#[test]
fn seen_from_above_it_slides_along_walls_into_a_corner() {
    for mut rig in Rig::both([0.0, 0.0]) {
        rig.worlds.iter_mut().for_each(|world| world.set_settings(Settings { gravity: q!(0, 0), ..world.settings() }));
        rig.tiles([-2.0, -1.0], &[".......#", ".......#", "########"]);
        for (ticks, expected) in [(64, [3.0, 0.0]), (64, [4.625, 0.0])] {
            for _ in 0..ticks {
                rig.edit(|hero| (hero.up, hero.velocity) = (None, q!(0, -3)));
                assert_eq!(rig.run(3.0, 1), 1);
            }
            assert_eq!((rig.feet(), rig.hero().wall().is_some()), (expected, true));
        }
    }
}

#[test]
fn it_walks_on_a_wall_when_up_is_sideways() {
    let mut world = World::with_settings(Settings { gravity: q!(-10, 0), ..Settings::default() });
    let body = spawn(&mut world, BodyDef::kinematic(), [1.0, 0.0], circle(0.5));
    level(&mut world, [-1.0, -9.0], &["#"; 12]);
    let mut hero = Character::default();
    hero.up = Some(UnitVec2::X);
    for _ in 0..64 {
        hero.run(q!(2));
        hero.move_and_slide(&mut world, body).unwrap();
        world.step();
    }
    assert_eq!((world.try_body(body).unwrap().position(), hero.is_grounded()), (q!(0.5, -2), true));
}

#[test]
fn mashing_keys_in_a_cave_never_enters_rock_and_rolls_back() {
    for seed in 0..12 {
        for mut rig in Rig::both([0.0, 0.0]) {
            let mut random = Random(seed);
            let walls = [[-9.0, -1.0, 9.0, 0.0], [-9.0, 7.0, 9.0, 8.0], [-9.0, 0.0, -8.0, 7.0], [8.0, 0.0, 9.0, 7.0]];
            walls.into_iter().for_each(|wall| _ = rig.block(wall));
            for i in 0..16 {
                let at = [random.between(2.2, 8.0) * f64::from(i % 2 * 2 - 1), random.between(-0.5, 7.0)];
                rig.add(BodyDef::fixed().angle(random.angle()), at, random.shape(0.9));
            }
            let play = |rig: &mut Rig, mut random: Random| {
                for _ in 0..30 {
                    let (jump, pace) = (random.between(-20.0, 14.0), random.between(-3.0, 3.0).powi(3));
                    rig.edit(|hero| hero.jump(speed(jump.max(0.0))));
                    for _ in 0..12 {
                        rig.run(pace, 1);
                        let all = blobs(&rig.worlds[0]);
                        let depth = all[1..].iter().map(|(_, rock)| -rock.gap(&all[0].1)).fold(0.0, f64::max);
                        assert!(depth < f64::from(raw(0.003)) && !rig.hero().is_crushed(), "seed {seed}: {depth} deep");
                    }
                }
            };
            play(&mut rig, Random(seed));
            let mut again = rig.clone();
            again.worlds[0] = World::from_bytes(&rig.worlds[0].to_bytes()).unwrap();
            again.heroes = postcard::from_bytes(&postcard::to_vec(&rig.heroes).unwrap()).unwrap();
            [&mut rig, &mut again].into_iter().for_each(|rig| play(rig, Random(!seed)));
            assert_eq!((rig.heroes, rig.worlds[0].hash()), (again.heroes, again.worlds[0].hash()));
        }
    }
}

/// Run on each platform, this shows that casts give the same bits there.
#[test]
fn a_run_through_a_level_has_pinned_bits() {
    let trails = Rig::both([0.0, 0.0]).map(|mut rig| {
        rig.tiles([-2.0, -1.0], &["#.....--.....#", "#../\\....--./#", "##############"]);
        rig.add(BodyDef::kinematic().angular_velocity(q!(0.5)), [7.0, 3.5], rectangle(4.0, 0.25));
        rig.add(BodyDef::fixed(), [4.5, 0.0], circle(0.7));
        let (mut random, mut trail) = (Random(9), Random(0));
        for _ in 0..40 {
            let jump = f64::from(random.below(3)) * 4.0;
            rig.edit(|hero| hero.jump(speed(if hero.is_grounded() { jump } else { 0.0 })));
            rig.run(f64::from(random.below(12)) - 5.0, 24);
            trail.0 = trail.next() ^ rig.feet()[0].to_bits() ^ rig.feet()[1].to_bits() >> 32;
        }
        trail.0
    });
    assert_eq!(trails, [13179986658122569634, 4482599340563377108]);
}

#[test]
fn each_builder_sets_its_own_field() {
    let mut expected = Character::default();
    (expected.up, expected.max_slope, expected.step_height, expected.snap) = (None, q!(60), q!(0.5), q!(0.1));
    (expected.push_force, expected.weight) = (q!(20), q!(700));
    let walker = Character::default().up(None).max_slope(q!(60)).step_height(q!(0.5)).snap(q!(0.1));
    assert_eq!(walker.push_force(q!(20)).weight(q!(700)), expected);
}

#[test]
fn a_body_or_setting_that_cannot_work_is_refused() {
    let (mut world, mut hero) = (World::new(), Character::default());
    let dynamic = spawn(&mut world, BodyDef::dynamic(), [0.0; 2], circle(1.0));
    let ghost = spawn(&mut world, BodyDef::kinematic(), [0.0; 2], Collider::new(circle(1.0)).sensor(true));
    let speck = spawn(&mut world, BodyDef::kinematic(), [0.0; 2], circle(0.001));
    assert_eq!(hero.move_and_slide(&mut world, dynamic), Err(Error::NotKinematic(dynamic)));
    assert!(hero.move_and_slide(&mut world, ghost).unwrap_err().to_string().contains("solid collider"));
    assert!(hero.move_and_slide(&mut world, speck).unwrap_err().to_string().contains("thick"));
    assert_eq!(hero, Character::default());
    hero.max_slope = q!(90);
    assert!(hero.move_and_slide(&mut world, speck).unwrap_err().to_string().contains("max_slope"));
}

#[test]
fn a_chain_hides_no_corner_from_a_character_behind_it() {
    let [_, mut rig] = Rig::both([0.2, -1.4]);
    rig.block([-1.0, 0.0, 0.0, 1.0]);
    for (world, [from, to]) in rig.worlds.iter_mut().zip([[q!(0, 0), q!(2, 0)], [q!(-2, 0), q!(0, 0)]]) {
        world.spawn(BodyDef::fixed().collider(Shape::edge(from, to).unwrap())).unwrap();
    }
    // It starts a little inside the corner.
    for _ in 0..128 {
        rig.edit(|hero| hero.velocity = q!(0, 1));
        rig.run(0.0, 1);
        let [x, y] = rig.feet();
        assert!(x.hypot((y + 1.125).min(0.0)) > 0.374, "it is at {x}, {y}");
    }
}
