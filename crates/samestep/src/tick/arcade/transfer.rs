//! Between the bodies and the units' rows, a block at a time. Only the unusual ones are looked at one by one.

use super::{plans, units::BLOCK};
use crate::{
    Body, BodyId, LinearVelocity, Position,
    lanes::{Fx, Lanes, Row, prefetch, whole_batch},
    round,
    state::{
        body::{Course, Motion, is_within},
        unit::role,
    },
    tick::solver::{free_velocity, saturated},
    tuning::{STILL_TICKS, STILL_TRAVEL},
};
use alloc::vec::Vec;

/// The processor stops reading ahead at the end of each page, so bodies are asked for this many in advance.
const AHEAD: usize = 24;

const TRAVEL: i32 = STILL_TRAVEL as i32;

/// A block's part of each of the [units'](super::units::Units) lists. The rows go on to the end of the batch.
pub struct Block<'a> {
    pub roles: &'a mut [u8],
    pub discs: &'a mut [Row],
    pub plans: &'a mut [Row],
    pub boxes: &'a mut [Row],
}

/// Asks for the cache lines of a batch of bodies, if there are any.
#[inline(always)]
fn prefetch_batch<L: Lanes>(first: *const Body) {
    for offset in (0..L::WIDTH * size_of::<Body>()).step_by(64) {
        prefetch(first.wrapping_byte_add(offset));
    }
}

/// The plan holds the velocity, whether the course is steady and the id; the box, the force.
#[inline(never)]
fn copy(bodies: &[Body], discs: &mut [Row], plans: &mut [Row], boxes: &mut [Row]) {
    for (body, (disc, (plan, force))) in bodies.iter().zip(discs.iter_mut().zip(plans.iter_mut().zip(boxes))) {
        let (motion, [mass, thickness_and_role]) = (&body.motion, body.model.unit().raw());
        let ([x, y], [vx, vy], [fx, fy, _]) = (motion.centre.raw(), motion.velocity.raw(), motion.push);
        *disc = [x, y, mass, thickness_and_role];
        *plan = [vx, vy, motion.course as i32, body.id().0 as i32];
        *force = [fx as i32, (fx >> 32) as i32, fy as i32, (fy >> 32) as i32];
    }
}

/// Sets the velocity after free motion of the bodies whose bits are set. Returns how many met the limit.
#[inline(never)]
fn read_unusual(bodies: &[Body], mut bits: u32, gravity: [i32; 2], discs: &mut [Row], plans: &mut [Row]) -> u32 {
    let mut saturations = 0;
    while bits != 0 {
        let lane = bits.trailing_zeros() as usize;
        let (disc, plan) = (&mut discs[lane], &mut plans[lane]);
        // The first lane past the bodies stands for what cannot move, so it must not fall.
        if let Some(body) = bodies.get(lane)
            && body.model.unit().role() != 0
            && body.motion.course == Course::Steady
        {
            let [x, y, _] = free_velocity(body, gravity);
            let (after, clamped) = saturated([x, y, 0]);
            (plan[0], plan[1], saturations) = (after[0], after[1], saturations + u32::from(clamped));
        } else {
            (*disc, *plan) = ([0; 4], [0; 4]);
        }
        bits &= bits - 1;
    }
    saturations
}

/// Fills in a block as if all were discs. Returns how many speeds met the limit, and whether any of the `ids` changed.
pub fn read<L: Lanes>(lanes: L, bodies: &[Body], gravity: [i32; 2], block: Block, ids: &mut [u32]) -> (u32, bool) {
    let Block { roles, discs, plans, boxes } = block;
    copy(bodies, discs, plans, boxes);
    let (mut all_roles, mut all_ids) = ([0; BLOCK], [0; BLOCK]);
    let fall = gravity.map(|pull| round::shift(pull.into(), 6) as i32);
    let rows =
        discs.chunks_exact_mut(L::WIDTH).zip(plans.chunks_exact_mut(L::WIDTH).zip(boxes.chunks_exact_mut(L::WIDTH)));
    let outputs = all_roles.chunks_exact_mut(L::WIDTH).zip(all_ids.chunks_exact_mut(L::WIDTH));
    let saturations = lanes.enter(
        #[inline(always)]
        move || {
            let mut saturations = 0;
            for (bodies, ((discs, (plans, boxes)), (roles, ids))) in bodies.chunks(L::WIDTH).zip(rows.zip(outputs)) {
                prefetch_batch::<L>(bodies.as_ptr().wrapping_add(BLOCK));
                let ([vx, vy, course, id], [a, b, c, d]) = (lanes.read_rows(plans), lanes.read_rows(boxes));
                let (mut disc, before) = (lanes.read_rows(discs), [Fx::<L, 0>::new(lanes, vx), Fx::new(lanes, vy)]);
                let (role, half) = (Fx::<L, 0>::new(lanes, disc[3]), before[0].of(1 << 30));
                let disturbed = Fx::<L, 0>::new(lanes, lanes.or(lanes.or(lanes.or(a, b), lanes.or(c, d)), course));
                // Within 64 m/s, no tick's fall reaches the limit.
                let unusual = disturbed.has(!0)
                    | ((before[0] + half) | (before[1] + half)).below(0)
                    | !(role & role.of((role::UNIT | role::OWN_FALL).into())).eq(role.of(role::UNIT.into()));
                let mut plan = [(before[0] + half.of(fall[0])).raw, (before[1] + half.of(fall[1])).raw, vx, vy];
                if unusual.any() {
                    lanes.write_rows(plan, plans);
                    saturations += read_unusual(bodies, unusual.bits(), gravity, discs, plans);
                    (disc, plan) = (lanes.read_rows(discs), lanes.read_rows(plans));
                }
                let (plan, bounds) = plans::make(lanes, disc, plan);
                lanes.write_rows(plan, plans);
                lanes.write_rows(bounds, boxes);
                Fx::new(lanes, disc[3]).store_bytes(roles);
                lanes.store(id, ids);
            }
            saturations
        },
    );
    roles.copy_from_slice(&all_roles[..bodies.len()]);
    let each = ids.iter_mut().zip(&all_ids[..bodies.len()]);
    (saturations, each.fold(0, |changed, (id, &new)| changed | (core::mem::replace(id, new as u32) ^ new as u32)) != 0)
}

