//! The passes over the contacts.
//!
//! Ranges: velocities enter within 256 m/s, so a row's speed is under 1,449. The changes of the two normal impulses and
//! of friction are each within 512, so a velocity leaves under 1,402 and is clamped again. Q20 holds 2,048.

use super::{
    Bodies,
    contact_rows::*,
    ends::{Ends, ONE},
};
use crate::{
    lanes::{Batch, Fx, Lanes, Row, SharedRows, Vec2, Workers},
    tuning::{
        CONTACT_BIAS_SHIFT, CONTACT_SOFTNESS_SHIFT, MAX_IMPULSE, MAX_PUSH_OUT, MAX_SIDE_IMPULSE, MAX_SPEED,
        TILT_STIFFNESS_SHIFT,
    },
};

type Speed<L> = Fx<L, 20>;

/// The speed at which each point parts.
#[inline(always)]
fn parting<L: Lanes, const TWO: bool>(batch: &Batch<L>, ends: &Ends<L>) -> [Speed<L>; 2] {
    let linear = ends.along(batch.vec(NORMAL));
    let first = (linear + ends.swing(batch, FIRST_LEVERS)).round();
    [first, if TWO { (linear + ends.swing(batch, SECOND_LEVERS)).round() } else { first }]
}

/// The changes of impulse that bring each point's `excess` speed to zero without pulling.
///
/// It takes the solution of the two points together, clamps it at zero, then solves each against the other's clamped
/// value. That is exact whichever points end up pushing, has no branch, and favours neither point.
#[inline(always)]
fn stop<L: Lanes, const TWO: bool>(batch: &Batch<L>, excess: [Speed<L>; 2]) -> [Speed<L>; 2] {
    let low = [-batch.get(IMPULSE[0]), -batch.get(IMPULSE[1])];
    let high = [low[0] + low[0].of(MAX_IMPULSE), low[1] + low[1].of(MAX_IMPULSE)];
    if !TWO {
        return [(batch.get(MASS[0]) * excess[0]).clamp_change(low[0], high[0]), low[0].of(0)];
    }
    let together = [
        (batch.get(BLOCK[0]) * excess[0] + batch.get(BLOCK[2]) * excess[1]).clamp_change(low[0], high[0]),
        (batch.get(BLOCK[1]) * excess[1] + batch.get(BLOCK[2]) * excess[0]).clamp_change(low[1], high[1]),
    ];
    let change = [
        (batch.get(MASS[0]) * excess[0] + batch.get(COUPLING[0]) * together[1]).clamp_change(low[0], high[0]),
        (batch.get(MASS[1]) * excess[1] + batch.get(COUPLING[1]) * together[0]).clamp_change(low[1], high[1]),
    ];
    let room = (change[0] - low[0]).min(change[1] - low[1]);
    let couple = (batch.get(TILT_MASS) * (excess[0].halved(1) - excess[1].halved(1))).clamp::<20>(-room, room);
    [change[0] + couple, change[1] - couple]
}

#[inline(always)]
fn apply<L: Lanes, const TWO: bool>(
    batch: &Batch<L>,
    ends: &mut Ends<L>,
    normal: [Speed<L>; 2],
    friction: Option<Speed<L>>,
) {
    let (direction, total) = (batch.vec(NORMAL), normal[0] + normal[1]);
    let (mut x, mut y) = (direction.x * total, direction.y * total);
    if let Some(friction) = friction {
        (x, y) = (x - direction.y * friction, y + direction.x * friction);
    }
    ends.push(Vec2::new(x.round(), y.round()), batch.get(SHARE));
    for end in 0..2 {
        let mut change = batch.get(FIRST_RESPONSES[end]) * normal[0];
        if TWO {
            change = change + batch.get(SECOND_RESPONSES[end]) * normal[1];
        }
        if let Some(friction) = friction {
            change = change + batch.get(FRICTION_RESPONSES[end]) * friction;
        }
        ends.rim[end] = ends.rim[end] + change.capped(ONE);
    }
}

/// Whether the rest of a pass would change nothing: no lane has an impulse, and none closes its gap.
#[inline(always)]
fn stays_idle<L: Lanes, const TWO: bool>(batch: &mut Batch<L>, excess: [Speed<L>; 2]) -> bool {
    let needs = &mut batch.slice_mut(NEEDS)[0];
    if *needs & NEEDS_SOLVING != 0 {
        return false;
    }
    let closes = excess[0].min(excess[usize::from(TWO)]).below(0).any();
    *needs |= NEEDS_SOLVING * i32::from(closes);
    !closes
}

