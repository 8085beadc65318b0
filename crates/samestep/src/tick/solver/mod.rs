//! The constraint solver: Catto's soft step, in four substeps, across lanes.
//!
//! Each substep integrates velocities, solves softly with a bias towards zero error, integrates positions, then solves
//! again rigidly without the bias, which takes the added energy back out and applies friction. Only the first substep
//! applies last tick's impulses one by one; the others repeat each body's total from the substep before.

mod bodies;
mod colour;
mod contact_passes;
mod contact_rows;
mod ends;
mod joint_passes;
mod joint_rows;
mod joints;
mod rolling;
mod units;

use super::{contacts::Contacts, manifolds::Manifolds, proxies::Proxies, slots::Slots};
use crate::{Counters, lanes::Lanes, state::State, tuning::SUBSTEPS};
pub use bodies::{Bodies, spin_for_turn, steady_sweep};
pub use colour::Link;
pub use rolling::Rolling;
pub use units::{joint_reaction, real_impulse, separation_of_anchors};

#[derive(Default)]
pub struct Solver {
    pub bodies: Bodies,
    pub joints: joints::Joints,
    contacts: contact_rows::ContactRows,
}

impl Solver {
    /// Leaves each body's travel in `bodies`, each contact's impulses in its record and each joint's in the joint.
    #[expect(clippy::too_many_arguments, reason = "a stage names each of its inputs")]
    pub fn solve<L: Lanes>(
        &mut self,
        lanes: L,
        state: &mut State,
        slots: &Slots,
        proxies: &Proxies,
        touching: &mut Contacts,
        manifolds: &mut Manifolds,
        counters: &mut Counters,
    ) {
        let Self { bodies, joints, contacts } = self;
        joints.link(state, slots, &proxies.poses);
        bodies.load(lanes, state, &joints.reaches, &joints.anchors, counters);
        joints.prepare(lanes, bodies, counters);
        contacts.prepare(lanes, &touching.links, manifolds, bodies);
        touching.rolling.iter_mut().for_each(|rolling| rolling.prepare(&state.bodies.awake, bodies));

        for substep in 0..SUBSTEPS {
            let first = substep == 0;
            bodies.accelerate(lanes);
            if first {
                joints.warm_start(lanes, bodies);
                contacts.warm_start(lanes, bodies);
            }
            joints.solve_softly(lanes, bodies);
            contacts.solve_softly(lanes, bodies, first);
            bodies.integrate(lanes);
            joints.relax(lanes, bodies);
            joints.note_loads(lanes);
            contacts.relax(lanes, bodies, first);
            for rolling in &mut touching.rolling {
                rolling.solve(contacts.load_of(lanes, rolling.link), bodies);
            }
        }

        contacts.store(lanes, manifolds);
        joints.store(lanes, state, counters);
        bodies.measure(lanes);
    }
}
