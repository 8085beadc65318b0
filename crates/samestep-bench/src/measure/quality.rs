//! How well an engine kept bodies apart and inside. It reads only their poses, and does its own geometry.

use std::collections::BTreeSet;

use crate::engines::{Engine, Motion, Run};
use crate::scene::{Body, Collider, Container, Kind, Shape, Vec2, rotate};

/// Shapes nearer than this many metres count as touching.
const TOUCHING: f64 = 0.005;

/// The state of a run's bodies.
#[derive(Clone, Copy, Debug)]
pub struct Quality {
    /// The deepest overlap of two shapes that should collide, in metres. One-way platforms are left out.
    pub deepest: f64,
    /// The mean overlap of those that touch.
    pub mean: f64,
    /// How many dynamic bodies have their origin outside the scene's container, if it has one.
    pub escaped: Option<usize>,
}

/// A convex core in the world, and its rounding.
struct Piece<'a> {
    body: &'a Body,
    collider: &'a Collider,
    core: Vec<Vec2>,
    radius: f64,
    /// The least and the greatest coordinate along each axis.
    spans: [Vec2; 2],
}

fn minus(a: Vec2, b: Vec2) -> Vec2 {
    [a[0] - b[0], a[1] - b[1]]
}

fn dot(a: Vec2, b: Vec2) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// A lone point has one edge, of no length.
fn edges(core: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    core.iter().zip(core.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

fn span(core: &[Vec2], axis: Vec2) -> Vec2 {
    let places = core.iter().map(|&point| dot(point, axis));
    places.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], place| [low.min(place), high.max(place)])
}

fn distance_to_edge(point: Vec2, [from, to]: [Vec2; 2]) -> f64 {
    let (edge, seen) = (minus(to, from), minus(point, from));
    let along = (dot(seen, edge) / dot(edge, edge).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let [x, y] = minus(seen, edge.map(|part| part * along));
    x.hypot(y)
}

/// The distance between two convex cores; or if they overlap, minus the shortest move that parts them.
fn gap(a: &[Vec2], b: &[Vec2]) -> f64 {
    let across = edges(a).chain(edges(b)).filter(|[from, to]| from != to).map(|[from, to]| {
        let [x, y] = minus(to, from);
        let ([a_low, a_high], [b_low, b_high]) = (span(a, [-y, x]), span(b, [-y, x]));
        (a_low - b_high).max(b_low - a_high) / x.hypot(y)
    });
    across.reduce(f64::max).filter(|&widest| widest < 0.0).unwrap_or_else(|| {
        let nearest = |points: &[Vec2], other: &[Vec2]| {
            let distances =
                points.iter().flat_map(|&point| edges(other).map(move |edge| distance_to_edge(point, edge)));
            distances.fold(f64::INFINITY, f64::min)
        };
        nearest(a, b).min(nearest(b, a))
    })
}

/// The convex cores of a shape, and their rounding.
fn cores(shape: &Shape) -> (Vec<Vec<Vec2>>, f64) {
    match *shape {
        Shape::Circle { radius } => (vec![vec![[0.0; 2]]], radius),
        Shape::Box { size, radius } => {
            let [x, y] = size.map(|side| side / 2.0);
            (vec![vec![[-x, -y], [x, -y], [x, y], [-x, y]]], radius)
        }
        Shape::Capsule { a, b, radius } => (vec![vec![a, b]], radius),
        Shape::Convex { ref points } => (vec![points.clone()], 0.0),
        Shape::Segment { a, b } => (vec![vec![a, b]], 0.0),
        Shape::Chain { ref points, closed } => {
            (edges(points).take(points.len() - usize::from(!closed)).map(Vec::from).collect(), 0.0)
        }
    }
}

fn pieces(body: &Body, Motion { position, rotation, .. }: Motion) -> impl Iterator<Item = Piece<'_>> {
    body.colliders.iter().filter(|collider| !collider.sensor && !collider.one_way).flat_map(move |collider| {
        let place = move |[x, y]: Vec2| {
            let [x, y] = rotate(rotation, [x + collider.offset[0], y + collider.offset[1]]);
            [x + position[0], y + position[1]]
        };
        let (cores, radius) = cores(&collider.shape);
        cores.into_iter().map(move |core| {
            let core: Vec<_> = core.into_iter().map(place).collect();
            let spans = [[1.0, 0.0], [0.0, 1.0]].map(|axis| span(&core, axis));
            let spans = spans.map(|[low, high]| [low - radius, high + radius + TOUCHING]);
            Piece { body, collider, core, radius, spans }
        })
    })
}

impl Quality {
    /// At the run's present tick.
    pub fn of<E: Engine>(run: &Run<E>) -> Self {
        let motion = |id: u32| run.engine.motion(run.handle(id));
        let alive = run.scene.lives().into_iter().filter(|(_, life)| life.contains(&run.tick));
        let bodies: Vec<_> = alive.map(|(body, _)| (body, motion(body.id))).collect();
        let joined: BTreeSet<_> = run.scene.all_joints().flat_map(|it| [[it.a, it.b], [it.b, it.a]]).collect();
        let collide = |a: &Piece, b: &Piece| {
            a.body.id != b.body.id
                && (a.body.kind == Kind::Dynamic || b.body.kind == Kind::Dynamic)
                && a.collider.layer & b.collider.mask != 0
                && b.collider.layer & a.collider.mask != 0
                && !joined.contains(&[a.body.id, b.body.id])
        };

        let mut pieces: Vec<_> = bodies.iter().flat_map(|&(body, motion)| pieces(body, motion)).collect();
        pieces.sort_by(|a, b| a.spans[0][0].total_cmp(&b.spans[0][0]));
        let mut depths = Vec::new();
        for (index, a) in pieces.iter().enumerate() {
            let near = pieces[index + 1..].iter().take_while(|b| b.spans[0][0] <= a.spans[0][1]);
            for b in near.filter(|b| b.spans[1][0] <= a.spans[1][1] && a.spans[1][0] <= b.spans[1][1] && collide(a, b))
            {
                let gap = gap(&a.core, &b.core) - a.radius - b.radius;
                depths.extend((gap < TOUCHING).then_some((-gap).max(0.0)));
            }
        }

        let escaped = run.scene.container.map(|Container { body, area }| {
            let Motion { position, rotation: [cos, sin], .. } = motion(body);
            let is_outside = |at: Vec2| !area.contains(rotate([cos, -sin], minus(at, position)));
            bodies.iter().filter(|(body, motion)| body.kind == Kind::Dynamic && is_outside(motion.position)).count()
        });
        let (deepest, total) = depths.iter().fold((0.0, 0.0), |(most, sum), &depth| (depth.max(most), sum + depth));
        Self { deepest, mean: total / depths.len().max(1) as f64, escaped }
    }
}
