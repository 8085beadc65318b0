//! The playground: the viewer page on the live engine, as WebAssembly. `cargo xtask web` builds it.

mod exports;
mod hand;
mod session;
