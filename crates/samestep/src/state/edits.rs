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
        for &Run { from, to, len } in self.runs.iter().filter(|run| run.to < run.from) {
            shift_down(&mut self.items[to - self.start..from + len - self.start], from - to);
        }
        for &Run { from, to, len } in self.runs.iter().rev().filter(|run| run.to > run.from) {
            shift_up(&mut self.items[from - self.start..to + len - self.start], to - from);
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

/// A rotation by up to so many places is one block move.
const SHORT: usize = 2;

/// Moves all but the first `gap` items to the front, in order.
fn shift_down<T>(items: &mut [T], gap: usize) {
    if gap <= SHORT {
        return items.rotate_left(gap);
    }
    (gap..items.len()).for_each(|from| items.swap(from - gap, from));
}

/// Moves all but the last `gap` items to the back, in order.
fn shift_up<T>(items: &mut [T], gap: usize) {
    if gap <= SHORT {
        return items.rotate_right(gap);
    }
    (gap..items.len()).rev().for_each(|to| items.swap(to - gap, to));
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    #[test]
    fn edits_give_the_list_that_one_by_one_would_on_any_number_of_threads() {
        let (mut rng, mut edits) = (Rng::with_seed(1), Edits::default());
        for round in 0..60 {
            let (mut list, mut want): (Vec<_>, _) = ((0..[0, 40, 9000, 30_000][round % 4]).collect(), Vec::new());
            let mut odds = [0.0; 2];
            for place in 0..=list.len() {
                // Stretches that lose all, gain many or stay as they are, so that runs go far both ways.
                if place % 5000 == 0 {
                    odds = [[0.0, 0.001, 0.3, 1.0][rng.usize(..4)], [0.0, 0.001, 0.3, 0.7][rng.usize(..4)]];
                }
                while rng.f64() < odds[1] {
                    want.push(rng.i32(..0));
                    edits.insert(place, want[want.len() - 1]);
                }
                match list.get(place) {
                    Some(_) if rng.f64() < odds[0] => edits.remove(place),
                    item => want.extend(item),
                }
            }
            Workers::run([1, 2, 3, 7, 64][round % 5], |workers| edits.apply(workers, &mut list));
            assert!(list == want, "round {round}");
        }
    }
}
