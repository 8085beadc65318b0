//! Giving the faster of two threads more of the work. Cores differ in kind and in load, by twice or more.
//!
//! This is the only clock that a tick reads. It moves the cuts between parts, which no result depends on.

use core::{
    cell::Cell,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

/// All of the work.
pub const WHOLE: u64 = 1 << 16;

/// It follows a change of speed within about this many nanoseconds of work. Cuts that moved any faster would follow each
/// stage's own unevenness, and take items out of the cache that holds them.
const MEMORY: u64 = 3_000_000;

/// The first side's share of some work, for each of its threads.
pub struct Balance(AtomicU32);

impl Default for Balance {
    fn default() -> Self {
        Self(AtomicU32::new(WHOLE as u32 / 2))
    }
}

impl Balance {
    /// From a quarter of the [`WHOLE`] to three quarters.
    pub fn share(&self) -> u64 {
        self.0.load(Relaxed).into()
    }

    /// Moves towards the share at which both sides would have taken as long, given their nanoseconds.
    pub fn learn(&self, times: [u32; 2]) {
        let (share, [first, second]) = (self.share(), times.map(|time| u64::from(time).clamp(1, 1 << 30)));
        let even = WHOLE * share * second / (share * second + (WHOLE - share) * first);
        // The shorter time, since the longer may hold a pause.
        let weight = first.min(second).min(MEMORY / 2);
        let share = (even * weight + share * (MEMORY - weight)) / MEMORY;
        self.0.store(share.clamp(WHOLE / 4, 3 * WHOLE / 4) as u32, Relaxed);
    }
}

/// The share that has the odds of both together.
pub fn combined(one: u64, other: u64) -> u64 {
    WHOLE * one * other / (one * other + (WHOLE - one) * (WHOLE - other))
}

std::thread_local! {
    /// The nanoseconds that this thread has been [`excused`] for. The sum wraps.
    static EXCUSED: Cell<u32> = const { Cell::new(0) };
}

/// Returns how many nanoseconds it took, or 0 on WebAssembly, which has no clock.
#[expect(clippy::disallowed_types, reason = "no result depends on it")]
pub fn timed(work: &mut dyn FnMut()) -> u32 {
    let (start, before) = ((!cfg!(target_family = "wasm")).then(std::time::Instant::now), EXCUSED.get());
    work();
    let time = start.map_or(0, |start| start.elapsed().as_nanos().try_into().unwrap_or(u32::MAX));
    time.saturating_sub(EXCUSED.get().wrapping_sub(before))
}

/// Does what says nothing of this thread's speed, such as waiting, so that it is not [`timed`].
pub fn excused(mut other: impl FnMut()) {
    EXCUSED.set(timed(&mut other).wrapping_add(EXCUSED.get()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_of_half_the_speed_gets_a_third() {
        let balance = Balance::default();
        for _ in 0..100 {
            balance.learn([2 * balance.share(), WHOLE - balance.share()].map(|work| 20 * work as u32));
        }
        assert!(balance.share().abs_diff(WHOLE / 3) < WHOLE / 100, "{}", balance.share());
        balance.learn([u32::MAX, 10_000]);
        assert!(balance.share().abs_diff(WHOLE / 3) < WHOLE / 100, "a pause moved it to {}", balance.share());
    }

    #[test]
    fn shares_combine_by_their_odds() {
        assert_eq!(combined(WHOLE / 2, WHOLE / 4), WHOLE / 4);
        assert_eq!(combined(3 * WHOLE / 4, WHOLE / 4), WHOLE / 2);
        assert_eq!(combined(WHOLE / 4, WHOLE / 4), WHOLE / 10);
    }
}
