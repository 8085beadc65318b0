//! Names for bodies and joints that are the same on every peer.

use core::fmt;
use serde::{Deserialize, Serialize};

/// A body's stable id. Results follow ids, never the order of creation. Ids may be as sparse as you like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BodyId(pub u32);

impl From<u32> for BodyId {
    fn from(id: u32) -> Self {
        Self(id)
    }
}

impl fmt::Display for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One body's life. Unlike its [`BodyId`], it never comes to mean a later body. It survives saving and rollback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyHandle {
    pub(crate) id: BodyId,
    /// The low bits of the tick of its spawn.
    pub(crate) born: u32,
    /// How many bodies with this id were despawned in that tick before it.
    pub(crate) reuse: u32,
}

impl BodyHandle {
    /// The body's id.
    pub fn id(self) -> BodyId {
        self.id
    }
}

/// A [`BodyHandle`], or a [`BodyId`] for whichever body has that id now.
pub trait BodyKey: Copy {
    /// The id to look up.
    fn body_id(self) -> BodyId;

    /// Whether it means this body, which has its id.
    fn means(self, body: BodyHandle) -> bool;
}

impl BodyKey for BodyId {
    fn body_id(self) -> BodyId {
        self
    }

    fn means(self, _: BodyHandle) -> bool {
        true
    }
}

impl BodyKey for BodyHandle {
    fn body_id(self) -> BodyId {
        self.id
    }

    fn means(self, body: BodyHandle) -> bool {
        self == body
    }
}

/// Names a joint by its bodies, so that it does not depend on when other joints were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId {
    /// The lower of the two ids.
    pub a: BodyId,
    /// The higher.
    pub b: BodyId,
    /// The lowest number that no joint between the two had when it was made.
    pub index: u32,
}

impl JointId {
    /// The id of a joint between two bodies, given in either order.
    pub fn new(a: impl BodyKey, b: impl BodyKey, index: u32) -> Self {
        let (a, b) = (a.body_id(), b.body_id());
        Self { a: a.min(b), b: a.max(b), index }
    }
}

impl fmt::Display for JointId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "joint {} between bodies {} and {}", self.index, self.a, self.b)
    }
}
