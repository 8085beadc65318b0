//! What holds for a whole world.

use crate::LinearAcceleration;
use serde::{Deserialize, Serialize};

/// What holds for a whole world. It is state: peers must agree on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// 10 m/s² downwards by default.
    pub gravity: LinearAcceleration,
    /// Whether bodies at rest stop costing time. On by default.
    pub sleep: bool,
    /// The most passes a tick over the contacts of [arcade](crate::Response::Arcade) bodies: 8 by default. More hold a
    /// deeper crowd apart. Values outside 1 to [`MAX_ARCADE_ITERATIONS`](Self::MAX_ARCADE_ITERATIONS) act as the nearer.
    pub arcade_iterations: u8,
}

impl Settings {
    /// The cap on [`arcade_iterations`](Self::arcade_iterations).
    pub const MAX_ARCADE_ITERATIONS: u8 = 64;
}

impl Default for Settings {
    fn default() -> Self {
        Self { gravity: LinearAcceleration::lit("0", "-10"), sleep: true, arcade_iterations: 8 }
    }
}
