//! Begin and end events, and sensors.

use crate::{jumble::any_shape, kit::*};
use EventKind::*;
use std::collections::BTreeSet;

#[test]
fn a_compound_that_lands_and_leaves_gets_one_begin_and_one_end() {
    let mut world = World::new();
    let ground = world.add(floor().user_data(11));
    let feet = [-1.0, 1.0].map(|x| offset(block(1.0, 1.0), [x, 0.0]));
    let body = world.add(BodyDef::dynamic().at(q!(0, 1)).colliders(feet).user_data(22));
    let (a, b) = (Party { handle: ground, user_data: 11 }, Party { handle: body, user_data: 22 });
    assert_eq!(world.run(128), [Event { a, b, kind: ContactBegin }]);
    world.set_velocity(body, q!(0, 8)).unwrap();
    assert_eq!(world.run(16), [Event { a, b, kind: ContactEnd }]);
}

#[test]
fn a_sensor_reports_its_owner_first_and_pushes_nothing() {
    for id in [1, 9] {
        let mut world = space();
        let sensor = world.add(fixed([0.0; 2], block(2.0, 2.0).sensor(true)).id(id));
        let body = world.add(dynamic([-3.0, 0.0], ball(0.5)).id(5).velocity(q!(3, 0)));
        world.add(kinematic([0.0, 0.0], ball(0.1).sensor(true).mask(2)));
        let events = world
            .trace(128, |world| world.events().iter().map(|e| (e.a.handle, e.b.handle, e.kind)).collect::<Vec<_>>());
        assert_eq!(events.concat(), [(sensor, body, SensorBegin), (sensor, body, SensorEnd)]);
        near!(events.iter().position(|events| !events.is_empty()).unwrap() as f64, 32.0, 1.0);
        assert_eq!(world.at(body), [3.0, 0.0]);
    }
}

#[test]
fn leaving_a_sensor_in_any_way_ends_once_with_the_users_data() {
    let exits: [fn(&mut World, BodyHandle) -> Result<()>; 5] = [
        |world, body| world.despawn(body),
        |world, body| world.teleport(body, q!(50, 0), q!(0)),
        |world, body| world.edit_properties(body, |it| it.enabled = false),
        |world, body| world.remove_collider(body, 0),
        |world, body| world.edit_collider(body, 0, |it| it.enabled = false),
    ];
    for (case, exit) in exits.into_iter().enumerate() {
        // After 64 ticks they are asleep.
        for (ticks, sensor_leaves) in [(2, false), (64, false), (2, true), (64, true)] {
            let mut world = World::new();
            let sensor = world.add(fixed([0.0; 2], block(8.0, 2.0).sensor(true)).user_data(7));
            let weightless = |x: f64| dynamic([x, 0.0], ball(0.5)).gravity(Gravity::Scaled(q!(0))).user_data(8);
            let inside = [-2.0, 0.0, 2.0].map(|x| world.add(weightless(x)));
            let begins = world.run(ticks);
            assert_eq!(kinds(&begins), [SensorBegin; 3]);
            exit(&mut world, if sensor_leaves { sensor } else { inside[1] }).unwrap();
            let ends = begins.iter().filter(|begin| sensor_leaves || begin.b.handle == inside[1]);
            let ends: Vec<_> = ends.map(|&begin| Event { kind: SensorEnd, ..begin }).collect();
            assert_eq!((world.run(1), world.run(64)), (ends, vec![]), "case {case} after {ticks} ticks");
        }
    }
}

#[test]
fn a_reused_id_ends_the_old_contact_before_it_begins_the_new() {
    let mut world = World::new();
    world.add(floor());
    let def = dynamic([0.0, 0.5], ball(0.5)).id(5);
    let old = world.add(def.clone().user_data(1));
    world.run(64);
    world.despawn(old).unwrap();
    let fleeting = world.add(def.clone().user_data(2));
    world.despawn(fleeting).unwrap();
    let new = world.add(def.user_data(3));
    let events: Vec<_> = world.run(8).iter().map(|event| (event.kind, event.b.handle, event.b.user_data)).collect();
    assert_eq!(events, [(ContactEnd, old, 1), (ContactBegin, new, 3)]);
}

#[test]
fn a_sensor_that_appears_finds_a_sleeper() {
    for kind in [fixed, kinematic] {
        let mut world = World::new();
        world.add(floor().collider(ball(0.1)));
        world.add(dynamic([0.0, 1.0], block(2.0, 2.0)));
        world.run(64);
        world.add(kind([0.0, 1.5], ball(0.25).sensor(true)));
        assert_eq!(kinds(&world.run(128)), [SensorBegin]);
    }
}

