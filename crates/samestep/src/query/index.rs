//! Indexes of what is awake. A tree is built only once the queries of a tick have scanned enough to pay for it.
//!
//! Between two steps, the list of awake bodies only grows at its end, and a body that moves, changes or leaves is
//! marked as pending. So an index of the list outlives writes, and a second one covers the few bodies that they touch.

use super::centres::{self, Centres};
use crate::{
    Aabb, Body, BodyId, Collider, Transform,
    geom::{Hull, HullRef, Tree, probe::Probe, tolerance::MARGIN},
    lanes::Workers,
    state::{
        State,
        contact::ContactKey,
        proxy::{Placed, Proxy},
    },
};
use alloc::{boxed::Box, vec::Vec};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use once_cell::race::OnceBox;

/// Costs, in units of passing over one item in a scan: of reading a body's model, and of indexing an item.
const READING: usize = 6;
const INDEXING: usize = 24;

/// An index costs as much as this many more items. So a small world seldom gets one, and allocates nothing.
const OVERHEAD: usize = 32;

/// A list of more bodies than this has its centres noted by the first query.
const MANY: usize = 256;

/// A body that is found among those costs so many times as much, since none was read in passing.
const NEAR: usize = 4;

/// Receives each collider that a probe may reach.
pub type Visitor<'a, P> = dyn FnMut(&mut P, &Proxy, HullRef) + 'a;

struct Lazy<T> {
    index: OnceBox<T>,
    /// What scans have cost for want of it.
    spent: AtomicUsize,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { index: OnceBox::new(), spent: AtomicUsize::new(0) }
    }
}

fn price(items: usize) -> usize {
    items.saturating_add(OVERHEAD).saturating_mul(INDEXING)
}

impl<T> Lazy<T> {
    /// The index, if it exists or scans have now cost its `price`.
    fn get(&self, price: usize, build: impl FnOnce() -> T) -> Option<&T> {
        let is_due = || self.spent.load(Relaxed) > price;
        self.index.get().or_else(|| is_due().then(|| self.index.get_or_init(|| Box::new(build()))))
    }

    fn spend(&self, cost: usize) {
        self.spent.fetch_add(cost, Relaxed);
    }
}

/// All that a body can cover, however it is turned.
#[inline]
fn around(body: &Body) -> Aabb {
    Aabb::point(body.motion.centre.raw()).grown(body.model.reach as i32 + MARGIN)
}

/// An enabled collider, with a box as loose as those of resting ones.
#[inline]
fn place(body: &Body, transform: &Transform, index: u32, collider: &Collider) -> (Aabb, Placed) {
    let hull = Hull::new(&collider.shape, transform);
    (hull.view().bounds().grown(MARGIN / 2), Placed { proxy: Proxy::of(body, index, collider), hull })
}

fn place_all(body: &Body, mut visit: impl FnMut((Aabb, Placed))) {
    let transform = body.transform();
    body.model.colliders.for_each(|index, collider| {
        if collider.enabled {
            visit(place(body, &transform, index, collider));
        }
    });
}

#[inline]
fn offer<P: Probe>(probe: &mut P, (bounds, placed): &(Aabb, Placed), visit: &mut Visitor<P>) {
    if probe.reaches(*bounds) {
        visit(probe, &placed.proxy, placed.hull.view());
    }
}

/// The enabled colliders of some bodies. It keeps no body, only a number that finds each again.
struct Colliders {
    /// Each one's body's number, and its index there.
    items: Vec<(u32, u32)>,
    tree: Tree<u32>,
    /// Made once queries have placed as many colliders themselves.
    placed: Lazy<Vec<Option<(Aabb, Placed)>>>,
    /// How long the list of awake bodies was.
    listed: usize,
}

impl Colliders {
    fn new<'a>(bodies: impl Iterator<Item = (u32, &'a Body)>, listed: usize) -> Self {
        let count = bodies.size_hint().0;
        let (mut items, mut boxes) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (number, body) in bodies {
            let mut add = |bounds: Aabb, index: u32| {
                boxes.push((bounds, items.len() as u32));
                items.push((number, index));
            };
            // A body of one stout collider needs no placing for a good box.
            let model = &body.model;
            let is_stout = model.colliders.len() == 1 && model.reach / 4 <= model.thickness;
            if is_stout && model.colliders.get(0).is_some_and(|only| only.enabled) {
                add(around(body), 0);
            } else {
                place_all(body, |(bounds, placed)| add(bounds, placed.proxy.index));
            }
        }
        Self { items, tree: boxes.into_iter().collect(), placed: Lazy::default(), listed }
    }

    fn search<'a, P: Probe>(&self, probe: &mut P, find: impl Fn(u32) -> Option<&'a Body>, visit: &mut Visitor<P>) {
        let place_item = |&(number, index): &(u32, u32)| {
            let body = find(number)?;
            Some(place(body, &body.transform(), index, body.collider(index)?))
        };
        let (all, mut cost) = (self.placed.get(self.items.len(), || self.items.iter().map(place_item).collect()), 0);
        self.tree.search(probe, |probe, &item| {
            let fresh;
            let placed = if let Some(all) = all {
                &all[item as usize]
            } else {
                (fresh, cost) = (place_item(&self.items[item as usize]), cost + 1);
                &fresh
            };
            placed.iter().for_each(|placed| offer(probe, placed, visit));
        });
        if cost > 0 {
            self.placed.spend(cost);
        }
    }
}

