//! The plugin for a game that bevy_ggrs drives.

use crate::{
    BodyState, CharacterController, Contacts, Physics, PhysicsSystems, Presentation, Requests, RigidBody,
    plugin::add_common,
    step::{Components, step},
    transform::{refuse_written, show},
};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    GgrsSchedule, LoadWorld, LoadWorldSystems, Rollback, RollbackApp, RollbackFrameCount, RollbackFrameRate,
};
use bevy_time::Time;
use samestep::{Fraction, PixelScale, TICK_RATE};
use samestep_ecs::Clock;
use std::time::Duration;

/// Steps the physics in `GgrsSchedule` at 64 Hz, and saves, restores and checksums it. Add it after `GgrsPlugin`, in
/// place of [`PhysicsPlugin`](crate::PhysicsPlugin).
///
/// Every [`RigidBody`] brings a `Rollback` marker. Order your systems before or after [`PhysicsSystems::Step`].
pub struct RollbackPhysicsPlugin {
    scale: PixelScale,
}

impl RollbackPhysicsPlugin {
    /// `scale` is the number of `Transform` units in a metre.
    pub fn new(scale: PixelScale) -> Self {
        Self { scale }
    }
}

impl Plugin for RollbackPhysicsPlugin {
    fn build(&self, app: &mut App) {
        add_common(app, self.scale);
        app.insert_resource(RollbackFrameRate(TICK_RATE as usize))
            .register_required_components::<RigidBody, Rollback>()
            .rollback_resource_with_clone::<Physics>()
            .checksum_resource::<Physics>(|physics| physics.world().hash())
            .rollback_component_with_clone::<RigidBody>()
            .rollback_component_with_copy::<BodyState>()
            .rollback_component_with_clone::<Requests>()
            .rollback_component_with_copy::<CharacterController>()
            .rollback_component_with_clone::<Contacts>()
            .add_systems(LoadWorld, relink.in_set(LoadWorldSystems::Mapping))
            .add_systems(GgrsSchedule, step.in_set(PhysicsSystems::Step))
            .add_systems(PostUpdate, (follow_frames, refuse_written).before(show).in_set(PhysicsSystems::Show));
    }
}

/// bevy_ggrs gives a new id to each entity that it brings back.
fn relink(mut physics: ResMut<Physics>, mut ecs: Components) {
    physics.relink(&mut ecs);
}

/// bevy_ggrs keeps its accumulator private, so this one follows the frames that it runs.
fn follow_frames(
    time: Res<Time>,
    frame: Res<RollbackFrameCount>,
    mut presentation: ResMut<Presentation>,
    mut last: Local<(i32, Duration)>,
) {
    let run = Clock::TICK * frame.0.abs_diff(last.0);
    let spare = (last.1 + time.delta()).saturating_sub(run).min(Clock::TICK);
    *last = (frame.0, spare);
    presentation.progress = Fraction::from_f32(spare.div_duration_f32(Clock::TICK)).unwrap_or(Fraction::ONE);
}
