//! Contacts between discs, across lanes.

use super::{
    constraints::rows_of,
    plans::{TRAVEL_SHIFT, thickness_of},
    units::{CACHED, Units},
};
use crate::{
    geom::tolerance::MARGIN,
    lanes::{Fx, Lanes, MAX_WIDTH, Row, Vec2, gather_ends, prefetch, whole_batch},
    state::unit::role,
    tick::{manifolds::any_directions, slots::Slots, solver::share_of_first},
};
use alloc::vec::Vec;

/// Drops pairs of discs that cannot make a contact. In a swarm, two fifths of the boxes meet only at their corners.
pub fn drop_misses<L: Lanes>(lanes: L, units: &Units, list: &mut Vec<[u32; 2]>) {
    let count = list.len();
    list.resize(count.next_multiple_of(L::WIDTH), [0; 2]);
    let pairs = &mut list[..];
    let (discs, plans, is_large) = (&units.discs[..], &units.plans[..units.discs.len()], units.fixed() > CACHED);
    let kept = lanes.enter(
        #[inline(always)]
        move || {
            let mut kept = 0;
            for at in (0..pairs.len()).step_by(L::WIDTH) {
                if is_large && let Some(later) = pairs.get(at + MAX_WIDTH..at + MAX_WIDTH + L::WIDTH) {
                    for &slot in later.as_flattened() {
                        prefetch(discs.as_ptr().wrapping_add(slot as usize));
                        prefetch(plans.as_ptr().wrapping_add(slot as usize));
                    }
                }
                let batch = &pairs[at..at + L::WIDTH];
                let ([a, b], [of_a, of_b]) = (gather_ends(lanes, discs, batch), gather_ends(lanes, plans, batch));
                let (first, second) = (Fx::<L, 0>::new(lanes, a[3]), Fx::new(lanes, b[3]));
                let are_discs = (first & second).has(role::UNIT.into()) & !(first | second).has(role::SHAPED.into());
                let offset = Vec2::<L, 16>::from_raw(lanes, b[0], b[1]) - Vec2::from_raw(lanes, a[0], a[1]);
                // Twice the travel of the second from the first.
                let twice = |axis: usize| lanes.sub(lanes.shr(of_b[axis], 13), lanes.shr(of_a[axis], 13));
                let ahead = offset + Vec2::from_raw(lanes, twice(0), twice(1));
                // To first order, the distance falls below r if d·(d + 2v) < r², and that errs on the safe side. The
                // few raw units more cover all rounding.
                let reach = thickness_of(lanes, a) + thickness_of(lanes, b) + offset.x.of(MARGIN + 16);
                let near = offset.dot(offset).lt(reach * reach) | offset.dot(ahead).lt(reach * reach);
                // Only in the padding is the second slot 0.
                let ends = Fx::load_pairs(lanes, batch);
                kept += ((near | !are_discs) & ends[1].above(0)).list(ends, &mut pairs[kept..]);
            }
            kept
        },
    );
    list.truncate(kept);
}

/// Writes each pair's [row](rows_of). It is [apart](super::constraints::APART) unless it is near, or will be by the end of the tick.
#[inline(always)]
pub fn collide<L: Lanes>(lanes: L, pairs: &[[u32; 2]], slots: &Slots, units: &Units, rows: &mut [Row]) {
    let mut spare = None;
    let pairs = whole_batch::<L, _>(pairs, pairs[0], &mut spare);
    let [a @ [ax, ay, a_mass, _], b @ [bx, by, b_mass, _]] = gather_ends(lanes, &units.discs, pairs);
    // The rigid stages have the contacts between two lent units.
    let are_lent = Fx::<L, 0>::new(lanes, lanes.and(a[3], b[3])).has(role::LENT.into());
    let offset = Vec2::<L, 16>::from_raw(lanes, bx, by) - Vec2::from_raw(lanes, ax, ay);
    let radii = thickness_of(lanes, a) + thickness_of(lanes, b);
    let share = share_of_first(Fx::new(lanes, a_mass), Fx::new(lanes, b_mass));
    let (mut normal, same) = (offset.direction(), !(offset.x | offset.y).has(!0));
    if same.any() {
        let [x, y] =
            any_directions(L::WIDTH, &|lane| pairs[lane].map(|slot| u64::from(slots.id(slot as usize).0) << 32));
        normal = same.select_vec(Vec2::new(Fx::load(lanes, &x), Fx::load(lanes, &y)), normal);
    }
    let gap = normal.dot(offset).round::<16>() - radii;

    let [a, b] = gather_ends(lanes, &units.speeds, pairs);
    let speed = Vec2::<L, 26>::from_raw(lanes, b[0], b[1]) - Vec2::from_raw(lanes, a[0], a[1]);
    let parting = normal.dot(speed).round();
    let mut meets = (gap + parting).below(MARGIN);
    // Over a long way, closing along the first normal may still be a miss.
    let far = meets & (speed.x.abs() + speed.y.abs()).shifted_down(TRAVEL_SHIFT - 2).reread().gt(radii);
    if far.any() {
        meets = meets & !(far & speed.direction().cross(offset).round::<16>().abs().gt(radii));
    }
    lanes.write_rows(rows_of((normal, gap), parting, share, (meets | gap.below(MARGIN)) & !are_lent), rows);
}
