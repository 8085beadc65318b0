//! Gathering and scattering rows, with indices checked a vector at a time.

#![expect(unsafe_code, reason = "a check for each lane costs a tenth of a tick, and threads share rows")]

use super::{Lanes, Row};
use core::marker::PhantomData;

/// An index for each lane. Every one lies inside the rows that it was checked against.
struct Checked<'a>(&'a [i32]);

/// How many of the rows an index can reach.
#[inline(always)]
fn reachable(rows: &[Row]) -> u32 {
    rows.len().min(i32::MAX as usize) as u32
}

impl<'a> Checked<'a> {
    /// Panics unless every index is below `len`, which comes from [`reachable`].
    #[inline(always)]
    fn new<L: Lanes>(lanes: L, index: &'a [i32], len: u32) -> Self {
        assert!(!lanes.any_reaches(lanes.load(index), len), "a row's index is out of range");
        Self(&index[..L::WIDTH])
    }

    #[inline(always)]
    fn get<L: Lanes>(&self, lane: usize) -> usize {
        let index = &self.0[lane];
        // SAFETY: it is a reference. Volatile, or LLVM extracts each lane from the vector at thrice the cost of a load.
        (if L::WIDTH > 4 { unsafe { core::ptr::read_volatile(index) } } else { *index }) as u32 as usize
    }
}

/// The caller must be allowed to read the rows that `index` names.
#[inline(always)]
unsafe fn gather_from<L: Lanes>(lanes: L, rows: *const Row, len: u32, index: &[i32]) -> [L::Int; 4] {
    let index = Checked::new(lanes, index, len);
    lanes.pick(
        // SAFETY: the index was checked.
        #[inline(always)]
        |lane| unsafe { &*rows.add(index.get::<L>(lane)) },
    )
}

#[inline(always)]
pub(super) fn gather<L: Lanes>(lanes: L, rows: &[Row], index: &[i32]) -> [L::Int; 4] {
    // SAFETY: all the rows are borrowed.
    unsafe { gather_from(lanes, rows.as_ptr(), reachable(rows), index) }
}

/// Rows to read and write, of which threads may hold [aliases](Self::alias).
pub struct SharedRows<'a>(*mut Row, u32, PhantomData<&'a mut [Row]>);

// SAFETY: rows are plain integers, and writing needs `&mut self` or the promise made to `alias`.
unsafe impl Sync for SharedRows<'_> {}

impl<'a> SharedRows<'a> {
    /// The only handle on these rows.
    #[inline(always)]
    pub fn new(rows: &'a mut [Row]) -> Self {
        let len = reachable(rows);
        Self(rows.as_mut_ptr(), len, PhantomData)
    }

    /// Another handle on the same rows.
    ///
    /// # Safety
    /// While it lives, a row that is written through one handle must not be used through any other.
    #[inline(always)]
    pub unsafe fn alias(&self) -> SharedRows<'_> {
        SharedRows(self.0, self.1, PhantomData)
    }

    /// As [`Lanes::gather`].
    #[inline(always)]
    pub fn gather<L: Lanes>(&self, lanes: L, index: &[i32]) -> [L::Int; 4] {
        // SAFETY: no other handle writes what this one uses.
        unsafe { gather_from(lanes, self.0, self.1, index) }
    }

    /// One row.
    #[inline(always)]
    pub fn get(&self, index: i32) -> Row {
        assert!((index as u32) < self.1, "a row's index is out of range");
        // SAFETY: the index was checked, and no other handle writes what this one uses.
        unsafe { *self.0.add(index as usize) }
    }

    /// Asks for the cache line of a row.
    #[inline(always)]
    pub fn prefetch(&self, index: i32) {
        prefetch(self.0.wrapping_add(index as usize));
    }

    /// As [`Lanes::scatter`].
    #[inline(always)]
    pub fn scatter<L: Lanes>(&mut self, lanes: L, values: [L::Int; 4], index: &[i32]) {
        let (first, index) = (self.0, Checked::new(lanes, index, self.1));
        lanes.put(
            values,
            // SAFETY: the index was checked, and no other handle uses what this one writes.
            #[inline(always)]
            |lane, row| unsafe { *first.add(index.get::<L>(lane)) = *row },
        );
    }
}

/// Asks for the cache line of a value that will soon be read.
#[inline(always)]
pub fn prefetch<T>(value: *const T) {
    // SAFETY: x86-64 always has the instruction, and it never faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(value.cast());
    }
    let _ = value;
}
