//! A coarse map of where resting colliders are, which spares most units a walk down the trees.

use super::{
    chains::{Chains, Drawn, MANY, NOTHING},
    units::{BLOCK, Units},
};
use crate::{
    Aabb,
    geom::{Tree, pairs::batch_of, sort::list_where},
    lanes::{Fx, Lanes, Listing, Row},
    state::{Index, proxy::Placed},
};
use alloc::{sync::Arc, vec::Vec};

/// Fewer units than this ask the trees directly.
const FEW: usize = 32;

/// About as many as stay in the cache.
const CACHED_CELLS: i64 = 1 << 17;

/// The units drift, so the cells are laid out afresh this often.
const LIFE: u8 = 16;

/// It only ever says yes too often, so no result depends on it.
#[derive(Default)]
pub struct Coverage {
    /// The fixed colliders and the sleepers, as they were drawn.
    trees: [Tree<Arc<Placed>>; 2],
    /// The cells, and the numbers of colliders and chains, before the sleepers were drawn.
    without_sleepers: (Vec<u16>, [usize; 2]),
    /// How many units it was laid out for, and how many more ticks it serves.
    units: usize,
    life: u8,
    /// The corners that the cells are drawn for.
    area: Row,
    /// The chain of all that a box may meet if its lower left corner is in the cell. Empty if it is [`MANY`] everywhere.
    cells: Vec<u16>,
    pub chains: Chains,
    shift: u32,
    columns: usize,
    /// The widest and tallest box that the cells answer for.
    size: i32,
}

#[inline]
fn size_of([left, bottom, right, top]: Row) -> i32 {
    right.wrapping_sub(left).max(top.wrapping_sub(bottom))
}

impl Coverage {
    /// Brings it up to date.
    pub fn draw(&mut self, index: &Index, units: &Units) {
        let count = units.fixed();
        let lasts = self.life > 0 && count.abs_diff(self.units) <= count / 8 && self.trees[0].is_clone_of(&index.fixed);
        if !lasts {
            (self.units, self.life) = (count, LIFE);
            self.lay_out(units);
            self.add(&index.fixed, false);
            self.without_sleepers.0.clone_from(&self.cells);
            self.without_sleepers.1 = self.chains.counts();
        }
        if !(lasts && self.trees[1].is_clone_of(&index.sleepers)) {
            self.cells.clone_from(&self.without_sleepers.0);
            self.chains.go_back(self.without_sleepers.1);
            self.add(&index.sleepers, true);
            self.trees = [index.fixed.clone(), index.sleepers.clone()];
        }
        self.life -= 1;
    }

    fn lay_out(&mut self, units: &Units) {
        self.cells.clear();
        self.chains.clear();
        // A sample is enough: a box outside its bounds or over its size asks the trees.
        let (mut all, mut sampled, mut total, mut largest) = (Aabb::EMPTY, 0, 0, 0);
        let stride = units.roles.len() / 512 + 1;
        for (&row, _) in units.boxes.iter().zip(&units.roles).step_by(stride).filter(|unit| *unit.1 != 0) {
            let size = i64::from(size_of(row));
            (all, sampled, total, largest) =
                (all.union(Aabb::from_raw(row)), sampled + 1, total + size, largest.max(size));
        }
        let count = (sampled * stride) as i64;
        if count < FEW as i64 {
            return;
        }
        let all = all.grown((all.size()[0].max(all.size()[1]) / 64) as i32);
        let extent = all.size();
        let cells = |shift: u32| ((extent[0] >> shift) + 1) * ((extent[1] >> shift) + 1);
        self.shift = (8..31).find(|&shift| cells(shift) <= (4 * count).min(CACHED_CELLS + count / 4)).unwrap_or(31);
        self.size = (largest + largest / 16).min(2 * total / sampled as i64) as i32;
        (self.area, self.columns) = (all.raw(), (extent[0] >> self.shift) as usize + 1);
        self.cells.resize(cells(self.shift) as usize, NOTHING);
    }

    fn add(&mut self, tree: &Tree<Arc<Placed>>, sleeps: bool) {
        if self.cells.is_empty() {
            return;
        }
        // Past this much work, as with a few units in a large level, the trees are cheaper.
        let (mut budget, [left, bottom, right, top]) = (16 * self.units as i64, self.area);
        let reached = Aabb::from_raw(self.area).grown((1_i32 << self.shift.min(30)).saturating_add(self.size));
        let gave_up = tree.any_overlapping(reached, |bounds, placed| {
            self.chains.colliders.push(Drawn { bounds, placed: placed.clone(), sleeps });
            let [x0, y0, x1, y1] = bounds.raw();
            let within = |x: i32, y: i32| self.cell(x.clamp(left, right), y.clamp(bottom, top));
            let ([x0, y0], [x1, y1]) =
                (within(x0.saturating_sub(self.size), y0.saturating_sub(self.size)), within(x1, y1));
            // Most cells have the chain of the one before, and this is faster than asking again.
            let mut known = (MANY, MANY);
            for y in y0..=y1 {
                for cell in &mut self.cells[y * self.columns..][x0..=x1] {
                    if *cell != known.0 {
                        known = (*cell, self.chains.lengthen(*cell));
                    }
                    *cell = known.1;
                }
            }
            budget -= 16 + ((y1 - y0 + 1) * (1 + (x1 - x0) / 8)) as i64;
            budget < 0
        });
        if gave_up {
            self.cells.clear();
        }
    }

