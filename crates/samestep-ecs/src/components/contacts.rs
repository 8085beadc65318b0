//! Each entity's contact buffer.

use crate::Collision;
use samestep::{BodyHandle, Touching, World};

component! {
    /// Add this to an entity, and each step fills it with its body's contacts.
    ///
    /// Unlike an event it is saved and rolled back, so a system may read it at any time in the next tick.
    #[derive(Default, PartialEq, Eq)]
    pub struct Contacts {
        collisions: Vec<Collision>,
        touching: Vec<Touching>,
        overlapping: Vec<Touching>,
    }
}

impl Contacts {
    /// What began or ended in the last step.
    pub fn collisions(&self) -> &[Collision] {
        &self.collisions
    }

    /// See [`World::contacts_of`].
    pub fn touching(&self) -> &[Touching] {
        &self.touching
    }

    /// See [`World::sensor_overlaps_of`].
    pub fn overlapping(&self) -> &[Touching] {
        &self.overlapping
    }

    pub(crate) fn refill(&mut self, world: &World, body: Option<BodyHandle>, new: impl Iterator<Item = Collision>) {
        self.collisions.clear();
        self.collisions.extend(new);
        self.touching = body.and_then(|body| world.contacts_of(body).ok()).unwrap_or_default();
        self.overlapping = body.and_then(|body| world.sensor_overlaps_of(body).ok()).unwrap_or_default();
    }
}
