//! Builds a state from untrusted parts. Whatever the tick assumes of the state is checked here.

use super::{
    LoadOptions, Loaded,
    error::{about, within},
};
use crate::{
    Angle, AngularVelocity, Body, BodyId, BodyKind, Joint, JointDef, JointId, JointKind, LinearVelocity, Result,
    Settings,
    error::require,
    lanes::Workers,
    state::{
        Departure, State,
        body::Motion,
        contact::{Contact, ContactKey, Touch},
        joint::JointModel,
        rest::TreeEdit,
    },
    tuning::{MAX_IMPULSE, MAX_SIDE_IMPULSE, STILL_TICKS},
};
use alloc::{format, string::String, sync::Arc};

pub struct Loader<'a> {
    state: State,
    options: &'a LoadOptions,
    colliders: usize,
    leaving: TreeEdit,
    entering: TreeEdit,
}

fn check_body(body: &Body) -> Result<()> {
    let Motion { centre, angle, velocity, spin, push, still, course: _, resting } = body.motion;
    require(still <= STILL_TICKS, "its time at rest", "at most half a second")?;
    require(!push.contains(&i64::MIN), "its pending acceleration", "within the same range on both sides")?;
    require(resting || body.can_move(), "a static or disabled body", "at rest")?;
    let unmoving = Motion { centre, angle, resting, ..Motion::default() };
    require(body.kind() != BodyKind::Static || body.motion == unmoving, "a static body's motion", "zero")?;
    let turning = spin != AngularVelocity::ZERO || push[2] != 0;
    require(body.model.turns() || !turning, "the spin of a body that cannot turn", "zero")?;
    let moving = turning || velocity != LinearVelocity::ZERO;
    require(!(body.is_asleep() && moving), "a sleeping body's velocity", "zero")
}

/// A joint whose own values are in range.
pub fn joint(index: u32, def: JointDef, reference: Angle, impulses: [i32; 8]) -> Loaded<Joint> {
    let id = JointId::new(def.a, def.b, index);
    let check = || {
        def.check()?;
        require(index < 64, "its index", "under 64")?;
        require(!matches!(def.kind, JointKind::Distance { length: None, .. }), "its length", "given")?;
        check_impulses(&impulses)
    };
    about(id, check())?;
    Ok(Joint::new(id, impulses, Arc::new(JointModel::new(def, reference))))
}

/// The first two are the main ones, in a joint as in a contact.
fn check_impulses(impulses: &[i32]) -> Result<()> {
    let most = |row: usize| if row < 2 { MAX_IMPULSE } else { MAX_SIDE_IMPULSE };
    let fit = impulses.iter().enumerate().all(|(row, impulse)| (-most(row)..=most(row)).contains(impulse));
    require(fit, "its impulses", "within the solver's limits")
}

fn check_contact(state: &State, contact: &Contact, awake: bool) -> Result<()> {
    let ([a, b], [first, second, _]) = (contact.key.ids(), contact.impulses);
    require(a < b, "its bodies", "different, the lower id first")?;
    check_impulses(&contact.impulses)?;
    require(first >= 0 && second >= 0, "its normal impulses", "0 or more")?;
    match contact.touch {
        Touch::Near => require(false, "its colliders", "touching")?,
        Touch::Solid => require((1..=2).contains(&contact.features.count()), "its number of points", "1 or 2")?,
        Touch::SensedByA | Touch::SensedByB => require(contact.impulses == [0; 3], "a sensor's impulses", "zero")?,
    }
    // The next tick ends the contacts of a body that was despawned.
    let ends = [a, b].into_iter().filter(|id| !(awake && state.departed.contains_key(id)));
    check_ends(state, ends, awake)
}

fn check_ends(state: &State, ends: impl IntoIterator<Item = BodyId>, awake: bool) -> Result<()> {
    ends.into_iter().try_for_each(|id| {
        let body = state.bodies.get(id).ok_or(crate::Error::NoBody(id))?;
        require(awake || body.motion.resting, "a link to an awake body", "awake")
    })
}

