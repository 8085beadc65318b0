//! Between [`BodyState`] and `Transform`.

use crate::RequestExt;
use bevy_ecs::prelude::*;
use bevy_math::{EulerRot, Quat, Vec2};
use bevy_transform::components::Transform;
use samestep::{Angle, Fraction, PixelScale, Position, RangeError};
use samestep_ecs::{BodyState, Pose, Request, RigidBody};

/// How bodies are drawn. The simulation does not depend on it.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Presentation {
    /// `Transform` units in a metre.
    pub scale: PixelScale,
    /// Whether to draw between the last two ticks, which is smooth but up to a tick late. On by default, unless
    /// the plugin steps in another schedule than `FixedPostUpdate`.
    pub interpolate: bool,
    /// How much of the next tick has passed.
    pub(crate) progress: Fraction,
}

impl Presentation {
    pub(crate) fn new(scale: PixelScale) -> Self {
        Self { scale, interpolate: true, progress: Fraction::ZERO }
    }

    /// Where a body is drawn in this frame.
    pub fn pose(&self, state: &BodyState) -> Pose {
        if self.interpolate { state.blend(self.progress) } else { state.pose() }
    }
}

/// What this crate last saw in an entity's `Transform`. Anything else there was written by the game.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Shown {
    translation: Vec2,
    rotation: Quat,
}

/// By bits, so that a written NaN is recognised too.
impl PartialEq for Shown {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let bits = |it: &Self| (it.translation.to_array().map(f32::to_bits), it.rotation.to_array().map(f32::to_bits));
        bits(self) == bits(other)
    }
}

impl Shown {
    fn of(transform: &Transform) -> Self {
        Self { translation: transform.translation.truncate(), rotation: transform.rotation }
    }

    /// Leaves z and the scale alone. What the game wrote stays until the next tick has taken it.
    #[inline]
    fn draw(&mut self, transform: &mut Mut<Transform>, pose: Pose, scale: PixelScale) {
        let translation = Vec2::from(pose.position.to_pixels_f32(scale));
        let drawn = Self { translation, rotation: Quat::from_rotation_z(pose.angle.to_radians_f32()) };
        if Self::of(transform) == *self && drawn != *self {
            *self = drawn;
            (transform.translation, transform.rotation) = (translation.extend(transform.translation.z), drawn.rotation);
        }
    }

    /// `pose` with the parts that differ in `written`. The others never pass through a float.
    fn amend(self, written: Self, pose: Pose, scale: PixelScale) -> Result<Pose, RangeError> {
        let Pose { mut position, mut angle } = pose;
        let wanted = Position::from_pixels_f32(written.translation.to_array(), scale)?;
        if written.translation.x != self.translation.x {
            position = position.with_x(wanted.x());
        }
        if written.translation.y != self.translation.y {
            position = position.with_y(wanted.y());
        }
        if written.rotation != self.rotation {
            angle = Angle::from_radians_f32(written.rotation.to_euler(EulerRot::ZYX).0)?;
        }
        Ok(Pose { position, angle })
    }
}

fn start(body: &RigidBody) -> Pose {
    Pose { position: body.def().position, angle: body.def().angle }
}

type Written<'a> = (Entity, &'a Transform, &'a mut Shown, &'a mut RigidBody, Option<Mut<'a, BodyState>>);

/// A written `Transform` places a new body, and teleports one that exists.
pub(crate) fn teleport_written(
    mut commands: Commands,
    presentation: Res<Presentation>,
    mut bodies: Query<Written, Changed<Transform>>,
) {
    for (entity, transform, mut shown, mut body, state) in &mut bodies {
        let written = Shown::of(transform);
        if written == *shown {
            continue;
        }
        let state = state.filter(|state| Some(state.handle()) == body.handle());
        let now = state.as_ref().map_or(start(&body), |it| it.pose());
        match shown.amend(written, now, presentation.scale) {
            Ok(pose) if state.is_some() => {
                commands.entity(entity).request(Request::Teleport(pose.position, pose.angle));
            }
            Ok(pose) => *body = body.placed(pose.position, pose.angle),
            Err(error) => log::error!("the Transform of entity {entity} cannot place its body: {error}"),
        }
        *shown = written;
        state.into_iter().for_each(|mut state| state.set_changed());
    }
}

/// Floats that are not rolled back must not reach a networked simulation.
#[cfg(feature = "ggrs")]
pub(crate) fn refuse_written(mut bodies: Query<(Entity, &Transform, &mut Shown, &mut BodyState), Changed<Transform>>) {
    for (entity, transform, mut shown, mut state) in &mut bodies {
        if shown.set_if_neq(Shown::of(transform)) {
            log::error!("under rollback a Transform cannot move the body of entity {entity}: use Request::Teleport");
            state.set_changed();
        }
    }
}

/// Does not touch what is still. A body that awaits its first tick is drawn where it will start.
pub(crate) fn show(
    presentation: Res<Presentation>,
    mut bodies: Query<(Ref<BodyState>, &mut Transform, &mut Shown)>,
    mut awaited: Query<(&RigidBody, &mut Transform, &mut Shown), Without<BodyState>>,
    mut last: Local<Option<(PixelScale, bool)>>,
) {
    let Presentation { scale, interpolate, .. } = *presentation;
    let redraw = last.replace((scale, interpolate)) != Some((scale, interpolate));
    bodies.iter_mut().for_each(|(state, mut transform, mut shown)| {
        if redraw || state.is_changed() || transform.is_changed() || state.previous() != state.pose() {
            shown.draw(&mut transform, presentation.pose(&state), scale);
        }
    });
    for (body, mut transform, mut shown) in &mut awaited {
        shown.draw(&mut transform, start(body), scale);
    }
}
