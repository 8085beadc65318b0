//! The description of a body.

use crate::shared::Shared;
use samestep::{Angle, BodyDef, BodyHandle, BodyId, Collider, JointDef, Position, Properties};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Description {
    pub def: BodyDef,
    pub joints: BTreeMap<u32, JointDef>,
}

/// Whether the engine has seen the description as it is now. It is kept here, and not by the ECS's change detection,
/// so that it is rolled back with the description.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Pending,
    Applied,
    Refused,
}

/// Where the link last found this body in its roster. A wrong value only costs a search.
#[derive(Debug, Default)]
pub struct Hint(AtomicU32);

impl Hint {
    #[inline]
    pub fn get(&self) -> usize {
        self.0.load(Relaxed) as usize
    }

    #[inline]
    pub fn set(&self, place: usize) {
        self.0.store(place as u32, Relaxed);
    }
}

impl Clone for Hint {
    fn clone(&self) -> Self {
        Self(AtomicU32::new(self.0.load(Relaxed)))
    }
}

component! {
    /// Gives its entity a body at the next step. Removing it, or despawning or disabling the entity, destroys the body.
    ///
    /// Editing it updates the body. Replacing it with a new one makes a new body. The pose, velocity and health in its
    /// [`BodyDef`] are only where the body starts, so they cannot be edited: make a [`Request`](crate::Request).
    ///
    /// Without an [id](BodyDef::id), it gets the world's next free one. The bodies that are new in a tick take their
    /// ids in an order that depends only on their descriptions, so every peer and every rollback gives the same.
    #[derive(Default)]
    pub struct RigidBody {
        pub(crate) description: Shared<Description>,
        pub(crate) handle: Option<BodyHandle>,
        pub(crate) status: Status,
        #[serde(skip)]
        pub(crate) hint: Hint,
    }
}

impl From<BodyDef> for RigidBody {
    fn from(def: BodyDef) -> Self {
        Self::new(def)
    }
}

impl RigidBody {
    /// Stands for this body in its own joints, before it has an id.
    pub const THIS: BodyId = BodyId(u32::MAX);

    /// Describes a body.
    pub fn new(def: BodyDef) -> Self {
        Self::describing(Description { def, joints: BTreeMap::new() })
    }

    fn describing(description: Description) -> Self {
        Self { description: Shared::new(description), handle: None, status: Status::Pending, hint: Hint::default() }
    }

    /// Adds a joint, under the key after the highest. Name this body in it by [`THIS`](Self::THIS).
    #[must_use]
    pub fn joint(mut self, joint: JointDef) -> Self {
        let joints = self.joints_mut();
        joints.insert(joints.last_key_value().map_or(0, |(key, _)| key + 1), joint);
        self
    }

    /// The description of another body like this one, which starts at that pose.
    #[must_use]
    pub fn placed(&self, position: Position, angle: Angle) -> Self {
        Self::describing(Description {
            def: self.def().clone().at(position).angle(angle),
            joints: self.joints().clone(),
        })
    }

    /// Its body, from the step that makes it.
    pub fn handle(&self) -> Option<BodyHandle> {
        self.handle
    }

    /// Whether the engine refused the description, or part of it. It is tried again when it is edited.
    pub fn is_refused(&self) -> bool {
        self.status == Status::Refused
    }

    /// How it started, with the edits since.
    pub fn def(&self) -> &BodyDef {
        &self.description.def
    }

    /// The joints that it asks for, by keys of the game's choosing.
    pub fn joints(&self) -> &BTreeMap<u32, JointDef> {
        &self.description.joints
    }

    fn edit(&mut self) -> &mut Description {
        self.status = Status::Pending;
        self.description.edit()
    }

    /// Edits its kind, damping, gravity and so on.
    pub fn properties_mut(&mut self) -> &mut Properties {
        &mut self.edit().def.properties
    }

    /// Edits its colliders: their shapes, materials, layers and so on.
    pub fn colliders_mut(&mut self) -> &mut Vec<Collider> {
        &mut self.edit().def.colliders
    }

    /// Edits its joints. One that broke, or lost its other body, stays gone until its definition changes.
    pub fn joints_mut(&mut self) -> &mut BTreeMap<u32, JointDef> {
        &mut self.edit().joints
    }

    /// Sets the game's own value.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.edit().def.user_data = user_data;
    }
}
