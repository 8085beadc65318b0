//! Fixed-point quantities for samestep: the same bits on every machine.
#![no_std]

mod angle;
mod define;
mod error;
mod float;
mod format;

mod material;
mod ops;
mod rotation;
pub mod round;
mod scalars;
mod sine_table;
mod text;
mod trig;
mod unit;
mod vectors;

pub use angle::{Angle, AngleDelta};
pub use error::{ParseError, RangeError};
pub use fixed;
pub use material::Material;
pub use rotation::Rotation;
pub use scalars::*;
#[doc(hidden)]
pub use text::literal::{Literal as __Literal, Numbers as __Numbers};
pub use unit::UnitVec2;
pub use vectors::*;
