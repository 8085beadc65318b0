//! Items in key order, split by whether they are awake.

use super::{edits::Edits, map::SharedMap};
use crate::lanes::Workers;
use alloc::{collections::BTreeMap, vec::Vec};

/// A body, joint or contact.
pub trait Item: Clone + Send + Sync {
    type Key: Ord + Copy;

    fn key(&self) -> Self::Key;

    /// At most this many keys lie from `low` up to `high`, which is left out.
    fn keys_between(_low: Self::Key, _high: Self::Key) -> usize {
        usize::MAX
    }

    /// A well-mixed hash of all of it, key included.
    fn digest(&self) -> u64;
}

/// Awake items lie in a flat list, which a save copies. Resting ones lie in a map that saves share, and their hash is
/// kept up to date. So step, save, restore and hash all cost only what is awake.
pub struct Store<T: Item> {
    /// Sorted by key. Complete only after [`settle`](Self::settle).
    pub awake: Vec<T>,
    /// Additions to `awake` and removals from it, held back so that many cost one pass.
    pending: BTreeMap<T::Key, Option<T>>,
    resting: SharedMap<T::Key, T>,
    resting_sum: u64,
    /// Empty: working memory.
    edits: Edits<T>,
    len: usize,
}

impl<T: Item> Default for Store<T> {
    fn default() -> Self {
        Self {
            awake: Vec::new(),
            pending: BTreeMap::new(),
            resting: SharedMap::default(),
            resting_sum: 0,
            edits: Edits::default(),
            len: 0,
        }
    }
}

/// Merges two sequences that are each sorted by key.
fn merge<'a, T: Item + 'a>(
    a: impl Iterator<Item = &'a T>,
    b: impl Iterator<Item = &'a T>,
) -> impl Iterator<Item = &'a T> {
    let (mut a, mut b) = (a.peekable(), b.peekable());
    core::iter::from_fn(move || match (a.peek(), b.peek()) {
        (Some(first), Some(second)) if second.key() < first.key() => b.next(),
        _ => a.next().or_else(|| b.next()),
    })
}

impl<T: Item> Store<T> {
    pub fn copy_from(&mut self, other: &Self) {
        self.awake.clone_from(&other.awake);
        self.pending.clone_from(&other.pending);
        self.resting = other.resting.clone();
        (self.resting_sum, self.len) = (other.resting_sum, other.len);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn resting(&self) -> &SharedMap<T::Key, T> {
        &self.resting
    }

    /// Dense keys leave only one place to look.
    #[inline]
    fn position(&self, key: T::Key) -> Option<usize> {
        let (first, last, end) = (self.awake.first()?.key(), self.awake.last()?.key(), self.awake.len() - 1);
        if key < first || last < key {
            return None;
        }
        let (low, high) = (end.saturating_sub(T::keys_between(key, last)), end.min(T::keys_between(first, key)));
        Some(low + self.awake.get(low..=high)?.binary_search_by_key(&key, T::key).ok()?)
    }

    pub fn get_awake(&self, key: T::Key) -> Option<&T> {
        match self.pending.get(&key) {
            Some(change) => change.as_ref(),
            None => Some(&self.awake[self.position(key)?]),
        }
    }

    pub fn get_awake_mut(&mut self, key: T::Key) -> Option<&mut T> {
        let position = self.position(key);
        match self.pending.get_mut(&key) {
            Some(change) => change.as_mut(),
            None => Some(&mut self.awake[position?]),
        }
    }

    pub fn get(&self, key: T::Key) -> Option<&T> {
        self.get_awake(key).or_else(|| self.resting.get(&key))
    }

    /// The awake items, in key order.
    pub fn iter_awake(&self) -> impl Iterator<Item = &T> {
        let listed = self.awake.iter().filter(|item| !self.pending.contains_key(&item.key()));
        merge(listed, self.pending.values().flatten())
    }

    /// Whether the entry in `awake` with this key, if there is one, is out of date.
    #[inline]
    pub fn is_pending(&self, key: T::Key) -> bool {
        self.pending.contains_key(&key)
    }

    /// How many changes are pending, removals included.
    pub fn pending_len(&self) -> usize {
        self.pending.len()
    }

    /// The awake items that are not up to date in `awake`.
    pub fn pending(&self) -> impl Iterator<Item = &T> + Clone {
        self.pending.values().flatten()
    }

    /// Every item, in key order.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        merge(self.iter_awake(), self.resting.iter().map(|entry| &entry.1))
    }

