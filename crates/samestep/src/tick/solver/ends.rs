//! The two bodies of a constraint in each lane.

use super::colour::Place;
use crate::{
    lanes::{Batch, Column, Fx, Lanes, Mask, Product, Row, SharedRows, Vec2},
    state::model::Rim,
};

pub const ONE: i32 = 1 << 30;

/// Their velocities. Between passes each value lies within `MAX_SPEED`.
#[derive(Clone, Copy)]
pub struct Ends<L: Lanes> {
    pub linear: [Vec2<L, 20>; 2],
    /// The speed of each rim.
    pub rim: [Fx<L, 20>; 2],
    pub scale: [Fx<L, 0>; 2],
}

impl<L: Lanes> Ends<L> {
    #[inline(always)]
    pub fn gather(batch: &Batch<L>, slots: [Column<1>; 2], rows: &[Row]) -> Self {
        Self::new(batch.lanes, batch.gather(rows, slots[0]), batch.gather(rows, slots[1]))
    }

    #[inline(always)]
    pub fn gather_shared(batch: &Batch<L>, slots: [Column<1>; 2], rows: &SharedRows) -> Self {
        let lanes = batch.lanes;
        Self::new(
            lanes,
            rows.gather::<L, 1>(lanes, batch.slice(slots[0])),
            rows.gather::<L, 1>(lanes, batch.slice(slots[1])),
        )
    }

    #[inline(always)]
    fn new(lanes: L, a: [L::Int; 4], b: [L::Int; 4]) -> Self {
        Self {
            linear: [Vec2::from_raw(lanes, a[0], a[1]), Vec2::from_raw(lanes, b[0], b[1])],
            rim: [Fx::new(lanes, a[2]), Fx::new(lanes, b[2])],
            scale: [Fx::new(lanes, a[3]), Fx::new(lanes, b[3])],
        }
    }

    /// Writes them back, clamped to ±`most`.
    #[inline(always)]
    pub fn scatter(&self, batch: &Batch<L>, targets: [Column<1>; 2], rows: &mut SharedRows, most: i32) {
        rows.scatter::<L, 1>(batch.lanes, self.row(0, most), batch.slice(targets[0]));
        rows.scatter::<L, 1>(batch.lanes, self.row(1, most), batch.slice(targets[1]));
    }

    #[inline(always)]
    fn row(&self, end: usize, most: i32) -> [L::Int; 4] {
        let linear = self.linear[end].capped(most);
        [linear.x.raw, linear.y.raw, self.rim[end].capped(most).raw, self.scale[end].raw]
    }

    /// The second body's velocity less the first's, along a direction.
    #[inline(always)]
    pub fn along(&self, direction: Vec2<L, 30>) -> Product<L, 30, 20> {
        direction.dot(self.linear[1] - self.linear[0])
    }

    /// What the two spins add to a row with these levers.
    #[inline(always)]
    pub fn swing<const Q: u32>(&self, batch: &Batch<L>, levers: [Column<Q>; 2]) -> Product<L, Q, 20> {
        batch.get(levers[0]) * self.rim[0] + batch.get(levers[1]) * self.rim[1]
    }

    /// Applies an impulse to the second body and its opposite to the first, which takes `share` of it.
    #[inline(always)]
    pub fn push(&mut self, impulse: Vec2<L, 20>, share: Fx<L, 30>) {
        let first = impulse.scaled(share);
        self.linear = [self.linear[0] - first, self.linear[1] + (impulse - first)];
    }
}

/// The first body's inverse mass over the sum of both, given their masses.
#[inline(always)]
pub fn share_of_first<L: Lanes>(first: Fx<L, 14>, second: Fx<L, 14>) -> Fx<L, 30> {
    // Masses are unsigned, and their sum must stay under 2³⁰.
    let (heavy, low_bits) = ((first | second).has(!0 << 29), first.of((1 << 29) - 1));
    let (first, second) = (
        heavy.select(first.shifted_down(3) & low_bits, first),
        heavy.select(second.shifted_down(3) & low_bits, second),
    );
    second.over((first + second).max(first.of(1)))
}

/// How a pair shares an impulse.
pub struct Inertia<L: Lanes> {
    pub centres: [Vec2<L, 16>; 2],
    /// The first body's inverse mass over the sum of both.
    pub share: Fx<L, 30>,
    /// Each body's share times its rim's response.
    pub spin: [Fx<L, 20>; 2],
    /// Where each cannot be pushed.
    pub fixed: [Mask<L>; 2],
}

