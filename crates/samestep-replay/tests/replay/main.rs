//! Tests of the whole crate.

mod diagnosis;
mod files;
mod golden;
mod history;
#[cfg(feature = "scene")]
mod scene;
mod strangers;
mod toy;
