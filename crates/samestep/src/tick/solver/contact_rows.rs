//! Setting contacts up for the solver, and reading their impulses back.

use super::{
    Bodies, Groups, Link,
    colour::{Colouring, Colours, Place, SHARE as THREAD_SHARE},
    contact_passes::warm_start,
    ends::{Ends, Inertia, Leverage, ONE, arm},
};
use crate::{
    lanes::{Batch, Fx, Lanes, MAX_WIDTH, Row, Table, Vec2, Workers, prefetch},
    tick::manifolds::{IMPULSES, LINK, Record},
    tuning::{ALIKE_MASSES, IMPACT_SPEED, MAX_IMPULSE, TILT_OVERSHOOT},
};
use alloc::vec::Vec;
use core::ops::Range;

// In the order that the passes read them. Masses and couplings are negated, so that a pass only adds products.
samestep_math::columns! {
    SLOTS: [1; 2],
    TARGETS: [1; 2],
    /// In the first lane: what any lane of the batch needs.
    NEEDS: 0,
    /// All ones where both bodies are dynamic.
    FREE: 0,
    NORMAL: [30; 2],
    SHARE: 30,
    /// The gap at each point over a substep: the speed that would just close it.
    GAP: [20; 2],
    IMPULSE: [20; 2],
    FIRST_LEVERS: [30; 2],
    FIRST_RESPONSES: [20; 2],
    MASS: [25; 2],
    SECOND_LEVERS: [30; 2],
    SECOND_RESPONSES: [20; 2],
    /// The inverse of the two points' matrix: both diagonals, then the rest.
    BLOCK: [25; 3],
    /// How much of the other point's impulse each point takes back.
    COUPLING: [25; 2],
    /// The extra couple for half the difference of the points' speeds. Zero where tilting is not stiffened.
    TILT_MASS: 25,
    FRICTION: 16,
    FRICTION_IMPULSE: 20,
    FRICTION_LEVERS: [30; 2],
    FRICTION_RESPONSES: [20; 2],
    FRICTION_MASS: 25,
    /// How much friction answers each point's impulse.
    FRICTION_COUPLING: [25; 2],
    /// A quarter of the sum of the normal impulses of the substeps so far.
    TOTAL: 20,
    SURFACE_SPEED: 20,
    /// The speed at which each point must part in the first substep.
    BOUNCE: [20; 2],
    CLOSING_SPEED: 20,
}

pub const NEEDS_SECOND_POINT: i32 = 1;
pub const NEEDS_BOUNCE: i32 = 2;
pub const NEEDS_SURFACE_SPEED: i32 = 4;
/// Without this, no lane has had an impulse yet.
pub const NEEDS_SOLVING: i32 = 8;
/// No constraint before it in a pass acts on its bodies, which therefore still have the velocities that they moved at.
pub const COMES_FIRST: i32 = 16;

/// 2 m. With a row's speed, which is under 1,449 m/s, it still fits.
pub const MAX_GAP: i32 = 512 << 20;

#[derive(Default)]
pub struct ContactRows {
    pub(super) colouring: Colouring,
    /// For each lane of each group: the three impulses with [`TOTAL`], which is negated for an impact; and the speed at
    /// which it was closing.
    pub(super) results: Vec<Row>,
    pub(super) closing: Vec<i32>,
}

/// The contacts of the group that a thread is solving.
pub struct GroupRows<'a> {
    pub(super) table: &'a mut Table<COLUMNS>,
    pub(super) colours: Colours<'a>,
    /// Whether some contact bounces.
    pub(super) bounces: bool,
}

#[inline(always)]
fn row_of_each<L: Lanes>(lanes: L, records: &[&Record; MAX_WIDTH], row: usize) -> [L::Int; 4] {
    lanes.pick(
        #[inline(always)]
        |lane| &records[lane][row],
    )
}

/// A coupling over a stiffness, negated: under 46 in size.
#[inline(always)]
fn ratio<L: Lanes>(coupling: Fx<L, 18>, mass: Fx<L, 30>) -> Fx<L, 25> {
    (-coupling * mass).round()
}

