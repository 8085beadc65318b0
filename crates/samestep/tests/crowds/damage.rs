use super::*;
use samestep::{ContactBuffers, EventKind, Stages, q};

fn health(world: &World, id: u32) -> Option<i32> {
    world.body(BodyId(id)).unwrap().health()
}

fn destroyed(world: &World) -> Vec<u32> {
    world.destroyed().iter().map(|body| body.id().0).collect()
}

#[test]
fn damage_is_summed_over_contacts() {
    for body in [rigid, unit] {
        let [left, right] =
            [(1, -1.0, 3), (3, 1.0, 40)].map(|(id, x, hurt)| body(id, [x, 0.0], circle(0.5).damage(hurt)));
        let mut world = world_of(0.0, [left, body(2, [0.0; 2], circle(0.5)).health(100), right]);
        run(&mut world, 2);
        assert_eq!([1, 2, 3].map(|id| health(&world, id)), [None, Some(14), None]);
    }
}

#[test]
fn static_and_kinematic_bodies_neither_hurt_nor_are_hurt() {
    let floor = wall(1, [0.0, -1.0], block(4.0, 1.0).damage(5)).health(1);
    let paddle = BodyDef::kinematic().id(2).at(q!(1, 0)).collider(circle(0.5).damage(5)).health(1);
    let mut world = world_of(-10.0, [floor, paddle, unit(3, [0.0; 2], circle(0.5).damage(5)).health(1)]);
    run(&mut world, 10);
    assert_eq!([1, 2, 3].map(|id| health(&world, id)), [Some(1); 3]);
}

#[test]
fn a_sensor_deals_damage_and_feels_none() {
    let sword = unit(1, [0.0; 2], circle(1.0).sensor(true).damage(2)).health(10);
    let mut world = world_of(0.0, [sword, unit(2, [0.5, 0.0], circle(0.5).damage(7)).health(10).asleep(true)]);
    run(&mut world, 4);
    assert_eq!([1, 2].map(|id| health(&world, id)), [Some(10), Some(2)]);
    world.step();
    assert_eq!(destroyed(&world), [2]);
}

#[test]
fn two_bodies_destroy_each_other_in_one_tick() {
    let fighter = |id, x| unit(id, [x, 0.0], circle(0.5).damage(u32::MAX)).health(5).user_data(id.into());
    let mut world = world_of(0.0, [fighter(7, 0.0), fighter(4, 0.99)]);
    let saved = world.clone();
    world.step();
    assert_eq!((destroyed(&world), world.body_count(), world.moved()), (vec![4, 7], 0, &[][..]));
    assert_eq!((world.destroyed()[0].health(), world.destroyed()[0].user_data()), (Some(i32::MIN), 4));
    let mut contacts = ContactBuffers::default();
    world.fill_contacts(&mut contacts);
    assert_eq!(contacts.of(BodyId(7))[0].damage, u32::MAX);

    let hash = world.hash();
    world.step();
    assert_eq!((world.events()[0].kind, destroyed(&world)), (EventKind::ContactEnd, vec![]));
    world.clone_from(&saved);
    world.step();
    assert_eq!((world.hash(), destroyed(&world)), (hash, vec![4, 7]));
}

#[test]
fn sleep_does_not_stop_damage() {
    let mut world = world_of(0.0, [unit(1, [0.0; 2], circle(0.5).damage(1)), unit(2, [1.0, 0.0], circle(0.5))]);
    run(&mut world, 100);
    assert_eq!(world.awake_bodies().count(), 0);
    world.set_health(BodyId(2), Some(500)).unwrap();
    run(&mut world, 200);
    assert_eq!(health(&world, 2), Some(300));
}

#[test]
fn any_body_with_no_health_is_destroyed_unless_healed_first() {
    let bodies =
        [wall(1, [0.0; 2], circle(1.0)), unit(2, [9.0; 2], circle(1.0)).health(0), wall(3, [5.0; 2], circle(1.0))];
    let mut world = world_of(0.0, bodies);
    for (id, health) in [(1, -3), (3, 0), (3, 1)] {
        world.set_health(BodyId(id), Some(health)).unwrap();
    }
    world.step_with(Stages::new().without_destruction());
    assert_eq!(world.body_count(), 3);
    world.step();
    assert_eq!(destroyed(&world), [1, 2]);
}
