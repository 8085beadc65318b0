use super::*;
use samestep::{BodyContact, ContactBuffers, EventKind, Mover, RawVec2, Stages, q};

#[test]
fn detection_alone_reports_and_moves_nothing() {
    for body in [rigid, unit] {
        let first = body(1, [0.0; 2], circle(0.5).damage(1)).velocity(q!(3, 0));
        let mut world = world_of(-10.0, [first, body(2, [0.75, 0.0], circle(0.5)).health(9)]);
        world.step_with(Stages::new().without_integration().without_resolution().without_damage());
        assert_eq!(
            [position(&world, 1), position(&world, 2), velocity(&world, 1)],
            [[0.0; 2], [0.75, 0.0], [3.0, 0.0]]
        );
        assert_eq!((world.events()[0].kind, world.moved()), (EventKind::ContactBegin, &[][..]));
        assert_eq!(world.body(BodyId(2)).unwrap().health(), Some(9));

        let mut contacts = ContactBuffers::default();
        world.fill_contacts(&mut contacts);
        let ([ours], [theirs]) = (contacts.of(BodyId(1)), contacts.of(BodyId(2))) else { panic!("{contacts:?}") };
        assert_eq!((ours.other.unwrap().handle.id(), ours.damage, theirs.damage), (BodyId(2), 0, 1));
        assert_near(ours.normal.to_f64()[0], -1.0, 1e-6);
        assert_near(theirs.normal.to_f64()[0], 1.0, 1e-6);
        assert_near(ours.penetration.to_f64(), 0.25, 1e-4);
    }
}

#[test]
fn without_resolution_a_fast_body_passes_through_a_wall() {
    for body in [rigid, unit] {
        let mut world =
            world_of(0.0, [wall(1, [3.0, 0.0], block(1.0, 9.0)), body(2, [0.0; 2], circle(0.1)).velocity(q!(64, 0))]);
        (0..8).for_each(|_| world.step_with(Stages::new().without_resolution()));
        assert_eq!(position(&world, 2), [8.0, 0.0]);
    }
}

#[test]
fn a_game_moves_some_bodies_and_the_engine_the_rest() {
    let bodies =
        [wall(1, [3.0, 0.0], block(1.0, 9.0)), unit(2, [0.0; 2], circle(0.5)), rigid(3, [-9.0, 0.0], circle(0.5))];
    let mut world = world_of(-10.0, bodies);
    let mut walk = |mover: &mut Mover| {
        if mover.body().id() == BodyId(2) {
            mover.move_by(q!(0.03125, 0));
        }
    };
    (0..128).for_each(|_| world.step_with(Stages::new().integrate_with(&mut walk)));
    assert_eq!((position(&world, 2)[1], velocity(&world, 2)), (0.0, [0.0; 2]));
    assert_near(position(&world, 2)[0], 2.0, 0.06);
    assert_near(position(&world, 3)[1], -20.0, 0.1);
    assert_eq!(world.moved(), [BodyId(2), BodyId(3)]);
}

#[test]
fn a_game_resolves_contacts_on_tiles_without_catching_on_seams() {
    let tiles = (0..9).map(|i| wall(10 + i, [f64::from(i), -0.5], block(1.0, 1.0)));
    let mut world = world_of(-10.0, tiles.chain([unit(1, [0.0, 0.24], block(0.5, 0.5)).velocity(q!(0.25, 0))]));
    let mut calls = 0;
    let mut push_out = |mover: &mut Mover, contacts: &[BodyContact]| {
        assert!(contacts.iter().all(|contact| contact.other.is_none() && contact.normal == q!(0, 1)), "{contacts:?}");
        mover.move_by(RawVec2::new(q!(0), contacts[0].penetration - q!(0.01)));
        mover.set_velocity(q!(0.25, 0));
        calls += 1;
    };
    (0..512).for_each(|_| world.step_with(Stages::new().resolve_with(&mut push_out)));
    assert_eq!((calls, position(&world, 1)[0]), (512, 2.0));
    assert_near(position(&world, 1)[1], 0.24, 0.001);
}
