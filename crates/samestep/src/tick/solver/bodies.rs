//! Bodies as the solver sees them, and the way back to the state.
//!
//! Free motion is integrated at Q24 and rounded once a tick. The solver runs the same motion at Q20, and only what the
//! constraints changed in it is added, so a body that touches nothing loses no precision.

use super::ends::inverse_radius;
use crate::{
    Angle, AngularVelocity, Body, Counters, LinearVelocity, Position,
    geom::impact::{Sweep, WHOLE},
    lanes::{Fx, Lanes, Product, Row},
    report::Report,
    round,
    state::{
        State,
        body::{Course, in_world},
        model::Rim,
    },
    tuning::{MAX_SPEED, STILL_TICKS, STILL_TRAVEL},
};
use alloc::vec::Vec;

/// 2³²/4π: from 2⁻³³ rad to a Q32 binary angle.
const TURNS_PER_RADIAN: i32 = 341_782_638;

/// What the top speed and spin allow in a tick: 2 m, and 2 radians as a binary angle.
const MAX_TRAVEL: i32 = 2 << 16;
const MAX_TURN: i32 = 4 * TURNS_PER_RADIAN;

/// The raw spin that turns a body by exactly this binary angle in one tick, up to the speed limit.
pub fn spin_for_turn(turn: i32) -> i32 {
    round::saturate(round::div(i64::from(turn) << 29, TURNS_PER_RADIAN.into()))
}

/// The coming tick's motion of a body whose velocity nothing changes.
pub fn steady_sweep(body: &Body) -> Sweep {
    let ([x, y], moves) = (body.velocity().raw(), body.motion.course != Course::Arrived);
    let [x, y, spin] = [x, y, body.motion.spin.raw()].map(|speed| i64::from(speed) * i64::from(moves));
    let (travel, turn) = (
        [x, y].map(|speed| round::shift(speed, 14) as i32),
        round::shift(spin * i64::from(TURNS_PER_RADIAN), 29) as i32,
    );
    Sweep { start: body.motion.centre, travel, angle: body.motion.angle, turn, pivot: body.model.pivot }
}

/// One row for each awake body, one for all that cannot move, and one for each resting body on a joint.
#[derive(Default)]
pub struct Bodies {
    /// Q20 velocity, the speed of the rim, and the rim's scale.
    pub velocities: Vec<Row>,
    /// The centre, the raw mass (0 if nothing can push it) and the rim's response.
    pub masses: Vec<Row>,
    /// The velocities that the last substep moved at.
    pub moved: Vec<Row>,
    /// Their sum so far: Q28 metres.
    pub sums: Vec<Row>,
    /// What free motion adds to the velocities each substep.
    gains: Vec<Row>,
    /// The velocities before this substep's constraints.
    pub unconstrained: Vec<Row>,
    /// The velocities at the start of the tick.
    initial: Vec<Row>,
    /// The Q24 velocity and spin at the start of the tick, with the rim's scale; and as free motion would leave them.
    before: Vec<Row>,
    after: Vec<Row>,
    /// What the constraints added to the solver's velocities.
    added: Vec<Row>,
    /// For each awake body: raw metres and a binary angle.
    pub travels: Vec<Row>,
    awake: usize,
}

/// The velocity that gravity, pushes and damping would leave a dynamic body with.
#[inline]
fn free_velocity(body: &Body, gravity: [i32; 2]) -> [i64; 3] {
    let (motion, model) = (&body.motion, &*body.model);
    let ([vx, vy], [x, y]) = (motion.velocity.raw(), model.properties.gravity.pull(gravity));
    let gain =
        |speed: i32, pull: i64, push: i64| i64::from(speed) + round::shift(pull + push.clamp(-1 << 60, 1 << 60), 6);
    let free = [gain(vx, x, motion.push[0]), gain(vy, y, motion.push[1]), gain(motion.spin.raw(), 0, motion.push[2])];
    let [linear, angular] = model.retained;
    if linear & angular == 1 << 30 {
        return free;
    }
    let damp = |speed: i64, kept: i32| round::shift_wide(i128::from(speed) * i128::from(kept), 30) as i64;
    [damp(free[0], linear), damp(free[1], linear), damp(free[2], angular)]
}

