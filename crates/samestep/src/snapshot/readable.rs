//! The state with names and real units, keyed so that a diff says which body, joint or contact it means.

use super::{
    LoadOptions, Loaded, SNAPSHOT_VERSION,
    SnapshotError::{Malformed, OtherFormat, OtherRules},
    encode::excluded_pairs,
    error::about,
    loader::{self, Loader},
    records::narrow_all,
};
use crate::{
    Angle, AngularVelocity, Body, BodyHandle, BodyId, Collider, ForceComponent, Joint, JointDef, JointId,
    LinearVelocity, Party, Position, Properties, RULES_REVISION, Settings,
    geom::manifold::Features,
    round,
    state::{
        Departure, State,
        body::{Course, Motion},
        contact::{Contact, ContactKey, Touch},
        model::Model,
    },
};
use alloc::{collections::BTreeMap, string::String, sync::Arc, vec::Vec};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// Any 64-bit Q24 number as a decimal.
type Wide = ForceComponent;

/// A solver's impulse as the change of speed that it causes.
fn speed(impulse: i32) -> Wide {
    Wide::from_raw(i64::from(impulse) << 4)
}

fn impulses<const N: usize>(speeds: [Wide; N]) -> Loaded<[i32; N]> {
    narrow_all(speeds.map(|speed| round::shift_wide(speed.raw().into(), 4) as i64))
}

/// Numbers in a key that is text, since JSON has no other: `SEPARATORS` go between them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<const N: usize>([u32; N]);

impl<const N: usize> Key<N> {
    /// `1-2#0` is joint 0 between bodies 1 and 2; `1:0-2:5` is body 1's collider 0 against body 2's collider 5.
    const SEPARATORS: &[&str] = if N == 3 { &["", "-", "#"] } else { &["", ":", "-", ":"] };
}

impl<const N: usize> core::fmt::Display for Key<N> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        Self::SEPARATORS.iter().zip(self.0).try_for_each(|(separator, number)| write!(f, "{separator}{number}"))
    }
}

impl<const N: usize> Serialize for Key<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Key<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let numbers: Option<Vec<u32>> = text.split([':', '-', '#']).map(|number| number.parse().ok()).collect();
        let expected = || D::Error::custom(format_args!("{text:?} is not a key like \"{}\"", Self([1; N])));
        numbers.and_then(|numbers| numbers.try_into().ok()).map(Self).ok_or_else(expected)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
