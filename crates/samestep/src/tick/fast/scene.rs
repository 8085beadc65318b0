//! What one collider meets on its way through a tick.

use crate::{
    Aabb, Body,
    geom::{
        HullRef, height,
        impact::{Impact, Mover, Sweep, WHOLE},
        seam,
        tolerance::{MARGIN, SEAM, SLOP},
    },
    lanes::Row,
    round,
    state::{
        State,
        contact::Contact,
        proxy::{Placed, Proxy},
    },
    tick::{contacts::sensed, proxies::Proxies, ration::Ration, terrain::one_way_direction},
};
use alloc::vec::Vec;

/// The first impact of a body's sweep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stop {
    pub time: i64,
    /// Settles ties.
    other: u64,
    /// How far what it hit goes on and turns, taking it along.
    pub carry: [i32; 3],
}

const NO_STOP: Stop = Stop { time: i64::MAX, other: 0, carry: [0; 3] };

/// The tick's bodies and their proposed motion.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub state: &'a State,
    pub proxies: &'a Proxies,
    pub travels: &'a [Row],
}

/// How deep a body may sink, in raw metres.
#[inline]
pub fn allowance(body: &Body) -> i64 {
    body.model.allowance().into()
}

#[inline]
pub fn sweep_of(body: &Body, [x, y, turn, _]: Row) -> Sweep {
    Sweep { start: body.motion.centre, travel: [x, y], angle: body.motion.angle, turn, pivot: body.model.pivot }
}

/// Whether a travel and an arc together go farther than `distance`.
#[inline]
pub fn exceeds(travel: [i64; 2], arc: i64, distance: i64) -> bool {
    let rest = (distance - arc).max(0);
    (arc > distance) | (travel[0] * travel[0] + travel[1] * travel[1] > rest * rest)
}

impl<'a> Scene<'a> {
    fn body(&self, proxy: usize) -> &'a Body {
        &self.state.bodies.awake[self.proxies.slot(proxy)]
    }

    #[inline]
    pub fn mover(&self, proxy: usize) -> Mover<'a> {
        let body = self.body(proxy);
        let sweep = sweep_of(body, self.travels[self.proxies.slot(proxy)]);
        let shape = body.collider(self.proxies.list[proxy].index).map(|collider| &collider.shape);
        Mover { shape, sweep, hull: self.proxies.hull(proxy), arc: sweep.arc(body.model.core_reach) }
    }

    #[inline]
    pub fn swept_bounds(&self, proxy: usize) -> Aabb {
        let body = self.body(proxy);
        let sweep = sweep_of(body, self.travels[self.proxies.slot(proxy)]);
        let arc = sweep.arc(body.model.core_reach).min(2 * i64::from(body.model.core_reach));
        self.proxies.bounds(proxy).swept(sweep.travel).grown(arc as i32)
    }

    /// Visits the resting colliders in the way of an awake one, as [`Ration::visit`] does.
    pub fn resting_in_way(&self, proxy: usize, ration: &mut Ration, mut visit: impl FnMut(&Placed)) -> bool {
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
        if stays_clear(body, &mover, solid, allowance) || !theirs.faces(solid.hull, mover.hull) {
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

    /// Where an awake collider must stop for the resting ones, and whether a sensor is among them or it is one.
    pub fn meet_resting(&self, proxy: usize, ration: &mut Ration) -> (Stop, bool) {
        let (ours, mut stop, mut senses) = (&self.proxies.list[proxy], NO_STOP, false);
        let served = self.resting_in_way(proxy, ration, |Placed { proxy: theirs, hull }| {
            if ours.is(Proxy::SENSOR) || theirs.is(Proxy::SENSOR) {
                senses = true;
            } else if ours.is(Proxy::DYNAMIC)
                && (ours.is(Proxy::BULLET) || !theirs.is(Proxy::DYNAMIC))
                && let Some(time) = self.impact(proxy, theirs, &Mover::still(hull.view()))
            {
                stop.time = stop.time.min(time);
            }
        });
        if !served && ours.is(Proxy::DYNAMIC) {
            stop.time = 0;
        }
        (stop, senses && served)
    }

    /// Where one awake collider must stop for another, if at all.
    #[inline]
    pub fn meet_moving(&self, ours: usize, theirs: usize) -> Option<Stop> {
        let (proxy, other) = (&self.proxies.list[ours], &self.proxies.list[theirs]);
        let stops = proxy.is(Proxy::BULLET) || (proxy.is(Proxy::DYNAMIC) && other.is(Proxy::KINEMATIC));
        if !stops || proxy.is(Proxy::SENSOR) || other.is(Proxy::SENSOR) {
            return None;
        }
        let (body, solid) = (self.body(ours), self.mover(theirs));
        let sweep = sweep_of(body, self.travels[self.proxies.slot(ours)]);
        // What rides along with the solid is not fast for it.
        let along = carried(sweep.start.raw(), &solid.sweep, 0);
        let relative = Sweep { turn: sweep.turn.saturating_sub(solid.sweep.turn), ..sweep };
        let travel =
            [0, 1].map(|axis| i64::from(round::saturate(i64::from(sweep.travel[axis]) - i64::from(along[axis]))));
        // Unless its path curves: contacts act along straight lines, and would let it sink a little every tick.
        let bend = solid.sweep.arc(along[0].unsigned_abs().saturating_add(along[1].unsigned_abs()));
        if !exceeds(travel, relative.arc(body.model.reach), allowance(body)) && 2 * bend <= allowance(body) {
            return None;
        }
        let time = self.impact(ours, other, &solid)?;
        // Two bullets both stop.
        let carry = if other.is(Proxy::BULLET) {
            [0; 3]
        } else {
            let [x, y] = carried(sweep.pose(time).0.raw(), &solid.sweep, time);
            let turn = solid.sweep.pose(WHOLE).1 - solid.sweep.pose(time).1;
            [x, y, turn.raw() * i32::from(body.model.turns())]
        };
        Some(Stop { time, other: other.key(), carry })
    }

    /// Notes a sensor and a solid that overlap at some time in the tick.
    pub fn cross(&self, proxy: usize, theirs: &Proxy, other: &Mover, crossings: &mut Vec<Contact>) {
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