/// The three values clamped, and whether that changed any.
#[inline(always)]
fn saturated([x, y, spin]: [i64; 3]) -> (Row, bool) {
    if (x.abs() | y.abs() | spin.abs()) >> 31 == 0 {
        return ([x as i32, y as i32, spin as i32, 0], false);
    }
    ([round::saturate(x), round::saturate(y), round::saturate(spin), 0], true)
}

/// A Q24 velocity and spin in the solver's form.
#[inline(always)]
fn to_solver<L: Lanes>(lanes: L, [x, y, spin, _]: [L::Int; 4], scale: Fx<L, 0>) -> [Fx<L, 20>; 3] {
    let (one, radius) = (Fx::<L, 0>::splat(lanes, 1), scale.of(1).shl_each(scale).reread::<4>());
    // The margin keeps free motion clear of the solver's clamp, whatever the rounding of the gain.
    let rim = (Fx::<L, 24>::new(lanes, spin) * radius).capped(MAX_SPEED - 4);
    [(Fx::<L, 24>::new(lanes, x) * one).round(), (Fx::<L, 24>::new(lanes, y) * one).round(), rim]
}

/// The mean of the four substeps' free velocities, times `unit`. They lie 1, 2, 3 and 4 quarters of the way.
#[inline(always)]
fn free_travel<L: Lanes, const Q: u32>(lanes: L, before: L::Int, after: L::Int, unit: i32) -> Product<L, 24, Q> {
    Fx::new(lanes, before) * Fx::splat(lanes, 3 * unit)
        + Fx::<L, 24>::new(lanes, after) * Fx::<L, Q>::splat(lanes, 5 * unit)
}

impl Bodies {
    /// How many are awake, which is also the slot of what cannot move.
    pub fn awake(&self) -> usize {
        self.awake
    }

    /// `reaches` is empty, or holds for each awake body the farthest that a joint acts from its centre.
    pub fn load<L: Lanes>(
        &mut self,
        lanes: L,
        state: &mut State,
        reaches: &[u32],
        anchors: &[Row],
        counters: &mut Counters,
    ) {
        let rows = (state.bodies.awake.len() + 1 + anchors.len()).next_multiple_of(L::WIDTH);
        self.read(state, reaches, rows, counters);
        lanes.enter(
            #[inline(always)]
            || {
                for at in (0..rows).step_by(L::WIDTH) {
                    let before = lanes.read_rows(&self.before[at..]);
                    let scale = Fx::new(lanes, before[3]);
                    let (from, to) =
                        (to_solver(lanes, before, scale), to_solver(lanes, lanes.read_rows(&self.after[at..]), scale));
                    let gains = [(to[0] - from[0]).halved(2), (to[1] - from[1]).halved(2), (to[2] - from[2]).halved(2)];
                    lanes.write_rows([from[0].raw, from[1].raw, from[2].raw, scale.raw], &mut self.initial[at..]);
                    lanes.write_rows([gains[0].raw, gains[1].raw, gains[2].raw, lanes.splat(0)], &mut self.gains[at..]);
                }
            },
        );
        self.velocities.clone_from(&self.initial);
        self.unconstrained.clone_from(&self.initial);
        self.sums.clear();
        self.sums.resize(rows, [0; 4]);
    }

    fn read(&mut self, state: &mut State, reaches: &[u32], rows: usize, counters: &mut Counters) {
        let (awake, gravity) = (&mut state.bodies.awake, state.settings.gravity.raw());
        (self.awake, counters.awake) = (awake.len(), awake.len() as u32);
        let Self { masses, moved, gains, initial, before, after, added, travels, .. } = self;
        for list in [&mut *masses, moved, gains, initial, &mut *before, &mut *after, added, travels] {
            list.resize(rows, [0; 4]);
        }
        masses[awake.len()..].fill([0; 4]);
        after[awake.len()..].fill([0; 4]);
        before[awake.len()..].fill([0, 0, 0, Rim::MAX_SCALE as i32]);
        let mut saturations = 0;
        for (slot, (body, ((mass, before), after))) in
            awake.iter_mut().zip(masses.iter_mut().zip(before).zip(after)).enumerate()
        {
            if body.motion.course == Course::Arrived {
                (body.motion.velocity, body.motion.spin) = (LinearVelocity::ZERO, AngularVelocity::ZERO);
            }
            let (model, [x, y], [vx, vy]) = (&*body.model, body.motion.centre.raw(), body.motion.velocity.raw());
            let rim = reaches.get(slot).map_or(model.rim, |&reach| model.rim.reaching(reach));
            *mass = [x, y, model.mass.map_or(0, |mass| mass.raw() as i32), rim.response];
            *before = [vx, vy, body.motion.spin.raw(), rim.scale as i32];
            let (free, clamped) =
                if model.mass.is_some() { saturated(free_velocity(body, gravity)) } else { (*before, false) };
            (*after, saturations) = (free, saturations + u32::from(clamped));
        }
        counters.saturations = counters.saturations.saturating_add(saturations);
    }

