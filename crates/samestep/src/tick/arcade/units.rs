//! The awake bodies as the arcade stage sees them, and the way back to the state.

use super::plans::{self, Plans};
use crate::{
    Aabb, Body, BodyId, Filter, LinearVelocity, Position,
    geom::{Hull, tolerance::MARGIN},
    lanes::{Lanes, MAX_WIDTH, Row, Workers, prefetch},
    report::Report,
    round,
    state::{
        State,
        body::{Course, in_world},
        unit::Unit,
    },
    tick::{
        slots::Slots,
        solver::{free_velocity, saturated, sinks},
    },
    tuning::{STILL_TICKS, STILL_TRAVEL},
};
use alloc::vec::Vec;

/// The fewest units that are worth a thread.
const SHARE: usize = 1024;

/// So many bodies are read at a time that their rows stay in the cache.
pub const BLOCK: usize = 256;

/// The bits of a role. A body with none is left to the rigid stages.
pub mod role {
    pub const UNIT: u8 = 1;
    /// The rigid stages move it first.
    pub const LENT: u8 = 1 << 1;
    /// It is no disc.
    pub const SHAPED: u8 = 1 << 2;
    pub const CAN_SLEEP: u8 = 1 << 3;
    /// Its filter is not the [common](super::Units::filter) one.
    pub const OWN_FILTER: u8 = 1 << 4;
}

/// Each list has an entry for each awake body. The rows go on with one for what cannot move, in whole batches.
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
    /// The filter of the first unit.
    common: Filter,
    /// Every body's filter, if they are not all the common one, or if it does not meet itself.
    pub filters: Vec<Filter>,
    /// Whether some unit is no disc.
    pub any_shaped: bool,
    saturations: u32,
}

