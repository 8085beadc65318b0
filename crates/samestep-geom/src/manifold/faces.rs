//! Choosing the reference face and the incident edge.

use crate::{MAX_VERTICES, tolerance::FACE_BIAS};
use arrayvec::ArrayVec;
use samestep_math::lanes::{Fx, Lanes, Mask, Row, Vec2};

#[inline(always)]
fn unpack<L: Lanes>(lanes: L, [x, y, nx, ny]: [L::Int; 4]) -> (Vec2<L, 16>, Vec2<L, 30>) {
    (Vec2::from_raw(lanes, x, y), Vec2::from_raw(lanes, nx, ny))
}

/// One hull a lane, as a range of rows.
#[derive(Clone, Copy)]
pub struct Side<L: Lanes> {
    first: Fx<L, 0>,
    pub count: Fx<L, 0>,
    pub radius: Fx<L, 16>,
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    pub fn new(lanes: L, [first, count, radius]: [L::Int; 3]) -> Self {
        Self { first: Fx::new(lanes, first), count: Fx::new(lanes, count), radius: Fx::new(lanes, radius) }
    }

    /// A vertex and the normal of the face that starts there.
    #[inline(always)]
    pub fn vertex(&self, rows: &[Row], index: Fx<L, 0>) -> (Vec2<L, 16>, Vec2<L, 30>) {
        unpack(index.lanes, (self.first + index).gather(rows))
    }
}

/// A face of a hull. A circle's has both ends at its centre, and a zero normal.
#[derive(Clone, Copy)]
pub struct Edge<L: Lanes> {
    pub ends: [Vec2<L, 16>; 2],
    pub indices: [Fx<L, 0>; 2],
    pub normal: Vec2<L, 30>,
    pub radius: Fx<L, 16>,
}

/// The two edges that make a contact.
pub struct Facing<L: Lanes> {
    pub reference: Edge<L>,
    pub incident: Edge<L>,
    /// Where the reference face is the second hull's.
    pub flipped: Mask<L>,
    /// How far the incident core lies in front of the reference face.
    pub separation: Fx<L, 14>,
    /// The caller chose the face, so only what lies over it counts.
    pub forced: bool,
}

/// A hull's rows in registers. Shorter hulls repeat their last, which changes no result.
struct Loaded<L: Lanes> {
    rows: ArrayVec<(Vec2<L, 16>, Vec2<L, 30>), MAX_VERTICES>,
    left: Fx<L, 16>,
    right: Fx<L, 16>,
}

impl<L: Lanes> Loaded<L> {
    #[inline(always)]
    fn empty(lanes: L) -> Self {
        Self { rows: ArrayVec::new(), left: Fx::splat(lanes, i32::MAX), right: Fx::splat(lanes, i32::MIN) }
    }

    /// In place, since a copy would cost as much again.
    #[inline(always)]
    fn load(&mut self, rows: &[Row], side: &Side<L>) {
        let last = side.count - side.count.of(1);
        for index in 0..MAX_VERTICES as i32 {
            let row = side.vertex(rows, last.min(last.of(index)));
            (self.left, self.right) = (self.left.min(row.0.x), self.right.max(row.0.x));
            self.rows.push(row);
            if !last.above(index).any() {
                break;
            }
        }
    }

    /// Row `index` of `yes` where the mask holds, else of `no`.
    #[inline(always)]
    fn row_of_either(mask: Mask<L>, [yes, no]: [&Self; 2], index: usize) -> (Vec2<L, 16>, Vec2<L, 30>) {
        let (yes, no) = (&yes.rows[index.min(yes.rows.len() - 1)], &no.rows[index.min(no.rows.len() - 1)]);
        (mask.select_vec(yes.0, no.0), mask.select_vec(yes.1, no.1))
    }

    /// The edge that starts at `index`, of the first hull where the mask holds, else of the second. Those have at most
    /// `len` rows.
    #[inline(always)]
    fn edge_of_either(
        mask: Mask<L>,
        hulls: [&Self; 2],
        [yes, no]: [&Side<L>; 2],
        index: Fx<L, 0>,
        len: usize,
    ) -> Edge<L> {
        let next = index + index.of(1);
        let next = next.only(next.lt(mask.select(yes.count, no.count)));
        let (mut start, mut normal) = Self::row_of_either(mask, hulls, 0);
        let mut end = start;
        for at in 1..len {
            let (row, starts) = (Self::row_of_either(mask, hulls, at), index.eq(index.of(at as i32)));
            (start, normal) = (starts.select_vec(row.0, start), starts.select_vec(row.1, normal));
            end = next.eq(next.of(at as i32)).select_vec(row.0, end);
        }
        Edge { ends: [start, end], indices: [index, next], normal, radius: mask.select(yes.radius, no.radius) }
    }