    /// Adds a substep of free motion, and repeats what the constraints did in the substep before.
    pub fn accelerate<L: Lanes>(&mut self, lanes: L) {
        lanes.enter(
            #[inline(always)]
            || {
                let rows = chunks::<L>(&mut self.velocities).zip(chunks::<L>(&mut self.unconstrained));
                for ((velocity, unconstrained), gain) in rows.zip(chunks::<L>(&mut self.gains)) {
                    let now = Fx::<L, 20>::load(lanes, velocity);
                    let (free, repeat) = (now + Fx::load(lanes, gain), now - Fx::load(lanes, unconstrained));
                    lanes.store(free.raw, unconstrained);
                    lanes.store((free + repeat).capped(MAX_SPEED).raw, velocity);
                }
            },
        );
    }

    /// Moves every body by a substep.
    pub fn integrate<L: Lanes>(&mut self, lanes: L) {
        lanes.enter(
            #[inline(always)]
            || {
                let rows = chunks::<L>(&mut self.velocities).zip(chunks::<L>(&mut self.moved));
                for ((velocity, moved), sum) in rows.zip(chunks::<L>(&mut self.sums)) {
                    let now = Fx::<L, 20>::load(lanes, velocity);
                    lanes.store(now.raw, moved);
                    lanes.store((now + Fx::load(lanes, sum)).raw, sum);
                }
            },
        );
    }

    /// Warm starting lets velocities pass the limit while opposed impulses cancel; this brings them back.
    pub fn clamp<L: Lanes>(&mut self, lanes: L) {
        lanes.enter(
            #[inline(always)]
            || {
                for velocity in chunks::<L>(&mut self.velocities) {
                    lanes.store(Fx::<L, 20>::load(lanes, velocity).capped(MAX_SPEED).raw, velocity);
                }
            },
        );
    }

    /// Works out each body's travel, and what the constraints did to its velocity.
    pub fn measure<L: Lanes>(&mut self, lanes: L) {
        lanes.enter(
            #[inline(always)]
            || {
                // Free motion alone would end at `initial` + 4 gains, with a sum of 4 `initial` + 10 gains.
                let results = chunks::<L>(&mut self.added)
                    .zip(chunks::<L>(&mut self.sums))
                    .zip(chunks::<L>(&mut self.velocities));
                for (((added, sum), velocity), (initial, gain)) in
                    results.zip(chunks::<L>(&mut self.initial).zip(chunks::<L>(&mut self.gains)))
                {
                    let (initial, gain) = (Fx::<L, 20>::load(lanes, initial), Fx::<L, 20>::load(lanes, gain));
                    lanes.store((Fx::load(lanes, velocity) - initial - gain.doubled(2)).raw, added);
                    lanes.store(
                        (Fx::load(lanes, sum) - initial.doubled(2) - gain.doubled(3) - gain.doubled(1)).raw,
                        sum,
                    );
                }
                for at in (0..self.travels.len()).step_by(L::WIDTH) {
                    let (before, after) = (lanes.read_rows(&self.before[at..]), lanes.read_rows(&self.after[at..]));
                    let (extra, mut travel) = (lanes.read_rows(&self.sums[at..]), [lanes.splat(0); 4]);
                    for axis in 0..2 {
                        let pushed = Fx::<L, 28>::new(lanes, extra[axis]) * Fx::<L, 5>::splat(lanes, 32);
                        travel[axis] = (free_travel::<L, 9>(lanes, before[axis], after[axis], 1) + pushed)
                            .capped::<16>(MAX_TRAVEL)
                            .raw;
                    }
                    let free = free_travel::<L, 40>(lanes, before[2], after[2], TURNS_PER_RADIAN).round::<32>();
                    let per_radius = inverse_radius(Fx::new(lanes, before[3]));
                    let radians = (Fx::<L, 28>::new(lanes, extra[2]) * per_radius).capped::<28>(3 << 28);
                    let pushed = (radians * Fx::<L, 31>::splat(lanes, TURNS_PER_RADIAN)).round();
                    let room = [free.of(-MAX_TURN) + (-free).positive(), free.of(MAX_TURN) - free.positive()];
                    travel[2] = (free + pushed.max(room[0]).min(room[1])).raw;
                    lanes.write_rows(travel, &mut self.travels[at..]);
                }
            },
        );
    }

