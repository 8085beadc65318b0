//! Contacts between two units.

use super::{
    constraints::{APART, Constraints, Found, SHARE, row_of},
    hulls::HullBatch,
    passes::Passes,
    plans::TRAVEL_SHIFT,
    relax::presses,
    units::{BLOCK, CACHED, Units},
};
use crate::{
    Body,
    geom::{pairs::PairFinder, sort::list_marked, tolerance::MARGIN},
    lanes::{Fx, Lanes, MAX_WIDTH, Row, Vec2, Workers, lend_to_first, prefetch},
    state::{State, contact::ContactKey, unit::role},
    tick::{contacts::hit_point, manifolds::any_directions, slots::Slots, solver::share_of_first},
};
use alloc::vec::Vec;

/// With at most this many units among other bodies, only the units' pairs are looked for.
const FEW_UNITS: usize = 64;

#[derive(Default)]
pub struct Neighbours {
    pub contacts: Constraints,
    pub passes: Passes,
    pub crowded: u32,
    finder: PairFinder,
    /// Slots, in order.
    pairs: Vec<[u32; 2]>,
    /// The units' slots, if they are few.
    chosen: Vec<u32>,
    runs: Vec<Run>,
}

/// One thread's part of the contacts, and its block of pairs.
#[derive(Default)]
struct Run {
    contacts: Constraints,
    /// As in [`Found`].
    rows: Vec<Row>,
    points: Vec<[i32; 2]>,
    keys: Vec<u64>,
    /// Places in the block.
    chosen: Vec<u32>,
}

/// Whether a unit's collider may meet one of a body's. A body with many is not searched.
fn may_meet(unit: &Body, other: &Body) -> bool {
    let meets = |filter| other.colliders().any(|(_, collider)| collider.filter.meets(filter));
    other.model.colliders.len() > 8 || unit.collider(0).is_some_and(|collider| meets(collider.filter))
}

impl Neighbours {
    pub fn count(&self) -> u32 {
        self.pairs.len() as u32
    }

    /// Lists the pairs of bodies whose boxes overlap, or at least those with a unit.
    pub fn find<L: Lanes>(&mut self, (lanes, workers): (L, Workers), units: &Units) {
        let are_few = units.roles.iter().filter(|&&role| role != 0).nth(FEW_UNITS).is_none();
        if are_few && units.roles.len() > 2 * FEW_UNITS {
            self.chosen.clear();
            self.chosen.extend((0..).zip(&units.roles).filter(|unit| *unit.1 != 0).map(|unit| unit.0));
            self.finder.find_with((lanes, workers), &units.boxes, &self.chosen, &mut self.pairs);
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
        self.contacts.clear();
        self.contacts.reserve(units.fixed());
        lend_to_first(&mut self.contacts, &mut self.runs, |run| &mut run.contacts);
        let runs = workers.share_with(&mut self.runs, [self.pairs.len(), SHARE], (), |part, (), run| {
            run.collide(lanes, &self.pairs[part.range], (state, slots, units));
        });
        runs.for_each(|(index, run)| self.contacts.take_part(&mut run.contacts, index));
    }
}

impl Run {
    fn collide<L: Lanes>(&mut self, lanes: L, pairs: &[[u32; 2]], (state, slots, units): (&State, &Slots, &Units)) {
        self.contacts.clear();
        self.rows.resize(BLOCK, [0; 4]);
        let key_of = |[a, b]: [u32; 2]| ContactKey::new([slots.id(a as usize), slots.id(b as usize)], [0; 2]);
        let (earlier, least) = (&state.contacts.awake[..], pairs.first().copied().map(key_of));
        let mut earlier = &earlier[earlier.partition_point(|old| Some(old.key) < least)..];
        for (first, block) in (0..).step_by(BLOCK).zip(pairs.chunks(BLOCK)) {
            lanes.enter(
                #[inline(always)]
                || {
                    for (at, batch) in (0..).step_by(L::WIDTH).zip(block.chunks(L::WIDTH)) {
                        // The first slots come in order, but the second are anywhere.
                        let later = pairs.get(first + at + 2 * MAX_WIDTH..).filter(|_| units.fixed() > CACHED);
                        for &[_, slot] in later.and_then(|later| later.get(..L::WIDTH)).unwrap_or_default() {
                            prefetch(units.discs.as_ptr().wrapping_add(slot as usize));
                            prefetch(units.speeds.as_ptr().wrapping_add(slot as usize));
                            prefetch(slots.ids().as_ptr().wrapping_add(slot as usize));
                        }
                        collide_discs(lanes, batch, slots, units, &mut self.rows[at..]);
                    }
                },
            );
            if units.any_shaped {
                self.collide_shaped(lanes, block, &state.bodies.awake, units);
            }
            list_marked(&mut self.chosen, block.len(), |run| self.rows[run].iter().map(|row| row[2] != APART));
            let (chosen, rows) = (&self.chosen[..], &self.rows[..block.len()]);
            // Apart from the linking, whose steps each wait for the one before.
            self.keys.clear();
            self.keys.extend(chosen.iter().map(|&pair| key_of(block[pair as usize]).bodies));
            let found = chosen.iter().zip(&self.keys).map(|(&pair, &bodies)| {
                let key = ContactKey { bodies, colliders: 0 };
                Found { slots: block[pair as usize], key, row: rows[pair as usize], spare: false }
            });
            self.contacts.link(&mut earlier, found);
            if units.any_shaped {
                self.contacts.points.extend(chosen.iter().map(|&pair| self.points[pair as usize]));
            }
        }
    }