/// A unit's collider, placed.
fn place(body: &Body) -> Hull {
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

/// What every body is read with.
#[derive(Clone, Copy)]
struct Surroundings {
    gravity: [i32; 2],
    filter: Filter,
}

/// Fills in each body's role and disc, and in its plan the velocities after and before free motion. Returns how many
/// met the limit.
fn read(bodies: &[Body], world: Surroundings, roles: &mut [u8], discs: &mut [Row], plans: &mut [Row]) -> u32 {
    let (fall, mut saturations) = (world.gravity.map(|pull| round::shift(pull.into(), 6)), 0);
    for (slot, (body, (role, (disc, plan)))) in
        bodies.iter().zip(roles.iter_mut().zip(discs.iter_mut().zip(plans))).enumerate()
    {
        if let Some(later) = bodies.get(slot + 16) {
            prefetch(&raw const later.model.unit);
        }
        let motion = &body.motion;
        let Some(unit) = body.model.unit.as_ref().filter(|_| motion.course == Course::Steady) else {
            (*role, *disc, *plan) = (0, [0; 4], [0; 4]);
            continue;
        };
        let ([x, y], [vx, vy]) = (motion.centre.raw(), motion.velocity.raw());
        let wanted = if unit.falls_plainly && motion.push[0] | motion.push[1] == 0 {
            [i64::from(vx) + fall[0], i64::from(vy) + fall[1], 0]
        } else {
            let [x, y, _] = free_velocity(body, world.gravity);
            [x, y, 0]
        };
        let (after, clamped) = saturated(wanted);
        saturations += u32::from(clamped);
        (*disc, *plan) = ([x, y, unit.mass as i32, unit.thickness], [after[0], after[1], vx, vy]);
        *role = role_of(unit, world.filter);
    }
    saturations
}

#[inline(always)]
fn role_of(unit: &Unit, common: Filter) -> u8 {
    role::UNIT
        | (role::SHAPED * u8::from(!unit.is_disc))
        | (role::CAN_SLEEP * u8::from(unit.can_sleep))
        | (role::OWN_FILTER * u8::from(unit.filter != common))
}

/// Replaces the box that a body would have as a disc.
#[inline(never)]
fn mend_box(body: &Body, role: u8, [x, y, _, radius]: Row, bounds: &mut Row) {
    if role == 0 {
        return *bounds = box_of(body).raw();
    }
    let (real, disc) = (place(body).view().bounds().raw(), Aabb::point([x, y]).grown(radius).raw());
    *bounds = core::array::from_fn(|side| bounds[side] - disc[side] + real[side]);
}

impl Units {
    /// The slot of what cannot move.
    pub fn fixed(&self) -> usize {
        self.roles.len()
    }

    /// The roles of all of them together.
    pub fn all_roles(&self) -> u8 {
        self.roles.iter().fold(0, |all, role| all | role)
    }

    #[inline]
    pub fn filter(&self, slot: usize) -> Filter {
        self.filters.get(slot).copied().unwrap_or(self.common)
    }

    /// A unit's collider, placed.
    #[inline]
    pub fn hull(&self, awake: &[Body], slot: usize) -> Hull {
        let [x, y, _, radius] = self.discs[slot];
        if self.roles[slot] & role::SHAPED == 0 { Hull::from_rows([[x, y, 0, 0]], radius) } else { place(&awake[slot]) }
    }

    pub fn muster<L: Lanes>(&mut self, (lanes, workers): (L, Workers), state: &State, slots: &Slots) {
        let (awake, count) = (&state.bodies.awake[..], state.bodies.awake.len());
        let rows = (count + 1).next_multiple_of(MAX_WIDTH);
        self.roles.resize(count, 0);
        for list in [&mut self.discs, &mut self.speeds, &mut self.plans, &mut self.boxes] {
            list.resize(rows + sinks(workers), [0; 4]);
            list[count..].fill([0; 4]);
        }
        self.common = awake.iter().find_map(|body| body.model.unit).map(|unit| unit.filter).unwrap_or_default();
        let world = Surroundings { gravity: state.settings.gravity.raw(), filter: self.common };
        let lists = (
            &mut self.roles[..],
            &mut self.discs[..],
            &mut self.boxes[..],
            (&mut self.plans[..], &mut self.speeds[..]),
        );
        self.saturations = workers.share(count, SHARE, lists, |part, (roles, discs, boxes, (plans, speeds))| {
            let mut saturations = 0;
            for (at, bodies) in (0..).step_by(BLOCK).zip(awake[part.range].chunks(BLOCK)) {
                let (roles, discs) = (&mut roles[at..][..bodies.len()], &mut discs[at..]);
                saturations += read(bodies, world, roles, discs, &mut plans[at..]);
                let rows = Plans { discs, plans: &mut plans[at..], speeds: &mut speeds[at..] };
                plans::make(lanes, bodies.len(), rows, &mut boxes[at..]);
                for (slot, &role) in roles.iter().enumerate() {
                    if role & (role::UNIT | role::SHAPED) != role::UNIT {
                        mend_box(&bodies[slot], role, discs[slot], &mut boxes[at + slot]);
                    }
                }
            }
            saturations
        });
        self.boxes.truncate(count);
        for slot in state.joints.awake.iter().flat_map(|joint| [joint.id.a, joint.id.b]).filter_map(|id| slots.get(id))
        {
            self.roles[slot] = 0;
        }
        let roles = self.all_roles();
        self.any_shaped = roles & role::SHAPED != 0;
        self.filters.clear();
        if roles & role::OWN_FILTER != 0 || !self.common.meets(self.common) {
            self.filters.extend(awake.iter().map(|body| body.model.unit.map_or(world.filter, |unit| unit.filter)));
        }
    }

    /// Whether a unit goes more than half its inner radius in this tick.
    pub fn is_fast(&self, slot: usize) -> bool {
        plans::is_fast(self.plans[slot], self.discs[slot][3])
    }

    /// What the contacts have added to a unit's Q20 velocity so far.
    pub fn pressure(&self, slot: usize) -> [i32; 2] {
        let (now, first) = (self.speeds[slot], plans::first_speeds_of(self.plans[slot], false));
        [now[0] - first[0], now[1] - first[1]]
    }

    /// Starts a lent unit again from what the rigid stages made of it.
    pub fn replan(&mut self, slot: usize, body: &Body) {
        let ([vx, vy], [x, y], from) = (body.velocity().raw(), body.motion.centre.raw(), self.discs[slot]);
        self.plans[slot] = [vx, vy, x - from[0], y - from[1]];
        self.speeds[slot] = plans::first_speeds_of(self.plans[slot], true);
    }

    /// Adds what the contacts did to the plans.
    pub fn settle<L: Lanes>(&mut self, (lanes, workers): (L, Workers)) {
        let lists = (&mut self.plans[..], &mut self.speeds[..]);
        self.saturations += workers.share(self.roles.len(), SHARE, lists, |part, (plans, speeds)| {
            plans::settle(
                lanes,
                &self.roles[part.range.clone()],
                Plans { discs: &self.discs[part.range.start..], plans, speeds },
            )
        });
    }

    /// Writes the new positions and velocities to the state, and lists the units that moved.
    pub fn advance(&self, workers: Workers, state: &mut State, slots: &Slots, report: &mut Report) {
        let at_edge = workers.share(self.roles.len(), SHARE, &mut state.bodies.awake[..], |part, awake| {
            let (units, mut at_edge) = (self.roles[part.range.clone()].iter().zip(&self.plans[part.range]), 0);
            for (body, (&role, &[vx, vy, x, y])) in awake.iter_mut().zip(units).filter(|unit| *unit.1.0 != 0) {
                let motion = &mut body.motion;
                let target = [motion.centre.raw()[0] + x, motion.centre.raw()[1] + y];
                (motion.centre, motion.velocity) =
                    (in_world(Position::from_raw(target)), LinearVelocity::from_raw([vx, vy]));
                at_edge += u32::from(motion.centre.raw() != target);
                motion.push = [0; 3];
                let fastest = (vx.abs().max(vy.abs()) >> 14).max(x.abs()).max(y.abs());
                let is_still = (i64::from(fastest) < STILL_TRAVEL) & (role & role::CAN_SLEEP != 0);
                motion.still = (motion.still + 1).min(STILL_TICKS) * u8::from(is_still);
            }
            at_edge
        });
        let marks = self.roles.iter().zip(&self.plans).map(|(&role, plan)| (role != 0) & (plan[2] | plan[3] != 0));
        report.list_moved(slots.ids().iter().map(|&id| BodyId(id)).zip(marks));
        report.counters.saturations = report.counters.saturations.saturating_add(self.saturations + at_edge);
    }
}
