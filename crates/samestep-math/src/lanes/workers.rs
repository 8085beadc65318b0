//! Splitting work between threads. Parts are ranges in a fixed order, so a result never shows how many there were,
//! or where they were cut.

use super::MAX_WIDTH;
use alloc::vec::Vec;
use core::ops::Range;

/// The most parts that work is split into.
pub(super) const MAX_PARTS: usize = 64;

/// The fewest bytes that are worth a thread to copy.
const COPIED_BYTES: usize = 16 << 10;

/// How many threads a stage may use.
#[derive(Clone, Copy, Debug)]
pub struct Workers(usize);

/// Borrowed items that can be handed out in parts.
pub trait Split: Send + Sized {
    /// The items before `at`, a multiple of the lanes' width, and the rest.
    fn split(self, at: usize) -> (Self, Self);
}

impl<T: Send> Split for &mut [T] {
    fn split(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

impl<S: Split> Split for Option<S> {
    fn split(self, at: usize) -> (Self, Self) {
        self.map(|items| items.split(at)).unzip()
    }
}

macro_rules! tuples {
    ($(($($name:ident.$field:tt),*))*) => {$(
        impl<$($name: Split),*> Split for ($($name,)*) {
            fn split(self, _at: usize) -> (Self, Self) {
                let _halves = ($(self.$field.split(_at),)*);
                (($(_halves.$field.0,)*), ($(_halves.$field.1,)*))
            }
        }
    )*};
}

tuples!(()(A.0, B.1)(A.0, B.1, C.2)(A.0, B.1, C.2, D.3));

/// One thread's share.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its place among the parts.
    pub index: usize,
    /// Its items' places among all.
    pub range: Range<usize>,
}

impl Part {
    /// Which of some items are in it, if they are sorted by their `place`.
    #[inline]
    pub fn among<T>(&self, items: &[T], place: impl Fn(&T) -> usize) -> Range<usize> {
        let before = |end: usize| items.partition_point(|item| place(item) < end);
        before(self.range.start)..before(self.range.end)
    }

    /// Cuts what `count` threads share in two, for the first half of them and for the others.
    fn halves(self, count: usize, skew: Option<&Balances>) -> [Self; 2] {
        let (Self { index, range }, half) = (self, count / 2);
        // However uneven the cuts, each part keeps a batch.
        let (least, most) = (half * MAX_WIDTH, range.len().saturating_sub((count - half) * MAX_WIDTH));
        let at = cut(range.len(), [index, index + half, index + count], skew).max(least).min(most);
        let middle = range.start + at / MAX_WIDTH * MAX_WIDTH;
        [Self { index, range: range.start..middle }, Self { index: index + half, range: middle..range.end }]
    }

    /// Cuts what `count` threads share into their parts.
    #[cfg(feature = "parallel")]
    pub(super) fn deal<S: Split>(self, count: usize, items: S, take: &mut impl FnMut(Self, S)) {
        if count == 1 {
            return take(self, items);
        }
        let [first, second] = self.halves(count, None);
        let items = items.split(first.range.len());
        first.deal(count / 2, items.0, take);
        second.deal(count - count / 2, items.1, take);
    }
}

/// What a stage has learnt of where its items cost more. Other stages all cut alike, so their items stay in one cache.
#[derive(Default)]
pub struct Skew(Balances);

/// What is done with each part, and how they are cut.
struct Job<'a, S, T>(&'a (dyn Fn(Part, S, &mut T) -> u32 + Sync), Option<&'a Balances>);

impl<S: Split, T: Default + Send> Job<'_, S, T> {
    #[inline]
    fn fork(&self, part: Part, items: S, own: &mut [T]) -> u32 {
        if let [own] = own { self.0(part, items, own) } else { self.halve(part, items, own) }
    }

    /// A part works on its own stack, or threads would fight over the cache line between their memories.
    fn fork_apart(&self, part: Part, items: S, own: &mut [T]) -> u32 {
        let [own] = own else { return self.halve(part, items, own) };
        let mut apart = core::mem::take(own);
        let result = self.0(part, items, &mut apart);
        *own = apart;
        result
    }

    #[inline(never)]
    fn halve(&self, part: Part, items: S, own: &mut [T]) -> u32 {
        let [early, late] = part.halves(own.len(), self.1);
        let (seats, items, own) =
            ([early.index, late.index], items.split(early.range.len()), own.split_at_mut(own.len() / 2));
        let half_of = |part, items, own| {
            let (mut rest, job) = (Some((part, items, own)), Self(self.0, self.1));
            move || rest.take().map_or(0, |(part, items, own)| job.fork_apart(part, items, own))
        };
        let (mut first, mut second) = (half_of(early, items.0, own.0), half_of(late, items.1, own.1));
        let (mut one, mut other) = (0, 0);
        do_halves([&mut || one = first(), &mut || other = second()], seats, self.1);
        one.saturating_add(other)
    }
}

#[cfg(feature = "parallel")]
use super::pool::{Balances, cut, do_both, do_halves};
#[cfg(not(feature = "parallel"))]
use alone::{Balances, cut, do_both, do_halves};

/// What takes the place of the pool.
#[cfg(not(feature = "parallel"))]
mod alone {
    pub type Balances = ();

    pub fn cut(len: usize, _seats: [usize; 3], _skew: Option<&Balances>) -> usize {
        len / 2
    }

    pub fn do_both(jobs: [&mut (dyn FnMut() + Send); 2]) {
        jobs.into_iter().for_each(|job| job());
    }

