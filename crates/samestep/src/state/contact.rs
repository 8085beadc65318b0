//! What is remembered of two colliders that touch.

use super::{
    digest::{digest, pack},
    store::Item,
};
use crate::{BodyId, geom::manifold::Features};

/// Sorts so that all contacts between two bodies are adjacent. `a` is the lower id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ContactKey {
    /// `a` in the high half, `b` in the low.
    pub bodies: u64,
    /// `b`'s collider in the high half, `a`'s in the low.
    pub colliders: u64,
}

impl ContactKey {
    #[inline]
    pub fn new([a, b]: [BodyId; 2], [of_a, of_b]: [u32; 2]) -> Self {
        Self { bodies: u64::from(a.0) << 32 | u64::from(b.0), colliders: u64::from(of_b) << 32 | u64::from(of_a) }
    }

    #[inline]
    pub fn ids(self) -> [BodyId; 2] {
        [BodyId((self.bodies >> 32) as u32), BodyId(self.bodies as u32)]
    }

    /// The indices of `a`'s collider and `b`'s.
    #[inline]
    pub fn indices(self) -> [u32; 2] {
        [self.colliders as u32, (self.colliders >> 32) as u32]
    }

    /// Sorts alike, without a branch.
    #[inline]
    pub fn as_number(self) -> u128 {
        u128::from(self.bodies) << 64 | u128::from(self.colliders)
    }

    /// With the bodies' places exchanged, to sort by `b`.
    pub fn reversed(self) -> Self {
        Self { bodies: self.bodies.rotate_left(32), ..self }
    }
}

/// How two colliders touch. The values are bits, so that a pair of bodies can hold a set of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Touch {
    /// Within a tick only: near enough to solve, but not known to touch.
    Near = 0,
    Solid = 1,
    /// `a`'s collider is a sensor.
    SensedByA = 2,
    SensedByB = 4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    pub key: ContactKey,
    /// The last substep's impulses, which start the next tick: each point's, then friction.
    pub impulses: [i32; 3],
    pub features: Features,
    pub touch: Touch,
}

impl Item for Contact {
    type Key = ContactKey;

    #[inline]
    fn key(&self) -> ContactKey {
        self.key
    }

    #[inline]
    fn digest(&self) -> u64 {
        let Self { key, impulses: [first, second, friction], features, touch } = *self;
        let small = i32::from(features.0) | (touch as i32) << 16;
        digest([key.bodies, key.colliders, pack([first, second]), pack([friction, small])])
    }
}