    /// Ends a body's motion at `time`, from where it is only carried along. Gravity stops with it, or a body would gain
    /// speed without falling.
    pub fn stop(&mut self, slot: usize, time: i64, carry: [i32; 3]) {
        let part = |whole: i64| round::shift(whole * time, WHOLE.ilog2());
        let ([x, y, turn, _], most) = (self.travels[slot].map(|whole| part(whole.into())), 1 << 29);
        let [x, y] = [x + i64::from(carry[0]), y + i64::from(carry[1])].map(|travel| travel.clamp(-most, most));
        self.travels[slot] = [x as i32, y as i32, round::saturate(turn + i64::from(carry[2])), 0];
        // Where a constraint already answered gravity, there is none left to take back.
        if self.added[slot] == [0; 4] {
            for (after, &before) in self.after[slot].iter_mut().zip(&self.before[slot]) {
                *after = (i64::from(before) + part(i64::from(*after) - i64::from(before))) as i32;
            }
        }
    }

    /// Writes the new poses and velocities to the state.
    pub fn advance(&self, state: &mut State, report: &mut Report) {
        let mut saturations = 0_u32;
        let results = self.after.iter().zip(&self.added).zip(self.travels.iter().zip(&self.before));
        for (body, ((free, added), (&[x, y, turn, _], before))) in state.bodies.awake.iter_mut().zip(results) {
            let linear = |axis: usize| i64::from(free[axis]) + (i64::from(added[axis]) << 4);
            let spin = i64::from(free[2]) + round::shift(i64::from(added[2]) << 9, before[3] as u32 + 1);
            let ([vx, vy, spin, _], too_fast) = saturated([linear(0), linear(1), spin]);
            let (motion, model) = (&mut body.motion, &*body.model);
            let target = [motion.centre.raw()[0] + x, motion.centre.raw()[1] + y];
            motion.centre = in_world(Position::from_raw(target));
            motion.angle = Angle::from_raw(motion.angle.raw().wrapping_add_signed(turn));
            (motion.velocity, motion.spin) = (LinearVelocity::from_raw([vx, vy]), AngularVelocity::from_raw(spin));
            saturations += u32::from(too_fast) + u32::from(motion.centre.raw() != target);
            motion.push = [0; 3];
            motion.course = if motion.course == Course::Arriving { Course::Arrived } else { Course::Steady };

            // In raw metres a tick: the speed of its farthest point, and how far a push-out moved it.
            let speed =
                (i64::from(vx.abs().max(vy.abs())) + ((i64::from(spin.abs()) * i64::from(model.reach)) >> 16)) >> 14;
            let is_still = if model.mass.is_some() {
                speed.max(x.abs().max(y.abs()).into()) < STILL_TRAVEL
            } else {
                vx | vy | spin == 0
            };
            motion.still = (motion.still + 1).min(STILL_TICKS) * u8::from(is_still & model.properties.can_sleep);
            if x | y | turn != 0 {
                report.moved.push(body.id());
            }
        }
        report.counters.saturations = report.counters.saturations.saturating_add(saturations);
    }
}

/// Rows as plain runs of values. A row's fourth value is small and gains nothing, so these passes leave it as it is.
#[inline(always)]
fn chunks<L: Lanes>(rows: &mut [Row]) -> core::slice::ChunksExactMut<'_, i32> {
    rows.as_flattened_mut().chunks_exact_mut(L::WIDTH)
}