/// Where the centre of a body that a probe reaches must be.
fn centres_for(state: &State, probe: &impl Probe) -> Aabb {
    probe.area().grown(state.index.longest_reach as i32 + MARGIN)
}

/// Does without an index what [`Colliders::search`] does, and returns the cost.
fn scan<'a, P: Probe>(
    state: &State,
    bodies: impl Iterator<Item = &'a Body>,
    probe: &mut P,
    visit: &mut Visitor<P>,
) -> usize {
    let (centres, mut cost) = (centres_for(state, probe), 0);
    bodies.for_each(|body| {
        cost += 1;
        if centres.overlaps(Aabb::point(body.motion.centre.raw())) {
            cost += READING;
            if probe.reaches(around(body)) {
                cost += INDEXING * body.model.colliders.len().saturating_sub(1);
                place_all(body, |placed| offer(probe, &placed, visit));
            }
        }
    });
    cost
}

/// Derived from the state. No result depends on which of them exist.
#[derive(Default)]
pub struct Indexes {
    listed: Lazy<Colliders>,
    centres: OnceBox<Centres>,
    /// The awake bodies that `listed` lacks or has wrong.
    recent: Lazy<Colliders>,
    /// What `recent` has cost over all its lives since `listed` was built.
    spent_on_recent: usize,
    /// Each awake contact's key in both orders, sorted.
    contacts: Lazy<Vec<ContactKey>>,
}

/// Between steps no contact is added or removed, and this only grows, as they wake.
fn awake_contacts(state: &State) -> usize {
    state.contacts.len() - state.contacts.resting().len()
}

impl Indexes {
    /// For a step or a restore, which change everything.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// For any other change.
    #[inline]
    pub fn before_write(&mut self, state: &mut State) {
        if self.contacts.index.get().is_some_and(|keys| keys.len() != 2 * awake_contacts(state)) {
            self.contacts = Lazy::default();
        }
        if *self.recent.spent.get_mut() > 0 {
            self.spent_on_recent += core::mem::take(&mut self.recent).spent.into_inner();
            if self.spent_on_recent > price(state.bodies.awake.len()) {
                state.bodies.settle(Workers::ONE);
                (self.listed, self.centres, self.spent_on_recent) = Default::default();
            }
        }
    }

    /// Visits the colliders of awake bodies that `probe` reaches.
    pub fn search<P: Probe>(&self, state: &State, probe: &mut P, visit: &mut Visitor<P>) {
        let (store, list) = (&state.bodies, &state.bodies.awake[..]);
        if list.is_empty() && store.pending_len() == 0 {
            return;
        }
        let mut visit_current = |probe: &mut P, proxy: &Proxy, hull: HullRef| {
            if !store.is_pending(proxy.body) {
                visit(probe, proxy, hull);
            }
        };
        let covered = match self.listed.get(price(list.len()), || Colliders::new((0..).zip(list), list.len())) {
            Some(index) => {
                index.search(probe, |slot| list.get(slot as usize), &mut visit_current);
                index.listed
            }
            None if list.len() > MANY => {
                let all = self.centres.get_or_init(|| Box::new(Centres::new(list)));
                let near = all.near(centres_for(state, probe)).map(|slot| &list[slot]);
                self.listed.spend(all.listed / centres::SPEED + NEAR * scan(state, near, probe, &mut visit_current));
                all.listed
            }
            None => {
                self.listed.spend(scan(state, list.iter(), probe, &mut visit_current));
                list.len()
            }
        };
        let count = list.len() - covered + store.pending_len();
        if count == 0 {
            return;
        }
        let recent = list[covered..].iter().filter(|body| !store.is_pending(body.id())).chain(store.pending());
        match self.recent.get(price(count), || Colliders::new(recent.clone().map(|body| (body.id().0, body)), 0)) {
            Some(index) => index.search(probe, |id| store.get_awake(BodyId(id)), visit),
            None => self.recent.spend(count.max(scan(state, recent, probe, visit))),
        }
    }

    /// Appends the keys of a body's awake contacts.
    pub fn contacts_of(&self, state: &State, body: BodyId, found: &mut Vec<ContactKey>) {
        let (count, keys) = (awake_contacts(state), || state.contacts.iter_awake().map(|contact| contact.key));
        let sorted = self.contacts.get(price(count), || {
            let mut sorted: Vec<_> = keys().flat_map(|key| [key, key.reversed()]).collect();
            sorted.sort_unstable();
            sorted
        });
        if let Some(sorted) = sorted.filter(|sorted| sorted.len() == 2 * count) {
            let from = &sorted[sorted.partition_point(|key| key.ids()[0] < body)..];
            let ours = from.iter().take_while(|key| key.ids()[0] == body);
            found.extend(ours.map(|&key| if key.ids()[1] < body { key.reversed() } else { key }));
        } else {
            self.contacts.spend(2 * count);
            found.extend(keys().filter(|key| key.ids().contains(&body)));
        }
    }
}
