//! A small platform fighter on samestep, hecs and ggrs. Its rules are written once, in [`Arena`], and the window, the
//! network, the replays and the tests all run them.
#![deny(clippy::disallowed_types, clippy::float_arithmetic)]

mod bot;
mod rules;
mod save;
mod stage;

pub use bot::Bot;
pub use rules::{Arena, Buttons, Fighter, Fist, PLAYERS};
