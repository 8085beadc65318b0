use super::*;
use samestep::{LinearVelocity, RawVec2, q};

fn distance([ax, ay]: [f64; 2], [bx, by]: [f64; 2]) -> f64 {
    (ax - bx).hypot(ay - by)
}

/// The overlaps among discs with ids from 1.
fn overlaps(world: &World, radii: &[f64]) -> Vec<f64> {
    let discs: Vec<_> = (1..).zip(radii).map(|(id, &radius)| (position(world, id), radius)).collect();
    let each =
        discs.iter().enumerate().flat_map(|(i, a)| discs[..i].iter().map(move |b| a.1 + b.1 - distance(a.0, b.0)));
    each.filter(|&depth| depth > 0.0).collect()
}

fn deepest(overlaps: &[f64]) -> f64 {
    overlaps.iter().copied().fold(0.0, f64::max)
}

#[test]
fn a_busy_swarm_overlaps_no_more_than_in_box2d() {
    // Measured with Box2D 3.2 on this scene, at four substeps and without friction: the deepest overlap, and the mean
    // over time of the sum of all of them, in metres.
    const BOX2D: [f64; 2] = [0.204, 2.60];
    const COUNT: u64 = 24 * 24;
    let scatter = |key: u64| f64::from(key.wrapping_mul(2_654_435_761) as u32 >> 22);
    let radii: Vec<_> = (0..COUNT).map(|i| 0.3125 + scatter(i) / 4096.0).collect();
    let place = |i: u32| [i % 24, i / 24].map(|cell| (f64::from(cell) + 0.5) * 1.25 - 15.0);
    let units = (0..).zip(&radii).map(|(i, &radius)| unit(1 + i, place(i), circle(radius)));
    let sides = [[35.0, 0.0], [-35.0, 0.0], [0.0, 35.0], [0.0, -35.0]];
    let mut world = world_of(0.0, units.chain((1000..).zip(sides).map(|(id, at)| wall(id, at, block(40.0, 40.0)))));
    let (mut worst, mut sum) = (0.0_f64, 0.0);
    for tick in 0..256 {
        // Twice a second, each gets a new velocity of up to 8 m/s each way.
        for i in (tick % 32..COUNT).step_by(32) {
            let key = tick * COUNT + i;
            let velocity = [key * key + 1, key * key + 2 * key + 7].map(|key| (scatter(key) - 512.0) / 64.0);
            world.set_velocity(BodyId(1 + i as u32), LinearVelocity::from_f64(velocity).unwrap()).unwrap();
        }
        world.step();
        if tick % 8 == 7 {
            let overlaps = overlaps(&world, &radii);
            (worst, sum) = (worst.max(deepest(&overlaps)), sum + overlaps.iter().sum::<f64>() / 32.0);
        }
    }
    assert!(sum > 0.0 && worst <= BOX2D[0] && sum <= BOX2D[1], "deepest {worst} m, in all {sum} m");
}

#[test]
fn a_crowd_pressed_into_a_thin_corner_stays_inside_and_apart() {
    // The last starts squashed to a third of its width.
    for (count, push, slope, pitch) in
        [(600, 10.0, 0.75, 1.0), (200, 40.0, 0.5, 1.0), (300, 10.0, 2.0, 1.0), (400, 10.0, 0.75, 0.3)]
    {
        let side =
            |x: f64| Shape::segment(RawVec2::ZERO, RawVec2::from_f64([x * slope, 200.0]).unwrap()).unwrap().into();
        let units = (0..count)
            .map(|i| unit(1 + i, [f64::from(i % 20) - 9.5, f64::from(22 + i / 20)].map(|k| k * pitch), circle(0.45)));
        let mut world =
            world_of(-push, units.chain([wall(1000, [0.0; 2], side(200.0)), wall(1001, [0.0; 2], side(-200.0))]));
        for tick in 1..=832 {
            world.step();
            assert!((1..=count).map(|id| position(&world, id)).all(|[x, y]| x.abs() < slope * y), "{count}");
            // By then the last that splashed have come down.
            if tick > 768 && tick % 16 == 0 {
                let worst = deepest(&overlaps(&world, &vec![0.45; count as usize]));
                assert!(worst < 0.05, "{count}: {worst} m");
            }
        }
    }
}

