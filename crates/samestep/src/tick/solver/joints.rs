//! Which joints the solver gets, the poses of their bodies as they move, and which joints break.

use super::{
    Bodies, Link,
    colour::Colouring,
    ends::{ONE, inverse_radius},
    joint_reaction,
    joint_rows::COLUMNS,
};
use crate::{
    Body, BodyId, Joint,
    lanes::{Fx, Lanes, Row, Split, Table, Vec2, Workers},
    report::Report,
    round,
    state::{
        State,
        rig::{DETAILED, Details, ON_AXIS, radians},
    },
    tick::{pad, slots::Slots},
    tuning::SUBSTEPS,
};
use alloc::vec::Vec;

/// What every joint needs: the two slots, the flags and the angle; the anchors, from each body's centre in its frame;
/// and two rows of impulses.
pub type Record = [Row; 4];

#[derive(Default)]
pub struct Joints {
    pub(super) table: Table<COLUMNS>,
    pub(super) colouring: Colouring,
    /// Each item is a place in the awake list of joints.
    pub(super) links: Vec<Link>,
    /// One of each for each awake joint, and a last one that fills unused lanes.
    pub(super) records: Vec<Record>,
    pub(super) details: Vec<Details>,
    /// The joints that have details, with their motors' strengths.
    pub(super) strengths: Vec<(usize, [i64; 2])>,
    /// For each awake body, the farthest from its centre that a joint acts. Empty if there are no joints.
    pub reaches: Vec<u32>,
    /// The poses of resting bodies on joints, which take the slots after the fixed one.
    pub anchors: Vec<Row>,
    /// Every slot's centre, cosine and sine at the start of the tick, and now.
    starts: Vec<Row>,
    pub(super) poses: Vec<Row>,
    /// The awake slots on joints, in whole batches.
    pub(super) moving: Vec<i32>,
    /// The links that can break, each with the sum of its impulses over the substeps so far.
    pub(super) loads: Vec<(usize, [i64; 8])>,
}

/// The fewest joints, or bodies on them, that are worth a thread.
pub(super) const THREAD_SHARE: usize = 512;

/// Some of the slots on joints, and the poses from the `first` slot on.
struct Following<'a> {
    slots: &'a [i32],
    first: i32,
    poses: &'a mut [Row],
}

impl Split for Following<'_> {
    fn split(self, at: usize) -> (Self, Self) {
        let (slots, middle) = (self.slots.split_at(at), self.slots[at]);
        let poses = self.poses.split_at_mut((middle - self.first) as usize);
        (
            Self { slots: slots.0, first: self.first, poses: poses.0 },
            Self { slots: slots.1, first: middle, poses: poses.1 },
        )
    }
}

/// At least the length of a vector, and at most 12% more.
#[inline]
fn rough_length(x: u32, y: u32) -> u32 {
    x.max(y).saturating_add(x.min(y).div_ceil(2))
}

impl Joints {
    pub fn link(&mut self, state: &State, slots: &Slots, poses: &[Row]) {
        self.links.clear();
        self.strengths.clear();
        self.records.resize(state.joints.awake.len() + 1, Record::default());
        self.anchors.clear();
        self.reaches.clear();
        self.moving.clear();
        self.loads.clear();
        if state.joints.awake.is_empty() {
            return;
        }
        self.reaches.resize(poses.len(), 0);
        let mut last_resting = None::<(&Body, usize)>;
        for (item, joint) in (0..).zip(&state.joints.awake) {
            let (a, b) = if joint.mount.swapped { (joint.id.b, joint.id.a) } else { (joint.id.a, joint.id.b) };
            let awake = &state.bodies.awake;
            if let (Some(first), Some(second)) = (slots.get(a), slots.get(b)) {
                self.attach(item, joint, [(&awake[first], first), (&awake[second], second)]);
            } else if let [Some(a), Some(b)] = [a, b].map(|id| self.end(state, slots, id, &mut last_resting)) {
                self.attach(item, joint, [a, b]);
            }
        }
        // A loop of its own lets the reads of many models overlap.
        self.details.resize(if self.strengths.is_empty() { 0 } else { self.records.len() }, Details::default());
        for (item, strengths) in &mut self.strengths {
            let rig = &state.joints.awake[*item].model.rig;
            (self.details[*item], *strengths) = (rig.details, rig.strengths);
        }
        self.starts.clear();
        self.starts.extend(poses.iter().chain(&[[0, 0, ONE, 0]]).chain(&self.anchors));
        self.poses.clone_from(&self.starts);
        self.moving.extend((0..).zip(&self.reaches).filter(|(_, reach)| **reach > 0).map(|(slot, _)| slot));
    }

    /// A body and its slot, which it is given if it is resting. `None` if it is disabled.
    fn end<'a>(
        &mut self,
        state: &'a State,
        slots: &Slots,
        id: BodyId,
        last_resting: &mut Option<(&'a Body, usize)>,
    ) -> Option<(&'a Body, usize)> {
        if let Some(slot) = slots.get(id) {
            return Some((&state.bodies.awake[slot], slot));
        }
        if last_resting.is_none_or(|(body, _)| body.id() != id) {
            let body = state.bodies.resting().get(&id).filter(|body| body.properties().enabled)?;
            self.anchors.push(body.transform().row());
            *last_resting = Some((body, state.bodies.awake.len() + self.anchors.len()));
        }
        *last_resting
    }

