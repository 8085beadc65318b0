//! Sweeping fast bodies, so that they pass through nothing.
//!
//! A body is fast if a point of it moves more than half its inner radius in a tick. A slower one cannot get its
//! middle through a surface, unless it is pressed that far in already; then it counts as fast too. A fast one that would
//! sink deeper than that is stopped where it first touches, and keeps its velocity for the next tick's contact to answer.

use super::{
    contacts::{Contacts, sensed},
    proxies::Proxies,
    ration::Ration,
    solver::Bodies,
    terrain::one_way_direction,
};
use crate::{
    Aabb, Body, Counters,
    geom::{
        HullRef, height,
        impact::{Impact, Mover, Sweep, WHOLE},
        pairs::PairFinder,
        seam,
        sort::list_marked,
        tolerance::{MARGIN, SEAM, SLOP},
    },
    lanes::{Lanes, Row, Workers},
    round,
    state::{
        State,
        contact::Contact,
        proxy::{Placed, Proxy},
    },
};
use alloc::vec::Vec;

/// The first impact of a body's sweep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stop {
    time: i64,
    /// Settles ties.
    other: u64,
    /// How far what it hit goes on and turns, taking it along.
    carry: [i32; 3],
}

const NO_STOP: Stop = Stop { time: i64::MAX, other: 0, carry: [0; 3] };

#[derive(Default)]
pub struct FastBodies {
    /// Nothing is stopped.
    pub senses_only: bool,
    fast: Vec<bool>,
    /// For each body that is not fast: at least how far any point of it goes along an axis.
    paces: Vec<i32>,
    stops: Vec<Stop>,
    swept: Vec<Row>,
    chosen: Vec<u32>,
    finder: PairFinder,
    pairs: Vec<[u32; 2]>,
}

/// The tick's bodies and their proposed motion.
#[derive(Clone, Copy)]
struct Scene<'a> {
    state: &'a State,
    proxies: &'a Proxies,
    travels: &'a [Row],
}

/// How deep a body may sink, in raw metres.
#[inline]
pub fn allowance(body: &Body) -> i64 {
    i64::from(body.model.thickness / 2).max(SLOP.into())
}

#[inline]
fn sweep_of(body: &Body, [x, y, turn, _]: Row) -> Sweep {
    Sweep { start: body.motion.centre, travel: [x, y], angle: body.motion.angle, turn, pivot: body.model.pivot }
}

/// Whether a travel and an arc together go farther than `distance`.
#[inline]
fn exceeds(travel: [i64; 2], arc: i64, distance: i64) -> bool {
    let rest = (distance - arc).max(0);
    (arc > distance) | (travel[0] * travel[0] + travel[1] * travel[1] > rest * rest)
}

