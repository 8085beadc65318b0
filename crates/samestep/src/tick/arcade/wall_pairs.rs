//! Finding the resting colliders near each unit, and how it meets those that cannot move.

use super::{
    coverage::Coverage,
    hulls::HullBatch,
    plans::first_speeds_of,
    units::{BLOCK, SHARE, Units},
};
use crate::{
    Aabb, BodyId,
    geom::{
        HullRef,
        pairs::CROWD,
        seam::{self, Spot},
    },
    lanes::{Lanes, Listing, MAX_WIDTH, Row, Workers, lend_to_first},
    state::{
        State,
        proxy::{Placed, Proxy},
        unit::role,
    },
    tick::slots::Slots,
};
use alloc::vec::Vec;
use arrayvec::ArrayVec;

/// Among more, looking at every two for a seam would take longer than their manifolds.
const FEW_WALLS: usize = 12;

/// A unit and a fixed collider whose boxes overlap.
#[derive(Clone, Copy)]
pub struct Pair {
    pub slot: u32,
    pub wall: BodyId,
    pub collider: u32,
}

/// By unit, then by wall. Every normal points from the wall to the unit.
#[derive(Default)]
pub struct WallPairs {
    pub pairs: Vec<Pair>,
    /// As [`rows_of`](super::constraints::rows_of) gives them.
    pub rows: Vec<Row>,
    pub points: Vec<[i32; 2]>,
}

#[derive(Default)]
pub struct WallFinder {
    pub found: WallPairs,
    coverage: Coverage,
    runs: Vec<Run>,
}

/// One thread's units.
#[derive(Default)]
struct Run {
    found: WallPairs,
    near: Listing<i32>,
    /// Slots, with their new roles.
    recast: Vec<(u32, u8)>,
    /// The walls that are circles go apart, since they take a quarter of the work.
    batches: [HullBatch; 2],
}

/// What a resting collider is to a unit.
enum Encounter {
    Nothing,
    Lends,
    Wall,
}

