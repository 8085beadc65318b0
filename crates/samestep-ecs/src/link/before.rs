//! From the components to the world. Each stage works in id order, whatever order the ECS gave.

use super::{
    Tick,
    census::{Census, Change},
    roster::Entry,
};
use crate::{Ecs, Notice, Pose, Refusal, Request, components::Status};
use samestep::{BodyDef, BodyHandle, World};
use serde::Serialize;
use std::{cmp::Ordering, collections::BTreeMap};

/// Bytes that are the same on every platform, to sort by.
fn canonical(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("descriptions and requests have a postcard form")
}

/// Bodies that chose their ids come first, so that no other takes one. The rest go from the bottom left.
fn spawn_order<E>(a: &Change<E>, b: &Change<E>) -> Ordering {
    let key = |def: &BodyDef| (def.id.is_none(), def.id, def.position.y(), def.position.x());
    let (a, b) = (&a.description, &b.description);
    key(&a.def).cmp(&key(&b.def)).then_with(|| canonical(a).cmp(&canonical(b)))
}

/// Leaves alone whatever is as described already, so that an edit that changes nothing wakes nothing.
fn conform(world: &mut World, body: BodyHandle, def: &BodyDef) -> samestep::Result<()> {
    let indices = world.try_body(body)?.colliders().map(|(index, _)| index);
    for index in indices.skip_while(|&index| (index as usize) < def.colliders.len()).collect::<Vec<_>>() {
        world.remove_collider(body, index)?;
    }
    world.set_user_data(body, def.user_data)?;
    world.set_properties(body, def.properties)?;
    (0..).zip(&def.colliders).try_for_each(|(index, collider)| world.set_collider(body, index, collider.clone()))
}

impl<X: Ecs> Tick<'_, X> {
    pub fn read_back_lent_world(&mut self) {
        if !std::mem::take(&mut self.link.lent) {
            return;
        }
        // A body that is gone must not cost its last entity a newer description.
        Census::take(self.ecs, &mut self.link.roster, &mut self.link.claimed);
        let mut gone = Vec::new();
        for entry in self.link.roster.entries() {
            match self.link.world.body(entry.handle) {
                Some(body) => self.placed.push((entry.handle, body.into())),
                None => gone.push(entry.handle),
            }
        }
        self.destroy(&gone);
    }

    pub fn apply_descriptions(&mut self) {
        let link = &mut *self.link;
        let Census { mut added, edited, removed, adopted } =
            Census::take(self.ecs, &mut link.roster, &mut link.claimed);
        self.despawn(&removed);
        adopted.into_iter().for_each(|body| self.note_place(body));

        let mut changes = Vec::with_capacity(added.len() + edited.len());
        for (body, change) in edited {
            let outcome = conform(&mut self.link.world, body, &change.description.def);
            changes.push((Some(body), outcome.map_err(Refusal::from), change));
        }
        added.sort_unstable_by(spawn_order);
        let mut entries = Vec::with_capacity(added.len());
        for twins in added.chunk_by(|a, b| spawn_order(a, b).is_eq()) {
            for Change { entity, description } in twins {
                let made = match twins {
                    [_] => self.link.world.spawn(description.def.clone()).map_err(Refusal::from),
                    _ => Err(Refusal::Identical),
                };
                let body = made.as_ref().ok().copied();
                entries.extend(body.map(|handle| Entry { handle, entity: Some(*entity) }));
                changes.push((body, made.map(drop), Change { entity: *entity, description: description.clone() }));
            }
        }
        self.link.roster.add(entries);

        // Joints come last, since they may name any of the new bodies.
        for (body, mut outcome, Change { entity, description }) in changes {
            if let Some(body) = body {
                let joined = self.link.joints.update(&mut self.link.world, body.id(), &description.joints);
                outcome = outcome.and(joined.map_err(Refusal::from));
                self.note_place(body);
            } else {
                self.ecs.set_state(entity, None);
            }
            let status = if outcome.is_ok() { Status::Applied } else { Status::Refused };
            self.ecs.edit_body(entity, |component| (component.handle, component.status) = (body, status));
            self.notices.extend(outcome.err().map(|refusal| Notice::Refused { entity, refusal }));
        }
    }

    fn despawn(&mut self, bodies: &[BodyHandle]) {
        let link = &mut *self.link;
        let had_joints = bodies.iter().any(|&body| link.world.joints_of(body).next().is_some());
        for &body in bodies {
            // Neither call can fail, unless the link was loaded from a forged file.
            link.world.despawn(body).ok();
            link.joints.update(&mut link.world, body.id(), &BTreeMap::new()).ok();
        }
        link.roster.remove(bodies);
        if had_joints {
            link.joints.forget_gone(&link.world);
        }
    }

    pub fn apply_requests(&mut self) {
        let mut all = Vec::new();
        self.ecs.take_requests(|body, requests| all.extend(body.handle.map(|handle| (handle, requests.0))));
        all.sort_unstable_by_key(|(handle, _)| *handle);
        for (body, mut requests) in all {
            requests.sort_by_cached_key(canonical);
            for request in requests {
                let outcome = request.apply(&mut self.link.world, body);
                self.note_refusal(body, outcome);
                if matches!(request, Request::Teleport(..)) {
                    self.note_place(body);
                }
            }
        }
    }

    pub fn move_characters(&mut self) {
        let mut characters = Vec::new();
        self.ecs.each_character(|body, character| characters.extend(body.handle.map(|handle| (handle, *character))));
        if characters.is_empty() {
            return;
        }
        characters.sort_unstable_by_key(|(handle, _)| *handle);
        for (body, character) in &mut characters {
            let outcome = character.move_and_slide(&mut self.link.world, *body);
            self.note_refusal(*body, outcome.map(drop));
        }
        self.ecs.each_character(|body, character| {
            if let Ok(place) = characters.binary_search_by_key(&body.handle, |(handle, _)| Some(*handle)) {
                *character = characters[place].1;
            }
        });
    }

    fn note_place(&mut self, body: BodyHandle) {
        self.placed.extend(self.link.world.body(body).map(|found| (body, Pose::from(found))));
    }

    fn note_refusal(&mut self, body: BodyHandle, outcome: samestep::Result<()>) {
        if let Err(error) = outcome {
            self.notices.extend(self.link.entity(body).map(|entity| Notice::Refused { entity, refusal: error.into() }));
        }
    }
}