impl<'a> Scene<'a> {
    fn body(&self, proxy: usize) -> &'a Body {
        &self.state.bodies.awake[self.proxies.slot(proxy)]
    }

    #[inline]
    fn mover(&self, proxy: usize) -> Mover<'a> {
        let body = self.body(proxy);
        let sweep = sweep_of(body, self.travels[self.proxies.slot(proxy)]);
        let shape = body.collider(self.proxies.list[proxy].index).map(|collider| &collider.shape);
        Mover { shape, sweep, hull: self.proxies.hull(proxy), arc: sweep.arc(body.model.core_reach) }
    }

    #[inline]
    fn swept_bounds(&self, proxy: usize) -> Aabb {
        let body = self.body(proxy);
        let sweep = sweep_of(body, self.travels[self.proxies.slot(proxy)]);
        let arc = sweep.arc(body.model.core_reach).min(2 * i64::from(body.model.core_reach));
        self.proxies.bounds(proxy).swept(sweep.travel).grown(arc as i32)
    }

    /// Visits the resting colliders in the way of an awake one, as [`Ration::visit`] does.
    fn resting_in_way(&self, proxy: usize, ration: &mut Ration, mut visit: impl FnMut(&Placed)) -> bool {
        ration.visit(&self.state.index, self.swept_bounds(proxy), |_, placed, sleeps| {
            // A resting kinematic collider is in both trees.
            if !(sleeps && placed.proxy.is(Proxy::KINEMATIC)) && self.proxies.list[proxy].meets(&placed.proxy) {
                visit(placed);
            }
        })
    }

    /// When the dynamic collider `proxy` must stop for a solid, if at all.
    fn impact(&self, proxy: usize, theirs: &Proxy, solid: &Mover) -> Option<i64> {
        let (body, ours, mover) = (self.body(proxy), &self.proxies.list[proxy], self.mover(proxy));
        let allowance = allowance(body);
        if stays_clear(body, &mover, solid, allowance)
            || (theirs.is(Proxy::ONE_SIDED) && !mover.hull.is_in_front_of(solid.hull, 1))
        {
            return None;
        }
        let start = Impact::at(solid, &mover, 0);
        let deepest = (-allowance).min(start.gap - allowance / 4);
        let deep = start.advance(solid, &mover, deepest, allowance / 8);
        let may_turn_through = -deepest > i64::from(body.model.thickness / 2);
        let through =
            may_turn_through.then(|| mover.middle_reaches(solid)).flatten().map(|time| Impact { time, ..start });
        let deep = deep.into_iter().chain(through).min_by_key(|impact| impact.time)?;
        let touch =
            if start.gap > i64::from(MARGIN / 2) { start.advance(solid, &mover, 0, SLOP.into())? } else { deep };
        let from = |proxy: &Proxy, [platform, other]: [&Mover; 2], normal: [i32; 2]| {
            let clear = start.gap >= -i64::from(SLOP);
            let motion = [0, 1].map(|axis| other.sweep.travel[axis] - platform.sweep.travel[axis]);
            one_way_direction(self.state, proxy)
                .is_none_or(|direction| clear && seam::catches(platform.hull, direction, normal, motion))
        };
        let normal = if touch == deep { start.normal } else { touch.normal };
        let solid_to_it = from(theirs, [solid, &mover], normal) && from(ours, [&mover, solid], normal.map(|k| -k));
        (solid_to_it && !self.state.keeps_apart(ours.body, theirs.body)).then_some(touch.time)
    }

    /// Notes a sensor and a solid that overlap at some time in the tick.
    fn cross(&self, proxy: usize, theirs: &Proxy, other: &Mover, crossings: &mut Vec<Contact>) {
        let (ours, mover) = (&self.proxies.list[proxy], self.mover(proxy));
        let inside = Impact::at(other, &mover, 0).advance(other, &mover, (-2 * SEAM).into(), SEAM.into());
        if inside.is_some_and(|inside| inside.gap < 0) && !self.state.is_excluded(ours.body, theirs.body) {
            crossings.push(sensed(ours, theirs));
        }
    }
}

/// How the point of `other` that is at a body's centre moves from `time` to the end of the tick.
fn carried(centre: [i32; 2], other: &Sweep, time: i64) -> [i32; 2] {
    let from = other.transform(time);
    let lever = [0, 1].map(|axis| round::saturate(i64::from(centre[axis]) - i64::from(from.position.raw()[axis])) / 2);
    let turn = crate::Angle::from_raw(other.pose(WHOLE).1.raw().wrapping_sub(other.pose(time).1.raw()));
    let (turned, moved) = (turn.rotation().rotate_raw(lever), (other.pose(WHOLE).0 - from.position).raw());
    [0, 1].map(|axis| round::saturate(i64::from(moved[axis]) + 2 * (i64::from(turned[axis]) - i64::from(lever[axis]))))
}

/// A cheap proof that the body's bounding circle ends the tick less than `allowance` behind some face of the solid.
fn stays_clear(body: &Body, mover: &Mover, solid: &Mover, allowance: i64) -> bool {
    let (hull, centre): (HullRef, _) = (solid.hull, body.motion.centre.raw());
    let needed = i64::from(body.model.reach) + solid.arc - allowance;
    (0..hull.rows.len()).any(|face| {
        let normal = hull.normal(face);
        let away = height(normal, &mover.sweep.travel) - height(normal, &solid.sweep.travel);
        hull.rows.len() > 1 && (height(normal, &centre) - hull.support(normal) + away.min(0)) >> 30 > needed
    })
}

