//! Scenes, engines and measurements for the benchmarks. `docs/performance.md` gives the method.
//!
//! The main program starts a process for each [`Job`](measure::Job), since samestep, its peers and the WebAssembly
//! module are each built with flags of their own, and so that no run inherits another's heap.

pub mod engines;
#[cfg(feature = "engine")]
pub mod features;
pub mod measure;
pub mod scene;
