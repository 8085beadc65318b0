//! Fixed-point quantities for samestep: the same bits on every machine.
//!
//! Each quantity is its own type, with a fixed range and step. Arithmetic never panics or wraps (angles apart): a
//! result is rounded once, to nearest with ties away from zero, and saturates at the same magnitude on both sides.
//! So `f(-x) == -f(x)`, and debug and release builds agree.
//!
//! ```
//! use samestep_math::{Angle, LinearVelocity, Mass, Position, Speed, q};
//!
//! const MUZZLE_SPEED: Speed = q!(40);
//! const SHELL: Mass = q!(2.5);
//!
//! let aim: Angle = q!(30);
//! let velocity: LinearVelocity = aim.direction() * MUZZLE_SPEED;
//! let recoil = -velocity * SHELL;
//! let in_half_a_second = Position::ZERO + velocity.over_ticks(32);
//!
//! assert_eq!(format!("{recoil:.1} N·s"), "[-86.6, -50.0] N·s");
//! assert_eq!(in_half_a_second.y(), q!(10));
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | write a constant | [`q!`] |
//! | read or write text | `parse`, `Display` and serde, in real units and degrees |
//! | work in pixels | [`PixelScale`] |
//! | draw | `to_f32`, or `into` with the `glam` or `mint` feature |
//! | write a formula of your own | [`Scalar`], or `raw` with [`round`] |
#![no_std]
#![cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]

extern crate alloc;
#[cfg(feature = "parallel")]
extern crate std;

mod angle;
mod define;
mod error;
mod float;
mod format;

#[doc(hidden)]
pub mod lanes;
mod material;
mod ops;
mod pixels;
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
pub use pixels::PixelScale;
pub use rotation::Rotation;
pub use scalars::*;
#[doc(hidden)]
pub use text::literal::{Literal as __Literal, Numbers as __Numbers};
pub use unit::UnitVec2;
pub use vectors::*;
