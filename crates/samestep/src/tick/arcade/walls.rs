//! Contacts between units and what cannot move, and the guarantee that walls win.

use super::{
    constraints::{APART, Constraints, Found, row_of},
    coverage::Coverage,
    hulls::HullBatch,
    passes::Passes,
    plans::first_speeds_of,
    units::{BLOCK, SHARE, Units},
};
use crate::{
    geom::{height, pairs::CROWD, tolerance::SLOP},
    lanes::{Lanes, Row, Workers, lend_to_first, take_part},
    round,
    state::{
        State,
        contact::ContactKey,
        proxy::{Placed, Proxy},
        unit::role,
    },
    tick::{contacts::hit_point, slots::Slots},
};
use alloc::{sync::Arc, vec::Vec};

/// A unit that still goes into a wall after sliding along its walls this many times stays where it is.
const SLIDES: usize = 4;

/// A unit and a fixed collider whose boxes overlap.
struct Pair {
    slot: u32,
    wall: Arc<Placed>,
    /// The wall is one-sided, or the unit is near another that may hide part of it.
    seamed: bool,
    /// As in [`Found`].
    row: Row,
    point: [i32; 2],
}

#[derive(Default)]
pub struct Walls {
    /// Every normal points from the wall to the unit.
    pub contacts: Constraints,
    pub passes: Passes,
    coverage: Coverage,
    /// By unit, then by wall.
    pairs: Vec<Pair>,
    order: Vec<(ContactKey, u32)>,
    runs: Vec<Run>,
}

/// One thread's units.
#[derive(Default)]
struct Run {
    pairs: Vec<Pair>,
    near: Vec<u32>,
    /// Slots, with their new roles.
    recast: Vec<(u32, u8)>,
}

impl Run {
    fn find_for(&mut self, (state, slots, units): (&State, &Slots, &Units), coverage: &Coverage, slot: usize) {
        let (first, mut lent, mut seen) = (self.pairs.len(), false, 0);
        let crowded = coverage.any_overlapping(&state.index, units.boxes[slot], |placed, sleeps| {
            let other = &placed.proxy;
            if units.filter(slot).meets(other.filter) && !state.is_excluded(slots.id(slot), other.body) {
                if sleeps || other.is(Proxy::SENSOR | Proxy::ONE_WAY) {
                    lent |= !sleeps || other.is(Proxy::DYNAMIC);
                } else {
                    let seamed = other.is(Proxy::ONE_SIDED);
                    self.pairs.push(Pair {
                        slot: slot as u32,
                        wall: placed.clone(),
                        seamed,
                        row: [0; 4],
                        point: [0; 2],
                    });
                }
            }
            // The rigid stages ration what a unit in a pile-up may see.
            seen += 1;
            seen > CROWD
        });
        let found = &mut self.pairs[first..];
        if crowded || ((lent || !found.is_empty()) && units.is_fast(slot)) {
            self.recast.push((slot as u32, 0));
            return self.pairs.truncate(first);
        }
        self.recast.extend(lent.then(|| (slot as u32, units.roles[slot] | role::LENT)));
        if found.len() > 1 {
            found.sort_unstable_by_key(|pair| pair.wall.proxy.key());
            found.iter_mut().for_each(|pair| pair.seamed = true);
        }
    }

    fn collide<L: Lanes>(&mut self, lanes: L, state: &State, units: &Units) {
        let (awake, mut batch) = (&state.bodies.awake, HullBatch::default());
        for pairs in self.pairs.chunks_mut(L::WIDTH) {
            for pair in &*pairs {
                let [.., x, y] = units.plans[pair.slot as usize];
                batch.push([pair.wall.hull.view(), units.hull(awake, pair.slot as usize).view()], x.abs() + y.abs());
            }
            let manifolds = batch.collide(lanes);
            for (lane, pair) in pairs.iter_mut().enumerate() {
                let (mut manifold, body) = (manifolds[lane], &awake[pair.slot as usize]);
                if pair.seamed
                    && !manifold.is_empty()
                    && let Some(collider) = body.collider(0)
                {
                    let ([wall, unit], ours) = (batch.hulls(lane), Proxy::of(body, 0, collider));
                    manifold = state.exposed_contact(manifold, (&pair.wall.proxy, wall), (&ours, unit));
                }
                let manifold = batch.shrink(lane, manifold);
                let speeds = first_speeds_of(units.plans[pair.slot as usize], false);
                (pair.row, pair.point) = (row_of(&manifold, [[0; 4], speeds], 0), hit_point(&manifold));
            }
        }
    }
}

