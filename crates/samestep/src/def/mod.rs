//! Plain descriptions of what a game asks the world to make.

/// Adds a builder method for each field. One for an optional field takes the plain value.
macro_rules! builders {
    ($($(#[$doc:meta])* $name:ident($value:ident: $type:ty) => $($field:ident).+;)*) => {$(
        $(#[$doc])*
        #[inline]
        #[must_use]
        pub fn $name(mut self, $value: $type) -> Self {
            self.$($field).+ = $value.into();
            self
        }
    )*};
}
pub(crate) use builders;

mod body;
mod collider;
mod id;
mod joint;
mod joint_parts;
mod settings;

pub use body::{BodyDef, BodyKind, Gravity, Properties, Response};
pub use collider::{Collider, Filter, Mix};
pub use id::{BodyHandle, BodyId, BodyKey, JointId};
pub use joint::{AngularMotor, JointDef, JointKind, LinearMotor, Spring};
pub(crate) use joint_parts::{Drive, Frame};
pub use settings::Settings;
