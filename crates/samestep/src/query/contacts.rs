//! What one body touches.

use crate::{
    Body, BodyId, BodyKey, Distance, GeometryPoint, Result, UnitVec2, World,
    geom::{Hull, cast::touch_point, tolerance::SLOP},
    round,
    state::contact::{Contact, Touch},
};
use alloc::vec::Vec;

/// A contact or a sensor overlap, as one of its two bodies sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Touching {
    /// The other body.
    pub body: BodyId,
    /// The index of the other body's collider.
    pub collider: u32,
    /// The index of this body's collider.
    pub own_collider: u32,
    /// On the other collider's surface; the middle, where two faces meet.
    pub point: GeometryPoint,
    /// From the other body to this one: up, for the ground.
    pub normal: UnitVec2,
    /// How far they overlap now: negative if they have parted since the last step began.
    pub penetration: Distance,
}

impl World {
    /// The solid contacts of a body, in order of the other body's id and collider, then its own collider.
    ///
    /// They are those that have had a [begin event](Self::events) and no end, less any whose collider is gone.
    /// To read the contacts of every body, [`fill_contacts`](Self::fill_contacts) is faster.
    pub fn contacts_of(&self, body: impl BodyKey) -> Result<Vec<Touching>> {
        Ok(self.touching(self.try_body(body)?, |touch| touch == Touch::Solid))
    }

    /// The same for what is in a body's sensors, and the sensors that it is in.
    pub fn sensor_overlaps_of(&self, body: impl BodyKey) -> Result<Vec<Touching>> {
        Ok(self.touching(self.try_body(body)?, |touch| touch != Touch::Solid))
    }

    fn touching(&self, body: &Body, wanted: fn(Touch) -> bool) -> Vec<Touching> {
        let state = &self.state;
        let mut keys: Vec<_> = state.resting_contacts_of(body.id()).collect();
        self.indexes.contacts_of(state, body.id(), &mut keys);
        let contacts = keys.into_iter().filter_map(|key| state.contacts.get(key));
        let current =
            contacts.filter(|it| wanted(it.touch) && !it.key.ids().iter().any(|id| state.departed.contains_key(id)));
        let mut found: Vec<_> = current.filter_map(|it| self.measure(body, it)).collect();
        found.sort_unstable_by_key(|it| (it.body, it.collider, it.own_collider));
        found
    }

    fn measure(&self, body: &Body, contact: &Contact) -> Option<Touching> {
        let (ids, indices) = (contact.key.ids(), contact.key.indices());
        let part = |side: usize| {
            let body = self.body(ids[side]).filter(|body| body.properties().enabled)?;
            Some((body, body.collider(indices[side]).filter(|collider| collider.enabled)?))
        };
        let parts = [part(0)?, part(1)?];
        let hulls = parts.map(|(body, collider)| Hull::new(&collider.shape, &body.transform()));
        let (normal, gap) = self.measure_contact(contact, parts.map(|it| it.0), parts.map(|it| it.1), &hulls)?;
        let (own, other, normal) = if ids[1] == body.id() { (1, 0, normal) } else { (0, 1, normal.map(|k| -k)) };
        let point = touch_point(hulls[other].view(), hulls[own].view(), normal, body.motion.centre.raw(), SLOP);
        Some(Touching {
            body: ids[other],
            collider: indices[other],
            own_collider: indices[own],
            point: GeometryPoint::from_raw(point),
            normal: UnitVec2::from_raw(normal),
            penetration: Distance::from_raw(round::saturate(-gap)),
        })
    }
}
