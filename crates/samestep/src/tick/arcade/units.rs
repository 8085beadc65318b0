//! The awake bodies as the arcade stage sees them, and the way back to the state.

use super::plans;
use crate::{
    Aabb, Body, BodyId, Filter, LinearVelocity,
    geom::{Hull, sort::list_marked, tolerance::MARGIN},
    lanes::{Lanes, MAX_WIDTH, Part, Row, Workers},
    report::Report,
    round,
    state::{
        State,
        body::{Course, Motion, is_within},
        unit::role,
    },
    tick::{
        slots::{Slots, note_ids},
        solver::{free_velocity, is_far_from_limit, saturated, sinks},
    },
    tuning::{STILL_TICKS, STILL_TRAVEL},
};
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// The fewest units that are worth a thread.
pub const SHARE: usize = 1024;

/// The rows of more units than this are mostly outside a core's own cache.
pub const CACHED: usize = 1 << 15;

/// The processor stops reading ahead at the end of each page, so bodies are asked for this many in advance.
const AHEAD: usize = 24;

/// So many bodies are read at a time that their rows stay in the cache.
pub const BLOCK: usize = 256;

/// Each list has an entry for each awake body. The rows go on with one for what cannot move, in whole batches. The
/// boxes make way for the speeds at the [start](Self::start).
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
    /// 0 until a contact changes its speeds; then the number of the next pass. In the end, whether it moved.
    pub stirred: Vec<u8>,
    /// The filter of the first unit.
    common: Filter,
    /// Every body's filter, unless all units have the common one and it meets itself.
    pub filters: Vec<Filter>,
    /// Whether some unit is no disc.
    pub any_shaped: bool,
    saturations: u32,
    /// Each thread's stirred units.
    chosen: Vec<Vec<u32>>,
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

/// Fills in each body's role and disc, and in its plan the velocities after and before free motion. Returns how many
/// met the limit.
fn read(bodies: &[Body], gravity: [i32; 2], roles: &mut [u8], discs: &mut [Row], plans: &mut [Row]) -> u32 {
    let ([fall_x, fall_y], mut saturations) = (gravity.map(|pull| round::shift(pull.into(), 6) as i32), 0);
    for (body, (role, (disc, plan))) in bodies.iter().zip(roles.iter_mut().zip(discs.iter_mut().zip(plans))) {
        body.prefetch(AHEAD);
        let (motion, unit) = (&body.motion, body.model.unit());
        let ([x, y], [vx, vy]) = (motion.centre.raw(), motion.velocity.raw());
        (*role, *disc) = (unit.role(), [x, y, unit.mass as i32, unit.thickness()]);
        let is_free = motion.push[0] | motion.push[1] == 0;
        if is_far_from_limit([vx, vy])
            & is_free
            & (unit.role() & (role::UNIT | role::OWN_FALL) == role::UNIT)
            & (motion.course == Course::Steady)
        {
            *plan = [vx + fall_x, vy + fall_y, vx, vy];
        } else if unit.role() != 0 && motion.course == Course::Steady {
            let [x, y, _] = free_velocity(body, gravity);
            let (after, clamped) = saturated([x, y, 0]);
            (*plan, saturations) = ([after[0], after[1], vx, vy], saturations + u32::from(clamped));
        } else {
            (*role, *disc, *plan) = (0, [0; 4], [0; 4]);
        }
    }
    saturations
}

