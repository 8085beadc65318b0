//! The awake bodies as the arcade stage sees them, and the way back to the state.

use crate::{
    Aabb, Body, BodyId, Filter, LinearVelocity, Position,
    geom::{
        Hull,
        tolerance::{MARGIN, SLOP},
    },
    lanes::Row,
    report::Report,
    round,
    state::{
        State,
        body::{Course, in_world},
        unit::Unit,
    },
    tick::{slots::Slots, solver::free_velocity},
    tuning::{STILL_TICKS, STILL_TRAVEL},
};
use alloc::vec::Vec;

/// The bits of a role. A body with none is left to the rigid stages.
pub mod role {
    pub const UNIT: u8 = 1;
    /// The rigid stages move it first.
    pub const LENT: u8 = 1 << 1;
    /// It is no disc.
    pub const SHAPED: u8 = 1 << 2;
    /// It goes more than a quarter of its least width in this tick.
    pub const FAST: u8 = 1 << 3;
    pub const CAN_SLEEP: u8 = 1 << 4;
}

/// From Q20 m/s to raw metres a tick.
pub const TRAVEL_SHIFT: u32 = 10;

/// Each list has an entry for each awake body. `discs` and `speeds` have one more, for what cannot move.
#[derive(Default)]
pub struct Units {
    pub roles: Vec<u8>,
    /// The centre, the raw mass and the raw thickness.
    pub discs: Vec<Row>,
    /// At Q20, the velocity to end the tick with, and the one to move at. Only the second undoes overlaps, so a
    /// push-out is no bounce.
    pub speeds: Vec<Row>,
    /// The Q24 velocity and the raw travel: without this stage's contacts, until [`settle`](Self::settle).
    pub plans: Vec<Row>,
    /// All that the body may cover on its way.
    pub boxes: Vec<Row>,
    /// The units' filters; empty when they are all one that meets itself.
    pub filters: Vec<Filter>,
    /// Whether some unit is no disc.
    pub any_shaped: bool,
    saturations: u32,
}

/// A unit's collider, placed.
#[inline]
pub fn hull_of(body: &Body) -> Hull {
    Hull::new(&body.collider(0).expect("a unit has a first collider").shape, &body.transform())
}

/// The box of any awake body, over a tick at its velocity.
fn box_of(body: &Body) -> Aabb {
    let (transform, mut bounds) = (body.transform(), Aabb::point(body.motion.centre.raw()));
    body.model.colliders.for_each(|_, collider| {
        bounds = bounds.union(Hull::new(&collider.shape, &transform).view().bounds());
    });
    // A Q24 spin is a Q30 angle a tick.
    let arc = (i64::from(body.motion.spin.raw()).abs() * i64::from(body.model.core_reach)) >> 30;
    let travel = body.motion.velocity.raw().map(|speed| round::shift(speed.into(), 14) as i32);
    bounds.swept(travel).grown(arc.min(body.model.core_reach.into()) as i32).grown(MARGIN / 2)
}

#[inline]
fn to_solver([x, y]: [i32; 2]) -> [i32; 2] {
    [x, y].map(|speed| round::shift(speed.into(), 4) as i32)
}

#[inline]
fn to_travel([x, y]: [i32; 2]) -> [i32; 2] {
    [x, y].map(|speed| round::shift(speed.into(), TRAVEL_SHIFT) as i32)
}

#[inline]
fn is_fast([x, y]: [i32; 2], thickness: i32) -> bool {
    let square = |value: i32| i64::from(value) * i64::from(value);
    square(x) + square(y) > square((thickness / 2).max(SLOP))
}

/// The speeds that a plan starts the solver with.
#[inline]
fn first_speeds([vx, vy, x, y]: Row, lent: bool) -> Row {
    let [vx, vy] = to_solver([vx, vy]);
    // The cap is the solver's own, and only a body carried along by a sweep can meet it.
    let speed = |travel: i32| travel.clamp(-1 << 18, 1 << 18) << TRAVEL_SHIFT;
    if lent { [vx, vy, speed(x), speed(y)] } else { [vx, vy, vx, vy] }
}

impl Units {
    /// The slot of what cannot move.
    pub fn fixed(&self) -> usize {
        self.roles.len()
    }

    pub fn muster(&mut self, state: &State, slots: &Slots) {
        let (awake, gravity) = (&state.bodies.awake, state.settings.gravity.raw());
        let count = awake.len();
        self.roles.resize(count, 0);
        for list in [&mut self.discs, &mut self.speeds, &mut self.plans, &mut self.boxes] {
            list.resize(count + 1, [0; 4]);
            list[count] = [0; 4];
        }
        self.boxes.pop();
        let filter = awake.iter().find_map(|body| body.model.unit).map(|unit| unit.filter).unwrap_or_default();
        let (fall, mut uniform) = (gravity.map(|pull| round::shift(pull.into(), 6)), filter.meets(filter));
        (self.any_shaped, self.saturations) = (false, 0);
        for (slot, body) in awake.iter().enumerate() {
            let Some(unit) = body.model.unit.as_ref().filter(|_| body.motion.course == Course::Steady) else {
                self.dismiss(slot, body);
                continue;
            };
            let before = body.motion.velocity.raw().map(i64::from);
            let wanted = if unit.falls_plainly && body.motion.push[0] | body.motion.push[1] == 0 {
                [before[0] + fall[0], before[1] + fall[1]]
            } else {
                let [x, y, _] = free_velocity(body, gravity);
                [x, y]
            };
            uniform &= unit.filter == filter;
            self.enlist(slot, body, unit, before, wanted);
        }
        for slot in state.joints.awake.iter().flat_map(|joint| [joint.id.a, joint.id.b]).filter_map(|id| slots.get(id))
        {
            self.roles[slot] = 0;
        }
        self.filters.clear();
        if !uniform {
            self.filters.extend(awake.iter().map(|body| body.model.unit.map_or(filter, |unit| unit.filter)));
        }
    }

