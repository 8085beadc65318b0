//! The rules. Each system treats its entities one by one, so the order of a query cannot matter.

use crate::{save::Saved, stage};
use hecs::{CommandBuffer, Entity, World};
use samestep::{Acceleration, Angle, BodyId, EventKind, Impulse, LinearVelocity, RawVec2, Settings, Speed, q};
use samestep_ecs::hecs::{Physics, RequestExt};
use samestep_ecs::{BodyState, CharacterController, Collision, Notice, Request, Requests};
use samestep_replay::{Game, hash_of};
use serde::{Deserialize, Serialize};

/// How many fighters there are.
pub const PLAYERS: u8 = 2;

const RUN: Speed = q!(8);
const JUMP: Speed = q!(16.5);
const GRIP: Acceleration = q!(70);
const REACH: RawVec2 = q!(0.9, 0);
const FIST_TICKS: u64 = 6;
const PUNCH_TICKS: u8 = 20;
const STUN_TICKS: u8 = 18;
const CRATE_EVERY: u64 = 96;
const CRATE_TICKS: u64 = 640;

/// What one player holds down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buttons {
    /// Run left.
    pub left: bool,
    /// Run right.
    pub right: bool,
    /// Jump, once more in the air.
    pub jump: bool,
    /// Drop through a platform.
    pub down: bool,
    /// Punch.
    pub punch: bool,
}

/// A player's character.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Fighter {
    /// Counted from 0.
    pub player: u8,
    /// Hits taken since the last fall. Each one makes the next throw it further.
    pub hits: u8,
    /// How often it has left the stage.
    pub falls: u16,
    faces_left: bool,
    has_air_jump: bool,
    stun: u8,
    cooldown: u8,
    held: Buttons,
}

/// The sensor of a punch.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Fist {
    /// 1 to the right, and -1 to the left.
    side: i8,
}

/// The tick at which its entity is despawned.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Expires(u64);

/// The whole state of a match.
#[derive(Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Arena {
    /// The entities.
    pub ecs: World,
    /// Their bodies.
    pub physics: Physics,
    /// A deliberate bug, to show how a desync is found: after this tick a crate is nudged. It is never saved.
    pub fault_tick: Option<u64>,
}

impl Default for Arena {
    fn default() -> Self {
        let mut ecs = World::new();
        for body in stage::scenery() {
            ecs.spawn((body,));
        }
        for player in 0..PLAYERS {
            let fighter = Fighter { player, faces_left: player == 1, ..Fighter::default() };
            ecs.spawn((stage::fighter(player), CharacterController::default(), fighter));
        }
        let world = samestep::World::with_settings(Settings { gravity: stage::GRAVITY, ..Settings::default() });
        Self { ecs, physics: Physics::new(world), fault_tick: None }
    }
}

impl Arena {
    /// A player's fighter and its body, from the first tick on.
    pub fn fighter(&self, player: u8) -> Option<(Fighter, BodyState)> {
        let mut fighters = self.ecs.query::<(&Fighter, &BodyState)>();
        fighters.iter().find(|(fighter, _)| fighter.player == player).map(|(fighter, state)| (*fighter, *state))
    }

    fn steer(&mut self, inputs: &[Option<Buttons>], commands: &mut CommandBuffer) {
        let tick = self.physics.world().tick();
        for (fighter, character, state) in self.ecs.query_mut::<(&mut Fighter, &mut CharacterController, &BodyState)>()
        {
            let buttons = inputs.get(usize::from(fighter.player)).copied().flatten().unwrap_or_default();
            let before = std::mem::replace(&mut fighter.held, buttons);
            fighter.cooldown = fighter.cooldown.saturating_sub(1);
            fighter.stun = fighter.stun.saturating_sub(1);
            if fighter.stun > 0 {
                continue;
            }
            let way = i32::from(buttons.right) - i32::from(buttons.left);
            let speed = character.velocity.x().move_towards(RUN * way, GRIP.over_ticks(1));
            character.run(speed);
            if way != 0 {
                fighter.faces_left = way < 0;
            }
            fighter.has_air_jump |= character.is_grounded();
            if buttons.jump && !before.jump && fighter.has_air_jump {
                fighter.has_air_jump = character.is_grounded();
                character.jump(JUMP);
            }
            if buttons.down {
                character.drop_through();
            }
            if buttons.punch && fighter.cooldown == 0 {
                fighter.cooldown = PUNCH_TICKS;
                let side: i8 = if fighter.faces_left { -1 } else { 1 };
                let body = stage::fist(fighter.player, state.position() + REACH * i32::from(side));
                commands.spawn((body, Fist { side }, Expires(tick.saturating_add(FIST_TICKS))));
            }
        }
    }

