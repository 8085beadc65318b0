//! Fixed-point geometry for samestep: shapes, mass properties, contact manifolds, sweeps and spatial indexes.
//!
//! A [`Shape`] is a convex core of one to six vertices with a radius around it, in its body's frame. A [`Hull`] is a
//! shape placed in the world. Every result depends only on differences of positions, and mirrors exactly.
#![no_std]
#![cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]
#![forbid(unsafe_code)]

extern crate alloc;

mod aabb;
pub mod cast;
mod hull;
pub mod impact;
pub mod manifold;
mod mass;
mod outline;
pub mod pairs;
pub mod probe;
pub mod seam;
mod shape;
pub mod sort;
pub mod tolerance;
mod tree;

pub use aabb::Aabb;
pub use hull::{Hull, HullRef, Transform, height, place_hulls};
pub use manifold::Manifold;
pub use mass::MassProperties;
pub use shape::{MAX_VERTICES, Shape, ShapeError};
pub use tree::Tree;
