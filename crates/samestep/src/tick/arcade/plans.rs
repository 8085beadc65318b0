//! A unit's motion over a tick, across lanes: what it would do alone, and what it does after its contacts.

use crate::{
    geom::tolerance::{MARGIN, SLOP},
    lanes::{Fx, Lanes, Listing, MAX_WIDTH, Mask, ONE_LANE, Row, Vec2},
    state::unit::role,
    tick::solver::changed,
};

/// From Q20 m/s to raw metres a tick.
pub const TRAVEL_SHIFT: u32 = 10;

#[inline(always)]
fn to_solver<L: Lanes>(velocity: Fx<L, 24>) -> Fx<L, 20> {
    velocity.halved_from_any(4).reread()
}

#[inline(always)]
fn to_travel<L: Lanes>(speed: Fx<L, 20>) -> Fx<L, 16> {
    speed.halved(TRAVEL_SHIFT).reread()
}

/// Along one axis, the speed to keep and the speed to move at that a plan starts the solver with.
#[inline(always)]
fn first_speeds<L: Lanes>(lanes: L, plan: [L::Int; 4], axis: usize, lent: Mask<L>) -> [Fx<L, 20>; 2] {
    let kept = to_solver(Fx::new(lanes, plan[axis]));
    // The cap is the solver's own, and only a body carried along by a sweep can meet it.
    [kept, lent.select(Fx::new(lanes, plan[axis + 2]).capped(1 << 18).doubled(TRAVEL_SHIFT), kept)]
}

/// The row of speeds that a plan starts the solver with.
#[inline]
pub fn first_speeds_of(plan: Row, lent: bool) -> Row {
    let lent = Fx::<_, 0>::splat(ONE_LANE, lent.into()).above(0);
    let [x, y] = [0, 1].map(|axis| first_speeds(ONE_LANE, plan.map(|value| [value]), axis, lent));
    [x[0].get(), y[0].get(), x[1].get(), y[1].get()]
}

/// Where a travel is more than half the inner radius.
#[inline(always)]
fn outruns<L: Lanes>(travel: Vec2<L, 16>, thickness: Fx<L, 16>) -> Mask<L> {
    let most = thickness.shifted_down(1).max(thickness.of(SLOP));
    (most * most).lt(travel.dot(travel))
}

/// Whether a plan that contacts have not changed yet goes more than half the inner radius.
#[inline(always)]
pub fn is_fast([vx, vy, x, y]: Row, thickness: i32) -> bool {
    if vx.unsigned_abs().max(vy.unsigned_abs()) >> 14 < thickness as u32 / 4 && x.abs().max(y.abs()) < thickness / 4 {
        return false;
    }
    let (pushed, thickness) = (|raw| to_travel(to_solver(Fx::splat(ONE_LANE, raw))), Fx::splat(ONE_LANE, thickness));
    (outruns(Vec2::splat(ONE_LANE, [x, y]), thickness) | outruns(Vec2::new(pushed(vx), pushed(vy)), thickness)).any()
}

/// A disc's raw thickness.
#[inline(always)]
pub fn thickness_of<L: Lanes>(lanes: L, disc: [L::Int; 4]) -> Fx<L, 16> {
    Fx::new(lanes, disc[3]).shifted_down(u8::BITS) & Fx::splat(lanes, (1 << 24) - 1)
}

/// Turns the velocities after and before free motion into plans, and gives their discs' boxes.
#[inline(always)]
pub fn make<L: Lanes>(lanes: L, disc: [L::Int; 4], mut plan: [L::Int; 4]) -> ([L::Int; 4], [L::Int; 4]) {
    let (reach, mut bounds) = (thickness_of(lanes, disc) + Fx::splat(lanes, MARGIN / 2), plan);
    for axis in 0..2 {
        let (after, before) = (Fx::<L, 24>::new(lanes, plan[axis]), Fx::<L, 24>::new(lanes, plan[axis + 2]));
        // A body that touches nothing goes as far as the rigid solver's substeps would take it.
        let free: Fx<L, 16> = (before * Fx::<L, 9>::splat(lanes, 3) + after * Fx::<L, 9>::splat(lanes, 5)).round();
        let (pushed, centre) = (to_travel(to_solver(after)), Fx::new(lanes, disc[axis]));
        plan[axis + 2] = free.raw;
        bounds[axis] = (centre - reach + free.min(pushed).min(free.of(0))).raw;
        bounds[axis + 2] = (centre + reach + free.max(pushed).positive()).raw;
    }
    (plan, bounds)
}