fn contact_name(key: ContactKey) -> String {
    let [a, b] = key.ids();
    format!("contact between bodies {a} and {b}")
}

impl<'a> Loader<'a> {
    /// Starts from a copy of `base`, which is valid.
    pub fn new(base: &State, options: &'a LoadOptions, tick: u64, settings: Settings, last_id: u32) -> Self {
        let mut state = State::default();
        state.copy_from(base);
        (state.tick, state.settings, state.last_id, state.saturations) = (tick, settings, last_id, 0);
        let colliders = base.bodies.iter().map(|body| body.model.colliders.len()).sum();
        Self { state, options, colliders, leaving: TreeEdit::default(), entering: TreeEdit::default() }
    }

    pub fn remove_body(&mut self, id: BodyId) {
        if let Some(body) = self.state.bodies.remove(id) {
            self.colliders -= body.model.colliders.len();
            if body.motion.resting {
                self.leaving.include(&body, None);
            }
        }
    }

    /// Its id must be free, as must the keys of the joints and contacts below.
    pub fn add_body(&mut self, body: Body) -> Loaded<()> {
        about(format_args!("body {}", body.id()), check_body(&body))?;
        self.colliders += body.model.colliders.len();
        within("colliders", self.colliders, self.options.colliders)?;
        within("bodies", self.state.bodies.len() + 1, self.options.bodies)?;
        if body.motion.resting {
            self.entering.include(&body, None);
        }
        self.state.index.mortals.note(body.id(), body.health);
        self.state.insert_body(body);
        Ok(())
    }

    pub fn remove_joint(&mut self, id: JointId) {
        self.state.remove_joint(id);
    }

    pub fn add_joint(&mut self, joint: Joint, awake: bool) -> Loaded<()> {
        self.state.insert_joint(joint, awake);
        within("joints", self.state.joints.len(), self.options.joints)
    }

    pub fn remove_contact(&mut self, key: ContactKey) {
        self.state.index.contacts.remove(&key.reversed());
        self.state.contacts.remove(key);
    }

    pub fn add_contact(&mut self, contact: Contact, awake: bool) -> Loaded<()> {
        self.state.insert_contact(contact, awake);
        within("contacts", self.state.contacts.len(), self.options.contacts)
    }

    pub fn set_excluded(&mut self, [a, b]: [BodyId; 2], excluded: bool) -> Loaded<()> {
        about("excluded pair", require(a != b, "its bodies", "different"))?;
        self.state.set_excluded(a, b, excluded);
        within("excluded pairs", self.state.excluded.len() / 2, self.options.joints)
    }

    pub fn set_departure(&mut self, id: BodyId, departure: Option<Departure>) -> Loaded<()> {
        match departure {
            Some(departure) => self.state.departed.insert(id, departure),
            None => self.state.departed.remove(&id),
        };
        within("despawned bodies", self.state.departed.len(), self.options.bodies)
    }

    /// Checks what links items to each other, in the whole state: a delta can break a link that it does not mention.
    pub fn finish(self) -> Loaded<State> {
        let Self { mut state, leaving, entering, .. } = self;
        state.settle(Workers::ONE);
        for (joint, awake) in state.joints.iter_with_wakefulness() {
            about(joint.id, check_ends(&state, [joint.id.a, joint.id.b], awake))?;
        }
        for (contact, awake) in state.contacts.iter_with_wakefulness() {
            check_contact(&state, contact, awake).or_else(|error| about(contact_name(contact.key), Err(error)))?;
        }
        for &(pair, ()) in state.excluded.iter() {
            about("excluded pair", check_ends(&state, pair, true))?;
        }
        leaving.remove_from(&mut state.index);
        entering.add_to(&mut state.index);
        Ok(state)
    }
}
