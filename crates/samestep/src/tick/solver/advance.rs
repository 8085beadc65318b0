//! From the solver's results to each body's travel, and on to the state.

use super::{
    Bodies,
    bodies::{SHARE, TURNS_PER_RADIAN, saturated},
    ends::inverse_radius,
};
use crate::{
    Angle, AngularVelocity, Body, BodyId, LinearVelocity,
    geom::impact::WHOLE,
    lanes::{Fx, Lanes, Product, Workers},
    report::Report,
    round,
    state::{
        State,
        body::{Course, is_within},
    },
    tick::slots::Slots,
    tuning::{STILL_TICKS, STILL_TRAVEL},
};

/// What the top speed and spin allow in a tick: 2 m, and 2 radians as a binary angle.
const MAX_TRAVEL: i32 = 2 << 16;
const MAX_TURN: i32 = 4 * TURNS_PER_RADIAN;

/// The mean of the four substeps' free velocities, times `unit`. They lie 1, 2, 3 and 4 quarters of the way.
#[inline(always)]
fn free_travel<L: Lanes, const Q: u32>(lanes: L, before: L::Int, after: L::Int, unit: i32) -> Product<L, 24, Q> {
    Fx::new(lanes, before) * Fx::splat(lanes, 3 * unit)
        + Fx::<L, 24>::new(lanes, after) * Fx::<L, Q>::splat(lanes, 5 * unit)
}

/// The travel of a batch of bodies, given what the constraints added to the sums of their velocities.
#[inline(always)]
fn travel<L: Lanes>(lanes: L, before: [L::Int; 4], after: [L::Int; 4], extra: [L::Int; 4]) -> [L::Int; 4] {
    let mut travel = [lanes.splat(0); 4];
    for axis in 0..2 {
        let pushed = Fx::<L, 28>::new(lanes, extra[axis]) * Fx::<L, 5>::splat(lanes, 32);
        travel[axis] = (free_travel::<L, 9>(lanes, before[axis], after[axis], 1) + pushed).capped::<16>(MAX_TRAVEL).raw;
    }
    let free = free_travel::<L, 40>(lanes, before[2], after[2], TURNS_PER_RADIAN).round::<32>();
    let radians = (Fx::<L, 28>::new(lanes, extra[2]) * inverse_radius(Fx::new(lanes, before[3]))).capped::<28>(3 << 28);
    let pushed = (radians * Fx::<L, 31>::splat(lanes, TURNS_PER_RADIAN)).round();
    let room = [free.of(-MAX_TURN) + (-free).positive(), free.of(MAX_TURN) - free.positive()];
    travel[2] = (free + pushed.max(room[0]).min(room[1])).raw;
    travel
}

impl Bodies {
    /// Works out each body's travel, and leaves in `velocities` only what the constraints added.
    pub fn measure<L: Lanes>(&mut self, (lanes, workers): (L, Workers)) {
        let rows = self.moving_rows();
        let results = (&mut self.velocities[..rows], &mut self.sums[..rows], &mut self.travels[..rows]);
        workers.share(rows, SHARE, results, |part, (velocities, sums, travels)| {
            let (initial, gains) = (&self.initial[part.range.clone()], &self.gains[part.range.clone()]);
            let (before, after) = (&self.before[part.range.clone()], &self.after[part.range]);
            lanes.enter(
                #[inline(always)]
                || {
                    // Free motion alone would end at `initial` + 4 gains, with a sum of 4 `initial` + 10 gains.
                    for at in (0..4 * travels.len()).step_by(L::WIDTH) {
                        let (velocity, sum) =
                            (&mut velocities.as_flattened_mut()[at..], &mut sums.as_flattened_mut()[at..]);
                        let initial = Fx::<L, 20>::load(lanes, &initial.as_flattened()[at..]);
                        let gain = Fx::<L, 20>::load(lanes, &gains.as_flattened()[at..]);
                        lanes.store((Fx::load(lanes, velocity) - initial - gain.doubled(2)).raw, velocity);
                        let free = initial.doubled(2) + gain.doubled(3) + gain.doubled(1);
                        lanes.store((Fx::load(lanes, sum) - free).raw, sum);
                    }
                    for at in (0..travels.len()).step_by(L::WIDTH) {
                        let (before, after) = (lanes.read_rows(&before[at..]), lanes.read_rows(&after[at..]));
                        lanes
                            .write_rows(travel(lanes, before, after, lanes.read_rows(&sums[at..])), &mut travels[at..]);
                    }
                },
            );
            0
        });
    }

