use super::*;
use fastrand::Rng;
use samestep::{JointDef, JointKind, LinearVelocity, q};

/// Enough of every kind of body for most stages to be split.
fn mixed_world() -> World {
    let (mut rng, mut world) = (Rng::with_seed(3), world_with_gravity(-10.0));
    world.spawn(wall(100_000, [60.0, -1.0], block(400.0, 1.0))).unwrap();
    for i in 0..12_000 {
        let (column, shape) = (i % 120, if i % 7 == 0 { block(0.8, 0.8) } else { circle(0.5).damage(1) });
        let body = if column < 80 { unit } else { rigid };
        let velocity = LinearVelocity::from_f64([rng.f64() * 4.0 - 2.0, rng.f64() * 4.0 - 2.0]).unwrap();
        let def = body(1 + i, [f64::from(column), f64::from(i / 120)], shape);
        world.spawn(def.velocity(velocity).health(rng.i32(20..2000))).unwrap();
        if column > 100 && i % 2 == 0 {
            world.add_joint(JointDef::new(JointKind::ROD, BodyId(i), BodyId(i + 1))).unwrap();
        }
    }
    world
}

/// So many units press on each other that their passes are split too. Some sleep, and two teams pass through each other.
fn dense_crowd() -> World {
    let (mut rng, mut world) = (Rng::with_seed(4), world_with_gravity(-10.0));
    world.spawn(wall(100_000, [100.0, -1.0], block(400.0, 1.0))).unwrap();
    for i in 0..36_000 {
        let shape = if i % 50 < 2 { circle(0.5).group(-1 - i as i32 % 2) } else { circle(0.5) };
        let def = unit(1 + i, [f64::from(i % 200), f64::from(i / 200)].map(|k| 0.99 * k), shape);
        let velocity = LinearVelocity::from_f64([rng.f64() * 4.0 - 2.0, rng.f64() * 4.0 - 2.0]).unwrap();
        world.spawn(if i % 999 == 0 { def.asleep(true) } else { def.velocity(velocity) }).unwrap();
    }
    world
}

/// Stacks that do not touch, so that each thread takes whole groups of them. Some stand on one moving platform, some
/// bounce and roll with resistance, and a few are joined to each other or to the ground.
fn separate_stacks() -> World {
    let mut world = world_with_gravity(-10.0);
    world.spawn(wall(100_000, [2000.0, -1.0], block(4100.0, 1.0))).unwrap();
    let platform = BodyDef::kinematic().id(0).at(q!(6060, -1)).velocity(q!(1, 0.25));
    world.spawn(platform.collider(block(4000.0, 1.0))).unwrap();
    for i in 0..16_000 {
        let shape =
            if i % 400 == 3 { circle(0.5).rolling_resistance(q!(0.1)).restitution(q!(0.5)) } else { block(1.0, 1.0) };
        let at = [f64::from(i / 4) * 2.0 + 0.05 * f64::from(i % 4), f64::from(i % 4)];
        world.spawn(rigid(1 + i, at, shape).velocity(q!(0, -2)).angular_velocity(q!(0.25))).unwrap();
        if (9_000..9_100).contains(&i) && i % 2 == 1 {
            world.add_joint(JointDef::new(JointKind::ROD, BodyId(i), BodyId(i + 1))).unwrap();
        }
    }
    world.add_joint(JointDef::new(JointKind::ROD, BodyId(100_000), BodyId(9_004))).unwrap();
    // These land one after another, so that every tick has events.
    for i in 0..20 {
        let at = [-5.0 - 2.0 * f64::from(i), 0.01 * f64::from(i)];
        world.spawn(rigid(17_000 + i, at, circle(0.5)).velocity(q!(0, -2))).unwrap();
    }
    world
}

#[test]
fn separate_stacks_are_the_same_on_any_number_of_threads() {
    let mut world = separate_stacks();
    assert_threads_agree(&world, 4);
    // A plank across forty stacks needs more colours than the other groups.
    world.spawn(rigid(20_000, [7950.0, 4.0], block(80.0, 1.0))).unwrap();
    assert_threads_agree(&world, 2);
}

#[test]
fn any_number_of_threads_and_any_pool_give_the_same_ticks() {
    assert_threads_agree(&mixed_world(), 12);
}

#[test]
fn a_dense_crowd_is_the_same_on_any_number_of_threads() {
    assert_threads_agree(&dense_crowd(), 3);
}

/// Bullets fly through a crowd of rigid bodies, at walls, sensors and moving paddles.
fn crossfire() -> World {
    let (mut rng, mut world) = (Rng::with_seed(5), world_with_gravity(0.0));
    for i in 0..6400 {
        let at = [f64::from(i % 80), f64::from(i / 80)].map(|k| 0.9 * k);
        let velocity = LinearVelocity::from_f64([rng.f64(), rng.f64()].map(|k| 160.0 * k - 80.0)).unwrap();
        let def = match i % 200 {
            0 => BodyDef::kinematic().id(1 + i).at(Position::from_f64(at).unwrap()).collider(block(0.2, 4.0)),
            _ => rigid(1 + i, at, circle(0.5)).bullet(i % 400 == 1),
        };
        world.spawn(def.velocity(velocity)).unwrap();
        if i % 5 == 0 {
            world.spawn(wall(10_000 + i, [at[0] + 0.45, at[1] + 0.45], block(0.1, 0.1).sensor(i % 2 == 0))).unwrap();
        }
    }
    world
}

#[test]
fn fast_bodies_are_swept_alike_on_any_number_of_threads() {
    let mut world = crossfire();
    assert_threads_agree(&world, 2);
    // Far more cross this heap than the sweeps' ration allows, though not in any one thread's share of them.
    for i in 0..900 {
        world.spawn(wall(20_000 + i, [-100.0, 0.0], circle(0.1).sensor(true))).unwrap();
    }
    for i in 0..12_000 {
        let at = if i % 30 == 0 { [-101.0, 0.0] } else { [200.0, f64::from(i)] };
        world.spawn(rigid(30_000 + i, at, circle(0.1).group(-1)).velocity(q!(120, 0))).unwrap();
    }
    assert_threads_agree(&world, 1);
}

#[test]
fn a_step_does_not_wait_for_a_busy_pool() {
    let (pool, world) = (rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap(), mixed_world());
    let (want, both_here) = (history(world.clone(), 2), std::sync::Barrier::new(2));
    let got = pool.broadcast(|thread| {
        both_here.wait();
        let got = (thread.index() == 0).then(|| history(world.clone(), 2));
        both_here.wait();
        got
    });
    assert!(got[0] == Some(want));
}

fn assert_threads_agree(start: &World, ticks: u32) {
    let play = |threads: usize| -> Vec<_> {
        let mut world = start.clone();
        world.set_threads(threads);
        history(world, ticks)
    };
    let alone = play(1);
    assert!(alone.iter().all(|tick| tick.1.contacts > 8_000 && !tick.2.is_empty()));
    for threads in [2, 3, 8] {
        assert!(play(threads) == alone, "{threads} threads");
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| play(0)) == alone, "a pool of {threads}");
    }
}
