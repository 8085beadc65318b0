//! The engine's debug drawing, as gizmos.

use crate::{BodyState, Physics, PhysicsSystems, Presentation};
use bevy_app::prelude::*;
use bevy_color::{Color, ColorToPacked, Srgba};
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_reflect::Reflect;
use samestep::draw::{Layers, Mark};
use samestep::{GeometryPoint, Length, Transform};

/// The length of an arrow, in metres.
const ARROW: Length = samestep::q!(0.25);

/// Outlines every body and joint. Add it beside either physics plugin, in an app that has Bevy's `GizmoPlugin`.
#[derive(Default)]
pub struct PhysicsGizmosPlugin {
    /// What to draw at first.
    pub layers: Layers,
}

/// The gizmo group. `GizmoConfigStore::config_mut::<PhysicsGizmos>()` turns it off, or changes what it draws.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct PhysicsGizmos {
    /// What to draw.
    #[reflect(ignore, clone)]
    pub layers: Layers,
}

impl Plugin for PhysicsGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.insert_gizmo_config(PhysicsGizmos { layers: self.layers }, GizmoConfig::default())
            .add_systems(PostUpdate, draw.after(PhysicsSystems::Show));
    }
}

/// Shapes are drawn where their sprites are, between two ticks. The other layers show the last tick.
fn draw(
    mut gizmos: Gizmos<PhysicsGizmos>,
    physics: Res<Physics>,
    presentation: Res<Presentation>,
    states: Query<&BodyState>,
) {
    if !gizmos.config.enabled {
        return;
    }
    let layers = gizmos.config_ext.layers;
    let pixel = |point: GeometryPoint| point.to_pixels_f32(presentation.scale).into();
    let mut outline = |mark: Mark| {
        let colour = Color::from(Srgba::from_u8_array_no_alpha(mark.colour()));
        mark.figure.lines(ARROW, |from, to| gizmos.line_2d(pixel(from), pixel(to), colour));
    };
    for body in physics.world().bodies().filter(|_| layers.shapes) {
        let state = physics.entity(body.handle()).and_then(|entity| states.get(entity).ok());
        let pose = state.map_or(body.into(), |state| presentation.pose(state));
        body.draw(&Transform::new(pose.position, pose.angle), &mut outline);
    }
    physics.world().draw(Layers { shapes: false, ..layers }, outline);
}