/// A run's way through its units.
struct Search<'a, L> {
    lanes: L,
    scene: (&'a State, &'a Slots, &'a Units),
    coverage: &'a Coverage,
    found: &'a mut WallPairs,
    batches: &'a mut [HullBatch; 2],
    /// For each batch: the lanes whose wall is one-sided, or whose unit is near another that may hide part of it.
    seams: [ArrayVec<(usize, &'a Proxy), MAX_WIDTH>; 2],
}

impl WallFinder {
    /// Finds each unit's walls. A unit near any other resting collider is lent, and a fast one is given up to be swept.
    pub fn find<L: Lanes>(&mut self, (lanes, workers): (L, Workers), state: &State, slots: &Slots, units: &mut Units) {
        self.coverage.draw(&state.index, units);
        lend_to_first(&mut self.found, &mut self.runs, |run| &mut run.found);
        let runs = workers.share_with(&mut self.runs, [units.fixed(), SHARE], (), |part, (), run| {
            let Run { found, near, recast, batches } = run;
            found.pairs.clear();
            recast.clear();
            let mut search = Search {
                lanes,
                scene: (state, slots, units),
                coverage: &self.coverage,
                found,
                batches,
                seams: Default::default(),
            };
            for (first, boxes) in part.range.clone().step_by(BLOCK).zip(units.boxes[part.range].chunks(BLOCK)) {
                self.coverage.list_near(lanes, boxes, near);
                for (place, chain) in near.iter().copied().map(Coverage::open) {
                    let (slot, role) = (first + place, units.roles[first + place]);
                    let new_role = match self.coverage.chains.only(chain) {
                        _ if role == 0 => 0,
                        Some(only) => search.meet_one(slot, &only.placed, only.sleeps),
                        None => search.meet_all(slot, chain),
                    };
                    if new_role != role {
                        recast.push((slot as u32, new_role));
                    }
                }
            }
            (0..2).for_each(|kind| search.collide(kind));
            drop(search);
            found.rows.truncate(found.pairs.len());
            found.points.truncate(found.pairs.len());
        });
        for (index, run) in runs {
            workers.take_part(&mut self.found.pairs, &mut run.found.pairs, index);
            workers.take_part(&mut self.found.rows, &mut run.found.rows, index);
            workers.take_part(&mut self.found.points, &mut run.found.points, index);
            run.recast.iter().for_each(|&(slot, role)| units.set_role(slot as usize, role));
        }
    }
}

/// Spares a disc those of its sorted walls that it could meet only at a seam. On level tiles, one is left.
#[inline]
fn drop_seams(walls: &mut ArrayVec<&Placed, { CROWD + 1 }>, centre @ [x, y]: [i32; 2]) {
    let (disc, mut nth) = (HullRef { rows: &[[x, y, 0, 0]], radius: 0 }, 0);
    while let (Some(&wall), 2..=FEW_WALLS) = (walls.get(nth), walls.len()) {
        if let Some(ends) = seam::face_under(wall.hull.view(), centre)
            && wall.proxy.faces(wall.hull.view(), disc)
        {
            walls.retain(|other| core::ptr::eq(*other, wall) || !seam::only_joins(other.hull.view(), ends, centre));
        }
        nth = walls.partition_point(|other| other.proxy.key() <= wall.proxy.key());
    }
}

impl<'a, L: Lanes> Search<'a, L> {
    #[inline(always)]
    fn judge(&self, slot: usize, Placed { proxy, .. }: &Placed, sleeps: bool) -> Encounter {
        let (state, slots, units) = self.scene;
        let is_excluded = || !state.excluded.is_empty() && state.is_excluded(slots.id(slot), proxy.body);
        if !units.filter(slot).meets(proxy.filter) || (sleeps && !proxy.is(Proxy::DYNAMIC)) || is_excluded() {
            Encounter::Nothing
        } else if sleeps || proxy.is(Proxy::SENSOR | Proxy::ONE_WAY) {
            Encounter::Lends
        } else {
            Encounter::Wall
        }
    }

    /// For a unit whose box overlaps one resting collider's. Returns its role from now on.
    #[inline(always)]
    fn meet_one(&mut self, slot: usize, placed: &'a Placed, sleeps: bool) -> u8 {
        match self.judge(slot, placed, sleeps) {
            Encounter::Nothing => self.meet(slot, &[], false),
            Encounter::Lends => self.meet(slot, &[], true),
            Encounter::Wall => self.meet(slot, &[placed], false),
        }
    }

    /// As [`meet_one`](Self::meet_one), for any number.
    #[inline(never)]
    fn meet_all(&mut self, slot: usize, chain: u16) -> u8 {
        let area = Aabb::from_raw(self.scene.2.boxes[slot]);
        let (mut walls, mut lent, mut seen) = (ArrayVec::<_, { CROWD + 1 }>::new(), false, 0);
        let is_one_too_many = |placed: &'a Placed, sleeps| {
            match self.judge(slot, placed, sleeps) {
                Encounter::Nothing => {}
                Encounter::Lends => lent = true,
                Encounter::Wall => walls.push(placed),
            }
            seen += 1;
            seen > CROWD
        };
        if self.coverage.any_overlapping((area, chain), is_one_too_many) {
            // The rigid stages ration what a unit in a pile-up may see.
            return 0;
        }
        walls.sort_unstable_by_key(|wall| wall.proxy.key());
        let [x, y, ..] = self.scene.2.discs[slot];
        if self.scene.2.roles[slot] & role::SHAPED == 0 {
            drop_seams(&mut walls, [x, y]);
        }
        self.meet(slot, &walls, lent)
    }

    #[inline(always)]
    fn meet(&mut self, slot: usize, walls: &[&'a Placed], lent: bool) -> u8 {
        let units = self.scene.2;
        if (lent || !walls.is_empty()) && units.is_fast(slot) {
            return 0;
        }
        for wall in walls {
            self.add(slot, wall, walls.len() > 1 || wall.proxy.is(Proxy::ONE_SIDED));
        }
        units.roles[slot] | (role::LENT * u8::from(lent))
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, Placed { proxy, hull }: &'a Placed, seamed: bool) {
        let ((state, _, units), wall) = (self.scene, hull.view());
        let (kind, plan @ [.., x, y]) = (usize::from(wall.rows.len() > 1), units.plans[slot]);
        let (batch, [vx, vy, ..]) = (&mut self.batches[kind], first_speeds_of(plan, false));
        self.seams[kind].extend(seamed.then_some((batch.len, proxy)));
        let unit = units.hull(&state.bodies.awake, slot);
        batch.push(self.found.pairs.len(), [wall, unit.view()], x.abs() + y.abs(), ([vx, vy], 0));
        self.found.pairs.push(Pair { slot: slot as u32, wall: proxy.body, collider: proxy.index });
        if batch.len == L::WIDTH {
            self.collide(kind);
        }
    }

    #[inline(never)]
    fn collide(&mut self, kind: usize) {
        let (state, batch, WallPairs { pairs, rows, points }) =
            (self.scene.0, &mut self.batches[kind], &mut *self.found);
        if batch.len == 0 {
            return;
        }
        batch.collide(self.lanes);
        for (lane, wall) in self.seams[kind].drain(..) {
            let body = &state.bodies.awake[pairs[batch.places[lane] as usize].slot as usize];
            let ours = Proxy::of(body, 0, body.collider(0).expect("a unit has a first collider"));
            batch.mend(lane, |manifold, [theirs, unit]| {
                let hidden = |spot: Spot| {
                    self.coverage.any_fixed_at(spot.point, |other| state.hides(other, spot, wall, (&ours, unit)))
                };
                seam::mend(manifold, (theirs, wall.is(Proxy::ONE_SIDED)), unit, hidden)
            });
        }
        rows.resize(rows.len().max(pairs.len()), [0; 4]);
        points.resize(rows.len(), [0; 2]);
        batch.deliver(self.lanes, rows, points);
    }
}