/// Returns whether it met the edge of the world.
#[inline(always)]
fn move_unit(motion: &mut Motion, role: u8, [vx, vy, x, y]: Row) -> bool {
    let is_still =
        is_within(x, TRAVEL) && is_within(y, TRAVEL) && is_within(vx, TRAVEL << 14) && is_within(vy, TRAVEL << 14);
    motion.still = if is_still && role & role::CAN_SLEEP != 0 { (motion.still + 1).min(STILL_TICKS) } else { 0 };
    (motion.velocity, motion.push) = (LinearVelocity::from_raw([vx, vy]), [0; 3]);
    motion.travel([x, y])
}

/// Marks the units that are not still, and end the tick inside the world.
fn mark_usual<L: Lanes>(lanes: L, (roles, discs, plans): (&[u8], &[Row], &[Row]), usual: &mut [u8]) {
    let rows = discs.chunks_exact(L::WIDTH).zip(plans.chunks_exact(L::WIDTH));
    lanes.enter(
        #[inline(always)]
        move || {
            for (roles, ((discs, plans), usual)) in
                roles.chunks(L::WIDTH).zip(rows.zip(usual.chunks_exact_mut(L::WIDTH)))
            {
                let role = Fx::load_bytes(lanes, whole_batch::<L, _>(roles, 0, &mut None));
                let ([x, y, ..], [.., dx, dy]) = (lanes.read_rows(discs), lanes.read_rows(plans));
                let (dx, dy) = (Fx::<L, 16>::new(lanes, dx), Fx::new(lanes, dy));
                let inside = (Fx::new(lanes, x) + dx).abs().max((Fx::new(lanes, y) + dy).abs()).below(1 << 30);
                role.only(inside & dx.abs().max(dy.abs()).above(TRAVEL - 1)).store_bytes(usual);
            }
        },
    );
}

/// Moves a block's units as planned, and lists those that went anywhere. Returns how many met the edge of the world.
pub fn write<L: Lanes>(
    lanes: L,
    bodies: &mut [Body],
    lists: (&[u8], &[Row], &[Row]),
    (ids, moved): (&[u32], &mut Vec<BodyId>),
) -> u32 {
    let (mut usual, (roles, _, plans), mut at_edge) = ([0; BLOCK], lists, 0);
    mark_usual(lanes, lists, &mut usual);
    let (first, mut stood) = (moved.len(), 0);
    moved.extend(ids.iter().map(|&id| BodyId(id)));
    let mut stays = [false; BLOCK];
    for (place, (body, (&usual, plan))) in bodies.iter_mut().zip(usual.iter().zip(plans)).enumerate() {
        body.prefetch(AHEAD);
        let motion = &mut body.motion;
        if usual != 0 {
            // The shifts change nothing inside the world, and show that no clamp is needed.
            let ([x, y], [vx, vy, dx, dy]) = (motion.centre.raw(), *plan);
            (motion.centre, motion.velocity) =
                (Position::from_raw([x + dx, y + dy].map(|raw| raw << 1 >> 1)), LinearVelocity::from_raw([vx, vy]));
            (motion.push, motion.still) = ([0; 3], 0);
        } else {
            core::hint::cold_path();
            at_edge += u32::from(roles[place] != 0 && move_unit(motion, roles[place], *plan));
            stays[place] = roles[place] == 0 || plan[2] | plan[3] == 0;
            stood += usize::from(stays[place]);
        }
    }
    if stood > 0 {
        let (listed, mut count) = (&mut moved[first..], 0);
        for (&id, stays) in ids.iter().zip(stays) {
            listed[count] = BodyId(id);
            count += usize::from(!stays);
        }
        moved.truncate(first + count);
    }
    at_edge
}
