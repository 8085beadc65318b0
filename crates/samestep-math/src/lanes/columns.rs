//! Struct-of-arrays storage whose batches are as wide as the lanes in use.

use super::{Fx, Lanes, MAX_WIDTH, Row, Split, Vec2};
use alloc::vec::Vec;

/// The place of a field in a [`Batch`], with its format.
#[derive(Clone, Copy)]
pub struct Column<const Q: u32>(pub usize);

/// Declares [`Column`] constants in order, and `COLUMNS`, their number. `[Q; N]` declares an array of them.
#[macro_export]
#[doc(hidden)]
macro_rules! columns {
    (@at $at:expr;) => { pub const COLUMNS: usize = $at; };
    (@at $at:expr; $(#[$doc:meta])* $name:ident: [$q:literal; $n:literal], $($rest:tt)*) => {
        $(#[$doc])* pub const $name: [$crate::lanes::Column<$q>; $n] = $crate::lanes::Column::run($at);
        $crate::columns!(@at $at + $n; $($rest)*);
    };
    (@at $at:expr; $(#[$doc:meta])* $name:ident: $q:literal, $($rest:tt)*) => {
        $(#[$doc])* pub const $name: $crate::lanes::Column<$q> = $crate::lanes::Column($at);
        $crate::columns!(@at $at + 1; $($rest)*);
    };
    ($($all:tt)*) => { $crate::columns!(@at 0; $($all)*); };
}

impl<const Q: u32> Column<Q> {
    /// `N` columns in a row.
    pub const fn run<const N: usize>(first: usize) -> [Self; N] {
        let mut columns = [Self(first); N];
        let mut i = 0;
        while i < N {
            columns[i].0 += i;
            i += 1;
        }
        columns
    }
}

/// Batches of `COLUMNS` fields, in memory that is kept from one use to the next.
#[derive(Default)]
pub struct Table<const COLUMNS: usize> {
    values: Vec<i32>,
    /// Where the first batch starts: on a cache line, so that no vector straddles two.
    start: usize,
    end: usize,
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    /// Makes room for `count` batches. They hold whatever was there.
    pub fn resize<L: Lanes>(&mut self, count: usize) {
        let size = count * COLUMNS * L::WIDTH;
        if self.values.len() < size + MAX_WIDTH {
            self.values.resize(size + MAX_WIDTH, 0);
        }
        self.start = self.values.as_ptr().align_offset(4 * MAX_WIDTH).min(MAX_WIDTH);
        self.end = self.start + size;
    }

    /// A lane's values in `N` columns in a row, by its place among all the batches' lanes.
    #[inline(always)]
    pub fn values<L: Lanes, const Q: u32, const N: usize>(&self, first: Column<Q>, place: usize) -> [i32; N] {
        let at = self.start + (place / L::WIDTH * COLUMNS + first.0) * L::WIDTH + place % L::WIDTH;
        let values = &self.values[at..][..=(N - 1) * L::WIDTH];
        core::array::from_fn(|column| values[column * L::WIDTH])
    }

    /// Every batch, in order.
    #[inline(always)]
    pub fn batches<L: Lanes>(&mut self, lanes: L) -> Batches<'_, L, COLUMNS> {
        Batches { lanes, values: &mut self.values[self.start..self.end] }
    }
}

/// A run of batches. It splits by lanes.
pub struct Batches<'a, L, const COLUMNS: usize> {
    lanes: L,
    values: &'a mut [i32],
}

impl<'a, L: Lanes, const COLUMNS: usize> Iterator for Batches<'a, L, COLUMNS> {
    type Item = Batch<'a, L>;

    #[inline(always)]
    fn next(&mut self) -> Option<Batch<'a, L>> {
        Some(Batch { lanes: self.lanes, values: self.values.split_off_mut(..COLUMNS * L::WIDTH)? })
    }
}

impl<L: Lanes, const COLUMNS: usize> Split for Batches<'_, L, COLUMNS> {
    fn split(self, at: usize) -> (Self, Self) {
        let (first, second) = self.values.split_at_mut(at * COLUMNS);
        (Self { lanes: self.lanes, values: first }, Self { lanes: self.lanes, values: second })
    }
}

/// One vector for each column.
pub struct Batch<'a, L> {
    /// The lanes that set its width.
    pub lanes: L,
    values: &'a mut [i32],
}

impl<L: Lanes> Batch<'_, L> {
    /// A column, lane by lane.
    #[inline(always)]
    pub fn slice<const Q: u32>(&self, column: Column<Q>) -> &[i32] {
        &self.values[column.0 * L::WIDTH..][..L::WIDTH]
    }

    /// A column, lane by lane.
    #[inline(always)]
    pub fn slice_mut<const Q: u32>(&mut self, column: Column<Q>) -> &mut [i32] {
        &mut self.values[column.0 * L::WIDTH..][..L::WIDTH]
    }

    /// Asks for the memory of the batch after it.
    #[inline(always)]
    pub fn prefetch_next(&self) {
        for line in 0..self.values.len() / MAX_WIDTH {
            super::prefetch(self.values.as_ptr().wrapping_add(self.values.len() + line * MAX_WIDTH));
        }
    }

    /// As [`Lanes::gather`], with a column of indices.
    #[inline(always)]
    pub fn gather(&self, rows: &[Row], index: Column<1>) -> [L::Int; 4] {
        super::rows::gather::<L, 1>(self.lanes, rows, self.slice(index))
    }

    /// Reads a column.
    #[inline(always)]
    pub fn get<const Q: u32>(&self, column: Column<Q>) -> Fx<L, Q> {
        Fx::load(self.lanes, self.slice(column))
    }

    /// Writes a column.
    #[inline(always)]
    pub fn set<const Q: u32>(&mut self, column: Column<Q>, value: Fx<L, Q>) {
        self.lanes.store(value.raw, self.slice_mut(column));
    }

    /// Reads two columns as a vector.
    #[inline(always)]
    pub fn vec<const Q: u32>(&self, [x, y]: [Column<Q>; 2]) -> Vec2<L, Q> {
        Vec2::new(self.get(x), self.get(y))
    }

    /// Writes a vector to two columns.
    #[inline(always)]
    pub fn set_vec<const Q: u32>(&mut self, [x, y]: [Column<Q>; 2], value: Vec2<L, Q>) {
        self.set(x, value.x);
        self.set(y, value.y);
    }
}
