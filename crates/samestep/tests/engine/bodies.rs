//! Ids, handles, mass, and changing a body during play.

use crate::kit::*;

#[test]
fn ids_are_allocated_around_chosen_ones_and_roll_back() {
    let mut world = World::new();
    for id in [2, u32::MAX, 0] {
        world.add(BodyDef::dynamic().id(id));
    }
    assert_eq!(world.spawn(BodyDef::fixed().id(2)), Err(Error::IdInUse(BodyId(2))));
    let first = world.add(BodyDef::dynamic());
    let mut saved = world.clone();
    let second = world.add(BodyDef::dynamic());
    assert_eq!((first.id(), second.id()), (BodyId(1), BodyId(3)));
    assert_eq!(saved.add(BodyDef::dynamic()), second);
    world.step();
    assert_eq!(world.bodies().map(|body| body.id().0).collect::<Vec<_>>(), [0, 1, 2, 3, u32::MAX]);
}

#[test]
fn the_extreme_ids_collide_like_any_others() {
    let mut world = World::new();
    world.add(floor().id(u32::MAX - 1));
    let stack = [(u32::MAX, 0.5), (0, 1.5)].map(|(id, y)| world.add(dynamic([0.0, y], block(1.0, 1.0)).id(id)));
    assert_eq!(world.run(64).len(), 2);
    near!(world.at(stack[1])[1], 1.5, 0.002);
}

#[test]
fn a_stale_handle_is_never_followed() {
    let mut world = World::new();
    let (other, mut stale) = (world.add(floor()), Vec::new());
    for ticks in [0, 0, 1, 0, 2] {
        let body = world.add(dynamic([0.0, 5.0], ball(0.5)).id(7));
        for &old in &stale {
            let hash = world.hash();
            let refusals = [
                world.despawn(old),
                world.apply_impulse(old, q!(1, 0)),
                world.apply_force(old, q!(1, 0)),
                world.set_velocity(old, q!(1, 0)),
                world.teleport(old, q!(1, 0), q!(0)),
                world.wake(old),
                world.set_user_data(old, 1),
                world.set_collider(old, 1, ball(1.0)),
                world.remove_collider(old, 0),
                world.edit_properties(old, |it| it.bullet = true),
                world.exclude_pair(other, old, true),
            ];
            assert!(refusals.iter().all(|refusal| *refusal == Err(Error::NoBody(BodyId(7)))), "{refusals:?}");
            assert!(world.body(old).is_none() && world.hash() == hash);
        }
        world.run(ticks);
        world.despawn(body).unwrap();
        stale.push(body);
    }
}

#[test]
fn a_compound_has_the_mass_centre_and_inertia_of_its_parts() {
    let mut world = space();
    let def =
        dynamic([5.0, 0.0], block(2.0, 1.0).density(q!(3))).collider(offset(ball(0.5), [4.0, 0.0]).density(q!(8)));
    let (slab, disc) = (6.0, TAU);
    let (mass, centre) = (slab + disc, 4.0 * disc / (slab + disc));
    let inertia = slab * (5.0 / 12.0 + centre * centre) + disc * (0.125 + (4.0 - centre).powi(2));
    let bodies = [def.clone(), def.clone().mass(q!(100)), def.inertia(q!(7))].map(|def| world.add(def.angle(q!(90))));
    for (body, (mass, inertia)) in
        bodies.into_iter().zip([(mass, inertia), (100.0, inertia * 100.0 / mass), (mass, 7.0)])
    {
        near!(world.mass(body), mass, 0.01 %);
        near!(world.inertia(body), inertia, 0.01 %);
        near!(world.get(body).centre_of_mass().to_f64()[1], centre, 2.0 * RAW);
        assert_eq!(world.at(body), [5.0, 0.0]);
    }
}

#[test]
fn a_body_with_no_area_weighs_a_kilogram() {
    let mut world = space();
    let rod = world.add(dynamic([0.0; 2], segment([-3.0, 0.0], [3.0, 0.0])));
    let bare = world.add(BodyDef::dynamic());
    assert_eq!((world.mass(rod), world.inertia(rod), world.mass(bare)), (1.0, 3.0, 1.0));
}

