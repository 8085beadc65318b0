//! Splitting a simple polygon into convex shapes: ear clipping, then Hertel and Mehlhorn's merging of neighbours.

use crate::{
    MAX_VERTICES, Shape, ShapeError,
    shape::{check_reach, turn},
};
use alloc::{collections::BTreeMap, vec::Vec};
use samestep_math::RawVec2;

/// The work is quadratic; a longer outline is better made as a chain.
const MAX_POINTS: usize = 8192;

type Point = [i32; 2];

fn between(a: Point, b: Point, p: Point) -> bool {
    (0..2).all(|axis| a[axis].min(b[axis]) <= p[axis] && p[axis] <= a[axis].max(b[axis]))
}

fn edges_meet(a: Point, b: Point, c: Point, d: Point) -> bool {
    let sides = [(a, b, c), (a, b, d), (c, d, a), (c, d, b)];
    let turns = sides.map(|(from, to, point)| turn(from, to, point).signum());
    let touch = sides.iter().zip(turns).any(|(&(from, to, point), turn)| turn == 0 && between(from, to, point));
    touch || (turns[0] * turns[1] < 0 && turns[2] * turns[3] < 0)
}

fn check_simple(points: &[Point]) -> Result<(), ShapeError> {
    let n = points.len();
    for i in 0..n {
        let (a, b, c) = (points[i], points[(i + 1) % n], points[(i + 2) % n]);
        if a == b {
            return Err(ShapeError::Repeated(i, (i + 1) % n));
        }
        if turn(a, b, c) == 0 && !between(a, c, b) {
            return Err(ShapeError::Collinear((i + 1) % n));
        }
    }
    for i in 0..n {
        let mut others = i + 2..n - usize::from(i == 0);
        if let Some(j) = others.find(|&j| edges_meet(points[i], points[(i + 1) % n], points[j], points[(j + 1) % n])) {
            return Err(ShapeError::Crossing(i, j));
        }
    }
    Ok(())
}

/// Every simple counter-clockwise polygon has an ear, so this ends.
fn triangles(mut ring: Vec<Point>) -> Vec<Vec<Point>> {
    let (mut found, mut i) = (Vec::new(), 0);
    while ring.len() > 2 {
        let n = ring.len();
        let [a, b, c] = [n - 1, 0, 1].map(|step| ring[(i + step) % n]);
        let blocks =
            |&p: &Point| ![a, b, c].contains(&p) && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
        if turn(a, b, c) > 0 && !ring.iter().any(blocks) {
            found.push([a, b, c].into());
            ring.remove(i);
        }
        i = (i + 1) % ring.len();
    }
    found
}

fn sides(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

fn bend(ring: &[Point], i: usize) -> i64 {
    turn(ring[(i + ring.len() - 1) % ring.len()], ring[i], ring[(i + 1) % ring.len()])
}

fn corners(ring: &[Point]) -> impl Iterator<Item = Point> {
    (0..ring.len()).filter(|&i| bend(ring, i) != 0).map(|i| ring[i])
}

/// Joins each triangle to the earlier parts beside it, while the result is a legal shape.
fn merge(mut parts: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    let mut owners = BTreeMap::<(Point, Point), usize>::new();
    for index in 0..parts.len() {
        for (from, to) in sides(&parts[index].clone()) {
            let Some(&other) = owners.get(&(to, from)) else { continue };
            let walk = |ring: &[Point], start: Point| -> Vec<Point> {
                ring.iter().copied().cycle().skip_while(|&point| point != start).take(ring.len() - 1).collect()
            };
            let joined = [walk(&parts[index], to), walk(&parts[other], from)].concat();
            if (0..joined.len()).all(|i| bend(&joined, i) >= 0) && corners(&joined).count() <= MAX_VERTICES {
                parts[index] = joined;
                parts[other].clear();
            }
        }
        owners.extend(sides(&parts[index]).map(|side| (side, index)));
    }
    parts.retain(|part| !part.is_empty());
    parts
}

impl Shape {
    /// Convex shapes that exactly fill a simple polygon of 3 to 8,192 points, concave or not, in either winding.
    pub fn outline(points: &[RawVec2]) -> Result<Vec<Self>, ShapeError> {
        if !(3..=MAX_POINTS).contains(&points.len()) {
            return Err(ShapeError::PointCount { found: points.len(), least: 3, most: MAX_POINTS });
        }
        let points: Vec<Point> = points.iter().map(|point| point.raw()).collect();
        check_reach(&points, 0)?;
        check_simple(&points)?;
        let mut ring: Vec<Point> = corners(&points).collect();
        // A clockwise outline is split as its mirror image, so that mirrored outlines have mirrored parts.
        let winding = (0..ring.len()).min_by_key(|&i| ring[i]).map_or(1, |i| bend(&ring, i).signum() as i32);
        ring.iter_mut().for_each(|point| point[0] *= winding);
        let restored = |[x, y]: Point| RawVec2::from_raw([x * winding, y]);
        let shape = |part: &Vec<Point>| Self::convex(&corners(part).map(restored).collect::<Vec<_>>());
        merge(triangles(ring)).iter().map(shape).collect()
    }
}
