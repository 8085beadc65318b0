//! Making, editing, breaking and losing joints.

use crate::{joints::*, kit::*};

#[test]
fn a_joint_breaks_past_its_threshold_and_reports_it_once() {
    // The arm weighs 30 N, at 1 m.
    for (force, torque, breaks) in [(Some(25.0), None, true), (None, Some(25.0), true), (Some(60.0), Some(60.0), false)]
    {
        let (mut world, body, joint) = arm(JointKind::WELD);
        let weaken =
            |it: &mut JointDef| (it.break_force, it.break_torque, it.user_data) = (force.map(of), torque.map(of), 77);
        world.edit_joint(joint, weaken).unwrap();
        let broken = world.trace(64, |world| world.broken_joints().to_vec()).concat();
        assert_eq!(broken, Vec::from_iter(breaks.then_some((joint, 77))), "{force:?} N, {torque:?} N·m");
        assert_eq!((world.joint(joint).is_none(), world.at(body)[1] < -3.0), (breaks, breaks));
    }
}

#[test]
fn a_jerk_breaks_a_rope_at_whatever_moment_it_comes() {
    // Stopping 2 kg from 10 m/s within a tick takes 1,280 N.
    for slack in 0..16 {
        let kind = JointKind::Distance { length: Some(q!(3)), rope: true, limit: None, motor: None, spring: None };
        let (mut world, body, joint) = weight(space(), kind, [2.0 - 0.01 * f64::from(slack), 0.0]);
        world.edit_joint(joint, |it| it.break_force = Some(q!(500))).unwrap();
        world.set_velocity(body, q!(10, 0)).unwrap();
        world.run(16);
        assert!(world.joint(joint).is_none(), "{slack} cm more slack");
    }
}

#[test]
fn joined_bodies_collide_only_if_asked() {
    for collide in [false, true] {
        let mut world = World::new();
        let (ground, body) = (world.add(floor()), world.add(dynamic([0.0, 0.5], ball(0.5))));
        let kind = JointKind::Prismatic { axis: UnitVec2::Y, limit: None, motor: None, spring: None };
        let joint = world.join(JointDef::new(kind, body, ground).collide(collide));
        world.run(64);
        assert_eq!(world.at(body)[1] > 0.49, collide);
        world.edit_joint(joint, |it| it.collide = false).unwrap();
        world.run(64);
        assert!(world.at(body)[1] < -4.0);
    }
}

#[test]
fn a_joint_goes_with_either_body_and_waits_while_one_is_disabled() {
    let (mut world, body, joint) = weight(World::new(), JointKind::ROD, [0.0, -1.0]);
    world.run(64);
    let mut gone = world.clone();
    gone.despawn(joint.a).unwrap();
    gone.add(BodyDef::fixed().id(joint.a.0));
    gone.run(64);
    assert!(gone.joints().count() == 0 && gone.at(body)[1] < -5.9);
    assert_eq!(gone.remove_joint(joint), Err(Error::NoJoint(joint)));

    world.edit_properties(joint.a, |it| it.enabled = false).unwrap();
    world.run(32);
    near!(world.at(body)[1], -2.25, 0.02);
    world.edit_properties(joint.a, |it| it.enabled = true).unwrap();
    world.run(128);
    near!(world.at(body)[1], -1.0, 0.002);
}

#[test]
fn an_edited_motor_wakes_its_body_and_keeps_it_awake_however_slow() {
    let (mut world, body, joint) = weight(World::new(), JointKind::HINGE, [0.0; 2]);
    world.run(64);
    assert!(world.get(body).is_asleep());
    let motor = Some(AngularMotor { speed: q!(0.01), max_torque: q!(5) });
    world.edit_joint(joint, |it| it.kind = JointKind::Revolute { limit: None, motor, spring: None }).unwrap();
    world.run(640);
    near!(world.degrees(body), 0.1_f64.to_degrees(), 1 %);
}

#[test]
fn joints_between_two_bodies_take_the_lowest_free_index() {
    let (mut world, body, first) = weight(earth(), JointKind::ROD, [0.0, -1.0]);
    let def = JointDef::new(JointKind::ROD, body, first.a);
    assert_eq!(world.join(def), JointId::new(first.a, body, 1));
    world.remove_joint(first).unwrap();
    assert_eq!((world.join(def), world.joints_of(body).count()), (first, 2));
}

#[test]
fn a_bad_joint_is_refused_with_its_range_and_changes_nothing() {
    let (mut world, body, joint) = weight(earth(), JointKind::ROD, [0.0, -1.0]);
    let (hash, def) = (world.hash(), |kind| JointDef::new(kind, joint.a, body));
    let motor = Some(AngularMotor { speed: q!(1), max_torque: q!(-1) });
    let cases = [
        (JointDef::new(JointKind::HINGE, body, body), "different"),
        (JointDef::new(JointKind::HINGE, body, BodyId(40)), "body 40 does not exist"),
        (def(JointKind::HINGE).anchor_a(q!(20000, 0)), "less than 16384 m"),
        (def(JointKind::ROD).anchor_a(q!(9000, 0)), "at most 8000 m"),
        (def(JointKind::Revolute { limit: Some([q!(10), q!(-10)]), motor: None, spring: None }), "[low, high]"),
        (def(JointKind::Revolute { limit: None, motor, spring: None }), "max_torque must be 0 or more"),
        (def(JointKind::Weld { spring: Some(spring(0.0, 1.0)) }), "frequency must be above 0"),
    ];
    for (def, words) in cases {
        let message = world.add_joint(def).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
        assert!(world.edit_joint(joint, |it| *it = def).is_err());
    }
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_joint_made_at_a_world_point_reports_the_angle_that_its_motor_turns() {
    let mut world = space();
    let post = world.add(BodyDef::fixed().at(q!(7, -2)).angle(q!(170)));
    let lever = world.add(dynamic([3.0, 1.0], offset(block(2.0, 0.5), [1.0, 0.5])).angle(q!(-90)));
    let joint = world.add_joint_at(JointDef::new(JointKind::HINGE, lever, post), q!(4, 1)).unwrap();
    assert_eq!((world.joint(joint).unwrap().def().anchor_a, world.joint_angle(joint)), (q!(0, 1), Some(q!(0))));

    world.set_angular_motor(joint, Some(AngularMotor { speed: q!(1), max_torque: q!(1e4) })).unwrap();
    world.run(64);
    near!(world.joint_angle(joint).unwrap().to_f64(), 1_f64.to_degrees(), 1 %);
    near!(length(minus(world.get(lever).world_point(q!(0, 1)).to_f64(), [4.0, 1.0])), 0.0, 0.002);
    assert!(world.set_linear_motor(joint, None).unwrap_err().to_string().contains("prismatic or distance"));
}

#[test]
fn a_joint_reports_the_travel_that_its_motor_drives() {
    let slider = JointKind::Prismatic { axis: UnitVec2::Y, limit: None, motor: None, spring: None };
    for (kind, at, travel) in [(slider, [0.0, 1.0], -1.0), (JointKind::ROD, [3.0, -4.0], 3.0)] {
        let (mut world, _, joint) = weight(space(), kind, at);
        world.set_linear_motor(joint, Some(LinearMotor { speed: q!(-2), max_force: q!(1e4) })).unwrap();
        world.run(64);
        near!(world.joint_travel(joint).unwrap().to_f64(), travel, 0.01);
        assert!(world.set_angular_motor(joint, None).unwrap_err().to_string().contains("revolute or wheel"));
    }
}