#[inline(always)]
fn repeat<L: Lanes, const TWO: bool>(batch: &mut Batch<L>, velocities: &mut SharedRows) {
    let mut ends = Ends::gather_shared(batch, SLOTS, velocities);
    apply::<L, TWO>(
        batch,
        &mut ends,
        [batch.get(IMPULSE[0]), batch.get(IMPULSE[1])],
        Some(batch.get(FRICTION_IMPULSE)),
    );
    ends.scatter(batch, TARGETS, velocities, 3 * MAX_SPEED);
}

#[inline(always)]
fn solve_softly<L: Lanes, const TWO: bool>(batch: &mut Batch<L>, velocities: &mut SharedRows, first_substep: bool) {
    let bounces = bounces(batch, first_substep);
    let (mut ends, free) = (Ends::gather_shared(batch, SLOTS, velocities), batch.get(FREE).reread());
    let mut excess = parting::<L, TWO>(batch, &ends);
    let mut soft = [free.below(0); 2];
    for point in 0..1 + usize::from(TWO) {
        let gap = batch.get(GAP[point]);
        let depth = (-gap).positive();
        let push_out = (depth + depth - (depth & free)).halved(CONTACT_BIAS_SHIFT).min(gap.of(MAX_PUSH_OUT));
        let mut slack = gap.positive() - push_out;
        soft[point] = gap.below(1);
        if bounces {
            let bounce = batch.get(BOUNCE[point]);
            (slack, soft[point]) = (bounce.above(0).select(-bounce, slack), soft[point] & bounce.below(1));
        }
        excess[point] = excess[point] + slack;
    }
    if stays_idle::<L, TWO>(batch, excess) {
        return;
    }
    let mut change = stop::<L, TWO>(batch, excess);
    let rigid = [batch.get(IMPULSE[0]) + change[0], batch.get(IMPULSE[1]) + change[1]];
    // Where tilting is stiffened, each point gives way mostly by the mean of the two impulses.
    let mut lean = free.of(0);
    if TWO {
        let difference = (rigid[0] - rigid[1]).only(soft[0] & soft[1] & batch.get(TILT_MASS).below(0));
        lean = difference.halved(1) - difference.halved(1 + TILT_STIFFNESS_SHIFT);
    }
    for point in 0..1 + usize::from(TWO) {
        let load = if point == 0 { rigid[0] - lean } else { rigid[1] + lean };
        let give = (load + (load & free)).halved(CONTACT_SOFTNESS_SHIFT + 1).only(soft[point]).min(rigid[point]);
        change[point] = change[point] - give;
        batch.set(IMPULSE[point], rigid[point] - give);
    }
    apply::<L, TWO>(batch, &mut ends, change, None);
    ends.scatter(batch, TARGETS, velocities, MAX_SPEED);
}

#[inline(always)]
fn relax<L: Lanes, const TWO: bool>(
    batch: &mut Batch<L>,
    velocities: &mut SharedRows,
    moved: &[Row],
    first_substep: bool,
) {
    let bounces = bounces(batch, first_substep);
    let mut ends = Ends::gather_shared(batch, SLOTS, velocities);
    let mut excess = parting::<L, TWO>(batch, &ends);
    let comes_first = batch.slice(NEEDS)[0] & COMES_FIRST != 0;
    let parted = if comes_first { excess } else { parting::<L, TWO>(batch, &Ends::gather(batch, SLOTS, moved)) };
    for point in 0..1 + usize::from(TWO) {
        let gap = (batch.get(GAP[point]) + parted[point]).capped(MAX_GAP);
        batch.set(GAP[point], gap);
        let mut slack = gap.positive();
        if bounces {
            slack = batch.get(BOUNCE[point]).above(0).select(-batch.get(BOUNCE[point]), slack);
        }
        excess[point] = excess[point] + slack;
    }
    if stays_idle::<L, TWO>(batch, excess) {
        return;
    }
    let change = stop::<L, TWO>(batch, excess);
    let mut load = change[0].of(0);
    for point in 0..1 + usize::from(TWO) {
        let impulse = batch.get(IMPULSE[point]) + change[point];
        batch.set(IMPULSE[point], impulse);
        load = load + impulse;
    }
    batch.set(TOTAL, batch.get(TOTAL) + (load + load.of(2)).shifted_down(2));

    let mut sliding: Speed<L> = (ends.along(batch.vec(NORMAL).perp()) + ends.swing(batch, FRICTION_LEVERS)).round();
    if batch.slice(NEEDS)[0] & NEEDS_SURFACE_SPEED != 0 {
        sliding = sliding + batch.get(SURFACE_SPEED);
    }
    let mut wanted = batch.get(FRICTION_MASS) * sliding + batch.get(FRICTION_COUPLING[0]) * change[0];
    if TWO {
        wanted = wanted + batch.get(FRICTION_COUPLING[1]) * change[1];
    }
    let (most, before) =
        ((batch.get(FRICTION) * load).clamp_change(load.of(0), load.of(MAX_SIDE_IMPULSE)), batch.get(FRICTION_IMPULSE));
    let friction = wanted.clamp(-most - before, most - before);
    batch.set(FRICTION_IMPULSE, before + friction);

    apply::<L, TWO>(batch, &mut ends, change, Some(friction));
    ends.scatter(batch, TARGETS, velocities, MAX_SPEED);
}

