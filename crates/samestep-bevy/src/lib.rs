//! Bevy plugins for the samestep physics engine.
//!
//! Add [`PhysicsPlugin`], or with the `ggrs` feature `RollbackPhysicsPlugin`, and spawn [`RigidBody`]s. With the
//! `gizmos` feature, `PhysicsGizmosPlugin` draws them.
//!
//! ```
//! # use {bevy_app::App, bevy_time::TimePlugin, bevy_transform::prelude::Transform};
//! use samestep::{BodyDef, Shape, q};
//! use samestep_bevy::{PhysicsPlugin, RigidBody};
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, PhysicsPlugin::new(q!(32))));
//! let ball = BodyDef::dynamic().at(q!(0, 5)).collider(Shape::circle(q!(0.5))?);
//! app.world_mut().spawn((RigidBody::new(ball), Transform::default()));
//! app.update();
//! # Ok::<(), samestep::Error>(())
//! ```

mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
mod plugin;
mod requests;
#[cfg(feature = "ggrs")]
mod rollback;
mod step;
mod transform;

pub use events::{Collided, Destroyed, JointBroken, Refused};
#[cfg(feature = "gizmos")]
pub use gizmos::{PhysicsGizmos, PhysicsGizmosPlugin};
pub use plugin::{PhysicsPlugin, PhysicsSystems};
pub use requests::RequestExt;
#[cfg(feature = "ggrs")]
pub use rollback::RollbackPhysicsPlugin;
pub use samestep_ecs::{
    BodyState, CharacterController, Collision, Contacts, Pose, Refusal, Request, Requests, RigidBody,
};
pub use step::Physics;
pub use transform::Presentation;
