//! Rayon, with threads that stay awake through a tick. A tick splits its work a hundred times, and waking a thread
//! takes longer than most of those parts.
//!
//! Every wait here gives up after a while, and falls back on rayon's own. So none can deadlock, even if several worlds
//! share a pool.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// How often a thread looks for work in vain before it stops trying: about a millisecond.
const PATIENCE: u32 = 1 << 12;

/// Runs the pool's jobs until `is_over`.
fn help_until(is_over: impl Fn() -> bool) {
    let mut idle = 0;
    while !is_over() && idle < PATIENCE {
        idle = if rayon::yield_now() == Some(rayon::Yield::Executed) { 0 } else { idle + 1 };
        (0..4).for_each(|_| core::hint::spin_loop());
    }
}

/// Runs `work` in the pool, with up to `threads` in all looking out for its parts.
pub fn keep_awake(threads: usize, work: impl FnOnce() + Send) {
    let over = &AtomicBool::new(false);
    rayon::scope(|scope| {
        let owner = rayon::current_thread_index();
        for _ in 1..threads.min(rayon::current_num_threads()) {
            scope.spawn(move |_| help_until(|| over.load(Relaxed) || rayon::current_thread_index() == owner));
        }
        work();
        over.store(true, Relaxed);
    });
}

/// This thread's place in its pool.
pub fn thread_index() -> usize {
    rayon::current_thread_index().unwrap_or(0)
}

/// As [`rayon::join`].
pub fn join<A: Send, B: Send>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
    let running = AtomicBool::new(false);
    rayon::join(
        || {
            let result = first();
            help_until(|| !running.load(Relaxed));
            result
        },
        || {
            running.store(true, Relaxed);
            let result = second();
            running.store(false, Relaxed);
            result
        },
    )
}
