//! Placing the awake colliders, and fetching the resting ones that they may meet.

use super::{pad, ration::Ration, solver::steady_sweep};
use crate::{
    Aabb, BodyId, Collider,
    geom::{
        HullRef, Manifold,
        impact::{Impact, Mover},
        place_hulls,
        tolerance::{MARGIN, SLOP},
    },
    lanes::{Lanes, Row},
    state::{
        State,
        proxy::{Placed, Proxy},
    },
};
use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;

/// The awake colliders in key order, then for each of them a copy of every resting collider that it may meet.
#[derive(Default)]
pub struct Proxies {
    pub list: Vec<Proxy>,
    /// For each: its first row, its number of rows, its radius and its body's slot. Resting bodies share the slot
    /// after the last awake one.
    pub hulls: Vec<Row>,
    pub bounds: Vec<Row>,
    /// The vertices and normals of all of them, in the world.
    pub rows: Vec<Row>,
    /// How many are awake.
    pub awake: usize,
    /// Where each awake one's resting colliders start, and the end.
    resting_starts: Vec<u32>,
    /// For each awake body: its centre, cosine and sine.
    pub poses: Vec<Row>,
    /// The flags of all the awake ones together.
    pub flags: u16,
    /// Whether some awake body has several.
    pub compound: bool,
    /// Whether the awake ones differ in their numbers of vertices, or in being round.
    pub mixed_shapes: bool,
    /// How many got no resting colliders, for overlapping too many.
    pub crowded: u32,
    local: Vec<Row>,
    jobs: Vec<Row>,
    order: Vec<i32>,
}

impl Proxies {
    /// Returns the sleeping bodies that an awake one touches.
    pub fn place<L: Lanes>(&mut self, lanes: L, state: &State) -> Vec<BodyId> {
        self.list_awake(state);
        pad::<L>(&mut self.order);
        lanes.enter(
            #[inline(always)]
            || {
                place_hulls(
                    lanes,
                    &self.order,
                    &self.jobs,
                    (&self.local, &self.poses),
                    (&mut self.rows, &mut self.bounds),
                )
            },
        );
        self.fetch_resting(state)
    }

    fn list_awake(&mut self, state: &State) {
        for list in [&mut self.hulls, &mut self.bounds, &mut self.poses, &mut self.local, &mut self.jobs] {
            list.clear();
        }
        self.list.clear();
        (self.flags, self.compound) = (0, false);
        let (mut rows, mut shared) = (0, (core::ptr::null(), 0));
        for (slot, body) in (0..).zip(&state.bodies.awake) {
            self.poses.push(body.transform().row());
            // A run of bodies with one model shares one copy of its rows.
            let (model, pivot) = (Arc::as_ptr(&body.model), body.model.pivot.raw());
            if shared.0 != model {
                shared = (model, self.local.len());
            }
            let mut local = shared.1;
            self.compound |= body.model.colliders.len() > 1;
            body.model.colliders.for_each(|index, collider| {
                if !collider.enabled {
                    return;
                }
                let (proxy, shape) = (Proxy::of(body, index, collider), collider.shape.rows());
                if local == self.local.len() {
                    self.local.extend(shape.iter().map(|&[x, y, nx, ny]| [x - pivot[0], y - pivot[1], nx, ny]));
                }
                let (count, radius) = (shape.len() as i32, collider.shape.radius().raw() as i32);
                self.jobs.push([local as i32, rows, count, slot]);
                self.hulls.push([rows, count, radius, slot]);
                self.bounds.push([radius, 0, 0, 0]);
                self.list.push(proxy);
                self.flags |= proxy.flags;
                (rows, local) = (rows + count, local + shape.len());
            });
        }
        self.awake = self.list.len();
        self.mixed_shapes = self.list.array_windows().any(|[a, b]| (a.vertices, a.round) != (b.vertices, b.round));
        self.rows.resize(rows as usize, [0; 4]);
        self.order.clear();
        self.order.extend(0..self.awake as i32);
    }

    fn fetch_resting(&mut self, state: &State) -> Vec<BodyId> {
        let (mut touched, fixed_slot) = (Vec::new(), state.bodies.awake.len() as i32);
        let mut ration = Ration::default();
        self.resting_starts.clear();
        self.crowded = 0;
        for i in 0..self.awake {
            let (listed, rows, woken) = (self.list.len(), self.rows.len(), touched.len());
            self.resting_starts.push(listed as u32);
            let served = ration.visit(&state.index, self.bounds(i), |bounds, placed, sleeps| {
                let (ours, theirs) = (&self.list[i], &placed.proxy);
                if (sleeps && !theirs.is(Proxy::DYNAMIC)) || !ours.meets(theirs) {
                    return;
                }
                if !sleeps || ours.is(Proxy::SENSOR) || theirs.is(Proxy::SENSOR) {
                    self.push_resting(bounds, placed, fixed_slot);
                } else if self.disturbs(state, i, placed) {
                    touched.push(theirs.body);
                }
            });
            if !served {
                self.list.truncate(listed);
                self.hulls.truncate(listed);
                self.bounds.truncate(listed);
                self.rows.truncate(rows);
                touched.truncate(woken);
                self.crowded += 1;
            } else if self.list[i].flags & (Proxy::KINEMATIC | Proxy::SENSOR) == Proxy::KINEMATIC {
                self.sleepers_ahead(state, i, &mut touched);
            }
        }
        self.resting_starts.push(self.list.len() as u32);
        touched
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
    fn disturbs(&self, state: &State, i: usize, sleeper: &Placed) -> bool {
        let reach = if state.bodies.awake[self.slot(i)].motion.still == 0 { MARGIN } else { SLOP };
        let manifold = Manifold::between(self.hull(i), sleeper.hull.view());
        !manifold.is_empty() && manifold.gap() < reach && !state.keeps_apart(self.list[i].body, sleeper.proxy.body)
    }

    fn push_resting(&mut self, bounds: Aabb, placed: &Placed, slot: i32) {
        let hull = placed.hull.view();
        self.list.push(placed.proxy);
        self.hulls.push([self.rows.len() as i32, hull.rows.len() as i32, hull.radius, slot]);
        self.bounds.push(bounds.raw());
        self.rows.extend_from_slice(hull.rows);
    }

    #[inline]
    pub fn hull(&self, proxy: usize) -> HullRef<'_> {
        let [first, count, radius, _] = self.hulls[proxy];
        HullRef { rows: &self.rows[first as usize..][..count as usize], radius }
    }

    #[inline]
    pub fn bounds(&self, proxy: usize) -> Aabb {
        Aabb::from_raw(self.bounds[proxy])
    }

    #[inline]
    pub fn slot(&self, proxy: usize) -> usize {
        self.hulls[proxy][3] as usize
    }

    /// The resting colliders that an awake one may meet, in no set order.
    #[inline]
    pub fn resting_near(&self, proxy: usize) -> Range<usize> {
        self.resting_starts[proxy] as usize..self.resting_starts[proxy + 1] as usize
    }

    /// The whole collider, for what its proxy leaves out.
    pub fn collider<'a>(&self, state: &'a State, proxy: usize) -> Option<&'a Collider> {
        let Proxy { body, index, .. } = self.list[proxy];
        state.bodies.awake.get(self.slot(proxy)).or_else(|| state.bodies.resting().get(&body))?.collider(index)
    }
}
