//! The keys of an input.

use samestep::{Angle, Blast, BodyId, GeometryPoint, JointId, Length};
use serde::de::DeserializeOwned;

use super::Command;
use super::body::BodyKeys;
use super::collider::ColliderKeys;
use super::joint::JointKeys;
use super::table::{Build, Built, Keys, Refusal, count_items, items};
use super::value::{Loose, Whole};

words!(OpWord {
    Impulse = "impulse",
    AngularImpulse = "angular_impulse",
    Force = "force",
    Torque = "torque",
    Acceleration = "acceleration",
    AngularAcceleration = "angular_acceleration",
    Velocity = "velocity",
    AngularVelocity = "angular_velocity",
    Teleport = "teleport",
    MoveTowards = "move_towards",
    Wake = "wake",
    Health = "health",
    Spawn = "spawn",
    Despawn = "despawn",
    SetProperties = "set_properties",
    SetCollider = "set_collider",
    RemoveCollider = "remove_collider",
    ExcludePair = "exclude_pair",
    SetJoint = "set_joint",
    RemoveJoint = "remove_joint",
    Gravity = "gravity",
    Sleep = "sleep",
    Blast = "blast",
});

table! {
    /// A change to the world between two ticks.
    struct InputKeys needs [tick, op] {
        /// It applies when this many ticks have run.
        tick: Whole<u32>,
        /// What it does.
        op: OpWord,
        /// The id of the body that it acts on.
        body: Whole<u32>,
        /// The vector, number or switch that the op takes.
        value: Loose,
        /// `impulse`, `force`: the point in the world where it acts. Default: the centre of mass. `blast`: its centre.
        at: GeometryPoint,
        /// `blast`: how far it reaches.
        radius: Length,
        /// `blast`: how far out it has its full strength. Default 0.
        core: Length,
        /// `blast`: the layers that it pushes, as bits. Default: all.
        mask: Whole<u32>,
        /// `blast`: whether static and kinematic colliders shelter a body.
        sheltered: bool,
        /// `teleport`, `move_towards`: the new angle. Default: the body keeps its own.
        angle_deg: Angle,
        /// `spawn`: the new bodies.
        bodies: Vec<Built<BodyKeys>>,
        /// `spawn`: the new joints.
        joints: Vec<Built<JointKeys>>,
        /// `set_properties`: the body keys to change.
        properties: BodyKeys,
        /// `set_collider`: the new collider.
        collider: Built<ColliderKeys>,
        /// `set_joint`: the whole new definition.
        joint: Built<JointKeys>,
        /// Which of a body's colliders, or of a pair's joints, from 0. Default for a joint: 0.
        index: Whole<u32>,
        /// `exclude_pair`, `remove_joint`: the first body's id.
        a: Whole<u32>,
        /// `exclude_pair`, `remove_joint`: the second body's id.
        b: Whole<u32>,
    }
}

/// The commands that one input stands for.
pub(super) struct Input {
    pub tick: u64,
    pub commands: Vec<Command>,
}

impl InputKeys {
    fn body(&mut self) -> Result<BodyId, Refusal> {
        Ok(BodyId(need!(self.body).0))
    }

    fn pair(&mut self) -> Result<[BodyId; 2], Refusal> {
        Ok([BodyId(need!(self.a).0), BodyId(need!(self.b).0)])
    }

    fn value<T: DeserializeOwned>(&mut self) -> Result<T, Refusal> {
        need!(self.value).read("value")
    }

    fn joint_id(&mut self, [a, b]: [BodyId; 2]) -> JointId {
        JointId::new(a, b, self.index.take().map_or(0, u32::from))
    }

    fn take_spawn(&mut self) -> Result<Vec<Command>, Refusal> {
        if self.bodies.is_none() && self.joints.is_none() {
            return Err("`spawn` needs `bodies` or `joints`".into());
        }
        let bodies = items(self.bodies.take()).map(|body| Command::Spawn(Box::new(body)));
        let joints = items(self.joints.take()).map(|joint| Command::AddJoint(Box::new(joint)));
        Ok(bodies.chain(joints).collect())
    }

