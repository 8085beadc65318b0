//! An ordered map that clones in constant time.

use alloc::{sync::Arc, vec::Vec};

/// A node splits when it has more entries than this. An edit after a clone copies one node on each level.
const NODE_SIZE: usize = 32;

/// A B+ tree whose clones share their nodes.
#[derive(Debug)]
pub struct SharedMap<K, V> {
    root: Option<Arc<Node<K, V>>>,
    len: usize,
}

/// No node is empty. Each of a branch's keys but the first is a lower bound of its child.
#[derive(Clone, Debug)]
enum Node<K, V> {
    Leaf(Vec<(K, V)>),
    Branch(Vec<Child<K, V>>),
}

type Child<K, V> = (K, Arc<Node<K, V>>);

fn child_for<K: Ord, T>(children: &[(K, T)], key: &K) -> usize {
    children[1..].partition_point(|child| child.0 <= *key)
}

/// Inserts an entry, and returns the upper part of a list that grew too long.
fn insert_or_split<T>(entries: &mut Vec<T>, at: usize, entry: T) -> Option<Vec<T>> {
    if entries.len() < NODE_SIZE {
        entries.insert(at, entry);
        return None;
    }
    // Keys often come in ascending order, which then leaves full nodes behind.
    let half = if at == NODE_SIZE { at } else { NODE_SIZE / 2 };
    let mut upper = entries.split_off(half);
    if at < half {
        entries.insert(at, entry)
    } else {
        upper.insert(at - half, entry)
    }
    Some(upper)
}

impl<K: Ord + Copy, V: Clone> Node<K, V> {
    fn first_key(&self) -> K {
        match self {
            Self::Leaf(entries) => entries[0].0,
            Self::Branch(children) => children[0].0,
        }
    }

    /// Returns the old value, and the node's upper part if it split.
    fn insert(&mut self, key: K, value: V) -> (Option<V>, Option<Self>) {
        match self {
            Self::Leaf(entries) => match entries.binary_search_by_key(&key, |entry| entry.0) {
                Ok(at) => (Some(core::mem::replace(&mut entries[at].1, value)), None),
                Err(at) => (None, insert_or_split(entries, at, (key, value)).map(Self::Leaf)),
            },
            Self::Branch(children) => {
                let at = child_for(children, &key);
                let (old, split) = Arc::make_mut(&mut children[at].1).insert(key, value);
                let upper =
                    split.and_then(|node| insert_or_split(children, at + 1, (node.first_key(), Arc::new(node))));
                (old, upper.map(Self::Branch))
            }
        }
    }

    /// Returns the value, and whether the node is now empty.
    fn remove(&mut self, key: &K) -> (Option<V>, bool) {
        match self {
            Self::Leaf(entries) => {
                let old = entries.binary_search_by_key(key, |entry| entry.0).ok().map(|at| entries.remove(at).1);
                (old, entries.is_empty())
            }
            Self::Branch(children) => {
                let at = child_for(children, key);
                let (old, emptied) = Arc::make_mut(&mut children[at].1).remove(key);
                if emptied {
                    children.remove(at);
                }
                (old, children.is_empty())
            }
        }
    }
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        Self { root: None, len: 0 }
    }
}

impl<K, V> Clone for SharedMap<K, V> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), len: self.len }
    }
}

impl<K: Ord + Copy, V: Clone> SharedMap<K, V> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        let mut node = self.root.as_deref()?;
        loop {
            match node {
                Node::Leaf(entries) => {
                    return entries.binary_search_by_key(key, |entry| entry.0).ok().map(|at| &entries[at].1);
                }
                Node::Branch(children) => node = &children[child_for(children, key)].1,
            }
        }
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let root = self.root.get_or_insert_with(|| Arc::new(Node::Leaf(Vec::new())));
        let (old, split) = Arc::make_mut(root).insert(key, value);
        if let Some(upper) = split {
            *root =
                Arc::new(Node::Branch([(root.first_key(), root.clone()), (upper.first_key(), Arc::new(upper))].into()));
        }
        self.len += usize::from(old.is_none());
        old
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        // Looking first keeps the nodes shared when there is nothing to remove.
        self.get(key)?;
        let (old, emptied) = Arc::make_mut(self.root.as_mut()?).remove(key);
        if emptied {
            self.root = None;
        }
        while let Some(Node::Branch(children)) = self.root.as_deref()
            && let [(_, only)] = &children[..]
        {
            self.root = Some(only.clone());
        }
        self.len -= 1;
        old
    }

    /// Every entry, in key order.
    #[inline]
    pub fn iter(&self) -> Iter<'_, K, V> {
        self.root.as_deref().map_or(Iter::empty(), |root| Iter::new(root, None))
    }

    /// The entries from `first` on, in key order.
    #[inline]
    pub fn iter_from(&self, first: K) -> Iter<'_, K, V> {
        self.root.as_deref().map_or(Iter::empty(), |root| Iter::new(root, Some(&first)))
    }
}

/// It goes down from the root for each leaf, since a stack would make it costly to move.
pub struct Iter<'a, K, V> {
    leaf: core::slice::Iter<'a, (K, V)>,
    /// The root, and a lower bound of the next leaf.
    rest: Option<(&'a Node<K, V>, &'a K)>,
}

impl<'a, K: Ord, V> Iter<'a, K, V> {
    fn empty() -> Self {
        Self { leaf: [].iter(), rest: None }
    }

    fn new(root: &'a Node<K, V>, first: Option<&K>) -> Self {
        let (mut node, mut rest) = (root, None);
        loop {
            match node {
                Node::Branch(children) => {
                    let at = first.map_or(0, |key| child_for(children, key));
                    rest = children.get(at + 1).map(|next| (root, &next.0)).or(rest);
                    node = &children[at].1;
                }
                Node::Leaf(entries) => {
                    let at = first.map_or(0, |key| entries.partition_point(|entry| entry.0 < *key));
                    return Self { leaf: entries[at..].iter(), rest };
                }
            }
        }
    }
}

impl<'a, K: Ord, V> Iterator for Iter<'a, K, V> {
    type Item = &'a (K, V);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(entry) = self.leaf.next() {
                return Some(entry);
            }
            let (root, bound) = self.rest?;
            *self = Self::new(root, Some(bound));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::collections::BTreeMap;

    #[test]
    fn agrees_with_the_standard_map_and_leaves_clones_alone() {
        let (mut map, mut model) = (SharedMap::default(), BTreeMap::new());
        let (mut saved, mut random) = (Vec::new(), 1_u64);
        for step in 0..60_000_u32 {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let key = (random >> 40) as u32 % 5000;
            // It grows, then empties.
            if (random >> 33) as u32 % 30_000 > step {
                assert_eq!(map.insert(key, step), model.insert(key, step));
            } else {
                assert_eq!(map.remove(&key), model.remove(&key));
            }
            if step % 3000 == 0 {
                saved.push((map.clone(), model.clone(), key));
            }
        }
        for (map, model, key) in saved {
            assert_eq!(map.len(), model.len());
            assert!(map.iter().copied().eq(model.clone()));
            assert!(map.iter_from(key).map(|entry| &entry.0).eq(model.range(key..).map(|entry| entry.0)));
        }
    }
}
