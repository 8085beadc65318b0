//! Timing.

use std::hint::black_box;

use serde::{Deserialize, Serialize};

/// A repeated measurement goes on for at least this many seconds, set-up included, and at least this many times.
const REPEAT_FOR: f64 = 0.1;
const LEAST_REPEATS: usize = 3;

/// What counts as time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "engine", derive(clap::ValueEnum))]
pub enum Clock {
    /// Real time
    Wall,
    /// The main thread's processor time, for a rough look on a busy machine
    Cpu,
}

/// The middle value, or the higher of the two. There must be at least one.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Clock {
    /// Seconds since some fixed moment.
    #[cfg(not(target_family = "wasm"))]
    fn now(self) -> f64 {
        use std::{sync::LazyLock, time::Instant};
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        match self {
            Self::Wall => START.elapsed().as_secs_f64(),
            Self::Cpu => cpu_time::ThreadTime::now().as_duration().as_secs_f64(),
        }
    }

    #[cfg(target_family = "wasm")]
    #[expect(unsafe_code, reason = "`time-wasm.mjs` gives this function")]
    fn now(self) -> f64 {
        #[link(wasm_import_module = "host")]
        unsafe extern "C" {
            safe fn seconds() -> f64;
        }
        seconds()
    }

    /// The seconds that `work` takes, and its result.
    pub fn time_with<T>(self, work: impl FnOnce() -> T) -> (f64, T) {
        let (start, result) = (self.now(), black_box(work()));
        (self.now() - start, result)
    }

    /// The seconds that `work` takes. Dropping its result is not counted.
    pub fn time<T>(self, work: impl FnOnce() -> T) -> f64 {
        self.time_with(work).0
    }

    /// The seconds of one call of `work`, made for each of `items`.
    pub fn time_each<I, T>(self, items: &[I], mut work: impl FnMut(&I) -> T) -> f64 {
        self.time(|| items.iter().for_each(|item| drop(black_box(work(item))))) / items.len() as f64
    }

    /// The median result of a measurement that is made many times.
    pub fn typical(mut measure: impl FnMut() -> f64) -> f64 {
        let (start, mut results) = (Self::Wall.now(), Vec::new());
        while results.len() < LEAST_REPEATS || Self::Wall.now() - start < REPEAT_FOR {
            results.push(measure());
        }
        median(results)
    }
}
