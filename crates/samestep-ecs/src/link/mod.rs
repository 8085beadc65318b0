//! The link between a world and the entities of an ECS.

mod after;
mod before;
mod census;
mod joints;
mod roster;

use crate::{Ecs, Notice, Pose, Refusal};
use joints::Joints;
use roster::Roster;
use samestep::{BodyHandle, BodyKey, World};
use serde::{Deserialize, Serialize};

/// A [`World`] whose bodies follow the components of an ECS, whose entity ids are `E`.
///
/// To save a game, save this together with the components, by `Clone` or serde. Entity ids need not be kept.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(serialize = "", deserialize = "E: Copy"))]
pub struct Link<E> {
    world: World,
    roster: Roster<E>,
    joints: Joints,
    /// The game has had the world to itself, and may have changed any body.
    lent: bool,
    #[serde(skip)]
    claimed: Vec<bool>,
}

impl<E: Copy> Clone for Link<E> {
    fn clone(&self) -> Self {
        let (world, roster, joints) = (self.world.clone(), self.roster.clone(), self.joints.clone());
        Self { world, roster, joints, lent: self.lent, claimed: Vec::new() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.world.clone_from(&source.world);
        (self.roster, self.joints, self.lent) = (source.roster.clone(), source.joints.clone(), source.lent);
    }
}

impl<E: Copy + Eq> Default for Link<E> {
    fn default() -> Self {
        Self::new(World::new())
    }
}

impl<E: Copy + Eq> Link<E> {
    /// Takes over a world. The bodies that it already has, such as a tile map, stay as scenery without entities.
    pub fn new(world: World) -> Self {
        Self { world, roster: Roster::new(), joints: Joints::default(), lent: false, claimed: Vec::new() }
    }

    /// The world, for queries, hits and its hash.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for settings, scenery, blasts and excluded pairs. Leave stepping it to the link.
    ///
    /// The next step then reads back every body, asleep or not. An entity whose body was despawned here is
    /// [told](Notice::Destroyed) as if it had run out of health.
    pub fn world_mut(&mut self) -> &mut World {
        self.lent = true;
        &mut self.world
    }

    /// The entity that had this body in the last step.
    pub fn entity(&self, body: impl BodyKey) -> Option<E> {
        self.roster.entity(body)
    }

    /// Call it after a restore that may have given entities new ids. It finds them by their
    /// [`BodyState`](crate::BodyState)s, and changes no component.
    pub fn relink(&mut self, ecs: &mut impl Ecs<Entity = E>) {
        self.roster.relink(ecs);
    }

    /// Runs one tick, and replaces `notices` with what happened in it, in an order that all peers share.
    ///
    /// # Errors
    /// The first description or request that was refused. The tick runs all the same, and `notices` has every refusal.
    pub fn step(&mut self, ecs: &mut impl Ecs<Entity = E>, notices: &mut Vec<Notice<E>>) -> Result<(), Refusal> {
        notices.clear();
        let mut tick = Tick { link: self, ecs, notices, placed: Vec::new() };
        tick.read_back_lent_world();
        tick.apply_descriptions();
        tick.apply_requests();
        tick.move_characters();
        let outcome = tick.notices.iter().try_for_each(|notice| match notice {
            Notice::Refused { refusal, .. } => Err(refusal.clone()),
            _ => Ok(()),
        });
        tick.link.world.step();
        tick.write_states();
        tick.report_collisions();
        tick.report_losses();
        outcome
    }
}

/// One step in progress.
struct Tick<'a, X: Ecs> {
    link: &'a mut Link<X::Entity>,
    ecs: &'a mut X,
    notices: &'a mut Vec<Notice<X::Entity>>,
    /// The bodies that were made, edited, teleported or adopted, each with where it then was.
    placed: Vec<(BodyHandle, Pose)>,
}
