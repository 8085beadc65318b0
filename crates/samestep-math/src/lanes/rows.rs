//! Gathering and scattering rows, with indices checked a vector at a time.

#![expect(unsafe_code, reason = "a check for each lane costs a tenth of a tick, and threads share rows")]

use super::{Lanes, Row};
use core::marker::PhantomData;

/// An index for each lane, with `Q` fractional bits. Every one lies inside the rows that it was checked against.
///
/// x86 scales an index by up to 8 as it reads, and a row is 16 bytes. So with one such bit, no lane needs a shift.
struct Checked<'a, const Q: u32>(&'a [i32]);

/// How many of the rows an index can reach.
#[inline(always)]
fn reachable(rows: &[Row]) -> u32 {
    rows.len().min(1 << 30) as u32
}

impl<'a, const Q: u32> Checked<'a, Q> {
    /// Panics unless every index is at most that of the last of `len` rows, which comes from [`reachable`].
    #[inline(always)]
    fn new<L: Lanes>(lanes: L, index: &'a [i32], len: u32) -> Self {
        const { assert!(Q <= 1) };
        assert!(!lanes.any_reaches(lanes.load(index), (len << Q).saturating_sub(Q)), "a row's index is out of range");
        Self(&index[..L::WIDTH])
    }

    /// In bytes.
    #[inline(always)]
    fn offset<L: Lanes>(&self, lane: usize) -> usize {
        let index = &self.0[lane];
        // SAFETY: it is a reference. Volatile, or LLVM extracts each lane from the vector at thrice the cost of a load.
        (if L::WIDTH > 4 { unsafe { core::ptr::read_volatile(index) } } else { *index }) as u32 as usize
            * (size_of::<Row>() >> Q)
    }
}

/// The caller must be allowed to read the rows that `index` names.
#[inline(always)]
unsafe fn gather_from<L: Lanes, const Q: u32>(lanes: L, rows: *const Row, len: u32, index: &[i32]) -> [L::Int; 4] {
    let index = Checked::<Q>::new(lanes, index, len);
    lanes.pick(
        // SAFETY: the index was checked.
        #[inline(always)]
        |lane| unsafe { &*rows.byte_add(index.offset::<L>(lane)) },
    )
}

/// As [`SharedRows::gather`].
#[inline(always)]
pub fn gather<L: Lanes, const Q: u32>(lanes: L, rows: &[Row], index: &[i32]) -> [L::Int; 4] {
    // SAFETY: all the rows are borrowed.
    unsafe { gather_from::<L, Q>(lanes, rows.as_ptr(), reachable(rows), index) }
}

/// The rows of the first indices of `WIDTH` pairs, and those of the second, each as [`Lanes::gather`] gives them.
#[inline(always)]
pub fn gather_ends<L: Lanes>(lanes: L, rows: &[Row], pairs: &[[u32; 2]]) -> [[L::Int; 4]; 2] {
    // SAFETY: the two integer types have one layout.
    let flat = unsafe { core::slice::from_raw_parts(pairs[..L::WIDTH].as_ptr().cast::<i32>(), 2 * L::WIDTH) };
    let len = reachable(rows);
    let halves = [Checked::<0>::new(lanes, flat, len), Checked::<0>::new(lanes, &flat[L::WIDTH..], len)];
    let row = {
        // SAFETY: the index was checked, and all the rows are borrowed.
        #[inline(always)]
        |place: usize| unsafe { &*rows.as_ptr().byte_add(halves[place / L::WIDTH].offset::<L>(place % L::WIDTH)) }
    };
    [
        lanes.pick(
            #[inline(always)]
            |lane| row(2 * lane),
        ),
        lanes.pick(
            #[inline(always)]
            |lane| row(2 * lane + 1),
        ),
    ]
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

    /// As [`Lanes::gather`], by indices with `Q` fractional bits: 0, or 1 which is faster.
    #[inline(always)]
    pub fn gather<L: Lanes, const Q: u32>(&self, lanes: L, index: &[i32]) -> [L::Int; 4] {
        // SAFETY: no other handle writes what this one uses.
        unsafe { gather_from::<L, Q>(lanes, self.0, self.1, index) }
    }

    /// Asks for the cache line of a row.
    #[inline(always)]
    pub fn prefetch(&self, index: i32) {
        prefetch(self.0.wrapping_add(index as usize));
    }

    /// The reverse of [`gather`](Self::gather).
    #[inline(always)]
    pub fn scatter<L: Lanes, const Q: u32>(&mut self, lanes: L, values: [L::Int; 4], index: &[i32]) {
        let (first, index) = (self.0, Checked::<Q>::new(lanes, index, self.1));
        lanes.put(
            values,
            // SAFETY: the index was checked, and no other handle uses what this one writes.
            #[inline(always)]
            |lane, row| unsafe { *first.byte_add(index.offset::<L>(lane)) = *row },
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
