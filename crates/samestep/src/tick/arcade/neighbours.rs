//! Contacts between two units.

use super::{
    constraints::{APART, Constraints, SHARE},
    hulls::HullBatch,
    plans::TRAVEL_SHIFT,
    units::{Units, role},
};
use crate::{
    Body,
    geom::{pairs::PairFinder, tolerance::MARGIN},
    lanes::{Fx, Lanes, MAX_WIDTH, Row, Vec2, Workers},
    state::{State, contact::ContactKey},
    tick::{manifolds::any_directions, slots::Slots},
};
use alloc::vec::Vec;

/// With at most this many units among other bodies, only the units' pairs are looked for.
const FEW_UNITS: usize = 64;

#[derive(Default)]
pub struct Neighbours {
    pub contacts: Constraints,
    pub crowded: u32,
    finder: PairFinder,
    /// Slots, in order.
    pairs: Vec<[u32; 2]>,
    /// Some of the slots, or of the pairs.
    chosen: Vec<u32>,
}

/// Whether a unit's collider may meet one of a body's. A body with many is not searched.
fn may_meet(unit: &Body, other: &Body) -> bool {
    let meets = |filter| other.colliders().any(|(_, collider)| collider.filter.meets(filter));
    other.model.colliders.len() > 8 || unit.model.unit.is_some_and(|unit| meets(unit.filter))
}

impl Neighbours {
    pub fn count(&self) -> u32 {
        self.pairs.len() as u32
    }

    /// Lists the pairs of bodies whose boxes overlap, or at least those with a unit.
    pub fn find<L: Lanes>(&mut self, (lanes, workers): (L, Workers), units: &Units) {
        let count = units.roles.iter().filter(|&&role| role != 0).count();
        if count <= FEW_UNITS && units.roles.len() > 2 * FEW_UNITS {
            self.chosen.clear();
            self.chosen.extend((0..).zip(&units.roles).filter(|unit| *unit.1 != 0).map(|unit| unit.0));
            self.finder.find_with(lanes, &units.boxes, &self.chosen, &mut self.pairs);
            self.crowded = 0;
        } else {
            self.crowded = self.finder.find(lanes, workers, &units.boxes, &mut self.pairs);
        }
    }

    /// Keeps the pairs of units that can meet, and lends those that are near another kind of body.
    pub fn sift(&mut self, state: &State, slots: &Slots, units: &mut Units) {
        if units.roles.contains(&0) {
            self.lend_to_others(&state.bodies.awake, &mut units.roles);
        }
        if !units.filters.is_empty() {
            self.pairs.retain(|&[a, b]| units.filters[a as usize].meets(units.filters[b as usize]));
        }
        if !state.excluded.is_empty() {
            self.pairs.retain(|&[a, b]| !state.is_excluded(slots.id(a as usize), slots.id(b as usize)));
        }
        if units.all_roles() & role::LENT != 0 {
            self.pairs.retain(|&[a, b]| units.roles[a as usize] & units.roles[b as usize] & role::LENT == 0);
        }
    }

    fn lend_to_others(&mut self, awake: &[Body], roles: &mut [u8]) {
        self.pairs.retain(|pair| {
            let [a, b] = pair.map(|slot| slot as usize);
            let (unit, other) = if roles[a] == 0 { (b, a) } else { (a, b) };
            if roles[other] == 0 && roles[unit] != 0 && may_meet(&awake[unit], &awake[other]) {
                roles[unit] |= role::LENT;
            }
            roles[other] != 0
        });
    }

    pub fn collide<L: Lanes>(&mut self, (lanes, workers): (L, Workers), state: &State, slots: &Slots, units: &Units) {
        self.contacts.reset(self.pairs.len(), units.any_shaped);
        workers.share(self.pairs.len(), SHARE, &mut self.contacts.rows[..], |part, rows| {
            lanes.enter(
                #[inline(always)]
                || {
                    for (batch, pairs) in self.pairs[part.range].chunks(L::WIDTH).enumerate() {
                        collide_discs(lanes, pairs, slots, units, &mut rows[batch * L::WIDTH..]);
                    }
                },
            );
            0
        });
        if units.any_shaped {
            self.collide_shaped(lanes, &state.bodies.awake, units);
        }
        self.contacts.link(workers, &state.contacts.awake, units.fixed(), |pair| {
            let [a, b] = self.pairs[pair];
            ([a, b], ContactKey::new([slots.id(a as usize), slots.id(b as usize)], [0; 2]), false)
        });
    }

