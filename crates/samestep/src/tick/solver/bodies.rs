//! Bodies as the solver sees them, and the way back to the state.
//!
//! Free motion is integrated at Q24 and rounded once a tick. The solver runs the same motion at Q20, and only what the
//! constraints changed in it is added, so a body that touches nothing loses no precision.

use crate::{
    AngularVelocity, Body, BodyKind, Counters, LinearVelocity, Position,
    geom::impact::WHOLE,
    lanes::{Fx, Lanes, MAX_WIDTH, Row},
    report::Report,
    round,
    state::{
        State,
        body::{Course, in_world},
        model::{Model, Rim},
    },
    tuning::{MAX_SPEED, STILL_TICKS, STILL_TRAVEL},
};
use alloc::vec::Vec;

/// 2³²/4π: from 2⁻³³ rad to a Q32 binary angle.
const TURNS_PER_RADIAN: i64 = 341_782_638;

/// Eight times the top speed at Q24, which is the most travel in a tick at Q33.
const MAX_TRAVEL: i64 = 8 * i32::MAX as i64;

/// The raw spin that turns a body by exactly this binary angle in one tick, up to the speed limit.
pub fn spin_for_turn(turn: i32) -> i32 {
    round::saturate(round::div(i64::from(turn) << 29, TURNS_PER_RADIAN))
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
    /// What free motion adds to the Q24 velocity and spin over the tick.
    free: Vec<[i64; 3]>,
    /// For each awake body: raw metres and a binary angle.
    pub travels: Vec<Row>,
}

fn velocity_of(body: &Body) -> [i64; 3] {
    let [x, y] = body.motion.velocity.raw();
    [x, y, body.motion.spin.raw()].map(i64::from)
}

/// The velocity that gravity, pushes and damping would leave a dynamic body with.
#[inline]
fn free_velocity(body: &Body, model: &Model, gravity: [i32; 2]) -> [i64; 3] {
    let [x, y] = model.properties.gravity.pull(gravity);
    let (velocity, push) = (velocity_of(body), body.motion.push);
    let mut free =
        [0, 1, 2].map(|k| velocity[k] + round::shift([x, y, 0][k].saturating_add(push[k]).clamp(-1 << 60, 1 << 60), 6));
    if model.retained != [1 << 30; 2] {
        free = [0, 1, 2].map(|k| round::shift_wide(i128::from(free[k]) * i128::from(model.retained[k / 2]), 30) as i64);
    }
    free
}

impl Bodies {
    /// How many are awake, which is also the slot of what cannot move.
    pub fn awake(&self) -> usize {
        self.free.len()
    }

