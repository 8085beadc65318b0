//! Contacts between units and what cannot move, and the guarantee that walls win.

use super::{
    constraints::{APART, Constraints},
    coverage::Coverage,
    hulls::HullBatch,
    units::{Units, hull_of, role},
};
use crate::{
    Aabb,
    geom::{height, pairs::CROWD, tolerance::SLOP},
    lanes::Lanes,
    round,
    state::{
        State,
        contact::ContactKey,
        proxy::{Placed, Proxy},
    },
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
    /// By unit, then by wall.
    pairs: Vec<Pair>,
    order: Vec<(ContactKey, u32)>,
}

impl Walls {
    pub fn count(&self) -> u32 {
        self.pairs.len() as u32
    }

    /// Lists each unit's walls. A unit near any other resting collider is lent, and a fast one is given up to be swept.
    pub fn find(&mut self, state: &State, units: &mut Units) {
        self.coverage.draw(&state.index, units);
        self.near.resize(units.roles.len(), 0);
        let mut count = 0;
        for ((slot, &bounds), &role) in (0..).zip(&units.boxes).zip(&units.roles) {
            self.near[count] = slot;
            count += usize::from((role != 0) & self.coverage.may_meet(bounds));
        }
        self.pairs.clear();
        for place in 0..count {
            let slot = self.near[place] as usize;
            self.find_for(state, slot, Aabb::from_raw(units.boxes[slot]), &mut units.roles[slot]);
        }
    }

    fn find_for(&mut self, state: &State, slot: usize, area: Aabb, role: &mut u8) {
        let (body, first) = (&state.bodies.awake[slot], self.pairs.len());
        let meets = |other: &Proxy| {
            body.model.unit.is_some_and(|unit| unit.filter.meets(other.filter))
                && !state.is_excluded(body.id(), other.body)
        };
        let (mut lent, mut seen) = (false, 0);
        // The rigid stages ration what a unit in a pile-up may see.
        let mut is_too_many = || {
            seen += 1;
            seen > CROWD
        };
        let crowded = state.index.sleepers.any_overlapping(area, |_, other| {
            lent |= other.proxy.is(Proxy::DYNAMIC) && meets(&other.proxy);
            is_too_many()
        }) || state.index.fixed.any_overlapping(area, |_, wall| {
            if !meets(&wall.proxy) {
                return is_too_many();
            }
            if wall.proxy.is(Proxy::SENSOR | Proxy::ONE_WAY) {
                lent = true;
            } else {
                self.pairs.push(Pair {
                    slot: slot as u32,
                    wall: wall.clone(),
                    seamed: wall.proxy.is(Proxy::ONE_SIDED),
                    rank: 0,
                });
            }
            is_too_many()
        });
        let found = &mut self.pairs[first..];
        if crowded || (*role & role::FAST != 0 && (lent || !found.is_empty())) {
            *role = 0;
            return self.pairs.truncate(first);
        }
        *role |= role::LENT * u8::from(lent);
        if found.len() > 1 {
            found.sort_unstable_by_key(|pair| pair.wall.proxy.key());
            found.iter_mut().for_each(|pair| pair.seamed = true);
        }
    }

    pub fn collide<L: Lanes>(&mut self, lanes: L, state: &State, units: &Units) {
        let awake = &state.bodies.awake;
        self.order.clear();
        self.order.extend(self.pairs.iter().zip(0..).map(|(pair, place)| {
            let (id, wall) = (awake[pair.slot as usize].id(), &pair.wall.proxy);
            let (ids, colliders) =
                if wall.body < id { ([wall.body, id], [wall.index, 0]) } else { ([id, wall.body], [0, wall.index]) };
            (ContactKey::new(ids, colliders), place)
        }));
        self.order.sort_unstable_by_key(|entry| entry.0);
        (0..).zip(&self.order).for_each(|(rank, &(_, place))| self.pairs[place as usize].rank = rank);

        self.contacts.reset(self.pairs.len(), true);
        let mut batch = HullBatch::default();
        for pairs in self.pairs.chunks(L::WIDTH) {
            for pair in pairs {
                let [.., x, y] = units.plans[pair.slot as usize];
                batch.push([pair.wall.hull.view(), hull_of(&awake[pair.slot as usize]).view()], x.abs() + y.abs());
            }
            let manifolds = batch.collide(lanes);
            for (lane, pair) in pairs.iter().enumerate() {
                let (mut manifold, body) = (manifolds[lane], &awake[pair.slot as usize]);
                if let Some(collider) = body.collider(0).filter(|_| pair.seamed && !manifold.is_empty()) {
                    let ([wall, unit], ours) = (batch.hulls(lane), Proxy::of(body, 0, collider));
                    manifold = state.exposed_contact(manifold, (&pair.wall.proxy, wall), (&ours, unit));
                }
                self.contacts.set(pair.rank as usize, &batch.shrink(lane, manifold));
            }
        }
        // The rigid stages have a lent unit's contacts too, and it is theirs that are kept.
        let pairs = self.order.iter().map(|&(key, place)| {
            let slot = self.pairs[place as usize].slot;
            ([units.fixed() as u32, slot], key, units.roles[slot as usize] & role::LENT != 0)
        });
        self.contacts.link(&state.contacts.awake, units.fixed(), pairs);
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
