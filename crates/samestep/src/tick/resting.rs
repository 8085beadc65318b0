//! Fetching the resting colliders that the awake ones may meet, and finding the sleepers that they disturb.

use super::{nearby::Nearby, proxies::Proxies, ration::Ration, solver::steady_sweep};
use crate::{
    Aabb, BodyId,
    geom::{
        Manifold,
        impact::{Impact, Mover},
        sort::list_marked,
        tolerance::{MARGIN, SLOP},
    },
    lanes::Workers,
    state::{
        State,
        proxy::{Placed, Proxy},
    },
};
use alloc::vec::Vec;

#[derive(Default)]
pub struct Resting {
    fixed: Nearby,
    sleepers: Nearby,
    /// The awake proxies that may have any to meet: whether each does, and their places.
    marks: Vec<bool>,
    chosen: Vec<u32>,
}

/// For the sleeping bodies that an awake one touches, unless nobody asks.
type Touched<'a> = Option<&'a mut Vec<BodyId>>;

impl Resting {
    /// Appends to the placed `proxies`.
    pub fn fetch(&mut self, workers: Workers, state: &State, proxies: &mut Proxies, mut touched: Touched) {
        let (Self { fixed, sleepers, marks, chosen }, awake) = (self, proxies.awake);
        marks.clear();
        marks.resize(awake, false);
        for i in proxies.swept_against_all.iter().map(|&i| i as usize) {
            marks[i] = proxies.list[i].is(Proxy::KINEMATIC);
        }
        fixed.update(workers, &state.index.fixed, &proxies.bounds[..awake], marks);
        sleepers.update(workers, &state.index.sleepers, &proxies.bounds[..awake], marks);
        list_marked(chosen, awake, |run| marks[run].iter().copied());
        proxies.resting_ranges.resize(awake, [0; 2]);
        proxies.fetched_for.clear();
        proxies.crowded = 0;
        let mut ration = Ration::default();
        for i in chosen.iter().map(|&i| i as usize) {
            let (area, start, mut served) = (proxies.bounds(i), proxies.list.len() as u32, true);
            if let (Some(fixed), Some(sleepers)) = (fixed.around(i), sleepers.around(i)) {
                for (bounds, placed) in fixed.iter().filter(|found| found.0.overlaps(area)) {
                    proxies.meet(state, i, (*bounds, placed, false), &mut touched);
                }
                for (bounds, placed) in sleepers.iter().filter(|found| found.0.overlaps(area)) {
                    proxies.meet(state, i, (*bounds, placed, true), &mut touched);
                }
            } else {
                served = proxies.meet_many(state, i, &mut ration, &mut touched);
            }
            proxies.resting_ranges[i] = [start, proxies.list.len() as u32];
            if let Some(touched) = &mut touched
                && served
                && proxies.list[i].flags & (Proxy::KINEMATIC | Proxy::SENSOR) == Proxy::KINEMATIC
            {
                proxies.sleepers_ahead(state, i, touched);
            }
        }
    }
}

impl Proxies {
    #[inline(always)]
    fn meet(
        &mut self,
        state: &State,
        i: usize,
        (bounds, placed, sleeps): (Aabb, &Placed, bool),
        touched: &mut Touched,
    ) {
        let (ours, theirs) = (&self.list[i], &placed.proxy);
        if (sleeps && !theirs.is(Proxy::DYNAMIC)) || !ours.meets(theirs) {
            return;
        }
        if !sleeps || ours.is(Proxy::SENSOR) || theirs.is(Proxy::SENSOR) {
            self.push_resting(bounds, placed, state.bodies.awake.len() as i32);
            self.fetched_for.push(i as u32);
        } else if let Some(touched) = touched
            && self.disturbs(state, i, placed)
        {
            touched.push(theirs.body);
        }
    }

    /// Returns whether the ration was enough.
    #[inline(never)]
    fn meet_many(&mut self, state: &State, i: usize, ration: &mut Ration, touched: &mut Touched) -> bool {
        let (listed, rows, woken) = (self.list.len(), self.rows.len(), touched.as_ref().map_or(0, |list| list.len()));
        let served = ration.visit(&state.index, self.bounds(i), |bounds, placed, sleeps| {
            self.meet(state, i, (bounds, placed, sleeps), touched);
        });
        if !served {
            self.truncate(listed, rows);
            self.fetched_for.truncate(listed - self.awake);
            touched.iter_mut().for_each(|list| list.truncate(woken));
            self.crowded += 1;
        }
        served
    }

    /// Nothing stops a kinematic collider, so the sleepers that it will reach in this tick must wake beforehand.
    fn sleepers_ahead(&self, state: &State, i: usize, touched: &mut Vec<BodyId>) {
        let (ours, body) = (&self.list[i], &state.bodies.awake[self.slot(i)]);
        let (sweep, reach) = (steady_sweep(body), body.model.core_reach);
        let arc = sweep.arc(reach);
        let area = self.bounds(i).swept(sweep.travel).grown(arc.min(2 * i64::from(reach)) as i32);
        state.index.sleepers.overlapping(area, |_, placed| {
            let theirs = &placed.proxy;
            if theirs.is(Proxy::DYNAMIC) && !theirs.is(Proxy::SENSOR) && ours.meets(theirs) {
                let shape = body.collider(ours.index).map(|collider| &collider.shape);
                let (mover, sleeper) =
                    (Mover { shape, sweep, hull: self.hull(i), arc }, Mover::still(placed.hull.view()));
                let start = Impact::at(&sleeper, &mover, 0);
                let reached = start.gap > 0 && start.advance(&sleeper, &mover, 0, SLOP.into()).is_some();
                touched.extend((reached && !state.keeps_apart(ours.body, theirs.body)).then_some(theirs.body));
            }
        });
    }

    /// A still body wakes only what would share its island, or two near neighbours would wake each other for ever.
    #[inline(never)]
    fn disturbs(&self, state: &State, i: usize, sleeper: &Placed) -> bool {
        let reach = if state.bodies.awake[self.slot(i)].motion.still == 0 { MARGIN } else { SLOP };
        let manifold = Manifold::between(self.hull(i), sleeper.hull.view());
        !manifold.is_empty() && manifold.gap() < reach && !state.keeps_apart(self.list[i].body, sleeper.proxy.body)
    }

    #[inline(always)]
    fn push_resting(&mut self, bounds: Aabb, placed: &Placed, slot: i32) {
        let hull = placed.hull.view();
        self.list.push(placed.proxy);
        self.hulls.push([self.rows.len() as i32, hull.rows.len() as i32, hull.radius, slot]);
        self.bounds.push(bounds.raw());
        self.rows.extend_from_slice(hull.rows);
    }
}
