//! The awake bodies as the arcade stage sees them, and the way back to the state.

use super::{
    plans,
    transfer::{self, Block},
};
use crate::{
    Aabb, Body, BodyId, Filter,
    geom::{Hull, sort::list_where, tolerance::MARGIN},
    lanes::{Fx, Lanes, Listing, MAX_WIDTH, ONE_LANE, Part, Row, Workers, lend_to_first},
    report::Report,
    round,
    state::{State, unit::role},
    tick::{slots::Slots, solver::sinks},
};
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// The fewest units that are worth a thread.
pub const SHARE: usize = 1024;

/// The rows of more units than this are mostly outside a core's own cache.
pub const CACHED: usize = 1 << 15;

/// So many bodies are read at a time that their rows stay in the cache.
pub const BLOCK: usize = 256;

/// Each list has an entry for each awake body. The rows go on with one for what cannot move, in whole batches. The
/// boxes make way for the speeds at the [start](Self::start).
#[derive(Default)]
pub struct Units {
    pub roles: Vec<u8>,
    /// The centre, the raw mass, and the raw thickness above the role's byte.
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
    /// Every body's filter, unless all units have the common one and it meets itself.
    pub filters: Vec<Filter>,
    /// Whether some unit is no disc.
    pub any_shaped: bool,
    saturations: u32,
    runs: Vec<Run>,
}

/// One thread's units.
#[derive(Default)]
struct Run {
    /// Places in a block.
    chosen: Listing<i32>,
    moved: Vec<BodyId>,
}

#[inline(always)]
fn thickness(disc: Row) -> i32 {
    plans::thickness_of(ONE_LANE, disc.map(|value| [value])).get()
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

/// Replaces the box that a body would have as a disc.
#[inline(never)]
fn mend_box(body: &Body, role: u8, disc @ [x, y, ..]: Row, bounds: &mut Row) {
    if role == 0 {
        return *bounds = box_of(body).raw();
    }
    let (real, disc) = (place(body).view().bounds().raw(), Aabb::point([x, y]).grown(thickness(disc)).raw());
    *bounds = core::array::from_fn(|side| bounds[side] - disc[side] + real[side]);
}

impl Units {
    /// The slot of what cannot move.
    pub fn fixed(&self) -> usize {
        self.roles.len()
    }

    /// Changes it in both places.
    #[inline]
    pub fn set_role(&mut self, slot: usize, role: u8) {
        self.roles[slot] = role;
        self.discs[slot][3] = self.discs[slot][3] & !0xff | i32::from(role);
    }

    /// The roles of all of them together.
    pub fn all_roles(&self) -> u8 {
        self.roles.iter().fold(0, |all, role| all | role)
    }

    #[inline]
    pub fn filter(&self, slot: usize) -> Filter {
        self.filters.get(slot).copied().unwrap_or(self.common)
    }

    /// In raw metres. It is a disc's radius.
    #[inline]
    pub fn thickness(&self, slot: usize) -> i32 {
        thickness(self.discs[slot])
    }

    /// A unit's collider, placed.
    #[inline]
    pub fn hull(&self, awake: &[Body], slot: usize) -> Hull {
        let ([x, y, ..], radius) = (self.discs[slot], self.thickness(slot));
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
        let renumbered = AtomicBool::new(false);
        slots.index_with(workers, count, |ids| {
            let lists = ((ids, &mut self.roles[..]), &mut self.discs[..], &mut self.boxes[..], &mut self.plans[..]);
            self.saturations = workers.share(count, SHARE, lists, |part, ((ids, roles), discs, boxes, plans)| {
                let (mut saturations, mut changed) = (0, false);
                for (at, bodies) in (0..).step_by(BLOCK).zip(awake[part.range].chunks(BLOCK)) {
                    let (roles, discs) = (&mut roles[at..][..bodies.len()], &mut discs[at..]);
                    let block = Block { roles, discs, plans: &mut plans[at..], boxes: &mut boxes[at..] };
                    let (clamped, renumbered) = transfer::read(lanes, bodies, gravity, block, &mut ids[at..]);
                    (saturations, changed) = (saturations + clamped, changed | renumbered);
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
            self.set_role(slot, 0);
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
    #[inline(always)]
    pub fn is_fast(&self, slot: usize) -> bool {
        plans::is_fast(self.plans[slot], self.thickness(slot))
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

    /// Adds what the contacts did to the plans of the units that they `stirred`.
    pub fn settle<L: Lanes>(&mut self, (lanes, workers): (L, Workers), stirred: &[u8]) {
        let saturations = AtomicU32::new(self.saturations);
        let _ = workers.share_with(
            &mut self.runs,
            [self.roles.len(), SHARE],
            &mut self.plans[..],
            |part, plans, Run { chosen, .. }| {
                for (at, first) in (0..).step_by(SHARE).zip(part.range.clone().step_by(SHARE)) {
                    let count = SHARE.min(part.range.end - first);
                    list_where(
                        lanes,
                        (chosen, count),
                        (0..).step_by(L::WIDTH).zip(stirred[first..].chunks_exact(L::WIDTH)),
                        #[inline(always)]
                        |(at, stirred)| (Fx::load_bytes(lanes, stirred).above(0), Fx::counting(lanes, at)),
                    );
                    let rows = (&self.roles[first..first + count], &self.discs[first..], &self.speeds[first..]);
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
    pub fn advance<L: Lanes>(&mut self, cpu: (L, Workers), state: &mut State, slots: &Slots, report: &mut Report) {
        let ((lanes, workers), at_edge) = (cpu, AtomicU32::new(0));
        lend_to_first(&mut report.moved, &mut self.runs, |run| &mut run.moved);
        let awake = &mut state.bodies.awake[..];
        let runs = workers.share_with(&mut self.runs, [self.roles.len(), SHARE], awake, |part, awake, run| {
            run.moved.clear();
            for (first, bodies) in part.range.step_by(BLOCK).zip(awake.chunks_mut(BLOCK)) {
                let slots_of_block = first..first + bodies.len();
                let lists = (&self.roles[slots_of_block.clone()], &self.discs[first..], &self.plans[first..]);
                match transfer::write(lanes, bodies, lists, (&slots.ids()[slots_of_block], &mut run.moved)) {
                    0 => {}
                    count => _ = at_edge.fetch_add(count, Relaxed),
                }
            }
        });
        runs.for_each(|(index, run)| workers.take_part(&mut report.moved, &mut run.moved, index));
        let saturations = self.saturations + at_edge.into_inner();
        report.counters.saturations = report.counters.saturations.saturating_add(saturations);
    }
}
