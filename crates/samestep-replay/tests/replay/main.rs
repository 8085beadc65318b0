//! Tests of the whole crate.

mod diagnosis;
mod files;
mod golden;
mod history;
mod strangers;
mod toy;
