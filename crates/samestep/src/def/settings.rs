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
}

impl Default for Settings {
    fn default() -> Self {
        Self { gravity: LinearAcceleration::lit("0", "-10"), sleep: true }
    }
}
