//! Choosing what part of the world to show.

use samestep::draw::Figure;
use samestep::{Aabb, Body, BodyKind, World};

/// Finds a view that holds the action of a run: not a whole kilometre of floor, nor a body that fell off it.
#[derive(Clone, Debug, Default)]
pub struct Framing {
    /// The first world's static shapes.
    level: Vec<Aabb>,
    /// Bodies outside this have left the scene.
    arena: Option<Aabb>,
    action: Option<Aabb>,
}

fn shape_boxes(body: &Body) -> Vec<Aabb> {
    let mut boxes = Vec::new();
    body.draw(&body.transform(), |mark| {
        if let Figure::Shape { corners, radius } = mark.figure {
            let core = corners.iter().map(|corner| Aabb::point(corner.raw())).fold(Aabb::EMPTY, Aabb::union);
            boxes.push(core.grown(radius.raw() as i32));
        }
    });
    boxes
}

/// The longer side over `divisor`, in raw metres.
fn fraction(bounds: Aabb, divisor: i64) -> i32 {
    let [width, height] = bounds.size();
    (width.max(height) / divisor) as i32
}

fn intersection(a: Aabb, b: Aabb) -> Option<Aabb> {
    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (a.raw(), b.raw());
    a.overlaps(b).then(|| Aabb::from_raw([a0.max(b0), a1.max(b1), a2.min(b2), a3.min(b3)]))
}

impl Framing {
    /// The view of one moment.
    pub fn of(world: &World) -> Aabb {
        let mut framing = Self::default();
        framing.observe(world);
        framing.view()
    }

    /// Takes one more moment of the run into account.
    pub fn observe(&mut self, world: &World) {
        let is_static = |body: &&Body| body.kind() == BodyKind::Static;
        let moving = Vec::from_iter(world.bodies().filter(|body| !is_static(body)).flat_map(shape_boxes));
        if self.action.is_none() {
            self.level = world.bodies().filter(is_static).flat_map(shape_boxes).collect();
            // Thrown bodies come back from above, so the arena has headroom.
            let all = self.level.iter().chain(&moving).copied().reduce(Aabb::union);
            self.arena = all.map(|all| all.swept([0, fraction(all, 4)]));
        }
        let inside = |bounds: &Aabb| self.arena.is_some_and(|arena| arena.overlaps(*bounds));
        self.action = moving.into_iter().filter(inside).chain(self.action).reduce(Aabb::union);
    }

    /// The action and the level near it, with a margin.
    pub fn view(&self) -> Aabb {
        const METRE: i32 = 1 << 16;
        let level = self.level.iter().copied();
        let shown = match self.action {
            Some(action) => {
                let near = action.grown(fraction(action, 3).max(4 * METRE));
                level.filter_map(|bounds| intersection(bounds, near)).fold(action, Aabb::union)
            }
            None => level.reduce(Aabb::union).unwrap_or(Aabb::point([0, 0]).grown(5 * METRE)),
        };
        shown.grown(fraction(shown, 32).max(METRE / 64))
    }
}
