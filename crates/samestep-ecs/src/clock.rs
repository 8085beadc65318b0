//! Turns frame times into ticks.

use samestep::{Fraction, TICK_RATE};
use std::time::Duration;

const TICK_NANOS: u128 = 1_000_000_000 / TICK_RATE as u128;

/// Counts how many ticks each frame owes. It counts whole nanoseconds, so it never drifts.
///
/// ```
/// # use std::time::Duration;
/// let mut clock = samestep_ecs::Clock::default();
/// let ticks: u32 = (0..100).map(|_| clock.advance(Duration::from_millis(10))).sum();
/// assert_eq!(ticks, 64);
/// assert_eq!(clock.advance(Duration::MAX), 8); // the rest of a stall is dropped
/// assert_eq!(clock.advance(Duration::ZERO), 0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    most_ticks: u32,
    spare_nanos: u128,
}

impl Default for Clock {
    /// At most 8 ticks a frame.
    fn default() -> Self {
        Self::new(8)
    }
}

impl Clock {
    /// The length of a tick.
    pub const TICK: Duration = Duration::from_nanos(TICK_NANOS as u64);

    /// A frame longer than `most_ticks` slows the game down. Otherwise catching up would make the next frame longer.
    pub fn new(most_ticks: u32) -> Self {
        Self { most_ticks, spare_nanos: 0 }
    }

    /// Adds a frame's time, and returns how many ticks to run now.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let nanos = self.spare_nanos + elapsed.as_nanos();
        self.spare_nanos = nanos % TICK_NANOS;
        (nanos / TICK_NANOS).min(self.most_ticks.into()) as u32
    }

    /// How much of the next tick has passed, for [`BodyState::blend`](crate::BodyState::blend).
    pub fn progress(&self) -> Fraction {
        Fraction::from_raw(((self.spare_nanos << 30) / TICK_NANOS) as u32)
    }
}
