//! Where a straight path first meets an obstacle.

use super::obstacle::{Corner, Obstacle, along, cross, height_above, left_of};
use crate::height;
use samestep_math::{UnitVec2, round};

/// The whole of a path, in the Q32 fractions that times are given in.
pub const WHOLE: i64 = 1 << 32;

/// A straight move.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Raw metres.
    pub travel: [i32; 2],
    /// Its Q30 direction; zero if it has no length.
    pub unit: [i32; 2],
}

impl Path {
    /// A move by a raw vector.
    #[inline]
    pub fn new(travel: [i32; 2]) -> Self {
        let travel = travel.map(|k| k.max(-i32::MAX));
        Self { travel, unit: UnitVec2::normalize(travel.map(i64::from)).map_or([0; 2], UnitVec2::raw) }
    }

    /// The raw part of it that is done at a time from 0 to [`WHOLE`].
    #[inline]
    pub fn at(&self, time: i64) -> [i32; 2] {
        self.travel.map(|k| round::shift(i64::from(k) * time, 32) as i32)
    }
}

/// How a path meets an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// It starts inside.
    Inside,
    /// It comes in from outside.
    At {
        /// From 0 to [`WHOLE`], rounded down so that it is never inside.
        time: i64,
        /// Q30, out of the obstacle.
        normal: [i32; 2],
        /// Whether it comes in at a vertex, or on the arc around one.
        corner: bool,
    },
}

/// `room / closing` as a time, if it is within the path.
#[inline]
fn time(room: i128, closing: i128) -> Option<i64> {
    (0 <= room && room <= closing && closing > 0).then(|| (((room as u128) << 32) / closing as u128) as i64)
}

impl Obstacle {
    /// Where `path` first meets it. With `touching`, running along its surface counts, as it must for a ray to be
    /// stopped at a seam. Starting on the surface and leaving it never counts.
    pub fn entry(&self, path: &Path, touching: bool) -> Option<Entry> {
        if self.radius == 0 && path.travel != [0; 2] {
            self.enter_sharp(path, touching)
        } else if self.overlaps(false) {
            Some(Entry::Inside)
        } else {
            self.enter_face(path).or_else(|| self.enter_arc(path, touching))
        }
    }

    /// The path's line enters by the face whose ends it passes between. Two shapes that share a vertex agree on which
    /// side of the line it is.
    fn enter_sharp(&self, path: &Path, touching: bool) -> Option<Entry> {
        let side = |corner: &Corner| cross(path.travel.map(i64::from), corner.at);
        let (mut front, mut back, mut second_normal) = (None::<([i32; 2], i128, i128)>, 0, None);
        let (mut left, mut right) = (false, false);
        for (start, end) in self.faces() {
            let (from, to) = (side(start), side(end));
            (left, right) = (left | (from > 0), right | (from < 0));
            if from == to || from.min(to) > 0 || from.max(to) < 0 {
                continue;
            }
            let room = cross(end.at, start.at);
            match front {
                _ if from < to => back = room,
                None => front = Some((start.normal, room, from - to)),
                Some(_) => second_normal = Some(start.normal),
            }
        }
        if !(touching || left && right) {
            return None;
        }
        let Some((normal, room, closing)) = front else { return self.enter_end_on(path) };
        if room < 0 || (room == 0 && back == 0 && self.corners.len() > 2) {
            return (back < 0).then_some(Entry::Inside);
        }
        let time = time(room, closing)?;
        let between = |other: [i32; 2]| UnitVec2::normalize([0, 1].map(|k| i64::from(normal[k]) + i64::from(other[k])));
        let normal = second_normal.map_or(normal, |other| between(other).map_or(path.unit.map(|k| -k), UnitVec2::raw));
        Some(Entry::At { time, normal, corner: second_normal.is_some() })
    }

    /// For a line that lies along the path.
    fn enter_end_on(&self, path: &Path) -> Option<Entry> {
        let travel = path.travel.map(i64::from);
        if self.corners.iter().any(|corner| cross(travel, corner.at) != 0) {
            return None;
        }
        let ahead = |at: [i64; 2]| cross(travel, [-at[1], at[0]]);
        let places = self.corners.iter().map(|corner| ahead(corner.at));
        let (near, far) = (places.clone().min()?, places.max()?);
        if near < 0 {
            return (far > 0).then_some(Entry::Inside);
        }
        Some(Entry::At { time: time(near, ahead(travel))?, normal: path.unit.map(|k| -k), corner: true })
    }

    fn enter_face(&self, path: &Path) -> Option<Entry> {
        let left = left_of(path.unit);
        let through = |(start, end): (&Corner, &Corner)| {
            let (normal, closing) = (start.normal, -height(start.normal, &path.travel));
            if closing <= 0 {
                return None;
            }
            let rim = round::shift(height(left, &normal), 30) * self.radius;
            if along(left, start.at) + rim <= 0 || along(left, end.at) + rim >= 0 {
                return None;
            }
            Some((time((height_above(start, end) - (self.radius << 30)).into(), closing.into())?, normal))
        };
        let (time, normal) = self.faces().filter_map(through).min_by_key(|&(time, [x, y])| (time, -y, x.abs()))?;
        Some(Entry::At { time, normal, corner: false })
    }

    fn enter_arc(&self, path: &Path, touching: bool) -> Option<Entry> {
        // Scaling the radius to 31 bits gives a small circle as fine a normal as a large one.
        let (left, excess) = (left_of(path.unit), self.radius.checked_ilog2()?);
        let radius = round::shift(self.radius << 30, excess);
        let through = |corner: &Corner| {
            let (ahead, aside) = (along(path.unit, corner.at), round::shift(along(left, corner.at), excess));
            (ahead > 0 && aside.abs() < radius + i64::from(touching)).then(|| {
                let depth = round::sqrt((radius * radius - aside * aside) as u64) as i64;
                ((ahead - (depth << excess)).max(0), depth, aside)
            })
        };
        let (room, depth, aside) = self.corners.iter().filter_map(through).min_by_key(|hit| (hit.0, hit.1))?;
        let time = time(room.into(), height(path.unit, &path.travel).into())?;
        let outward = |k: usize| -round::div(i64::from(path.unit[k]) * depth + i64::from(left[k]) * aside, radius);
        Some(Entry::At { time, normal: [0, 1].map(|k| outward(k) as i32), corner: aside != 0 })
    }
}
