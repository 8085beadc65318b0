//! Putting islands to sleep: sets of bodies, linked by contacts and joints, that have all been still for a while.

use super::{id_sieve::IdSieve, slots::Slots};
use crate::{
    AngularVelocity, BodyId, BodyKind, LinearVelocity,
    lanes::Workers,
    report::Report,
    state::{
        State,
        body::Course,
        contact::Touch,
        rest::TreeEdit,
        rig::{MOTOR, MOTOR_AND_BOUNDS, SLIDE, TURN},
    },
    tuning::{ISLAND_PERIOD, STILL_TICKS},
};
use alloc::vec::Vec;

/// A union-find forest over slots. Node 0 stands for "restless", and slot `i` is node `i + 1`.
#[derive(Default)]
pub struct Islands {
    parents: Vec<u32>,
    /// Those of the bodies that have been still for long enough, in order; and their ids.
    nodes: Vec<u32>,
    still: IdSieve,
    runs: Vec<Vec<u32>>,
}

const RESTLESS: usize = 0;

/// The fewest bodies that are worth a thread.
const SHARE: usize = 2048;

impl Islands {
    fn root(&mut self, mut node: usize) -> usize {
        while self.parents[node] as usize != node {
            self.parents[node] = self.parents[self.parents[node] as usize];
            node = self.parents[node] as usize;
        }
        node
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    /// A kinematic body keeps what it touches awake while it is, but nothing keeps it awake.
    #[inline(always)]
    fn link(&mut self, state: &State, slots: &Slots, ends: [BodyId; 2], driven: bool) {
        let nodes = [slots.get(ends[0]).map(|slot| slot + 1), slots.get(ends[1]).map(|slot| slot + 1)];
        let is_restless = |node: Option<usize>| self.parents[node.unwrap_or(RESTLESS)] as usize == RESTLESS;
        if !(is_restless(nodes[0]) & is_restless(nodes[1])) {
            self.link_nodes(state, nodes, driven);
        }
    }

    fn link_nodes(&mut self, state: &State, nodes: [Option<usize>; 2], driven: bool) {
        let nodes = nodes.map(|node| node.map(|node| (node, state.bodies.awake[node - 1].kind() == BodyKind::Dynamic)));
        match nodes {
            [Some((a, true)), Some((b, true))] => self.join(a, b),
            [Some((body, true)), Some((mover, false))] | [Some((mover, false)), Some((body, true))]
                if self.parents[mover] as usize == RESTLESS =>
            {
                self.join(body, RESTLESS);
            }
            _ => {}
        }
        for (body, _) in nodes.into_iter().flatten().filter(|node| driven && node.1) {
            self.join(body, RESTLESS);
        }
    }

    pub fn sleep(&mut self, workers: Workers, state: &mut State, slots: &Slots, report: &mut Report) {
        if !state.settings.sleep || !state.tick.is_multiple_of(ISLAND_PERIOD) {
            return;
        }
        let awake = &state.bodies.awake;
        self.parents.resize(awake.len() + 1, 0);
        let runs =
            workers.share_with(&mut self.runs, [awake.len(), SHARE], &mut self.parents[1..], |part, parents, still| {
                parents.fill(RESTLESS as u32);
                still.clear();
                for ((node, body), parent) in (part.range.start as u32 + 1..).zip(&awake[part.range]).zip(parents) {
                    if body.motion.still >= STILL_TICKS {
                        *parent = node;
                        still.push(node);
                    }
                }
            });
        self.nodes.clear();
        runs.for_each(|(_, still)| self.nodes.append(still));
        if self.nodes.is_empty() {
            return;
        }
        self.still.fill(self.nodes.iter().map(|&node| slots.id(node as usize - 1)));
        // Only a contact with a still body can tell anything.
        let (contacts, mut runs) = (&state.contacts.awake[..], core::mem::take(&mut self.runs));
        let chosen = workers.share_with(&mut runs, [contacts.len(), SHARE], (), |part, (), chosen| {
            let matters = |&place: &usize| self.still.may_hold_either(contacts[place].key.ids());
            chosen.clear();
            chosen.extend(part.range.filter(matters).map(|place| place as u32));
        });
        for contact in chosen.flat_map(|(_, chosen)| chosen.drain(..)).map(|place| &contacts[place as usize]) {
            if contact.touch == Touch::Solid {
                self.link(state, slots, contact.key.ids(), false);
            }
        }
        self.runs = runs;
        for joint in &state.joints.awake {
            if !self.still.may_hold_either([joint.id.a, joint.id.b]) {
                continue;
            }
            let rig = &joint.model.rig;
            let driven = joint.mount.flags & (MOTOR | MOTOR << 4) != 0
                && [SLIDE, TURN]
                    .iter()
                    .any(|&row| rig.details[MOTOR_AND_BOUNDS + row][0] != 0 && rig.strengths[row] > 0);
            self.link(state, slots, [joint.id.a, joint.id.b], driven);
        }
        // A parent is never after its child, so one pass points every node at its root.
        for node in self.nodes.iter().map(|&node| node as usize) {
            self.parents[node] = self.parents[self.parents[node] as usize];
        }
        if self.nodes.iter().any(|&node| self.parents[node as usize] as usize != RESTLESS) {
            self.put_to_rest(workers, state, slots, report);
        }
    }

    fn put_to_rest(&self, workers: Workers, state: &mut State, slots: &Slots, report: &mut Report) {
        let rests = |id: BodyId| slots.get(id).is_none_or(|slot| self.parents[slot + 1] as usize != RESTLESS);
        let mut colliders = TreeEdit::default();
        let nodes =
            self.nodes.iter().map(|&node| node as usize).filter(|&node| self.parents[node] as usize != RESTLESS);
        state.bodies.put_to_rest(workers, nodes.map(|node| node - 1), |body| {
            let motion = &mut body.motion;
            (motion.velocity, motion.spin) = (LinearVelocity::ZERO, AngularVelocity::ZERO);
            (motion.still, motion.course, motion.resting) = (0, Course::Steady, true);
            colliders.include(body, None);
            report.fell_asleep.push(body.id());
        });
        colliders.add_to(&mut state.index);
        state
            .joints
            .drain_awake(|joint| rests(joint.id.a) && rests(joint.id.b), |joints, joint| joints.insert(joint, false));
        state.contacts.drain_awake(
            |contact| contact.key.ids().into_iter().all(rests),
            |contacts, contact| {
                state.index.contacts.insert(contact.key.reversed(), ());
                contacts.insert(contact, false);
            },
        );
    }
}