    fn take_set_collider(&mut self) -> Result<Vec<Command>, Refusal> {
        let (body, first, parts) = (self.body()?, need!(self.index).0, need!(self.collider).0);
        if u64::from(first) + parts.len() as u64 > 1 << u32::BITS {
            return Err(format!("`index` leaves no room for {} colliders up to {}", parts.len(), u32::MAX).into());
        }
        let indexes = first..=u32::MAX;
        Ok(indexes
            .zip(parts)
            .map(|(index, part)| Command::SetCollider { body, index, collider: Box::new(part) })
            .collect())
    }

    fn take_commands(&mut self, op: OpWord) -> Result<Vec<Command>, Refusal> {
        Ok(vec![match op {
            OpWord::Spawn => return self.take_spawn(),
            OpWord::SetCollider => return self.take_set_collider(),
            OpWord::Impulse => Command::Impulse { body: self.body()?, impulse: self.value()?, at: self.at.take() },
            OpWord::AngularImpulse => Command::AngularImpulse { body: self.body()?, angular_impulse: self.value()? },
            OpWord::Force => Command::Force { body: self.body()?, force: self.value()?, at: self.at.take() },
            OpWord::Torque => Command::Torque { body: self.body()?, torque: self.value()? },
            OpWord::Acceleration => Command::Acceleration { body: self.body()?, acceleration: self.value()? },
            OpWord::AngularAcceleration => {
                Command::AngularAcceleration { body: self.body()?, angular_acceleration: self.value()? }
            }
            OpWord::Velocity => Command::Velocity { body: self.body()?, velocity: self.value()? },
            OpWord::AngularVelocity => Command::AngularVelocity { body: self.body()?, angular_velocity: self.value()? },
            OpWord::Teleport => {
                Command::Teleport { body: self.body()?, position: self.value()?, angle: self.angle_deg.take() }
            }
            OpWord::MoveTowards => {
                Command::MoveTowards { body: self.body()?, position: self.value()?, angle: self.angle_deg.take() }
            }
            OpWord::Wake => Command::Wake { body: self.body()? },
            OpWord::Health => Command::Health { body: self.body()?, health: Some(self.value::<Whole<i32>>()?.0) },
            OpWord::Despawn => Command::Despawn { body: self.body()? },
            OpWord::SetProperties => {
                let mut keys = need!(self.properties);
                let edit = keys.take_properties()?;
                keys.refuse_rest("`properties`")?;
                Command::SetProperties { body: self.body()?, properties: Box::new(edit) }
            }
            OpWord::RemoveCollider => Command::RemoveCollider { body: self.body()?, index: need!(self.index).0 },
            OpWord::ExcludePair => {
                let [a, b] = self.pair()?;
                Command::ExcludePair { a, b, excluded: self.value.is_none() || self.value()? }
            }
            OpWord::SetJoint => {
                let joint = need!(self.joint).0;
                Command::SetJoint { id: self.joint_id([joint.a, joint.b]), joint: Box::new(joint) }
            }
            OpWord::RemoveJoint => {
                let pair = self.pair()?;
                Command::RemoveJoint { id: self.joint_id(pair) }
            }
            OpWord::Gravity => Command::Gravity { gravity: self.value()? },
            OpWord::Sleep => Command::Sleep { sleep: self.value()? },
            OpWord::Blast => {
                let mut blast = Blast::new(need!(self.at), need!(self.radius), self.value()?);
                take_into!(blast, self: core, mask, sheltered);
                Command::Blast(blast)
            }
        }])
    }
}

impl Build for InputKeys {
    type Output = Input;

    fn build(mut self) -> Result<Input, Refusal> {
        count_items(1)?;
        let (tick, op) = (need!(self.tick).0.into(), need!(self.op));
        let commands = self.take_commands(op)?;
        self.refuse_rest(format_args!("op `{op}`"))?;
        Ok(Input { tick, commands })
    }
}