impl FastBodies {
    /// Shortens the travels of bodies that would pass into something, and lists the sensors crossed.
    pub fn sweep<L: Lanes>(
        &mut self,
        cpu: (L, Workers),
        state: &State,
        proxies: &Proxies,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        counters: &mut Counters,
    ) {
        counters.swept = self.mark(state, &bodies.travels, &contacts.sunk);
        if counters.swept == 0 {
            return;
        }
        self.pairs.clear();
        if proxies.flags & SWEPT_AGAINST_ALL != 0 {
            self.list_boxes(Scene { state, proxies, travels: &bodies.travels });
            self.finder.find_with(cpu, &self.swept, &self.chosen, &mut self.pairs);
            self.pairs.retain(|pair| {
                let [a, b] = pair.map(|proxy| proxy as usize);
                (self.fast[proxies.slot(a)] || self.fast[proxies.slot(b)]) && proxies.list[a].meets(&proxies.list[b])
            });
        }
        self.stop_and_sense(state, proxies, bodies, &mut contacts.sensed);
    }

    fn mark(&mut self, state: &State, travels: &[Row], sunk: &[usize]) -> u32 {
        self.fast.resize(state.bodies.awake.len(), false);
        self.paces.resize(self.fast.len(), 0);
        for ((fast, pace), (body, &travel)) in
            self.fast.iter_mut().zip(&mut self.paces).zip(state.bodies.awake.iter().zip(travels))
        {
            let ([x, y, turn, _], arc) = (travel, sweep_of(body, travel).arc(body.model.core_reach));
            *pace = x.abs().max(y.abs()).wrapping_add(arc as i32);
            *fast = match body.mass() {
                Some(_) => exceeds([x.into(), y.into()], arc, allowance(body)),
                // A kinematic body may be slow for its own size, and still fast for what it meets.
                None => x | y | turn != 0,
            };
        }
        sunk.iter().for_each(|&slot| self.fast[slot] = true);
        self.fast.iter().filter(|&&fast| fast).count() as u32
    }

    /// Chooses the proxies of the fast bodies.
    fn list_fast(&mut self, proxies: &Proxies) {
        list_marked(&mut self.chosen, proxies.awake, |run| {
            proxies.hulls[run].iter().map(|&[.., slot]| self.fast[slot as usize])
        });
    }

    fn list_boxes(&mut self, scene: Scene) {
        let (proxies, awake) = (scene.proxies, scene.proxies.awake);
        self.swept.clear();
        let each = proxies.bounds[..awake].iter().zip(&proxies.hulls);
        self.swept
            .extend(each.map(|(&bounds, &[.., slot])| Aabb::from_raw(bounds).grown(self.paces[slot as usize]).raw()));
        self.list_fast(proxies);
        self.chosen.iter().for_each(|&proxy| self.swept[proxy as usize] = scene.swept_bounds(proxy as usize).raw());
        list_marked(&mut self.chosen, awake, |run| proxies.list[run].iter().map(|proxy| proxy.is(SWEPT_AGAINST_ALL)));
    }

