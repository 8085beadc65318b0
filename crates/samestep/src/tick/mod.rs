//! One tick, as a list of stages. Each reads the state and the stages before it; nothing here outlives the tick but
//! spare capacity.

mod contacts;
mod damage;
mod events;
mod fast;
mod manifolds;
mod pairs;
mod proxies;
mod sleep;
mod slots;
mod solver;
mod terrain;

use crate::{
    lanes::{Kernel, Lanes},
    report::Report,
    state::State,
};
pub use damage::damage_taken;
pub use solver::{joint_reaction, separation_of_anchors, spin_for_turn};
pub use terrain::one_way_direction;

/// The working memory of each stage.
#[derive(Default)]
pub struct Scratch {
    slots: slots::Slots,
    proxies: proxies::Proxies,
    pairs: pairs::Pairs,
    manifolds: manifolds::Manifolds,
    contacts: contacts::Contacts,
    solver: solver::Solver,
    fast: fast::FastBodies,
    islands: sleep::Islands,
}

/// Which of the stages that a game may leave out are run.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub resolve: bool,
    pub damage: bool,
}

pub struct Tick<'a> {
    pub built_in: BuiltIn,
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
    pub report: &'a mut Report,
}

impl Kernel for Tick<'_> {
    type Output = ();

    fn run<L: Lanes>(self, lanes: L) {
        let Self { built_in, state, scratch, report } = self;
        let Scratch { slots, proxies, pairs, manifolds, contacts, solver, fast, islands } = scratch;
        report.clear();
        report.counters.saturations = core::mem::take(&mut state.saturations);

        state.settle();
        let touched = proxies.place(lanes, state);
        if !touched.is_empty() {
            // What the woken bodies touch in turn wakes on the next tick.
            state.wake(touched);
            state.settle();
            proxies.place(lanes, state);
        }
        slots.index(&state.bodies.awake);
        events::end_departed(state, slots, report);

        pairs.find(lanes, state, proxies, &mut report.counters);
        manifolds.collide(lanes, proxies, &pairs.list);
        contacts.gather(state, proxies, &pairs.list, manifolds);
        if !built_in.resolve {
            contacts.leave_unsolved(manifolds);
        }
        fast.senses_only = !built_in.resolve;
        solver.solve(lanes, state, slots, proxies, contacts, manifolds, &mut report.counters);
        fast.sweep(lanes, state, proxies, &mut solver.bodies, &mut contacts.crossings, &mut report.counters);
        contacts.finish(state, slots, manifolds, report);
        solver.bodies.advance(state, report);
        contacts.rouse_creeping(state);
        solver.joints.finish(state, report);

        events::compare(state, slots, &contacts.next, report);
        state.contacts.swap_awake(&mut contacts.next);
        if built_in.damage {
            damage::deal(state, slots);
        }
        state.tick = state.tick.wrapping_add(1);
        islands.sleep(state, slots, report);
    }
}

/// Repeats the last index until the list fills whole batches.
fn pad<L: Lanes>(indices: &mut alloc::vec::Vec<i32>) {
    if let Some(&last) = indices.last() {
        indices.resize(indices.len().next_multiple_of(L::WIDTH), last);
    }
}
