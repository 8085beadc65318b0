//! From the world to the components.

use super::Tick;
use crate::{BodyState, Collision, Ecs, Notice, components::Status};
use samestep::{Body, BodyHandle, Event, EventKind};
use std::collections::BTreeMap;

/// An event as each of its two bodies sees it.
fn both_sides(&Event { a, b, kind }: &Event) -> [(BodyHandle, Collision); 2] {
    let sensed = matches!(kind, EventKind::SensorBegin | EventKind::SensorEnd);
    [
        (a.handle, Collision { kind, other: b, owns_sensor: sensed }),
        (b.handle, Collision { kind, other: a, owns_sensor: false }),
    ]
}

impl<X: Ecs> Tick<'_, X> {
    /// Writes only to bodies that were awake or placed.
    pub fn write_states(&mut self) {
        let (world, roster) = (&self.link.world, &self.link.roster);
        let mut next_place = 0;
        let bodies = world.awake_bodies().chain(world.fell_asleep().iter().filter_map(|&id| world.body(id)));
        let owned = bodies.filter_map(|body| {
            let place = roster.find(body.id(), next_place)?;
            next_place = place + 1;
            Some((roster.entries()[place].entity?, body))
        });
        self.ecs.edit_states(owned, |state, body| *state = BodyState::new(state.pose(), body));
        for &(handle, start) in &self.placed {
            if let Some((entity, body)) = roster.entity(handle).zip(world.body(handle)) {
                self.ecs.set_state(entity, Some(BodyState::new(start, body)));
            }
        }
    }

    pub fn report_collisions(&mut self) {
        let link = &*self.link;
        for event in link.world.events() {
            let entities = [event.a, event.b].map(|party| link.entity(party.handle));
            for (side, (_, collision)) in both_sides(event).into_iter().enumerate() {
                let other = entities[1 - side];
                self.notices.extend(entities[side].map(|entity| Notice::Collided { entity, other, collision }));
            }
        }
        // Sorted only if some entity has a buffer.
        let mut by_body = None;
        self.ecs.each_contacts(|body, contacts| {
            let all = by_body.get_or_insert_with(|| {
                let mut all: Vec<_> = link.world.events().iter().flat_map(both_sides).collect();
                all.sort_by_key(|(body, _)| *body);
                all
            });
            let own = all[all.partition_point(|side| Some(side.0) < body.handle)..].iter();
            contacts.refill(
                &link.world,
                body.handle,
                own.take_while(|side| Some(side.0) == body.handle).map(|side| side.1),
            );
        });
    }

    pub fn report_losses(&mut self) {
        let link = &*self.link;
        for &(joint, _) in link.world.broken_joints() {
            let entities = [joint.a, joint.b].into_iter().filter_map(|body| link.entity(body));
            self.notices.extend(entities.map(|entity| Notice::JointBroken { entity, joint }));
        }
        let destroyed: Vec<_> = link.world.destroyed().iter().map(Body::handle).collect();
        if !destroyed.is_empty() || !link.world.broken_joints().is_empty() {
            self.destroy(&destroyed);
        }
    }

    /// Forgets bodies that have left the world, given in id order, and every joint that has.
    pub fn destroy(&mut self, bodies: &[BodyHandle]) {
        let link = &mut *self.link;
        link.joints.forget_gone(&link.world);
        for &body in bodies {
            // Nothing is made, so nothing can be refused.
            link.joints.update(&mut link.world, body.id(), &BTreeMap::new()).ok();
            if let Some(entity) = link.entity(body) {
                // The ECS may put off the removal, and until then the census must not make the body again.
                self.ecs.edit_body(entity, |component| (component.handle, component.status) = (None, Status::Refused));
                self.ecs.remove_body(entity);
                self.ecs.set_state(entity, None);
                self.notices.push(Notice::Destroyed { entity });
            }
        }
        link.roster.remove(bodies);
    }
}
