//! Contacts with level geometry: seams, one-sided edges and one-way platforms.

use super::proxies::Proxies;
use crate::{
    Aabb, Body, GeometryPoint, LinearVelocity,
    geom::{
        HullRef, Manifold, height,
        seam::{self, Spot},
        tolerance::SLOP,
    },
    round,
    state::{State, contact::Touch, proxy::Proxy},
};

/// With more neighbours than this, asking the tree is faster than testing each.
const FEW_NEIGHBOURS: usize = 24;

/// Whether a pair's manifold may need [`adjust`]: it has a collider with a direction, or a fixed one beside another.
#[inline]
pub fn is_involved(proxies: &Proxies, [a, b]: [usize; 2]) -> bool {
    let (first, second) = (&proxies.list[a], &proxies.list[b]);
    let (either, both) = (first.flags | second.flags, first.flags & second.flags);
    either & (Proxy::ONE_WAY | Proxy::ONE_SIDED) != 0
        || both & Proxy::DYNAMIC == 0
            && if a.max(b) < proxies.awake {
                !proxies.compounds.is_empty()
            } else {
                proxies.resting_near(a.min(b)).len() > 1
            }
}

/// The world direction of a one-way collider.
pub fn one_way_direction(state: &State, proxy: &Proxy) -> Option<[i32; 2]> {
    let body = proxy.is(Proxy::ONE_WAY).then(|| state.bodies.get(proxy.body))??;
    Some(body.angle().rotation().rotate_raw(body.collider(proxy.index)?.one_way?.raw()))
}

/// The contact that pair `pair` really makes, unless that is its `ordinary` one.
#[inline]
pub fn adjust(
    state: &State,
    proxies: &Proxies,
    pairs: &[[u32; 2]],
    pair: usize,
    ordinary: &Manifold,
) -> Option<Manifold> {
    let mut adjusted = None;
    for side in 0..2 {
        let (proxy, manifold) = (&proxies.list[pairs[pair][side] as usize], adjusted.as_ref().unwrap_or(ordinary));
        if !manifold.is_empty() && (!proxy.is(Proxy::DYNAMIC) || proxy.is(Proxy::ONE_WAY | Proxy::ONE_SIDED)) {
            adjusted = adjust_side(state, proxies, (pairs, pair, side), manifold).or(adjusted);
        }
    }
    adjusted
}

/// The same, for the solid on one side of the pair.
fn adjust_side(
    state: &State,
    proxies: &Proxies,
    (pairs, pair, side): (&[[u32; 2]], usize, usize),
    manifold: &Manifold,
) -> Option<Manifold> {
    let (solid, other) = (pairs[pair][side] as usize, pairs[pair][1 - side] as usize);
    let (proxy, hull, other_hull) = (&proxies.list[solid], proxies.hull(solid), proxies.hull(other));
    let turned = |manifold: Manifold| if side == 0 { manifold } else { manifold.flipped() };
    let (sided, hidden) =
        ((hull, proxy.is(Proxy::ONE_SIDED)), |spot| is_hidden(state, proxies, (pairs, pair, side), spot));
    let has_neighbours = solid < proxies.awake || proxies.resting_near(other).len() > 1;
    let is_real = seam::is_real(turned(*manifold).normal, sided, other_hull, has_neighbours.then_some(hidden));
    if is_real && !proxy.is(Proxy::ONE_WAY) {
        return None;
    }
    let mut outward = turned(*manifold);
    if !is_real {
        outward = seam::replace(outward, sided, other_hull, hidden);
    }
    if let Some(direction) = one_way_direction(state, proxy).filter(|_| !outward.is_empty()) {
        outward = seam::from_one_way(outward, hull, direction, other_hull);
        if !outward.is_empty()
            && state.contacts.get_awake(proxies.key(pairs[pair])).is_none_or(|old| old.touch != Touch::Solid)
            && !lands(state, [proxy, &proxies.list[other]], (hull, direction), &outward)
        {
            outward = Manifold::default();
        }
    }
    Some(turned(outward))
}

/// Whether a body is coming down on a platform, and was above it a tick ago.
fn lands(state: &State, ends: [&Proxy; 2], (hull, direction): (HullRef, [i32; 2]), outward: &Manifold) -> bool {
    let bodies = ends.map(|proxy| state.bodies.get(proxy.body));
    // In raw metres a tick.
    let motion = |velocity: &dyn Fn(&Body) -> LinearVelocity| {
        let [platform, body] = bodies.map(|body| body.map(velocity).unwrap_or_default().raw().map(i64::from));
        [0, 1].map(|axis| round::shift(body[axis] - platform[axis], 14) as i32)
    };
    let closing = outward.points.map(|point| {
        -round::shift(height(outward.normal, &motion(&|body| body.velocity_at(GeometryPoint::from_raw(point)))), 30)
    });
    let was_above = (0..2).all(|k| i64::from(outward.gaps[k]) + closing[k].max(0) >= -i64::from(SLOP));
    was_above
        && closing[0].max(closing[1]) > -i64::from(SLOP) / 8
        && seam::catches(hull, direction, outward.normal, motion(&Body::velocity))
}

/// Whether another solid that the moving collider meets hides a point of the solid on `side` of the pair.
fn is_hidden(state: &State, proxies: &Proxies, (pairs, pair, side): (&[[u32; 2]], usize, usize), spot: Spot) -> bool {
    let [solid, mover] = [pairs[pair][side] as usize, pairs[pair][1 - side] as usize];
    let (ours, moving, area) = (&proxies.list[solid], &proxies.list[mover], Aabb::point(spot.point));
    let counts = |other: &Proxy, hull: HullRef| {
        other.key() != ours.key()
            && other.faces(hull, proxies.hull(mover))
            && !other.is(Proxy::SENSOR)
            && (ours.is(Proxy::ONE_WAY) || !other.is(Proxy::ONE_WAY))
            && (other.body == ours.body || !state.keeps_apart(other.body, moving.body))
    };
    let hides = |other: usize| {
        proxies.bounds(other).overlaps(area)
            && seam::hides(proxies.hull(other), spot)
            && counts(&proxies.list[other], proxies.hull(other))
    };
    if solid < proxies.awake {
        // The other colliders of an awake solid's body are in the pairs around this one.
        let bodies = |pair: &[u32; 2]| pair.map(|proxy| proxies.list[proxy as usize].body);
        let same = |other: &&[u32; 2]| bodies(other) == bodies(&pairs[pair]);
        let before = pairs[..pair].iter().rev().take(FEW_NEIGHBOURS).take_while(same);
        let mut around = before.chain(pairs[pair + 1..].iter().take(FEW_NEIGHBOURS).take_while(same));
        return around.any(|other| hides(other[side] as usize));
    }
    let mut near = proxies.resting_near(mover);
    if near.len() <= FEW_NEIGHBOURS {
        return near.any(hides);
    }
    state.index.fixed.any_overlapping(area, |bounds, other| {
        bounds.overlaps(proxies.bounds(mover))
            && moving.meets(&other.proxy)
            && seam::hides(other.hull.view(), spot)
            && counts(&other.proxy, other.hull.view())
    })
}
