//! Removing and inserting many items of a list in place, so that no other item moves more than once.

use crate::lanes::{Split, Workers};
use alloc::{borrow::Cow, vec::Vec};

/// The fewest items that are worth a thread to move.
const SHARE: usize = 4096;

/// Neighbours that stay in the list, but not in their places.
#[derive(Clone, Copy)]
struct Run {
    from: usize,
    to: usize,
    len: usize,
}

/// They must be noted in the order of their places, which are those before any is made.
pub struct Edits<T> {
    runs: Vec<Run>,
    /// Each with the place that it ends up in.
    added: Vec<(usize, T)>,
    /// How many items of the old list, and of the new one, are accounted for.
    read: usize,
    written: usize,
}

impl<T> Default for Edits<T> {
    fn default() -> Self {
        Self { runs: Vec::new(), added: Vec::new(), read: 0, written: 0 }
    }
}

impl<T: Clone + Send + Sync> Edits<T> {
    fn keep_up_to(&mut self, place: usize) {
        let run = Run { from: self.read, to: self.written, len: place - self.read };
        self.runs.extend((run.len > 0 && run.from != run.to).then_some(run));
        (self.read, self.written) = (place, run.to + run.len);
    }

    pub fn remove(&mut self, place: usize) {
        self.keep_up_to(place);
        self.read += 1;
    }

    /// Puts an item before the one in this place.
    pub fn insert(&mut self, place: usize, item: T) {
        self.keep_up_to(place);
        self.added.push((self.written, item));
        self.written += 1;
    }

    /// Makes the edits, and forgets them.
    pub fn apply(&mut self, workers: Workers, list: &mut Vec<T>) {
        self.keep_up_to(list.len());
        let (len, growth) = (self.written, self.written.saturating_sub(list.len()));
        list.extend(self.added[..growth].iter().map(|added| added.1.clone()));
        let moved = self.runs.first().map_or(len, |run| run.from.min(run.to));
        let start = self.added.first().map_or(len, |added| added.0).min(moved);
        let stretch =
            Stretch { start, items: &mut list[start..], runs: self.runs[..].into(), added: self.added[..].into() };
        workers.share(len - start, SHARE, stretch, |_, stretch| {
            stretch.apply();
            0
        });
        list.truncate(len);
        self.runs.clear();
        self.added.clear();
        // Loading a level adds far more at once than play does.
        self.added.shrink_to(len / 8 + 64);
        (self.read, self.written) = (0, 0);
    }
}

/// The items from `start` on, with edits that need no others.
struct Stretch<'a, T: Clone> {
    start: usize,
    items: &'a mut [T],
    runs: Cow<'a, [Run]>,
    added: Cow<'a, [(usize, T)]>,
}

impl<T: Clone> Stretch<'_, T> {
    /// In this order, each run finds only spent items in its way, and leaves them behind it.
    fn apply(self) {
        let (down, up) =
            (self.runs.iter().filter(|run| run.to < run.from), self.runs.iter().filter(|run| run.to > run.from));
        let mut aside = Vec::new();
        for &Run { from, to, len } in down.chain(up.rev()) {
            shift(self.items, Run { from: from - self.start, to: to - self.start, len }, &mut aside);
        }
        self.added.iter().for_each(|(place, item)| self.items[place - self.start].clone_from(item));
    }
}

impl<T: Clone + Send + Sync> Split for Stretch<'_, T> {
    /// An item that would cross the cut is added to the other side as a copy.
    fn split(self, at: usize) -> (Self, Self) {
        let (cut, Self { start, items, runs, added }) = (self.start + at, self);
        let (mut added, mut sides) = (added.into_owned(), [Vec::new(), Vec::new()]);
        for &Run { from, to, len } in runs.iter() {
            let [early, late] = [from.max(to), from.min(to)].map(|first| cut.saturating_sub(first).min(len));
            sides[0].extend((early > 0).then_some(Run { from, to, len: early }));
            added.extend((early..late).map(|nth| (to + nth, items[from + nth - start].clone())));
            sides[1].extend((late < len).then_some(Run { from: from + late, to: to + late, len: len - late }));
        }
        let (later, [first, second]) = (added.extract_if(.., |added| added.0 >= cut).collect(), sides.map(Cow::Owned));
        let items = items.split_at_mut(at);
        (
            Self { start, items: items.0, runs: first, added: added.into() },
            Self { start: cut, items: items.1, runs: second, added: later },
        )
    }
}

/// Moves a run. The items in its way take the places that it leaves, by way of the capacity of `aside`.
#[expect(unsafe_code, reason = "swapping or rotating takes three times as long as one block move")]
fn shift<T>(items: &mut [T], Run { from, to, len }: Run, aside: &mut Vec<T>) {
    let (low, gap) = (from.min(to), from.abs_diff(to));
    let (items, displaced) = (&mut items[low..][..gap + len], gap.min(len));
    let last = items.len() - displaced;
    let (in_the_way, left) = if to < from { (0, last) } else { (last, 0) };
    aside.reserve(displaced);
    let (items, aside) = (items.as_mut_ptr(), aside.spare_capacity_mut().as_mut_ptr().cast::<T>());
    // SAFETY: every range lies in `items` or the reserved room, nothing here unwinds, and each item ends up in `items` once.
    unsafe {
        aside.copy_from_nonoverlapping(items.add(in_the_way), displaced);
        items.add(to - low).copy_from(items.add(from - low), len);
        items.add(left).copy_from_nonoverlapping(aside, displaced);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::sync::Arc;
    use fastrand::Rng;

    #[test]
    fn edits_give_the_list_that_one_by_one_would_on_any_number_of_threads() {
        let (mut rng, mut edits) = (Rng::with_seed(1), Edits::default());
        for round in 0..60 {
            let (mut list, mut want): (Vec<_>, _) =
                ((0..[0, 40, 9000, 30_000][round % 4]).map(Arc::new).collect(), Vec::new());
            let before = list.clone();
            let mut odds = [0.0; 2];
            for place in 0..=list.len() {
                // Stretches that lose all, gain many or stay as they are, so that runs go far both ways.
                if place % 5000 == 0 {
                    odds = [[0.0, 0.001, 0.3, 1.0][rng.usize(..4)], [0.0, 0.001, 0.3, 0.7][rng.usize(..4)]];
                }
                while rng.f64() < odds[1] {
                    want.push(Arc::new(rng.i32(..0)));
                    edits.insert(place, want[want.len() - 1].clone());
                }
                match list.get(place) {
                    Some(_) if rng.f64() < odds[0] => edits.remove(place),
                    item => want.extend(item.cloned()),
                }
            }
            Workers::run([1, 2, 3, 7, 64][round % 5], |workers| edits.apply(workers, &mut list));
            assert!(list == want, "round {round}");
            drop((list, want));
            assert!(before.iter().all(|item| Arc::strong_count(item) == 1), "round {round} leaked or doubled an item");
        }
    }
}
