//! Manifolds for the pairs that are not two discs, a batch at a time.

use super::constraints::rows_of;
use crate::{
    geom::{
        HullRef, MAX_VERTICES, Manifold,
        manifold::{Features, collide},
    },
    lanes::{Fx, Lanes, MAX_WIDTH, Row, Vec2},
    tick::contacts::hit_point,
};

/// Up to a lane's width of pairs of hulls.
#[derive(Default)]
pub struct HullBatch {
    pub len: usize,
    /// What the caller knows each pair by.
    pub places: [u32; MAX_WIDTH],
    hulls: [[[Row; MAX_VERTICES]; 2]; MAX_WIDTH],
    /// For each side: the first row, the number of rows and the radius.
    sides: [[[i32; MAX_WIDTH]; 3]; 2],
    /// How much each side's radius was grown.
    growth: [[i32; MAX_WIDTH]; 2],
    /// The Q20 velocity of the second relative to the first, and the first's share of an impulse.
    motions: [Row; MAX_WIDTH],
    /// Of the grown hulls.
    manifolds: [[Row; MAX_WIDTH]; 2],
    features: [i32; MAX_WIDTH],
}

impl HullBatch {
    /// Adds a pair that may close by `reach`. A round hull is grown by that, so that the contact is found in time.
    #[inline(always)]
    pub fn push(&mut self, place: usize, hulls: [HullRef; 2], reach: i32, ([x, y], share): ([i32; 2], i32)) {
        let (lane, grown) = (self.len, [hulls[0].radius > 0 && hulls[1].radius == 0, hulls[1].radius > 0]);
        for (side, hull) in hulls.iter().enumerate() {
            // So few rows are faster to move one by one than by a call.
            for (vertex, row) in self.hulls[lane][side].iter_mut().enumerate() {
                let Some(given) = hull.rows.get(vertex) else { break };
                *row = *given;
            }
            let ([firsts, counts, radii], growth) = (&mut self.sides[side], reach * i32::from(grown[side]));
            (firsts[lane], counts[lane]) = (((2 * lane + side) * MAX_VERTICES) as i32, hull.rows.len() as i32);
            (radii[lane], self.growth[side][lane]) = (hull.radius + growth, growth);
        }
        (self.places[lane], self.motions[lane]) = (place as u32, [x, y, share, 0]);
        self.len += 1;
    }

    /// Finds the manifolds of the grown hulls.
    #[inline(never)]
    pub fn collide<L: Lanes>(&mut self, lanes: L) {
        for column in self.sides.as_flattened_mut() {
            let first = column[0];
            column[self.len..L::WIDTH].fill(first);
        }
        lanes.enter(
            #[inline(always)]
            || {
                let [[a, b, c], [d, e, f]] = &self.sides;
                let sides =
                    [[lanes.load(a), lanes.load(b), lanes.load(c)], [lanes.load(d), lanes.load(e), lanes.load(f)]];
                let found = collide(
                    lanes,
                    self.hulls.as_flattened().as_flattened(),
                    sides,
                    #[inline(always)]
                    || Vec2::new(Fx::splat(lanes, 0), Fx::splat(lanes, 1 << 30)),
                );
                lanes.write_rows(found.rows()[0], &mut self.manifolds[0]);
                lanes.write_rows(found.rows()[1], &mut self.manifolds[1]);
                lanes.store(found.features.raw, &mut self.features);
            },
        );
    }

    #[inline(always)]
    fn manifold(&self, lane: usize) -> Manifold {
        Manifold::from_rows([self.manifolds[0][lane], self.manifolds[1][lane]], Features(self.features[lane] as u16))
    }

    /// Replaces a pair's manifold, if it has one. `mended` gets it with the hulls, as grown.
    pub fn mend(&mut self, lane: usize, mended: impl FnOnce(Manifold, [HullRef; 2]) -> Manifold) {
        let hull = |side: usize| {
            let [_, counts, radii] = &self.sides[side];
            HullRef { rows: &self.hulls[lane][side][..counts[lane] as usize], radius: radii[lane] }
        };
        if !self.manifold(lane).is_empty() {
            let manifold = mended(self.manifold(lane), [hull(0), hull(1)]);
            [self.manifolds[0][lane], self.manifolds[1][lane]] = manifold.rows();
            self.features[lane] = manifold.features.0.into();
        }
    }

    /// Writes each pair's [row](super::constraints::rows_of) and point to its place, for the real hulls, and empties it.
    #[inline(never)]
    pub fn deliver<L: Lanes>(&mut self, lanes: L, rows: &mut [Row], points: &mut [[i32; 2]]) {
        let (mut found, mut spots) = ([[0; 4]; MAX_WIDTH], [[0; MAX_WIDTH]; 2]);
        lanes.enter(
            #[inline(always)]
            || {
                let manifold = [lanes.read_rows(&self.manifolds[0]), lanes.read_rows(&self.manifolds[1])];
                let ([nx, ny, gap, other_gap], [x, y, share, _]) = (manifold[0], lanes.read_rows(&self.motions));
                let grown = [Fx::<L, 16>::load(lanes, &self.growth[0]), Fx::load(lanes, &self.growth[1])];
                let growth = grown[0] + grown[1];
                let (normal, gap) = (Vec2::from_raw(lanes, nx, ny), Fx::new(lanes, lanes.min(gap, other_gap)) + growth);
                let parting = normal.dot(Vec2::<L, 26>::from_raw(lanes, x, y)).round();
                let near = Fx::<L, 0>::load(lanes, &self.features).has(Features::COUNT.into());
                lanes.write_rows(rows_of((normal, gap), parting, Fx::new(lanes, share), near), &mut found);
                let point = hit_point(lanes, manifold) + normal.scaled((grown[1] - grown[0]).reread::<17>());
                spots = [point.x.to_array(), point.y.to_array()];
            },
        );
        for (lane, &place) in self.places[..core::mem::take(&mut self.len)].iter().enumerate() {
            (rows[place as usize], points[place as usize]) = (found[lane], [spots[0][lane], spots[1][lane]]);
        }
    }
}