    /// Moving obstacles come first, since they may carry a body along; then fixed ones, which always win.
    fn stop_and_sense(&mut self, state: &State, proxies: &Proxies, bodies: &mut Bodies, crossings: &mut Vec<Contact>) {
        self.stops.clear();
        self.stops.resize(self.fast.len(), NO_STOP);
        if !self.pairs.is_empty() {
            self.meet_moving(Scene { state, proxies, travels: &bodies.travels });
            self.apply_stops(bodies);
        }
        let scene = Scene { state, proxies, travels: &bodies.travels };
        let mut ration = Ration::default();
        self.list_fast(proxies);
        self.chosen.retain(|&proxy| {
            let proxy = proxy as usize;
            let (ours, stop) = (&proxies.list[proxy], &mut self.stops[proxies.slot(proxy)]);
            let mut senses = false;
            let served = scene.resting_in_way(proxy, &mut ration, |Placed { proxy: theirs, hull }| {
                if ours.is(Proxy::SENSOR) || theirs.is(Proxy::SENSOR) {
                    senses = true;
                } else if ours.is(Proxy::DYNAMIC)
                    && (ours.is(Proxy::BULLET) || !theirs.is(Proxy::DYNAMIC))
                    && let Some(time) = scene.impact(proxy, theirs, &Mover::still(hull.view()))
                {
                    *stop = Stop { time, ..NO_STOP }.min(*stop);
                }
            });
            if !served && ours.is(Proxy::DYNAMIC) {
                *stop = Stop { time: 0, ..NO_STOP };
            }
            senses && served
        });
        self.apply_stops(bodies);

        let scene = Scene { state, proxies, travels: &bodies.travels };
        let is_sensor = |proxy: u32| proxies.list[proxy as usize].is(Proxy::SENSOR);
        for &proxy in &self.chosen {
            // The way is no longer than the one that was rationed.
            scene.resting_in_way(proxy as usize, &mut Ration::default(), |placed| {
                if is_sensor(proxy) || placed.proxy.is(Proxy::SENSOR) {
                    scene.cross(proxy as usize, &placed.proxy, &Mover::still(placed.hull.view()), crossings);
                }
            });
        }
        for &[a, b] in self.pairs.iter().filter(|&&[a, b]| is_sensor(a) || is_sensor(b)) {
            let [a, b] = [a.min(b), a.max(b)].map(|proxy| proxy as usize);
            scene.cross(a, &proxies.list[b], &scene.mover(b), crossings);
        }
    }

    fn meet_moving(&mut self, scene: Scene) {
        let list = &scene.proxies.list;
        for [ours, theirs] in
            self.pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).map(|pair| pair.map(|proxy| proxy as usize))
        {
            let (proxy, other) = (&list[ours], &list[theirs]);
            let stops = proxy.is(Proxy::BULLET) || (proxy.is(Proxy::DYNAMIC) && other.is(Proxy::KINEMATIC));
            if !stops || proxy.is(Proxy::SENSOR) || other.is(Proxy::SENSOR) {
                continue;
            }
            let (body, solid, slot) = (scene.body(ours), scene.mover(theirs), scene.proxies.slot(ours));
            let sweep = sweep_of(body, scene.travels[slot]);
            // What rides along with the solid is not fast for it.
            let along = carried(sweep.start.raw(), &solid.sweep, 0);
            let relative = Sweep { turn: sweep.turn.saturating_sub(solid.sweep.turn), ..sweep };
            let travel =
                [0, 1].map(|axis| i64::from(round::saturate(i64::from(sweep.travel[axis]) - i64::from(along[axis]))));
            // Unless its path curves: contacts act along straight lines, and would let it sink a little every tick.
            let bend = solid.sweep.arc(along[0].unsigned_abs().saturating_add(along[1].unsigned_abs()));
            if (exceeds(travel, relative.arc(body.model.reach), allowance(body)) || 2 * bend > allowance(body))
                && let Some(time) = scene.impact(ours, other, &solid)
            {
                // Two bullets both stop.
                let carry = if other.is(Proxy::BULLET) {
                    [0; 3]
                } else {
                    let [x, y] = carried(sweep.pose(time).0.raw(), &solid.sweep, time);
                    let turn = solid.sweep.pose(WHOLE).1 - solid.sweep.pose(time).1;
                    [x, y, turn.raw() * i32::from(body.model.turns())]
                };
                self.stops[slot] = Stop { time, other: other.key(), carry }.min(self.stops[slot]);
                self.fast[slot] = true;
            }
        }
    }

    fn apply_stops(&mut self, bodies: &mut Bodies) {
        for (slot, stop) in self.stops.iter_mut().enumerate().filter(|(_, stop)| stop.time <= WHOLE) {
            let Stop { time, carry, .. } = core::mem::replace(stop, NO_STOP);
            if !self.senses_only {
                bodies.stop(slot, time, carry);
            }
        }
    }
}

/// Colliders that are swept against, or by, every awake body.
const SWEPT_AGAINST_ALL: u16 = Proxy::KINEMATIC | Proxy::BULLET | Proxy::SENSOR;
