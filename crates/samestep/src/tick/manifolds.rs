//! Contact points for a block of pairs, in batches of like shapes.

use super::{pad, proxies::Proxies};
use crate::{
    geom::{
        manifold::{Features, collide},
        sort::counting_sort,
    },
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

impl Manifolds {
    /// Fills in the first two rows of each pair's record.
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
        self.classes.clear();
        if proxies.mixed_shapes {
            let list = &proxies.list[..];
            self.classes.extend(pairs.iter().map(|&[a, b]| class(&list[a as usize], &list[b as usize])));
        }
        self.unsorted.clear();
        self.unsorted.extend(0..pairs.len() as i32);
        // Sorting gains nothing when nearly all are alike.
        if self.classes.array_windows().filter(|[a, b]| a != b).count() <= pairs.len() / 32 {
            return core::mem::swap(&mut self.unsorted, &mut self.order);
        }
        let class = |&pair: &i32| self.classes[pair as usize].into();
        counting_sort(&self.unsorted, &mut self.order, &mut self.counts, 32, class);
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
            let (rows, first_rows) = (found.rows(), Fx::<L, 0>::load(lanes, batch).doubled(2).to_array());
            lanes.scatter(rows[0], records, &first_rows);
            lanes.scatter(rows[1], &mut records[1..], &first_rows);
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
