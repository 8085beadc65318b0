//! The lines of `run --trace`. Every quantity fits a double exactly, so nothing is rounded.

use anyhow::Result;
use samestep::{Body, BodyKind, EventKind, World};
use serde::Serialize;

use crate::output::{self, Hash};

#[derive(Serialize)]
struct Line<'a> {
    tick: u64,
    hash: Hash,
    bodies: Vec<BodyState>,
    events: &'a [Event],
}

#[derive(Serialize)]
struct BodyState {
    id: u32,
    position: [f64; 2],
    angle_deg: f64,
    velocity: [f64; 2],
    angular_velocity: f64,
    asleep: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    health: Option<i32>,
}

impl BodyState {
    fn of(body: &Body) -> Self {
        Self {
            id: body.id().0,
            position: body.position().to_f64(),
            angle_deg: body.angle().to_f64(),
            velocity: body.velocity().to_f64(),
            angular_velocity: body.angular_velocity().to_f64(),
            asleep: body.is_asleep(),
            health: body.health(),
        }
    }
}

#[derive(Serialize)]
struct Event {
    tick: u64,
    kind: &'static str,
    a: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    b: Option<u32>,
}

/// Holds the events since the last line.
#[derive(Default)]
pub struct Trace {
    events: Vec<Event>,
}

impl Trace {
    /// Keeps the events of the tick that has just run.
    pub fn observe(&mut self, world: &World) {
        let mut push = |kind, a, b| self.events.push(Event { tick: world.tick(), kind, a, b });
        for event in world.events() {
            let kind = match event.kind {
                EventKind::ContactBegin => "contact_begin",
                EventKind::ContactEnd => "contact_end",
                EventKind::SensorBegin => "sensor_begin",
                EventKind::SensorEnd => "sensor_end",
            };
            push(kind, event.a.id().0, Some(event.b.id().0));
        }
        for body in world.destroyed() {
            push("destroyed", body.id().0, None);
        }
        for (joint, _) in world.broken_joints() {
            push("joint_broken", joint.a.0, Some(joint.b.0));
        }
    }

    pub fn print(&mut self, world: &World) -> Result<()> {
        let bodies = world.bodies().filter(|body| body.kind() != BodyKind::Static).map(BodyState::of).collect();
        output::json_line(&Line { tick: world.tick(), hash: Hash(world.hash()), bodies, events: &self.events })?;
        self.events.clear();
        Ok(())
    }
}
