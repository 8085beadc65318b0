//! A coarse map of where resting colliders are, which spares most units a walk down the trees.

use super::units::{BLOCK, Units};
use crate::{
    Aabb,
    geom::{Tree, sort::list_marked},
    lanes::{Fx, Lanes, Row},
    state::{Index, proxy::Placed},
};
use alloc::{sync::Arc, vec::Vec};

/// Fewer units than this ask the trees directly.
const FEW: usize = 32;

/// About as many as stay in the cache.
const CACHED_CELLS: i64 = 1 << 17;

/// In a cell: only the trees can tell.
const MANY: u16 = u16::MAX;

/// The units drift, so the cells are laid out afresh this often.
const LIFE: u8 = 16;

/// It only ever says yes too often, so no result depends on it.
#[derive(Default)]
pub struct Coverage {
    /// The fixed colliders and the sleepers, as they were drawn.
    trees: [Tree<Arc<Placed>>; 2],
    /// The cells and the number of colliders before the sleepers were drawn.
    without_sleepers: (Vec<u16>, usize),
    /// How many units it was laid out for, and how many more ticks it serves.
    units: usize,
    life: u8,
    /// The corners that the cells are drawn for.
    area: Row,
    /// What a box whose lower left corner is in the cell may meet: nothing (0), one collider (its place, from 1), or
    /// [`MANY`]. Empty if it is `MANY` everywhere.
    cells: Vec<u16>,
    /// Each with whether it sleeps.
    colliders: Vec<(Aabb, Arc<Placed>, bool)>,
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
            self.without_sleepers.1 = self.colliders.len();
        }
        if !(lasts && self.trees[1].is_clone_of(&index.sleepers)) {
            self.cells.clone_from(&self.without_sleepers.0);
            self.colliders.truncate(self.without_sleepers.1);
            self.add(&index.sleepers, true);
            self.trees = [index.fixed.clone(), index.sleepers.clone()];
        }
        self.life -= 1;
    }

    fn lay_out(&mut self, units: &Units) {
        self.cells.clear();
        self.colliders.clear();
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
        self.cells.resize(cells(self.shift) as usize, 0);
    }

    fn add(&mut self, tree: &Tree<Arc<Placed>>, sleeps: bool) {
        if self.cells.is_empty() {
            return;
        }
        // Past this much work, as with a few units in a large level, the trees are cheaper.
        let (mut budget, [left, bottom, right, top]) = (16 * self.units as i64, self.area);
        let reached = Aabb::from_raw(self.area).grown((1_i32 << self.shift.min(30)).saturating_add(self.size));
        let gave_up = tree.any_overlapping(reached, |bounds, placed| {
            self.colliders.push((bounds, placed.clone(), sleeps));
            let ([x0, y0, x1, y1], mark) = (bounds.raw(), self.colliders.len().min(MANY.into()) as u16);
            let within = |x: i32, y: i32| self.cell(x.clamp(left, right), y.clamp(bottom, top));
            let ([x0, y0], [x1, y1]) =
                (within(x0.saturating_sub(self.size), y0.saturating_sub(self.size)), within(x1, y1));
            for y in y0..=y1 {
                for cell in &mut self.cells[y * self.columns..][x0..=x1] {
                    *cell = if *cell == 0 { mark } else { MANY };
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

    #[inline]
    fn mark_for(&self, bounds: Row) -> u16 {
        let [x, y] = self.cell(bounds[0], bounds[1]);
        let mark = self.cells.get(y.saturating_mul(self.columns).saturating_add(x)).copied().unwrap_or(MANY);
        if (size_of(bounds) > self.size) | (x >= self.columns) { MANY } else { mark }
    }

    /// Lists which of a [`BLOCK`] of boxes may meet a resting collider's.
    pub fn list_near<L: Lanes>(&self, lanes: L, boxes: &[Row], near: &mut Vec<u32>) {
        // Past the last cell, unless it is found.
        let mut places = [-1; BLOCK];
        lanes.enter(
            #[inline(always)]
            || {
                let last = [self.columns, self.cells.len() / self.columns.max(1)].map(|cells| cells as i32 - 1);
                for (boxes, places) in boxes.chunks_exact(L::WIDTH).zip(places.chunks_exact_mut(L::WIDTH)) {
                    let [left, bottom, right, top] = lanes.read_rows(boxes).map(|side| Fx::<L, 0>::new(lanes, side));
                    let x = (left - left.of(self.area[0])).shifted_down(self.shift);
                    let y = (bottom - left.of(self.area[1])).shifted_down(self.shift);
                    let large = (right - left).max(top - bottom).above(self.size);
                    let unknown = large | (x | y).below(0) | x.above(last[0]) | y.above(last[1]);
                    let place = (y * y.of(self.columns as i32)).floor() + x;
                    lanes.store(unknown.select(x.of(-1), place).raw, places);
                }
            },
        );
        let mark = |&place: &i32| self.cells.get(place as u32 as usize).copied().unwrap_or(MANY);
        list_marked(near, boxes.len(), |run| places[run].iter().map(|place| mark(place) != 0));
        let mut kept = 0;
        for nth in 0..near.len() {
            let unit = near[nth] as usize;
            let only = self.colliders.get(usize::from(mark(&places[unit])) - 1).filter(|_| mark(&places[unit]) != MANY);
            near[kept] = unit as u32;
            kept += usize::from(only.is_none_or(|only| only.0.overlaps(Aabb::from_raw(boxes[unit]))));
        }
        near.truncate(kept);
    }

    /// Whether `test` holds for some resting collider that overlaps the box, given with whether it sleeps.
    #[inline]
    pub fn any_overlapping(
        &self,
        index: &Index,
        bounds: Row,
        mut test: impl FnMut(&Arc<Placed>, bool) -> bool,
    ) -> bool {
        let area = Aabb::from_raw(bounds);
        match self.mark_for(bounds) {
            0 => false,
            MANY => {
                index.sleepers.any_overlapping(area, |_, placed| test(placed, true))
                    || index.fixed.any_overlapping(area, |_, placed| test(placed, false))
            }
            mark => {
                let (bounds, placed, sleeps) = &self.colliders[usize::from(mark) - 1];
                bounds.overlaps(area) && test(placed, *sleeps)
            }
        }
    }
}
