//! Which joints the solver gets, the poses of their bodies as they move, and which joints break.

use super::{Bodies, Link, colour::Colouring, ends::ONE, joint_reaction, joint_rows::COLUMNS};
use crate::{
    Body, BodyId, Joint, RawVec2,
    def::Frame,
    lanes::{Fx, Lanes, Row, Table, Vec2},
    report::Report,
    state::State,
    tick::{pad, slots::Slots},
};
use alloc::vec::Vec;

/// What a joint needs of its two bodies, beyond the solver's rows.
#[derive(Clone, Copy)]
pub struct Attachment {
    pub slots: [u32; 2],
    /// From each body's centre, in its frame.
    pub anchors: [[i32; 2]; 2],
    /// The second's angle less the first's, less the joint's reference.
    pub angle: i32,
}

#[derive(Default)]
pub struct Joints {
    pub(super) table: Table<COLUMNS>,
    pub(super) colouring: Colouring,
    /// Each item is a place in the awake list of joints.
    pub(super) links: Vec<Link>,
    /// One for each link.
    pub(super) attachments: Vec<Attachment>,
    /// For each awake body, the farthest from its centre that a joint acts. Empty if there are no joints.
    pub reaches: Vec<u32>,
    /// The poses of resting bodies on joints, which take the slots after the fixed one.
    pub anchors: Vec<Row>,
    /// Every slot's centre, cosine and sine at the start of the tick, and now.
    starts: Vec<Row>,
    pub(super) poses: Vec<Row>,
    /// The awake slots on joints, in whole batches.
    moving: Vec<i32>,
    breakable: bool,
}

/// At least the length of a vector, and at most 12% more.
fn rough_length([x, y]: [u32; 2]) -> u32 {
    x.max(y).saturating_add(x.min(y).div_ceil(2))
}

impl Joints {
    pub fn link(&mut self, state: &State, slots: &Slots, poses: &[Row]) {
        self.links.clear();
        self.attachments.clear();
        self.anchors.clear();
        self.reaches.clear();
        self.moving.clear();
        self.breakable = false;
        if state.joints.awake.is_empty() {
            return;
        }
        self.reaches.resize(poses.len(), 0);
        let mut last_resting = None::<(&Body, usize)>;
        for (item, joint) in (0..).zip(&state.joints.awake) {
            let mut end = |id: BodyId| match slots.get(id) {
                Some(slot) => Some((&state.bodies.awake[slot], slot)),
                None if last_resting.is_some_and(|(body, _)| body.id() == id) => last_resting,
                None => {
                    let body = state.bodies.resting().get(&id).filter(|body| body.properties().enabled)?;
                    self.anchors.push(body.transform().row());
                    last_resting = Some((body, poses.len() + self.anchors.len()));
                    last_resting
                }
            };
            if let (Some(a), Some(b)) = (end(joint.def().a), end(joint.def().b)) {
                self.attach(item, joint, [a, b]);
            }
        }
        self.starts.clear();
        self.starts.extend(poses.iter().chain(&[[0, 0, ONE, 0]]).chain(&self.anchors));
        self.poses.clone_from(&self.starts);
        self.moving.extend((0..).zip(&self.reaches).filter(|(_, reach)| **reach > 0).map(|(slot, _)| slot));
    }

    #[inline]
    fn attach(&mut self, item: u32, joint: &Joint, [(a, first), (b, second)]: [(&Body, usize); 2]) {
        let dynamic = [a, b].map(|body| body.mass().is_some() && !body.motion.resting);
        if dynamic == [false; 2] {
            return;
        }
        let (def, parts) = (joint.def(), &joint.model.parts);
        let from_centre = |anchor: RawVec2, body: &Body| {
            [0, 1].map(|k| (anchor.raw()[k] - body.model.pivot.raw()[k]).clamp(1 - ONE, ONE - 1))
        };
        let anchors = [from_centre(def.anchor_a, a), from_centre(def.anchor_b, b)];
        let mut reaches = anchors.map(|anchor| rough_length(anchor.map(i32::unsigned_abs)).max(1));
        if matches!(parts.frame, Frame::Axis(_)) {
            // A slider acts on the first body at the second's anchor.
            let apart = rough_length([0, 1].map(|k| a.motion.centre.raw()[k].abs_diff(b.motion.centre.raw()[k])));
            reaches[0] = apart.saturating_add(apart / 8).saturating_add(reaches[1]);
        }
        for (slot, reach) in [first, second].into_iter().zip(reaches) {
            if let Some(farthest) = self.reaches.get_mut(slot) {
                *farthest = reach.max(*farthest);
            }
        }
        let angle = b.angle().raw().wrapping_sub(a.angle().raw()).wrapping_sub(joint.model.reference.raw()) as i32;
        let slots = [first as u32, second as u32];
        self.links.push(Link::new(item, slots, dynamic, parts.frame != Frame::Point));
        self.attachments.push(Attachment { slots, anchors, angle });
        self.breakable |= def.break_force.is_some() | def.break_torque.is_some();
    }

    /// Brings the poses up to the end of the substep.
    pub(super) fn follow<L: Lanes>(&mut self, lanes: L, bodies: &Bodies) {
        pad::<L>(&mut self.moving);
        lanes.enter(
            #[inline(always)]
            || {
                for slots in self.moving.chunks_exact(L::WIDTH) {
                    let ([x, y, cos, sin], [dx, dy, arc, _]) =
                        (lanes.gather(&self.starts, slots), lanes.gather(&bodies.sums, slots));
                    let scale = Fx::new(lanes, lanes.gather(&bodies.velocities, slots)[3]);
                    let angle = (Fx::<L, 28>::new(lanes, arc) * inverse_radius(scale)).capped(ONE);
                    let turn = Vec2::<L, 30>::from_raw(lanes, cos, sin).rotated(small_rotation(angle));
                    let moved = Vec2::<L, 28>::from_raw(lanes, dx, dy);
                    let centre = Vec2::<L, 16>::from_raw(lanes, x, y)
                        + Vec2::new(moved.x.halved(12).reread(), moved.y.halved(12).reread());
                    lanes.scatter([centre.x.raw, centre.y.raw, turn.x.raw, turn.y.raw], &mut self.poses, slots);
                }
            },
        );
    }

    /// Removes the joints that carried more than they can.
    pub fn finish(&self, state: &mut State, report: &mut Report) {
        for link in self.links.iter().filter(|_| self.breakable) {
            let joint = &state.joints.awake[link.item as usize];
            let def = joint.def();
            if (def.break_force.is_some() || def.break_torque.is_some())
                && let (Some(a), Some(b)) = (state.bodies.get(def.a), state.bodies.get(def.b))
            {
                let (force, torque) = joint_reaction(joint, [a, b]);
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
        state.joints.settle();
    }
}

/// One over the radius of a rim.
#[inline(always)]
pub fn inverse_radius<L: Lanes>(scale: Fx<L, 0>) -> Fx<L, 26> {
    scale.of(1).shl_each(scale.of(30) - scale).reread()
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
