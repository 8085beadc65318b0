//! Setting joints up for the solver, and reading their impulses back.
//!
//! Every kind of joint is the same three rows: along a direction, across it, and turning. A lane's flags say which of
//! them hold, and what drives the free ones. So joints of any kinds share a batch.

use super::{
    Bodies, Groups, Link,
    colour::Colouring,
    ends::{Ends, Inertia, ONE},
    joint_passes::{aim, warm_start},
    joints::{Joints, Record, THREAD_SHARE},
    units::{force_limit, inverse_inertia, torque_limit},
};
use crate::{
    Joint,
    lanes::{Batch, Column, Fx, Lanes, Row, Workers},
    round,
    state::{body::is_within, model::Rim, rig::*},
    tuning::{MAX_IMPULSE, MAX_SIDE_IMPULSE, MAX_SPEED},
};

samestep_math::columns! {
    SLOTS: [1; 2],
    TARGETS: [1; 2],
    FLAGS: 0,
    /// In the first lane: every lane's flags together.
    NEEDS: 0,
    SHARE: 30,
    SPIN: [20; 2],
    FIRST_ANCHOR: [16; 2],
    SECOND_ANCHOR: [16; 2],
    /// Along and across; then the slide's motor, spring and limit; then the turn's.
    IMPULSES: [20; 8],
    // These follow the bodies from substep to substep.
    DIRECTION: [30; 2],
    ALONG_LEVERS: [30; 2],
    ALONG_RESPONSES: [20; 2],
    ACROSS_LEVERS: [30; 2],
    ACROSS_RESPONSES: [20; 2],
    /// Along and across. Where both hold, the first allows for the second.
    MASS: [30; 2],
    COUPLING: 25,
    ERROR: [16; 2],
    /// What moving the impulses to the new rows adds to the next substep: the impulse, then each rim's speed.
    SHIFT: [20; 4],
    /// Radians from the middle of the turn's limit.
    ANGLE: 24,
    // The softness and strength of what holds the anchors together.
    KEEP: 30,
    GAIN: 22,
    MAX_PULL: 20,
    AXIS: [30; 2],
    TURN_RESPONSES: [16; 2],
    // For the slide, then the turn.
    MOTOR_SPEED: [20; 2],
    MOTOR_LIMIT: [20; 2],
    SPRING_KEEP: [30; 2],
    SPRING_GAIN: [22; 2],
    SPRING_REST: [16; 2],
    LOW: [16; 2],
    HIGH: [16; 2],
}

/// The flag under which each impulse is in use.
const IMPULSE_FLAGS: [i32; 8] = [HOLDS_ALONG, HOLDS_ACROSS, MOTOR, SPRING, LIMIT, MOTOR << 4, SPRING << 4, LIMIT << 4];

/// Fills in the details that depend on the masses. A joint between bodies that cannot turn loses its turn's flags.
fn weigh([first, second, flags, _]: &mut Row, details: &mut Details, strengths: [i64; 2], bodies: &Bodies) {
    let (a, b) = (bodies.masses[*first as usize], bodies.masses[*second as usize]);
    if *flags & (MOTOR | PULLS) != 0 {
        let limit = force_limit(strengths[SLIDE], [a[2] as u32, b[2] as u32]);
        (details[MOTOR_AND_BOUNDS + SLIDE][1], details[HOLD][2]) = (limit, limit);
    }
    if *flags & TURNS == 0 {
        return;
    }
    let scales = [bodies.velocities[*first as usize][3] as u32, bodies.velocities[*second as usize][3] as u32];
    let inverse = |[.., mass, response]: Row, scale| inverse_inertia(mass as u32, Rim { scale, response });
    let own = inverse(a, scales[0]);
    let sum = own + inverse(b, scales[1]);
    let excess = (u128::BITS - sum.leading_zeros()).saturating_sub(32);
    let Some(share) = (((own >> excess) as u64) << 30).checked_div((sum >> excess) as u64) else {
        return *flags &= !TURNS;
    };
    details[AXIS_AND_RESPONSES][2] = -round::shift((share as i64) << scales[0], 18) as i32;
    details[AXIS_AND_RESPONSES][3] = round::shift((i64::from(ONE) - share as i64) << scales[1], 18) as i32;
    details[MOTOR_AND_BOUNDS + TURN][1] = torque_limit(strengths[TURN], sum);
}

/// Copies a row of each lane's record into columns.
#[inline(always)]
fn deal<L: Lanes>(batch: &mut Batch<L>, rows: &[Row], index: &[i32], columns: &[usize]) {
    for (&column, values) in columns.iter().zip(batch.lanes.gather(rows, index)) {
        batch.set(Column::<0>(column), Fx::new(batch.lanes, values));
    }
}

