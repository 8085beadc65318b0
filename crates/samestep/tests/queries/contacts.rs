//! Listing what a body touches.

use crate::*;
use samestep::{EventKind, Touching, UnitVec2, q};
use std::collections::BTreeSet;

#[test]
fn a_box_lists_its_floor_and_its_sensor_awake_and_asleep() {
    let mut world = World::new();
    let (floor, _) = level(&mut world, [-2.0, -1.0], &["####"]);
    let body = spawn(&mut world, BodyDef::dynamic(), [0.0, 0.5], rectangle(1.0, 1.0));
    let zone = spawn(&mut world, BodyDef::fixed(), [1.25, 0.5], Collider::new(rectangle(2.0, 2.0)).sensor(true));
    for ticks in [5, 200] {
        (0..ticks).for_each(|_| world.step());
        assert_eq!(world.try_body(body).unwrap().is_asleep(), ticks == 200);
        let contacts = world.contacts_of(body).unwrap();
        let seen: Vec<_> = contacts.iter().map(|it| (it.body, it.collider, it.normal)).collect();
        assert_eq!(seen, [(floor, 1, UnitVec2::Y), (floor, 2, UnitVec2::Y)]);
        assert!(contacts.iter().all(|it| it.penetration.raw().abs() < raw(0.002) && it.point.raw()[1] == 0));
        assert!(world.contacts_of(floor).unwrap().iter().map(|it| it.normal).eq([UnitVec2::NEG_Y; 2]));

        let [inside] = world.sensor_overlaps_of(zone).unwrap()[..] else { panic!("one body is in the zone") };
        assert_eq!((inside.body, inside.normal), (body, UnitVec2::X));
        assert!((inside.penetration.raw() - raw(0.25)).abs() < raw(0.001));
    }
    world.despawn(floor).unwrap();
    assert_eq!(world.contacts_of(body).unwrap(), []);
    assert!(world.contacts_of(floor).is_err());
}

#[test]
fn the_lists_of_a_pile_follow_its_events_whichever_indexes_exist() {
    let (mut world, mut random, mut pairs) = (World::new(), Random(5), BTreeSet::new());
    level(&mut world, [-6.0, -1.0], &["#..........#", "#..........#", "############"]);
    for i in 0..60 {
        let at = [f64::from(i % 10) - 4.5 + random.between(-0.05, 0.05), f64::from(i / 10) * 0.9 + 0.5];
        spawn(&mut world, BodyDef::dynamic(), at, if i % 3 == 0 { circle(0.4) } else { rectangle(0.8, 0.8) });
    }
    for tick in 0..400 {
        world.step();
        for event in world.events() {
            let (a, b) = (event.a.handle.id(), event.b.handle.id());
            for pair in [(a, b), (b, a)] {
                assert!(if event.kind == EventKind::ContactBegin { pairs.insert(pair) } else { pairs.remove(&pair) });
            }
        }
        for _ in 0..2 * usize::from(tick % 50 == 49) {
            let lists = |world: &World| -> Vec<Vec<Touching>> {
                (1..=61).map(|id| world.contacts_of(BodyId(id)).unwrap()).collect()
            };
            let listed = lists(&world);
            let found = (1..).zip(&listed).flat_map(|(id, list)| list.iter().map(move |it| (BodyId(id), it.body)));
            assert_eq!(found.collect::<BTreeSet<_>>(), pairs);
            assert_eq!(lists(&world.clone()), listed);
            world.apply_impulse(BodyId(2 + random.below(60)), q!(0.01, 0)).unwrap();
        }
    }
    assert!(pairs.len() > 100);
}