    fn collide_shaped<L: Lanes>(&mut self, lanes: L, awake: &[Body], units: &Units) {
        let is_shaped = |&[a, b]: &[u32; 2]| (units.roles[a as usize] | units.roles[b as usize]) & role::SHAPED != 0;
        self.chosen.clear();
        self.chosen.extend((0..).zip(&self.pairs).filter(|pair| is_shaped(pair.1)).map(|pair| pair.0));
        let mut batch = HullBatch::default();
        for pairs in self.chosen.chunks(L::WIDTH) {
            for &pair in pairs {
                let [a, b] = self.pairs[pair as usize].map(|slot| slot as usize);
                let closing = [0, 1].map(|k| units.speeds[a][k].abs_diff(units.speeds[b][k]) >> TRAVEL_SHIFT);
                // Any farther ahead, and a near miss could be taken for a hit.
                let reach = ((closing[0] + closing[1]) as i32).min(units.discs[a][3] + units.discs[b][3]);
                let [a, b] = [a, b].map(|slot| units.hull(awake, slot));
                batch.push([a.view(), b.view()], reach);
            }
            let manifolds = batch.collide(lanes);
            for (lane, &pair) in pairs.iter().enumerate() {
                self.contacts.set(pair as usize, &batch.shrink(lane, manifolds[lane]));
            }
        }
    }
}

#[inline(always)]
fn both_ends<L: Lanes>(lanes: L, pairs: &[[u32; 2]], rows: &[Row]) -> [[L::Int; 4]; 2] {
    [
        lanes.pick(
            #[inline(always)]
            |lane| &rows[pairs[lane][0] as usize],
        ),
        lanes.pick(
            #[inline(always)]
            |lane| &rows[pairs[lane][1] as usize],
        ),
    ]
}

/// Writes the normal and the gap of each pair that is near, or will be by the end of the tick.
#[inline(always)]
fn collide_discs<L: Lanes>(lanes: L, pairs: &[[u32; 2]], slots: &Slots, units: &Units, rows: &mut [Row]) {
    let mut padded = [pairs[0]; MAX_WIDTH];
    let pairs = if pairs.len() == L::WIDTH {
        pairs
    } else {
        padded[..pairs.len()].copy_from_slice(pairs);
        &padded[..L::WIDTH]
    };
    let [[ax, ay, _, a_radius], [bx, by, _, b_radius]] = both_ends(lanes, pairs, &units.discs);
    let offset = Vec2::<L, 16>::from_raw(lanes, bx, by) - Vec2::from_raw(lanes, ax, ay);
    let radii = Fx::<L, 16>::new(lanes, a_radius) + Fx::new(lanes, b_radius);
    let (mut normal, same) = (offset.direction(), !(offset.x | offset.y).has(!0));
    if same.any() {
        let [x, y] =
            any_directions(L::WIDTH, &|lane| pairs[lane].map(|slot| u64::from(slots.id(slot as usize).0) << 32));
        normal = same.select_vec(Vec2::new(Fx::load(lanes, &x), Fx::load(lanes, &y)), normal);
    }
    let gap = normal.dot(offset).round::<16>() - radii;

    let [a, b] = both_ends(lanes, pairs, &units.speeds);
    let speed = Vec2::<L, 26>::from_raw(lanes, b[0], b[1]) - Vec2::from_raw(lanes, a[0], a[1]);
    let mut meets = (gap + normal.dot(speed).round()).below(MARGIN);
    // Over a long way, closing along the first normal may still be a miss.
    let far = meets & (speed.x.abs() + speed.y.abs()).shifted_down(TRAVEL_SHIFT - 2).reread().gt(radii);
    if far.any() {
        meets = meets & !(far & speed.direction().cross(offset).round::<16>().abs().gt(radii));
    }
    let gap = (meets | gap.below(MARGIN)).select(gap, gap.of(APART));
    lanes.write_rows([normal.x.raw, normal.y.raw, gap.raw, gap.raw], rows);
}