/// The rows of speeds that some plans start the solver with, in whole batches. None is lent yet.
pub fn start<L: Lanes>(lanes: L, plans: &[Row], speeds: &mut [Row]) {
    lanes.enter(
        #[inline(always)]
        || {
            for (plans, speeds) in plans.chunks_exact(L::WIDTH).zip(speeds.chunks_exact_mut(L::WIDTH)) {
                let plan = lanes.read_rows(plans);
                let (x, y) = (to_solver(Fx::new(lanes, plan[0])).raw, to_solver(Fx::new(lanes, plan[1])).raw);
                lanes.write_rows([x, y, x, y], speeds);
            }
        },
    );
}

/// Adds what the contacts did to the plans of the `chosen` units, and returns how many speeds met the limit.
///
/// They may shorten a travel, or take it a quarter of the inner radius aside along each axis. So a unit's middle
/// never reaches a wall that it had no contact with.
pub fn settle<L: Lanes>(
    lanes: L,
    chosen: &mut Listing<i32>,
    (roles, discs, speeds): (&[u8], &[Row], &[Row]),
    plans: &mut [Row],
) -> u32 {
    let (count, chosen) = (chosen.len() as i32, chosen.padded::<L>());
    let any_lent = roles.iter().fold(0, |all, role| all | role) & role::LENT != 0;
    lanes.enter(
        #[inline(always)]
        || {
            let mut saturations = 0;
            for (at, slots) in (0..).step_by(L::WIDTH).zip(chosen.chunks_exact(L::WIDTH)) {
                let mut lent = [0; MAX_WIDTH];
                if any_lent {
                    lent.iter_mut().zip(slots).for_each(|(lent, &slot)| *lent = roles[slot as usize].into());
                }
                let (lent, slots) =
                    (Fx::<L, 0>::load(lanes, &lent).has(role::LENT.into()), Fx::<L, 0>::load(lanes, slots));
                let (mut plan, now) = (slots.gather(plans), slots.gather(speeds));
                let thickness = thickness_of(lanes, slots.gather(discs));
                let first = [first_speeds(lanes, plan, 0, lent), first_speeds(lanes, plan, 1, lent)];
                let planned = [to_travel(first[0][1]), to_travel(first[1][1])];
                let untouched = first[0][1].eq(Fx::new(lanes, now[2])) & first[1][1].eq(Fx::new(lanes, now[3]));
                // Only the line of a swept travel is known to be clear, not the box around it.
                let (swept, aside) =
                    (lent & outruns(Vec2::new(planned[0], planned[1]), thickness), thickness.shifted_down(2));
                for axis in 0..2 {
                    let (velocity, clamped) =
                        changed(Fx::new(lanes, plan[axis]), Fx::new(lanes, now[axis]) - first[axis][0]);
                    plan[axis] = velocity.raw;
                    saturations += (clamped & Fx::<L, 0>::counting(lanes, at).below(count)).bits().count_ones();

                    let (planned, start) = (planned[axis], planned[axis].only(swept));
                    let solved = to_travel(Fx::new(lanes, now[axis + 2]));
                    let solved = solved.max(planned.min(start) - aside).min(planned.max(start) + aside);
                    plan[axis + 2] = untouched.select(Fx::new(lanes, plan[axis + 2]), solved).raw;
                }
                slots.scatter(plan, plans);
            }
            saturations
        },
    )
}