    #[inline(never)]
    fn dismiss(&mut self, slot: usize, body: &Body) {
        (self.roles[slot], self.boxes[slot]) = (0, box_of(body).raw());
    }

    #[inline(always)]
    fn enlist(&mut self, slot: usize, body: &Body, unit: &Unit, before: [i64; 2], wanted: [i64; 2]) {
        let (after, [x, y]) = (wanted.map(round::saturate), body.motion.centre.raw());
        self.saturations += u32::from(after.map(i64::from) != wanted);
        // A body that touches nothing goes as far as the rigid solver's substeps would take it.
        let free = [0, 1].map(|k| round::shift(3 * before[k] + 5 * i64::from(after[k]), 17) as i32);
        let plan = [after[0], after[1], free[0], free[1]];
        let speeds = first_speeds(plan, false);
        let pushed = to_travel([speeds[2], speeds[3]]);
        let [left, bottom, right, top] = if unit.is_disc {
            [x - unit.thickness, y - unit.thickness, x + unit.thickness, y + unit.thickness]
        } else {
            self.any_shaped = true;
            shaped_bounds(body)
        };
        let (low, high) = (|k: usize| free[k].min(pushed[k]).min(0), |k: usize| free[k].max(pushed[k]).max(0));
        let margin = MARGIN / 2;
        self.boxes[slot] =
            [left + low(0) - margin, bottom + low(1) - margin, right + high(0) + margin, top + high(1) + margin];
        self.roles[slot] = role::UNIT
            | (role::SHAPED * u8::from(!unit.is_disc))
            | (role::FAST * u8::from(is_fast(free, unit.thickness) | is_fast(pushed, unit.thickness)))
            | (role::CAN_SLEEP * u8::from(unit.can_sleep));
        self.discs[slot] = [x, y, unit.mass as i32, unit.thickness];
        (self.plans[slot], self.speeds[slot]) = (plan, speeds);
    }

    /// What the contacts have added to a unit's Q20 velocity so far.
    pub fn pressure(&self, slot: usize) -> [i32; 2] {
        let (now, first) = (self.speeds[slot], first_speeds(self.plans[slot], false));
        [now[0] - first[0], now[1] - first[1]]
    }

    /// Starts a lent unit again from what the rigid stages made of it.
    pub fn replan(&mut self, slot: usize, body: &Body) {
        let ([vx, vy], [x, y], from) = (body.velocity().raw(), body.motion.centre.raw(), self.discs[slot]);
        self.plans[slot] = [vx, vy, x - from[0], y - from[1]];
        self.speeds[slot] = first_speeds(self.plans[slot], true);
    }

    /// Adds what the contacts did to the plans.
    ///
    /// They may shorten a travel, or take it an eighth of the unit's least width aside along each axis. So a unit's
    /// middle never reaches a wall that it had no contact with.
    pub fn settle(&mut self) {
        let units = self.roles.iter().zip(&self.discs).zip(self.plans.iter_mut().zip(&self.speeds));
        for ((&role, &[.., thickness]), (plan, speeds)) in units.filter(|unit| *unit.0.0 != 0) {
            let lent = role & role::LENT != 0;
            let first = first_speeds(*plan, lent);
            let (planned, solved) = (to_travel([first[2], first[3]]), to_travel([speeds[2], speeds[3]]));
            let untouched = (speeds[2] == first[2]) & (speeds[3] == first[3]);
            // Only the line of a swept travel is known to be clear, not the box around it.
            let swept = lent && is_fast(planned, thickness);
            for k in 0..2 {
                let wanted = i64::from(plan[k]) + (i64::from(speeds[k] - first[k]) << 4);
                plan[k] = round::saturate(wanted);
                self.saturations += u32::from(i64::from(plan[k]) != wanted);
                let start = if swept { planned[k] } else { 0 };
                let (low, high) = (planned[k].min(start) - thickness / 4, planned[k].max(start) + thickness / 4);
                plan[k + 2] = if untouched { plan[k + 2] } else { solved[k].max(low).min(high) };
            }
        }
    }

    /// Writes the new positions and velocities to the state, and lists the units that moved.
    pub fn advance(&mut self, state: &mut State, report: &mut Report) {
        let mut moved = 0;
        report.moved.resize(self.roles.len(), BodyId(0));
        let units = state.bodies.awake.iter_mut().zip(&self.roles).zip(&self.plans);
        for ((body, &role), &[vx, vy, x, y]) in units.filter(|unit| *unit.0.1 != 0) {
            let motion = &mut body.motion;
            let target = [motion.centre.raw()[0] + x, motion.centre.raw()[1] + y];
            (motion.centre, motion.velocity) =
                (in_world(Position::from_raw(target)), LinearVelocity::from_raw([vx, vy]));
            self.saturations += u32::from(motion.centre.raw() != target);
            motion.push = [0; 3];
            let fastest = (vx.abs().max(vy.abs()) >> 14).max(x.abs()).max(y.abs());
            let is_still = (i64::from(fastest) < STILL_TRAVEL) & (role & role::CAN_SLEEP != 0);
            motion.still = (motion.still + 1).min(STILL_TICKS) * u8::from(is_still);
            report.moved[moved] = body.party.handle.id;
            moved += usize::from(x | y != 0);
        }
        report.moved.truncate(moved);
        report.counters.saturations = report.counters.saturations.saturating_add(self.saturations);
    }
}

#[inline(never)]
fn shaped_bounds(body: &Body) -> Row {
    hull_of(body).view().bounds().raw()
}