#[test]
fn a_bad_body_is_refused_with_its_range_and_changes_nothing() {
    let mut world = World::new();
    let body = world.add(dynamic([0.0; 2], ball(0.5)));
    let hash = world.hash();
    let far = |x: f64, density: f64| offset(ball(1.0), [x, 0.0]).density(of(density));
    let cases = [
        (dynamic([0.0; 2], block(1000.0, 1000.0)), "to 262143 kg"),
        (dynamic([0.0; 2], ball(0.001)), "from 0.00006"),
        (dynamic([0.0; 2], ball(1.0)).inertia(q!(0)), "inertia must be above 0"),
        (dynamic([0.0; 2], ball(1.0).rolling_resistance(q!(2))), "from 0 to 1"),
        (dynamic([0.0; 2], ball(1.0).one_way(UnitVec2::from_raw([0, 0]))), "length 1"),
        (dynamic([0.0; 2], far(-16000.0, 100.0)).collider(far(16000.0, 1.0)), "less than 16384 m"),
    ];
    for (def, words) in cases {
        let message = world.spawn(def).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(world.set_collider(body, 1, block(1000.0, 1000.0)).is_err());
    assert_eq!(world.remove_collider(body, 3), Err(Error::NoCollider(body.id(), 3)));
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_changed_shape_takes_effect_at_once_and_leaves_the_origin() {
    let mut world = World::new();
    world.add(floor());
    let body = world.add(dynamic([0.0, 0.5], block(1.0, 1.0)));
    world.run(64);
    let origin = world.at(body);
    world.set_collider(body, 70, offset(block(1.0, 1.0), [0.0, 1.0])).unwrap();
    assert_eq!((world.mass(body), world.at(body)), (2.0, origin));
    world.remove_collider(body, 0).unwrap();
    assert_eq!(world.get(body).colliders().map(|(index, _)| index).collect::<Vec<_>>(), [70]);
    world.run(128);
    near!(world.at(body)[1], -0.5, 0.002);
    world.set_collider(body, 70, ball(2.0)).unwrap();
    world.run(256);
    near!(world.at(body)[1], 2.0, 0.002);
}

#[test]
fn a_body_changes_kind_during_play() {
    use BodyKind::*;
    for (from, to) in
        [Dynamic, Kinematic, Static].into_iter().flat_map(|from| [Dynamic, Kinematic, Static].map(|to| (from, to)))
    {
        let mut world = World::new();
        let shelf = world.add(BodyDef::new(from).collider(offset(block(4.0, 1.0), [0.5, 0.0])));
        let prop = world.add(fixed([0.0, -1.0], block(8.0, 1.0)));
        let load = world.add(dynamic([0.5, 1.0], block(1.0, 1.0)));
        world.run(64);
        world.edit_properties(shelf, |it| it.kind = to).unwrap();
        world.despawn(prop).unwrap();
        world.run(64);
        near!(world.at(load)[1], if to == Dynamic { -4.0 } else { 1.0 }, 0.02, "{from:?} to {to:?}");
        near!(world.at(shelf)[0], 0.0, 0.001);
    }
}

#[test]
fn a_level_of_twenty_thousand_colliders_is_indexed_one_by_one() {
    let mut world = World::new();
    let tiles = (0..20_000).map(|i| offset(block(1.0, 1.0), [f64::from(i % 2000), -0.5 - 5.0 * f64::from(i / 2000)]));
    let level = world.add(BodyDef::fixed().colliders(tiles));
    let body = world.add(dynamic([1500.0, 1.0], ball(0.25)));
    assert!(world.trace(96, |world| world.counters().pairs).into_iter().max() == Some(1));
    near!(world.at(body)[1], 0.25, 0.002);
    world.remove_collider(level, 1500).unwrap();
    world.run(128);
    near!(world.at(body)[1], -4.75, 0.002);
}
