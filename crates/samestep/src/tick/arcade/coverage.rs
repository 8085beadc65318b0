//! A coarse map of where resting colliders are, which spares most units a walk down the trees.

use super::units::Units;
use crate::{Aabb, lanes::Row, state::Index};
use alloc::vec::Vec;

/// Fewer units than this ask the trees directly.
const FEW: usize = 32;

/// It only ever says yes too often, so no result depends on it.
#[derive(Default)]
pub struct Coverage {
    /// Whether a box whose lower left corner is in the cell may meet a resting one. Empty if any may.
    cells: Vec<bool>,
    origin: [i32; 2],
    shift: u32,
    columns: usize,
    /// The widest and tallest box that the cells answer for.
    size: i32,
}

impl Coverage {
    pub fn draw(&mut self, index: &Index, units: &Units) {
        self.cells.clear();
        let (mut all, mut count, mut total, mut largest) = (Aabb::EMPTY, 0, 0, 0);
        for (&row, _) in units.boxes.iter().zip(&units.roles).filter(|unit| *unit.1 != 0) {
            let size = i64::from((row[2] - row[0]).max(row[3] - row[1]));
            (all, count, total, largest) = (all.union(Aabb::from_raw(row)), count + 1, total + size, largest.max(size));
        }
        if count < FEW {
            return;
        }
        let ([left, bottom, right, top], extent) = (all.raw(), all.size());
        let cells = |shift: u32| ((extent[0] >> shift) + 1) * ((extent[1] >> shift) + 1);
        self.shift = (8..31).find(|&shift| cells(shift) <= 8 * count as i64).unwrap_or(31);
        (self.origin, self.size) = ([left, bottom], largest.min(2 * total / count as i64) as i32);
        self.columns = (extent[0] >> self.shift) as usize + 1;
        self.cells.resize(cells(self.shift) as usize, false);

        // Past this much work, as with a few units in a large level, the trees are cheaper.
        let mut budget = 16 * count as i64;
        let mut mark = |bounds: Aabb| {
            let [x0, y0, x1, y1] = bounds.raw();
            let [x0, y0] = self.cell(x0.saturating_sub(self.size).max(left), y0.saturating_sub(self.size).max(bottom));
            let [x1, y1] = self.cell(x1.min(right), y1.min(top));
            (y0..=y1).for_each(|y| self.cells[y * self.columns..][x0..=x1].fill(true));
            budget -= 8 + ((y1 - y0 + 1) * (1 + (x1 - x0) / 16)) as i64;
            budget < 0
        };
        if [&index.fixed, &index.sleepers].iter().any(|tree| tree.any_overlapping(all, |bounds, _| mark(bounds))) {
            self.cells.clear();
        }
    }

    #[inline]
    fn cell(&self, x: i32, y: i32) -> [usize; 2] {
        [x.wrapping_sub(self.origin[0]), y.wrapping_sub(self.origin[1])].map(|k| (k as u32 >> self.shift) as usize)
    }

    /// Whether a unit's box may meet a resting collider's.
    #[inline]
    pub fn may_meet(&self, [left, bottom, right, top]: Row) -> bool {
        let [x, y] = self.cell(left, bottom);
        let marked = self.cells.get(y.wrapping_mul(self.columns).wrapping_add(x)).is_none_or(|&marked| marked);
        marked | (right.wrapping_sub(left).max(top.wrapping_sub(bottom)) > self.size)
    }
}