    /// The face that `other` lies farthest in front of. `towards` has the sign of the way to `other` along x.
    #[inline(always)]
    fn best_face(&self, other: &Self, towards: Fx<L, 16>) -> Best<L> {
        let mut best = Best::none(towards.lanes);
        for (index, &(start, normal)) in self.rows.iter().enumerate() {
            // Past a hull's last face the next row is a repeat, and the face ends at the first vertex.
            let next = self.rows[if index + 1 < self.rows.len() { index + 1 } else { 0 }].0;
            let end = (next.x.eq(start.x) & next.y.eq(start.y)).select_vec(self.rows[0].0, next);
            // A mirror exchanges a face's ends, so neither may stand for it alone.
            let level = normal.dot(start).mean(normal.dot(end));
            let mut least = Fx::<L, 14>::splat(towards.lanes, i32::MAX);
            for &(vertex, _) in &other.rows {
                least = least.min((normal.dot(vertex) - level).floor());
            }
            best.offer(least, normal, towards, index);
        }
        best
    }
}

/// The best face so far.
struct Best<L: Lanes> {
    score: Fx<L, 14>,
    normal: Vec2<L, 30>,
    index: Fx<L, 0>,
}

/// Equal scores go to the flatter face, then the upper, then the one that looks at the other hull: all of which a
/// mirror leaves alone, unlike the order of the faces.
#[inline(always)]
fn rank<L: Lanes>(Vec2 { x, y }: Vec2<L, 30>, towards: Fx<L, 16>) -> Fx<L, 30> {
    let looks = (x.above(0) & towards.above(0)) | (x.below(0) & towards.below(0));
    (y.abs() - x.abs()) & x.of(!3) | x.of(2).only(y.above(0)) | x.of(1).only(looks)
}

impl<L: Lanes> Best<L> {
    #[inline(always)]
    fn none(lanes: L) -> Self {
        Self { score: Fx::splat(lanes, i32::MIN), normal: Vec2::splat(lanes, [0; 2]), index: Fx::splat(lanes, 0) }
    }

    #[inline(always)]
    fn offer(&mut self, score: Fx<L, 14>, normal: Vec2<L, 30>, towards: Fx<L, 16>, index: usize) {
        // A shorter hull repeats its last face, which is no rival.
        let tied = score.eq(self.score) & !(normal.x.eq(self.normal.x) & normal.y.eq(self.normal.y));
        let mut rival = score;
        if tied.any() {
            rival = rival + rival.of(1).only(tied & rank(normal, towards).gt(rank(self.normal, towards)));
        }
        let better = rival.gt(self.score);
        self.score = self.score.max(score);
        self.normal = better.select_vec(normal, self.normal);
        self.index = better.select(self.index.of(index as i32), self.index);
    }
}

impl<L: Lanes> Facing<L> {
    #[inline(always)]
    pub fn find(rows: &[Row], a: Side<L>, b: Side<L>, face_of_a: Option<Fx<L, 0>>) -> Self {
        let (mut first, mut second) = (Loaded::empty(a.count.lanes), Loaded::empty(a.count.lanes));
        first.load(rows, &a);
        second.load(rows, &b);
        let rightwards = (second.left - first.left) + (second.right - first.right);
        let (flipped, face, separation) = match face_of_a {
            Some(face) => (face.below(0), face, face.of(0).reread()),
            None if second.rows.len() == 1 => {
                let best = first.best_face(&second, rightwards);
                (best.index.below(0), best.index, best.score)
            }
            None if first.rows.len() == 1 => {
                let best = second.best_face(&first, -rightwards);
                (b.count.above(1), best.index, best.score)
            }
            None => {
                let (of_a, of_b) = (first.best_face(&second, rightwards), second.best_face(&first, -rightwards));
                let better = of_b.score.gt(of_a.score + of_a.score.of(FACE_BIAS / 4));
                let flipped = b.count.above(1) & (better | a.count.below(2));
                (flipped, flipped.select(of_b.index, of_a.index), flipped.select(of_b.score, of_a.score))
            }
        };
        let len = first.rows.len().max(second.rows.len());
        let reference = Loaded::edge_of_either(flipped, [&second, &first], [&b, &a], face, len);
        let towards = flipped.select(rightwards, -rightwards);
        let mut opposed = Best::none(face.lanes);
        // A circle has one edge to choose from.
        let len = if flipped.select(a.count, b.count).above(1).any() { len } else { 0 };
        for index in 0..len {
            let (_, normal) = Loaded::row_of_either(flipped, [&first, &second], index);
            opposed.offer((-reference.normal).dot(normal).floor::<28>().reread(), normal, towards, index);
        }
        let incident = Loaded::edge_of_either(flipped, [&first, &second], [&a, &b], opposed.index, len);
        Self { reference, incident, flipped, separation, forced: face_of_a.is_some() }
    }
}
