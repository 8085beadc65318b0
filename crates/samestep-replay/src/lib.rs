//! Rollback history, replay files, verification and desync diagnosis for any deterministic game.

mod game;

pub use game::Game;
