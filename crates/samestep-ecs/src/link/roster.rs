//! Which entity has which body.

use crate::{Ecs, RigidBody, shared::Shared};
use samestep::{BodyHandle, BodyId, BodyKey};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Entry<E> {
    pub handle: BodyHandle,
    /// Only as good as the last census, since a rollback may give entities new ids.
    #[serde(skip)]
    pub entity: Option<E>,
}

/// The bodies that belong to entities, in id order. It is state: it tells a body whose entity is gone from scenery.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent, bound = "")]
pub struct Roster<E>(Shared<Vec<Entry<E>>>);

impl<'de, E: Copy> Deserialize<'de> for Roster<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = Vec::<Entry<E>>::deserialize(deserializer)?;
        if !entries.is_sorted_by(|a, b| a.handle.id() < b.handle.id()) {
            return Err(serde::de::Error::custom("the linked bodies are not in id order"));
        }
        Ok(Self(Shared::new(entries)))
    }
}

impl<E: Copy + Eq> Roster<E> {
    pub fn new() -> Self {
        Self(Shared::new(Vec::new()))
    }

    #[inline]
    pub fn entries(&self) -> &[Entry<E>] {
        &self.0
    }

    /// The place of an id, looking first at and around `guess`.
    #[inline]
    pub fn find(&self, id: BodyId, guess: usize) -> Option<usize> {
        if self.0.get(guess).is_some_and(|entry| entry.handle.id() == id) {
            Some(guess)
        } else {
            self.search(id, guess)
        }
    }

    fn search(&self, id: BodyId, guess: usize) -> Option<usize> {
        const NEAR: usize = 8;
        let among = |start: usize, end: usize| {
            Some(start + self.0.get(start..end)?.binary_search_by_key(&id, |entry| entry.handle.id()).ok()?)
        };
        among(guess.saturating_sub(NEAR), self.0.len().min(guess.saturating_add(NEAR)))
            .or_else(|| among(0, self.0.len()))
    }

    /// The place of the body that a description says it has.
    #[inline]
    pub fn claimed_by(&self, body: &RigidBody) -> Option<usize> {
        let handle = body.handle?;
        let place = self.find(handle.id(), body.hint.get()).filter(|&place| self.0[place].handle == handle)?;
        body.hint.set(place);
        Some(place)
    }

    #[inline]
    pub fn entity(&self, key: impl BodyKey) -> Option<E> {
        // Ids often have no gaps.
        let guess = key.body_id().0.wrapping_sub(self.0.first()?.handle.id().0);
        let entry = self.0[self.find(key.body_id(), guess as usize)?];
        entry.entity.filter(|_| key.means(entry.handle))
    }

    pub fn set_entity(&mut self, place: usize, entity: Option<E>) {
        self.0.edit()[place].entity = entity;
    }

    /// Gives each body to the entity that holds its state. Of several, it keeps the one that it had.
    pub fn relink(&mut self, ecs: &mut impl Ecs<Entity = E>) {
        let (mut holders, mut last) = (vec![None; self.0.len()], 0);
        ecs.each_state(|entity, state| {
            let handle = state.handle();
            if let Some(place) = self.find(handle.id(), last + 1).filter(|&place| self.0[place].handle == handle) {
                last = place;
                if holders[place].is_none() || self.0[place].entity == Some(entity) {
                    holders[place] = Some(entity);
                }
            }
        });
        for (place, holder) in holders.into_iter().enumerate() {
            if self.0[place].entity != holder {
                self.set_entity(place, holder);
            }
        }
    }

    pub fn add(&mut self, entries: Vec<Entry<E>>) {
        if !entries.is_empty() {
            let all = self.0.edit();
            all.extend(entries);
            // The stable sort merges sorted runs in one pass.
            all.sort_by_key(|entry| entry.handle.id());
        }
    }

    /// `handles` are in id order.
    pub fn remove(&mut self, handles: &[BodyHandle]) {
        if !handles.is_empty() {
            self.0.edit().retain(|entry| handles.binary_search(&entry.handle).is_err());
        }
    }
}
