mod bevy;
mod flecs;
mod hecs;

pub use self::{bevy::Bevy, flecs::Flecs, hecs::Hecs};

#[derive(bevy_ecs::component::Component, flecs_ecs::macros::Component)]
struct Unrelated;
