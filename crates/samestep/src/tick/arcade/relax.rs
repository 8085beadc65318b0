//! The arcade solver: projected Gauss-Seidel along each contact's normal, by mass, across lanes.
//!
//! Two problems are solved side by side, from the same starting impulses. One gives the velocities to keep: no gap
//! closes past zero. The other gives the velocities to move at, and also opens overlaps. An impulse is the Q20 change
//! of relative speed that it causes, and a gap is the Q20 speed that closes it in one tick.

use super::plans::TRAVEL_SHIFT;
use crate::{
    geom::tolerance::{MARGIN, SLOP},
    lanes::{Fx, Lanes, MAX_WIDTH, Mask, ONE_LANE, Row, SharedRows, Vec2, gather, prefetch},
    tick::solver::Place,
    tuning::{MAX_PUSH_OUT, MAX_SPEED},
};

/// It carries 3,000 times the lighter unit's weight. With [`MAX_SPEED`] and a gap of 4 m, no sum leaves 32 bits.
pub const MAX_IMPULSE: i32 = 512 << 20;

/// After the first pass, a contact makes no change below a sixteenth of its second unit's speed, kept between these: 1 and
/// 31 mm/s. A pile needs the first to come to rest, and the second is half a millimetre in a tick.
const SETTLED: [i32; 2] = [1 << 10, 1 << 15];

/// 1 mm of overlap is left alone, so that what rests keeps touching. Under load it is [`SLOP`], or deep piles never rest.
const RESTING_OVERLAP: i32 = SLOP / 4;

/// What a pass over the contacts does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Applies the impulses that they start from.
    WarmStart,
    /// Settles lone pairs exactly.
    First,
    /// Each change is half as large again, which carries a load through a deep crowd in far fewer passes.
    Overshoot,
    /// Leaves no overshoot.
    Exact,
}

/// The speed that opens an overlap in one tick, but for what is `spared`.
#[inline(always)]
fn push_out<L: Lanes>(gap: Fx<L, 20>, spared: Fx<L, 16>) -> Fx<L, 20> {
    (-gap - spared.doubled(TRAVEL_SHIFT).reread()).positive().min(gap.of(MAX_PUSH_OUT))
}

/// Where a contact with this gap would take an impulse, if it opens by `parting` in a tick.
#[inline(always)]
pub fn presses<L: Lanes>(gap: Fx<L, 16>, parting: Fx<L, 16>) -> Mask<L> {
    (gap.positive() + parting).below(1) | gap.below(-RESTING_OVERLAP)
}

/// In a [`slack`]: the two are near and under load, so they keep no closing speed.
const HELD: i32 = 1 << (TRAVEL_SHIFT - 1);

/// A raw gap as a speed. The low bits, which that leaves free, hold how far the two keep parting each tick.
///
/// A crowd under load is too deep for the passes alone to open it, so there units keep an eighth of the push-out. And
/// they close small gaps without gaining speed: push-outs open those all the time, and a pile would never stop falling.
#[inline(always)]
pub fn slack<L: Lanes>(gap: Fx<L, 16>, load: Fx<L, 20>) -> Fx<L, 20> {
    const { assert!(MAX_PUSH_OUT / 8 < HELD << TRAVEL_SHIFT) };
    let (held, margin) = (load.of(HELD).only(load.above(0) & gap.below(MARGIN)), gap.of(MARGIN));
    let gap = gap.capped(MAX_SPEED >> TRAVEL_SHIFT).doubled(TRAVEL_SHIFT).reread();
    gap | held | push_out(gap, margin).shifted_down(3).min(load).shifted_down(TRAVEL_SHIFT)
}

/// In each problem, how fast the two may close; negative if they must part.
#[inline(always)]
fn allowed<L: Lanes>(slack: Fx<L, 20>) -> [Fx<L, 20>; 2] {
    let (gap, kept) = (slack & slack.of(-1 << TRAVEL_SHIFT), slack & slack.of(HELD - 1));
    let held = slack.has(HELD);
    let spared = held.select(gap.of(SLOP), gap.of(RESTING_OVERLAP)).reread();
    [gap.positive().only(!held) - kept.doubled(TRAVEL_SHIFT), gap.positive() - push_out(gap, spared)]
}

/// One problem of a contact in each lane.
#[derive(Clone, Copy)]
struct Problem<L: Lanes> {
    ends: [Vec2<L, 20>; 2],
    impulse: Fx<L, 20>,
    allowed: Fx<L, 20>,
}

impl<L: Lanes> Problem<L> {
    #[inline(always)]
    fn push(&mut self, impulse: Fx<L, 20>, normal: Vec2<L, 30>, share: Fx<L, 30>) {
        let whole: Vec2<L, 20> = normal.scaled(impulse);
        let (first, [a, b]) = (whole.scaled(share), self.ends);
        self.ends = [(a - first).capped(MAX_SPEED), (b + (whole - first)).capped(MAX_SPEED)];
    }

