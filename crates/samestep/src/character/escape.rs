//! What the world does to a character: carrying it, and pushing it out of whatever overlaps it.

use super::{
    stride::{Stride, scaled},
    surroundings::{NOTICE, SKIN},
    sweep::{Block, ROUNDING},
};
use crate::{
    Distance, RawVec2, UnitVec2,
    geom::{
        HullRef,
        cast::{Entry, Obstacle, Path},
        height,
    },
    query::surface::{Scenery, Solid},
    round,
    state::proxy::Proxy,
};

/// Two pushes free it from a corner. The rest are for a spawn inside several things.
const MAX_PUSHES: usize = 5;

/// A push does not slide it along a surface that lies within 7° of facing it, but crushes it: a Q30 sine.
const LEAST_SQUEEZE: i64 = 1 << 27;

impl Stride<'_> {
    /// Goes where the ground takes its feet. Like every push, this shoves dynamic bodies aside.
    pub(super) fn ride(&mut self) {
        let Some(ground) = self.around.ground else { return };
        let origin = self.around.origin;
        let feet = origin + scaled(self.up, self.height_of_feet() - self.height_of(origin));
        let carry = self.around.drift(ground.body, feet);
        self.slide(carry, &|proxy| proxy.body == ground.body || proxy.is(Proxy::DYNAMIC), |_, _| {});
    }

    /// Gets out of the way of platforms, and out of anything that it overlaps, but never through something else.
    pub(super) fn escape(&mut self) {
        for pushes in 0.. {
            let Some((depth, pusher)) = self.deepest() else { return };
            if pushes == MAX_PUSHES {
                self.touches.crushed = depth > i64::from(SKIN);
                return;
            }
            let (ours, push) = (&pusher.proxy, scaled(pusher.normal, depth));
            let ignores = |proxy: &Proxy| {
                proxy.is(Proxy::DYNAMIC)
                    || (proxy.body == ours.body && ours.is(Proxy::KINEMATIC))
                    || proxy.key() == ours.key()
            };
            if let (left, Some(block)) = self.advance(push, &ignores) {
                let tangent = UnitVec2::from_raw(block.normal).perp().raw();
                let share = round::shift(height(pusher.normal, &tangent), 30);
                if share.abs() > LEAST_SQUEEZE {
                    self.advance(scaled(tangent, round::div(height(pusher.normal, &left.raw()), share)), &ignores);
                }
            }
            if depth > i64::from(NOTICE) && !self.is_walkable(pusher.normal) {
                self.note(&pusher);
            }
        }
    }

    /// The collider that it must move farthest from, and how far: raw metres.
    fn deepest(&self) -> Option<(i64, Block)> {
        let (around, mover) = (self.around, self.around.hull_at(self.offset));
        let area = mover.view().bounds().swept((-self.offset).raw()).grown(SKIN);
        let mut deepest = None::<((i64, _), Block)>;
        around.each(area, &mut |proxy, hull| {
            let solid = around.solid(proxy, hull);
            let overlap = || around.way_out(mover.view(), solid, &Obstacle::between(mover.view(), hull));
            // The solver moves dynamic bodies out of the character, but cannot lift it off them.
            if let Some((normal, gap)) = self.struck_by(solid, mover.view()).or_else(overlap)
                && gap < i64::from(SKIN) - ROUNDING
                && (!proxy.is(Proxy::DYNAMIC) || self.is_walkable(normal))
                && let key = (gap, around.preference(solid, normal, self.offset))
                && deepest.as_ref().is_none_or(|deepest| key < deepest.0)
            {
                deepest = Some((key, Block::new(solid, normal, false)));
            }
        });
        deepest.map(|((gap, _), block)| (i64::from(SKIN) - gap, block))
    }

    /// The normal and the raw gap, if a moving platform runs into the character or right through it in this tick.
    fn struck_by(&self, solid: Solid, mover: HullRef) -> Option<([i32; 2], i64)> {
        let drift = solid.proxy.is(Proxy::KINEMATIC).then(|| self.around.drift(solid.proxy.body, self.around.origin));
        let drift = drift.filter(|&drift| drift != RawVec2::ZERO)?;
        let obstacle = Obstacle::between(self.around.hull_at(drift).view(), solid.hull).grown(NOTICE as u32);
        let Entry::At { normal, .. } = obstacle.entry(&Path::new((self.offset - drift).raw()), false)? else {
            return None;
        };
        let gap = -mover.support(normal.map(|k| -k)) - solid.hull.support(normal);
        (solid.stops(normal) && !solid.is_ghost(normal, Some(mover))).then(|| (normal, round::shift(gap, 30)))
    }

    /// Moves, and goes on along what it meets, until a corner would turn it back.
    pub(super) fn slide(&mut self, travel: RawVec2, ignores: &dyn Fn(&Proxy) -> bool, met: fn(&mut Self, &Block)) {
        let (mut left, mut earlier) = (travel, None);
        for _ in 0..MAX_PUSHES {
            let (rest, Some(block)) = self.advance(left, ignores) else { return };
            met(self, &block);
            let normal = UnitVec2::from_raw(block.normal);
            left = rest - normal * rest.along(normal);
            let is_cornered = earlier.replace(normal).is_some_and(|it| left.along(it).raw() < -ROUNDING as i32);
            if is_cornered || travel.normalize().is_none_or(|way| left.along(way) <= Distance::ZERO) {
                return;
            }
        }
    }
}