    pub fn do_halves(halves: [&mut (dyn FnMut() + Send); 2], _seats: [usize; 2], _skew: Option<&Balances>) {
        do_both(halves);
    }
}

impl Workers {
    /// The calling thread alone.
    pub const ONE: Self = Self(1);

    /// Runs `work` here, helped by the current rayon pool. `most` threads work in all; 0 stands for the pool's size.
    pub fn run(most: usize, work: impl FnOnce(Self)) {
        #[cfg(feature = "parallel")]
        if most != 1 && (most > 1 || rayon::current_num_threads() > 1) {
            let count = if most == 0 { rayon::current_num_threads() } else { most }.min(MAX_PARTS);
            return super::pool::with_helpers(count, || work(Self(count)));
        }
        let _ = most;
        work(Self::ONE);
    }

    /// How many there are.
    #[inline]
    pub fn count(self) -> usize {
        self.0
    }

    /// Into how many parts `len` items are split, if a part is worth making for `least` of them.
    #[inline]
    pub fn parts(self, len: usize, least: usize) -> usize {
        if self.0 == 1 { 1 } else { (len / least).clamp(1, self.0) }
    }

    /// Does two jobs, at once if there is a thread for each.
    #[inline]
    pub fn both(self, first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
        if self.0 == 1 {
            first();
            second();
        } else {
            do_both([first, second]);
        }
    }

    /// Calls `work` on parts of `len` items, at once, and sums what it returns.
    #[inline]
    pub fn share<S: Split>(self, len: usize, least: usize, items: S, work: impl Fn(Part, S) -> u32 + Sync) -> u32 {
        if self.0 == 1 {
            return work(Part { index: 0, range: 0..len }, items);
        }
        let own = &mut [(); MAX_PARTS][..self.parts(len, least)];
        Job(&|part, items, ()| work(part, items), None).fork(Part { index: 0, range: 0..len }, items, own)
    }

    /// Like [`share`](Self::share), for runs of whole batches that adjoin; `items` begins with the first. Each is done
    /// before the next starts, but a part may span several whole runs.
    #[inline]
    pub fn share_in_turn<S: Split>(
        self,
        runs: impl Iterator<Item = Range<usize>>,
        least: usize,
        items: S,
        work: impl Fn(Part, S) -> u32 + Sync,
    ) -> u32 {
        #[cfg(feature = "parallel")]
        if self.0 > 1 {
            return super::relay::run(self, runs, least, items, &work);
        }
        let _ = least;
        runs.reduce(|first, last| first.start..last.end).map_or(0, |range| work(Part { index: 0, range }, items))
    }

    /// Like [`share`](Self::share), with working memory for each part. Returns that of the parts that ran, in order.
    #[inline]
    pub fn share_with<'a, S: Split, T: Default + Send>(
        self,
        memory: &'a mut Vec<T>,
        sizes: [usize; 2],
        items: S,
        work: impl Fn(Part, S, &mut T) + Sync,
    ) -> core::iter::Enumerate<core::slice::IterMut<'a, T>> {
        self.share_unevenly((memory, None), sizes, items, work)
    }

    /// Like [`share_with`](Self::share_with), for items whose cost may differ along the list.
    #[inline]
    pub fn share_unevenly<'a, S: Split, T: Default + Send>(
        self,
        (memory, skew): (&'a mut Vec<T>, Option<&Skew>),
        [len, least]: [usize; 2],
        items: S,
        work: impl Fn(Part, S, &mut T) + Sync,
    ) -> core::iter::Enumerate<core::slice::IterMut<'a, T>> {
        let parts = self.parts(len, least);
        if memory.len() < parts {
            memory.resize_with(parts, T::default);
        }
        let work = |part, items, own: &mut T| {
            work(part, items, own);
            0
        };
        Job(&work, skew.map(|skew| &skew.0)).fork(Part { index: 0, range: 0..len }, items, &mut memory[..parts]);
        memory[..parts].iter_mut().enumerate()
    }

    /// Moves a part's output to the end of the whole. The first part's costs nothing.
    #[inline]
    pub fn take_part<T: Copy + Send + Sync>(self, whole: &mut Vec<T>, part: &mut Vec<T>, index: usize) {
        if index == 0 { core::mem::swap(whole, part) } else { self.append(whole, part) }
    }

    #[inline(never)]
    fn append<T: Copy + Send + Sync>(self, whole: &mut Vec<T>, more: &mut Vec<T>) {
        whole.reserve(more.len());
        let (least, room) =
            (COPIED_BYTES.div_ceil(size_of::<T>()).max(MAX_WIDTH), &mut whole.spare_capacity_mut()[..more.len()]);
        self.share(more.len(), least, room, |part, room| {
            room.write_copy_of_slice(&more[part.range]);
            0
        });
        #[expect(unsafe_code, reason = "filling the room first would take as long as one thread's copy")]
        // SAFETY: the parts cover the room, and each has written its own.
        unsafe {
            whole.set_len(whole.len() + more.len());
        }
        more.clear();
    }
}

/// Lends the first part the memory of the whole, which [`Workers::take_part`] takes back.
#[inline]
pub fn lend_to_first<P: Default, T>(whole: &mut T, parts: &mut Vec<P>, output: impl FnOnce(&mut P) -> &mut T) {
    if parts.is_empty() {
        parts.push(P::default());
    }
    core::mem::swap(whole, output(&mut parts[0]));
}
