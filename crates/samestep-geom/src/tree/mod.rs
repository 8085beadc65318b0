//! A bounding-box tree that clones in constant time.

mod build;

use crate::{Aabb, probe::Probe};
use alloc::{sync::Arc, vec::Vec};
use arrayvec::ArrayVec;
use core::ops::ControlFlow;
use samestep_math::lanes::boxes_in;

const FANOUT: usize = 8;

/// An R-tree whose clones share their nodes, and copy only the path that an edit touches.
///
/// Its structure depends on its history, so callers put whatever they find in an order of their own.
#[derive(Debug)]
pub struct Tree<T> {
    root: Option<Arc<Node<T>>>,
    len: usize,
    /// Single insertions left before it is built afresh, which undoes the harm of their order.
    credit: usize,
}

#[derive(Clone, Debug)]
enum Child<T> {
    Item(T),
    Node(Arc<Node<T>>),
}

#[derive(Clone, Debug)]
struct Node<T> {
    /// Left, bottom, right and top of each child; empty boxes past the last.
    sides: [[i32; FANOUT]; 4],
    children: ArrayVec<Child<T>, FANOUT>,
}

#[inline]
fn centre(bounds: Aabb) -> [i32; 2] {
    let [x, y] = bounds.doubled_centre();
    [(x >> 1) as i32, (y >> 1) as i32]
}

/// The box around the entries' centres.
fn spread<T>(entries: &[(Aabb, T)]) -> Aabb {
    entries.iter().fold(Aabb::EMPTY, |all, entry| all.union(Aabb::point(centre(entry.0))))
}

impl<T: Clone> Node<T> {
    fn new(children: impl IntoIterator<Item = (Aabb, Child<T>)>) -> Self {
        let mut node = Self { sides: Aabb::EMPTY.raw().map(|side| [side; FANOUT]), children: ArrayVec::new() };
        children.into_iter().for_each(|child| node.push(child));
        node
    }

    fn into_child(self) -> (Aabb, Child<T>) {
        (self.bounds(), Child::Node(Arc::new(self)))
    }

    fn push(&mut self, (bounds, child): (Aabb, Child<T>)) {
        self.set_box(self.children.len(), bounds);
        self.children.push(child);
    }

    fn set_box(&mut self, child: usize, bounds: Aabb) {
        self.sides.iter_mut().zip(bounds.raw()).for_each(|(sides, side)| sides[child] = side);
    }

    #[inline]
    fn box_of(&self, child: usize) -> Aabb {
        let [left, bottom, right, top] = &self.sides;
        Aabb::from_raw([left[child], bottom[child], right[child], top[child]])
    }

    fn bounds(&self) -> Aabb {
        (0..FANOUT).fold(Aabb::EMPTY, |all, child| all.union(self.box_of(child)))
    }

    /// The child whose box grows least to take in `bounds`; of two such, the smaller.
    fn host_for(&self, bounds: Aabb) -> Option<usize> {
        // In eighths, the sums fit 32 bits.
        let [x0, y0, x1, y1] = bounds.raw().map(|side| side >> 3);
        let mut costs = [0; FANOUT];
        for (child, cost) in costs.iter_mut().enumerate() {
            let side = |side: usize| self.sides[side][child] >> 3;
            let size = side(2) - side(0) + side(3) - side(1);
            let grown = side(2).max(x1) - side(0).min(x0) + side(3).max(y1) - side(1).min(y0);
            *cost = ((grown - size) as u64) << 33 | (size as u64) << 3 | child as u64;
        }
        costs[..self.children.len()].iter().min().map(|&cost| cost as usize % FANOUT)
    }

    /// Returns the second half of the node, if it had to split.
    fn insert(&mut self, bounds: Aabb, item: T) -> Option<Self> {
        let best = self.host_for(bounds);
        let extra = match best.map(|best| (best, &mut self.children[best])) {
            Some((best, Child::Node(node))) => {
                let node = Arc::make_mut(node);
                let split = node.insert(bounds, item);
                let now = if split.is_some() { node.bounds() } else { self.box_of(best).union(bounds) };
                self.set_box(best, now);
                split?.into_child()
            }
            _ => (bounds, Child::Item(item)),
        };
        if !self.children.is_full() {
            self.push(extra);
            return None;
        }
        let children = self.children.take().into_iter().enumerate().map(|(i, child)| (self.box_of(i), child));
        let mut all: ArrayVec<_, { FANOUT + 1 }> = children.chain([extra]).collect();
        let [width, height] = spread(&all).size();
        all.sort_unstable_by_key(|entry| centre(entry.0)[usize::from(height > width)]);
        let second = Self::new(all.drain(FANOUT / 2..));
        *self = Self::new(all);
        Some(second)
    }

    /// Appends the way to a matching item, last step first.
    fn find(&self, bounds: Aabb, matches: &impl Fn(&T) -> bool, path: &mut Vec<usize>) -> bool {
        // A box holds another if it overlaps the other turned inside out.
        let [left, bottom, right, top] = bounds.raw();
        let found =
            self.children_in(Aabb::from_raw([right, top, left, bottom])).find(|&i| match self.children.get(i) {
                Some(Child::Item(item)) => matches(item),
                Some(Child::Node(node)) => node.find(bounds, matches, path),
                None => false,
            });
        path.extend(found);
        found.is_some()
    }

