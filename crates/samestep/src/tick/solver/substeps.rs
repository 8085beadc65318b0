//! Taking runs of [groups](super::Groups) through the substeps. Threads take whole groups, or share the only one.

use super::{
    Bodies, ContactRows, Groups, Link, Rolling,
    colour::Colouring,
    contact_rows::{COLUMNS, GroupRows},
    joints::Joints,
};
use crate::{
    geom::sort::list_marked,
    lanes::{Lanes, Row, Split, Table, Workers},
    tick::{contacts::Contacts, manifolds::Record},
    tuning::SUBSTEPS,
};
use alloc::vec::Vec;
use core::{iter::once, mem::take, ops::Range};

#[derive(Default)]
pub struct Substeps {
    /// The slots of the kinematic bodies, which any group may read.
    unpushed: Vec<u32>,
    threads: Vec<Thread>,
}

#[derive(Default)]
struct Thread {
    /// With several threads: the rows of its own groups, and of what cannot be pushed.
    bodies: Bodies,
    table: Table<COLUMNS>,
    rolling: Vec<Rolling>,
    saturations: u32,
}

/// What all threads read.
struct Plan<'a> {
    groups: &'a Groups,
    colouring: &'a Colouring,
    links: &'a [Link],
    records: &'a [Record],
    /// By group.
    rolling: &'a [Rolling],
    /// The group that has the joints.
    jointed: usize,
    /// Where the last group's slots end.
    rows: usize,
}

impl Plan<'_> {
    /// The slots and the places in the colouring's order that come before a group.
    fn before(&self, group: usize) -> [usize; 2] {
        if group == self.groups.len() {
            return [self.rows, self.colouring.order.len()];
        }
        [self.groups.slots(group, self.rows).start, self.colouring.colours(group).lanes().start]
    }

    fn work_before(&self, group: usize) -> usize {
        self.before(group).iter().sum()
    }
}

/// Some groups, with all that they write.
struct Run<'a> {
    plan: &'a Plan<'a>,
    groups: Range<usize>,
    joints: Option<&'a mut Joints>,
    /// Their parts of [`ContactRows::results`] and [`ContactRows::closing`].
    results: (&'a mut [Row], &'a mut [i32]),
    /// Their parts of [`Bodies::velocities`] and [`Bodies::sums`], if they are solved in a copy.
    motion: (&'a mut [Row], &'a mut [Row]),
}

impl Split for Run<'_> {
    fn split(self, at: usize) -> (Self, Self) {
        let Self { plan, groups, joints, results, motion } = self;
        let is_early = |&group: &usize| {
            plan.work_before(group) + plan.work_before(group + 1) < 2 * (plan.work_before(groups.start) + at)
        };
        let middle = groups.start + groups.clone().take_while(is_early).count();
        let ([slots, places], [first_slot, first_place]) = (plan.before(middle), plan.before(groups.start));
        let (results, motion) = (results.split(places - first_place), motion.split(slots - first_slot));
        let joints = if plan.jointed < middle { (joints, None) } else { (None, joints) };
        (
            Self { plan, groups: groups.start..middle, joints: joints.0, results: results.0, motion: motion.0 },
            Self { plan, groups: middle..groups.end, joints: joints.1, results: results.1, motion: motion.1 },
        )
    }
}

