//! Manifolds for the pairs that are not two discs, a batch at a time.

use crate::{
    geom::{
        HullRef, MAX_VERTICES, Manifold,
        manifold::{Features, collide},
    },
    lanes::{Fx, Lanes, MAX_WIDTH, Row, Vec2},
    round,
};

/// Up to a lane's width of pairs of hulls.
pub struct HullBatch {
    rows: [Row; 2 * MAX_VERTICES * MAX_WIDTH],
    /// For each side: the first row, the number of rows and the radius.
    sides: [[[i32; MAX_WIDTH]; 3]; 2],
    /// How much each side's radius was grown.
    growth: [[i32; 2]; MAX_WIDTH],
    len: usize,
}

impl Default for HullBatch {
    fn default() -> Self {
        let sides = [[[0; MAX_WIDTH], [1; MAX_WIDTH], [0; MAX_WIDTH]]; 2];
        Self { rows: [[0; 4]; _], sides, growth: [[0; 2]; _], len: 0 }
    }
}

impl HullBatch {
    /// Adds a pair that may close by `reach`. A round hull is grown by that, so that the contact is found in time.
    pub fn push(&mut self, hulls: [HullRef; 2], reach: i32) {
        let (lane, grown) = (self.len, (0..2).rev().find(|&side| hulls[side].radius > 0));
        self.growth[lane] = [0, 1].map(|side| if grown == Some(side) { reach } else { 0 });
        for (side, hull) in hulls.iter().enumerate() {
            let first = (2 * lane + side) * MAX_VERTICES;
            self.rows[first..][..hull.rows.len()].copy_from_slice(hull.rows);
            let [firsts, counts, radii] = &mut self.sides[side];
            (firsts[lane], counts[lane]) = (first as i32, hull.rows.len() as i32);
            radii[lane] = hull.radius + self.growth[lane][side];
        }
        self.len += 1;
    }

    /// A pair's hulls, as grown.
    pub fn hulls(&self, lane: usize) -> [HullRef<'_>; 2] {
        self.sides.each_ref().map(|[firsts, counts, radii]| HullRef {
            rows: &self.rows[firsts[lane] as usize..][..counts[lane] as usize],
            radius: radii[lane],
        })
    }

    /// The manifolds of the grown hulls. The next [`push`](Self::push) starts a new batch.
    #[inline(never)]
    pub fn collide<L: Lanes>(&mut self, lanes: L) -> [Manifold; MAX_WIDTH] {
        self.len = 0;
        let mut rows = [[[0; 4]; MAX_WIDTH]; 2];
        let features = lanes.enter(
            #[inline(always)]
            || {
                let [[a, b, c], [d, e, f]] = &self.sides;
                let sides =
                    [[lanes.load(a), lanes.load(b), lanes.load(c)], [lanes.load(d), lanes.load(e), lanes.load(f)]];
                let found = collide(
                    lanes,
                    &self.rows,
                    sides,
                    #[inline(always)]
                    || Vec2::new(Fx::splat(lanes, 0), Fx::splat(lanes, 1 << 30)),
                );
                lanes.write_rows(found.rows()[0], &mut rows[0]);
                lanes.write_rows(found.rows()[1], &mut rows[1]);
                found.features.to_array()
            },
        );
        core::array::from_fn(|lane| {
            Manifold::from_rows([rows[0][lane], rows[1][lane]], Features(features[lane] as u16))
        })
    }

    /// A manifold of the grown hulls, as one of the real ones.
    pub fn shrink(&self, lane: usize, manifold: Manifold) -> Manifold {
        let [first, second] = self.growth[lane];
        let shift = manifold.normal.map(|k| round::shift(i64::from(k) * i64::from(second - first), 31) as i32);
        Manifold {
            gaps: manifold.gaps.map(|gap| gap + first + second),
            points: manifold.points.map(|[x, y]| [x.saturating_add(shift[0]), y.saturating_add(shift[1])]),
            ..manifold
        }
    }
}
