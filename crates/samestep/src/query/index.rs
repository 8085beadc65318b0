//! Indexes of what is awake, built only once the queries of a tick have scanned enough to pay for them.
//!
//! Between two steps, the list of awake bodies only grows at its end, and a body that moves, changes or leaves is
//! marked as pending. So an index of the list outlives writes, and a second one covers the few bodies that they touch.

use crate::{
    Aabb, Body, BodyId,
    geom::{Hull, HullRef, Tree, probe::Probe, tolerance::MARGIN},
    state::{
        State,
        contact::ContactKey,
        proxy::{Placed, Proxy},
    },
};
use alloc::{boxed::Box, vec::Vec};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use once_cell::race::OnceBox;

/// Costs, in units of passing over one item in a scan: of placing a collider, and of indexing an item.
const PLACING: usize = 12;
const INDEXING: usize = 48;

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
    items.saturating_add(16).saturating_mul(INDEXING)
}

impl<T> Lazy<T> {
    /// The index of about `items` items, if it exists or is now worth building.
    fn get(&self, items: usize, build: impl FnOnce() -> T) -> Option<&T> {
        let is_due = || self.spent.load(Relaxed) > price(items);
        self.index.get().or_else(|| is_due().then(|| self.index.get_or_init(|| Box::new(build()))))
    }

    fn spend(&self, cost: usize) {
        self.spent.fetch_add(cost, Relaxed);
    }
}

struct Colliders {
    placed: Vec<Placed>,
    tree: Tree<u32>,
    /// How long the list of awake bodies was.
    listed: usize,
}

/// Calls `visit` with each enabled collider of a body, and a box as loose as those of resting colliders.
fn place(body: &Body, mut visit: impl FnMut(Aabb, Placed)) {
    let transform = body.transform();
    body.model.colliders.for_each(|index, collider| {
        if collider.enabled {
            let hull = Hull::new(&collider.shape, &transform);
            visit(hull.view().bounds().grown(MARGIN / 2), Placed { proxy: Proxy::of(body, index, collider), hull });
        }
    });
}

impl Colliders {
    fn new<'a>(bodies: impl Iterator<Item = &'a Body>, listed: usize) -> Self {
        let (mut placed, mut boxes) = (Vec::with_capacity(bodies.size_hint().0), Vec::new());
        for body in bodies {
            place(body, |bounds, collider| {
                boxes.push((bounds, placed.len() as u32));
                placed.push(collider);
            });
        }
        Self { placed, tree: boxes.into_iter().collect(), listed }
    }

    fn search<P: Probe>(&self, probe: &mut P, is_current: impl Fn(&Proxy) -> bool, visit: &mut Visitor<P>) {
        self.tree.search(probe, |probe, &item| {
            let Placed { proxy, hull } = &self.placed[item as usize];
            if is_current(proxy) {
                visit(probe, proxy, hull.view());
            }
        });
    }
}

/// Does without an index what [`Colliders::search`] does, and returns the cost.
fn scan<'a, P: Probe>(
    bodies: impl Iterator<Item = &'a Body>,
    probe: &mut P,
    is_current: impl Fn(&Body) -> bool,
    visit: &mut Visitor<P>,
) -> usize {
    let mut cost = 0;
    for body in bodies {
        cost += 1;
        let around = Aabb::point(body.motion.centre.raw()).grown(body.model.reach as i32 + MARGIN);
        if probe.reaches(around) && is_current(body) {
            place(body, |bounds, Placed { proxy, hull }| {
                cost += PLACING;
                if probe.reaches(bounds) {
                    visit(probe, &proxy, hull.view());
                }
            });
        }
    }
    cost
}

/// Derived from the state. No result depends on which of them exist.
#[derive(Default)]
pub struct Indexes {
    listed: Lazy<Colliders>,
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
                state.bodies.settle();
                (self.listed, self.spent_on_recent) = (Lazy::default(), 0);
            }
        }
    }

    /// Visits the colliders of awake bodies that `probe` reaches.
    pub fn search<P: Probe>(&self, state: &State, probe: &mut P, visit: &mut Visitor<P>) {
        let (store, list) = (&state.bodies, &state.bodies.awake[..]);
        let is_current = |body: &Body| !store.is_pending(body.id());
        let covered = match self.listed.get(list.len(), || Colliders::new(list.iter(), list.len())) {
            Some(index) => {
                index.search(probe, |proxy| !store.is_pending(proxy.body), visit);
                index.listed
            }
            None => {
                self.listed.spend(scan(list.iter(), probe, is_current, visit));
                list.len()
            }
        };
        let recent = list[covered..].iter().filter(|body| is_current(body)).chain(store.pending());
        let count = list.len() - covered + store.pending_len();
        if count == 0 {
            return;
        }
        match self.recent.get(count, || Colliders::new(recent.clone(), 0)) {
            Some(index) => index.search(probe, |_| true, visit),
            None => self.recent.spend(count.max(scan(recent, probe, |_| true, visit))),
        }
    }

    /// Appends the keys of a body's awake contacts.
    pub fn contacts_of(&self, state: &State, body: BodyId, found: &mut Vec<ContactKey>) {
        let (count, keys) = (awake_contacts(state), || state.contacts.iter_awake().map(|contact| contact.key));
        let sorted = self.contacts.get(count, || {
            let mut sorted: Vec<_> = keys().flat_map(|key| [key, key.reversed()]).collect();
            sorted.sort_unstable();
            sorted
        });
        if let Some(sorted) = sorted.filter(|sorted| sorted.len() == 2 * count) {
            let from = &sorted[sorted.partition_point(|key| key.ids()[0] < body)..];
            let ours = from.iter().take_while(|key| key.ids()[0] == body);
            found.extend(ours.map(|&key| if key.ids()[1] < body { key.reversed() } else { key }));
        } else {
            self.contacts.spend(4 * count);
            found.extend(keys().filter(|key| key.ids().contains(&body)));
        }
    }
}
