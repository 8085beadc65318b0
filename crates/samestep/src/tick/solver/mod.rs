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
mod palette;
mod rolling;
mod substeps;
mod units;

use super::contacts::Contacts;
use crate::{
    Counters,
    lanes::{Lanes, Workers},
    state::State,
};
pub use advance::changed;
pub use bodies::{Bodies, free_velocity, saturated, spin_for_turn, steady_sweep};
pub use colour::{Link, Place, sinks};
pub use contact_rows::ContactRows;
pub use ends::share_of_first;
pub use groups::Groups;
pub use palette::{Palette, SHARED_COLOURS};
pub use rolling::Rolling;
pub use units::{impulse_between, joint_reaction, real_impulse, separation_of_anchors};

#[derive(Default)]
pub struct Solver {
    pub bodies: Bodies,
    pub joints: joints::Joints,
    pub contacts: ContactRows,
    groups: Groups,
    substeps: substeps::Substeps,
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
        let Self { bodies, joints, contacts, groups, substeps } = self;
        let (awake, joints::Joints { colouring, links, records, moving, reaches, anchors, .. }) =
            (state.bodies.awake.len(), &mut *joints);
        cpu.1.both(
            &mut || {
                groups.find(awake, cpu.1, &touching.links, moving);
                contacts.arrange::<L>(&touching.links, &mut touching.records, awake, (groups, cpu.1));
                joint_rows::arrange::<L>(colouring, links, records, awake);
            },
            &mut || bodies.load(cpu, state, reaches, anchors, counters),
        );
        touching.rolling.sort_unstable_by_key(|rolling| (groups.of(&touching.links[rolling.link]), rolling.link));
        touching.rolling.iter_mut().for_each(|rolling| rolling.prepare(&state.bodies.awake, bodies));

        let mut saturations = substeps.run(cpu, (groups, touching), joints, contacts, bodies);
        if !joints.links.is_empty() {
            saturations += joints.store::<L>(cpu.1, &mut state.joints.awake);
        }
        (counters.joints, counters.saturations) =
            (joints.links.len() as u32, counters.saturations.saturating_add(saturations));
        bodies.measure(cpu);
    }
}
