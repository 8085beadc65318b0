//! The colliders that a tick works on, placed in the world.

use super::pad;
use crate::{
    Aabb, Body, BodyId, Collider,
    geom::{HullRef, place_hulls, sort::list_marked},
    lanes::{Fx, Lanes, MAX_WIDTH, Part, Plain, Row, Split, Workers},
    state::{State, contact::ContactKey, model::Model, proxy::Proxy},
};
use alloc::{sync::Arc, vec::Vec};
use core::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// The fewest bodies that are worth a thread.
const SHARE: usize = 1024;

/// A body as it was listed. Holding its model keeps the address from being used for another.
struct Listed {
    id: BodyId,
    model: Arc<Model>,
    /// How long `list`, `rows` and `local` were after it.
    ends: [u32; 3],
}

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
    /// Where each awake one's resting colliders start and end, if it has any.
    pub resting_ranges: Vec<[u32; 2]>,
    /// For each resting one, that awake one.
    pub fetched_for: Vec<u32>,
    /// For each awake body: its centre, cosine and sine.
    pub poses: Vec<Row>,
    /// The flags of all the awake ones together.
    pub flags: u16,
    /// The awake ones that are swept against, or by, every awake body.
    pub swept_against_all: Vec<u32>,
    /// The proxies of each awake body that has several.
    pub compounds: Vec<Range<u32>>,
    /// Whether the awake ones differ in complexity.
    pub mixed_shapes: bool,
    /// Whether any two awake ones of different bodies [meet](Proxy::meets).
    pub all_meet: bool,
    /// How many got no resting colliders, for overlapping too many.
    pub crowded: u32,
    /// The awake bodies of the last call. What follows from them is made again only from the first that differs.
    listed: Vec<Listed>,
    local: Vec<Row>,
    jobs: Vec<Row>,
    /// The jobs by their numbers of rows, in whole batches. Empty if they are alike, or many enough for threads.
    order: Vec<i32>,
}

/// A run of the jobs of [`place_hulls`], with what they write.
struct Placing<'a> {
    jobs: &'a [Row],
    rows: &'a mut [Row],
    bounds: &'a mut [Row],
}

impl Split for Placing<'_> {
    fn split(self, at: usize) -> (Self, Self) {
        let (jobs, bounds) = (self.jobs.split_at(at), self.bounds.split_at_mut(at));
        let rows = self.rows.split_at_mut((self.jobs[at][1] - self.jobs[0][1]) as usize);
        (Self { jobs: jobs.0, rows: rows.0, bounds: bounds.0 }, Self { jobs: jobs.1, rows: rows.1, bounds: bounds.1 })
    }
}

/// Fills in each body's centre, cosine and sine. The poses fill whole batches.
fn pose<L: Lanes>(lanes: L, bodies: &[Body], poses: &mut [Row]) {
    for (pose, Body { motion, .. }) in poses.iter_mut().zip(bodies) {
        let [x, y] = motion.centre.raw();
        *pose = [x, y, motion.angle.raw() as i32, 0];
    }
    lanes.enter(
        #[inline(always)]
        || {
            for poses in poses.chunks_exact_mut(L::WIDTH).take(bodies.len().div_ceil(L::WIDTH)) {
                let [x, y, angle, _] = lanes.read_rows(poses);
                let turn = Fx::new(lanes, angle).cos_sin();
                lanes.write_rows([x, y, turn.x.raw, turn.y.raw], poses);
            }
        },
    );
}

impl Proxies {
    /// Lists and places the awake ones.
    pub fn place<L: Lanes>(&mut self, (lanes, workers): (L, Workers), awake: &[Body]) {
        let is_same = |(was, body): &(&Listed, &Body)| was.id == body.id() && Arc::ptr_eq(&was.model, &body.model);
        let common = AtomicUsize::new(self.listed.len().min(awake.len()));
        workers.share(common.load(Relaxed), SHARE, (), |Part { range, .. }, ()| {
            let same = self.listed[range.clone()].iter().zip(&awake[range.clone()]).take_while(is_same).count();
            if same < range.len() {
                common.fetch_min(range.start + same, Relaxed);
            }
            0
        });
        let same = common.into_inner();
        let [proxies, rows, _] = self.ends_before(same);
        self.truncate(proxies, rows);
        if same < self.listed.len().max(awake.len()) {
            self.list_from(same, awake);
            self.summarise();
        }
        self.poses.resize(awake.len().next_multiple_of(MAX_WIDTH), [0; 4]);
        workers.share(awake.len(), SHARE, &mut self.poses[..], |part, poses| {
            pose(lanes, &awake[part.range], poses);
            0
        });
        self.poses.truncate(awake.len());
        self.bounds.resize(self.awake, [0; 4]);
        let placing = Placing { jobs: &self.jobs, rows: &mut self.rows, bounds: &mut self.bounds };
        workers.share(self.awake, SHARE, placing, |_, Placing { jobs, rows, bounds }| {
            lanes.enter(
                #[inline(always)]
                || place_hulls(lanes, (jobs, &self.order), (&self.local, &self.poses), (rows, bounds)),
            );
            0
        });
    }

