//! The arcade response: units that push out and slide, at a fraction of a rigid body's cost.
//!
//! This stage finds and solves the contacts of [units](crate::state::unit::Unit) with each other and with walls. The
//! rigid stages run in its middle, on a shorter list of bodies: all that are no units, and the units *lent* to them for
//! being near one of those, a sleeper, a sensor or a one-way platform. A lent unit takes the crowd's pressure along as
//! a force, so the two solvers agree on what it carries.

mod chains;
mod constraints;
mod coverage;
mod discs;
mod hulls;
mod lending;
mod neighbours;
mod output;
mod passes;
mod plans;
mod relax;
mod schedule;
mod transfer;
mod units;
mod wall_pairs;
mod walls;

use super::{events, merge_into, slots::Slots};
use crate::{
    Body, Settings,
    lanes::{Lanes, Workers},
    report::Report,
    state::{State, contact::Contact},
};
use alloc::vec::Vec;
use relax::Pass;

#[derive(Default)]
pub struct Crowd {
    /// Over all the awake bodies during the rigid stages, and over their share at other times.
    slots: Slots,
    units: units::Units,
    walls: walls::Walls,
    neighbours: neighbours::Neighbours,
    passes: passes::Passes,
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
        let (awake, is_unit) = (&state.bodies.awake, |body: &Body| body.model.unit().role() != 0);
        if cpu.1.share(awake.len(), units::SHARE, (), |part, ()| awake[part.range].iter().any(is_unit).into()) == 0 {
            return false;
        }
        core::mem::swap(slots, &mut self.slots);
        let Self { slots, units, walls, neighbours, passes, lending, .. } = self;
        self.resolves = resolves;
        units.muster(cpu, state, slots);
        events::end_departed(state, slots, report);

        walls.finder.find(cpu, state, slots, units);
        neighbours.find(cpu, units);
        units.start(cpu);
        neighbours.sift(state, slots, units);
        neighbours.collide(cpu, state, slots, units);
        passes.start(cpu.1, units, neighbours.count().max(walls.count()) as usize);
        let mut arrange = || {
            if resolves {
                neighbours.schedule.arrange(cpu.1, &neighbours.contacts, units.fixed());
            }
        };
        cpu.1.both(&mut arrange, &mut || {
            walls.link(cpu.0, state, slots, units);
            if resolves {
                walls.schedule.arrange(cpu.1, &walls.contacts, units.fixed());
            }
            lending.choose(&state.bodies.awake, units);
        });
        if resolves {
            passes.run(cpu, (&mut neighbours.contacts, &neighbours.schedule), units, (Pass::WarmStart, 0));
            passes.run(cpu, (&mut walls.contacts, &walls.schedule), units, (Pass::WarmStart, 0));
        } else {
            neighbours.contacts.ends.iter_mut().chain(&mut walls.contacts.ends).for_each(|ends| ends[2] = 0);
        }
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
        let Self { slots: all, units, walls, neighbours, passes, lending, output, resolves } = self;
        lending.take_back(state, all, (units, passes), report);
        let last = state.settings.arcade_iterations.clamp(1, Settings::MAX_ARCADE_ITERATIONS);
        for number in 1..=if *resolves { last } else { 0 } {
            let plain = if number == 1 { Pass::First } else { Pass::Exact };
            let pass = if number > 1 && number < last { Pass::Overshoot } else { plain };
            let between = passes.run(cpu, (&mut neighbours.contacts, &neighbours.schedule), units, (pass, number));
            // Walls have the last word.
            if !(passes.run(cpu, (&mut walls.contacts, &walls.schedule), units, (plain, number)) || between) {
                break;
            }
        }
        units.settle(cpu, passes.stirred());
        if *resolves {
            walls.guard(units);
        }
        output.list(cpu, (state, all, units), [&neighbours.contacts, &walls.contacts], next, report);
        units.advance(cpu, state, all, report);
        report.counters.pairs = report.counters.pairs.saturating_add(neighbours.count() + walls.count());
        report.counters.crowded = report.counters.crowded.max(neighbours.crowded);
        lending.add_woken(cpu.1, state, all, report);
        core::mem::swap(slots, all);
    }
}
