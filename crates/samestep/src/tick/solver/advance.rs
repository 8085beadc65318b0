//! From the solver's results to each body's travel, and on to the state.

use super::{
    Bodies,
    bodies::{SHARE, TURNS_PER_RADIAN},
    ends::inverse_radius,
};
use crate::{
    Angle, AngularVelocity, BodyId, LinearVelocity,
    geom::impact::WHOLE,
    lanes::{Fx, Lanes, Mask, Product, Row, Workers},
    report::Report,
    round,
    state::{
        State,
        body::{Course, Motion, is_within},
    },
    tick::slots::Slots,
    tuning::{STILL_TICKS, STILL_TRAVEL},
};
use core::hint::cold_path;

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
                    let results = velocities
                        .as_flattened_mut()
                        .chunks_exact_mut(L::WIDTH)
                        .zip(sums.as_flattened_mut().chunks_exact_mut(L::WIDTH));
                    let free =
                        initial.as_flattened().chunks_exact(L::WIDTH).zip(gains.as_flattened().chunks_exact(L::WIDTH));
                    for ((velocity, sum), (initial, gain)) in results.zip(free) {
                        let (initial, gain) = (Fx::<L, 20>::load(lanes, initial), Fx::load(lanes, gain));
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
    pub fn advance<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        state: &mut State,
        slots: &Slots,
        report: &mut Report,
    ) {
        let lists = (&mut state.bodies.awake[..], &mut self.after[..]);
        let saturations = workers.share(lists.0.len(), SHARE, lists, |part, (awake, after)| {
            let (first, mut saturations) = (part.range.start, 0);
            lanes.enter(
                #[inline(always)]
                || {
                    for at in (0..awake.len()).step_by(L::WIDTH) {
                        let (ended, clamped) = end_velocity(
                            lanes,
                            lanes.read_rows(&after[at..]),
                            [
                                lanes.read_rows(&self.before[first + at..]),
                                lanes.read_rows(&self.velocities[first + at..]),
                                lanes.read_rows(&self.limits[first + at..]),
                            ],
                        );
                        lanes.write_rows(ended, &mut after[at..]);
                        saturations += clamped.bits().count_ones();
                    }
                },
            );
            for (body, (&ended, &travel)) in awake.iter_mut().zip(after.iter().zip(&self.travels[part.range])) {
                saturations += u32::from(move_body(&mut body.motion, ended, travel));
            }
            saturations
        });
        report.counters.saturations = report.counters.saturations.saturating_add(saturations);
        report.list_moved(
            slots.ids().iter().zip(&self.travels).map(|(&id, &[x, y, turn, _])| (BodyId(id), x | y | turn != 0)),
        );
    }
}

/// A velocity with what the constraints added to it, and where that met the limit.
#[inline(always)]
pub fn changed<L: Lanes>(velocity: Fx<L, 24>, added: Fx<L, 20>) -> (Fx<L, 24>, Mask<L>) {
    (velocity * Fx::<L, 0>::splat(added.lanes, 1) + added * Fx::<L, 4>::splat(added.lanes, 16)).saturate()
}

/// The velocity and spin that end the tick, with all ones where they are slow enough to be still; and where they met
/// the limit.
#[inline(always)]
fn end_velocity<L: Lanes>(
    lanes: L,
    free: [L::Int; 4],
    [before, added, limits]: [[L::Int; 4]; 3],
) -> ([L::Int; 4], Mask<L>) {
    let (x, y) = (
        changed(Fx::new(lanes, free[0]), Fx::new(lanes, added[0])),
        changed(Fx::new(lanes, free[1]), Fx::new(lanes, added[1])),
    );
    let turned = Fx::<L, 20>::new(lanes, added[2]) * inverse_radius(Fx::new(lanes, before[3]));
    let (spin, clamped) =
        (Fx::<L, 24>::new(lanes, free[2]) * Fx::<L, 22>::splat(lanes, 1 << 22) + turned).saturate::<24>();
    let spare = Fx::new(lanes, limits[3]) - x.0.abs().max(y.0.abs());
    let is_slow = (spin.abs() * Fx::<L, 16>::new(lanes, limits[2])).lt(spare * Fx::splat(lanes, 1 << 16));
    ([x.0.raw, y.0.raw, spin.raw, spin.of(-1).only(is_slow).raw], x.1 | y.1 | clamped)
}

/// Returns whether it met the edge of the world.
#[inline(always)]
fn move_body(motion: &mut Motion, [vx, vy, spin, slow]: Row, [x, y, turn, _]: Row) -> bool {
    motion.angle = Angle::from_raw(motion.angle.raw().wrapping_add_signed(turn));
    (motion.velocity, motion.spin) = (LinearVelocity::from_raw([vx, vy]), AngularVelocity::from_raw(spin));
    motion.push = [0; 3];
    if motion.course != Course::Steady {
        cold_path();
        motion.course = if motion.course == Course::Arriving { Course::Arrived } else { Course::Steady };
    }
    // A push-out moves it without giving it speed.
    let is_still = is_within(x, STILL_TRAVEL as i32) & is_within(y, STILL_TRAVEL as i32);
    motion.still = (motion.still + 1).min(STILL_TICKS) & slow as u8 & u8::from(is_still).wrapping_neg();
    motion.travel([x, y])
}
