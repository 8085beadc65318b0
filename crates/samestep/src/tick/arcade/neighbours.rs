//! Contacts between two units.

use super::{
    constraints::{Constraints, Places, SHARE, key_between, link},
    discs,
    hulls::HullBatch,
    plans::TRAVEL_SHIFT,
    schedule::Schedule,
    units::{BLOCK, CACHED, Units},
};
use crate::{
    Body,
    geom::{pairs::PairFinder, sort::list_marked},
    lanes::{Lanes, MAX_WIDTH, Row, Workers, prefetch},
    state::{State, unit::role},
    tick::slots::Slots,
};
use alloc::vec::Vec;

/// With at most this many units among other bodies, only the units' pairs are looked for.
const FEW_UNITS: usize = 64;

#[derive(Default)]
pub struct Neighbours {
    pub contacts: Constraints,
    pub schedule: Schedule,
    pub crowded: u32,
    finder: PairFinder,
    /// Slots, in order.
    pairs: Vec<[u32; 2]>,
    /// The units' slots, if they are few.
    chosen: Vec<u32>,
    runs: Vec<Run>,
}

/// One thread's working memory.
#[derive(Default)]
struct Run {
    /// How many contacts it made.
    count: u32,
    /// Places in a block.
    shaped: Vec<u32>,
    batch: HullBatch,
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

    /// Lists the pairs of units that may meet, and those of a unit and another body whose boxes overlap.
    pub fn find<L: Lanes>(&mut self, (lanes, workers): (L, Workers), units: &Units) {
        let sieve = |pairs: &mut Vec<[u32; 2]>| {
            if !units.filters.is_empty() {
                pairs.retain(|pair| {
                    let [a, b] = pair.map(|slot| slot as usize);
                    units.filters[a].meets(units.filters[b]) || units.roles[a] == 0 || units.roles[b] == 0
                });
            }
            discs::drop_misses(lanes, units, pairs);
        };
        let are_few = units.roles.iter().filter(|&&role| role != 0).nth(FEW_UNITS).is_none();
        if are_few && units.roles.len() > 2 * FEW_UNITS {
            self.chosen.clear();
            self.chosen.extend((0..).zip(&units.roles).filter(|unit| *unit.1 != 0).map(|unit| unit.0));
            self.finder.find_with((lanes, workers), &units.boxes, &self.chosen, &mut self.pairs);
            sieve(&mut self.pairs);
            self.crowded = 0;
        } else {
            self.crowded = self.finder.find_sifted((lanes, workers), &units.boxes, &sieve, &mut self.pairs);
        }
    }

    /// Keeps the pairs of units that can meet, and lends those that are near another kind of body.
    pub fn sift(&mut self, state: &State, slots: &Slots, units: &mut Units) {
        if units.roles.contains(&0) {
            self.lend_to_others(&state.bodies.awake, units);
        }
        if !state.excluded.is_empty() {
            self.pairs.retain(|&[a, b]| !state.is_excluded(slots.id(a as usize), slots.id(b as usize)));
        }
    }

    fn lend_to_others(&mut self, awake: &[Body], units: &mut Units) {
        self.pairs.retain(|pair| {
            let [a, b] = pair.map(|slot| slot as usize);
            let (unit, other) = if units.roles[a] == 0 { (b, a) } else { (a, b) };
            if units.roles[other] == 0 && units.roles[unit] != 0 && may_meet(&awake[unit], &awake[other]) {
                units.set_role(unit, units.roles[unit] | role::LENT);
            }
            units.roles[other] != 0
        });
    }

    pub fn collide<L: Lanes>(&mut self, (lanes, workers): (L, Workers), state: &State, slots: &Slots, units: &Units) {
        self.contacts.resize(self.pairs.len(), units.fixed());
        let Constraints { count, rows, ends, fates, points, .. } = &mut self.contacts;
        points.resize(if units.any_shaped { self.pairs.len() } else { 0 }, [0; 2]);
        let lists = ((&mut rows[..], &mut ends[..], &mut fates[..]), units.any_shaped.then_some(&mut points[..]));
        let runs = workers.share_with(&mut self.runs, [self.pairs.len(), SHARE], lists, |part, lists, run| {
            run.collide(lanes, &self.pairs[part.range], (state, slots, units), lists);
        });
        *count = runs.map(|(_, run)| run.count).sum();
    }
}

impl Run {
    fn collide<L: Lanes>(
        &mut self,
        lanes: L,
        pairs: &[[u32; 2]],
        (state, slots, units): (&State, &Slots, &Units),
        ((rows, ends, fates), mut points): (Places, Option<&mut [[i32; 2]]>),
    ) {
        let (ids, earlier, is_large) = (slots.ids(), &state.contacts.awake[..], units.fixed() > CACHED);
        let least = pairs.first().map(|&pair| key_between(ids, pair));
        let mut earlier = &earlier[earlier.partition_point(|old| Some(old.key) < least)..];
        self.count = 0;
        for (first, block) in (0..).step_by(BLOCK).zip(pairs.chunks(BLOCK)) {
            let rows = &mut rows[first..];
            lanes.enter(
                #[inline(always)]
                || {
                    for (at, batch) in (0..).step_by(L::WIDTH).zip(block.chunks(L::WIDTH)) {
                        // The first slots come in order, but the second are anywhere.
                        let later = first + at + 2 * MAX_WIDTH;
                        if is_large && let Some(later) = pairs.get(later..later + L::WIDTH) {
                            for &[_, slot] in later {
                                prefetch(units.discs.as_ptr().wrapping_add(slot as usize));
                                prefetch(units.speeds.as_ptr().wrapping_add(slot as usize));
                                prefetch(ids.as_ptr().wrapping_add(slot as usize));
                            }
                        }
                        discs::collide(lanes, batch, slots, units, &mut rows[at..]);
                    }
                },
            );
            if let Some(points) = &mut points {
                self.collide_shaped(lanes, block, (&state.bodies.awake, units), (rows, &mut points[first..]));
            }
            let (places, key) =
                ((rows, &mut ends[first..], &mut fates[first..]), move |_, pair| Some(key_between(ids, pair)));
            self.count += link(lanes, places, (block, units.fixed()), &mut earlier, key);
        }
    }

    fn collide_shaped<L: Lanes>(
        &mut self,
        lanes: L,
        block: &[[u32; 2]],
        (awake, units): (&[Body], &Units),
        (rows, points): (&mut [Row], &mut [[i32; 2]]),
    ) {
        let is_shaped = |&[a, b]: &[u32; 2]| {
            let (a, b) = (units.roles[a as usize], units.roles[b as usize]);
            ((a | b) & role::SHAPED != 0) & (a & b & role::LENT == 0)
        };
        list_marked(&mut self.shaped, block.len(), |run| block[run].iter().map(is_shaped));
        for pairs in self.shaped.chunks(L::WIDTH) {
            for pair in pairs.iter().map(|&pair| pair as usize) {
                let [a, b] = block[pair].map(|slot| slot as usize);
                let speed = [0, 1].map(|k| units.speeds[b][k] - units.speeds[a][k]);
                let closing = (speed[0].abs() >> TRAVEL_SHIFT) + (speed[1].abs() >> TRAVEL_SHIFT);
                // Any farther ahead, and a near miss could be taken for a hit.
                let reach = closing.min(units.thickness(a) + units.thickness(b));
                let (a, b) = (units.hull(awake, a), units.hull(awake, b));
                self.batch.push(pair, [a.view(), b.view()], reach, (speed, rows[pair][3]));
            }
            self.batch.collide(lanes);
            self.batch.deliver(lanes, rows, points);
        }
    }
}
