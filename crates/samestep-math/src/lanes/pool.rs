//! A team for one tick: the calling thread, and helpers from rayon's pool that stay awake until it ends.
//!
//! A tick splits its work a hundred times, and waking a thread takes longer than most of those parts. Rayon's own
//! `join` would also put a caller from outside the pool to sleep, and move each part away from the cache that holds it.
//! So each part is offered to one seat, and taken back if nobody has begun it. A busy pool therefore delays no tick.

#![expect(unsafe_code, reason = "a helper borrows a job from the stack of the thread that waits for it")]

use super::{
    balance::{Balance, WHOLE, combined, timed},
    workers::MAX_PARTS,
};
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
const PATIENCE: u64 = 1 << 10;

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

/// The fields keep their order, so that helpers watch no cache line that a balance is in.
#[repr(C)]
struct Team {
    working: AtomicBool,
    /// The first is the calling thread's.
    seats: [Seat; MAX_PARTS],
    balances: Balances,
}

/// Between each seat and those before it.
pub struct Balances([Balance; MAX_PARTS]);

impl Default for Balances {
    fn default() -> Self {
        Self(core::array::from_fn(|_| Balance::default()))
    }
}

std::thread_local! {
    /// The team that this thread leads.
    static OWN: Arc<Team> =
        Arc::new(Team { seats: core::array::from_fn(|_| Seat::default()), working: AtomicBool::new(false), balances: Balances::default() });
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
            } else {
                pause(idle);
                idle += 1;
            }
        }
    }
}

/// Waits a moment, after so many looks in vain.
#[inline]
pub fn pause(looks: u64) {
    if looks < PATIENCE { core::hint::spin_loop() } else { std::thread::yield_now() }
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

/// Calls `act` with this thread's team, and its seat there.
fn seated<R>(act: impl FnOnce(&Team, usize) -> R) -> R {
    PLACE.with_borrow(|place| match place {
        Some((team, place)) => act(team, *place),
        None => OWN.with(|team| act(team, 0)),
    })
}

/// How many of `len` items go to the seats from `first` up to `middle`, and not to those from there up to `end`.
pub fn cut(len: usize, [first, middle, end]: [usize; 3], skew: Option<&Balances>) -> usize {
    let share = seated(|team, _| team.balances.0[middle].share());
    let share = skew.map_or(share, |skew| combined(share, skew.0[middle].share()));
    let (early, late) = ((middle - first) as u64 * share, (end - middle) as u64 * (WHOLE - share));
    (len as u64 * early / (early + late)) as usize
}

/// Does two halves of some work that was [`cut`], each at the first of its seats, whose cache still holds its items.
pub fn do_halves(halves: [&mut (dyn FnMut() + Send); 2], [first, middle]: [usize; 2], skew: Option<&Balances>) {
    seated(|team, place| {
        let ([early, late], mut times) = (halves, [0; 2]);
        let [early_time, late_time] = &mut times;
        let (mut early, mut late) = (|| *early_time = timed(early), || *late_time = timed(late));
        let was_helped = if place >= middle {
            team.join((place, &mut late), (first, &mut early))
        } else {
            team.join((place, &mut early), (middle, &mut late))
        };
        if was_helped {
            skew.unwrap_or(&team.balances).0[middle].learn(times);
        }
    });
}

/// Does two jobs, at once if a seat is free.
pub fn do_both([own, other]: [&mut (dyn FnMut() + Send); 2]) {
    seated(|team, place| team.join((place, own), (usize::from(place == 0), other)));
}

impl Team {
    /// Does `own` at this thread's place, and offers `other` to a seat meanwhile. Returns whether it was taken.
    fn join(&self, (place, own): (usize, &mut dyn FnMut()), (seat, other): (usize, &mut (dyn FnMut() + Send))) -> bool {
        let (mut theirs, done) = (Ok(()), AtomicBool::new(false));
        let mut job = Job { work: &mut || theirs = catch_unwind(AssertUnwindSafe(&mut *other)), done: &done };
        let (offer, address) = (&self.seats[seat].offer, (&raw mut job).cast());
        let offered = offer.compare_exchange(null_mut(), address, Release, Relaxed).is_ok();
        // Unwinding now would free what a helper is using.
        let ours = catch_unwind(AssertUnwindSafe(own));
        let was_taken = offered && offer.compare_exchange(address, null_mut(), Relaxed, Relaxed).is_err();
        if was_taken {
            self.seats[place].serve_until(|| done.load(Acquire));
        } else {
            (job.work)();
        }
        ours.and(theirs).unwrap_or_else(|panic| resume_unwind(panic));
        was_taken
    }
}