#[test]
fn units_meet_by_mass_with_no_bounce_friction_or_spin() {
    for shape in [circle(0.5), block(1.0, 1.0)] {
        let shape = shape.restitution(q!(1));
        let heavy = unit(1, [0.0; 2], shape.clone()).mass(q!(3)).velocity(q!(4, 1));
        let light = unit(2, [1.5, 0.0], shape).mass(q!(1)).velocity(q!(0, 1));
        let mut world = world_of(0.0, [heavy, light]);
        run(&mut world, 64);
        for id in [1, 2] {
            assert_near(velocity(&world, id)[0], 3.0, 0.001);
            assert_near(velocity(&world, id)[1], 1.0, 0.001);
            assert_eq!(world.body(BodyId(id)).unwrap().angle().raw(), 0);
        }
    }
}

#[test]
fn units_made_overlapping_part_and_stop() {
    let mut world = world_of(0.0, [unit(1, [0.0; 2], circle(0.5)), unit(2, [0.25, 0.0], circle(0.5))]);
    run(&mut world, 24);
    assert_near(position(&world, 2)[0] - position(&world, 1)[0], 1.0, 0.002);
    assert_eq!([velocity(&world, 1), velocity(&world, 2)], [[0.0; 2]; 2]);
}

#[test]
fn a_unit_slides_along_a_wall_at_any_speed() {
    for speed in [1.0, 8.0, 30.0, 120.0] {
        let flying = unit(1, [0.0, 1.0], circle(0.25)).velocity(LinearVelocity::from_f64([speed, -speed]).unwrap());
        let mut world = world_of(0.0, [flying, wall(2, [0.0, -0.01], block(900.0, 0.02))]);
        run(&mut world, 96);
        assert_near(position(&world, 1)[1], 0.25, 0.01);
        assert_near(velocity(&world, 1)[0], speed, 0.001);
        assert_near(velocity(&world, 1)[1], 0.0, 0.001);
    }
}

#[test]
fn a_unit_pushes_a_rigid_body_and_keeps_the_momentum() {
    let runner = unit(1, [0.0; 2], circle(0.5)).mass(q!(2)).velocity(q!(3, 0));
    let mut world = world_of(0.0, [runner, rigid(2, [2.0, 0.0], block(1.0, 1.0)).mass(q!(1))]);
    run(&mut world, 64);
    assert_near(2.0 * velocity(&world, 1)[0] + velocity(&world, 2)[0], 6.0, 0.001);
    assert_near(velocity(&world, 2)[0], 2.0, 0.1);
}

#[test]
fn a_row_of_units_shares_a_blow_by_momentum() {
    let row = (1..=4).map(|id| unit(id, [f64::from(id), 0.0], circle(0.5)));
    let mut world = world_of(0.0, row.chain([unit(5, [-0.5, 0.0], circle(0.5)).velocity(q!(5, 0))]));
    run(&mut world, 32);
    let speeds = [1, 2, 3, 4, 5].map(|id| velocity(&world, id)[0]);
    assert_near(speeds.iter().sum(), 5.0, 0.001);
    speeds.into_iter().for_each(|speed| assert_near(speed, 1.0, 0.03));
}

#[test]
fn a_deep_pile_of_units_comes_to_rest_and_sleeps() {
    for seed in 0..3 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let units = (0..400).map(|i| {
            let at = [0.95 * (f64::from(i % 14) - 6.5) + 0.03 * rng.f64(), f64::from(1 + i / 14)];
            unit(1 + i, at, circle(0.3 + 0.15 * rng.f64()))
        });
        let sides = (1000..).zip([[0.0, -20.0], [27.0, 15.0], [-27.0, 15.0]]);
        let mut world = world_of(-10.0, units.chain(sides.map(|(id, at)| wall(id, at, block(40.0, 40.0)))));
        run(&mut world, 20 * 64);
        assert_eq!(world.awake_bodies().count(), 0, "seed {seed}");
    }
}
