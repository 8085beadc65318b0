//! A bound on the resting colliders that a stage looks at, so that a pile-up on a pile-up is not quadratic.

use crate::{
    Aabb,
    geom::pairs::CROWD,
    state::{Index, proxy::Placed},
};

/// Any box may overlap [`CROWD`] resting colliders. Those that overlap more share this many, first come first served.
const SHARED: usize = 1 << 18;

/// Only counts decide, never the order within a tree.
#[derive(Default)]
pub struct Ration {
    spent: usize,
}

impl Ration {
    /// Takes in what another has spent.
    pub fn add(&mut self, other: Self) {
        self.spent = self.spent.saturating_add(other.spent);
    }

    /// Whether no box was refused, or would have been in any order.
    pub fn was_enough(&self) -> bool {
        self.spent <= SHARED
    }

    /// Visits the resting colliders in `area`, with whether each is a sleeper. If they are too many it returns `false`,
    /// and the caller must forget the visits.
    #[inline]
    pub fn visit<'a>(&mut self, index: &'a Index, area: Aabb, mut visit: impl FnMut(Aabb, &'a Placed, bool)) -> bool {
        let (mut seen, most) = (0, CROWD + SHARED.saturating_sub(self.spent));
        let refused = [(&index.fixed, false), (&index.sleepers, true)].into_iter().any(|(tree, sleeps)| {
            tree.any_overlapping(area, |bounds, placed| {
                visit(bounds, placed, sleeps);
                seen += 1;
                seen > most
            })
        });
        self.spent = self.spent.saturating_add(seen.saturating_sub(CROWD));
        !refused
    }
}