    /// Returns the change of impulse, which is none unless it is above `least`.
    #[inline(always)]
    fn solve(&mut self, (pass, least): (Pass, Fx<L, 20>), normal: Vec2<L, 30>, share: Fx<L, 30>) -> Fx<L, 20> {
        let mut change = self.impulse;
        if pass != Pass::WarmStart {
            let mut excess = normal.dot(self.ends[1] - self.ends[0]).round() + self.allowed;
            if pass == Pass::Overshoot {
                excess = excess.capped(MAX_IMPULSE) + excess.capped(MAX_IMPULSE).halved(1);
            }
            change = (self.impulse - excess).positive().min(excess.of(MAX_IMPULSE)) - self.impulse;
            change = change.only(change.abs().gt(least));
            self.impulse = self.impulse + change;
        }
        self.push(change, normal, share);
        change
    }
}

/// What a pass works on.
pub struct Lists<'a> {
    /// For each contact: the Q30 normal, the [`slack`] and the first body's share of an impulse.
    pub rows: &'a [Row],
    /// For each contact: the two slots, and the impulse of each problem.
    pub ends: SharedRows<'a>,
    pub speeds: SharedRows<'a>,
    /// The slot of what cannot move.
    pub fixed: i32,
}

impl Lists<'_> {
    /// Asks for the cache lines of later batches than the first of `contacts`: their own rows, then their units'.
    #[inline(always)]
    pub fn prefetch<L: Lanes>(&self, contacts: &[i32]) {
        let batch = |ahead: usize| contacts.get(ahead..ahead + L::WIDTH).unwrap_or_default();
        for &contact in batch(2 * MAX_WIDTH) {
            prefetch(self.rows.as_ptr().wrapping_add(contact as usize / 2));
            self.ends.prefetch(contact >> 1);
        }
        for contact in batch(MAX_WIDTH) {
            let [[a], [b], ..] = self.ends.gather::<_, 1>(ONE_LANE, &[*contact]);
            self.speeds.prefetch(a);
            self.speeds.prefetch(b);
        }
    }
}

/// The two rows of some contacts that share no unit, but for repeats. They are given [as indices](Fx::as_index).
#[derive(Clone, Copy)]
pub struct Batch<L: Lanes>([L::Int; 4], [L::Int; 4]);

impl<L: Lanes> Batch<L> {
    #[inline(always)]
    pub fn read(lanes: L, contacts: &[i32], lists: &Lists) -> Self {
        Self(gather::<L, 1>(lanes, lists.rows, contacts), lists.ends.gather::<L, 1>(lanes, contacts))
    }

    /// Returns the rows written, and where they changed.
    #[inline(always)]
    pub fn solve(
        self,
        lanes: L,
        contacts: &[i32],
        Lists { ends, speeds, fixed, .. }: &mut Lists,
        (pass, place): (Pass, Place),
    ) -> ([Fx<L, 0>; 2], Mask<L>) {
        let Self([nx, ny, slack, share], [from, to, impulses @ ..]) = self;
        let (normal, share, slots) =
            (Vec2::from_raw(lanes, nx, ny), Fx::new(lanes, share), [Fx::new(lanes, from), Fx::new(lanes, to)]);
        let (a, b) = (
            speeds.gather::<L, 1>(lanes, &slots[0].as_index().to_array()),
            speeds.gather::<L, 1>(lanes, &slots[1].as_index().to_array()),
        );
        let allowed = allowed(Fx::new(lanes, slack));
        let mut kept = Problem {
            ends: [Vec2::from_raw(lanes, a[0], a[1]), Vec2::from_raw(lanes, b[0], b[1])],
            impulse: Fx::new(lanes, impulses[0]),
            allowed: allowed[0],
        };
        let mut moving = Problem {
            ends: [Vec2::from_raw(lanes, a[2], a[3]), Vec2::from_raw(lanes, b[2], b[3])],
            impulse: Fx::new(lanes, impulses[1]),
            allowed: allowed[1],
        };
        let least = (kept.ends[1].x.abs() + kept.ends[1].y.abs()).shifted_down(4);
        let least = least.max(least.of(SETTLED[0])).min(least.of(if pass == Pass::First { 0 } else { SETTLED[1] }));
        let change = kept.solve((pass, least), normal, share) | moving.solve((pass, least), normal, share);
        ends.scatter::<L, 1>(lanes, [from, to, kept.impulse.raw, moving.impulse.raw], contacts);
        // Writing a row that has not changed would take its cache line from another thread.
        let same = change.eq(change.of(0));
        let slots = [place.targets(slots[0], same | slots[0].eq(slots[0].of(*fixed))), place.targets(slots[1], same)];
        for end in 0..2 {
            let row = [kept.ends[end].x.raw, kept.ends[end].y.raw, moving.ends[end].x.raw, moving.ends[end].y.raw];
            speeds.scatter::<L, 1>(lanes, row, &slots[end].as_index().to_array());
        }
        (slots, !same)
    }
}
