//! Everything that can change the future, and the indexes that follow from it.
//!
//! A contact or joint is awake while one of its bodies is, and for one more tick when a contact is about to end.

pub(crate) mod body;
pub(crate) mod contact;
pub(crate) mod digest;
mod edits;
pub(crate) mod health;
pub(crate) mod joint;
pub(crate) mod map;
pub(crate) mod model;
pub(crate) mod proxy;
pub(crate) mod rest;
pub(crate) mod rig;
mod seams;
pub(crate) mod store;
pub(crate) mod unit;

use crate::{BodyId, JointId, Party, RULES_REVISION, Settings, geom::Tree, lanes::Workers};
use alloc::{collections::BTreeMap, sync::Arc};
pub use body::Body;
use contact::{Contact, ContactKey};
use digest::{digest, pack};
pub use joint::Joint;
use map::SharedMap;
use proxy::Placed;
use store::Store;

/// A body that was despawned since the last tick, kept for its end events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Departure {
    /// The first body with this id to go: no later one has had a tick to touch anything.
    pub party: Party,
    /// How many went.
    pub count: u32,
}

#[derive(Default)]
pub(crate) struct State {
    pub tick: u64,
    pub settings: Settings,
    /// The last id that the world allocated.
    pub last_id: u32,
    pub bodies: Store<Body>,
    pub joints: Store<Joint>,
    pub contacts: Store<Contact>,
    /// Pairs of bodies that never meet, each in both orders. Change it with `set_excluded`.
    pub excluded: SharedMap<[BodyId; 2], ()>,
    excluded_sum: u64,
    pub departed: BTreeMap<BodyId, Departure>,
    /// Limits met by calls since the last tick. It only feeds a counter, so it is neither hashed nor stored.
    pub saturations: u32,
    pub index: Index,
}

/// Derived from the state, and shared between saves like it.
#[derive(Clone, Default)]
pub(crate) struct Index {
    /// The enabled colliders of static bodies and of sleeping kinematic ones.
    pub fixed: Tree<Arc<Placed>>,
    /// The enabled colliders of sleeping bodies, kinematic ones included.
    pub sleepers: Tree<Arc<Placed>>,
    /// Every joint, under each of its bodies.
    pub joints: SharedMap<(BodyId, JointId), ()>,
    /// The reversed key of each resting contact.
    pub contacts: SharedMap<ContactKey, ()>,
    pub mortals: health::Mortals,
    /// At least the raw reach of every body that can move.
    pub longest_reach: u32,
}

impl State {
    pub fn copy_from(&mut self, other: &Self) {
        let Self {
            tick,
            settings,
            last_id,
            bodies,
            joints,
            contacts,
            excluded,
            excluded_sum,
            departed,
            saturations,
            index,
        } = other;
        (self.tick, self.settings, self.last_id) = (*tick, *settings, *last_id);
        self.bodies.copy_from(bodies);
        self.joints.copy_from(joints);
        self.contacts.copy_from(contacts);
        (self.excluded, self.excluded_sum) = (excluded.clone(), *excluded_sum);
        self.departed.clone_from(departed);
        (self.saturations, self.index) = (*saturations, index.clone());
    }

    pub fn hash(&self) -> u64 {
        let Settings { gravity, sleep, arcade_iterations } = self.settings;
        let departed =
            self.departed.values().fold(0_u64, |sum, &Departure { party: Party { handle, user_data }, count }| {
                let words = [
                    pack([handle.id.0 as i32, handle.born as i32]),
                    pack([handle.reuse as i32, count as i32]),
                    user_data,
                ];
                sum.wrapping_add(digest(words))
            });
        let ([a, b], [c, d], [e, f]) = (self.bodies.digests(), self.joints.digests(), self.contacts.digests());
        let small = [
            pack([RULES_REVISION as i32, self.last_id as i32]),
            pack(gravity.raw()),
            pack([sleep.into(), arcade_iterations.into()]),
        ];
        digest([self.tick, small[0], small[1], small[2], a, b, c, d, e, f, self.excluded_sum, departed])
    }

    pub fn settle(&mut self, workers: Workers) {
        self.bodies.settle(workers);
        self.joints.settle(workers);
        self.contacts.settle(workers);
    }

    pub fn set_excluded(&mut self, a: BodyId, b: BodyId, excluded: bool) {
        if self.is_excluded(a, b) == excluded {
            return;
        }
        for pair in [[a, b], [b, a]] {
            let digest = digest([pack(pair.map(|id| id.0 as i32))]);
            let _ = if excluded { self.excluded.insert(pair, ()) } else { self.excluded.remove(&pair) };
            self.excluded_sum = self.excluded_sum.wrapping_add(if excluded { digest } else { digest.wrapping_neg() });
        }
    }

    #[inline]
    pub fn is_excluded(&self, a: BodyId, b: BodyId) -> bool {
        !self.excluded.is_empty() && self.excluded.get(&[a, b]).is_some()
    }

    /// The joints of one body, in id order.
    pub fn joints_of(&self, body: BodyId) -> impl Iterator<Item = JointId> {
        let first = JointId { a: BodyId(0), b: BodyId(0), index: 0 };
        self.index
            .joints
            .iter_from((body, first))
            .map_while(move |&((owner, joint), ())| (owner == body).then_some(joint))
    }

    /// The joints between two bodies, in id order.
    pub fn joints_between(&self, a: BodyId, b: BodyId) -> impl Iterator<Item = JointId> {
        let first = JointId::new(a, b, 0);
        let entries = self.index.joints.iter_from((first.a, first));
        entries.map_while(move |&((owner, joint), ())| {
            ((owner, joint.a, joint.b) == (first.a, first.a, first.b)).then_some(joint)
        })
    }

    /// Whether a joint or an exclusion keeps two bodies' solid colliders from meeting.
    pub fn keeps_apart(&self, a: BodyId, b: BodyId) -> bool {
        self.is_excluded(a, b)
            || self.joints_between(a, b).any(|id| self.joints.get(id).is_some_and(|joint| !joint.def().collide))
    }

    /// Adds a body whose id is free. A resting one's colliders must enter the trees too.
    #[inline]
    pub fn insert_body(&mut self, body: Body) {
        self.index.longest_reach = self.index.longest_reach.max(body.model.reach);
        let awake = !body.motion.resting;
        self.bodies.insert(body, awake);
    }

    pub fn insert_joint(&mut self, joint: Joint, awake: bool) {
        for body in [joint.id.a, joint.id.b] {
            self.index.joints.insert((body, joint.id), ());
        }
        self.joints.insert(joint, awake);
    }

    pub fn remove_joint(&mut self, id: JointId) -> Option<Joint> {
        for body in [id.a, id.b] {
            self.index.joints.remove(&(body, id));
        }
        self.joints.remove(id)
    }

    pub fn insert_contact(&mut self, contact: Contact, awake: bool) {
        if !awake {
            self.index.contacts.insert(contact.key.reversed(), ());
        }
        self.contacts.insert(contact, awake);
    }

    /// The resting contacts of one body.
    pub fn resting_contacts_of(&self, body: BodyId) -> impl Iterator<Item = ContactKey> {
        let first = ContactKey::new([body, BodyId(0)], [0, 0]);
        let ours = move |key: &ContactKey| key.ids()[0] == body;
        let as_b = self.index.contacts.iter_from(first).map(|entry| entry.0).take_while(ours).map(ContactKey::reversed);
        as_b.chain(self.contacts.resting().iter_from(first).map(|entry| entry.0).take_while(ours))
    }
}
