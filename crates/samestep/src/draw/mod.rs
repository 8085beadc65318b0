//! Debug drawing for any renderer: the world lists [`Mark`]s, and you draw them.
//!
//! A renderer that only has lines needs nothing more than this:
//!
//! ```
//! use samestep::{BodyDef, Shape, World, draw::Layers, q};
//!
//! let mut world = World::new();
//! world.spawn(BodyDef::dynamic().collider(Shape::rectangle(q!(2), q!(1))?))?;
//! let mut lines = Vec::new();
//! world.draw(Layers::default(), |mark| {
//!     mark.figure.lines(q!(0.2), |from, to| lines.push((from, to, mark.colour())));
//! });
//! assert_eq!(lines.len(), 4);
//! # Ok::<(), samestep::Error>(())
//! ```

mod figure;
mod style;

use crate::{
    Aabb, Body, BodyId, BodyKind, Collider, GeometryPoint, Joint, JointKind, Length, RawVec2, Transform, UnitVec2,
    World,
    geom::{Hull, Manifold},
    state::contact::{Contact, Touch},
};
pub use figure::Figure;
pub use style::Style;

/// One thing to draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Its geometry.
    pub figure: Figure,
    /// What it stands for.
    pub style: Style,
    /// Its body; for a joint or a contact, the one with the lower id.
    pub body: BodyId,
}

impl Mark {
    /// An sRGB colour that reads well on a dark background.
    pub fn colour(&self) -> [u8; 3] {
        self.style.colour(self.body)
    }
}

/// What to draw. By default, shapes and joints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    /// Colliders, with a spoke on each circle that turns and an arrow on each one-sided surface.
    pub shapes: bool,
    /// The box around each body.
    pub bounds: bool,
    /// Each joint's anchors, and the arms that lead to them.
    pub joints: bool,
    /// Where awake bodies touch, with the normal from the lower id to the higher.
    pub contacts: bool,
}

impl Layers {
    /// Nothing, to build on: `Layers { contacts: true, ..Layers::NONE }`.
    pub const NONE: Self = Self { shapes: false, bounds: false, joints: false, contacts: false };
    /// Everything.
    pub const ALL: Self = Self { shapes: true, bounds: true, joints: true, contacts: true };
}

impl Default for Layers {
    fn default() -> Self {
        Self { shapes: true, joints: true, ..Self::NONE }
    }
}

impl World {
    /// Lists what to draw, in world coordinates: layer by layer from the back, and by id within each.
    pub fn draw(&self, layers: Layers, mut draw: impl FnMut(Mark)) {
        if layers.shapes {
            self.bodies().for_each(|body| body.draw(&body.transform(), &mut draw));
        }
        if layers.bounds {
            self.bodies().filter_map(bounds).for_each(&mut draw);
        }
        if layers.joints {
            self.joints().for_each(|joint| _ = self.draw_joint(joint, &mut draw));
        }
        if layers.contacts {
            let solid = self.state.contacts.iter_awake().filter(|contact| contact.touch == Touch::Solid);
            solid.for_each(|contact| _ = self.draw_contact(contact, &mut draw));
        }
    }

    fn draw_joint(&self, joint: &Joint, draw: &mut impl FnMut(Mark)) -> Option<()> {
        let def = joint.def();
        let mut draw = |figure| draw(Mark { figure, style: Style::Joint, body: def.a.min(def.b) });
        let ends = [(self.body(def.a)?, def.anchor_a), (self.body(def.b)?, def.anchor_b)];
        let anchors = ends.map(|(body, anchor)| body.transform().apply(anchor));
        let has_arms = !matches!(def.kind, JointKind::Distance { .. } | JointKind::Target { .. });
        for ((body, _), anchor) in ends.into_iter().zip(anchors) {
            if has_arms && body.kind() != BodyKind::Static {
                draw(Figure::Line([GeometryPoint::from_raw(body.centre_of_mass().raw()), anchor]));
            }
        }
        draw(Figure::Line(anchors));
        anchors.into_iter().map(Figure::Dot).for_each(draw);
        Some(())
    }

    /// The state keeps no contact points, so they are found again from where the two colliders are now.
    fn draw_contact(&self, contact: &Contact, draw: &mut impl FnMut(Mark)) -> Option<()> {
        let (ids, indices) = (contact.key.ids(), contact.key.indices());
        let hull = |side: usize| {
            let body = self.body(ids[side])?;
            Some(Hull::new(&body.collider(indices[side])?.shape, &body.transform()))
        };
        let manifold = Manifold::between(hull(0)?.view(), hull(1)?.view());
        for &point in &manifold.points[..manifold.features.count()] {
            let figure = Figure::Arrow(GeometryPoint::from_raw(point), UnitVec2::from_raw(manifold.normal));
            draw(Mark { figure, style: Style::Contact, body: ids[0] });
        }
        Some(())
    }
}

impl Body {
    /// Lists its shapes as they would lie in `transform`, such as a pose between two ticks.
    pub fn draw(&self, transform: &Transform, mut draw: impl FnMut(Mark)) {
        for (_, collider) in self.colliders() {
            let mut draw = |figure, style| draw(Mark { figure, style, body: self.id() });
            let (shape, style) = (&collider.shape, Style::of(self, collider));
            let corners = shape.vertices().map(|vertex| transform.apply(vertex)).collect();
            draw(Figure::Shape { corners, radius: shape.radius() }, style);
            if let [[x, y, ..]] = *shape.rows()
                && self.kind() != BodyKind::Static
                && self.model.turns()
            {
                let spoke = [[x, y], [x + shape.radius().raw() as i32, y]];
                draw(Figure::Line(spoke.map(|point| transform.apply(RawVec2::from_raw(point)))), Style::Spoke);
            }
            if let Some(side) = solid_side(collider) {
                let count = shape.rows().len() as i32;
                let middle = [0, 1].map(|axis| shape.rows().iter().map(|row| row[axis] / count).sum());
                let side = UnitVec2::from_raw(transform.rotation.rotate_raw(side.raw()));
                draw(Figure::Arrow(transform.apply(RawVec2::from_raw(middle)), side), Style::SolidSide);
            }
        }
    }

    /// A hash of its colliders and properties, under which a renderer can keep the body's mesh.
    pub fn model_hash(&self) -> u64 {
        self.model.digest
    }
}

/// The only direction from which a collider is solid, in its body's frame.
fn solid_side(collider: &Collider) -> Option<UnitVec2> {
    let left = |&[.., x, y]: &[i32; 4]| UnitVec2::from_raw([x, y]);
    collider.one_way.or(collider.shape.rows().get(1).filter(|_| collider.shape.is_one_sided()).map(left))
}

fn bounds(body: &Body) -> Option<Mark> {
    let transform = body.transform();
    let boxes = body.colliders().map(|(_, collider)| Hull::new(&collider.shape, &transform).view().bounds());
    let [left, bottom, right, top] = boxes.reduce(Aabb::union)?.raw();
    let corners = [[left, bottom], [right, bottom], [right, top], [left, top]].map(GeometryPoint::from_raw);
    let figure = Figure::Shape { corners: corners.into_iter().collect(), radius: Length::ZERO };
    Some(Mark { figure, style: Style::Bounds, body: body.id() })
}
