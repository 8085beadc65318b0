//! Setting joints up for the solver, and reading their impulses back.
//!
//! Every kind of joint is the same three rows: along a direction, across it, and turning. A lane's flags say which of
//! them hold, and what drives the free ones. So joints of any kinds share a batch.

use super::{
    Bodies,
    ends::{Inertia, ONE},
    joint_passes::aim,
    joints::{Attachment, Joints},
    units::{force_limit, inverse_inertia, torque_limit},
};
use crate::{
    Counters, Joint,
    def::{Drive, Frame},
    lanes::{Batch, Column, Fx, Lanes},
    round,
    state::{State, joint::Softness, model::Rim},
    tuning::{JOINT_BIAS_SHIFT, JOINT_SOFTNESS_SHIFT, MAX_IMPULSE},
};

samestep_math::columns! {
    SLOTS: [0; 2],
    FLAGS: 0,
    /// In the first lane: every lane's flags together.
    NEEDS: 0,
    SHARE: 30,
    SPIN: [20; 2],
    FIRST_ANCHOR: [16; 2],
    SECOND_ANCHOR: [16; 2],
    /// Along and across; then the slide's motor, spring and limit; then the turn's.
    IMPULSES: [20; 8],
    // These follow the bodies from substep to substep.
    DIRECTION: [30; 2],
    ALONG_LEVERS: [30; 2],
    ALONG_RESPONSES: [20; 2],
    ACROSS_LEVERS: [30; 2],
    ACROSS_RESPONSES: [20; 2],
    /// Along and across. Where both hold, the first allows for the second.
    MASS: [30; 2],
    COUPLING: 25,
    ERROR: [16; 2],
    /// What moving the impulses to the new rows adds to the next substep: the impulse, then each rim's speed.
    SHIFT: [20; 4],
    /// Radians from the middle of the turn's limit.
    ANGLE: 24,
    // The softness and strength of what holds the anchors together.
    KEEP: 30,
    GAIN: 22,
    MAX_PULL: 20,
    AXIS: [30; 2],
    TURN_RESPONSES: [16; 2],
    // For the slide, then the turn.
    MOTOR_SPEED: [20; 2],
    MOTOR_LIMIT: [20; 2],
    SPRING_KEEP: [30; 2],
    SPRING_GAIN: [22; 2],
    SPRING_REST: [16; 2],
    LOW: [16; 2],
    HIGH: [16; 2],
}

pub const SLIDE: usize = 0;
pub const TURN: usize = 1;

// What drives the slide. The turn's flags are four bits higher.
pub const MOTOR: i32 = 1;
pub const SPRING: i32 = 2;
pub const LIMIT: i32 = 4;
pub const DRIVES: i32 = MOTOR | SPRING | LIMIT;
pub const TURNS: i32 = DRIVES << 4;
pub const HOLDS_ALONG: i32 = 1 << 8;
pub const HOLDS_ACROSS: i32 = 1 << 9;
/// The direction is an axis of the first body, or the line between the anchors.
pub const ON_AXIS: i32 = 1 << 10;
pub const ON_LINE: i32 = 1 << 11;
/// What holds the anchors together is a spring of limited force.
pub const PULLS: i32 = 1 << 12;

const RIGID: Softness = {
    let keep = ONE - (ONE >> JOINT_SOFTNESS_SHIFT);
    Softness { keep, gain: keep >> JOINT_BIAS_SHIFT }
};

/// A binary angle as radians with `bits` fractional bits.
fn radians(angle: i64, bits: u32) -> i32 {
    const PI_Q29: i64 = 1_686_629_713;
    round::shift(angle * PI_Q29, 60 - bits) as i32
}

/// One lane of a batch.
struct Lane<'a, 'b, L>(&'a mut Batch<'b, L>, usize);

impl<L: Lanes> Lane<'_, '_, L> {
    #[inline(always)]
    fn set<const Q: u32, const N: usize>(&mut self, columns: [Column<Q>; N], values: [i32; N]) {
        for (column, value) in columns.into_iter().zip(values) {
            self.0.slice_mut(column)[self.1] = value;
        }
    }

    /// Returns the drive's flags. `to_position` and `to_limit` convert its bounds and its motor's strength.
    #[inline(always)]
    fn set_drive(
        &mut self,
        row: usize,
        drive: &Drive,
        softness: Softness,
        to_position: impl Fn(i32) -> i32,
        to_limit: impl Fn(i64) -> i32,
    ) -> i32 {
        let mut flags = 0;
        if let Some((speed, most)) = drive.motor {
            self.set([MOTOR_SPEED[row], MOTOR_LIMIT[row]], [round::shift(speed.into(), 4) as i32, to_limit(most)]);
            flags |= MOTOR;
        }
        if drive.spring.is_some() {
            self.set([SPRING_KEEP[row]], [softness.keep]);
            self.set([SPRING_GAIN[row]], [softness.gain]);
            self.set([SPRING_REST[row]], [to_position(drive.rest)]);
            flags |= SPRING;
        }
        if let Some(limit) = drive.limit {
            self.set([LOW[row], HIGH[row]], limit.map(to_position));
            flags |= LIMIT;
        }
        flags << (4 * row)
    }

