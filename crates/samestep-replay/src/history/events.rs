//! Delivers each event once, however often its tick is run.

use std::cmp::Ordering;

/// What has become of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// It has happened for the first time: start its sound.
    Predicted,
    /// Its tick is final: count its score.
    Confirmed,
    /// It did not happen after all: stop its sound.
    Cancelled,
}

/// News about an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery<E> {
    /// What has become of it.
    pub status: Status,
    /// The same in both deliveries of one event. It is local to this history: peers' ids differ.
    pub id: u64,
    /// The ticks run, the event's own included. A correction can move an event, so it may be confirmed at another tick
    /// than it was predicted for.
    pub tick: u64,
    /// The event.
    pub event: E,
}

struct Entry<E> {
    event: E,
    tick: u64,
    /// Its place among the events of its tick.
    place: usize,
    /// `None` for a fresh event not yet delivered, and for a doubted one whose id has passed to a fresh one.
    id: Option<u64>,
}

impl<E> Entry<E> {
    fn deliver(self, status: Status) -> Option<Delivery<E>> {
        Some(Delivery { status, id: self.id?, tick: self.tick, event: self.event })
    }
}

pub(super) struct Ledger<E> {
    /// Delivered as predicted, in the order they happened.
    open: Vec<Entry<E>>,
    /// Predicted in ticks that are being run again.
    doubted: Vec<Entry<E>>,
    /// From ticks run since the last `settle`.
    fresh: Vec<Entry<E>>,
    outbox: Vec<Delivery<E>>,
    next_id: u64,
}

impl<E> Default for Ledger<E> {
    fn default() -> Self {
        Self { open: Vec::new(), doubted: Vec::new(), fresh: Vec::new(), outbox: Vec::new(), next_id: 0 }
    }
}

impl<E: Clone + Ord> Ledger<E> {
    pub fn note(&mut self, tick: u64, events: impl Iterator<Item = E>) {
        self.fresh.extend(events.enumerate().map(|(place, event)| Entry { event, tick, place, id: None }));
    }

    pub fn reopen_after(&mut self, tick: u64) {
        let kept = self.open.partition_point(|entry| entry.tick <= tick);
        self.doubted.extend(self.open.drain(kept..));
    }

    /// Cancels the doubted events that did not happen again, and predicts the fresh ones that are new.
    pub fn settle(&mut self) {
        if !self.doubted.is_empty() {
            self.recognise();
        }
        self.outbox.extend(self.doubted.drain(..).filter_map(|entry| entry.deliver(Status::Cancelled)));
        for mut entry in self.fresh.drain(..) {
            if entry.id.is_none() {
                let (id, event) = (self.next_id, entry.event.clone());
                self.outbox.push(Delivery { status: Status::Predicted, id, tick: entry.tick, event });
                entry.id = Some(id);
                self.next_id += 1;
            }
            self.open.push(entry);
        }
    }

    pub fn confirm(&mut self, tick: u64) {
        let count = self.open.partition_point(|entry| entry.tick <= tick);
        self.outbox.extend(self.open.drain(..count).filter_map(|entry| entry.deliver(Status::Confirmed)));
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Delivery<E>> {
        self.outbox.drain(..)
    }

    /// Pairs equal events of the same tick first, and then those that a correction moved to another tick.
    fn recognise(&mut self) {
        let same_tick = |a: &Entry<E>, b: &Entry<E>| (&a.event, a.tick).cmp(&(&b.event, b.tick));
        for entries in [&mut self.doubted, &mut self.fresh] {
            entries.sort_unstable_by(|a, b| same_tick(a, b).then(a.place.cmp(&b.place)));
        }
        self.pass_ids_on(same_tick);
        self.pass_ids_on(|a, b| a.event.cmp(&b.event));
        for entries in [&mut self.doubted, &mut self.fresh] {
            entries.sort_unstable_by_key(|entry| (entry.tick, entry.place));
        }
    }

    fn pass_ids_on(&mut self, order: impl Fn(&Entry<E>, &Entry<E>) -> Ordering) {
        let mut doubted = self.doubted.iter_mut().filter(|entry| entry.id.is_some()).peekable();
        for fresh in self.fresh.iter_mut().filter(|entry| entry.id.is_none()) {
            while doubted.next_if(|old| order(old, fresh).is_lt()).is_some() {}
            fresh.id = doubted.next_if(|old| order(old, fresh).is_eq()).and_then(|old| old.id.take());
        }
    }
}
