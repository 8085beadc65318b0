//! A restore that gives every entity another id must not show, whatever the game did just before the save.

use crate::block;
use hecs::{Entity, EntityBuilder, World};
use samestep::{BodyId, q};
use samestep_ecs::hecs::{Physics, SavedComponents};
use samestep_ecs::{BodyState, RigidBody};

/// Tells entities apart across a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Name(u8);

/// Respawns the entities backwards, so that each takes an id that another had.
fn restored(ecs: &World, physics: &Physics) -> (World, Physics) {
    let mut copy = World::new();
    for entity in ecs.iter().collect::<Vec<_>>().into_iter().rev() {
        let mut builder = EntityBuilder::new();
        SavedComponents::of(entity).add_to(builder.add(*entity.get::<&Name>().unwrap()));
        copy.spawn(builder.build());
    }
    let mut physics = physics.clone();
    physics.relink(&mut copy);
    (copy, physics)
}

/// All that a game can read.
fn visible(ecs: &World, physics: &Physics) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut query = ecs.query::<(&Name, Option<&BodyState>)>();
    let mut states: Vec<_> = query.iter().map(|(name, state)| (*name, state.copied())).collect();
    states.sort_by_key(|(name, _)| *name);
    let owner = physics.entity(BodyId(1)).and_then(|entity| ecs.get::<&Name>(entity).ok().map(|name| *name));
    (physics.world().hash(), states, owner)
}

/// `edit` is given an entity that has a body, and one that has none.
#[track_caller]
fn assert_restores(edit: fn(&mut World, Entity, Entity)) {
    let (mut ecs, mut physics, mut notices) = (World::new(), Physics::default(), Vec::new());
    let (owner, other) = (ecs.spawn((Name(0),)), ecs.spawn((Name(1),)));
    ecs.insert_one(owner, RigidBody::new(block(q!(0, 0)).velocity(q!(64, 0)))).unwrap();
    (0..4).for_each(|_| physics.step(&mut ecs, &mut notices).unwrap());
    edit(&mut ecs, owner, other);

    // The order of `World::iter` is hecs's own, so try both ways round.
    let once = restored(&ecs, &physics);
    let mut peers = [restored(&once.0, &once.1), once, (ecs, physics)];
    for _ in 0..3 {
        let [twice, once, never] = peers.each_ref().map(|(ecs, physics)| visible(ecs, physics));
        assert_eq!([&twice, &once], [&never; 2]);
        peers.iter_mut().for_each(|(ecs, physics)| physics.step(ecs, &mut notices).unwrap());
    }
}

#[test]
fn after_a_description_was_removed() {
    assert_restores(|ecs, owner, _| drop(ecs.remove_one::<RigidBody>(owner).unwrap()));
}

#[test]
fn after_a_description_was_copied() {
    assert_restores(|ecs, owner, other| {
        let copy = ecs.query_one_mut::<&RigidBody>(owner).unwrap().clone();
        ecs.insert_one(other, copy).unwrap();
    });
}

#[test]
fn after_a_description_was_moved() {
    assert_restores(|ecs, owner, other| {
        let body = ecs.remove_one::<RigidBody>(owner).unwrap();
        ecs.insert_one(other, body).unwrap();
    });
}
