//! Falling asleep and waking.

use crate::kit::*;

fn sleeping_stack(support: BodyDef) -> (World, BodyHandle, [BodyHandle; 3]) {
    let mut world = World::new();
    let support = world.add(support);
    let stack = [0.5, 1.5, 2.5].map(|y| world.add(dynamic([0.0, y], block(1.0, 1.0))));
    let sleepers = world.trace(128, |world| world.fell_asleep().to_vec());
    assert_eq!(sleepers.iter().filter(|ids| ids.ends_with(&stack.map(BodyHandle::id))).count(), 1);
    (world, support, stack)
}

#[test]
fn a_sleeping_island_costs_nothing_and_wakes_without_a_jolt() {
    let (mut world, _, stack) = sleeping_stack(floor());
    assert_eq!((world.counters(), world.moved()), (Counters::default(), &[][..]));
    let start = world.at(stack[2]);
    world.wake(stack[0]).unwrap();
    assert!(stack.iter().all(|&body| !world.get(body).is_asleep()));
    assert_eq!(world.run(16), []);
    near!(length(minus(world.at(stack[2]), start)), 0.0, 4.0 * RAW);
}

#[test]
fn a_stack_falls_when_its_support_goes() {
    let removals: [fn(&mut World, BodyHandle) -> Result<()>; 7] = [
        |world, support| world.despawn(support),
        |world, support| world.teleport(support, q!(0, -100), q!(0)),
        |world, support| world.remove_collider(support, 0),
        |world, support| world.set_collider(support, 0, offset(ball(1.0), [50.0, 0.0])),
        |world, support| world.edit_properties(support, |it| it.enabled = false),
        |world, support| world.edit_properties(support, |it| it.kind = BodyKind::Dynamic),
        |world, support| {
            world.edit_properties(support, |it| it.kind = BodyKind::Kinematic)?;
            world.set_velocity(support, q!(0, -50))
        },
    ];
    for (case, remove) in removals.into_iter().enumerate() {
        for kind in [fixed, kinematic] {
            let (mut world, support, stack) = sleeping_stack(kind([0.0, -1.0], block(8.0, 2.0)));
            remove(&mut world, support).unwrap();
            world.run(32);
            near!(2.5 - world.at(stack[2])[1], 1.25, 3 %, "case {case}");
        }
    }
}

#[test]
fn a_stack_falls_when_a_sleeping_box_is_taken_from_under_it() {
    let (mut world, _, stack) = sleeping_stack(floor());
    world.despawn(stack[0]).unwrap();
    world.run(128);
    near!(world.at(stack[2])[1], 1.5, 0.005);
}

#[test]
fn a_blow_wakes_the_island_that_it_hits_and_no_other() {
    for (speed, kind) in [(3.0, dynamic as fn(_, _) -> _), (0.03, kinematic), (90.0, kinematic), (120.0, dynamic)] {
        let (mut world, _, stack) = sleeping_stack(floor());
        let bystander = world.add(dynamic([-9.0, 0.5], block(1.0, 1.0)).asleep(true));
        let striker = kind([-0.8, 2.5], ball(0.25).density(q!(5))).gravity(Gravity::Scaled(q!(0)));
        world.add(striker.velocity(of([speed, 0.0])).bullet(true));
        world.run(256);
        assert!(world.at(stack[2])[0] > 0.04, "at {speed} m/s");
        assert!(world.get(bystander).is_asleep());
    }
}

#[test]
fn a_sleeper_is_struck_as_if_it_were_awake() {
    let after = |asleep: bool| {
        let mut world = World::new();
        let weightless = |x: f64| dynamic([x, 0.0], ball(0.5).restitution(q!(1))).gravity(Gravity::Scaled(q!(0)));
        let bodies = [weightless(-2.0).velocity(q!(5, 0)), weightless(0.0).asleep(asleep)].map(|def| world.add(def));
        world.run(24);
        bodies.map(|body| (world.at(body), world.velocity(body)))
    };
    assert_eq!(after(true), after(false));
}

#[test]
fn every_call_that_changes_motion_wakes() {
    let calls: [fn(&mut World, BodyHandle) -> Result<()>; 6] = [
        |world, body| world.apply_force(body, q!(0.001, 0)),
        |world, body| world.apply_torque(body, q!(0.001)),
        |world, body| world.apply_impulse(body, q!(0.001, 0)),
        |world, body| world.set_angular_velocity(body, q!(0.001)),
        |world, body| world.teleport(body, q!(5, 5), q!(0)),
        |world, _| {
            let mut settings = world.settings();
            settings.gravity = q!(0, 10);
            world.set_settings(settings);
            Ok(())
        },
    ];
    let (asleep, _, stack) = sleeping_stack(floor());
    for (case, call) in calls.into_iter().enumerate() {
        let mut world = asleep.clone();
        call(&mut world, stack[1]).unwrap();
        assert_eq!(world.awake_bodies().count(), 3, "case {case}");
    }
}

#[test]
fn a_call_that_changes_nothing_does_not_wake() {
    let (mut world, support, stack) = sleeping_stack(floor());
    world.apply_force(stack[0], q!(0, 0)).unwrap();
    world.set_velocity(stack[0], q!(0, 0)).unwrap();
    world.teleport(support, q!(0, -1), q!(0)).unwrap();
    world.set_collider(support, 1, offset(ball(1.0), [50.0, 0.0])).unwrap();
    assert_eq!(world.awake_bodies().count(), 0);
}

#[test]
fn a_wall_that_appears_pushes_a_sleeper_out() {
    let (mut world, _, stack) = sleeping_stack(floor());
    world.add(fixed([0.8, 2.5], block(1.0, 0.8)));
    world.run(64);
    assert!(world.at(stack[2])[0] < -0.19);
}

#[test]
fn one_body_that_may_not_sleep_keeps_its_island_awake() {
    let (mut world, _, stack) = sleeping_stack(floor());
    world.edit_properties(stack[0], |it| it.can_sleep = false).unwrap();
    assert!(world.trace(128, |world| world.counters().awake).iter().all(|&awake| awake == 3));
}

#[test]
fn neighbours_at_any_small_gap_all_fall_asleep() {
    let mut world = World::new();
    world.add(floor());
    let mut x = -20.0;
    for i in 0..30 {
        x += 1.0 + 0.001 * f64::from(i);
        world.add(dynamic([x, 0.5 + 0.3 * f64::from(i % 4)], block(1.0, 1.0)));
    }
    world.run(256);
    assert_eq!(world.awake_bodies().count(), 0);
}

#[test]
fn a_joint_wakes_its_other_body() {
    let mut world = World::new();
    let hook = world.add(BodyDef::kinematic());
    let [upper, lower] = [-1.0, -2.0].map(|y| world.add(dynamic([0.0, y], ball(0.2))));
    let joints = [(hook, upper), (upper, lower)].map(|(a, b)| world.join(JointDef::new(JointKind::ROD, a, b)));
    world.run(64);
    assert_eq!(world.awake_bodies().count(), 0);

    let mut lifted = world.clone();
    lifted.set_velocity(hook, q!(0, 1)).unwrap();
    lifted.run(64);
    near!(lifted.at(lower)[1], -1.0, 0.005);

    world.remove_joint(joints[0]).unwrap();
    world.run(64);
    near!(world.at(lower)[1], -7.0, 0.03);
}
