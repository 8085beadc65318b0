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
        tolerance::{MARGIN, SEAM, SLOP},
    },
    lanes::{Fx, Lanes, MAX_WIDTH, Row, Workers},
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
    /// Of the fast bodies.
    slots: Vec<usize>,
    /// For each body that is not fast: at least how far any point of it goes along an axis.
    paces: Vec<i32>,
    /// All [`NO_STOP`] between ticks.
    stops: Vec<Stop>,
    swept: Vec<Row>,
    /// The slots that may be fast, each given twice.
    suspects: Vec<[u32; 2]>,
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
fn allowance(body: &Body) -> i64 {
    body.model.allowance().into()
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
        self.mark(cpu.0, state, bodies, &contacts.sunk);
        counters.swept = self.slots.len() as u32;
        if counters.swept == 0 {
            return;
        }
        self.pairs.clear();
        if !proxies.swept_against_all.is_empty() {
            self.list_boxes(cpu.0, Scene { state, proxies, travels: &bodies.travels });
            self.finder.find_with(cpu, &self.swept, &proxies.swept_against_all, &mut self.pairs);
            self.pairs.retain(|pair| {
                let [a, b] = pair.map(|proxy| proxy as usize);
                (self.fast[proxies.slot(a)] || self.fast[proxies.slot(b)]) && proxies.list[a].meets(&proxies.list[b])
            });
        }
        self.stop_and_sense(state, proxies, bodies, &mut contacts.sensed);
    }

    fn mark<L: Lanes>(&mut self, lanes: L, state: &State, bodies: &Bodies, sunk: &[usize]) {
        let (awake, mut count) = (&state.bodies.awake[..], 0);
        self.paces.resize(bodies.moving_rows(), 0);
        self.suspects.resize(bodies.moving_rows(), [0; 2]);
        lanes.enter(
            #[inline(always)]
            || {
                for at in (0..awake.len()).step_by(L::WIDTH) {
                    let ([x, y, turn, _], [reach, allowance, ..]) =
                        (lanes.read_rows(&bodies.travels[at..]), lanes.read_rows(&bodies.limits[at..]));
                    let (x, y) = (Fx::<L, 16>::new(lanes, x).abs(), Fx::new(lanes, y).abs());
                    // 7 is over 2π, and the cap over any allowance.
                    let turns = (Fx::<L, 32>::new(lanes, turn).abs() * Fx::<L, 16>::new(lanes, reach))
                        .floor()
                        .min(x.of(1 << 27))
                        + x.of(1);
                    let (arc, slot) = (turns.doubled(3) - turns, Fx::counting(lanes, at));
                    lanes.store((x.max(y) + arc).raw, &mut self.paces[at..]);
                    let suspect = (x + y + arc).gt(Fx::new(lanes, allowance)) & slot.below(awake.len() as i32);
                    count += suspect.list([slot, slot], &mut self.suspects[count..]);
                }
            },
        );
        let is_fast = |&slot: &usize| {
            let (body, travel @ [x, y, turn, _]) = (&awake[slot], bodies.travels[slot]);
            match body.mass() {
                Some(_) => {
                    exceeds([x.into(), y.into()], sweep_of(body, travel).arc(body.model.core_reach), allowance(body))
                }
                // A kinematic body may be slow for its own size, and still fast for what it meets.
                None => x | y | turn != 0,
            }
        };
        self.slots.clear();
        self.slots.extend(self.suspects[..count].iter().map(|pair| pair[0] as usize).filter(is_fast));
        self.slots.extend_from_slice(sunk);
        self.fast.clear();
        self.fast.resize(awake.len(), false);
        self.slots.retain(|&slot| !core::mem::replace(&mut self.fast[slot], true));
    }

    fn list_boxes<L: Lanes>(&mut self, lanes: L, scene: Scene) {
        let (proxies, awake) = (scene.proxies, scene.proxies.awake);
        self.swept.clear();
        self.swept.extend_from_slice(&proxies.bounds[..awake]);
        self.swept.resize(awake.next_multiple_of(L::WIDTH), [0; 4]);
        lanes.enter(
            #[inline(always)]
            || {
                for (boxes, hulls) in self.swept.chunks_exact_mut(L::WIDTH).zip(proxies.hulls[..awake].chunks(L::WIDTH))
                {
                    let mut paces = [0; MAX_WIDTH];
                    paces.iter_mut().zip(hulls).for_each(|(pace, hull)| *pace = self.paces[hull[3] as usize]);
                    let (pace, mut sides) = (Fx::<L, 16>::load(lanes, &paces), lanes.read_rows(boxes));
                    let room = pace.of(i32::MAX) - pace;
                    for axis in 0..2 {
                        sides[axis] = (Fx::new(lanes, sides[axis]).max(-room) - pace).raw;
                        sides[axis + 2] = (Fx::new(lanes, sides[axis + 2]).min(room) + pace).raw;
                    }
                    lanes.write_rows(sides, boxes);
                }
            },
        );
        self.swept.truncate(awake);
        for proxy in self.slots.iter().flat_map(|&slot| proxies.of(slot)) {
            self.swept[proxy] = scene.swept_bounds(proxy).raw();
        }
    }

    /// Moving obstacles come first, since they may carry a body along; then fixed ones, which always win.
    fn stop_and_sense(&mut self, state: &State, proxies: &Proxies, bodies: &mut Bodies, crossings: &mut Vec<Contact>) {
        self.stops.resize(self.fast.len(), NO_STOP);
        if !self.pairs.is_empty() {
            self.meet_moving(Scene { state, proxies, travels: &bodies.travels });
            self.apply_stops(bodies);
        }
        let scene = Scene { state, proxies, travels: &bodies.travels };
        let mut ration = Ration::default();
        self.slots.sort_unstable();
        self.chosen.clear();
        self.chosen.extend(self.slots.iter().flat_map(|&slot| proxies.of(slot)).map(|proxy| proxy as u32));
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
                self.slots.extend((!core::mem::replace(&mut self.fast[slot], true)).then_some(slot));
            }
        }
    }

    fn apply_stops(&mut self, bodies: &mut Bodies) {
        for &slot in &self.slots {
            let Stop { time, carry, .. } = core::mem::replace(&mut self.stops[slot], NO_STOP);
            if time <= WHOLE && !self.senses_only {
                bodies.stop(slot, time, carry);
            }
        }
    }
}
