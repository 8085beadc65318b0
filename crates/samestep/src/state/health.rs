//! Knowing which bodies may have to be destroyed, without looking at the others.

use super::map::SharedMap;
use crate::BodyId;

/// Errs only by listing too much, and is checked against each body when used, so its history changes no result.
#[derive(Clone, Default)]
pub struct Mortals {
    /// Whether any body has had health.
    pub any: bool,
    /// The bodies whose health has been zero or less since the last destruction.
    pub spent: SharedMap<BodyId, ()>,
}

impl Mortals {
    /// Every new value of a body's health must pass through here.
    #[inline]
    pub fn note(&mut self, id: BodyId, health: Option<i32>) {
        self.any |= health.is_some();
        if health.is_some_and(|health| health <= 0) {
            self.spent.insert(id, ());
        }
    }
}