    #[inline(always)]
    fn attach(&mut self, item: u32, joint: &Joint, [(a, first), (b, second)]: [(&Body, usize); 2]) {
        let (rig, pushed) = (&joint.mount, |body: &Body| body.mass().is_some() & !body.motion.resting);
        let dynamic = [pushed(a), pushed(b)];
        if dynamic == [false; 2] {
            return;
        }
        let from_centre = |anchor: i32, pivot: i32| (anchor - pivot).clamp(1 - ONE, ONE - 1);
        let ([on_a, on_b], of_a, of_b) = (rig.anchors, a.model.pivot.raw(), b.model.pivot.raw());
        let anchors = [
            from_centre(on_a[0], of_a[0]),
            from_centre(on_a[1], of_a[1]),
            from_centre(on_b[0], of_b[0]),
            from_centre(on_b[1], of_b[1]),
        ];
        let reach = |x: i32, y: i32| rough_length(x.unsigned_abs(), y.unsigned_abs()).max(1);
        let mut reaches = [reach(anchors[0], anchors[1]), reach(anchors[2], anchors[3])];
        if rig.flags & ON_AXIS != 0 {
            // A slider acts on the first body at the second's anchor.
            let [x, y] = (b.motion.centre - a.motion.centre).raw();
            reaches[0] = (reach(x, y) / 8 + reaches[1]).saturating_add(reach(x, y));
        }
        for (slot, reach) in [(first, reaches[0]), (second, reaches[1])] {
            if let Some(farthest) = self.reaches.get_mut(slot) {
                *farthest = reach.max(*farthest);
            }
        }
        let angle = b.angle().raw().wrapping_sub(a.angle().raw()).wrapping_sub(rig.zero.raw()) as i32;
        let record = &mut self.records[item as usize];
        (record[0], record[1]) = ([first as i32, second as i32, rig.flags, radians(angle.into(), 24)], anchors);
        record[2..].as_flattened_mut().copy_from_slice(&joint.impulses);
        self.links.push(Link::new(item, [first as u32, second as u32], dynamic, u8::from(rig.flags & DETAILED != 0)));
        if rig.breakable {
            self.loads.push((self.links.len() - 1, [0; 8]));
        }
        if rig.flags & DETAILED != 0 {
            self.strengths.push((item as usize, [0; 2]));
        }
    }

    /// Brings the poses up to the end of the substep.
    pub(super) fn follow<L: Lanes>(&mut self, (lanes, workers): (L, Workers), bodies: &Bodies) {
        pad::<L>(&mut self.moving);
        let all = Following { slots: &self.moving, first: 0, poses: &mut self.poses };
        workers.share(all.slots.len(), THREAD_SHARE, all, |_, Following { slots, first, poses }| {
            lanes.enter(
                #[inline(always)]
                || {
                    for slots in slots.chunks_exact(L::WIDTH) {
                        let ([x, y, cos, sin], [dx, dy, arc, _]) =
                            (lanes.gather(&self.starts, slots), lanes.gather(&bodies.sums, slots));
                        let scale = Fx::new(lanes, lanes.gather(&bodies.velocities, slots)[3]);
                        let angle = (Fx::<L, 28>::new(lanes, arc) * inverse_radius(scale)).capped(ONE);
                        let turn = Vec2::<L, 30>::from_raw(lanes, cos, sin).rotated(small_rotation(angle));
                        let moved = Vec2::<L, 28>::from_raw(lanes, dx, dy);
                        let centre = Vec2::<L, 16>::from_raw(lanes, x, y)
                            + Vec2::new(moved.x.halved(12).reread(), moved.y.halved(12).reread());
                        let places = Fx::<L, 0>::load(lanes, slots) - Fx::splat(lanes, first);
                        places.scatter([centre.x.raw, centre.y.raw, turn.x.raw, turn.y.raw], poses);
                    }
                },
            );
            0
        });
    }

    /// Removes the joints that carried more than they can, on average over the tick: a jerk lasts one substep.
    pub fn finish(&self, state: &mut State, report: &mut Report) {
        for &(link, sums) in &self.loads {
            let joint = &state.joints.awake[self.links[link].item as usize];
            let def = joint.def();
            if let (Some(a), Some(b)) = (state.bodies.get(def.a), state.bodies.get(def.b)) {
                let impulses = sums.map(|sum| round::shift(sum, SUBSTEPS.ilog2()) as i32);
                let (force, torque) = joint_reaction(&Joint::new(joint.id, impulses, joint.model.clone()), [a, b]);
                let [x, y] = force.raw().map(|part| u128::from(part.unsigned_abs()).pow(2));
                let snaps = def.break_force.is_some_and(|most| x + y > (most.raw() as u128).pow(2));
                if snaps || def.break_torque.is_some_and(|most| torque.raw().abs() > most.raw()) {
                    report.broken_joints.push((joint.id, def.user_data));
                }
            }
        }
        for &(id, _) in &report.broken_joints {
            state.remove_joint(id);
            for body in [id.a, id.b] {
                state.bodies.get_awake_mut(body).into_iter().for_each(|body| body.motion.still = 0);
            }
        }
        state.joints.settle(Workers::ONE);
    }
}

/// The cosine and sine of up to 2 radians: Taylor series of half the angle, then doubled. Within 0.0004 at the most.
#[inline(always)]
fn small_rotation<L: Lanes>(angle: Fx<L, 29>) -> Vec2<L, 30> {
    let half = angle.reread::<30>();
    let (square, one) = ((half * half).floor::<30>(), half.of(ONE));
    let sin = half.of(ONE / 6) - (square * half.of(ONE / 120)).floor();
    let sin: Fx<L, 30> = (half * (one - (square * sin).floor())).round();
    let cos = half.of(ONE / 24) - (square * half.of(ONE / 720)).floor();
    let cos = one - (square * (half.of(ONE / 2) - (square * cos).floor())).floor();
    Vec2::new((cos * cos - sin * sin).round(), (sin * cos + sin * cos).round())
}