pub struct Readable {
    format_version: u32,
    rules_revision: u32,
    tick: u64,
    settings: Settings,
    last_id: u32,
    bodies: BTreeMap<BodyId, BodyState>,
    joints: BTreeMap<Key<3>, JointState>,
    contacts: BTreeMap<Key<4>, ContactState>,
    excluded: Vec<[BodyId; 2]>,
    despawned: BTreeMap<BodyId, Despawned>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BodyState {
    centre: Position,
    angle_deg: Angle,
    velocity: LinearVelocity,
    angular_velocity: AngularVelocity,
    pending_acceleration: [Wide; 3],
    course: Course,
    still_ticks: u8,
    resting: bool,
    health: Option<i32>,
    user_data: u64,
    born: u32,
    reuse: u32,
    properties: Properties,
    colliders: BTreeMap<u32, Collider>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct JointState {
    awake: bool,
    impulses: [Wide; 8],
    reference_deg: Angle,
    def: JointDef,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ContactState {
    awake: bool,
    touch: Touch,
    normal_impulses: [Wide; 2],
    friction_impulse: Wide,
    features: u16,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Despawned {
    user_data: u64,
    born: u32,
    reuse: u32,
    count: u32,
}

impl BodyState {
    fn of(body: &Body) -> Self {
        let Body { handle: BodyHandle { id: _, born, reuse }, user_data, motion, health, model: _ } = *body;
        let Motion { centre, angle, velocity, spin, push, still, course, resting } = motion;
        Self {
            centre,
            angle_deg: angle,
            velocity,
            angular_velocity: spin,
            pending_acceleration: push.map(Wide::from_raw),
            course,
            still_ticks: still,
            resting,
            health,
            user_data,
            born,
            reuse,
            properties: *body.properties(),
            colliders: body.colliders().map(|(index, collider)| (index, collider.clone())).collect(),
        }
    }

    fn load(self, id: BodyId) -> crate::Result<Body> {
        self.colliders.values().try_for_each(Collider::check)?;
        let motion = Motion {
            centre: self.centre,
            angle: self.angle_deg,
            velocity: self.velocity,
            spin: self.angular_velocity,
            push: self.pending_acceleration.map(Wide::raw),
            still: self.still_ticks,
            course: self.course,
            resting: self.resting,
        };
        Ok(Body {
            handle: BodyHandle { id, born: self.born, reuse: self.reuse },
            user_data: self.user_data,
            motion,
            health: self.health,
            model: Arc::new(Model::new(self.properties, self.colliders.into_iter().collect())?).into(),
        })
    }
}

fn joint_entry((joint, awake): (&Joint, bool)) -> (Key<3>, JointState) {
    let Joint { id: JointId { a, b, index }, impulses, ref model, .. } = *joint;
    let state = JointState { awake, impulses: impulses.map(speed), reference_deg: model.reference, def: model.def };
    (Key([a.0, b.0, index]), state)
}

fn contact_entry((contact, awake): (&Contact, bool)) -> (Key<4>, ContactState) {
    let Contact { key, impulses, features, touch } = *contact;
    let ([a, b], [of_a, of_b], [first, second, friction_impulse]) = (key.ids(), key.indices(), impulses.map(speed));
    let state = ContactState { awake, touch, normal_impulses: [first, second], friction_impulse, features: features.0 };
    (Key([a.0, of_a, b.0, of_b]), state)
}

impl Readable {
    pub fn of(state: &State) -> Self {
        let despawned = |&Departure { party: Party { handle, user_data }, count }| {
            (handle.id, Despawned { user_data, born: handle.born, reuse: handle.reuse, count })
        };
        Self {
            format_version: SNAPSHOT_VERSION,
            rules_revision: RULES_REVISION,
            tick: state.tick,
            settings: state.settings,
            last_id: state.last_id,
            bodies: state.bodies.iter().map(|body| (body.id(), BodyState::of(body))).collect(),
            joints: state.joints.iter_with_wakefulness().map(joint_entry).collect(),
            contacts: state.contacts.iter_with_wakefulness().map(contact_entry).collect(),
            excluded: excluded_pairs(state).collect(),
            despawned: state.departed.values().map(despawned).collect(),
        }
    }

    pub fn load(self, options: &LoadOptions) -> Loaded<State> {
        if self.format_version != SNAPSHOT_VERSION {
            return Err(OtherFormat(self.format_version));
        }
        if self.rules_revision != RULES_REVISION && !options.other_rules {
            return Err(OtherRules(self.rules_revision));
        }
        let mut loader = Loader::new(&State::default(), options, self.tick, self.settings, self.last_id);
        for (id, body) in self.bodies {
            loader.add_body(about(format_args!("body {id}"), body.load(id))?)?;
        }
        for (Key([a, b, index]), state) in self.joints {
            let joint = loader::joint(index, state.def, state.reference_deg, impulses(state.impulses)?)?;
            if [joint.id.a.0, joint.id.b.0] != [a, b] {
                return Err(Malformed("a joint's key names other bodies than the joint does"));
            }
            loader.add_joint(joint, state.awake)?;
        }
        for (Key([a, of_a, b, of_b]), state) in self.contacts {
            let [first, second] = state.normal_impulses;
            let contact = Contact {
                key: ContactKey::new([a, b].map(BodyId), [of_a, of_b]),
                impulses: impulses([first, second, state.friction_impulse])?,
                features: Features(state.features),
                touch: state.touch,
            };
            loader.add_contact(contact, state.awake)?;
        }
        self.excluded.into_iter().try_for_each(|pair| loader.set_excluded(pair, true))?;
        for (id, Despawned { user_data, born, reuse, count }) in self.despawned {
            let party = Party { handle: BodyHandle { id, born, reuse }, user_data };
            loader.set_departure(id, Some(Departure { party, count }))?;
        }
        loader.finish()
    }
}