impl<L: Lanes> Inertia<L> {
    #[inline(always)]
    pub fn gather(batch: &Batch<L>, slots: [Column<1>; 2], masses: &[Row]) -> Self {
        let lanes = batch.lanes;
        let (a, b) = (batch.gather(masses, slots[0]), batch.gather(masses, slots[1]));
        let (first, second) = (Fx::<L, 14>::new(lanes, a[2]), Fx::<L, 14>::new(lanes, b[2]));
        let fixed = [first.eq(first.of(0)), second.eq(first.of(0))];
        let mut share = Fx::splat(lanes, ONE);
        if (!(fixed[0] | fixed[1])).any() {
            share = fixed[1].select(share, share_of_first(first, second));
        }
        let share = share.only(!fixed[0]);
        Self {
            centres: [Vec2::from_raw(lanes, a[0], a[1]), Vec2::from_raw(lanes, b[0], b[1])],
            share,
            spin: [
                (share * Fx::<L, 20>::new(lanes, a[3])).round(),
                ((share.of(ONE) - share) * Fx::<L, 20>::new(lanes, b[3])).round(),
            ],
            fixed,
        }
    }

    /// Notes which rows the passes write.
    #[inline(always)]
    pub fn set_targets(&self, batch: &mut Batch<L>, place: Place, slots: [Column<1>; 2], targets: [Column<1>; 2]) {
        batch.set(targets[0], place.targets(batch.get(slots[0]), self.fixed[0]));
        batch.set(targets[1], place.targets(batch.get(slots[1]), self.fixed[1]));
    }
}

/// A vector from a body's centre, in radii of its rim. The first body's is negated, since it gets the opposite impulse.
#[inline(always)]
pub fn arm<L: Lanes>(end: usize, offset: Vec2<L, 16>, scale: Fx<L, 0>) -> Vec2<L, 30> {
    let (radius, bits) = (offset.x.of(1 << 12).shl_each(scale), scale.of(Rim::MAX_SCALE as i32) - scale);
    let arm =
        Vec2::new(offset.x.within(radius).shl_each(bits).reread(), offset.y.within(radius).shl_each(bits).reread());
    if end == 0 { -arm } else { arm }
}

/// A row's levers on the two bodies, and the change in each rim's speed for a unit of impulse.
#[derive(Clone, Copy)]
pub struct Leverage<L: Lanes> {
    pub levers: [Fx<L, 30>; 2],
    pub responses: [Fx<L, 20>; 2],
}

/// The format of a row's stiffness, which lies from 1 to 2,049.
pub type Stiffness<L> = Fx<L, 18>;

impl<L: Lanes> Leverage<L> {
    #[inline(always)]
    pub fn new(arms: [Vec2<L, 30>; 2], direction: Vec2<L, 30>, spin: [Fx<L, 20>; 2]) -> Self {
        let levers = [arms[0].cross(direction).round(), arms[1].cross(direction).round()];
        Self { levers, responses: [(spin[0] * levers[0]).round(), (spin[1] * levers[1]).round()] }
    }

    /// The change in this row's speed, through the spins, for a unit of impulse on `other`.
    #[inline(always)]
    pub fn coupling(&self, other: &Self) -> Product<L, 30, 20> {
        self.levers[0] * other.responses[0] + self.levers[1] * other.responses[1]
    }

    /// The change in this row's speed for a unit of its own impulse.
    #[inline(always)]
    pub fn stiffness(&self) -> Stiffness<L> {
        self.coupling(self).round() + Fx::splat(self.levers[0].lanes, 1 << 18)
    }

    #[inline(always)]
    pub fn store(&self, batch: &mut Batch<L>, levers: [Column<30>; 2], responses: [Column<20>; 2]) {
        for end in 0..2 {
            batch.set(levers[end], self.levers[end]);
            batch.set(responses[end], self.responses[end]);
        }
    }
}

/// One over the radius of a rim.
#[inline(always)]
pub fn inverse_radius<L: Lanes>(scale: Fx<L, 0>) -> Fx<L, 26> {
    scale.of(1).shl_each(scale.of(30) - scale).reread()
}
