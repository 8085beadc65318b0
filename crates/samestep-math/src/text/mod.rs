//! Quantities as decimal text.

pub(crate) mod literal;
pub(crate) mod parse;
pub(crate) mod print;
