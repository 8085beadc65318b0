//! Contacts between units and what cannot move, and the guarantee that walls win.

use super::{
    constraints::{APART, Constraints},
    coverage::Coverage,
    hulls::HullBatch,
    units::{BLOCK, Units, role},
};
use crate::{
    geom::{height, pairs::CROWD, sort::list_marked, tolerance::SLOP},
    lanes::{Lanes, Workers},
    round,
    state::{
        State,
        contact::ContactKey,
        proxy::{Placed, Proxy},
    },
    tick::slots::Slots,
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
    /// Its place in the order of contact keys.
    rank: u32,
}

#[derive(Default)]
pub struct Walls {
    /// Every normal points from the wall to the unit.
    pub contacts: Constraints,
    coverage: Coverage,
    near: Vec<u32>,
    /// Slots, with their new roles.
    recast: Vec<(u32, u8)>,
    /// By unit, then by wall.
    pairs: Vec<Pair>,
    order: Vec<(ContactKey, u32)>,
}

impl Walls {
    pub fn count(&self) -> u32 {
        self.pairs.len() as u32
    }

    /// Lists each unit's walls. A unit near any other resting collider is lent, and a fast one is given up to be swept.
    pub fn find(&mut self, state: &State, slots: &Slots, units: &Units) {
        self.coverage.draw(&state.index, units);
        self.pairs.clear();
        self.recast.clear();
        for (first, (boxes, roles)) in
            (0..).step_by(BLOCK).zip(units.boxes.chunks(BLOCK).zip(units.roles.chunks(BLOCK)))
        {
            let marks = boxes.iter().zip(roles).map(|(&bounds, &role)| (role != 0) & self.coverage.may_meet(bounds));
            list_marked(&mut self.near, marks);
            for place in 0..self.near.len() {
                self.find_for(state, slots, units, first + self.near[place] as usize);
            }
        }
    }

    /// Gives the units the roles that [`find`](Self::find) chose.
    pub fn recast(&self, units: &mut Units) {
        self.recast.iter().for_each(|&(slot, role)| units.roles[slot as usize] = role);
    }

    fn find_for(&mut self, state: &State, slots: &Slots, units: &Units, slot: usize) {
        let (first, mut lent, mut seen) = (self.pairs.len(), false, 0);
        let crowded = self.coverage.any_overlapping(&state.index, units.boxes[slot], |placed, sleeps| {
            let other = &placed.proxy;
            if units.filter(slot).meets(other.filter) && !state.is_excluded(slots.id(slot), other.body) {
                if sleeps || other.is(Proxy::SENSOR | Proxy::ONE_WAY) {
                    lent |= !sleeps || other.is(Proxy::DYNAMIC);
                } else {
                    let seamed = other.is(Proxy::ONE_SIDED);
                    self.pairs.push(Pair { slot: slot as u32, wall: placed.clone(), seamed, rank: 0 });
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

    pub fn collide<L: Lanes>(&mut self, lanes: L, state: &State, slots: &Slots, units: &Units) {
        let awake = &state.bodies.awake;
        self.order.clear();
        self.order.extend(self.pairs.iter().zip(0..).map(|(pair, place)| {
            let (id, wall) = (slots.id(pair.slot as usize), &pair.wall.proxy);
            let (ids, colliders) =
                if wall.body < id { ([wall.body, id], [wall.index, 0]) } else { ([id, wall.body], [0, wall.index]) };
            (ContactKey::new(ids, colliders), place)
        }));
        self.order.sort_unstable_by_key(|entry| entry.0.as_number());
        (0..).zip(&self.order).for_each(|(rank, &(_, place))| self.pairs[place as usize].rank = rank);

        self.contacts.reset(self.pairs.len(), true);
        let mut batch = HullBatch::default();
        for pairs in self.pairs.chunks(L::WIDTH) {
            for pair in pairs {
                let [.., x, y] = units.plans[pair.slot as usize];
                batch.push([pair.wall.hull.view(), units.hull(awake, pair.slot as usize).view()], x.abs() + y.abs());
            }
            let manifolds = batch.collide(lanes);
            for (lane, pair) in pairs.iter().enumerate() {
                let (mut manifold, body) = (manifolds[lane], &awake[pair.slot as usize]);
                if pair.seamed
                    && !manifold.is_empty()
                    && let Some(collider) = body.collider(0)
                {
                    let ([wall, unit], ours) = (batch.hulls(lane), Proxy::of(body, 0, collider));
                    manifold = state.exposed_contact(manifold, (&pair.wall.proxy, wall), (&ours, unit));
                }
                self.contacts.set(pair.rank as usize, &batch.shrink(lane, manifold));
            }
        }
        // The rigid stages have a lent unit's contacts too, and it is theirs that are kept.
        self.contacts.link(Workers::ONE, &state.contacts.awake, units.fixed(), |pair| {
            let (key, place) = self.order[pair];
            let slot = self.pairs[place as usize].slot;
            ([units.fixed() as u32, slot], key, units.roles[slot as usize] & role::LENT != 0)
        });
        self.contacts.keys.clear();
        let linked = &self.contacts.ends[..self.contacts.fates.len()];
        self.contacts.keys.extend(linked.iter().map(|ends| self.order[ends[3] as usize].0));
    }

    /// Whatever the passes left undone, no unit goes deeper into a wall than it is, or than can be seen.
    pub fn guard(&self, units: &mut Units) {
        for pairs in self.pairs.chunk_by(|a, b| a.slot == b.slot) {
            let walls = pairs.iter().map(|pair| self.contacts.rows[pair.rank as usize]).filter(|row| row[2] != APART);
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