    fn drop_crates(&self, commands: &mut CommandBuffer) {
        let tick = self.physics.world().tick();
        if tick.is_multiple_of(CRATE_EVERY) {
            let at = stage::CRATE_DROPS[(tick / CRATE_EVERY % stage::CRATE_DROPS.len() as u64) as usize];
            commands.spawn((stage::wooden_crate(at), Expires(tick.saturating_add(CRATE_TICKS))));
        }
    }

    fn clear_away(&mut self, commands: &mut CommandBuffer) {
        let tick = self.physics.world().tick();
        for (entity, expires, state) in self.ecs.query_mut::<(Entity, &Expires, &BodyState)>() {
            if expires.0 <= tick || stage::is_out(state.position()) {
                commands.despawn(entity);
            }
        }
        for (entity, fighter, character, state) in
            self.ecs.query_mut::<(Entity, &mut Fighter, &mut CharacterController, &BodyState)>()
        {
            if stage::is_out(state.position()) {
                *fighter =
                    Fighter { player: fighter.player, falls: fighter.falls.saturating_add(1), ..Fighter::default() };
                *character = CharacterController::default();
                let start = stage::STARTS[usize::from(fighter.player % PLAYERS)];
                commands.insert_one(entity, Requests::from(Request::Teleport(start, Angle::ZERO)));
            }
        }
    }

    fn land_punch(&mut self, fist: Entity, target: Entity) {
        let Ok(side) = self.ecs.query_one_mut::<&Fist>(fist).map(|fist| i32::from(fist.side)) else { return };
        if let Ok((fighter, character)) = self.ecs.query_one_mut::<(&mut Fighter, &mut CharacterController)>(target) {
            (fighter.hits, fighter.stun) = (fighter.hits.saturating_add(1), STUN_TICKS);
            let throw = q!(Speed: 5) + q!(Speed: 1.5) * i32::from(fighter.hits);
            character.velocity = LinearVelocity::new(throw * side, Speed::ZERO);
            character.jump(throw);
        } else {
            let blow: Impulse = q!(90, 90);
            self.ecs.request(target, Request::Impulse(blow.with_x(blow.x() * side))).expect("it was just touched");
        }
    }

    fn commit_fault(&mut self) {
        let world = self.physics.world_mut();
        let victim: Option<BodyId> = world.bodies().find(|body| body.mass().is_some()).map(|body| body.id());
        victim.into_iter().try_for_each(|body| world.apply_impulse(body, q!(1, 0))).expect("it was just found");
    }
}

impl Game for Arena {
    type Input = Vec<Option<Buttons>>;
    type Event = ();
    const NAME: &'static str = "samestep-fighter";
    const RULES_REVISION: u32 = 1;

    fn advance(&mut self, inputs: &Self::Input) {
        let (mut commands, mut notices) = (CommandBuffer::new(), Vec::new());
        self.steer(inputs, &mut commands);
        self.drop_crates(&mut commands);
        self.clear_away(&mut commands);
        commands.run_on(&mut self.ecs);
        // Only a forged replay can start from a state that the engine refuses, and it must not stop a verifier.
        self.physics.step(&mut self.ecs, &mut notices).ok();
        for notice in notices {
            if let Notice::Collided { entity, other: Some(other), collision } = notice
                && let Collision { kind: EventKind::SensorBegin, owns_sensor: true, .. } = collision
            {
                self.land_punch(entity, other);
            }
        }
        if self.fault_tick == Some(self.physics.world().tick()) {
            self.commit_fault();
        }
    }

    fn hash(&self) -> u64 {
        type Gameplay<'a> = (
            Option<&'a Fighter>,
            Option<&'a CharacterController>,
            Option<&'a Fist>,
            Option<&'a Expires>,
            Option<&'a Requests>,
        );
        // A sum, because a query's order may differ between peers.
        let mut entities = self.ecs.query::<(&BodyState, Gameplay)>();
        let hashes = entities.iter().map(|(state, gameplay)| hash_of(&(state.handle(), gameplay)));
        hashes.fold(self.physics.world().hash(), u64::wrapping_add)
    }

    fn bodies(&self) -> u64 {
        self.physics.world().body_count() as u64
    }
}