    fn remove(&mut self, path: &[usize]) {
        let Some((&child, rest)) = path.split_last() else { return };
        if let Child::Node(node) = &mut self.children[child] {
            let node = Arc::make_mut(node);
            node.remove(rest);
            if !node.children.is_empty() {
                let now = node.bounds();
                return self.set_box(child, now);
            }
        }
        self.children.swap_remove(child);
        self.set_box(child, self.box_of(self.children.len()));
        self.set_box(self.children.len(), Aabb::EMPTY);
    }

    /// The children whose boxes overlap `area`. If that is everywhere, so do the empty boxes past the last.
    #[inline(always)]
    fn children_in(&self, area: Aabb) -> impl Iterator<Item = usize> + use<T> {
        let mut hits = boxes_in(&self.sides, area.raw());
        core::iter::from_fn(move || {
            let first = (hits != 0).then_some(hits.trailing_zeros() as usize % FANOUT)?;
            hits &= hits - 1;
            Some(first)
        })
    }

    fn search<P: Probe>(&self, probe: &mut P, visit: &mut impl FnMut(&mut P, &T)) {
        // Ranks, each with its child's number in place of its last bits.
        let mut queue = [u64::MAX; FANOUT];
        for child in self.children_in(probe.area()) {
            queue[child] = probe.rank(self.box_of(child)) & !7 | child as u64;
        }
        loop {
            let [a, b, c, d, e, f, g, h] = queue;
            let next = a.min(b).min(c.min(d)).min(e.min(f).min(g.min(h)));
            if next & !7 >= probe.limit() {
                return;
            }
            queue[next as usize % FANOUT] = u64::MAX;
            match self.children.get(next as usize % FANOUT) {
                Some(Child::Item(item)) => visit(probe, item),
                Some(Child::Node(node)) => node.search(probe, visit),
                None => {}
            }
        }
    }

    fn overlapping<'a>(
        &'a self,
        area: Aabb,
        visit: &mut impl FnMut(Aabb, &'a T) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for i in self.children_in(area) {
            match self.children.get(i) {
                Some(Child::Item(item)) => visit(self.box_of(i), item)?,
                Some(Child::Node(node)) => node.overlapping(area, visit)?,
                None => break,
            }
        }
        ControlFlow::Continue(())
    }
}

const EVERYWHERE: Aabb = Aabb::from_raw([i32::MIN, i32::MIN, i32::MAX, i32::MAX]);

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self { root: None, len: 0, credit: FANOUT * FANOUT }
    }
}

impl<T> Clone for Tree<T> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), ..*self }
    }
}

impl<T: Clone> FromIterator<(Aabb, T)> for Tree<T> {
    fn from_iter<I: IntoIterator<Item = (Aabb, T)>>(items: I) -> Self {
        let entries: Vec<_> = items.into_iter().map(|(bounds, item)| (bounds, Some(item))).collect();
        let len = entries.len();
        Self { root: (len > 0).then(|| Arc::new(build::root(entries))), len, credit: 2 * len + FANOUT * FANOUT }
    }
}

impl<T: Clone> Tree<T> {
    /// How many items it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether one is a clone of the other, and neither has been edited since.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        self.root.as_ref().map(Arc::as_ptr) == other.root.as_ref().map(Arc::as_ptr)
    }

    /// Adds items, one by one if they are few, or else by building it afresh.
    pub fn extend(&mut self, items: Vec<(Aabb, T)>) {
        if items.len() > self.credit || items.len() > self.len / 2 + FANOUT {
            return self.rebuild(items, |_| true);
        }
        self.credit -= items.len();
        for (bounds, item) in items {
            let root = self.root.get_or_insert_with(|| Arc::new(Node::new([])));
            if let Some(second) = Arc::make_mut(root).insert(bounds, item) {
                *root = Arc::new(Node::new([(root.bounds(), Child::Node(root.clone())), second.into_child()]));
            }
            self.len += 1;
        }
    }

    /// Removes one item whose box contains `bounds` and that `matches`. Returns whether there was one.
    pub fn remove(&mut self, bounds: Aabb, matches: impl Fn(&T) -> bool) -> bool {
        let mut path = Vec::new();
        let Some(root) = self.root.as_mut().filter(|root| root.find(bounds, &matches, &mut path)) else { return false };
        Arc::make_mut(root).remove(&path);
        self.len -= 1;
        true
    }

    /// Builds it afresh from the items to `keep`, and `more`.
    pub fn rebuild(&mut self, mut more: Vec<(Aabb, T)>, keep: impl Fn(&T) -> bool) {
        self.overlapping(EVERYWHERE, |bounds, item| more.extend(keep(item).then(|| (bounds, item.clone()))));
        *self = more.into_iter().collect();
    }

    /// Visits every item that `probe` reaches, about the best first, and lets `visit` narrow it on the way.
    #[inline]
    pub fn search<P: Probe>(&self, probe: &mut P, mut visit: impl FnMut(&mut P, &T)) {
        if let Some(root) = &self.root {
            root.search(probe, &mut visit);
        }
    }

    /// Visits every item whose box overlaps `area`.
    #[inline]
    pub fn overlapping<'a>(&'a self, area: Aabb, mut visit: impl FnMut(Aabb, &'a T)) {
        self.any_overlapping(area, |bounds, item| {
            visit(bounds, item);
            false
        });
    }

    /// Whether `test` holds for some item whose box overlaps `area`. Stops at the first.
    #[inline]
    pub fn any_overlapping<'a>(&'a self, area: Aabb, mut test: impl FnMut(Aabb, &'a T) -> bool) -> bool {
        let mut visit =
            |bounds, item| if test(bounds, item) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.root.as_ref().is_some_and(|root| root.overlapping(area, &mut visit).is_break())
    }
}