#[inline(always)]
fn set_up<L: Lanes>(
    batch: &mut Batch<L>,
    records: &[Record],
    pairs: &[i32],
    [initial, masses]: [&[Row]; 2],
    place: Place,
) {
    let lanes = batch.lanes;
    let mut own = [&records[0]; MAX_WIDTH];
    for (own, &pair) in own.iter_mut().zip(&pairs[..L::WIDTH]) {
        *own = &records[pair as usize];
    }
    let [first_slot, second_slot, friction, restitution] = row_of_each(lanes, &own, LINK);
    batch.set(SLOTS[0], Fx::new(lanes, first_slot).as_index());
    batch.set(SLOTS[1], Fx::new(lanes, second_slot).as_index());
    batch.set(FRICTION, Fx::new(lanes, friction));
    let (ends, inertia) = (Ends::gather(batch, SLOTS, initial), Inertia::gather(batch, SLOTS, masses));
    inertia.set_targets(batch, place, SLOTS, TARGETS);
    batch.set(SHARE, inertia.share);
    batch.set(FREE, Fx::splat(lanes, -1).only(!(inertia.fixed[0] | inertia.fixed[1])));

    let ([nx, ny, gap, other_gap], [px, py, qx, qy]) = (row_of_each(lanes, &own, 0), row_of_each(lanes, &own, 1));
    let normal = Vec2::<L, 30>::from_raw(lanes, nx, ny);
    let (p, q) = (Vec2::<L, 16>::from_raw(lanes, px, py), Vec2::from_raw(lanes, qx, qy));
    let two = !(p.x.eq(q.x) & p.y.eq(q.y));
    batch.set_vec(NORMAL, normal);
    batch.set(GAP[0], Fx::<L, 16>::new(lanes, gap).capped(MAX_GAP >> 12).doubled(12).reread());
    batch.set(GAP[1], Fx::<L, 16>::new(lanes, other_gap).capped(MAX_GAP >> 12).doubled(12).reread());

    let [first_impulse, second_impulse, friction_impulse, surface_speed] = row_of_each(lanes, &own, IMPULSES);
    batch.set(IMPULSE[0], Fx::new(lanes, first_impulse));
    batch.set(IMPULSE[1], Fx::new(lanes, second_impulse).only(two));
    batch.set(FRICTION_IMPULSE, Fx::new(lanes, friction_impulse));
    batch.set(SURFACE_SPEED, Fx::new(lanes, surface_speed));
    batch.set(TOTAL, Fx::splat(lanes, 0));

    let to_p = [arm(0, p - inertia.centres[0], ends.scale[0]), arm(1, p - inertia.centres[1], ends.scale[1])];
    let first = Leverage::new(to_p, normal, inertia.spin);
    let first_mass = first.stiffness().rough_inverse();
    first.store(batch, FIRST_LEVERS, FIRST_RESPONSES);
    batch.set(MASS[0], -first_mass.halved(5).reread());
    let closing = ends.along(normal);
    let mut speeds = [-(closing + ends.swing(batch, FIRST_LEVERS)).round::<20>(); 2];

    let (mut to_middle, mut second) = (to_p, first);
    if two.any() {
        let to_q = [arm(0, q - inertia.centres[0], ends.scale[0]), arm(1, q - inertia.centres[1], ends.scale[1])];
        second = Leverage::new(to_q, normal, inertia.spin);
        second.store(batch, SECOND_LEVERS, SECOND_RESPONSES);
        set_up_block(batch, [&first, &second], first_mass, two);
        speeds[1] = -(closing + ends.swing(batch, SECOND_LEVERS)).round();
        for end in 0..2 {
            let mean =
                Vec2::new(to_p[end].x.halved(1) + to_q[end].x.halved(1), to_p[end].y.halved(1) + to_q[end].y.halved(1));
            to_middle[end] = two.select_vec(mean, to_p[end]);
        }
    }

    // One friction row, between the points, serves both.
    let sliding = Leverage::new(to_middle, normal.perp(), inertia.spin);
    let sliding_mass = sliding.stiffness().rough_inverse();
    sliding.store(batch, FRICTION_LEVERS, FRICTION_RESPONSES);
    batch.set(FRICTION_MASS, -sliding_mass.halved(5).reread());
    batch.set(FRICTION_COUPLING[0], ratio(sliding.coupling(&first).round(), sliding_mass));
    batch.set(FRICTION_COUPLING[1], ratio(sliding.coupling(&second).round(), sliding_mass));

    // A point bounces if it closes fast enough, and would meet within the tick. Reversing its velocity where it is
    // keeps its energy exactly.
    batch.set(CLOSING_SPEED, speeds[0].max(speeds[1]));
    let loaded = batch.get(IMPULSE[0]) | batch.get(IMPULSE[1]) | batch.get(FRICTION_IMPULSE);
    let mut needs = NEEDS_SECOND_POINT * i32::from(two.any())
        + NEEDS_SOLVING * i32::from(loaded.has(!0).any())
        + NEEDS_SURFACE_SPEED * i32::from(batch.get(SURFACE_SPEED).has(!0).any());
    let restitution = Fx::<L, 16>::new(lanes, restitution);
    if (restitution.above(0) & !speeds[0].max(speeds[1]).below(IMPACT_SPEED)).any() {
        for point in 0..2 {
            let meets = !speeds[point].below(IMPACT_SPEED) & batch.get(GAP[point]).shifted_down(2).lt(speeds[point]);
            batch.set(BOUNCE[point], (speeds[point] * restitution).round().min(Fx::splat(lanes, MAX_GAP)).only(meets));
        }
        needs |= NEEDS_BOUNCE;
    }
    batch.slice_mut(NEEDS)[0] = needs;
}

