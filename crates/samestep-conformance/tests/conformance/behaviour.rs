//! What every adapter promises a game.

use crate::{block, floor};
use samestep::*;
use samestep_conformance::Host;
use samestep_ecs::{Notice, Refusal, Request, RigidBody};

fn listening<H: Host>(gravity: LinearAcceleration) -> H {
    let mut host = H::new(World::with_settings(Settings { gravity, ..Settings::default() }));
    host.listen();
    host
}

fn weightless<H: Host>() -> H {
    listening(LinearAcceleration::ZERO)
}

fn run<H: Host>(host: &mut H, ticks: u32) -> Vec<Notice<H::Entity>> {
    (0..ticks).flat_map(|_| host.step()).collect()
}

fn joint_count(host: &mut impl Host) -> usize {
    host.with_world(|world| world.joints().count())
}

pub fn a_body_lives_as_long_as_its_description<H: Host>() {
    let mut scenery = World::new();
    scenery.spawn(floor()).unwrap();
    let mut host = H::new(scenery);
    let [kept, stripped, despawned, overwritten] =
        [q!(0, 1), q!(2, 1), q!(4, 1), q!(6, 1)].map(|at| host.spawn(block(at)));
    let never = host.spawn(block(q!(8, 1)));
    host.despawn(never);
    run(&mut host, 128);
    let (resting, old) = (host.state(kept).unwrap(), host.state(overwritten).unwrap().handle());
    assert!(resting.is_asleep() && (resting.position().y().to_f64() - 0.5).abs() < 0.02);
    assert_eq!((resting.previous(), host.with_world(World::body_count)), (resting.pose(), 5));

    host.set_body(stripped, None);
    host.despawn(despawned);
    host.with_body(overwritten, |body| *body = block(q!(6, 9)).into());
    host.with_body(kept, |body| body.properties_mut().bullet = false);
    host.step();
    assert_eq!(host.state(kept), Some(resting), "an edit that changes nothing must wake nothing");
    assert_eq!(host.state(stripped), None);
    assert_eq!(host.state(overwritten).unwrap().previous().position, q!(6, 9));
    assert_eq!(host.with_world(|world| (world.body_count(), world.body(old).is_some())), (3, false));

    host.with_body(kept, |body| body.colliders_mut().clear());
    run(&mut host, 64);
    assert!(host.state(kept).unwrap().position().y() < q!(-4));
}

pub fn a_copied_description_makes_another_body_and_a_moved_one_keeps_it<H: Host>() {
    let mut host = weightless::<H>();
    let original = host.spawn(block(q!(0, 0)).velocity(q!(64, 0)));
    run(&mut host, 4);
    let (handle, description) = (host.state(original).unwrap().handle(), host.with_body(original, |it| it.clone()));
    let copy = host.spawn(description.clone().unwrap());
    host.step();
    assert_eq!([original, copy].map(|entity| host.state(entity).unwrap().position()), [q!(5, 0), q!(1, 0)]);

    let heir = host.spawn(description.unwrap());
    host.set_body(original, None);
    host.step();
    assert_eq!((host.state(original), host.state(heir).unwrap().position()), (None, q!(6, 0)));
    assert_eq!(host.with_link(|link| link.entity(handle)), Some(heir));
}

pub fn requests_add_up_and_are_consumed<H: Host>() {
    let mut host = weightless::<H>();
    let (entity, bodiless) = (host.spawn(block(q!(0, 0))), host.spawn_empty());
    host.request(entity, &[Request::Impulse(q!(1, 0)), Request::Impulse(q!(1, 0)), Request::Velocity(q!(5, 0))]);
    host.request(entity, &[Request::Force(q!(0, 64)), Request::Acceleration(q!(0, 64))]);
    host.request(bodiless, &[Request::Wake]);
    assert!(host.has_requests(entity) && host.has_requests(bodiless));
    for _ in 0..2 {
        assert_eq!(host.step(), []);
        assert_eq!(host.state(entity).unwrap().velocity(), q!(7, 2));
        assert!(!host.has_requests(entity) && !host.has_requests(bodiless));
    }
}

pub fn a_teleport_is_not_smeared<H: Host>() {
    let mut host = weightless::<H>();
    let (mover, wall) = (host.spawn(block(q!(0, 9)).velocity(q!(64, 0))), host.spawn(floor()));
    run(&mut host, 2);
    assert_eq!(host.state(mover).unwrap().blend(q!(0.25)).position, q!(1.25, 9));
    host.request(mover, &[Request::Teleport(q!(100, 9), Angle::ZERO)]);
    host.request(wall, &[Request::Teleport(q!(0, -50), q!(90))]);
    host.step();
    assert_eq!([mover, wall].map(|it| host.state(it).unwrap().blend(q!(0.25)).position), [q!(100.25, 9), q!(0, -50)]);
}

