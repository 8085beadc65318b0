//! When two moving shapes first meet, by Mirtich's conservative advancement.

use crate::{Hull, HullRef, Shape, Transform, hull::height, manifold::separation, tolerance::GRAZE};
use samestep_math::{Angle, Length, Position, RawVec2, round};

/// The whole of a sweep, in the Q16 fractions that times are given in.
pub const WHOLE: i64 = 1 << 16;

/// Translation alone needs three or four. Fast spin near a surface may use them all, and then stops short of it.
const MAX_STEPS: usize = 32;

/// A frame that moves and turns steadily.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// Where the pivot starts.
    pub start: Position,
    /// How far the pivot moves: raw metres.
    pub travel: [i32; 2],
    /// The angle at the start.
    pub angle: Angle,
    /// How far it turns, as a signed binary angle.
    pub turn: i32,
    /// The point of the frame that it turns about.
    pub pivot: RawVec2,
}

impl Sweep {
    /// The pivot's position and the angle at a time from 0 to [`WHOLE`].
    pub fn pose(&self, time: i64) -> (Position, Angle) {
        let part = |whole: i32| round::shift(i64::from(whole) * time, 16) as i32;
        let position = self.start + RawVec2::from_raw(self.travel.map(part));
        (position, Angle::from_raw(self.angle.raw().wrapping_add_signed(part(self.turn))))
    }

    /// The frame at a time from 0 to [`WHOLE`].
    pub fn transform(&self, time: i64) -> Transform {
        let (position, angle) = self.pose(time);
        Transform { position, rotation: angle.rotation(), pivot: self.pivot }
    }

    /// At least the raw length of the arc that a point `reach` from the pivot follows.
    #[inline]
    pub fn arc(&self, reach: u32) -> i64 {
        // 101/16 is just over 2π.
        ((((u64::from(self.turn.unsigned_abs()) * u64::from(reach)) >> 16) * 101).div_ceil(1 << 20)) as i64
    }
}

/// One of the two parties to an impact.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    /// Its shape, which is needed only if it moves.
    pub shape: Option<&'a Shape>,
    /// Its motion.
    pub sweep: Sweep,
    /// Where it is at the start.
    pub hull: HullRef<'a>,
    /// [`Sweep::arc`] for its farthest vertex.
    pub arc: i64,
}

/// Where a sweep stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impact {
    /// From 0 to [`WHOLE`].
    pub time: i64,
    /// Q30, from the first shape to the second.
    pub normal: [i32; 2],
    /// The raw gap along the normal at that time.
    pub gap: i64,
}

impl<'a> Mover<'a> {
    /// A hull that stays where it is.
    pub fn still(hull: HullRef<'a>) -> Self {
        let sweep = Sweep { start: Position::ZERO, travel: [0; 2], angle: Angle::ZERO, turn: 0, pivot: RawVec2::ZERO };
        Self { shape: None, sweep, hull, arc: 0 }
    }

    /// Calls `work` with its hull at `time`.
    pub fn at<R>(&self, time: i64, work: impl FnOnce(HullRef) -> R) -> R {
        match self.shape {
            Some(shape) if time > 0 => work(Hull::new(shape, &self.sweep.transform(time)).view()),
            _ => work(self.hull),
        }
    }

    /// When the middle of its shape is about to enter `solid`, if it starts outside.
    ///
    /// Depth alone does not show that: a thin shape that starts sunk in a thin wall can turn flat and pass through,
    /// and never be deeper than it was.
    pub fn middle_reaches(&self, solid: &Mover) -> Option<i64> {
        let rows = self.shape?.rows();
        let mean =
            |axis: usize| round::div(rows.iter().map(|row| i64::from(row[axis])).sum(), rows.len() as i64) as i32;
        let dot =
            Shape::from_parts(&[RawVec2::from_raw([0, 1].map(mean))], Length::from_raw(GRAZE as u32), false).ok()?;
        let (hull, arc) =
            (Hull::new(&dot, &self.sweep.transform(0)), self.sweep.arc(dot.core_reach(self.sweep.pivot).raw()));
        let middle = Mover { shape: Some(&dot), sweep: self.sweep, hull: hull.view(), arc };
        let (start, near) = (Impact::at(solid, &middle, 0), i64::from(GRAZE));
        if start.gap > near {
            return Some(start.advance(solid, &middle, 0, near)?.time);
        }
        // From this near it may only leave.
        let end = Impact::at(solid, &middle, WHOLE);
        (start.gap > -near && (end.gap < start.gap.min(0) || height(start.normal, &end.normal) < 0)).then_some(0)
    }
}

impl Impact {
    /// How `a` and `b` stand at `time`.
    pub fn at(a: &Mover, b: &Mover, time: i64) -> Self {
        let (normal, gap) = a.at(time, |a| b.at(time, |b| separation(a, b)));
        Self { time, normal, gap }
    }

    /// Goes on from here until the raw gap is within `tolerance` above `target`; `None` if it never gets there.
    pub fn advance(mut self, a: &Mover, b: &Mover, target: i64, tolerance: i64) -> Option<Self> {
        for _ in 0..MAX_STEPS {
            let closing = height(self.normal, &a.sweep.travel) - height(self.normal, &b.sweep.travel);
            let closing = round::shift(closing, 30) + a.arc + b.arc;
            if self.gap <= target + tolerance {
                break;
            }
            if closing <= 0 {
                return None;
            }
            let time = self.time + ((self.gap - target) * WHOLE / closing).max(1);
            if time > WHOLE {
                return None;
            }
            self = Self::at(a, b, time);
        }
        Some(self)
    }
}
