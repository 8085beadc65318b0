//! The engine, checked through its public API against mechanics and against its promises.

#[macro_use]
mod kit;

mod bodies;
mod contacts;
mod events;
mod exactness;
mod fast;
mod filters;
mod joint_lifetime;
mod joints;
mod jumble;
mod limits;
mod motion;
mod one_way;
mod seams;
mod sleep;
mod stacks;
