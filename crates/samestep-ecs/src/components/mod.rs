//! The components, which are the same types in every ECS.

/// Declares a struct that each ECS that is enabled takes as a component, and that can be saved.
macro_rules! component {
    ($item:item) => {
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
        #[cfg_attr(feature = "flecs", derive(flecs_ecs::macros::Component))]
        $item
    };
}

mod body;
mod character;
mod contacts;
mod requests;
mod state;

pub use body::RigidBody;
pub(crate) use body::{Description, Status};
pub use character::CharacterController;
pub use contacts::Contacts;
pub use requests::{Request, Requests};
pub use state::{BodyState, Pose};