impl Run<'_> {
    /// Solves the next of the groups. Returns how many contacts met the limit of impulse.
    fn solve<L: Lanes>(
        &mut self,
        cpu: (L, Workers),
        group: usize,
        bodies: &mut Bodies,
        (table, rolling): (&mut Table<COLUMNS>, &mut Vec<Rolling>),
    ) -> u32 {
        let Plan { groups, colouring, links, records, .. } = *self.plan;
        let (slots, mut joints) =
            (groups.slots(group, self.plan.rows), self.joints.take_if(|_| group == self.plan.jointed));
        let mut contacts = GroupRows { table, colours: colouring.colours(group), bounces: false };
        rolling.clear();
        let before = |group| self.plan.rolling.partition_point(|rolling| groups.of(&links[rolling.link]) < group);
        rolling.extend(&self.plan.rolling[before(group)..before(group + 1)]);
        for substep in 0..SUBSTEPS {
            let first = substep == 0;
            bodies.accelerate(cpu, slots.clone());
            if first {
                joints.iter_mut().for_each(|joints| joints.start(cpu, bodies));
                let reaches = joints.as_ref().map_or(&[][..], |joints| &joints.reaches);
                contacts.start(cpu, &colouring.order, (records, reaches), bodies);
                bodies.clamp(cpu, slots.clone());
            }
            joints.iter_mut().for_each(|joints| joints.solve_softly(cpu, bodies));
            contacts.solve_softly(cpu, bodies, first);
            bodies.integrate(cpu, slots.clone());
            joints.iter_mut().for_each(|joints| joints.relax(cpu, bodies));
            contacts.relax(cpu, bodies, first);
            for rolling in &mut *rolling {
                rolling.solve(contacts.load_of::<L>(colouring.places[rolling.link]), bodies);
            }
        }
        let own;
        (own, self.results) = take(&mut self.results).split(contacts.colours.lanes().len());
        contacts.store(cpu, own.0, own.1)
    }
}

impl Substeps {
    /// Returns how many contacts met the limit of impulse.
    pub fn run<L: Lanes>(
        &mut self,
        (lanes, workers): (L, Workers),
        (groups, touching): (&Groups, &Contacts),
        joints: &mut Joints,
        ContactRows { colouring, results, closing }: &mut ContactRows,
        bodies: &mut Bodies,
    ) -> u32 {
        let Contacts { links, records, rolling, .. } = touching;
        let jointed = joints.moving.first().map_or(0, |&slot| groups.of_slot(slot as usize));
        let plan = &Plan { groups, colouring, links, records, rolling, jointed, rows: bodies.moving_rows() };
        let joints = Some(joints).filter(|joints| !joints.links.is_empty());
        let mut run =
            Run { plan, groups: 0..groups.len(), joints, results: (results, closing), motion: (&mut [], &mut []) };
        if groups.len() == 1 || workers.count() == 1 {
            self.threads.resize_with(self.threads.len().max(1), Thread::default);
            let Thread { table, rolling, .. } = &mut self.threads[0];
            return (0..groups.len()).map(|group| run.solve((lanes, workers), group, bodies, (table, rolling))).sum();
        }

        list_marked(&mut self.unpushed, bodies.awake(), |run| bodies.masses[run].iter().map(|row| row[2] == 0));
        let (mut velocities, mut sums) = (take(&mut bodies.velocities), take(&mut bodies.sums));
        let run = Run { motion: (&mut velocities, &mut sums), ..run };
        let threads =
            workers.share_with(&mut self.threads, [plan.work_before(groups.len()), 1], run, |_, mut run, thread| {
                let Thread { bodies: own, table, rolling, saturations } = thread;
                let kinematic = self.unpushed.chunk_by(|a, b| a + 1 == *b);
                let kinematic = kinematic.map(|slots| slots[0] as usize..slots[0] as usize + slots.len());
                own.copy_start(bodies, kinematic.chain(once(bodies.awake()..bodies.masses.len())));
                *saturations = 0;
                for group in run.groups.clone() {
                    let (slots, motion) = (groups.slots(group, plan.rows), take(&mut run.motion));
                    own.copy_start(bodies, once(slots.clone()));
                    *saturations += run.solve((lanes, Workers::ONE), group, own, (table, rolling));
                    let done;
                    (done, run.motion) = motion.split(slots.len());
                    done.0.copy_from_slice(&own.velocities[slots.clone()]);
                    done.1.copy_from_slice(&own.sums[slots]);
                }
            });
        let saturations = threads.map(|(_, thread)| thread.saturations).sum();
        (bodies.velocities, bodies.sums) = (velocities, sums);
        saturations
    }
}