    /// Returns the turn's flags: none if neither body can turn.
    fn set_turn(&mut self, joint: &Joint, attachment: &Attachment, bodies: &Bodies) -> i32 {
        let scales = attachment.slots.map(|slot| bodies.velocities[slot as usize][3] as u32);
        let inverses = [0, 1].map(|end| {
            let [.., mass, response] = bodies.masses[attachment.slots[end] as usize];
            inverse_inertia(mass as u32, Rim { scale: scales[end], response })
        });
        let sum = inverses[0] + inverses[1];
        let excess = (u128::BITS - sum.leading_zeros()).saturating_sub(32);
        let Some(share) = (((inverses[0] >> excess) as u64) << 30).checked_div((sum >> excess) as u64) else {
            return 0;
        };
        let shares = [-(share as i64), i64::from(ONE) - share as i64];
        self.set(TURN_RESPONSES, [0, 1].map(|end| round::shift(shares[end] << scales[end], 18) as i32));

        // Measuring from the middle of the limit puts the wrap as far from it as can be.
        let turn = &joint.model.parts.turn;
        let middle = turn.limit.map_or(0, |[low, high]| round::shift(i64::from(low) + i64::from(high), 1));
        self.set([ANGLE], [radians(attachment.angle.wrapping_sub(middle as i32).into(), 24)]);
        let to_position = |angle: i32| radians(i64::from(angle) - middle, 16);
        self.set_drive(TURN, turn, joint.model.softness[TURN], to_position, |most| torque_limit(most, sum))
    }

    #[inline]
    fn set_joint(&mut self, joint: &Joint, attachment: &Attachment, bodies: &Bodies) {
        let (parts, softness) = (&joint.model.parts, &joint.model.softness);
        let masses = || attachment.slots.map(|slot| bodies.masses[slot as usize][2] as u32);
        let mut flags = match parts.frame {
            Frame::Point => HOLDS_ALONG | HOLDS_ACROSS,
            Frame::Axis(axis) => {
                self.set(AXIS, axis.raw());
                ON_AXIS | HOLDS_ACROSS
            }
            Frame::Line => ON_LINE,
        };
        let mut hold = RIGID;
        if let Some((_, most)) = parts.pull {
            self.set([MAX_PULL], [force_limit(most.raw(), masses())]);
            (hold, flags) = (softness[2], flags | PULLS);
        }
        flags |=
            self.set_drive(SLIDE, &parts.slide, softness[SLIDE], |travel| travel, |most| force_limit(most, masses()));
        if parts.turn.limit.is_some() || parts.turn.motor.is_some() || parts.turn.spring.is_some() {
            flags |= self.set_turn(joint, attachment, bodies);
        }
        self.set([KEEP], [hold.keep]);
        self.set([GAIN], [hold.gain]);
        self.set([SLOTS[0], SLOTS[1], FLAGS], [attachment.slots[0] as i32, attachment.slots[1] as i32, flags]);
        self.set(FIRST_ANCHOR, attachment.anchors[0]);
        self.set(SECOND_ANCHOR, attachment.anchors[1]);
        self.set(IMPULSES, joint.impulses);
    }
}

/// The flag under which each impulse is in use.
const IMPULSE_FLAGS: [i32; 8] = [HOLDS_ALONG, HOLDS_ACROSS, MOTOR, SPRING, LIMIT, MOTOR << 4, SPRING << 4, LIMIT << 4];

impl Joints {
    /// Columns that a lane's flags do not ask for hold anything, and the passes mask what comes of them.
    pub fn prepare<L: Lanes>(&mut self, lanes: L, state: &State, bodies: &Bodies, counters: &mut Counters) {
        counters.joints = self.links.len() as u32;
        self.colouring.arrange(&self.links, bodies.awake(), L::WIDTH, -1);
        self.table.resize::<L>(self.colouring.order.len() / L::WIDTH);
        for (mut batch, items) in self.table.batches(lanes).zip(self.colouring.order.chunks_exact(L::WIDTH)) {
            for lane in (0..L::WIDTH).rev().take_while(|&lane| items[lane] < 0) {
                Lane(&mut batch, lane)
                    .set([SLOTS[0], SLOTS[1], FLAGS], [bodies.awake() as i32, bodies.awake() as i32, 0]);
            }
        }
        for ((link, attachment), &place) in self.links.iter().zip(&self.attachments).zip(&self.colouring.places) {
            let mut batch = self.table.batch(lanes, place as usize / L::WIDTH);
            Lane(&mut batch, place as usize % L::WIDTH).set_joint(
                &state.joints.awake[link.item as usize],
                attachment,
                bodies,
            );
        }
        lanes.enter(
            #[inline(always)]
            || {
                for mut batch in self.table.batches(lanes) {
                    batch.slice_mut(NEEDS)[0] = batch.slice(FLAGS).iter().fold(0, |all, flags| all | flags);
                    for (column, flag) in IMPULSES.into_iter().zip(IMPULSE_FLAGS) {
                        batch.set(column, batch.get(column).only(batch.get(FLAGS).has(flag)));
                    }
                    for column in SHIFT {
                        batch.set(column, Fx::splat(lanes, 0));
                    }
                    let inertia = Inertia::gather(&batch, SLOTS, &bodies.masses);
                    batch.set(SHARE, inertia.share);
                    batch.set(SPIN[0], inertia.spin[0]);
                    batch.set(SPIN[1], inertia.spin[1]);
                    let scales = super::ends::Ends::gather(&batch, SLOTS, &bodies.velocities).scale;
                    aim(&mut batch, &self.poses, scales);
                }
            },
        );
    }

    pub fn store<L: Lanes>(&mut self, lanes: L, state: &mut State, counters: &mut Counters) {
        for (link, &place) in self.links.iter().zip(&self.colouring.places) {
            let batch = self.table.batch(lanes, place as usize / L::WIDTH);
            let impulses = IMPULSES.map(|column| batch.slice(column)[place as usize % L::WIDTH]);
            state.joints.awake[link.item as usize].impulses = impulses;
            let saturated = impulses[0].abs().max(impulses[1].abs()) == MAX_IMPULSE;
            counters.saturations = counters.saturations.saturating_add(saturated.into());
        }
    }
}
