use samestep::{BodyDef, BodyId, Collider, JointDef, JointKind, Position, Shape, World, q};

/// Stacks, a swinging chain, a sensor and a bullet that never sleep, beside crates that do.
fn busy_world() -> World {
    let mut world = World::new();
    let (unit, ball) = (Shape::rectangle(q!(1), q!(1)).unwrap(), Shape::circle(q!(0.3)).unwrap());
    let at = |x: i32, half_metres: i32| Position::from_raw([x << 16, half_metres << 15]);
    let mut last =
        world.spawn(BodyDef::fixed().at(at(0, -1)).collider(Shape::rectangle(q!(200), q!(1)).unwrap())).unwrap();
    world.spawn(BodyDef::dynamic().id(500).at(at(60, 4)).bullet(true).can_sleep(false).collider(ball.clone())).unwrap();
    world.spawn(BodyDef::fixed().at(at(60, 2)).collider(Collider::new(unit.clone()).sensor(true))).unwrap();
    for index in 0..40 {
        let stacked = BodyDef::dynamic().at(at(2 * (index / 4), 1 + 2 * (index % 4))).can_sleep(false);
        world.spawn(stacked.collider(unit.clone())).unwrap();
        world.spawn(BodyDef::dynamic().at(at(-10 - 2 * index, 1)).collider(unit.clone())).unwrap();
    }
    for index in 0..6 {
        let link =
            world.spawn(BodyDef::dynamic().at(at(41 + index, 20)).can_sleep(false).collider(ball.clone())).unwrap();
        let anchor = if index == 0 { q!(40, 10.5) } else { q!(0, 0) };
        world.add_joint(JointDef::new(JointKind::ROD, last, link).anchor_a(anchor)).unwrap();
        last = link;
    }
    world
}

#[test]
fn a_steady_tick_save_restore_and_hash_allocate_nothing() {
    let mut world = busy_world();
    let mut ring = vec![world.clone(); 8];
    let mut frames = |count: usize| {
        for frame in 0..count {
            world.clone_from(&ring[frame % 8]);
            for ahead in 1..=8 {
                if world.tick().is_multiple_of(16) {
                    world
                        .set_velocity(
                            BodyId(500),
                            if world.tick().is_multiple_of(32) { q!(0, 30) } else { q!(0, -100) },
                        )
                        .unwrap();
                }
                world.step();
                ring[(frame + ahead) % 8].clone_from(&world);
                std::hint::black_box(world.hash());
            }
        }
    };
    frames(400);
    assert_eq!(allocation_counter::measure(|| frames(128)).count_total, 0);
    assert_eq!((world.bodies().filter(|body| body.is_asleep()).count(), world.counters().joints), (40, 6));
}