impl Walls {
    pub fn count(&self) -> u32 {
        self.pairs.len() as u32
    }

    /// Finds each unit's walls. A unit near any other resting collider is lent, and a fast one is given up to be swept.
    pub fn find<L: Lanes>(&mut self, (lanes, workers): (L, Workers), state: &State, slots: &Slots, units: &mut Units) {
        self.coverage.draw(&state.index, units);
        lend_to_first(&mut self.pairs, &mut self.runs, |run| &mut run.pairs);
        let runs = workers.share_with(&mut self.runs, [units.fixed(), SHARE], (), |part, (), run| {
            run.pairs.clear();
            run.recast.clear();
            for (first, boxes) in part.range.clone().step_by(BLOCK).zip(units.boxes[part.range].chunks(BLOCK)) {
                self.coverage.list_near(lanes, boxes, &mut run.near);
                for place in 0..run.near.len() {
                    let slot = first + run.near[place] as usize;
                    if units.roles[slot] != 0 {
                        run.find_for((state, slots, units), &self.coverage, slot);
                    }
                }
            }
            run.collide(lanes, state, units);
        });
        for (index, run) in runs {
            take_part(&mut self.pairs, &mut run.pairs, index);
            run.recast.iter().for_each(|&(slot, role)| units.roles[slot as usize] = role);
        }
    }

    /// Lists the contacts, once it is known which units are lent.
    pub fn link(&mut self, state: &State, slots: &Slots, units: &Units) {
        self.order.clear();
        self.order.extend(self.pairs.iter().zip(0..).filter(|pair| pair.0.row[2] != APART).map(|(pair, place)| {
            let (id, wall) = (slots.id(pair.slot as usize), &pair.wall.proxy);
            let (ids, colliders) =
                if wall.body < id { ([wall.body, id], [wall.index, 0]) } else { ([id, wall.body], [0, wall.index]) };
            (ContactKey::new(ids, colliders), place)
        }));
        self.order.sort_unstable_by_key(|entry| entry.0.as_number());
        self.contacts.clear();
        let found = self.order.iter().map(|&(key, place)| {
            let Pair { slot, row, .. } = self.pairs[place as usize];
            // The rigid stages have a lent unit's contacts too, and it is theirs that are kept.
            Found { slots: [units.fixed() as u32, slot], key, row, spare: units.roles[slot as usize] & role::LENT != 0 }
        });
        self.contacts.link(&mut &state.contacts.awake[..], found);
        self.contacts.keys.extend(self.order.iter().map(|entry| entry.0));
        self.contacts.points.extend(self.order.iter().map(|entry| self.pairs[entry.1 as usize].point));
    }

    /// Whatever the passes left undone, no unit goes deeper into a wall than it is, or than can be seen.
    pub fn guard(&self, units: &mut Units) {
        for pairs in self.pairs.chunk_by(|a, b| a.slot == b.slot) {
            let walls = pairs.iter().map(|pair| pair.row).filter(|row| row[2] != APART);
            let [_, _, travel @ ..] = &mut units.plans[pairs[0].slot as usize];
            let mut slide = || {
                walls.clone().fold(false, |slid, [nx, ny, gap, _]| {
                    let short = (i64::from((-SLOP - gap).min(0)) << 30) - height([nx, ny], travel);
                    if short > 0 {
                        // Two raw units more cover the rounding.
                        let back = [nx, ny].map(|k| round::shift(i64::from(k) * ((short >> 30) + 2), 30) as i32);
                        *travel = [travel[0] + back[0], travel[1] + back[1]];
                    }
                    slid | (short > 0)
                })
            };
            if (0..SLIDES).all(|_| slide()) {
                *travel = [0; 2];
            }
        }
    }
}