/// A bounce happens once: this takes its impulses out of what the next substep repeats.
#[inline(always)]
fn forget_bounces<L: Lanes, const TWO: bool>(batch: &mut Batch<L>, unconstrained: &mut SharedRows) {
    if !bounces(batch, true) {
        return;
    }
    let bounced = batch.get(BOUNCE[0]).above(0) | batch.get(BOUNCE[1]).above(0);
    let mut spent = [batch.get(FRICTION_IMPULSE); 3];
    for (spent, column) in spent.iter_mut().zip([IMPULSE[0], IMPULSE[1], FRICTION_IMPULSE]) {
        *spent = batch.get(column).only(bounced);
        batch.set(column, batch.get(column) - *spent);
    }
    let mut ends = Ends::gather_shared(batch, SLOTS, unconstrained);
    apply::<L, TWO>(batch, &mut ends, [spent[0], spent[1]], Some(spent[2]));
    ends.scatter(batch, TARGETS, unconstrained, 3 * MAX_SPEED);
}

/// Runs a kernel in its shorter form where no lane has a second point.
macro_rules! by_points {
    ($kernel:ident($batch:ident $(, $argument:expr)*)) => {
        if $batch.slice(NEEDS)[0] & NEEDS_SECOND_POINT != 0 {
            $kernel::<L, true>($batch $(, $argument)*);
        } else {
            $kernel::<L, false>($batch $(, $argument)*);
        }
    };
}

/// Runs a kernel on every batch of the group.
macro_rules! each_batch {
    ($contacts:ident, $cpu:ident, $rows:expr, $kernel:ident($($argument:expr),*)) => {
        $contacts.colours.pass(
            $cpu,
            $contacts.table.batches($cpu.0),
            $rows,
            #[inline(always)]
            move |batch, rows, _| {
                by_points!($kernel(batch, rows $(, $argument)*));
                false
            },
        )
    };
}

#[inline(always)]
pub fn warm_start<L: Lanes>(batch: &mut Batch<L>, velocities: &mut SharedRows) {
    if batch.slice(NEEDS)[0] & NEEDS_SOLVING != 0 {
        by_points!(repeat(batch, velocities));
    }
}

#[inline(always)]
fn bounces<L: Lanes>(batch: &Batch<L>, first_substep: bool) -> bool {
    first_substep && batch.slice(NEEDS)[0] & NEEDS_BOUNCE != 0
}

impl GroupRows<'_> {
    pub fn solve_softly<L: Lanes>(&mut self, cpu: (L, Workers), bodies: &mut Bodies, first: bool) {
        each_batch!(self, cpu, &mut bodies.velocities, solve_softly(first));
    }

    pub fn relax<L: Lanes>(&mut self, cpu: (L, Workers), bodies: &mut Bodies, first: bool) {
        let moved = &bodies.moved[..];
        each_batch!(self, cpu, &mut bodies.velocities, relax(moved, first));
        if first && self.bounces {
            each_batch!(self, cpu, &mut bodies.unconstrained, forget_bounces());
        }
    }
}
