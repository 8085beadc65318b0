//! From two facing edges to contact points.
//!
//! World coordinates fill 32 bits and their differences need 33, so points are compared by their 64-bit heights along
//! a direction, and only small results are narrowed.

use super::{
    Manifolds,
    faces::{Edge, Facing},
};
use crate::tolerance::{GRAZE, MARGIN, SLOP};
use samestep_math::lanes::{Fx, Lanes, Mask, Vec2};

const ONE: i32 = 1 << 30;
/// Gaps saturate at 8,192 m, which leaves room to add two.
const MAX_GAP: i32 = 1 << 29;

/// One candidate point a lane.
#[derive(Clone, Copy)]
struct Point<L: Lanes> {
    at: Vec2<L, 16>,
    gap: Fx<L, 16>,
    id: Fx<L, 0>,
}

impl<L: Lanes> Point<L> {
    #[inline(always)]
    fn either(mask: Mask<L>, yes: Self, no: Self) -> Self {
        Self { at: mask.select_vec(yes.at, no.at), gap: mask.select(yes.gap, no.gap), id: mask.select(yes.id, no.id) }
    }
}

/// Keeps the live points, the first of them in front.
#[inline(always)]
fn pack<L: Lanes>(normal: Vec2<L, 30>, [low, high]: [Point<L>; 2], live: [Mask<L>; 2]) -> Manifolds<L> {
    let (first, second) = (Point::either(live[0], low, high), Point::either(live[1], high, low));
    let count = first.id.of(1 << 12).only(live[0]) + first.id.of(1 << 12).only(live[1]);
    let features = (count | first.id | second.id.doubled(6)).only(live[0] | live[1]);
    Manifolds { normal, gaps: [first.gap, second.gap], points: [first.at, second.at], features }
}

/// The normal and the point between two rounded vertices.
#[inline(always)]
fn between_vertices<L: Lanes>(
    from: Vec2<L, 16>,
    to: Vec2<L, 16>,
    radii: [Fx<L, 16>; 2],
    fallback: impl FnOnce() -> Vec2<L, 30>,
) -> (Vec2<L, 30>, Point<L>) {
    let offset = to - from;
    let longer = offset.x.abs().max(offset.y.abs());
    let far = !longer.below(ONE);
    let mut normal = far.select_vec(Vec2::new(offset.x.halved(2), offset.y.halved(2)), offset).direction();
    if longer.below(1).any() {
        normal = longer.below(1).select_vec(fallback(), normal);
    }
    let gap = (normal.dot(to) - normal.dot(from) - normal.x.of(ONE) * (radii[0] + radii[1])).capped(MAX_GAP);
    (normal, Point { at: from + normal.scaled(radii[0] + gap.halved(1)), gap, id: gap.of(0).reread() })
}

/// The manifolds of pairs of circles.
#[inline(always)]
pub fn circles<L: Lanes>(
    a: Vec2<L, 16>,
    b: Vec2<L, 16>,
    radii: [Fx<L, 16>; 2],
    fallback: impl FnOnce() -> Vec2<L, 30>,
) -> Manifolds<L> {
    let (normal, point) = between_vertices(a, b, radii, fallback);
    let features = point.id.of(1 << 12).only(point.gap.below(MARGIN));
    Manifolds { normal, gaps: [point.gap; 2], points: [point.at; 2], features }
}

#[inline(always)]
fn feature_id<L: Lanes>(flipped: Mask<L>, reference: Fx<L, 0>, incident: Fx<L, 0>) -> Fx<L, 0> {
    flipped.select(incident.doubled(3) | reference, reference.doubled(3) | incident)
}

#[inline(always)]
fn is_point<L: Lanes>(edge: &Edge<L>) -> Mask<L> {
    edge.indices[0].eq(edge.indices[1])
}