fn any_body(rng: &mut Rng, id: u32) -> BodyDef {
    let (kind, shape) =
        ([BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic][rng.usize(0..6).min(2)], rng.u32(0..18));
    let mut def = BodyDef::new(kind).id(id).at(of([around(rng, 3.0), rng.f64() * 2.0])).user_data(rng.u64(..));
    def.colliders = any_shape(rng, shape, 1.0);
    def.colliders.extend((rng.u32(0..3) == 0).then(|| ball(1.0).sensor(true)));
    def.asleep(rng.u32(0..4) == 0).bullet(rng.bool()).linear_damping(q!(2)).angular_damping(q!(4))
}

/// Makes a random call, which may be refused.
fn meddle(world: &mut World, rng: &mut Rng) -> Result<()> {
    let [body, other] = [(); 2].map(|()| BodyId(rng.u32(1..16)));
    match rng.u32(0..14) {
        0..=3 => world.spawn(any_body(rng, body.0)).map(drop),
        4 => world.despawn(body),
        5 => world.despawn(body).and_then(|()| world.spawn(any_body(rng, body.0)).map(drop)),
        6 => world.teleport(body, of([around(rng, 3.0), 1.0]), q!(0)),
        7 => world.edit_properties(body, |it| it.enabled = rng.u32(0..3) > 0),
        8 => world.edit_properties(body, |it| it.kind = any_body(rng, 0).properties.kind),
        9 => world.edit_collider(body, rng.u32(0..2), |it| (it.sensor, it.enabled) = (rng.bool(), rng.bool())),
        10 => world.remove_collider(body, rng.u32(0..3)),
        11 => world.exclude_pair(body, other, rng.bool()),
        12 => world.add_joint(JointDef::new(JointKind::ROD, body, other)).map(drop),
        _ => world.apply_impulse(body, of([around(rng, 20.0), 0.0])),
    }
}

#[test]
fn every_begin_gets_exactly_one_end_whatever_the_game_does() {
    let (mut begins, mut sleepers) = (0, 0);
    for seed in 0..40 {
        let (mut world, rng, mut open) = (World::new(), &mut Rng::with_seed(seed), BTreeSet::new());
        world.add(floor().id(99));
        for round in 0..=60 {
            for _ in 0..rng.u32(1..6) {
                let hash = world.hash();
                assert!(meddle(&mut world, rng).is_ok() || world.hash() == hash, "seed {seed}");
            }
            if round == 60 {
                world.bodies().map(Body::id).collect::<Vec<_>>().into_iter().for_each(|id| world.despawn(id).unwrap());
            }
            for _ in 0..[1, 2, 50][rng.usize(0..3)] {
                world.step();
                sleepers += world.fell_asleep().len();
                let ids = |event: &Event| BTreeSet::from([event.a.handle.id(), event.b.handle.id()]);
                assert!(world.events().iter().map(ids).is_sorted());
                for &Event { a, b, kind } in world.events() {
                    let (pair, begin) =
                        ((a, b, matches!(kind, SensorBegin | SensorEnd)), matches!(kind, ContactBegin | SensorBegin));
                    assert!(
                        if begin { open.insert(pair) } else { open.remove(&pair) },
                        "seed {seed}: {kind:?} {pair:?}"
                    );
                    begins += u32::from(begin);
                }
                let present = |party: Party| world.body(party.handle).is_some_and(|body| body.properties().enabled);
                assert!(open.iter().all(|&(a, b, _)| present(a) && present(b)), "seed {seed}, tick {}", world.tick());
            }
        }
        assert_eq!(open, BTreeSet::new(), "seed {seed}");
    }
    assert!(begins > 2000 && sleepers > 500, "{begins} begins, {sleepers} sleepers");
}

#[test]
fn an_event_names_the_other_body_only_to_its_own_two() {
    let mut world = World::new();
    let ground = world.add(floor());
    let earlier = world.add(BodyDef::dynamic().id(5));
    world.despawn(earlier).unwrap();
    let body = world.add(dynamic([0.0, 1.0], ball(0.5)).id(5));
    let event = world.run(64)[0];
    let others = [ground, body, earlier].map(|key| event.other(key).map(Party::id));
    assert_eq!(others, [Some(body.id()), Some(ground.id()), None]);
    assert_eq!([5, 6].map(|id| event.other(BodyId(id))), [Some(event.a), None]);
}