    /// Ends a body's motion at `time`, from where it is only carried along. Gravity stops with it, or a body would gain
    /// speed without falling.
    pub fn stop(&mut self, slot: usize, time: i64, carry: [i32; 3]) {
        let part = |whole: i64| round::shift(whole * time, WHOLE.ilog2());
        let ([x, y, turn, _], most) = (self.travels[slot].map(|whole| part(whole.into())), 1 << 29);
        let [x, y] = [x + i64::from(carry[0]), y + i64::from(carry[1])].map(|travel| travel.clamp(-most, most));
        self.travels[slot] = [x as i32, y as i32, round::saturate(turn + i64::from(carry[2])), 0];
        // Where a constraint already answered gravity, there is none left to take back.
        if self.velocities[slot] == [0; 4] {
            for (after, &before) in self.after[slot].iter_mut().zip(&self.before[slot]) {
                *after = (i64::from(before) + part(i64::from(*after) - i64::from(before))) as i32;
            }
        }
    }

    /// Writes the new poses and velocities to the state, and lists the bodies that moved.
    pub fn advance(&self, workers: Workers, state: &mut State, slots: &Slots, report: &mut Report) {
        let awake = &mut state.bodies.awake[..];
        let saturations = workers.share(awake.len(), SHARE, awake, |part, awake| {
            let (after, added) = (&self.after[part.range.clone()], &self.velocities[part.range.clone()]);
            let (before, travels) = (&self.before[part.range.clone()], &self.travels[part.range]);
            let mut saturations = 0;
            for (slot, body) in awake.iter_mut().enumerate() {
                let (free, added) = (after[slot], added[slot]);
                let linear = |axis: usize| i64::from(free[axis]) + (i64::from(added[axis]) << 4);
                let spin = i64::from(free[2]) + round::shift(i64::from(added[2]) << 9, before[slot][3] as u32 + 1);
                saturations += move_body(body, [linear(0), linear(1), spin], travels[slot]);
            }
            saturations
        });
        report.counters.saturations = report.counters.saturations.saturating_add(saturations);
        report.list_moved(
            slots.ids().iter().zip(&self.travels).map(|(&id, &[x, y, turn, _])| (BodyId(id), x | y | turn != 0)),
        );
    }
}

/// Returns how many limits it met.
#[inline(always)]
fn move_body(body: &mut Body, velocity: [i64; 3], [x, y, turn, _]: [i32; 4]) -> u32 {
    let ([vx, vy, spin, _], too_fast) = saturated(velocity);
    let (motion, model) = (&mut body.motion, &*body.model);
    let at_edge = motion.travel([x, y]);
    motion.angle = Angle::from_raw(motion.angle.raw().wrapping_add_signed(turn));
    (motion.velocity, motion.spin) = (LinearVelocity::from_raw([vx, vy]), AngularVelocity::from_raw(spin));
    motion.push = [0; 3];
    motion.course = if motion.course == Course::Arriving { Course::Arrived } else { Course::Steady };

    // In raw metres a tick: how far a push-out moved it, and the speed of its farthest point.
    let is_still = if model.mass.is_some() {
        let speed =
            (i64::from(vx.abs().max(vy.abs())) + ((i64::from(spin.abs()) * i64::from(model.reach)) >> 16)) >> 14;
        is_within(x, STILL_TRAVEL as i32) & is_within(y, STILL_TRAVEL as i32) & (speed < STILL_TRAVEL)
    } else {
        vx | vy | spin == 0
    };
    motion.still = (motion.still + 1).min(STILL_TICKS) * u8::from(is_still & model.properties.can_sleep);
    u32::from(too_fast) + u32::from(at_edge)
}
