//! A coarse map of where resting colliders are, which spares most units a walk down the trees.

use super::units::Units;
use crate::{
    Aabb,
    lanes::Row,
    state::{Index, proxy::Placed},
};
use alloc::{sync::Arc, vec::Vec};

/// Fewer units than this ask the trees directly.
const FEW: usize = 32;

/// About as many as stay in the cache.
const CACHED_CELLS: i64 = 1 << 17;

/// In a cell: only the trees can tell.
const MANY: u16 = u16::MAX;

/// It only ever says yes too often, so no result depends on it.
#[derive(Default)]
pub struct Coverage {
    /// What a box whose lower left corner is in the cell may meet: nothing (0), one collider (its place, from 1), or
    /// [`MANY`]. Empty if it is `MANY` everywhere.
    cells: Vec<u16>,
    /// Each with whether it sleeps.
    colliders: Vec<(Aabb, Arc<Placed>, bool)>,
    origin: [i32; 2],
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
    pub fn draw(&mut self, index: &Index, units: &Units) {
        self.cells.clear();
        self.colliders.clear();
        // A sample is enough: a box outside its bounds or over its size asks the trees.
        let (mut all, mut sampled, mut total, mut largest) = (Aabb::EMPTY, 0, 0, 0);
        let stride = units.roles.len() / 2048 + 1;
        for (&row, _) in units.boxes.iter().zip(&units.roles).step_by(stride).filter(|unit| *unit.1 != 0) {
            let size = i64::from(size_of(row));
            (all, sampled, total, largest) =
                (all.union(Aabb::from_raw(row)), sampled + 1, total + size, largest.max(size));
        }
        let count = (sampled * stride) as i64;
        if count < FEW as i64 {
            return;
        }
        let all = all.grown((all.size()[0].max(all.size()[1]) / 128) as i32);
        let ([left, bottom, right, top], extent) = (all.raw(), all.size());
        let cells = |shift: u32| ((extent[0] >> shift) + 1) * ((extent[1] >> shift) + 1);
        self.shift = (8..31).find(|&shift| cells(shift) <= (4 * count).min(CACHED_CELLS + count / 4)).unwrap_or(31);
        self.size = (largest + largest / 16).min(2 * total / sampled as i64) as i32;
        (self.origin, self.columns) = ([left, bottom], (extent[0] >> self.shift) as usize + 1);
        self.cells.resize(cells(self.shift) as usize, 0);

        // Past this much work, as with a few units in a large level, the trees are cheaper.
        let mut budget = 16 * count;
        let reached = all.grown((1_i32 << self.shift.min(30)).saturating_add(self.size));
        let gave_up = [(&index.fixed, false), (&index.sleepers, true)].into_iter().any(|(tree, sleeps)| {
            tree.any_overlapping(reached, |bounds, placed| {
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
            })
        });
        if gave_up {
            self.cells.clear();
        }
    }

    #[inline]
    fn cell(&self, x: i32, y: i32) -> [usize; 2] {
        let step = |coordinate: i32, origin: i32| (coordinate.wrapping_sub(origin) as u32 >> self.shift) as usize;
        [step(x, self.origin[0]), step(y, self.origin[1])]
    }

    #[inline]
    fn mark_for(&self, bounds: Row) -> u16 {
        let [x, y] = self.cell(bounds[0], bounds[1]);
        let mark = self.cells.get(y.saturating_mul(self.columns).saturating_add(x)).copied().unwrap_or(MANY);
        if (size_of(bounds) > self.size) | (x >= self.columns) { MANY } else { mark }
    }

    /// Whether a unit's box may meet a resting collider's.
    #[inline]
    pub fn may_meet(&self, bounds: Row) -> bool {
        self.mark_for(bounds) != 0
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
