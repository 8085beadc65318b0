//! Runs of work that must follow each other, each of them split between threads. The threads wait for each other after
//! every run, which takes half the time that handing each one out does.

use super::{Part, Split, Workers, balance::excused, pool::pause, prefetch, workers::MAX_PARTS};
use arrayvec::ArrayVec;
use core::{
    ops::Range,
    sync::atomic::{
        AtomicBool,
        Ordering::{Acquire, Relaxed, Release},
    },
};
use std::sync::Mutex;

/// So many parts are laid out at a time, on the stack.
const LEGS: usize = 2 * MAX_PARTS;

/// A thread with no part in a run looks so often, about a microsecond, before it takes another's.
const MODESTY: u64 = 64;

type Work<'a, S> = &'a (dyn Fn(Part, S) -> u32 + Sync);

/// One part of one run, in cache lines of its own.
#[repr(align(128))]
struct Leg<S> {
    taken: AtomicBool,
    done: AtomicBool,
    items: Mutex<Option<(Part, S)>>,
}

struct Relay<S> {
    legs: ArrayVec<Leg<S>, LEGS>,
    /// How many of them each run has.
    sizes: ArrayVec<u8, LEGS>,
    failed: AtomicBool,
}

/// Tells the other threads to stop waiting, unless it is forgotten.
struct Alarm<'a>(&'a AtomicBool);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<S> Leg<S> {
    /// Does it, unless another thread has begun.
    fn attempt(&self, work: Work<S>) -> u32 {
        self.taken.store(true, Relaxed);
        let Some((part, items)) = self.items.lock().expect("nothing panics under this lock").take() else { return 0 };
        let result = work(part, items);
        self.done.store(true, Release);
        result
    }
}

impl<S: Split> Relay<S> {
    /// Does one thread's legs, and any that nobody comes for: the pool may be too busy to send a helper.
    fn run_as(&self, [thread, threads]: [usize; 2], work: Work<S>) -> u32 {
        let (mut later, mut total) = (&self.legs[..], 0_u32);
        for &size in &self.sizes {
            let legs;
            (legs, later) = later.split_at(size.into());
            prefetch(later.as_ptr().wrapping_add(thread));
            let mut run_own = || total = total.saturating_add(legs.get(thread).map_or(0, |own| own.attempt(work)));
            // Work that not all threads have a part in would make the first ones seem slow.
            if legs.len() == threads {
                run_own()
            } else {
                excused(run_own)
            }
            let least_looks = if thread < legs.len() { 0 } else { MODESTY };
            for leg in legs {
                while !leg.done.load(Acquire) {
                    let is_left = |looks| looks >= least_looks && !leg.taken.load(Relaxed);
                    let is_over = |looks| leg.done.load(Relaxed) || self.failed.load(Relaxed) || is_left(looks);
                    excused(|| (0..=u64::MAX).take_while(|&looks| !is_over(looks)).for_each(pause));
                    if self.failed.load(Relaxed) {
                        return total;
                    } else if is_left(least_looks) {
                        total = total.saturating_add(leg.attempt(work));
                    }
                }
            }
        }
        total
    }

    /// Does all the runs, and forgets them.
    fn finish(&mut self, workers: Workers, work: Work<S>) -> u32 {
        let threads = self.sizes.iter().copied().max().map_or(0, usize::from);
        let total = workers.share(threads * LEGS, LEGS, (), |part, ()| {
            let alarm = Alarm(&self.failed);
            let total = self.run_as([part.index, threads], work);
            core::mem::forget(alarm);
            total
        });
        self.legs.clear();
        self.sizes.clear();
        total
    }
}

/// As [`Workers::share_in_turn`].
#[inline(never)]
pub fn run<S: Split>(
    workers: Workers,
    runs: impl Iterator<Item = Range<usize>>,
    least: usize,
    mut items: S,
    work: Work<S>,
) -> u32 {
    let mut relay = Relay { legs: ArrayVec::new(), sizes: ArrayVec::new(), failed: AtomicBool::new(false) };
    let (mut runs, mut total) = (runs.peekable(), 0_u32);
    while let Some(mut range) = runs.next() {
        let parts = workers.parts(range.len(), least);
        while let Some(run) = runs.next_if(|run| parts == 1 && workers.parts(run.len(), least) == 1) {
            range.end = run.end;
        }
        if relay.legs.remaining_capacity() < parts {
            total = total.saturating_add(relay.finish(workers, work));
        }
        let own;
        (own, items) = items.split(range.len());
        Part { index: 0, range }.deal(parts, own, &mut |part, items| {
            relay.legs.push(Leg { taken: false.into(), done: false.into(), items: Some((part, items)).into() });
        });
        relay.sizes.push(parts as u8);
    }
    total.saturating_add(relay.finish(workers, work))
}