    fn collide_shaped<L: Lanes>(&mut self, lanes: L, block: &[[u32; 2]], awake: &[Body], units: &Units) {
        let is_shaped = |&[a, b]: &[u32; 2]| (units.roles[a as usize] | units.roles[b as usize]) & role::SHAPED != 0;
        list_marked(&mut self.chosen, block.len(), |run| block[run].iter().map(is_shaped));
        self.points.resize(BLOCK, [0; 2]);
        let (mut batch, ends) = (HullBatch::default(), |pair: u32| block[pair as usize].map(|slot| slot as usize));
        for pairs in self.chosen.chunks(L::WIDTH) {
            for [a, b] in pairs.iter().map(|&pair| ends(pair)) {
                let closing = [0, 1].map(|k| units.speeds[a][k].abs_diff(units.speeds[b][k]) >> TRAVEL_SHIFT);
                // Any farther ahead, and a near miss could be taken for a hit.
                let reach = ((closing[0] + closing[1]) as i32).min(units.discs[a][3] + units.discs[b][3]);
                let [a, b] = [a, b].map(|slot| units.hull(awake, slot));
                batch.push([a.view(), b.view()], reach);
            }
            let manifolds = batch.collide(lanes);
            for (lane, &pair) in pairs.iter().enumerate() {
                let (manifold, row) = (batch.shrink(lane, manifolds[lane]), &mut self.rows[pair as usize]);
                *row = row_of(&manifold, ends(pair).map(|slot| units.speeds[slot]), row[3]);
                self.points[pair as usize] = hit_point(&manifold);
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

/// Writes each pair's [row](Found::row). It is [`APART`] unless it is near, or will be by the end of the tick.
#[inline(always)]
fn collide_discs<L: Lanes>(lanes: L, pairs: &[[u32; 2]], slots: &Slots, units: &Units, rows: &mut [Row]) {
    let mut padded = [pairs[0]; MAX_WIDTH];
    let pairs = if pairs.len() == L::WIDTH {
        pairs
    } else {
        padded[..pairs.len()].copy_from_slice(pairs);
        &padded[..L::WIDTH]
    };
    let [[ax, ay, a_mass, a_radius], [bx, by, b_mass, b_radius]] = both_ends(lanes, pairs, &units.discs);
    let offset = Vec2::<L, 16>::from_raw(lanes, bx, by) - Vec2::from_raw(lanes, ax, ay);
    let radii = Fx::<L, 16>::new(lanes, a_radius) + Fx::new(lanes, b_radius);
    let share = share_of_first(Fx::new(lanes, a_mass), Fx::new(lanes, b_mass));
    let (mut normal, same) = (offset.direction(), !(offset.x | offset.y).has(!0));
    if same.any() {
        let [x, y] =
            any_directions(L::WIDTH, &|lane| pairs[lane].map(|slot| u64::from(slots.id(slot as usize).0) << 32));
        normal = same.select_vec(Vec2::new(Fx::load(lanes, &x), Fx::load(lanes, &y)), normal);
    }
    let gap = normal.dot(offset).round::<16>() - radii;

    let [a, b] = both_ends(lanes, pairs, &units.speeds[..units.discs.len()]);
    let speed = Vec2::<L, 26>::from_raw(lanes, b[0], b[1]) - Vec2::from_raw(lanes, a[0], a[1]);
    let parting = normal.dot(speed).round();
    let mut meets = (gap + parting).below(MARGIN);
    // Over a long way, closing along the first normal may still be a miss.
    let far = meets & (speed.x.abs() + speed.y.abs()).shifted_down(TRAVEL_SHIFT - 2).reread().gt(radii);
    if far.any() {
        meets = meets & !(far & speed.direction().cross(offset).round::<16>().abs().gt(radii));
    }
    let share = share & share.of(!1) | share.of(1).only(presses(gap, parting));
    let gap = (meets | gap.below(MARGIN)).select(gap, gap.of(APART));
    lanes.write_rows([normal.x.raw, normal.y.raw, gap.raw, share.raw], rows);
}
