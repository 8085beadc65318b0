//! Bodies and colliders.
#![allow(missing_docs, reason = "docs/scene-format.md describes the keys")]

use serde::Serialize;

use super::Vec2;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Dynamic,
    Kinematic,
    Static,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    #[default]
    Rigid,
    /// The peers stand in for it with a locked rotation and no friction.
    Arcade,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Body {
    pub id: u32,
    pub position: Vec2,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Kind,
    #[serde(skip_serializing_if = "is_default")]
    pub response: Response,
    #[serde(skip_serializing_if = "is_default")]
    pub velocity: Vec2,
    #[serde(skip_serializing_if = "is_default")]
    pub angular_velocity: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub linear_damping: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub angular_damping: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub lock_rotation: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub asleep: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub bullet: bool,
    pub colliders: Vec<Collider>,
}

impl Body {
    pub fn dynamic(position: Vec2, colliders: impl IntoIterator<Item = Collider>) -> Self {
        Self { position, colliders: colliders.into_iter().collect(), ..Self::default() }
    }

    pub fn fixed(position: Vec2, colliders: impl IntoIterator<Item = Collider>) -> Self {
        Self { kind: Kind::Static, ..Self::dynamic(position, colliders) }
    }

    pub fn is_arcade(&self) -> bool {
        self.response == Response::Arcade
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
pub enum Shape {
    Circle {
        radius: f64,
    },
    Box {
        size: Vec2,
        #[serde(skip_serializing_if = "is_default")]
        radius: f64,
    },
    Capsule {
        a: Vec2,
        b: Vec2,
        radius: f64,
    },
    /// Its points go round it in order.
    Convex {
        points: Vec<Vec2>,
    },
    Segment {
        a: Vec2,
        b: Vec2,
    },
    Chain {
        points: Vec<Vec2>,
        #[serde(rename = "loop")]
        closed: bool,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct Collider {
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Vec2,
    pub density: f64,
    pub friction: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub restitution: f64,
    pub layer: u32,
    pub mask: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub sensor: bool,
    /// Whether it is solid only from above. Its body must not turn.
    #[serde(skip_serializing_if = "is_default", serialize_with = "upwards")]
    pub one_way: bool,
}

fn upwards<S: serde::Serializer>(_: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    [0, 1].serialize(serializer)
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self {
            shape,
            offset: [0.0; 2],
            density: 1.0,
            friction: 0.6,
            restitution: 0.0,
            layer: 1,
            mask: u32::MAX,
            sensor: false,
            one_way: false,
        }
    }
}

impl Collider {
    pub fn circle(radius: f64) -> Self {
        Shape::Circle { radius }.into()
    }

    pub fn rectangle(width: f64, height: f64) -> Self {
        Shape::Box { size: [width, height], radius: 0.0 }.into()
    }

    /// From `-end` to `end`.
    pub fn capsule(end: Vec2, radius: f64) -> Self {
        Shape::Capsule { a: end.map(|part| -part), b: end, radius }.into()
    }

    pub fn convex(points: impl IntoIterator<Item = Vec2>) -> Self {
        Shape::Convex { points: points.into_iter().collect() }.into()
    }

    pub fn segment(a: Vec2, b: Vec2) -> Self {
        Shape::Segment { a, b }.into()
    }

    pub fn chain(points: impl IntoIterator<Item = Vec2>, closed: bool) -> Self {
        Shape::Chain { points: points.into_iter().collect(), closed }.into()
    }

    pub fn platform(width: f64) -> Self {
        Self { one_way: true, ..Self::rectangle(width, 0.3) }
    }

    pub fn at(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    pub fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution, ..self }
    }

    /// On a layer that passes through itself.
    pub fn apart(self, layer: u32) -> Self {
        Self { layer, mask: !layer, ..self }
    }
}
