//! Handing the rigid stages their share of the awake bodies, and taking it back.

use super::{
    merge_into,
    passes::Passes,
    units::{BLOCK, Units},
};
use crate::{
    Body, BodyId,
    lanes::Workers,
    report::Report,
    state::{State, unit::role},
    tick::slots::Slots,
};
use alloc::vec::Vec;

#[derive(Default)]
pub struct Lending {
    /// The list that is not in the state: all awake bodies during the rigid stages, and afterwards those they woke.
    aside: Vec<Body>,
    /// Of the bodies that the rigid stages get.
    slots: Vec<usize>,
    /// The bodies that the rigid stages moved, lent units apart.
    moved: Vec<BodyId>,
}

impl Lending {
    /// Copies the bodies for the rigid stages.
    pub fn choose(&mut self, awake: &[Body], units: &Units) {
        let stays = |role: u8| role & (role::UNIT | role::LENT) == role::UNIT;
        let blocks = (0..).step_by(BLOCK / 8).zip(units.roles.chunks(BLOCK / 8));
        let mixed = blocks.filter(|(_, roles)| !roles.iter().fold(true, |all, &role| all & stays(role)));
        let chosen = mixed.flat_map(|(first, roles)| (first..).zip(roles)).filter(|unit| !stays(*unit.1));
        self.slots.clear();
        self.slots.extend(chosen.map(|(slot, _)| slot));
        self.aside.clear();
        self.aside.extend(self.slots.iter().map(|&slot| awake[slot].clone()));
    }

    /// Leaves only those awake, with the crowd's pressure on them.
    pub fn lend(&mut self, state: &mut State, units: &Units) {
        for (body, &slot) in self.aside.iter_mut().zip(&self.slots).filter(|(_, slot)| units.roles[**slot] != 0) {
            // From a Q20 speed a tick to a Q24 acceleration.
            let ([x, y, turn], pressure) = (body.motion.push, units.pressure(slot).map(|k| i64::from(k) << 10));
            body.motion.push = [x.saturating_add(pressure[0]), y.saturating_add(pressure[1]), turn];
        }
        state.bodies.swap_awake(&mut self.aside);
    }

    pub fn take_back(
        &mut self,
        state: &mut State,
        slots: &Slots,
        (units, passes): (&mut Units, &mut Passes),
        report: &mut Report,
    ) {
        state.bodies.swap_awake(&mut self.aside);
        self.aside.retain(|body| {
            let Some(slot) = slots.get(body.id()) else { return true };
            match units.roles[slot] {
                0 => state.bodies.awake[slot].clone_from(body),
                _ => {
                    units.replan(slot, body);
                    passes.stir(slot);
                }
            }
            false
        });
        self.moved.clear();
        self.moved.extend(report.moved.drain(..).filter(|&id| slots.get(id).is_none_or(|slot| units.roles[slot] == 0)));
    }

    /// Completes the awake list, which may change slots.
    pub fn add_woken(&mut self, workers: Workers, state: &mut State, slots: &mut Slots, report: &mut Report) {
        merge_into(&mut report.moved, &self.moved, |&id| id);
        if !self.aside.is_empty() {
            slots.add(workers, self.aside.iter().map(Body::id));
            self.aside.drain(..).for_each(|body| state.bodies.insert(body, true));
            state.bodies.settle(workers);
        }
        report.counters.awake = state.bodies.awake.len() as u32;
    }
}
