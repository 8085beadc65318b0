//! The joints that descriptions have asked for.

use crate::{RigidBody, shared::Shared};
use samestep::{BodyId, JointDef, JointId, Result, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Made {
    def: JointDef,
    /// `None` once it is gone, since a later joint may get the same id.
    live: Option<JointId>,
}

/// By the body that asked for it, and its key there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Joints(Shared<BTreeMap<(BodyId, u32), Made>>);

impl Joints {
    /// Makes, edits and removes the joints of `owner` to match `wanted`. Returns the first refusal.
    pub fn update(&mut self, world: &mut World, owner: BodyId, wanted: &BTreeMap<u32, JointDef>) -> Result<()> {
        let own = self.0.range((owner, 0)..=(owner, u32::MAX)).map(|(&key, _)| key);
        for key in own.filter(|key| !wanted.contains_key(&key.1)).collect::<Vec<_>>() {
            self.remove(world, key);
        }
        let resolve = |body| if body == RigidBody::THIS { owner } else { body };
        let mut outcome = Ok(());
        for (&key, &def) in wanted {
            outcome =
                outcome.and(self.set(world, (owner, key), JointDef { a: resolve(def.a), b: resolve(def.b), ..def }));
        }
        outcome
    }

    fn set(&mut self, world: &mut World, key: (BodyId, u32), def: JointDef) -> Result<()> {
        let id = match self.0.get(&key).copied() {
            Some(made) if made.def == def => return Ok(()),
            Some(Made { def: old, live: Some(id) }) if (old.a, old.b) == (def.a, def.b) => {
                world.edit_joint(id, |joint| *joint = keeping_length(def, joint))?;
                id
            }
            _ => {
                self.remove(world, key);
                world.add_joint(def)?
            }
        };
        self.0.edit().insert(key, Made { def, live: Some(id) });
        Ok(())
    }

    fn remove(&mut self, world: &mut World, key: (BodyId, u32)) {
        if let Some(id) = self.0.edit().remove(&key).and_then(|made| made.live) {
            // It is gone already if one of its bodies was despawned in this tick.
            world.remove_joint(id).ok();
        }
    }

    /// Call it after joints may have left the world, and before any is added.
    pub fn forget_gone(&mut self, world: &World) {
        let gone = |made: &Made| made.live.is_some_and(|id| world.joint(id).is_none());
        if self.0.values().any(gone) {
            self.0.edit().values_mut().filter(|made| gone(made)).for_each(|made| made.live = None);
        }
    }
}

/// A distance joint with no length keeps the one that it was made with, however stretched it is when it is edited.
fn keeping_length(mut def: JointDef, old: &JointDef) -> JointDef {
    use samestep::JointKind::Distance;
    if let (Distance { length: length @ None, .. }, Distance { length: made, .. }) = (&mut def.kind, old.kind) {
        *length = made;
    }
    def
}
