//! The plugin for a game that Bevy's own clock drives.

use crate::{
    Physics, Presentation, RigidBody,
    step::step,
    transform::{Shown, show, teleport_written},
};
use bevy_app::prelude::*;
use bevy_ecs::{intern::Interned, prelude::*, schedule::ScheduleLabel};
use bevy_time::{Fixed, Time};
use bevy_transform::TransformSystems;
use samestep::{Fraction, PixelScale};
use samestep_ecs::Clock;

/// Where this crate's systems run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PhysicsSystems {
    /// One tick, with its events. Make requests before it, and read states after it.
    Step,
    /// Writes each body's `Transform`, in `PostUpdate`. Move a following camera after it.
    Show,
}

/// Steps the physics in `FixedPostUpdate`, whose rate is 64 Hz by default, and keeps each body's `Transform` up to date.
pub struct PhysicsPlugin {
    scale: PixelScale,
    schedule: Interned<dyn ScheduleLabel>,
}

impl PhysicsPlugin {
    /// `scale` is the number of `Transform` units in a metre.
    pub fn new(scale: PixelScale) -> Self {
        Self { scale, schedule: FixedPostUpdate.intern() }
    }

    /// Steps once each time that `schedule` runs, for netcode that drives the ticks itself.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }
}

impl Plugin for PhysicsPlugin {
    fn build(&self, app: &mut App) {
        add_common(app, self.scale);
        app.add_systems(self.schedule, (teleport_written, step).chain().in_set(PhysicsSystems::Step));
        if self.schedule == FixedPostUpdate.intern() {
            app.add_systems(PostUpdate, follow_fixed_time.before(show).in_set(PhysicsSystems::Show));
        } else {
            app.world_mut().resource_mut::<Presentation>().interpolate = false;
        }
    }
}

pub(crate) fn add_common(app: &mut App, scale: PixelScale) {
    app.init_resource::<Physics>()
        .insert_resource(Presentation::new(scale))
        .register_required_components::<RigidBody, Shown>()
        .configure_sets(PostUpdate, PhysicsSystems::Show.before(TransformSystems::Propagate))
        .add_systems(PostUpdate, show.in_set(PhysicsSystems::Show));
}

fn follow_fixed_time(time: Res<Time<Fixed>>, mut presentation: ResMut<Presentation>, mut warned: Local<bool>) {
    presentation.progress = Fraction::from_f32(time.overstep_fraction()).unwrap_or(Fraction::ONE);
    if time.timestep() != Clock::TICK && !std::mem::replace(&mut *warned, true) {
        log::error!("Time<Fixed> is not 64 Hz, so the physics runs too fast or too slowly");
    }
}
