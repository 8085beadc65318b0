//! The arcade response: units that push out and slide, at a fraction of a rigid body's cost.
//!
//! This stage finds and solves the contacts of [units](crate::state::unit::Unit) with each other and with walls. The
//! rigid stages run in its middle, on a shorter list of bodies: all that are no units, and the units *lent* to them for
//! being near one of those, a sleeper, a sensor or a one-way platform. A lent unit takes the crowd's pressure along as
//! a force, so the two solvers agree on what it carries.

mod constraints;
mod coverage;
mod hulls;
mod lending;
mod neighbours;
mod output;
mod plans;
mod relax;
mod units;
mod walls;

use super::{events, merge_into, slots::Slots};
use crate::{
    Settings,
    lanes::{Lanes, Workers},
    report::Report,
    state::{State, contact::Contact},
};
use alloc::vec::Vec;

#[derive(Default)]
pub struct Crowd {
    /// Over all the awake bodies during the rigid stages, and over their share at other times.
    slots: Slots,
    units: units::Units,
    walls: walls::Walls,
    neighbours: neighbours::Neighbours,
    lending: lending::Lending,
    output: output::Output,
    resolves: bool,
}

impl Crowd {
    /// Finds the units' contacts, and leaves only the rigid stages' bodies awake. With no units, it returns `false`.
    pub fn begin<L: Lanes>(
        &mut self,
        cpu: (L, Workers),
        state: &mut State,
        slots: &mut Slots,
        resolves: bool,
        report: &mut Report,
    ) -> bool {
        if !state.bodies.awake.iter().any(|body| body.model.unit.is_some()) {
            return false;
        }
        core::mem::swap(slots, &mut self.slots);
        let Self { slots, units, walls, neighbours, lending, .. } = self;
        self.resolves = resolves;
        slots.index(cpu.1, &state.bodies.awake);
        events::end_departed(state, slots, report);

        units.muster(cpu, state, slots);
        cpu.1.both(&mut || neighbours.find(cpu, units), &mut || walls.find(state, slots, units));
        walls.recast(units);
        neighbours.sift(state, slots, units);
        // The boxes have served, so the contacts borrow their memory.
        neighbours.contacts.rows = core::mem::take(&mut units.boxes);
        cpu.1.both(
            &mut || {
                neighbours.collide(cpu, state, slots, units);
                neighbours.contacts.arrange::<L>(resolves);
            },
            &mut || {
                walls.collide(cpu.0, state, slots, units);
                walls.contacts.arrange::<L>(resolves);
            },
        );
        neighbours.contacts.start(cpu, units);
        walls.contacts.start(cpu, units);
        lending.lend(state, units);
        true
    }

    /// Takes back the bodies, moves the units, and merges their contacts into `next`. `slots` then covers all bodies.
    pub fn finish<L: Lanes>(
        &mut self,
        cpu: (L, Workers),
        state: &mut State,
        slots: &mut Slots,
        next: &mut Vec<Contact>,
        report: &mut Report,
    ) {
        let Self { slots: all, units, walls, neighbours, lending, output, resolves } = self;
        lending.take_back(state, all, units, report);
        let passes = state.settings.arcade_iterations.clamp(1, Settings::MAX_ARCADE_ITERATIONS);
        for pass in 0..if *resolves { passes } else { 0 } {
            // The first pass settles lone pairs exactly, and the last leaves no overshoot. Walls have the last word.
            let between = neighbours.contacts.relax(cpu, &mut units.speeds, pass > 0 && pass + 1 < passes);
            if !(walls.contacts.relax(cpu, &mut units.speeds, false) || between) {
                break;
            }
        }
        units.settle(cpu);
        if *resolves {
            walls.guard(units);
        }
        output.list::<L>(cpu.1, (state, all, units), [&neighbours.contacts, &walls.contacts], next, report);
        units.boxes = core::mem::take(&mut neighbours.contacts.rows);
        units.advance(cpu.1, state, all, report);
        report.counters.pairs = report.counters.pairs.saturating_add(neighbours.count() + walls.count());
        report.counters.crowded = report.counters.crowded.max(neighbours.crowded);
        lending.add_woken(cpu.1, state, all, report);
        core::mem::swap(slots, all);
    }
}
