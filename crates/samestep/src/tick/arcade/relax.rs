//! The arcade solver: projected Gauss-Seidel along each contact's normal, by mass, across lanes.
//!
//! Two problems are solved side by side, from the same starting impulses. One gives the velocities to keep: no gap
//! closes past zero. The other gives the velocities to move at, and also opens overlaps. An impulse is the Q20 change
//! of relative speed that it causes, and a gap is the Q20 speed that closes it in one tick.

use super::plans::TRAVEL_SHIFT;
use crate::{
    geom::tolerance::{MARGIN, SLOP},
    lanes::{Batch, Fx, Lanes, Row, SharedRows, Vec2},
    tick::solver::{Inertia, Place},
    tuning::{MAX_PUSH_OUT, MAX_SPEED},
};

samestep_math::columns! {
    SLOTS: [0; 2],
    NORMAL: [30; 2],
    SHARE: 30,
    // One for each problem.
    /// How fast the two may close; negative if they must part.
    ALLOWED: [20; 2],
    IMPULSES: [20; 2],
}

/// It carries 3,000 times the lighter unit's weight. With [`MAX_SPEED`] and a gap of 4 m, no sum leaves 32 bits.
pub const MAX_IMPULSE: i32 = 512 << 20;

/// Passes stop once none changes a speed by more than this: 1 mm/s.
const SETTLED: i32 = 1 << 10;

/// 1 mm of overlap is left alone, so that what rests keeps touching.
const RESTING_OVERLAP: i32 = SLOP / 4;

/// The speed that opens an overlap in one tick, but for `spared` raw metres.
#[inline(always)]
fn push_out<L: Lanes>(gap: Fx<L, 20>, spared: i32) -> Fx<L, 20> {
    (-gap - gap.of(spared << TRAVEL_SHIFT)).positive().min(gap.of(MAX_PUSH_OUT))
}

#[inline(always)]
pub fn set_up<L: Lanes>(batch: &mut Batch<L>, [a, b, impulse, pair]: [L::Int; 4], rows: &[Row], discs: &[Row]) {
    let lanes = batch.lanes;
    let [nx, ny, gap, _] = lanes.gather(rows, &Fx::<L, 0>::new(lanes, pair).to_array());
    batch.set_vec(SLOTS, Vec2::from_raw(lanes, a, b));
    batch.set_vec(NORMAL, Vec2::from_raw(lanes, nx, ny));
    batch.set(SHARE, Inertia::gather(batch, SLOTS, discs).share);
    let gap: Fx<L, 20> = Fx::<L, 16>::new(lanes, gap).capped(MAX_SPEED >> TRAVEL_SHIFT).doubled(TRAVEL_SHIFT).reread();
    // A crowd under load is too deep for the passes alone to open it. So there, units keep a quarter of the push-out.
    let kept = push_out(gap, MARGIN).shifted_down(2).min(Fx::new(lanes, impulse));
    batch.set_vec(ALLOWED, Vec2::new(gap.positive() - kept, gap.positive() - push_out(gap, RESTING_OVERLAP)));
    batch.set_vec(IMPULSES, Vec2::from_raw(lanes, impulse, impulse));
}

/// The two bodies' velocities in one problem.
type Ends<L> = [Vec2<L, 20>; 2];

#[inline(always)]
fn gather<L: Lanes>(batch: &Batch<L>, speeds: &SharedRows) -> [Ends<L>; 2] {
    let lanes = batch.lanes;
    let (a, b) = (speeds.gather(lanes, batch.slice(SLOTS[0])), speeds.gather(lanes, batch.slice(SLOTS[1])));
    [
        [Vec2::from_raw(lanes, a[0], a[1]), Vec2::from_raw(lanes, b[0], b[1])],
        [Vec2::from_raw(lanes, a[2], a[3]), Vec2::from_raw(lanes, b[2], b[3])],
    ]
}

/// Where a batch is in its pass, and the slot of what cannot move.
pub type Site = (Place, i32);

#[inline(always)]
fn scatter<L: Lanes>(batch: &Batch<L>, [kept, moving]: [Ends<L>; 2], speeds: &mut SharedRows, (place, fixed): Site) {
    for end in 0..2 {
        let row = [kept[end].x.raw, kept[end].y.raw, moving[end].x.raw, moving[end].y.raw];
        let slots = batch.get(SLOTS[end]);
        speeds.scatter(batch.lanes, row, &place.targets(slots, slots.eq(slots.of(fixed))).to_array());
    }
}

#[inline(always)]
fn push<L: Lanes>(batch: &Batch<L>, [a, b]: Ends<L>, impulse: Fx<L, 20>) -> Ends<L> {
    let whole: Vec2<L, 20> = batch.vec(NORMAL).scaled(impulse);
    let first = whole.scaled(batch.get(SHARE));
    [(a - first).capped(MAX_SPEED), (b + (whole - first)).capped(MAX_SPEED)]
}

#[inline(always)]
pub fn warm_start<L: Lanes>(batch: &Batch<L>, speeds: &mut SharedRows, site: Site) {
    let [kept, _] = gather(batch, speeds);
    let pushed = push(batch, kept, batch.get(IMPULSES[0]));
    scatter(batch, [pushed, pushed], speeds, site);
}

/// With `overshoot` each change is half as large again, which carries a load through a deep crowd in far fewer passes.
/// Returns whether some speed changed by more than [`SETTLED`].
#[inline(always)]
pub fn solve<L: Lanes>(batch: &mut Batch<L>, speeds: &mut SharedRows, site: Site, overshoot: bool) -> bool {
    let (mut problems, mut largest) = (gather(batch, speeds), Fx::splat(batch.lanes, 0));
    for problem in 0..2 {
        let ([a, b], before) = (problems[problem], batch.get(IMPULSES[problem]));
        let parting: Fx<L, 20> = batch.vec(NORMAL).dot(b - a).round();
        let mut excess = parting + batch.get(ALLOWED[problem]);
        if overshoot {
            excess = excess.capped(MAX_IMPULSE) + excess.capped(MAX_IMPULSE).halved(1);
        }
        let after = (before - excess).positive().min(before.of(MAX_IMPULSE));
        batch.set(IMPULSES[problem], after);
        problems[problem] = push(batch, [a, b], after - before);
        largest = largest.max((after - before).abs());
    }
    scatter(batch, problems, speeds, site);
    largest.above(SETTLED).any()
}
