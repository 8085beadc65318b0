//! Turns a [`World`](samestep::World) into something to look at.
//!
//! | to make | use |
//! | --- | --- |
//! | one offline page that plays a run, or overlays two | [`Film`], [`Page`] |
//! | an SVG or PNG of one tick | [`Picture`] |
//! | a GIF | [`Animation`] |
//!
//! ```
//! use samestep::{BodyDef, Shape, World, q};
//! use samestep_view::{Film, Page};
//!
//! let mut world = World::new();
//! world.spawn(BodyDef::dynamic().collider(Shape::circle(q!(0.5))?))?;
//! let mut film = Film::new("A falling ball");
//! for _ in 0..64 {
//!     film.push(&world)?;
//!     world.step();
//! }
//! let html = Page::new(film).html();
//! # assert!(html.starts_with("<!doctype html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod film;
mod frame;
mod framing;
mod page;
#[cfg(feature = "pictures")]
mod picture;

pub use film::{Film, TooLong};
pub use framing::Framing;
pub use page::Page;
#[cfg(feature = "pictures")]
pub use picture::{Animation, Picture};

/// The parts of the page, for showing a live world in it as the playground does.
#[doc(hidden)]
pub mod parts {
    pub use crate::frame::FrameEncoder;
    pub use crate::page::{document, pack};
}
