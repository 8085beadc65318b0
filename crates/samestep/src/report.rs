//! What a step tells the game.

use crate::{Body, BodyHandle, BodyId, BodyKey, GeometryPoint, ImpulseMagnitude, JointId, Speed, UnitVec2};
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// A body that took part in an event. It may be gone by now. Calls take it as they do its handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Party {
    /// The body.
    pub handle: BodyHandle,
    /// Its [`user_data`](crate::Body::user_data).
    pub user_data: u64,
}

impl Party {
    /// The body's id.
    pub fn id(self) -> BodyId {
        self.handle.id
    }

    fn is(self, key: impl BodyKey) -> bool {
        self.id() == key.body_id() && key.means(self.handle)
    }
}

impl BodyKey for Party {
    fn body_id(self) -> BodyId {
        self.id()
    }

    fn means(self, body: BodyHandle) -> bool {
        self.handle == body
    }
}

fn other_party([a, b]: [Party; 2], key: impl BodyKey) -> Option<Party> {
    if a.is(key) { Some(b) } else { b.is(key).then_some(a) }
}

/// What happened between two bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// They began to touch.
    ContactBegin,
    /// They no longer touch.
    ContactEnd,
    /// `b` entered a sensor of `a`.
    SensorBegin,
    /// `b` is no longer in any sensor of `a`.
    SensorEnd,
}

/// A change between two bodies, however many colliders they have. Every begin gets exactly one end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Event {
    /// The body with the lower id, or the sensor's owner.
    pub a: Party,
    /// The other body.
    pub b: Party,
    /// What happened.
    pub kind: EventKind,
}

impl Event {
    /// The other body, if `body` is one of the two.
    pub fn other(&self, body: impl BodyKey) -> Option<Party> {
        other_party([self.a, self.b], body)
    }
}

/// Two colliders met at 1 m/s or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hit {
    /// The body with the lower id.
    pub a: Party,
    /// The other body.
    pub b: Party,
    /// The indices of the colliders on `a` and `b`.
    pub colliders: [u32; 2],
    /// Where they met.
    pub point: GeometryPoint,
    /// From `a` to `b`.
    pub normal: UnitVec2,
    /// How fast they were closing.
    pub speed: Speed,
    /// The impulse along the normal, over the whole tick.
    pub impulse: ImpulseMagnitude,
}

impl Hit {
    /// The other body, if `body` is one of the two.
    pub fn other(&self, body: impl BodyKey) -> Option<Party> {
        other_party([self.a, self.b], body)
    }
}

/// The work of the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Bodies that were simulated.
    pub awake: u32,
    /// Pairs of colliders whose boxes overlapped and whose filters matched.
    pub pairs: u32,
    /// Contacts that were solved.
    pub contacts: u32,
    /// Joints that were solved.
    pub joints: u32,
    /// Bodies fast enough to be swept.
    pub swept: u32,
    /// Speeds, positions and impulses that met their limit, in the step or in the calls before it.
    pub saturations: u32,
    /// Colliders in a pile-up so dense that some of their pairs were dropped.
    pub crowded: u32,
}

/// Everything that one step reports, each list in id order.
#[derive(Default)]
pub(crate) struct Report {
    pub events: Vec<Event>,
    pub hits: Vec<Hit>,
    pub moved: Vec<BodyId>,
    pub fell_asleep: Vec<BodyId>,
    pub broken_joints: Vec<(JointId, u64)>,
    pub destroyed: Vec<Body>,
    pub counters: Counters,
}

impl Report {
    pub fn clear(&mut self) {
        self.copy_from(&Self::default());
    }

    /// Adds the bodies that are marked.
    #[inline]
    pub fn list_moved(&mut self, bodies: impl ExactSizeIterator<Item = (BodyId, bool)>) {
        let mut count = self.moved.len();
        self.moved.resize(count + bodies.len(), BodyId(0));
        let moved = &mut self.moved[..];
        for (id, marked) in bodies {
            moved[count] = id;
            count += usize::from(marked);
        }
        self.moved.truncate(count);
    }

    pub fn copy_from(&mut self, other: &Self) {
        let Self { events, hits, moved, fell_asleep, broken_joints, destroyed, counters } = other;
        self.events.clone_from(events);
        self.hits.clone_from(hits);
        self.moved.clone_from(moved);
        self.fell_asleep.clone_from(fell_asleep);
        self.broken_joints.clone_from(broken_joints);
        self.destroyed.clone_from(destroyed);
        self.counters = *counters;
    }
}
