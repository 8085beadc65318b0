//! Saving and restoring an [`Arena`], which hecs leaves to the game.

use crate::rules::{Arena, Expires, Fighter, Fist};
use hecs::{Entity, EntityBuilder, World};
use samestep::BodyId;
use samestep_ecs::RigidBody;
use samestep_ecs::hecs::{Physics, SavedComponents};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
struct Row {
    physics: SavedComponents,
    fighter: Option<Fighter>,
    fist: Option<Fist>,
    expires: Option<Expires>,
}

/// Entities go by their bodies' ids, so that peers' states can be compared.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    physics: Physics,
    entities: BTreeMap<BodyId, Row>,
}

fn rows(ecs: &World) -> BTreeMap<BodyId, Row> {
    let mut query = ecs.query::<(Entity, &RigidBody, Option<&Fighter>, Option<&Fist>, Option<&Expires>)>();
    let rows = query.iter().filter_map(|(entity, body, fighter, fist, expires)| {
        // What exists before the first tick has chosen its id, and all else is spawned just before a step.
        let id = body.handle().map(|handle| handle.id()).or(body.def().id)?;
        let physics = SavedComponents::of(ecs.entity(entity).ok()?);
        Some((id, Row { physics, fighter: fighter.copied(), fist: fist.copied(), expires: expires.copied() }))
    });
    rows.collect()
}

impl Arena {
    fn respawn(&mut self, rows: BTreeMap<BodyId, Row>) {
        fn add(builder: &mut EntityBuilder, component: Option<impl hecs::Component>) {
            component.map(|component| builder.add(component));
        }
        self.ecs.clear();
        let mut builder = EntityBuilder::new();
        for Row { physics, fighter, fist, expires } in rows.into_values() {
            physics.add_to(&mut builder);
            add(&mut builder, fighter);
            add(&mut builder, fist);
            add(&mut builder, expires);
            self.ecs.spawn(builder.build());
        }
        self.physics.relink(&mut self.ecs);
    }
}

impl From<Arena> for Saved {
    fn from(arena: Arena) -> Self {
        Self { entities: rows(&arena.ecs), physics: arena.physics }
    }
}

impl From<Saved> for Arena {
    fn from(saved: Saved) -> Self {
        let mut arena = Self { ecs: World::new(), physics: saved.physics, fault_tick: None };
        arena.respawn(saved.entities);
        arena
    }
}

impl Clone for Arena {
    fn clone(&self) -> Self {
        let mut copy = Self { ecs: World::new(), physics: Physics::default(), fault_tick: None };
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.physics.clone_from(&source.physics);
        self.fault_tick = source.fault_tick;
        self.respawn(rows(&source.ecs));
    }
}
