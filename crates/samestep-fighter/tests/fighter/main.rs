//! The fighter's rules, and the ggrs glue that runs them.

mod netcode;
mod rules;
