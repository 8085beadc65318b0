//! One straight move of the character's shape, up to the first thing in its way.

use super::{
    Surface,
    surroundings::{NOTICE, SKIN, Surroundings},
};
use crate::{
    Aabb, GeometryPoint, RawVec2, UnitVec2,
    geom::{
        Hull, HullRef, Manifold,
        cast::{Entry, Obstacle, Path, WHOLE, touch_point},
        height,
        tolerance::SLOP,
    },
    query::surface::{Scenery, Solid},
    round,
    state::proxy::Proxy,
};

/// What rounding may leave of a gap or a move that should be nothing: raw metres.
pub const ROUNDING: i64 = 2;

/// The cosine of 30°, Q60. A corner that rounding leaves standing out of a seam tilts a normal by less.
const NEARLY_PARALLEL: i64 = 887 << 50;

/// Something in the character's way.
#[derive(Clone)]
pub struct Block {
    pub proxy: Proxy,
    pub hull: Hull,
    /// Q30, towards the character.
    pub normal: [i32; 2],
    /// Whether only corners meet.
    pub corner: bool,
}

impl Block {
    pub fn new(solid: Solid, normal: [i32; 2], corner: bool) -> Self {
        let hull = Hull::from_rows(solid.hull.rows.iter().copied(), solid.hull.radius);
        Self { proxy: *solid.proxy, hull, normal, corner }
    }
}

/// The normal of the face that a corner within a seam belongs to; otherwise `normal`.
fn smoothed(solid: Solid, normal: [i32; 2]) -> [i32; 2] {
    let faces = solid.corner_towards(normal).map(|corner| solid.faces_at(corner)).into_iter().flatten();
    let nearest =
        faces.filter(|face| height(*face, &normal) > NEARLY_PARALLEL).max_by_key(|face| height(*face, &normal));
    nearest.filter(|_| solid.is_ghost(normal, None)).unwrap_or(normal)
}

impl Surroundings<'_> {
    /// Orders surfaces that are as near as each other, alike in a mirror: the flattest, then the one most nearly under
    /// the character's middle.
    pub fn preference(&self, solid: Solid, [x, y]: [i32; 2], offset: RawVec2) -> (i32, i32, u64, u64) {
        let (middle, bounds) = (Aabb::point((self.origin + offset).raw()), solid.hull.bounds());
        let outside = |axis: usize| (bounds.union(middle).size()[axis] - bounds.size()[axis]) as u64;
        (-y, -x.abs(), outside(0) + outside(1), solid.proxy.key())
    }

    /// The normal and the raw gap between `mover` and a collider that it is within the skin of, if that is solid to it.
    pub fn way_out(&self, mover: HullRef, solid: Solid, obstacle: &Obstacle) -> Option<([i32; 2], i64)> {
        let (normal, gap) = obstacle.separation();
        let gap = round::shift(gap, 30);
        let is_underfoot = self.is_underfoot(solid.proxy);
        if gap >= i64::from(SKIN) - ROUNDING
            || (solid.proxy.is(Proxy::ONE_WAY) && gap < i64::from(NOTICE) && !is_underfoot)
        {
            return None;
        }
        let manifold = (gap < 0).then(|| Manifold::between(solid.hull, mover)).filter(|found| !found.is_empty());
        if let Some(manifold) = manifold {
            let mended = solid.mend(manifold, mover);
            let gap = -mover.support(mended.normal.map(|k| -k)) - solid.hull.support(mended.normal);
            return (!mended.is_empty()).then(|| (mended.normal, round::shift(gap, 30)));
        }
        (solid.stops(normal) && !solid.is_ghost(normal, Some(mover))).then_some((normal, gap))
    }

    /// The Q32 time, whether it is at a corner, and the normal, when `mover` comes within [`NOTICE`] of a collider.
    fn notice(&self, mover: HullRef, path: &Path, solid: Solid) -> Option<(i64, bool, [i32; 2])> {
        match Obstacle::between(mover, solid.hull).grown(NOTICE as u32).entry(path, false)? {
            Entry::Inside => {
                let (normal, _) = self.way_out(mover, solid, &Obstacle::between(mover, solid.hull))?;
                (height(normal, &path.travel) < -ROUNDING << 30).then_some((0, false, normal))
            }
            Entry::At { normal, .. } if !solid.stops(normal) => None,
            Entry::At { time, normal, corner: false } => Some((time, false, normal)),
            Entry::At { time, normal, corner: true } => {
                let smooth = smoothed(solid, normal);
                (height(smooth, &path.travel) < 0).then_some((time, smooth == normal, smooth))
            }
        }
    }

    /// How much of `travel` can be done from `offset`, and what stops the rest. It passes through what it `ignores`.
    pub fn sweep(
        &self,
        offset: RawVec2,
        travel: RawVec2,
        ignores: &dyn Fn(&Proxy) -> bool,
    ) -> (RawVec2, Option<Block>) {
        if travel == RawVec2::ZERO {
            return (travel, None);
        }
        let (mover, path) = (self.hull_at(offset), Path::new(travel.raw()));
        // Looking a little farther finds what the move would end within the skin of.
        let beyond = |axis: usize| round::shift(i64::from(path.unit[axis]) * i64::from(SKIN), 30) as i32;
        let reach = Path { travel: [0, 1].map(|axis| path.travel[axis].saturating_add(beyond(axis))), ..path };
        let mut first = None::<(_, Block)>;
        self.each(mover.view().bounds().swept(reach.travel).grown(NOTICE), &mut |proxy, hull| {
            let solid = self.solid(proxy, hull);
            if !ignores(proxy)
                && let Some((time, corner, normal)) = self.notice(mover.view(), &reach, solid)
                && let key = (time, corner, self.preference(solid, normal, offset))
                && first.as_ref().is_none_or(|first| key < first.0)
            {
                first = Some((key, Block::new(solid, normal, corner)));
            }
        });
        let Some(((time, ..), block)) = first else { return (travel, None) };

        // Goes back along the way to where the gap is a whole skin.
        let closing = |path: &Path| -i128::from(height(block.normal, &path.travel));
        let room = ((closing(&reach) * i128::from(time)) >> 32) - (i128::from(SKIN - NOTICE) << 30);
        if room > closing(&path) + (1 << 29) || closing(&path) <= 0 {
            return (travel, None);
        }
        let time = ((room.max(0) << 32) / closing(&path)).min(WHOLE.into());
        (RawVec2::from_raw(path.at(time as i64)), Some(block))
    }

    /// Where the character touches `block` after a move by `offset`.
    pub fn surface(&self, block: &Block, offset: RawVec2) -> Surface {
        let (mover, middle) = (self.hull_at(offset), (self.origin + offset).raw());
        Surface {
            body: block.proxy.body,
            collider: block.proxy.index,
            point: GeometryPoint::from_raw(touch_point(block.hull.view(), mover.view(), block.normal, middle, SLOP)),
            normal: UnitVec2::from_raw(block.normal),
        }
    }
}
