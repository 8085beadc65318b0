//! What a character does to dynamic bodies.

use super::{Character, Surface};
use crate::{Body, ForceMagnitude, LinearVelocity, Result, World, round};

/// The force that brings the touched point of a dynamic body up to the character's speed in one tick.
fn force_to_keep_up(body: &Body, touch: Surface, velocity: LinearVelocity) -> Option<ForceMagnitude> {
    let closing = (body.velocity_at(touch.point) - velocity).along(touch.normal).raw().max(0);
    let mut force = (i128::from(body.mass()?.raw()) * i128::from(closing)) >> 8;
    if body.model.turns() {
        // Off its centre a body turns away, and so seems lighter.
        let ([x, y], [nx, ny]) = (body.lever_to(touch.point).map(i128::from), touch.normal.raw().map(i128::from));
        let (arm, gyration) = (round::shift_wide(x * ny - y * nx, 30), i128::from(body.model.gyration_squared));
        force = force * gyration / (gyration + arm * arm);
    }
    Some(ForceMagnitude::from_raw(force as i64))
}

/// Pushes what the character ran into at `velocity`, and presses on what it stands on.
pub fn push_bodies(character: &Character, world: &mut World, velocity: LinearVelocity) -> Result<()> {
    for touch in [character.wall(), character.ceiling()].into_iter().flatten() {
        if let Some(force) = force_to_keep_up(world.try_body(touch.body)?, touch, velocity) {
            world.apply_force_at(touch.body, -touch.normal * force.min(character.push_force), touch.point)?;
        }
    }
    match character.ground().filter(|_| character.weight != ForceMagnitude::ZERO) {
        Some(ground) => world.apply_force_at(ground.body, -character.upwards() * character.weight, ground.point),
        None => Ok(()),
    }
}