    pub fn truncate(&mut self, proxies: usize, rows: usize) {
        self.list.truncate(proxies);
        self.hulls.truncate(proxies);
        self.bounds.truncate(proxies);
        self.rows.truncate(rows);
    }

    fn ends_before(&self, slot: usize) -> [usize; 3] {
        self.listed[..slot].last().map_or([0; 3], |last| last.ends.map(|end| end as usize))
    }

    fn list_from(&mut self, first: usize, awake: &[Body]) {
        let [proxies, rows, local] = self.ends_before(first);
        self.jobs.truncate(proxies);
        self.local.truncate(local);
        self.listed.truncate(awake.len());
        let (mut rows, mut shared) = (rows as i32, (core::ptr::null(), 0));
        for (slot, body) in awake.iter().enumerate().skip(first) {
            // A run of bodies with one model shares one copy of its rows.
            let (model, pivot) = (Arc::as_ptr(&body.model), body.model.pivot.raw());
            if shared.0 != model {
                shared = (model, self.local.len());
            }
            let mut local = shared.1;
            body.model.colliders.for_each(
                #[inline(always)]
                |index, collider| {
                    if !collider.enabled {
                        return;
                    }
                    let shape = collider.shape.rows();
                    if local == self.local.len() {
                        self.local.extend(shape.iter().map(|&[x, y, nx, ny]| [x - pivot[0], y - pivot[1], nx, ny]));
                    }
                    let (count, radius) = (shape.len() as i32, collider.shape.radius().raw() as i32);
                    self.jobs.push([local as i32 * 8 + count, rows, radius, slot as i32]);
                    self.hulls.push([rows, count, radius, slot as i32]);
                    self.list.push(Proxy::of(body, index, collider));
                    (rows, local) = (rows + count, local + shape.len());
                },
            );
            let ends = [self.list.len() as u32, rows as u32, self.local.len() as u32];
            match self.listed.get_mut(slot) {
                Some(was) if Arc::ptr_eq(&was.model, &body.model) => (was.id, was.ends) = (body.id(), ends),
                Some(was) => *was = Listed { id: body.id(), model: Arc::clone(&body.model), ends },
                None => self.listed.push(Listed { id: body.id(), model: Arc::clone(&body.model), ends }),
            }
        }
        self.rows.resize(rows as usize, [0; 4]);
    }

    fn summarise(&mut self) {
        self.awake = self.list.len();
        self.order.clear();
        self.compounds.clear();
        let mut start = 0;
        let bodies = self.listed.iter().map(|body| core::mem::replace(&mut start, body.ends[0])..body.ends[0]);
        self.compounds.extend(bodies.filter(|proxies| proxies.len() > 1));
        let is_swept = |proxy: &Proxy| proxy.is(Proxy::KINEMATIC | Proxy::BULLET | Proxy::SENSOR);
        list_marked(&mut self.swept_against_all, self.awake, |run| self.list[run].iter().map(is_swept));
        (self.flags, self.mixed_shapes, self.all_meet) = (0, false, true);
        let Some(first) = self.list.first() else { return };
        for proxy in &self.list {
            self.flags |= proxy.flags;
            self.mixed_shapes |= proxy.complexity != first.complexity;
            self.all_meet &= proxy.is(Proxy::DYNAMIC) && proxy.filter == first.filter;
        }
        self.all_meet &= first.filter.meets(first.filter) && self.flags & (Proxy::SENSOR | Proxy::ONE_WAY) == 0;
        if self.mixed_shapes && self.awake < 2 * SHARE {
            self.order.extend(0..self.awake as i32);
            self.order.sort_unstable_by_key(|&job| self.hulls[job as usize][1]);
            pad::<Plain<MAX_WIDTH>>(&mut self.order);
        }
    }

    /// Those of an awake body.
    #[inline]
    pub fn of(&self, slot: usize) -> Range<usize> {
        self.ends_before(slot)[0]..self.listed[slot].ends[0] as usize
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

    #[inline]
    pub fn key(&self, pair: [u32; 2]) -> ContactKey {
        let (a, b) = (&self.list[pair[0] as usize], &self.list[pair[1] as usize]);
        ContactKey::new([a.body, b.body], [a.index, b.index])
    }

    /// The resting colliders that an awake one may meet, in no set order. It must have some.
    #[inline]
    pub fn resting_near(&self, proxy: usize) -> Range<usize> {
        self.resting_ranges[proxy][0] as usize..self.resting_ranges[proxy][1] as usize
    }

    /// The whole collider, for what its proxy leaves out.
    pub fn collider<'a>(&self, state: &'a State, proxy: usize) -> Option<&'a Collider> {
        let Proxy { body, index, .. } = self.list[proxy];
        state.bodies.awake.get(self.slot(proxy)).or_else(|| state.bodies.resting().get(&body))?.collider(index)
    }
}
