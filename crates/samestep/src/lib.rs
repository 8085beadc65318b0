//! A deterministic fixed-point 2D physics engine for lockstep and rollback games.
//!
//! A [`World`] advances in ticks of 1/64 s. The same calls give the same bits on every platform, at every vector
//! level, whatever the order in which bodies were made.
//!
//! ```
//! use samestep::{BodyDef, Shape, World, q};
//!
//! let mut world = World::new();
//! world.spawn(BodyDef::fixed().at(q!(0, -0.5)).collider(Shape::rectangle(q!(40), q!(1))?))?;
//! let ball = world.spawn(BodyDef::dynamic().at(q!(0, 5)).collider(Shape::circle(q!(0.5))?))?;
//! let saved = world.clone();
//! for _ in 0..128 {
//!     world.step();
//! }
//! println!("{} {:016x}", world.try_body(ball)?.position(), world.hash());
//! world.clone_from(&saved); // roll back
//! # Ok::<(), samestep::Error>(())
//! ```
#![no_std]
#![cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]

extern crate alloc;

mod blast;
mod character;
mod def;
pub mod draw;
mod error;
mod query;
mod report;
mod snapshot;
mod state;
mod tick;
mod tiles;
mod tuning;
mod world;

pub use blast::Blast;
pub use character::{Character, Surface};
pub use def::*;
pub use error::{Error, Result};
pub use query::{Cast, CastHit, Filled, Nearest, Overlap, Query, Region, Touching};
pub use report::{Counters, Event, EventKind, Hit, Party};
pub use samestep_geom::{self as geom, Aabb, Shape, ShapeError, Transform};
pub use samestep_math::{self as math, lanes::SimdLevel, *};
pub use snapshot::{LoadOptions, SNAPSHOT_MAGIC, SNAPSHOT_VERSION, SnapshotError};
pub use state::{Body, Joint};
pub use tiles::{Tile, TileMap};
pub use world::{BodyContact, ContactBuffers, Mover, Stages, World};

/// Ticks a second.
pub const TICK_RATE: u32 = 64;

/// Goes up with every release that changes the result of a simulation. Peers must share it.
pub const RULES_REVISION: u32 = 1;