    /// `reaches` is empty, or holds for each awake body the farthest that a joint acts from its centre.
    pub fn load(&mut self, state: &mut State, reaches: &[u32], anchors: &[Row], counters: &mut Counters) {
        let (awake, gravity) = (&mut state.bodies.awake, state.settings.gravity.raw());
        counters.awake = awake.len() as u32;
        let rows = (awake.len() + 1 + anchors.len()).next_multiple_of(MAX_WIDTH / 4);
        for list in [&mut self.initial, &mut self.masses, &mut self.gains] {
            list.resize(rows, [0; 4]);
            list[awake.len()..].fill([0; 4]);
        }
        self.initial[awake.len()..].fill([0, 0, 0, Rim::MAX_SCALE as i32]);
        self.free.resize(awake.len(), [0; 3]);
        for (slot, body) in awake.iter_mut().enumerate() {
            if body.motion.course == Course::Arrived {
                (body.motion.velocity, body.motion.spin) = (LinearVelocity::ZERO, AngularVelocity::ZERO);
            }
            let (model, before) = (&*body.model, velocity_of(body));
            let wanted = if model.mass.is_some() { free_velocity(body, model, gravity) } else { before };
            let after = wanted.map(|speed| i64::from(round::saturate(speed)));
            counters.saturations = counters.saturations.saturating_add(u32::from(after != wanted));
            let rim = reaches.get(slot).map_or(model.rim, |&reach| model.rim.reaching(reach));
            // The margin keeps free motion clear of the solver's clamp, whatever the rounding of the gain.
            let most = i64::from(MAX_SPEED - 4);
            let solver = |[x, y, spin]: [i64; 3]| {
                [round::shift(x, 4), round::shift(y, 4), round::shift(spin << rim.scale, 8).clamp(-most, most)]
            };
            let (from, to, [x, y]) = (solver(before), solver(after), body.motion.centre.raw());
            let gain = [0, 1, 2].map(|k| round::shift(to[k] - from[k], 2) as i32);
            self.initial[slot] = [from[0] as i32, from[1] as i32, from[2] as i32, rim.scale as i32];
            self.gains[slot] = [gain[0], gain[1], gain[2], 0];
            self.masses[slot] = [x, y, model.mass.map_or(0, |mass| mass.raw() as i32), rim.response];
            self.free[slot] = [0, 1, 2].map(|k| after[k] - before[k]);
        }
        self.velocities.clone_from(&self.initial);
        self.unconstrained.clone_from(&self.initial);
        self.moved.resize(rows, [0; 4]);
        self.sums.clear();
        self.sums.resize(rows, [0; 4]);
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

    /// What the constraints added to a solver row, at Q24. Free motion alone gives `initial` and `gains` times these.
    #[inline]
    fn constrained(&self, slot: usize, row: Row, [initial, gains]: [i64; 2]) -> [i64; 3] {
        let [x, y, rim] = [0, 1, 2].map(|k| {
            i64::from(row[k]) - initial * i64::from(self.initial[slot][k]) - gains * i64::from(self.gains[slot][k])
        });
        [x << 4, y << 4, round::shift(rim << 9, self.initial[slot][3] as u32 + 1)]
    }

    pub fn measure_travel(&mut self, awake: &[Body]) {
        self.travels.resize(awake.len(), [0; 4]);
        for (slot, body) in awake.iter().enumerate() {
            // The four substeps move at the first velocity plus 1, 2, 3 and 4 quarters of the free change.
            let (before, added) = (velocity_of(body), self.constrained(slot, self.sums[slot], [4, 10]));
            let [x, y, turn] = [0, 1, 2]
                .map(|k| (8 * before[k] + 5 * self.free[slot][k] + 2 * added[k]).clamp(-MAX_TRAVEL, MAX_TRAVEL));
            let travel = [round::shift(x, 17), round::shift(y, 17), round::shift(turn * TURNS_PER_RADIAN, 32), 0];
            self.travels[slot] = travel.map(|value| value as i32);
        }
    }

    /// Ends a body's motion at `time`, from where it is only carried along. Gravity stops with it, or a body would gain
    /// speed without falling.
    pub fn stop(&mut self, slot: usize, time: i64, carry: [i32; 2]) {
        let part = |whole: i64| round::shift(whole * time, WHOLE.ilog2());
        let ([x, y, turn, _], most) = (self.travels[slot].map(|whole| part(whole.into())), 1 << 29);
        let [x, y] = [x + i64::from(carry[0]), y + i64::from(carry[1])].map(|travel| travel.clamp(-most, most));
        self.travels[slot] = [x as i32, y as i32, turn as i32, 0];
        // Where a constraint already answered gravity, there is none left to take back.
        if self.constrained(slot, self.velocities[slot], [1, 4]) == [0; 3] {
            self.free[slot] = self.free[slot].map(part);
        }
    }

    /// Writes the new poses and velocities to the state.
    pub fn advance(&self, state: &mut State, report: &mut Report) {
        let mut saturations = 0_u32;
        for (slot, body) in state.bodies.awake.iter_mut().enumerate() {
            let (before, added) = (velocity_of(body), self.constrained(slot, self.velocities[slot], [1, 4]));
            let wanted = [0, 1, 2].map(|k| before[k] + self.free[slot][k] + added[k]);
            let ([vx, vy, spin], [x, y, turn, _]) = (wanted.map(round::saturate), self.travels[slot]);
            let (motion, model) = (&mut body.motion, &*body.model);
            let target = [motion.centre.raw()[0] + x, motion.centre.raw()[1] + y];
            motion.centre = in_world(Position::from_raw(target));
            motion.angle = crate::Angle::from_raw(motion.angle.raw().wrapping_add_signed(turn));
            (motion.velocity, motion.spin) = (LinearVelocity::from_raw([vx, vy]), AngularVelocity::from_raw(spin));
            saturations +=
                u32::from([vx, vy, spin].map(i64::from) != wanted) + u32::from(motion.centre.raw() != target);
            motion.push = [0; 3];
            motion.course = if motion.course == Course::Arriving { Course::Arrived } else { Course::Steady };

            // In raw metres a tick: the speed of its farthest point, and how far a push-out moved it.
            let [vx, vy, spin, x, y] = [vx, vy, spin, x, y].map(|value| i64::from(value).abs());
            let speed = (vx.max(vy) + ((spin * i64::from(model.reach)) >> 16)) >> 14;
            let is_still = match model.properties.kind {
                BodyKind::Dynamic => speed.max(x).max(y) < STILL_TRAVEL,
                _ => vx | vy | spin == 0,
            };
            motion.still = if is_still && model.properties.can_sleep { (motion.still + 1).min(STILL_TICKS) } else { 0 };
            if self.travels[slot] != [0; 4] {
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
