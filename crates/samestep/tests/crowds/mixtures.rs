//! Random crowds that take every path of the arcade stage.

use super::*;
use fastrand::Rng;
use samestep::{JointDef, JointKind, LinearVelocity, RawVec2, SimdLevel, q};

fn any_collider(rng: &mut Rng, shaped: bool) -> Collider {
    let size = if rng.u8(..20) == 0 { 0.01 + 0.04 * rng.f64() } else { 0.2 + 0.4 * rng.f64() };
    let end = |y: f64| RawVec2::from_f64([0.0, y]).unwrap();
    match rng.u8(..if shaped { 4 } else { 1 }) {
        1 => block(2.0 * size, size),
        2 => Shape::capsule(end(-size), end(size), length(size)).unwrap().into(),
        _ => circle(size),
    }
}

/// Each trait is common under some seeds, and missing under others.
fn mixture(seed: u64, count: u32) -> World {
    let rng = &mut Rng::with_seed(seed);
    let [shaped, fast, teams, damped, sleeping, jointed, mixed] = [(); 7].map(|()| rng.bool());
    let side = f64::from(count).sqrt() + 2.0;
    let spread = |rng: &mut Rng, width: f64| [(); 2].map(|()| (rng.f64() - 0.5) * width);
    let floor = wall(1_000_000, [0.0, -side / 2.0 - 1.0], block(2.0 * side, 1.0));
    let mut world = world_of(if seed.is_multiple_of(3) { 0.0 } else { -10.0 }, [floor]);
    for id in 0..count {
        let collider = any_collider(rng, shaped).group(if teams { -rng.i32(0..3) } else { 0 });
        let body = if mixed && rng.u8(..10) == 0 { rigid } else { unit };
        let speed = if fast && rng.u8(..10) == 0 { 240.0 } else { 10.0 };
        let mut def = body(3 * id, spread(rng, side), collider);
        def = if damped && rng.bool() { def.linear_damping(q!(3)) } else { def };
        let velocity = LinearVelocity::from_f64(spread(rng, speed)).unwrap();
        world.spawn(if sleeping && rng.u8(..10) == 0 { def.asleep(true) } else { def.velocity(velocity) }).unwrap();
        if id % 8 == 1 {
            let collider = any_collider(rng, true).sensor(rng.u8(..10) == 0);
            world.spawn(wall(3 * id + 1, spread(rng, side), collider)).unwrap();
        }
        if jointed && id % 16 == 2 {
            world.add_joint(JointDef::new(JointKind::ROD, BodyId(3 * id - 3), BodyId(3 * id))).unwrap();
        }
    }
    world
}

#[test]
fn every_vector_level_gives_the_same_ticks() {
    // The counts end in every lane of a batch.
    for (seed, count) in (0..).zip((3..20).chain((100..900).step_by(47))) {
        let plays = SimdLevel::available().map(|level| {
            let mut world = mixture(seed, count);
            world.set_simd(level).unwrap();
            (level, history(world, 24))
        });
        let plays: Vec<_> = plays.collect();
        assert!(count < 100 || plays[0].1.iter().any(|tick| !tick.3.is_empty()), "seed {seed} has no hit");
        plays.iter().for_each(|(level, play)| assert!(*play == plays[0].1, "seed {seed} on {level}"));
    }
}

#[test]
fn a_floor_holds_any_number_of_units_at_rest() {
    for count in 1..20 {
        let units = (0..count).map(|i| unit(1 + i, [2.0 * f64::from(i), 0.5], circle(0.5)).can_sleep(false));
        let mut world = world_of(-10.0, units.chain([wall(100, [0.0, -0.5], block(100.0, 1.0))]));
        run(&mut world, 32);
        assert_near(velocity(&world, count)[1], 0.0, 0.001);
        assert_near(position(&world, count)[1], 0.5, 0.002);
    }
}

/// The pairs that cannot meet are dropped early, by a rougher test than the one that makes contacts.
#[test]
fn no_two_discs_that_would_overlap_are_missed() {
    let rng = &mut Rng::with_seed(1);
    let (mut world, mut pairs) = (world_with_gravity(0.0), Vec::new());
    for pair in 0..2000 {
        let radii = [(); 2].map(|()| 0.01 * 200_f64.powf(rng.f64()));
        let (reach, (sin, cos)) = (radii[0] + radii[1], (6.3 * rng.f64()).sin_cos());
        // The second is aimed at a point just inside the first, which it would reach as the tick ends.
        let (travel, slant) = (0.001 * 1000_f64.powf(rng.f64()), (2.0 * rng.f64() - 1.0).sin_cos());
        let step = [cos * slant.1 - sin * slant.0, sin * slant.1 + cos * slant.0].map(|k| -k * travel);
        let first = [20.0 * f64::from(pair % 50), 20.0 * f64::from(pair / 50)];
        let second = [first[0] + cos * (reach - 0.001) - step[0], first[1] + sin * (reach - 0.001) - step[1]];
        let speed = LinearVelocity::from_f64(step.map(|k| 64.0 * k)).unwrap();
        world.spawn(unit(2 * pair, first, circle(radii[0]))).unwrap();
        world.spawn(unit(2 * pair + 1, second, circle(radii[1])).velocity(speed)).unwrap();
        pairs.push([2 * pair, 2 * pair + 1]);
    }
    world.step();
    let begun: Vec<_> =
        world.events().iter().map(|event| [event.a, event.b].map(|party| party.handle.id().0)).collect();
    assert_eq!(begun, pairs);
}

/// A crowd finds its walls on a map, and a few units ask the trees. These pass through each other, so both must agree.
#[test]
fn units_meet_tiles_and_heaps_of_walls_alike_in_a_crowd_and_few_at_a_time() {
    let mut rng = Rng::with_seed(7);
    let mut level = world_with_gravity(-10.0);
    for (id, [x, y]) in (10_000..).zip((0..30 * 30).map(|cell| [cell % 30, cell / 30])) {
        if y == 0 || x % 29 == 0 || (y % 6 == 0 && x % 10 < 7) {
            level.spawn(wall(id, [x, y].map(f64::from), block(1.0, 1.0))).unwrap();
        }
    }
    // More than a cell of the map lists.
    for id in 20_000..20_030 {
        level.spawn(wall(id, [15.0 + rng.f64(), 2.0 + rng.f64()], any_collider(&mut rng, true))).unwrap();
    }
    let units = (0..400).map(|id| {
        let (at, velocity) = ([1.0 + 27.0 * rng.f64(), 1.0 + 20.0 * rng.f64()], [8.0 * rng.f64() - 4.0, 0.0]);
        let collider = if id % 4 == 0 { block(0.7, 0.9) } else { circle(0.3 + 0.2 * rng.f64()) };
        unit(id, at, collider.group(-1)).velocity(LinearVelocity::from_f64(velocity).unwrap())
    });
    let play = |units: &[BodyDef]| {
        let mut world = level.clone();
        let ids: Vec<_> = units.iter().map(|def| world.spawn(def.clone()).unwrap().id().0).collect();
        run(&mut world, 96);
        ids.into_iter().map(|id| position(&world, id)).collect::<Vec<_>>()
    };
    let units: Vec<_> = units.collect();
    let together = play(&units);
    assert!(together.iter().filter(|at| at[1] > 6.0).count() > 100, "the ledges hold none");
    assert!(together == units.chunks(20).flat_map(play).collect::<Vec<_>>());
}
