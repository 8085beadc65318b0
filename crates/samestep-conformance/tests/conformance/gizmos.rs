//! Debug drawing in Bevy, read back from the buffer that its renderer is given.

use crate::{bevy::host, block};
use bevy_asset::Assets;
use bevy_gizmos::{GizmoHandles, prelude::*};
use bevy_transform::components::Transform;
use samestep::{draw::Layers, q};
use samestep_bevy::{PhysicsGizmos, PhysicsGizmosPlugin, RigidBody};
use samestep_conformance::Bevy;

/// Runs a frame, and returns the x of both ends of each line.
fn drawn(host: &mut Bevy) -> Vec<f32> {
    host.app.update();
    let (handles, assets) =
        (host.app.world().resource::<GizmoHandles>(), host.app.world().resource::<Assets<GizmoAsset>>());
    let shown = handles.handles().values().flatten().map(|handle| assets.get(handle).unwrap());
    shown.flat_map(|asset| &asset.buffer().list_positions).map(|point| point.x).collect()
}

#[test]
fn outlines_follow_the_sprite_and_the_layers_can_be_changed() {
    let mut host = host();
    host.app.init_resource::<Assets<GizmoAsset>>().add_plugins(PhysicsGizmosPlugin::default());
    let body = RigidBody::new(block(q!(0, 0)).velocity(q!(64, 0)));
    let entity = host.app.world_mut().spawn((body, Transform::default())).id();
    (0..4).for_each(|_| host.app.update());

    let mut ends = drawn(&mut host);
    ends.sort_by(f32::total_cmp);
    assert_eq!(host.app.world().get::<Transform>(entity).unwrap().translation.x, 8.0);
    assert_eq!(ends, [[-8.0; 4], [24.0; 4]].concat());

    host.app.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<PhysicsGizmos>().1.layers = Layers::ALL;
    assert_eq!(drawn(&mut host).len(), 16);
    host.app.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<PhysicsGizmos>().0.enabled = false;
    assert!(drawn(&mut host).is_empty());
}
