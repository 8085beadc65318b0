//! Each body's contacts in the last tick, worked out only when a game asks.

use super::World;
use crate::{
    Body, BodyId, BodyKey, BodyKind, Collider, Distance, Party, UnitVec2,
    geom::{Hull, Manifold, manifold::separation, seam},
    round,
    state::{
        contact::{Contact, Touch},
        proxy::Proxy,
    },
    tick::damage_taken,
};
use alloc::vec::Vec;

/// A contact, as one of its bodies sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyContact {
    /// The body whose contact this is.
    pub body: BodyId,
    /// What it touched: `None` for a static body.
    pub other: Option<Party>,
    /// The indices of its own collider and the other's.
    pub colliders: [u32; 2],
    /// The way out: from the other body to this one.
    pub normal: UnitVec2,
    /// How far they overlap now. Negative if they have parted since they touched.
    pub penetration: Distance,
    /// What the contact takes from this body's health in a tick.
    pub damage: u32,
    /// Whether one of the colliders is a sensor.
    pub sensor: bool,
}

/// The contacts of every body, in one list. Keep it, and [refill](World::fill_contacts) it after each step.
#[derive(Clone, Debug, Default)]
pub struct ContactBuffers {
    contacts: Vec<BodyContact>,
    /// The body and the place of each contact in `unsorted`.
    order: Vec<(BodyId, usize)>,
    unsorted: Vec<BodyContact>,
}

impl ContactBuffers {
    /// The contacts of the body with that id, in order of the other's id. A static body has none.
    pub fn of(&self, body: impl BodyKey) -> &[BodyContact] {
        let rest = &self.contacts[self.contacts.partition_point(|contact| contact.body < body.body_id())..];
        &rest[..rest.iter().take_while(|contact| contact.body == body.body_id()).count()]
    }

    /// The contacts of each body that has any, in id order.
    pub fn iter(&self) -> impl Iterator<Item = &[BodyContact]> {
        self.contacts.chunk_by(|a, b| a.body == b.body)
    }
}

impl World {
    /// Replaces what `buffers` holds with the contacts of the last step, measured where the bodies are now.
    ///
    /// Bodies that it [destroyed](Self::destroyed) are included. Contacts with no awake body are not.
    pub fn fill_contacts(&self, buffers: &mut ContactBuffers) {
        let ContactBuffers { contacts, order, unsorted } = buffers;
        unsorted.clear();
        for contact in self.state.contacts.iter_awake() {
            unsorted.extend(self.both_sides(contact).into_iter().flatten().flatten());
        }
        order.clear();
        order.extend(unsorted.iter().map(|contact| contact.body).zip(0..));
        order.sort_unstable();
        contacts.clear();
        contacts.extend(order.iter().map(|&(_, place)| unsorted[place]));
    }

    /// The body that had this id in the last step, unless the game has despawned it.
    fn stepped_body(&self, id: BodyId) -> Option<&Body> {
        if self.state.departed.contains_key(&id) {
            return self.destroyed().get(self.destroyed().binary_search_by_key(&id, Body::id).ok()?);
        }
        self.body(id)
    }

    fn both_sides(&self, contact: &Contact) -> Option<[Option<BodyContact>; 2]> {
        let (ids, indices) = (contact.key.ids(), contact.key.indices());
        let bodies = [self.stepped_body(ids[0])?, self.stepped_body(ids[1])?];
        let colliders = [bodies[0].collider(indices[0])?, bodies[1].collider(indices[1])?];
        let (sensor, damage) = (contact.touch != Touch::Solid, damage_taken(contact, bodies));
        let hulls = [0, 1].map(|side| Hull::new(&colliders[side].shape, &bodies[side].transform()));
        let (normal, gap) = self.measure_contact(contact, bodies, colliders, &hulls)?;
        let moving = |side: usize| (bodies[side].kind() != BodyKind::Static).then_some(bodies[side].party());
        Some([0, 1].map(|side| {
            moving(side).map(|_| BodyContact {
                body: ids[side],
                other: moving(1 - side),
                colliders: [indices[side], indices[1 - side]],
                normal: UnitVec2::from_raw(normal.map(|k| if side == 0 { -k } else { k })),
                penetration: Distance::from_raw(round::saturate(-gap)),
                damage: damage[side],
                sensor,
            })
        }))
    }

    /// The normal from the first body to the second and the raw gap, as they stand now. `None` if a seam hides it.
    pub(crate) fn measure_contact(
        &self,
        contact: &Contact,
        bodies: [&Body; 2],
        colliders: [&Collider; 2],
        hulls: &[Hull; 2],
    ) -> Option<([i32; 2], i64)> {
        let level = (0..2).find(|&side| contact.touch == Touch::Solid && bodies[side].kind() == BodyKind::Static);
        let on_level = level.and_then(|side| {
            let proxy = |side: usize| Proxy::of(bodies[side], contact.key.indices()[side], colliders[side]);
            let solid = (bodies[side], colliders[side], &hulls[side]);
            let outward = self.level_contact(solid, [proxy(side), proxy(1 - side)], &hulls[1 - side])?;
            Some(if side == 0 { outward } else { outward.flipped() })
        });
        match on_level {
            Some(manifold) => (!manifold.is_empty()).then(|| (manifold.normal, manifold.gap().into())),
            None => Some(separation(hulls[0].view(), hulls[1].view())),
        }
    }

    /// The contact of a hull with the exposed side of a static collider, which a seam or a one-way rule may decide.
    /// It is empty if no such side is near, and `None` if the two have parted.
    fn level_contact(
        &self,
        (body, collider, solid): (&Body, &Collider, &Hull),
        [ours, moving]: [Proxy; 2],
        hull: &Hull,
    ) -> Option<Manifold> {
        let (solid, hull) = (solid.view(), hull.view());
        let plain = Some(Manifold::between(solid, hull)).filter(|manifold| !manifold.is_empty())?;
        let outward = self.state.exposed_contact(plain, (&ours, solid), (&moving, hull));
        let one_way = collider.one_way.filter(|_| !outward.is_empty());
        let direction = one_way.map(|direction| body.angle().rotation().rotate_raw(direction.raw()));
        Some(direction.map_or(outward, |direction| seam::from_one_way(outward, solid, direction, hull)))
    }
}
