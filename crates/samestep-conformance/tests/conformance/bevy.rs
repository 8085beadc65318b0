//! `Transform`, Bevy's clock, and observers that change the world.

use crate::{block, floor};
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_time::TimeUpdateStrategy;
use bevy_transform::components::Transform;
use samestep::{LinearAcceleration, Settings, World, q};
use samestep_bevy::{Collided, Request, RequestExt, RigidBody};
use samestep_conformance::{Bevy, Host};
use samestep_ecs::Clock;

/// Without gravity, and with four frames to a tick.
pub fn host() -> Bevy {
    let mut host =
        Bevy::new(World::with_settings(Settings { gravity: LinearAcceleration::ZERO, ..Settings::default() }));
    host.app.insert_resource(TimeUpdateStrategy::ManualDuration(Clock::TICK / 4)).update();
    host
}

/// The entity's x in pixels after each frame.
fn frames<const N: usize>(host: &mut Bevy, entity: Entity) -> [f32; N] {
    [(); N].map(|()| {
        host.app.update();
        host.app.world().get::<Transform>(entity).unwrap().translation.x
    })
}

#[test]
fn a_transform_places_interpolates_and_teleports() {
    let (mut host, body) = (host(), RigidBody::new(block(q!(0, 0)).velocity(q!(64, 0))));
    let [entity, twin] =
        [64.0, 640.0].map(|y| host.app.world_mut().spawn((body.clone(), Transform::from_xyz(32.0, y, 7.0))).id());
    assert_eq!(frames(&mut host, entity), [32.0, 32.0, 32.0, 32.0, 40.0, 48.0, 56.0, 64.0, 72.0]);
    assert_eq!([entity, twin].map(|it| host.state(it).unwrap().position()), [q!(3, 2), q!(3, 20)]);

    host.app.world_mut().get_mut::<Transform>(entity).unwrap().translation.x = 3200.0;
    assert_eq!(frames(&mut host, entity), [3200.0, 3200.0, 3200.0, 3208.0]);
    assert_eq!(host.state(entity).unwrap().position(), q!(101, 2));
    assert_eq!(host.app.world().get::<Transform>(entity).unwrap().translation.z, 7.0);
}

#[test]
fn a_body_is_drawn_at_its_start_before_its_first_tick() {
    let mut host = host();
    let entity = host.app.world_mut().spawn((RigidBody::new(block(q!(3, 0))), Transform::default())).id();
    assert_eq!((frames(&mut host, entity), host.state(entity)), ([96.0; 3], None));
}

#[test]
fn a_transform_that_is_out_of_range_is_put_back() {
    let mut host = host();
    let entity = host.app.world_mut().spawn((RigidBody::new(floor().at(q!(1, 0))), Transform::default())).id();
    frames::<8>(&mut host, entity);
    for bad in [1e9, f32::NAN] {
        host.app.world_mut().get_mut::<Transform>(entity).unwrap().translation.x = bad;
        assert_eq!(frames::<4>(&mut host, entity)[3], 32.0);
    }
}

#[test]
fn a_sleeping_body_leaves_its_components_unchanged() {
    let mut host = host();
    let entity = host.app.world_mut().spawn((RigidBody::new(block(q!(1, 0)).asleep(true)), Transform::default())).id();
    assert_eq!(frames::<8>(&mut host, entity)[7], 32.0);
    let stamps = |host: &Bevy| {
        let entity = host.app.world().entity(entity);
        let state = entity.get_change_ticks::<samestep_bevy::BodyState>();
        [state, entity.get_change_ticks::<Transform>(), entity.get_change_ticks::<RigidBody>()]
            .map(|it| it.unwrap().changed)
    };
    let before = stamps(&host);
    frames::<8>(&mut host, entity);
    assert_eq!(stamps(&host), before);
}

#[test]
fn an_observer_may_disable_edit_and_request() {
    let mut host = host();
    let (thrown, target) = (host.spawn(block(q!(0, 0)).velocity(q!(8, 0))), host.spawn(block(q!(2, 0))));
    host.app.world_mut().entity_mut(thrown).observe(
        |hit: On<Collided>, mut bodies: Query<&mut RigidBody>, mut commands: Commands| {
            let other = hit.other.unwrap();
            bodies.get_mut(other).unwrap().set_user_data(9);
            commands.entity(other).request(Request::Velocity(q!(0, 3)));
            commands.entity(hit.entity).insert(Disabled);
        },
    );
    (0..16).for_each(|_| drop(host.step()));
    assert_eq!(host.state(target).unwrap().velocity(), q!(0, 3));
    assert_eq!(host.with_world(|world| world.bodies().map(|body| body.user_data()).collect::<Vec<_>>()), [9]);
}