/// Every step treats the two points alike, since a mirror exchanges them.
#[inline(always)]
fn set_up_block<L: Lanes>(
    batch: &mut Batch<L>,
    [first, second]: [&Leverage<L>; 2],
    first_mass: Fx<L, 30>,
    two: crate::lanes::Mask<L>,
) {
    let masses = [first_mass, second.stiffness().rough_inverse().only(two)];
    let shared =
        (first.coupling(second).mean(second.coupling(first)).round::<18>() + Fx::splat(batch.lanes, 1 << 18)).only(two);
    // Points that act almost as one, as on a body that cannot turn, make the matrix singular. Weakening their coupling
    // by 1/64 slows the solve a little, and leaves its fixed point alone.
    let likeness = (ratio(shared, masses[0]) * ratio(shared, masses[1])).round::<24>();
    let tilt = (first.stiffness() - shared + second.stiffness() - shared).max(shared.of(1 << 18));
    let alike = (batch.get(SHARE) - Fx::splat(batch.lanes, ONE / 2)).abs().below(ALIKE_MASSES);
    let overshoot = Fx::<L, 30>::splat(batch.lanes, -2 * TILT_OVERSHOOT);
    batch.set(TILT_MASS, (tilt.rough_inverse() * overshoot).round().only(two & alike));
    let shared = likeness.above(31 << 19).select(shared - shared.halved(6), shared);
    let couplings = [ratio(shared, masses[0]), ratio(shared, masses[1])];
    let rest = (likeness.of(1 << 24) - (couplings[0] * couplings[1]).round()).max(likeness.of(1 << 18));
    let gain = rest.reread::<18>().rough_inverse().reread::<24>();
    let diagonal: [Fx<L, 25>; 2] = [(-gain * masses[0]).round(), (-gain * masses[1]).round()];
    batch.set(BLOCK[0], diagonal[0]);
    batch.set(BLOCK[1], diagonal[1]);
    batch.set(BLOCK[2], (couplings[0] * diagonal[1]).mean(couplings[1] * diagonal[0]).capped(ONE));
    batch.set(COUPLING[0], couplings[0]);
    batch.set(COUPLING[1], couplings[1]);
    batch.set(MASS[1], -masses[1].halved(5).reread());
}