    #[inline]
    fn cell(&self, x: i32, y: i32) -> [usize; 2] {
        let step = |coordinate: i32, origin: i32| (coordinate.wrapping_sub(origin) as u32 >> self.shift) as usize;
        [step(x, self.area[0]), step(y, self.area[1])]
    }

    /// Lists which of a [`BLOCK`] of boxes may meet a resting collider's: each one's chain, above its place.
    pub fn list_near<L: Lanes>(&self, lanes: L, boxes: &[Row], near: &mut Listing<i32>) {
        let mut places = [0; BLOCK];
        let last = [self.columns, self.cells.len() / self.columns.max(1)].map(|cells| cells as i32 - 1);
        lanes.enter(
            #[inline(always)]
            || {
                for (at, places) in (0..boxes.len()).step_by(L::WIDTH).zip(places.chunks_exact_mut(L::WIDTH)) {
                    let [left, bottom, right, top] = batch_of(lanes, boxes, at);
                    let x = (left - left.of(self.area[0])).shifted_down(self.shift);
                    let y = (bottom - left.of(self.area[1])).shifted_down(self.shift);
                    let large = (right - left).max(top - bottom).above(self.size);
                    let unknown = large | (x | y).below(0) | x.above(last[0]) | y.above(last[1]);
                    let place = (y * y.of(self.columns as i32)).floor() + x;
                    lanes.store(unknown.select(x.of(-1), place).raw, places);
                }
            },
        );
        let cells = &self.cells[..];
        for place in &mut places[..boxes.len()] {
            *place = cells.get(*place as u32 as usize).copied().unwrap_or(MANY).into();
        }
        list_where(
            lanes,
            (near, boxes.len()),
            (0..).step_by(L::WIDTH).zip(places.chunks_exact(L::WIDTH)),
            #[inline(always)]
            |(at, marks)| {
                let mark = Fx::<L, 0>::load(lanes, marks);
                (mark.above(0), mark.doubled(BLOCK.ilog2()) | Fx::counting(lanes, at))
            },
        );
        self.drop_misses(lanes, boxes, near);
    }

    /// Keeps the listed boxes that overlap the box around their chain.
    fn drop_misses<L: Lanes>(&self, lanes: L, boxes: &[Row], near: &mut Listing<i32>) {
        let (count, mut kept) = (near.len(), 0);
        let padded = near.padded::<L>().len();
        let entries = &mut near.room(padded)[..padded];
        lanes.enter(
            #[inline(always)]
            || {
                for at in (0..padded).step_by(L::WIDTH) {
                    let entry = Fx::<L, 0>::load(lanes, &entries[at..]);
                    let ours = (entry & entry.of(BLOCK as i32 - 1)).gather(boxes);
                    let theirs = entry.shifted_down(BLOCK.ilog2()).gather(&self.chains.reaches);
                    let mut meets = Fx::<L, 0>::counting(lanes, at).below(count as i32);
                    for (low, high) in [(ours, theirs), (theirs, ours)] {
                        for axis in 0..2 {
                            meets = meets & !Fx::<L, 0>::new(lanes, high[axis + 2]).lt(Fx::new(lanes, low[axis]));
                        }
                    }
                    kept += meets.keep(entry, &mut entries[kept..]);
                }
            },
        );
        near.set_len(kept);
    }

    /// The place and the chain of a [listed](Self::list_near) box.
    #[inline(always)]
    pub fn open(entry: i32) -> (usize, u16) {
        (entry as usize % BLOCK, (entry as usize / BLOCK) as u16)
    }

    /// Whether `test` holds of any fixed collider whose box holds a point.
    #[inline]
    pub fn any_fixed_at(&self, point @ [x, y]: [i32; 2], mut test: impl FnMut(&Placed) -> bool) -> bool {
        let ([column, row], area) = (self.cell(x, y), Aabb::point(point));
        let is_drawn = !self.cells.is_empty() && Aabb::from_raw(self.area).contains(area);
        match if is_drawn { self.cells[row * self.columns + column] } else { MANY } {
            MANY => self.trees[0].any_overlapping(area, |_, placed| test(placed)),
            chain => self.any_overlapping((area, chain), |placed, sleeps| !sleeps && test(placed)),
        }
    }

    /// Whether `test` holds of any resting collider whose box overlaps an area with this chain. It is told of sleepers.
    #[inline(always)]
    pub fn any_overlapping<'a>(
        &'a self,
        (area, chain): (Aabb, u16),
        mut test: impl FnMut(&'a Placed, bool) -> bool,
    ) -> bool {
        if chain == MANY {
            let [fixed, sleepers] = &self.trees;
            return sleepers.any_overlapping(area, |_, placed| test(placed, true))
                || fixed.any_overlapping(area, |_, placed| test(placed, false));
        }
        self.chains.iter(chain).any(|drawn| drawn.bounds.overlaps(area) && test(&drawn.placed, drawn.sleeps))
    }
}
