//! The constraint solver: Catto's soft step, in four substeps, across lanes.
//!
//! Each substep integrates velocities, solves softly with a bias towards zero error, integrates positions, then solves
//! again rigidly without the bias, which takes the added energy back out and applies friction. Only the first substep
//! applies last tick's impulses one by one; the others repeat each body's total from the substep before.

mod advance;
mod bodies;
mod colour;
mod contact_passes;
mod contact_rows;
mod ends;
mod groups;
mod joint_passes;
mod joint_rows;
mod joints;
mod rolling;
mod units;

use super::contacts::Contacts;
use crate::{
    Counters,
    lanes::{Lanes, Workers},
    state::State,
    tuning::SUBSTEPS,
};
pub use advance::changed;
pub use bodies::{Bodies, free_velocity, is_far_from_limit, saturated, spin_for_turn, steady_sweep};
pub use colour::{Colouring, Link, Place, sinks};
pub use contact_rows::ContactRows;
pub use ends::share_of_first;
pub use groups::Groups;
pub use rolling::Rolling;
pub use units::{impulse_between, joint_reaction, real_impulse, separation_of_anchors};

#[derive(Default)]
pub struct Solver {
    pub bodies: Bodies,
    pub joints: joints::Joints,
    pub contacts: ContactRows,
    groups: Groups,
}

impl Solver {
    /// The joints must have been linked. Leaves each body's travel in `bodies`, each contact's impulses in `contacts` and each
    /// joint's in the joint.
    pub fn solve<L: Lanes>(
        &mut self,
        cpu: (L, Workers),
        state: &mut State,
        touching: &mut Contacts,
        counters: &mut Counters,
    ) {
        let Self { bodies, joints, contacts, groups } = self;
        let (awake, mut jointed) = (state.bodies.awake.len(), 0);
        cpu.1.both(
            &mut || {
                // Threads split each colour, and a group's are too short for that.
                jointed = groups.find(if cpu.1.count() == 1 { awake } else { 0 }, &touching.links, &joints.moving);
                contacts.arrange::<L>(&touching.links, &mut touching.records, awake, (groups, cpu.1));
            },
            &mut || bodies.load(cpu, state, &joints.reaches, &joints.anchors, counters),
        );
        touching.rolling.iter_mut().for_each(|rolling| rolling.prepare(&state.bodies.awake, bodies));

        for group in 0..groups.len() {
            let (slots, mut joints) = (groups.slots(group, bodies.moving_rows()), Some(&mut *joints));
            joints = joints.filter(|joints| group == jointed && !joints.links.is_empty());
            for substep in 0..SUBSTEPS {
                let first = substep == 0;
                bodies.accelerate(cpu, slots.clone());
                if first {
                    joints.iter_mut().for_each(|joints| joints.start(cpu, bodies, counters));
                    contacts.start(
                        cpu,
                        group,
                        (&touching.records, joints.as_ref().map_or(&[], |joints| &joints.reaches)),
                        bodies,
                    );
                    bodies.clamp(cpu, slots.clone());
                }
                joints.iter_mut().for_each(|joints| joints.solve_softly(cpu, bodies));
                contacts.solve_softly(cpu, bodies, first);
                bodies.integrate(cpu, slots.clone());
                joints.iter_mut().for_each(|joints| joints.relax(cpu, bodies));
                contacts.relax(cpu, bodies, first);
                for rolling in
                    touching.rolling.iter_mut().filter(|rolling| groups.of(&touching.links[rolling.link]) == group)
                {
                    rolling.solve(contacts.load_of::<L>(rolling.link), bodies);
                }
            }
            counters.saturations = counters.saturations.saturating_add(contacts.store(cpu));
            joints.iter_mut().for_each(|joints| joints.store(cpu.0, state, counters));
        }
        bodies.measure(cpu);
    }
}