    /// Every item, in key order, with whether it is awake.
    pub fn iter_with_wakefulness(&self) -> impl Iterator<Item = (&T, bool)> {
        let mut awake = self.iter_awake().peekable();
        self.iter().map(move |item| (item, awake.next_if(|awake| awake.key() == item.key()).is_some()))
    }

    /// Adds an item whose key is free.
    pub fn insert(&mut self, item: T, awake: bool) {
        let key = item.key();
        self.len += 1;
        if !awake {
            self.resting_sum = self.resting_sum.wrapping_add(item.digest());
            self.resting.insert(key, item);
        } else if self.awake.last().is_none_or(|last| last.key() < key) && !self.pending.contains_key(&key) {
            self.awake.push(item);
        } else {
            self.pending.insert(key, Some(item));
        }
    }

    pub fn remove_resting(&mut self, key: T::Key) -> Option<T> {
        let item = self.resting.remove(&key)?;
        self.resting_sum = self.resting_sum.wrapping_sub(item.digest());
        self.len -= 1;
        Some(item)
    }

    pub fn remove(&mut self, key: T::Key) -> Option<T> {
        let Some(item) = self.get_awake(key).cloned() else { return self.remove_resting(key) };
        self.pending.insert(key, None);
        self.len -= 1;
        Some(item)
    }

    /// Changes an item, but not its key, wherever it is.
    pub fn edit(&mut self, key: T::Key, change: impl FnOnce(&mut T)) {
        if let Some(item) = self.get_awake_mut(key) {
            change(item);
        } else if let Some(mut item) = self.remove_resting(key) {
            change(&mut item);
            self.insert(item, false);
        }
    }

    pub fn wake(&mut self, key: T::Key) {
        if let Some(item) = self.remove_resting(key) {
            self.insert(item, true);
        }
    }

    /// Takes out of a settled list the items that `leave`, and hands each to `then`.
    pub fn drain_awake(&mut self, leaves: impl FnMut(&mut T) -> bool, mut then: impl FnMut(&mut Self, T)) {
        let mut awake = core::mem::take(&mut self.awake);
        for item in awake.extract_if(.., leaves) {
            self.len -= 1;
            then(self, item);
        }
        self.awake = awake;
    }

    /// Moves the items in some places of a settled list, given in order, to the resting ones, as `lull` changes them.
    pub fn put_to_rest(&mut self, workers: Workers, places: impl Iterator<Item = usize>, mut lull: impl FnMut(&mut T)) {
        for place in places {
            let mut item = self.awake[place].clone();
            lull(&mut item);
            self.edits.remove(place);
            self.len -= 1;
            self.insert(item, false);
        }
        self.edits.apply(workers, &mut self.awake);
    }

    /// Exchanges a settled list for another.
    pub fn swap_awake(&mut self, other: &mut Vec<T>) {
        self.len = self.len - self.awake.len() + other.len();
        core::mem::swap(&mut self.awake, other);
    }

    /// Applies the pending changes to the list.
    pub fn settle(&mut self, workers: Workers) {
        if self.pending.is_empty() {
            return;
        }
        for (key, change) in core::mem::take(&mut self.pending) {
            match (self.awake.binary_search_by_key(&key, T::key), change) {
                (Ok(place), Some(item)) => self.awake[place] = item,
                (Ok(place), None) => self.edits.remove(place),
                (Err(place), Some(item)) => self.edits.insert(place, item),
                (Err(_), None) => {}
            }
        }
        self.edits.apply(workers, &mut self.awake);
    }

    /// The sums of the digests of the awake items and of the resting ones.
    pub fn digests(&self) -> [u64; 2] {
        let add = |sum: u64, item: &T| sum.wrapping_add(item.digest());
        let awake =
            if self.pending.is_empty() { self.awake.iter().fold(0, add) } else { self.iter_awake().fold(0, add) };
        [awake, self.resting_sum]
    }
}