impl ContactRows {
    pub fn arrange<L: Lanes>(
        &mut self,
        links: &[Link],
        records: &mut [Record],
        fixed: usize,
        (groups, workers): (&mut Groups, Workers),
    ) {
        let spare = records.len() - 1;
        records[spare] = [[0; 4], [0; 4], [fixed as i32, fixed as i32, 0, 0], [0; 4]];
        while !self.colouring.arrange::<L>(links.iter().copied(), fixed, (groups, workers), spare as i32) {
            groups.unite();
        }
        self.results.resize(self.colouring.order.len(), [0; 4]);
        self.closing.resize(self.colouring.order.len(), 0);
    }

    /// Each link's three impulses, and a quarter of its total, which is negated for an impact.
    #[inline]
    pub fn results(&self, links: Range<usize>) -> impl Iterator<Item = &Row> {
        let results = &self.results[..];
        self.colouring.places[links].iter().map(move |&place| &results[place as usize])
    }

    /// The speed at which a link was closing.
    pub fn closing(&self, link: usize) -> i32 {
        self.closing[self.colouring.places[link] as usize]
    }
}

impl GroupRows<'_> {
    /// Sets up the contacts, and applies their last impulses. `reaches` tells which bodies have joints.
    pub fn start<L: Lanes>(
        &mut self,
        cpu: (L, Workers),
        order: &[i32],
        (records, reaches): (&[Record], &[u32]),
        bodies: &mut Bodies,
    ) {
        let colours = self.colours;
        let before = [&bodies.initial[..], &bodies.masses[..]];
        let first_colour = colours.each().next().unwrap_or_default();
        self.table.resize::<L>(colours.lanes().len() / L::WIDTH);
        self.bounces = colours.pass(
            cpu,
            self.table.batches(cpu.0),
            &mut bodies.velocities,
            #[inline(always)]
            |batch, velocities, place| {
                let (pairs, later) = order[place.lane..].split_at(L::WIDTH);
                for &pair in later.get(..L::WIDTH).unwrap_or_default() {
                    prefetch(records.as_ptr().wrapping_add(pair as usize));
                }
                set_up(batch, records, pairs, before, place);
                let is_jointed = |&index: &i32| reaches.get(index as usize / 2).is_some_and(|&reach| reach > 0);
                let any_jointed = || SLOTS.iter().any(|&end| batch.slice(end).iter().any(is_jointed));
                if place.lane < first_colour.end && (reaches.is_empty() || !any_jointed()) {
                    batch.slice_mut(NEEDS)[0] |= COMES_FIRST;
                }
                warm_start(batch, velocities);
                batch.slice(NEEDS)[0] & NEEDS_BOUNCE != 0
            },
        );
    }

    /// The normal impulse that the contact at a place in the order now carries.
    pub fn load_of<L: Lanes>(&self, place: u32) -> i64 {
        let place = place as usize - self.colours.lanes().start;
        self.table.values::<L, _, 2>(IMPULSE[0], place).into_iter().map(i64::from).sum()
    }

    /// Keeps the results. Returns how many contacts met the limit of impulse.
    pub fn store<L: Lanes>(&mut self, (lanes, workers): (L, Workers), results: &mut [Row], closing: &mut [i32]) -> u32 {
        let lists = (self.table.batches(lanes), results, closing);
        // Cut by colours, so that each thread reads the batches that it solved.
        workers.share_in_turn(self.colours.each(), THREAD_SHARE, lists, |_, (batches, results, closing)| {
            lanes.enter(
                #[inline(always)]
                || {
                    let mut saturations = 0;
                    for (at, batch) in (0..).step_by(L::WIDTH).zip(batches) {
                        let (impulses, total, speed) = (batch.vec(IMPULSE), batch.get(TOTAL), batch.get(CLOSING_SPEED));
                        let total = speed.below(IMPACT_SPEED).select(total, -total);
                        lanes.write_rows(
                            [impulses.x.raw, impulses.y.raw, batch.get(FRICTION_IMPULSE).raw, total.raw],
                            &mut results[at..],
                        );
                        lanes.store(speed.raw, &mut closing[at..]);
                        saturations += impulses.x.max(impulses.y).eq(total.of(MAX_IMPULSE)).bits().count_ones();
                    }
                    saturations
                },
            )
        })
    }
}
