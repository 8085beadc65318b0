//! Contact points for every pair, in batches of like shapes.

use super::{pad, proxies::Proxies};
use crate::{
    geom::{
        Manifold,
        manifold::{Features, collide},
        pairs::counting_sort,
    },
    lanes::{Fx, Lanes, MAX_WIDTH, Row, Vec2},
    state::{digest::digest, proxy::Proxy},
};
use alloc::vec::Vec;

/// All that the solver needs of one pair, in one cache line. Rows 0 and 1 are the manifold.
pub type Record = [Row; 4];
/// The row of the two slots, the friction and the restitution. The solver replaces the friction by the closing speed.
pub const LINK: usize = 2;
/// The row of the three impulses and the surface speed. The solver replaces the last by a quarter of the total impulse.
pub const IMPULSES: usize = 3;

#[derive(Default)]
pub struct Manifolds {
    /// One for each pair, and a last one that fills unused lanes.
    pub records: Vec<Record>,
    pub features: Vec<Features>,
    classes: Vec<u8>,
    unsorted: Vec<i32>,
    order: Vec<i32>,
    counts: Vec<u32>,
}

/// A batch costs what its most complex lanes do, so pairs are grouped by this.
#[inline]
fn class(a: &Proxy, b: &Proxy) -> u8 {
    let size = |proxy: &Proxy| [0, 0, 1, 2, 2, 3, 3, 3][usize::from(proxy.vertices & 7)];
    u8::from(!(a.round | b.round)) << 4 | size(a) << 2 | size(b)
}

/// A direction for two circles with the same centre. It varies with their ids, so that a heap spreads every way.
fn any_direction(a: &Proxy, b: &Proxy) -> [i32; 2] {
    crate::Angle::from_raw(digest([a.key(), b.key()]) as u32).rotation().raw()
}

impl Manifolds {
    pub fn collide<L: Lanes>(&mut self, lanes: L, proxies: &Proxies, pairs: &[[u32; 2]]) {
        self.group(proxies, pairs);
        pad::<L>(&mut self.order);
        lanes.enter(
            #[inline(always)]
            || self.run(lanes, proxies, pairs),
        );
    }

    fn group(&mut self, proxies: &Proxies, pairs: &[[u32; 2]]) {
        self.records.resize(pairs.len() + 1, Record::default());
        self.features.resize(pairs.len(), Features(0));
        self.classes.clear();
        self.classes.extend(pairs.iter().map(|&[a, b]| class(&proxies.list[a as usize], &proxies.list[b as usize])));
        self.unsorted.clear();
        self.unsorted.extend(0..pairs.len() as i32);
        // Sorting gains nothing when nearly all are alike.
        if self.classes.iter().zip(self.classes.iter().skip(1)).filter(|(a, b)| a != b).count() <= pairs.len() / 32 {
            return core::mem::swap(&mut self.unsorted, &mut self.order);
        }
        counting_sort(&self.unsorted, &mut self.order, &mut self.counts, 32, |&pair| {
            self.classes[pair as usize].into()
        });
    }

    #[inline(always)]
    fn run<L: Lanes>(&mut self, lanes: L, proxies: &Proxies, pairs: &[[u32; 2]]) {
        for batch in self.order.chunks_exact(L::WIDTH) {
            let mut sides = [[0; MAX_WIDTH]; 2];
            for (lane, &pair) in batch.iter().enumerate() {
                [sides[0][lane], sides[1][lane]] = pairs[pair as usize].map(|proxy| proxy as i32);
            }
            let ([a_first, a_count, a_radius, _], [b_first, b_count, b_radius, _]) =
                (lanes.gather(&proxies.hulls, &sides[0]), lanes.gather(&proxies.hulls, &sides[1]));
            let found = collide(
                lanes,
                &proxies.rows,
                [[a_first, a_count, a_radius], [b_first, b_count, b_radius]],
                #[inline(always)]
                || {
                    let [x, y] = fallback_directions(proxies, &sides);
                    Vec2::new(Fx::load(lanes, &x), Fx::load(lanes, &y))
                },
            );
            let (rows, first_rows) = (found.rows(), Fx::<L, 0>::load(lanes, batch).doubled(2).to_array());
            lanes.scatter(rows[0], self.records.as_flattened_mut(), &first_rows);
            lanes.scatter(rows[1], &mut self.records.as_flattened_mut()[1..], &first_rows);
            for (&pair, features) in batch.iter().zip(found.features.to_array()) {
                self.features[pair as usize] = Features(features as u16);
            }
        }
    }

    #[inline]
    pub fn get(&self, pair: usize) -> Manifold {
        Manifold::from_rows([self.records[pair][0], self.records[pair][1]], self.features[pair])
    }

    pub fn set(&mut self, pair: usize, manifold: &Manifold) {
        self.records[pair][..2].copy_from_slice(&manifold.rows());
        self.features[pair] = manifold.features;
    }
}

#[cold]
fn fallback_directions(proxies: &Proxies, [a, b]: &[[i32; MAX_WIDTH]; 2]) -> [[i32; MAX_WIDTH]; 2] {
    let each: [_; MAX_WIDTH] =
        core::array::from_fn(|lane| any_direction(&proxies.list[a[lane] as usize], &proxies.list[b[lane] as usize]));
    [0, 1].map(|axis| each.map(|direction| direction[axis]))
}
