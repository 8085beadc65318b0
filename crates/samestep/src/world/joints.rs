//! Making, finding, changing and removing joints.

use super::World;
use crate::{
    Angle, AngleDelta, AngularMotor, Body, BodyKey, Distance, Error, Force, GeometryPoint, Joint, JointDef, JointId,
    JointKind, Length, LinearMotor, RawVec2, Result, Torque,
    def::Frame,
    error::require,
    round,
    state::joint::JointModel,
    tick::{joint_reaction, separation_of_anchors},
};
use alloc::sync::Arc;

impl World {
    /// The joint, unless it is gone.
    pub fn joint(&self, id: JointId) -> Option<&Joint> {
        self.state.joints.get(id)
    }

    /// Every joint, in id order.
    pub fn joints(&self) -> impl Iterator<Item = &Joint> {
        self.state.joints.iter()
    }

    /// The joints of one body, in id order.
    pub fn joints_of(&self, key: impl BodyKey) -> impl Iterator<Item = &Joint> {
        self.body(key).into_iter().flat_map(|body| self.state.joints_of(body.id())).filter_map(|id| self.joint(id))
    }

    /// The force and the torque that a joint put on its body `b` at the end of the last tick that simulated it.
    pub fn joint_reaction(&self, id: JointId) -> Option<(Force, Torque)> {
        self.joint_with_bodies(id).map(|(joint, bodies)| joint_reaction(joint, bodies))
    }

    /// How far a joint's body `b` has turned relative to `a` since it was made, the shortest way round.
    pub fn joint_angle(&self, id: JointId) -> Option<AngleDelta> {
        let (joint, [a, b]) = self.joint_with_bodies(id)?;
        Some(Angle::from(b.angle() - a.angle()) - joint.model.reference)
    }

    /// The travel of a slider or a wheel along its axis; for any other joint, the distance between its anchors.
    pub fn joint_travel(&self, id: JointId) -> Option<Distance> {
        let (joint, [a, b]) = self.joint_with_bodies(id)?;
        let apart = RawVec2::from_raw(separation_of_anchors(joint.def(), [a, b]).map(round::saturate));
        Some(match joint.def().kind.parts().frame {
            Frame::Axis(axis) => apart.along(a.angle().rotation() * axis),
            Frame::Point | Frame::Line => apart.length().try_into().unwrap_or(Distance::MAX),
        })
    }

    fn joint_with_bodies(&self, id: JointId) -> Option<(&Joint, [&Body; 2])> {
        let joint = self.joint(id)?;
        Some((joint, [self.body(joint.def().a)?, self.body(joint.def().b)?]))
    }

    fn joint_model(&self, mut def: JointDef, reference: Option<Angle>) -> Result<Arc<JointModel>> {
        let bodies = [self.try_body(def.a)?, self.try_body(def.b)?];
        let [x, y] = separation_of_anchors(&def, bodies).map(i128::from);
        if let JointKind::Distance { length: length @ None, .. } = &mut def.kind {
            *length =
                Some(Length::from_raw(u32::try_from(round::sqrt_wide((x * x + y * y) as u128)).unwrap_or(u32::MAX)));
        }
        def.check()?;
        let now = Angle::from_raw(bodies[1].angle().raw().wrapping_sub(bodies[0].angle().raw()));
        Ok(Arc::new(JointModel::new(def, reference.unwrap_or(now))))
    }

    /// Joins two bodies. It goes when either is despawned.
    pub fn add_joint(&mut self, def: JointDef) -> Result<JointId> {
        let model = self.joint_model(def, None)?;
        let taken =
            self.state.joints_between(def.a, def.b).zip(0..).take_while(|&(id, index)| id.index == index).count();
        require(taken < 64, "the number of joints between two bodies", "at most 64")?;
        let id = JointId::new(def.a, def.b, taken as u32);
        let awake = self.wake_pair(def.a, def.b);
        self.state_mut().insert_joint(Joint::new(id, [0; 8], model), awake);
        Ok(id)
    }

    /// Like [`add_joint`](Self::add_joint), with both anchors at a point of the world, in place of the definition's.
    pub fn add_joint_at(&mut self, def: JointDef, point: GeometryPoint) -> Result<JointId> {
        let [on_a, on_b] = [self.try_body(def.a)?, self.try_body(def.b)?].map(|body| body.local_point(point));
        self.add_joint(def.anchor_a(on_a).anchor_b(on_b))
    }

    /// Sets the motor of a revolute or a wheel joint, or with `None` lets it run free.
    pub fn set_angular_motor(&mut self, id: JointId, new: Option<AngularMotor>) -> Result<()> {
        let mut kind = self.joint(id).ok_or(Error::NoJoint(id))?.def().kind;
        let (JointKind::Revolute { motor, .. } | JointKind::Wheel { motor, .. }) = &mut kind else {
            return Err(Error::Invalid { what: "a joint with an angular motor", allowed: "revolute or wheel" });
        };
        *motor = new;
        self.edit_joint(id, |def| def.kind = kind)
    }

    /// Sets the motor of a prismatic or a distance joint, or with `None` takes it away.
    pub fn set_linear_motor(&mut self, id: JointId, new: Option<LinearMotor>) -> Result<()> {
        let mut kind = self.joint(id).ok_or(Error::NoJoint(id))?.def().kind;
        let (JointKind::Prismatic { motor, .. } | JointKind::Distance { motor, .. }) = &mut kind else {
            return Err(Error::Invalid { what: "a joint with a linear motor", allowed: "prismatic or distance" });
        };
        *motor = new;
        self.edit_joint(id, |def| def.kind = kind)
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        let state = self.state_mut();
        state.remove_joint(id).ok_or(Error::NoJoint(id))?;
        state.wake([id.a, id.b].into());
        Ok(())
    }

    /// Changes anything about a joint but its bodies, and wakes them.
    pub fn edit_joint(&mut self, id: JointId, edit: impl FnOnce(&mut JointDef)) -> Result<()> {
        let old = self.joint(id).ok_or(Error::NoJoint(id))?.model.clone();
        let mut def = old.def;
        edit(&mut def);
        require((def.a, def.b) == (old.def.a, old.def.b), "an edited joint's bodies", "the same as before")?;
        if def != old.def {
            let model = self.joint_model(def, Some(old.reference))?;
            let state = self.state_mut();
            state.wake([id.a, id.b].into());
            state.joints.edit(id, |joint| *joint = Joint::new(id, joint.impulses, model));
            for body in [id.a, id.b] {
                state.bodies.get_awake_mut(body).into_iter().for_each(|body| body.motion.still = 0);
            }
        }
        Ok(())
    }
}
