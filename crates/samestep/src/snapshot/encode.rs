//! Writes what turns one state into another.

use super::{
    records::{DEFINITION, Outline, design, same_outline, same_surface, surface},
    wire::{Table, Values, put, put_changes},
};
use crate::{
    Body, BodyId, Collider, Properties,
    lanes::prefetch,
    state::{State, model::Model},
};
use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};

/// A body with more colliders than this is stored as changes to those that it had. Smaller models are worth sharing.
const MOST_COLLIDERS_RESENT: usize = 8;

#[derive(Default)]
struct Tables {
    outlines: Values<Outline>,
    surfaces: Values<Collider>,
    properties: Values<Properties>,
    models: Table,
    /// Saves encoding a shared model again. Addresses only find it: equal models get one number either way.
    numbered: BTreeMap<*const Model, i64>,
}

fn alike(a: &Arc<Model>, b: &Arc<Model>) -> bool {
    Arc::ptr_eq(a, b) || (a.properties == b.properties && a.colliders.iter().eq(b.colliders.iter()))
}

impl Tables {
    fn model_of(&mut self, body: &Body, old: Option<&Body>) -> i64 {
        match old {
            Some(old) if alike(&old.model, &body.model) => 0,
            Some(old) if body.model.colliders.len() > MOST_COLLIDERS_RESENT => self.model(&body.model, Some(old)),
            _ => {
                let address = Arc::as_ptr(&body.model);
                self.numbered.get(&address).copied().unwrap_or_else(|| {
                    let number = self.model(&body.model, None);
                    self.numbered.insert(address, number);
                    number
                })
            }
        }
    }

    fn model(&mut self, model: &Model, parent: Option<&Body>) -> i64 {
        self.models.number(|bytes| {
            put(bytes, &(self.properties.number(model.properties), parent.map(Body::id)));
            let inherited = parent.into_iter().flat_map(Body::colliders);
            let (mut last, mut ahead) = (None::<(&Collider, [i64; 2])>, model.colliders.iter().skip(16));
            put_changes(bytes, inherited, model.colliders.iter(), |&(_, collider), old, words| {
                if let Some((_, later)) = ahead.next() {
                    prefetch(later.shape.rows().as_ptr());
                    prefetch(later.shape.rows().as_ptr_range().end);
                }
                // Most of a level's tiles are like the one before.
                let known = |alike: fn(&Collider, &Collider) -> bool, word: usize| {
                    if old.is_some_and(|(_, old)| alike(old, collider)) {
                        return Some(0);
                    }
                    last.filter(|(last, numbers)| numbers[word] != 0 && alike(last, collider)).map(|last| last.1[word])
                };
                words[2] = known(same_outline, 0).unwrap_or_else(|| self.outlines.number(Outline::of(&collider.shape)));
                words[3] = known(same_surface, 1).unwrap_or_else(|| self.surfaces.number(surface(collider)));
                last = Some((collider, [words[2], words[3]]));
            });
        })
    }
}

pub fn excluded_pairs(state: &State) -> impl Iterator<Item = [BodyId; 2]> {
    state.excluded.iter().map(|entry| entry.0).filter(|[a, b]| a < b)
}

pub fn encode(bytes: &mut Vec<u8>, state: &State, base: &State) {
    let State { tick, settings, last_id, bodies, joints, contacts, departed, .. } = state;
    let (mut tables, mut designs, mut lists) = (Tables::default(), Values::default(), Vec::new());
    put_changes(&mut lists, base.bodies.iter(), bodies.iter(), |body, old, words| {
        words[DEFINITION] = tables.model_of(body, old.copied());
    });
    put_changes(
        &mut lists,
        base.joints.iter_with_wakefulness(),
        joints.iter_with_wakefulness(),
        |(joint, _), old, words| {
            if old.is_none_or(|(old, _)| old.def() != joint.def()) {
                words[DEFINITION] = designs.number(design(joint.def()));
            }
        },
    );
    put_changes(&mut lists, base.contacts.iter_with_wakefulness(), contacts.iter_with_wakefulness(), |_, _, _| {});
    put_changes(&mut lists, excluded_pairs(base), excluded_pairs(state), |_, _, _| {});
    put_changes(&mut lists, base.departed.values(), departed.values(), |_, _, _| {});

    put(bytes, &(tick, settings, last_id));
    for table in [tables.outlines.table, tables.surfaces.table, tables.properties.table, tables.models, designs.table] {
        table.write_to(bytes);
    }
    bytes.extend(lists);
}
