//! Links a samestep [`World`](samestep::World) to an ECS, and a game to ggrs.
//!
//! The game owns the description of each body, a [`RigidBody`]. The engine owns the simulation. Once a tick,
//! [`Link::step`] applies the descriptions and the [`Requests`], steps the world, and writes each [`BodyState`] that
//! may have changed. No result depends on entity ids or on the order in which the ECS lists its entities.
//!
//! | feature | adds |
//! | --- | --- |
//! | `hecs` | the module `hecs` |
//! | `flecs` | the module `flecs` |
//! | `ggrs` | the module `ggrs`: rollback and lockstep for any `samestep_replay::Game` |
//!
//! For Bevy use `samestep-bevy`. For any other ECS implement [`Ecs`].
#![deny(clippy::disallowed_types, clippy::float_arithmetic)]

mod clock;
mod components;
mod ecs;
#[cfg(feature = "flecs")]
pub mod flecs;
#[cfg(feature = "ggrs")]
pub mod ggrs;
#[cfg(feature = "hecs")]
pub mod hecs;
mod link;
mod notice;
mod shared;

pub use clock::Clock;
pub use components::{BodyState, CharacterController, Contacts, Pose, Request, Requests, RigidBody};
pub use ecs::Ecs;
pub use link::Link;
pub use notice::{Collision, Notice, Refusal};
