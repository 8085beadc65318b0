//! Why a call was refused. A refused call changes nothing.

use crate::{BodyId, JointId, RangeError, ShapeError, SimdLevel};

/// The result of a call that can be refused.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a call was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No body has that id, or the handle's body is gone.
    #[error("body {0} does not exist")]
    NoBody(BodyId),
    /// A body with that id exists.
    #[error("body {0} already exists")]
    IdInUse(BodyId),
    /// The body has no collider with that index.
    #[error("body {0} has no collider {1}")]
    NoCollider(BodyId, u32),
    /// No joint has that id.
    #[error("{0} does not exist")]
    NoJoint(JointId),
    /// The call is for kinematic bodies.
    #[error("body {0} is not kinematic")]
    NotKinematic(BodyId),
    /// A shape was not valid, or lay too far from its body's centre.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A number did not fit its quantity. The world never returns this: it lets `?` follow `from_int` or `from_f32`.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// A value was outside its range.
    #[error("{what} must be {allowed}")]
    Invalid {
        /// The value's name.
        what: &'static str,
        /// Its range.
        allowed: &'static str,
    },
    /// This processor lacks the vector level.
    #[error("this processor does not have {0}")]
    NoSimd(SimdLevel),
}

pub(crate) fn require(holds: bool, what: &'static str, allowed: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid { what, allowed }) }
}
