//! Keeping the first results of a query in the caller's slice.

/// How a query filled a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Filled {
    /// How many results are at the start of the slice. They are the first of the whole list, in its order.
    pub len: usize,
    /// How many the whole list has.
    pub found: usize,
}

impl Filled {
    /// Whether some results did not fit.
    pub fn is_truncated(self) -> bool {
        self.found > self.len
    }
}

/// Keeps the least items by `key`. Once it is full, the slice is a heap with the greatest first.
pub struct Least<'a, T, K> {
    slots: &'a mut [T],
    found: usize,
    key: fn(&T) -> K,
}

impl<'a, T, K: Ord> Least<'a, T, K> {
    pub fn new(slots: &'a mut [T], key: fn(&T) -> K) -> Self {
        Self { slots, found: 0, key }
    }

    pub fn offer(&mut self, item: T) {
        let (key, room) = (self.key, self.slots.len());
        self.found += 1;
        if self.found <= room {
            self.slots[self.found - 1] = item;
            return;
        }
        if self.found == room + 1 {
            self.slots.sort_unstable_by_key(|item| core::cmp::Reverse(key(item)));
        }
        let Some(greatest) = self.slots.first_mut().filter(|greatest| key(&item) < key(greatest)) else { return };
        *greatest = item;
        let mut parent = 0;
        while let Some(child) = (2 * parent + 1..room.min(2 * parent + 3)).max_by_key(|&i| key(&self.slots[i]))
            && key(&self.slots[child]) > key(&self.slots[parent])
        {
            self.slots.swap(parent, child);
            parent = child;
        }
    }

    pub fn finish(self) -> Filled {
        let len = self.found.min(self.slots.len());
        self.slots[..len].sort_unstable_by_key(self.key);
        Filled { len, found: self.found }
    }
}
