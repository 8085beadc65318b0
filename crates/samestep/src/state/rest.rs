//! Moving bodies between the awake list and the resting map, with their contacts, joints and places in the trees.

use super::{Body, Index, State, contact::Touch, proxy::Placed};
use crate::{Aabb, BodyId, BodyKind, Collider, geom::Tree};
use alloc::{sync::Arc, vec::Vec};

type Entries = Vec<(Aabb, Arc<Placed>)>;

fn remove_from(tree: &mut Tree<Arc<Placed>>, mut gone: Entries) {
    if gone.len() > tree.len() / 4 + 8 {
        gone.sort_unstable_by_key(|entry| entry.1.proxy.key());
        return tree.rebuild(Vec::new(), |placed| {
            gone.binary_search_by_key(&placed.proxy.key(), |entry| entry.1.proxy.key()).is_err()
        });
    }
    for (bounds, gone) in gone {
        tree.remove(bounds, |placed| placed.proxy.key() == gone.proxy.key());
    }
}

/// Colliders of resting bodies that enter or leave the trees together, which costs less than one by one.
#[derive(Default)]
pub struct TreeEdit {
    fixed: Entries,
    sleepers: Entries,
}

impl TreeEdit {
    /// Takes in a body's colliders with those indices, or all of them.
    pub fn with(mut self, body: &Body, only: Option<&[u32]>) -> Self {
        self.include(body, only);
        self
    }

    pub fn include(&mut self, body: &Body, only: Option<&[u32]>) {
        let (transform, enabled) = (body.transform(), body.properties().enabled);
        let mut add = |index: u32, collider: &Collider| {
            if !(enabled && collider.enabled) {
                return;
            }
            let entry = Placed::new(body, &transform, index, collider);
            match body.kind() {
                BodyKind::Static => self.fixed.push(entry),
                BodyKind::Dynamic => self.sleepers.push(entry),
                BodyKind::Kinematic => {
                    self.fixed.push(entry.clone());
                    self.sleepers.push(entry);
                }
            }
        };
        match only {
            Some(indices) => indices.iter().for_each(|&i| body.collider(i).into_iter().for_each(|it| add(i, it))),
            None => body.model.colliders.for_each(add),
        }
    }

    pub fn add_to(self, index: &mut Index) {
        index.fixed.extend(self.fixed);
        index.sleepers.extend(self.sleepers);
    }

    pub fn remove_from(self, index: &mut Index) {
        remove_from(&mut index.fixed, self.fixed);
        remove_from(&mut index.sleepers, self.sleepers);
    }

    /// The sleeping bodies whose boxes overlap these colliders'.
    pub fn neighbours(&self, index: &Index) -> Vec<BodyId> {
        let mut found = Vec::new();
        for (bounds, _) in self.fixed.iter().chain(&self.sleepers) {
            index.sleepers.overlapping(*bounds, |_, placed| found.push(placed.proxy.body));
        }
        found
    }
}

impl State {
    /// Wakes the sleepers among `ids`, and the dynamic bodies that touch them or are joined to them, and so on.
    pub fn wake(&mut self, mut ids: Vec<BodyId>) {
        let mut edit = TreeEdit::default();
        while let Some(id) = ids.pop() {
            if !self.bodies.resting().get(&id).is_some_and(Body::is_asleep) {
                continue;
            }
            let Some(mut body) = self.bodies.remove_resting(id) else { continue };
            edit.include(&body, None);
            (body.motion.resting, body.motion.still) = (false, 0);
            self.bodies.insert(body, true);
            self.wake_links(id, &mut ids);
        }
        edit.remove_from(&mut self.index);
    }

    /// Makes a body's contacts and joints awake, and appends the sleeping dynamic bodies that they hold it to.
    pub fn wake_links(&mut self, id: BodyId, held: &mut Vec<BodyId>) {
        let mut hold = |state: &Self, ends: [BodyId; 2]| {
            let other = if ends[0] == id { ends[1] } else { ends[0] };
            held.extend(
                state.bodies.resting().get(&other).filter(|body| body.kind() == BodyKind::Dynamic).map(Body::id),
            );
        };
        for key in self.resting_contacts_of(id).collect::<Vec<_>>() {
            self.index.contacts.remove(&key.reversed());
            let Some(contact) = self.contacts.remove_resting(key) else { continue };
            self.contacts.insert(contact, true);
            if contact.touch == Touch::Solid {
                hold(self, key.ids());
            }
        }
        for joint in self.joints_of(id).collect::<Vec<_>>() {
            self.joints.wake(joint);
            hold(self, [joint.a, joint.b]);
        }
    }

    /// Wakes the sleepers near colliders that appear, leave or change. Those that were themselves spawned since the
    /// last tick sleep on when `appearing`, so that the order of a level's bodies does not matter.
    pub fn wake_near(&mut self, colliders: &TreeEdit, appearing: bool) {
        let mut near = colliders.neighbours(&self.index);
        near.retain(|&id| !(appearing && self.is_new(id)));
        self.wake(near);
    }

    /// Whether a body was spawned since the last tick.
    pub fn is_new(&self, id: BodyId) -> bool {
        self.bodies.get(id).is_some_and(|body| body.handle().born == self.tick as u32)
    }
}
