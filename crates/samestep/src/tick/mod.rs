//! One tick, as a list of stages. Each reads the state and the stages before it; nothing here outlives the tick but
//! spare capacity, and caches that no result depends on.

mod arcade;
mod contacts;
mod damage;
mod events;
mod fast;
mod gathering;
mod id_sieve;
mod manifolds;
mod nearby;
mod pairs;
mod proxies;
mod ration;
mod resting;
mod sleep;
mod slots;
mod solver;
mod terrain;

use crate::{
    lanes::{Kernel, Lanes, Workers},
    report::Report,
    state::State,
};
use alloc::vec::Vec;
pub use damage::damage_taken;
pub use solver::{joint_reaction, separation_of_anchors, spin_for_turn};
pub use terrain::one_way_direction;

/// The working memory of each stage.
#[derive(Default)]
pub struct Scratch {
    slots: slots::Slots,
    crowd: arcade::Crowd,
    proxies: proxies::Proxies,
    resting: resting::Resting,
    pairs: pairs::Pairs,
    contacts: contacts::Contacts,
    solver: solver::Solver,
    fast: fast::FastBodies,
    changes: events::Changes,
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
    pub workers: Workers,
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
    pub report: &'a mut Report,
}

impl Kernel for Tick<'_> {
    type Output = ();

    fn run<L: Lanes>(self, lanes: L) {
        let Self { built_in, workers, state, scratch, report } = self;
        let Scratch { slots, crowd, proxies, resting, pairs, contacts, solver, fast, changes, islands } = scratch;
        let cpu = (lanes, workers);
        report.clear();
        report.counters.saturations = core::mem::take(&mut state.saturations);

        state.settle(workers);
        let has_units = crowd.begin(cpu, state, slots, built_in.resolve, report);
        proxies.place(cpu, &state.bodies.awake);
        let mut touched = Vec::new();
        resting.fetch(workers, state, proxies, Some(&mut touched));
        if !touched.is_empty() {
            state.wake(touched);
            state.settle(workers);
            proxies.place(cpu, &state.bodies.awake);
            // What the woken bodies touch in turn wakes on the next tick.
            resting.fetch(workers, state, proxies, None);
        }
        slots.index(workers, &state.bodies.awake);
        events::end_departed(state, slots, report);

        workers.both(
            &mut || {
                pairs.find(cpu, state, proxies, &mut report.counters);
                contacts.gather(cpu, state, proxies, &pairs.list);
            },
            &mut || solver.joints.link(state, slots, &proxies.poses),
        );
        if !built_in.resolve {
            contacts.leave_unsolved();
        }
        fast.senses_only = !built_in.resolve;
        solver.solve(cpu, state, contacts, &mut report.counters);
        fast.sweep(cpu, state, proxies, &mut solver.bodies, contacts, &mut report.counters);
        contacts.finish(workers, state, slots, &solver.contacts, report);
        solver.bodies.advance(cpu, state, slots, report);
        contacts.rouse_creeping(state);
        solver.joints.finish(state, report);
        if has_units {
            crowd.finish(cpu, state, slots, &mut contacts.next, report);
        }

        changes.report(workers, (state, slots), &contacts.next, report);
        state.contacts.swap_awake(&mut contacts.next);
        if built_in.damage {
            damage::deal(state, slots);
        }
        state.tick = state.tick.wrapping_add(1);
        islands.sleep(workers, state, slots, report);
    }
}

/// Repeats the last index until the list fills whole batches.
fn pad<L: Lanes>(indices: &mut Vec<i32>) {
    if let Some(&last) = indices.last() {
        indices.resize(indices.len().next_multiple_of(L::WIDTH), last);
    }
}

/// Merges one sorted list into another, in place and from the back.
fn merge_into<T: Copy, K: Ord>(list: &mut Vec<T>, more: &[T], key: impl Fn(&T) -> K) {
    let mut unmoved = list.len();
    list.extend_from_slice(more);
    for (before, item) in more.iter().enumerate().rev() {
        let place = list[..unmoved].partition_point(|other| key(other) <= key(item));
        list.copy_within(place..unmoved, place + before + 1);
        unmoved = place;
        list[unmoved + before] = *item;
    }
}