/// Returns whether it met the edge of the world.
#[inline(always)]
fn move_unit(motion: &mut Motion, role: u8, [vx, vy, x, y]: Row) -> bool {
    const TRAVEL: i32 = STILL_TRAVEL as i32;
    let is_still =
        is_within(x, TRAVEL) && is_within(y, TRAVEL) && is_within(vx, TRAVEL << 14) && is_within(vy, TRAVEL << 14);
    motion.still = if is_still && role & role::CAN_SLEEP != 0 { (motion.still + 1).min(STILL_TICKS) } else { 0 };
    (motion.velocity, motion.push) = (LinearVelocity::from_raw([vx, vy]), [0; 3]);
    motion.travel([x, y])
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

    /// Reads the awake bodies, and indexes their `slots`.
    pub fn muster<L: Lanes>(&mut self, (lanes, workers): (L, Workers), state: &State, slots: &mut Slots) {
        let (awake, count, gravity) = (&state.bodies.awake[..], state.bodies.awake.len(), state.settings.gravity.raw());
        let rows = (count + 1).next_multiple_of(MAX_WIDTH) + sinks(workers);
        self.roles.resize(count, 0);
        self.boxes = core::mem::take(&mut self.speeds);
        for list in [&mut self.discs, &mut self.plans, &mut self.boxes] {
            list.resize(rows, [0; 4]);
            list[count..].fill([0; 4]);
        }
        self.stirred.clear();
        self.stirred.resize(rows, 0);
        let renumbered = AtomicBool::new(false);
        slots.index_with(count, |ids| {
            let lists = ((ids, &mut self.roles[..]), &mut self.discs[..], &mut self.boxes[..], &mut self.plans[..]);
            self.saturations = workers.share(count, SHARE, lists, |part, ((ids, roles), discs, boxes, plans)| {
                let (mut saturations, mut changed) = (0, false);
                for (at, bodies) in (0..).step_by(BLOCK).zip(awake[part.range].chunks(BLOCK)) {
                    let (roles, discs) = (&mut roles[at..][..bodies.len()], &mut discs[at..]);
                    saturations += read(bodies, gravity, roles, discs, &mut plans[at..]);
                    changed |= note_ids(&mut ids[at..], bodies);
                    plans::make(lanes, bodies.len(), discs, &mut plans[at..], &mut boxes[at..]);
                    let is_disc = |role: u8| role & (role::UNIT | role::SHAPED) == role::UNIT;
                    if !roles.iter().fold(true, |all, &role| all & is_disc(role)) {
                        for (slot, &role) in roles.iter().enumerate().filter(|unit| !is_disc(*unit.1)) {
                            mend_box(&bodies[slot], role, discs[slot], &mut boxes[at + slot]);
                        }
                    }
                }
                if changed {
                    renumbered.store(true, Relaxed);
                }
                saturations
            });
            renumbered.into_inner()
        });
        self.boxes.truncate(count);
        for slot in state.joints.awake.iter().flat_map(|joint| [joint.id.a, joint.id.b]).filter_map(|id| slots.get(id))
        {
            self.roles[slot] = 0;
        }
        let roles = self.all_roles();
        self.any_shaped = roles & role::SHAPED != 0;
        self.filters.clear();
        self.common = Filter::default();
        if roles & role::OWN_FILTER != 0 {
            self.read_filters(workers, awake);
        }
    }

    fn read_filters(&mut self, workers: Workers, awake: &[Body]) {
        let own =
            |body: &Body| body.collider(0).filter(|_| body.model.unit().role() != 0).map(|collider| collider.filter);
        let common = awake.iter().find_map(own).unwrap_or_default();
        let differs = |part: Part, ()| awake[part.range].iter().filter_map(own).any(|filter| filter != common).into();
        self.common = common;
        if !common.meets(common) || workers.share(awake.len(), SHARE, (), differs) > 0 {
            self.filters.resize(awake.len(), common);
            workers.share(awake.len(), SHARE, &mut self.filters[..], |part, filters| {
                filters
                    .iter_mut()
                    .zip(&awake[part.range])
                    .for_each(|(filter, body)| *filter = own(body).unwrap_or(common));
                0
            });
        }
    }

    /// Makes the speeds, in the memory of the boxes, which have served.
    pub fn start<L: Lanes>(&mut self, (lanes, workers): (L, Workers)) {
        self.speeds = core::mem::take(&mut self.boxes);
        self.speeds.resize(self.plans.len(), [0; 4]);
        let rows = self.fixed().next_multiple_of(MAX_WIDTH);
        workers.share(rows, SHARE, &mut self.speeds[..rows], |part, speeds| {
            plans::start(lanes, &self.plans[part.range], speeds);
            0
        });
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
        self.stirred[slot] = 1;
    }

    /// Adds what the contacts did to the plans.
    pub fn settle<L: Lanes>(&mut self, (lanes, workers): (L, Workers)) {
        let saturations = AtomicU32::new(self.saturations);
        let _ = workers.share_with(
            &mut self.chosen,
            [self.roles.len(), SHARE],
            &mut self.plans[..],
            |part, plans, chosen| {
                for (at, first) in (0..).step_by(SHARE).zip(part.range.clone().step_by(SHARE)) {
                    let stirred = &self.stirred[first..part.range.end.min(first + SHARE)];
                    list_marked(chosen, stirred.len(), |run| stirred[run].iter().map(|&pass| pass != 0));
                    let rows = (&self.roles[first..], &self.discs[first..], &self.speeds[first..]);
                    match plans::settle(lanes, chosen, rows, &mut plans[at..]) {
                        0 => {}
                        count => _ = saturations.fetch_add(count, Relaxed),
                    }
                }
            },
        );
        self.saturations = saturations.into_inner();
    }

    /// Writes the new positions and velocities to the state, and lists the units that moved.
    pub fn advance(&mut self, workers: Workers, state: &mut State, slots: &Slots, report: &mut Report) {
        let at_edge = workers.share(
            self.roles.len(),
            SHARE,
            (&mut state.bodies.awake[..], &mut self.stirred[..]),
            |part, (awake, moved)| {
                let (units, mut at_edge) = (self.roles[part.range.clone()].iter().zip(&self.plans[part.range]), 0);
                for ((body, moved), (&role, &plan)) in awake.iter_mut().zip(moved).zip(units) {
                    body.prefetch(AHEAD);
                    *moved = u8::from(role != 0 && plan[2] | plan[3] != 0);
                    if role != 0 {
                        at_edge += u32::from(move_unit(&mut body.motion, role, plan));
                    }
                }
                at_edge
            },
        );
        report.moved.clear();
        for (ids, moved) in slots.ids().chunks(32).zip(self.stirred.chunks(32)) {
            if moved.iter().fold(1, |all, moved| all & moved) == 1 {
                report.moved.extend(ids.iter().map(|&id| BodyId(id)));
            } else {
                report.list_moved(ids.iter().zip(moved).map(|(&id, &moved)| (BodyId(id), moved != 0)));
            }
        }
        report.counters.saturations = report.counters.saturations.saturating_add(self.saturations + at_edge);
    }
}