/// The points nearer than [`MARGIN`].
#[inline(always)]
pub fn contacts<L: Lanes>(facing: &Facing<L>, fallback: impl FnOnce() -> Vec2<L, 30>) -> Manifolds<L> {
    let Facing { reference, incident, flipped, .. } = *facing;
    // The incident edge runs against the reference face, so its second end pairs with the face's first.
    let (v, w) = (reference.ends, [incident.ends[1], incident.ends[0]]);
    let (v_index, w_index) = (reference.indices, [incident.indices[1], incident.indices[0]]);
    let (normal, tangent) = (reference.normal, reference.normal.perp());
    let radii = reference.radius + incident.radius;
    let (v_along, w_along) = ([tangent.dot(v[0]), tangent.dot(v[1])], [tangent.dot(w[0]), tangent.dot(w[1])]);
    let overhangs = [w_along[0].lt(v_along[0]), v_along[1].lt(w_along[1])];
    let misses = [w_along[1].lt(v_along[0]), v_along[1].lt(w_along[0])];

    let surface = normal.dot(v[0]).mean(normal.dot(v[1])) + normal.x.of(ONE) * radii;
    let end_gaps: [Fx<L, 16>; 2] =
        [(normal.dot(w[0]) - surface).capped(MAX_GAP), (normal.dot(w[1]) - surface).capped(MAX_GAP)];
    let (least, most) = (end_gaps[0].min(end_gaps[1]), end_gaps[0].max(end_gaps[1]));

    // Where the edge overhangs, its gap over the face's end is that end's distance from the edge, over the cosine.
    let mut gaps = end_gaps;
    if least.lt(most).any() {
        let cosine = (-normal).dot(incident.normal).floor::<28>().max(Fx::splat(normal.x.lanes, 1 << 20));
        let secant = cosine.of(1 << 20).over(cosine).reread::<22>();
        let level = incident.normal.dot(w[0]).mean(incident.normal.dot(w[1]));
        for end in 0..2 {
            let distance: Fx<L, 16> = (incident.normal.dot(v[end]) - level).capped(ONE);
            gaps[end] =
                overhangs[end].select((distance * secant - radii * secant.of(1 << 22)).clamp(least, most), gaps[end]);
        }
    }
    let mut points = [Point { at: v[0], gap: least, id: v_index[0] }; 2];
    for end in 0..2 {
        let gap = gaps[end];
        let rise = overhangs[end].select(reference.radius + gap.halved(1), -incident.radius - gap.halved(1));
        let at = overhangs[end].select_vec(v[end], w[end]) + normal.scaled(rise);
        points[end] = Point { at, gap, id: feature_id(flipped, v_index[end], w_index[end]) };
    }

    let round = radii.above(0);
    let shared = (w_along[1] - v_along[0]).floor::<14>().min((v_along[1] - w_along[0]).floor());
    let off_face = if facing.forced {
        shared.below(0) | (shared.below(GRAZE / 4) & !round)
    } else {
        shared.below(GRAZE / 4) & !round & least.above(-SLOP)
    };
    let mut live = [points[0].gap.below(MARGIN) & !off_face, points[1].gap.below(MARGIN) & !off_face];
    let mut normal = normal;

    let circle = is_point(&incident);
    points[0].id = points[0].id.only(!circle);
    // Faces that share only an end make one point twice. It takes an id of its own, since a mirror swaps the two.
    let twice = live[0] & live[1] & !circle & points[0].at.x.eq(points[1].at.x) & points[0].at.y.eq(points[1].at.y);
    points[0].gap = twice.select(points[0].gap.min(points[1].gap), points[0].gap);
    points[0].id = twice.select(points[0].id.of(0o77), points[0].id);
    live[1] = live[1] & !circle & !twice;

    if round.any() {
        // Two vertices are nearest when each lies beyond the other's end of its edge.
        let back = -incident.normal.perp();
        let (v_back, w_back) = ([back.dot(v[0]), back.dot(v[1])], [back.dot(w[0]), back.dot(w[1])]);
        let both_low = overhangs[0] & v_back[0].lt(w_back[0]);
        let both_high = overhangs[1] & w_back[1].lt(v_back[1]);
        let (v_high, w_high) = (misses[1] | both_high, (misses[0] & !both_low) | both_high);
        let apart = facing.separation.above(-GRAZE / 4);
        let corners = round & ((apart & (misses[0] | misses[1] | both_low | both_high)) | is_point(&reference));
        if !facing.forced && corners.any() {
            let (from, to) = (v_high.select_vec(v[1], v[0]), w_high.select_vec(w[1], w[0]));
            let (direction, mut point) = between_vertices(from, to, [reference.radius, incident.radius], fallback);
            let id = feature_id(flipped, v_high.select(v_index[1], v_index[0]), w_high.select(w_index[1], w_index[0]));
            point.id = id.only(!circle);
            normal = corners.select_vec(direction, normal);
            points[0] = Point::either(corners, point, points[0]);
            live = [(live[0] & !corners) | (point.gap.below(MARGIN) & corners), live[1] & !corners];
        }
    }
    pack(flipped.select_vec(-normal, normal), points, live)
}