pub fn both_entities_hear_of_contacts_and_sensors<H: Host>() {
    let mut host = listening::<H>(q!(0, -10));
    let (ground, falling) = (host.spawn(floor().id(1)), host.spawn(block(q!(0, 5)).id(2)));
    let gate = Collider::new(Shape::circle(q!(0.5)).unwrap()).sensor(true);
    let gate = host.spawn(BodyDef::fixed().id(3).at(q!(0, 3)).collider(gate));
    host.add_contacts(falling);
    let (mut heard, mut buffered, mut overlapped) = (Vec::new(), Vec::new(), false);
    for tick in 0..160 {
        if tick == 159 {
            let contacts = host.contacts(falling).unwrap();
            assert!(host.state(falling).unwrap().is_asleep());
            assert!(matches!(contacts.touching(), [Touching { body: BodyId(1), normal, .. }] if normal.y() > q!(0.99)));
            host.despawn(ground);
        }
        heard.extend(host.step().into_iter().map(|notice| match notice {
            Notice::Collided { entity, other, collision } => (entity, other, collision.kind, collision.owns_sensor),
            other => panic!("{other:?}"),
        }));
        let contacts = host.contacts(falling).unwrap();
        buffered.extend(contacts.collisions().iter().map(|collision| (collision.other.handle.id().0, collision.kind)));
        overlapped |= !contacts.overlapping().is_empty();
    }
    use EventKind::*;
    let expected = [
        (gate, Some(falling), SensorBegin, true),
        (falling, Some(gate), SensorBegin, false),
        (gate, Some(falling), SensorEnd, true),
        (falling, Some(gate), SensorEnd, false),
        (ground, Some(falling), ContactBegin, false),
        (falling, Some(ground), ContactBegin, false),
        (falling, None, ContactEnd, false),
    ];
    assert_eq!(heard, expected);
    assert_eq!(
        (buffered, overlapped),
        (vec![(3, SensorBegin), (3, SensorEnd), (1, ContactBegin), (1, ContactEnd)], true)
    );
}

pub fn joints_follow_their_descriptions<H: Host>() {
    let mut host = listening::<H>(q!(0, -10));
    let rod = JointDef::new(JointKind::ROD, BodyId(50), RigidBody::THIS);
    let bob = host.spawn(RigidBody::new(block(q!(0, -2))).joint(rod));
    let hook = host.spawn(BodyDef::fixed().id(50));
    assert_eq!(run(&mut host, 32), []);
    assert!((host.state(bob).unwrap().position().y().to_f64() + 2.0).abs() < 0.01);

    host.with_body(bob, |body| body.joints_mut().insert(0, rod.break_force(q!(5))));
    let joint = JointId::new(BodyId(1), BodyId(50), 0);
    assert_eq!(run(&mut host, 2), [bob, hook].map(|entity| Notice::JointBroken { entity, joint }));

    // The hook's own joint takes the broken one's id, and must outlive the broken one's entry.
    host.with_body(bob, |body| body.set_user_data(1));
    host.step();
    assert_eq!(joint_count(&mut host), 0);
    host.with_body(hook, |body| body.joints_mut().insert(9, JointDef::new(JointKind::ROD, RigidBody::THIS, BodyId(1))));
    host.step();
    host.with_body(bob, |body| body.joints_mut().clear());
    host.step();
    assert_eq!(joint_count(&mut host), 1);
    host.with_body(hook, |body| body.joints_mut().clear());
    host.step();
    assert_eq!(joint_count(&mut host), 0);
}

pub fn damage_takes_the_body_and_leaves_the_entity<H: Host>() {
    let mut host = weightless::<H>();
    let victim = host.spawn(block(q!(0, 0)).health(3));
    let fire = Collider::new(Shape::circle(q!(2)).unwrap()).sensor(true).damage(1);
    let fire = host.spawn(BodyDef::dynamic().at(q!(1, 0)).collider(fire));
    let notices = run(&mut host, 8);
    let [_, _, destroyed, Notice::Collided { entity, other: None, .. }] = &notices[..] else { panic!("{notices:?}") };
    assert_eq!((destroyed, *entity), (&Notice::Destroyed { entity: victim }, fire));
    assert_eq!((host.state(victim), host.with_body(victim, |_| ())), (None, None));
    assert_eq!(host.with_world(World::body_count), 1);
}

pub fn bad_descriptions_are_refused_once<H: Host>() {
    let mut host = weightless::<H>();
    let holder = host.spawn(block(q!(9, 9)).id(1));
    host.step();
    let twins = [(); 2].map(|()| host.spawn(block(q!(0, 0))));
    let usurper = host.spawn(block(q!(5, 5)).id(1));
    host.request(holder, &[Request::MoveTowards(q!(0, 0), Angle::ZERO)]);
    let notices = run(&mut host, 3);
    let expected = [
        (usurper, Error::IdInUse(BodyId(1)).into()),
        (twins[0], Refusal::Identical),
        (twins[1], Refusal::Identical),
        (holder, Error::NotKinematic(BodyId(1)).into()),
    ];
    assert_eq!(notices.len(), expected.len());
    assert!(expected.into_iter().all(|(entity, refusal)| notices.contains(&Notice::Refused { entity, refusal })));
    assert_eq!((host.with_body(usurper, |body| body.is_refused()), host.state(usurper)), (Some(true), None));

    host.with_body(twins[0], |body| body.set_user_data(1));
    assert_eq!(host.step(), []);
    assert_eq!(twins.map(|twin| host.state(twin).is_some()), [true, false]);
}

pub fn changes_to_the_lent_world_are_read_back<H: Host>() {
    let mut host = weightless::<H>();
    let (wall, doomed) = (host.spawn(floor().id(1)), host.spawn(block(q!(0, 9)).id(2)));
    host.step();
    host.with_link(|link| {
        link.world_mut().teleport(BodyId(1), q!(3, 3), Angle::ZERO).unwrap();
        link.world_mut().despawn(BodyId(2)).unwrap();
    });
    assert_eq!(run(&mut host, 2), [Notice::Destroyed { entity: doomed }]);
    assert_eq!((host.state(wall).unwrap().position(), host.state(doomed)), (q!(3, 3), None));
    assert_eq!(host.with_world(World::body_count), 1);
}
