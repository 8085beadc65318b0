//! A scripted player.

use crate::{Arena, Buttons, PLAYERS};
use samestep::{Distance, q};

/// Chases the other fighter, and changes its buttons about as often as a person does.
pub struct Bot {
    player: u8,
    random: fastrand::Rng,
    held: Buttons,
}

impl Bot {
    /// A bot for that player. Its whims follow from the player's number.
    pub fn new(player: u8) -> Self {
        Self { player, random: fastrand::Rng::with_seed(player.into()), held: Buttons::default() }
    }

    /// Its buttons for the next tick.
    pub fn play(&mut self, arena: &Arena) -> Buttons {
        let fighters = arena.fighter(self.player).zip(arena.fighter((self.player + 1) % PLAYERS));
        if let Some(((_, own), (_, other))) = fighters.filter(|_| self.random.u8(..6) == 0) {
            let (here, to_other) = (own.position(), other.position() - own.position());
            let way = if here.x().abs() > q!(8) { -here.x() } else { to_other.x() };
            self.held = Buttons {
                left: way < Distance::ZERO,
                right: way >= Distance::ZERO,
                jump: !self.held.jump && (to_other.y() > q!(1) || here.y() < q!(0) || self.random.u8(..5) == 0),
                down: to_other.y() < q!(-1),
                punch: to_other.x().abs() < q!(2) || self.random.u8(..4) == 0,
            };
        }
        self.held
    }
}
