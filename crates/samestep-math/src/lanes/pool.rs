//! A team for one tick: the calling thread, and helpers from rayon's pool that stay awake until it ends.
//!
//! A tick splits its work a hundred times, and waking a thread takes longer than most of those parts. Rayon's own
//! `join` would also put a caller from outside the pool to sleep, and move each part away from the cache that holds it.
//! So each part is offered to one seat, and taken back if nobody has begun it. A busy pool therefore delays no tick.

#![expect(unsafe_code, reason = "a helper borrows a job from the stack of the thread that waits for it")]

use super::workers::MAX_PARTS;
use core::{
    cell::RefCell,
    panic::AssertUnwindSafe,
    ptr::null_mut,
    sync::atomic::{
        AtomicBool, AtomicPtr,
        Ordering::{Acquire, Relaxed, Release, SeqCst},
    },
};
use std::{
    panic::{catch_unwind, resume_unwind},
    sync::Arc,
};

/// After looking for work so often in vain, some tens of microseconds, a thread lets others have its core.
const PATIENCE: u32 = 1 << 10;

struct Job<'a> {
    /// It never unwinds.
    work: &'a mut (dyn FnMut() + Send),
    done: &'a AtomicBool,
}

/// Two cache lines, which processors fetch together.
#[derive(Default)]
#[repr(align(128))]
struct Seat {
    /// Whoever takes a job from here is alone in using it.
    offer: AtomicPtr<Job<'static>>,
    /// A helper is here, or has been sent for. So calls cannot pile up in a pool that is too busy to answer.
    staffed: AtomicBool,
}

struct Team {
    /// The first is the calling thread's.
    seats: [Seat; MAX_PARTS],
    working: AtomicBool,
}

std::thread_local! {
    /// The team that this thread leads.
    static OWN: Arc<Team> =
        Arc::new(Team { seats: core::array::from_fn(|_| Seat::default()), working: AtomicBool::new(false) });
    /// The team that this thread last worked in, and its seat there.
    static PLACE: RefCell<Option<(Arc<Team>, usize)>> = const { RefCell::new(None) };
}

impl Seat {
    /// Does the jobs that are offered here.
    fn serve_until(&self, is_over: impl Fn() -> bool) {
        let mut idle = 0;
        while !is_over() {
            let job = self.offer.load(Relaxed);
            if !job.is_null() && self.offer.compare_exchange(job, null_mut(), Acquire, Relaxed).is_ok() {
                // SAFETY: this thread took the job, so its owner leaves it alone, and alive, until it is done.
                unsafe {
                    ((*job).work)();
                    (*job).done.store(true, Release);
                }
                idle = 0;
            } else if idle < PATIENCE {
                core::hint::spin_loop();
                idle += 1;
            } else {
                std::thread::yield_now();
            }
        }
    }
}

fn help(team: &Arc<Team>, place: usize) {
    PLACE.set(Some((team.clone(), place)));
    let seat = &team.seats[place];
    loop {
        seat.serve_until(|| !team.working.load(Relaxed));
        seat.staffed.store(false, SeqCst);
        // The next tick may have begun, and found the seat staffed.
        if !team.working.load(SeqCst) || seat.staffed.swap(true, SeqCst) {
            return;
        }
    }
}

/// Runs `work` on this thread, with up to `threads` in all looking out for its parts.
pub fn with_helpers(threads: usize, work: impl FnOnce()) {
    let team = OWN.with(Arc::clone);
    PLACE.set(Some((team.clone(), 0)));
    team.working.store(true, SeqCst);
    for place in 1..threads.min(rayon::current_num_threads()) {
        if !team.seats[place].staffed.swap(true, SeqCst) {
            let team = team.clone();
            rayon::spawn(move || help(&team, place));
        }
    }
    let outcome = catch_unwind(AssertUnwindSafe(work));
    team.working.store(false, SeqCst);
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
}

/// This thread's seat.
pub fn own_seat() -> usize {
    PLACE.with_borrow(|place| place.as_ref().map_or(0, |place| place.1))
}

/// Does `own`, and offers `other` to a seat meanwhile.
pub fn join(own: &mut dyn FnMut(), other: &mut (dyn FnMut() + Send), seat: usize) {
    PLACE.with_borrow(|place| {
        let Some((team, place)) = place else { return (own(), other()).1 };
        let (mut theirs, done) = (Ok(()), AtomicBool::new(false));
        let mut job = Job { work: &mut || theirs = catch_unwind(AssertUnwindSafe(&mut *other)), done: &done };
        let (offer, address) = (&team.seats[seat].offer, (&raw mut job).cast());
        let offered = offer.compare_exchange(null_mut(), address, Release, Relaxed).is_ok();
        // Unwinding now would free what a helper is using.
        let ours = catch_unwind(AssertUnwindSafe(own));
        if offered && offer.compare_exchange(address, null_mut(), Relaxed, Relaxed).is_err() {
            team.seats[*place].serve_until(|| done.load(Acquire));
        } else {
            (job.work)();
        }
        ours.and(theirs).unwrap_or_else(|panic| resume_unwind(panic));
    });
}
