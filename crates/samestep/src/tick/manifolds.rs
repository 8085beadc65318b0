//! Contact points for a block of pairs, in batches of like shapes.

use super::{pad, proxies::Proxies};
use crate::{
    geom::manifold::{Features, collide},
    lanes::{Fx, Lanes, MAX_WIDTH, Row, Vec2},
    state::{digest::digest, proxy::Proxy},
};
use alloc::vec::Vec;

/// All that the solver needs of one pair, in one cache line. Rows 0 and 1 are the manifold.
pub type Record = [Row; 4];
/// The row of the two slots, the friction and the restitution.
pub const LINK: usize = 2;
/// The row of the three impulses to start from, and the surface speed.
pub const IMPULSES: usize = 3;

#[derive(Default)]
pub struct Manifolds {
    /// One for each pair of the block.
    pub features: Vec<Features>,
    /// For each pair: its class, and how many of that class come before it.
    ranks: Vec<[u16; 2]>,
    order: Vec<i32>,
}

const CLASSES: usize = 32;

/// A batch costs what its most complex lanes do, so pairs are grouped by this, for each two [`Proxy::complexity`].
const CLASS: [[u8; 8]; 8] = {
    let (mut table, mut both) = ([[0; 8]; 8], 0);
    while both < 64 {
        let (a, b, sharp) = (both / 8 % 4, both % 4, ((both / 8) | both) & Proxy::ROUND == 0);
        table[both as usize / 8][both as usize % 8] = match (a, b) {
            (0, size) => 3 - size,
            (size, 0) => 3 + size,
            _ => 3 + 9 * sharp as u8 + 3 * a + b,
        };
        both += 1;
    }
    table
};

impl Manifolds {
    /// Fills in the first two rows of each pair's record. There are fewer than 2¹⁶.
    pub fn collide<L: Lanes>(&mut self, lanes: L, proxies: &Proxies, pairs: &[[u32; 2]], records: &mut [Record]) {
        self.group(proxies, pairs);
        pad::<L>(&mut self.order);
        lanes.enter(
            #[inline(always)]
            || self.run(lanes, proxies, pairs, records.as_flattened_mut()),
        );
    }

    fn group(&mut self, proxies: &Proxies, pairs: &[[u32; 2]]) {
        self.features.resize(pairs.len(), Features(0));
        self.order.clear();
        self.order.extend(0..pairs.len() as i32);
        if !proxies.mixed_shapes {
            return;
        }
        let (list, mut counts) = (&proxies.list[..], [0; CLASSES]);
        self.ranks.resize(pairs.len(), [0; 2]);
        for (&[a, b], rank) in pairs.iter().zip(&mut self.ranks) {
            let class =
                CLASS[usize::from(list[a as usize].complexity % 8)][usize::from(list[b as usize].complexity % 8)];
            let class = usize::from(class) % CLASSES;
            *rank = [class as u16, counts[class]];
            counts[class] += 1;
        }
        let mut total = 0;
        counts.iter_mut().for_each(|count| total += core::mem::replace(count, total));
        let order = &mut self.order[..];
        for (pair, &[class, rank]) in (0..).zip(&self.ranks) {
            order[usize::from(counts[usize::from(class) % CLASSES] + rank)] = pair;
        }
    }

    #[inline(always)]
    fn run<L: Lanes>(&mut self, lanes: L, proxies: &Proxies, pairs: &[[u32; 2]], records: &mut [Row]) {
        for batch in self.order.chunks_exact(L::WIDTH) {
            let (batch, hulls) = (&batch[..L::WIDTH], &proxies.hulls[..]);
            let proxy = |lane: usize, side: usize| pairs[batch[lane] as usize][side] as usize;
            let [a_first, a_count, a_radius, _] = lanes.pick(
                #[inline(always)]
                |lane| &hulls[proxy(lane, 0)],
            );
            let [b_first, b_count, b_radius, _] = lanes.pick(
                #[inline(always)]
                |lane| &hulls[proxy(lane, 1)],
            );
            let found = collide(
                lanes,
                &proxies.rows,
                [[a_first, a_count, a_radius], [b_first, b_count, b_radius]],
                #[inline(always)]
                || {
                    let [x, y] =
                        any_directions(L::WIDTH, &|lane| [0, 1].map(|side| proxies.list[proxy(lane, side)].key()));
                    Vec2::new(Fx::load(lanes, &x), Fx::load(lanes, &y))
                },
            );
            let (rows, first_rows) = (found.rows(), Fx::<L, 0>::load(lanes, batch).doubled(2));
            first_rows.scatter(rows[0], records);
            first_rows.scatter(rows[1], &mut records[1..]);
            for (&pair, features) in batch.iter().zip(found.features.to_array()) {
                self.features[pair as usize] = Features(features as u16);
            }
        }
    }
}

/// Directions for circles with the same centre. They vary with their keys, so that a heap spreads every way.
#[cold]
pub fn any_directions(lanes: usize, keys: &dyn Fn(usize) -> [u64; 2]) -> [[i32; MAX_WIDTH]; 2] {
    let angle = |lane: usize| crate::Angle::from_raw(digest(keys(lane.min(lanes - 1))) as u32);
    let each: [_; MAX_WIDTH] = core::array::from_fn(|lane| angle(lane).rotation().raw());
    [0, 1].map(|axis| each.map(|direction| direction[axis]))
}
