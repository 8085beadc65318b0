//! What meets what.

use crate::kit::*;

/// A ball asleep on a shelf.
fn shelf_and_ball(shelf: Collider, collider: Collider) -> (World, BodyHandle, BodyHandle) {
    let mut world = World::new();
    let (shelf, body) = (world.add(fixed([0.0, -0.5], shelf)), world.add(dynamic([0.0, 0.5], collider)));
    world.run(64);
    (world, shelf, body)
}

#[test]
fn both_masks_count_unless_a_shared_group_decides() {
    let cases = [
        ((2, 1, 0), 0, true),
        ((4, 1, 0), 0, false),
        ((2, 8, 0), 0, false),
        ((6, 9, 0), 0, true),
        ((2, 1, -3), -3, false),
        ((2, 1, -3), -4, true),
        ((4, 8, 3), 3, true),
        ((4, 8, 3), 4, false),
    ];
    for ((layer, mask, group), shelf_group, rests) in cases {
        let shelf = block(4.0, 1.0).layer(1).mask(2).group(shelf_group);
        let (world, _, body) = shelf_and_ball(shelf, ball(0.5).layer(layer).mask(mask).group(group));
        assert_eq!(world.at(body)[1] > 0.0, rests, "{layer}, {mask}, {group} on {shelf_group}");
    }
}

#[test]
fn whatever_parts_a_pair_takes_effect_at_once_and_can_be_undone() {
    type Switch = fn(&mut World, BodyHandle, BodyHandle, bool) -> Result<()>;
    let switches: [Switch; 7] = [
        |world, shelf, body, off| world.exclude_pair(shelf, body, off),
        |world, shelf, _, off| world.edit_properties(shelf, |it| it.enabled = !off),
        |world, shelf, _, off| world.edit_collider(shelf, 0, |it| it.enabled = !off),
        |world, _, body, off| world.edit_collider(body, 0, |it| it.enabled = !off),
        |world, shelf, _, off| world.edit_collider(shelf, 0, |it| it.filter.mask = u32::from(!off)),
        |world, _, body, off| world.edit_collider(body, 0, |it| it.filter.layer = u32::from(!off)),
        |world, shelf, _, off| world.edit_collider(shelf, 0, |it| it.sensor = off),
    ];
    for (case, switch) in switches.into_iter().enumerate() {
        let (mut world, shelf, body) = shelf_and_ball(block(4.0, 1.0), ball(0.5));
        assert!(world.get(body).is_asleep());
        switch(&mut world, shelf, body, true).unwrap();
        assert!(kinds(&world.run(1)).contains(&EventKind::ContactEnd), "case {case}");
        world.run(63);
        near!(world.at(body)[1], -4.5, 0.03, "case {case}");

        switch(&mut world, shelf, body, false).unwrap();
        world.teleport(body, q!(0, 1), q!(0)).unwrap();
        assert_eq!(kinds(&world.run(64)), [EventKind::ContactBegin], "case {case}");
        near!(world.at(body)[1], 0.5, 0.002, "case {case}");
    }
}

#[test]
fn a_disabled_body_waits_with_its_velocity() {
    let mut world = earth();
    let body = world.add(dynamic([0.0; 2], ball(0.5)).velocity(q!(3, 0)));
    world.add(dynamic([0.0, 2.0], ball(0.5)));
    world.edit_properties(body, |it| it.enabled = false).unwrap();
    world.apply_impulse(body, q!(9, 9)).unwrap();
    assert_eq!(world.run(64), []);
    assert_eq!((world.at(body), world.velocity(body), world.get(body).is_asleep()), ([0.0; 2], [3.0, 0.0], false));
    world.edit_properties(body, |it| it.enabled = true).unwrap();
    world.run(64);
    assert_eq!(world.velocity(body), [3.0, -G]);
}

#[test]
fn filters_hold_for_fast_bodies_too() {
    let mut world = space();
    let wall = world.add(fixed([0.0; 2], block(0.1, 20.0).group(-1)));
    let shot = |y: f64, collider| dynamic([-5.0, y], collider).velocity(q!(120, 0)).bullet(true);
    let shots = [(0.0, ball(0.1)), (2.0, ball(0.1).group(-1)), (4.0, ball(0.1).mask(2)), (6.0, ball(0.1))];
    let shots = shots.map(|(y, collider)| world.add(shot(y, collider)));
    world.exclude_pair(wall, shots[3], true).unwrap();
    world.run(8);
    assert_eq!(shots.map(|shot| world.at(shot)[0] == 10.0), [false, true, true, true]);
}

#[test]
fn an_exclusion_ends_with_its_body() {
    let (mut world, shelf, body) = shelf_and_ball(block(4.0, 1.0), ball(0.5));
    world.exclude_pair(body, shelf, true).unwrap();
    world.despawn(body).unwrap();
    let heir = world.add(dynamic([0.0, 0.5], ball(0.5)).id(body.id().0));
    world.run(64);
    near!(world.at(heir)[1], 0.5, 0.002);
}