/// Columns that a lane's flags do not ask for hold anything, and the passes mask what comes of them.
#[inline(always)]
fn set_up<L: Lanes>(batch: &mut Batch<L>, items: &[i32], records: &[Row], details: &[Row]) {
    let (lanes, items) = (batch.lanes, Fx::<L, 0>::load(batch.lanes, items));
    let index = items.doubled(2).to_array();
    deal(batch, records, &index, &[SLOTS[0].0, SLOTS[1].0, FLAGS.0, ANGLE.0]);
    for column in SLOTS {
        batch.set(column, batch.get(column).reread().as_index());
    }
    deal(batch, &records[1..], &index, &[FIRST_ANCHOR[0].0, FIRST_ANCHOR[1].0, SECOND_ANCHOR[0].0, SECOND_ANCHOR[1].0]);
    let (flags, impulses) =
        (batch.get(FLAGS), [lanes.gather(&records[2..], &index), lanes.gather(&records[3..], &index)]);
    for k in 0..IMPULSES.len() {
        batch.set(IMPULSES[k], Fx::new(lanes, impulses[k / 4][k % 4]).only(flags.has(IMPULSE_FLAGS[k])));
    }
    for column in SHIFT {
        batch.set(column, Fx::splat(lanes, 0));
    }
    let needs = batch.slice(FLAGS).iter().fold(0, |all, flags| all | flags);
    batch.slice_mut(NEEDS)[0] = needs;
    if needs & DETAILED != 0 {
        let index = (items.doubled(2) + items.doubled(1)).to_array();
        for row in [SLIDE, TURN] {
            if needs & DRIVES << (4 * row) != 0 {
                deal(
                    batch,
                    &details[MOTOR_AND_BOUNDS + row..],
                    &index,
                    &[MOTOR_SPEED[row].0, MOTOR_LIMIT[row].0, LOW[row].0, HIGH[row].0],
                );
            }
            if needs & SPRING << (4 * row) != 0 {
                deal(
                    batch,
                    &details[SPRINGS + row..],
                    &index,
                    &[SPRING_KEEP[row].0, SPRING_GAIN[row].0, SPRING_REST[row].0],
                );
            }
        }
        deal(
            batch,
            &details[AXIS_AND_RESPONSES..],
            &index,
            &[AXIS[0].0, AXIS[1].0, TURN_RESPONSES[0].0, TURN_RESPONSES[1].0],
        );
        deal(batch, &details[HOLD..], &index, &[KEEP.0, GAIN.0, MAX_PULL.0]);
    }
    batch.set(KEEP, flags.has(PULLS).select(batch.get(KEEP), Fx::splat(lanes, RIGID[0])));
    batch.set(GAIN, flags.has(PULLS).select(batch.get(GAIN), Fx::splat(lanes, RIGID[1])));
}

/// Gives the linked joints their lanes.
pub fn arrange<L: Lanes>(colouring: &mut Colouring, links: &[Link], records: &mut [Record], awake: usize) {
    if links.is_empty() {
        return;
    }
    let spare = records.len() - 1;
    records[spare] = [[awake as i32, awake as i32, 0, 0], [0; 4], [0; 4], [0; 4]];
    colouring.arrange::<L>(links.iter().copied(), awake, (Groups::WHOLE, Workers::ONE), spare as i32);
}

impl Joints {
    /// Sets up the joints, and applies their last impulses.
    pub fn start<L: Lanes>(&mut self, cpu: (L, Workers), bodies: &mut Bodies) {
        let lists = (&mut self.records[..], &mut self.details[..]);
        cpu.1.share(lists.1.len(), THREAD_SHARE, lists, |part, (records, details)| {
            for &(item, strengths) in &self.strengths[part.among(&self.strengths, |own| own.0)] {
                let item = item - part.range.start;
                weigh(&mut records[item][0], &mut details[item], strengths, bodies);
            }
            0
        });
        self.table.resize::<L>(self.colouring.order.len() / L::WIDTH);
        self.colouring.colours(0).pass(
            cpu,
            self.table.batches(cpu.0),
            &mut bodies.velocities,
            #[inline(always)]
            |batch, velocities, place| {
                set_up(
                    batch,
                    &self.colouring.order[place.lane..],
                    self.records.as_flattened(),
                    self.details.as_flattened(),
                );
                let inertia = Inertia::gather(batch, SLOTS, &bodies.masses);
                inertia.set_targets(batch, place, SLOTS, TARGETS);
                batch.set(SHARE, inertia.share);
                batch.set(SPIN[0], inertia.spin[0]);
                batch.set(SPIN[1], inertia.spin[1]);
                let mut ends = Ends::gather_shared(batch, SLOTS, velocities);
                aim(batch, &self.poses, ends.scale);
                warm_start(batch, &mut ends);
                ends.scatter(batch, TARGETS, velocities, 3 * MAX_SPEED);
                false
            },
        );
    }

    /// Adds the substep's impulses to the loads of the joints that can break.
    pub fn note_loads<L: Lanes>(&mut self) {
        for (link, sums) in &mut self.loads {
            let place = self.colouring.places[*link] as usize;
            let impulses: [i32; 8] = self.table.values::<L, _, _>(IMPULSES[0], place);
            sums.iter_mut().zip(impulses).for_each(|(sum, impulse)| *sum += i64::from(impulse));
        }
    }

    /// Writes the impulses to the awake `joints`. Returns how many met the limit.
    pub fn store<L: Lanes>(&self, workers: Workers, joints: &mut [Joint]) -> u32 {
        workers.share(joints.len(), THREAD_SHARE, joints, |part, joints| {
            let (own, mut saturations) = (part.among(&self.links, |link| link.item as usize), 0);
            for (link, &place) in self.links[own.clone()].iter().zip(&self.colouring.places[own]) {
                let impulses @ [along, across, drives @ ..]: [i32; 8] =
                    self.table.values::<L, _, _>(IMPULSES[0], place as usize);
                joints[link.item as usize - part.range.start].impulses = impulses;
                let within = |most: i32| move |all: bool, impulse: i32| all & is_within(impulse, most);
                let fit = [along, across].into_iter().fold(true, within(MAX_IMPULSE));
                saturations += u32::from(!drives.into_iter().fold(fit, within(MAX_SIDE_IMPULSE)));
            }
            saturations
        })
    }
}
