//! How a surface grips and bounces.

use serde::{Deserialize, Serialize};

use crate::{Friction, Restitution, round};

/// How a surface grips and bounces. The default has friction 0.6 and does not bounce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Material {
    /// The most sideways force that a contact bears, for each unit of force pressing it together.
    pub friction: Friction,
    /// The share of the approach speed that a bounce gives back.
    pub restitution: Restitution,
}

impl Material {
    /// Friction 0.6 and no bounce.
    pub const DEFAULT: Self = Self { friction: Friction::lit("0.6"), restitution: Restitution::ZERO };

    /// The material of a contact between two surfaces: the geometric mean of frictions, and the greater restitution.
    #[inline]
    #[must_use]
    pub fn mix(self, other: Self) -> Self {
        let product = u64::from(self.friction.raw()) * u64::from(other.friction.raw());
        Self {
            friction: Friction::from_raw(round::sqrt(product) as u32),
            restitution: self.restitution.max(other.restitution),
        }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::DEFAULT
    }
}
