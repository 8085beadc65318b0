//! The keys of a collider.

use samestep::{Angle, Collider, Density, Friction, Length, Mix, RawVec2, Restitution, Scalar, Shape, Speed, UnitVec2};

use super::table::{Build, Keys, Refusal, count_items};
use super::tiles::tile_colliders;
use super::value::{Pair, Whole};

words!(ShapeWord {
    Circle = "circle",
    Box = "box",
    Capsule = "capsule",
    Convex = "convex",
    Segment = "segment",
    Chain = "chain",
    Outline = "outline",
    Tiles = "tiles",
});

words!(MixWord {
    Default = "default",
    Average = "average",
    Min = "min",
    Multiply = "multiply",
    Max = "max",
});

impl From<MixWord> for Mix {
    fn from(word: MixWord) -> Self {
        match word {
            MixWord::Default => Self::Default,
            MixWord::Average => Self::Average,
            MixWord::Min => Self::Min,
            MixWord::Multiply => Self::Multiply,
            MixWord::Max => Self::Max,
        }
    }
}

table! {
    /// A shape on a body. A chain, an outline or a tile map makes several colliders.
    struct ColliderKeys needs [shape] {
        /// Which shape it is.
        shape: ShapeWord,
        /// Of a circle or capsule; or the rounding added outside a box or convex shape.
        radius: Length,
        /// The width and height of a box, or of one tile.
        size: Pair<Length>,
        /// One end of a capsule or segment.
        a: RawVec2,
        /// The other end of a capsule or segment.
        b: RawVec2,
        /// The corners of a convex shape (3 to 6), an outline or a chain. A chain is solid from its left.
        points: Vec<RawVec2>,
        /// Whether a chain's last point joins its first.
        closed as "loop": bool,
        /// A tile map, top row first: `#` solid, `/` and `\` slopes, `-` one-way, `.` or a space empty.
        rows: Vec<String>,
        /// Its place on the body.
        offset: RawVec2,
        /// Its angle on the body, in degrees counter-clockwise.
        angle_deg: Angle,
        /// In kg/m². Default 1.
        density: Density,
        /// Default 0.6.
        friction: Friction,
        /// Default 0.
        restitution: Restitution,
        /// How a pair's frictions combine. By default, their geometric mean.
        friction_mix: MixWord,
        /// How a pair's restitutions combine. By default, the greater.
        restitution_mix: MixWord,
        /// The speed of a conveyor's surface, clockwise, in m/s.
        surface_speed: Speed,
        /// From 0 to 1: slows round shapes as they roll.
        rolling_resistance: Scalar,
        /// The layers it is on, as bits. Default 1.
        layer: Whole<u32>,
        /// The layers it collides with, as bits. Default: all.
        mask: Whole<u32>,
        /// Colliders that share a positive group always collide; a negative one, never.
        group: Whole<i32>,
        /// Whether it only reports overlaps.
        sensor: bool,
        /// A direction on the body: it is solid only to what comes from that side.
        one_way: UnitVec2,
        /// Default true.
        enabled: bool,
        /// The health that it takes each tick from a dynamic body that it touches.
        damage: Whole<u32>,
        /// The game's own number.
        user_data: Whole<u64>,
    }
}

impl ColliderKeys {
    /// The colliders that the shape keys describe, before they are placed and given a surface.
    fn take_shapes(&mut self, word: ShapeWord) -> Result<Vec<Collider>, Refusal> {
        count_items(self.points.as_ref().filter(|_| !matches!(word, ShapeWord::Convex)).map_or(1, Vec::len))?;
        let shapes = match word {
            ShapeWord::Circle => vec![Shape::circle(need!(self.radius))?],
            ShapeWord::Box => {
                let [width, height] = need!(self.size).0;
                vec![self.round(Shape::rectangle(width, height)?)?]
            }
            ShapeWord::Capsule => vec![Shape::capsule(need!(self.a), need!(self.b), need!(self.radius))?],
            ShapeWord::Convex => {
                let points = need!(self.points);
                vec![self.round(Shape::convex(&points)?)?]
            }
            ShapeWord::Segment => vec![Shape::segment(need!(self.a), need!(self.b))?],
            ShapeWord::Chain => Shape::chain(&need!(self.points), self.closed.take().unwrap_or(false))?,
            ShapeWord::Outline => Shape::outline(&need!(self.points))?,
            ShapeWord::Tiles => return tile_colliders(&need!(self.rows), need!(self.size).0),
        };
        Ok(shapes.into_iter().map(Collider::new).collect())
    }

    fn round(&mut self, shape: Shape) -> Result<Shape, Refusal> {
        match self.radius.take() {
            Some(radius) => Ok(shape.rounded(radius)?),
            None => Ok(shape),
        }
    }
}

impl Build for ColliderKeys {
    type Output = Vec<Collider>;

    fn build(mut self) -> Result<Vec<Collider>, Refusal> {
        let word = need!(self.shape);
        let mut colliders = self.take_shapes(word)?;
        let offset = self.offset.take().unwrap_or_default();
        let angle = self.angle_deg.take().unwrap_or_default();

        let mut model = Collider::new(Shape::circle(Length::lit("1"))?);
        take_into!(model, self: density, friction_mix, restitution_mix, surface_speed, rolling_resistance);
        take_into!(model, self: sensor, one_way, enabled, damage, user_data);
        take_into!(model.material, self: friction, restitution);
        take_into!(model.filter, self: layer, mask, group);
        self.refuse_rest(format_args!("shape `{word}`"))?;

        for collider in &mut colliders {
            let one_way =
                collider.one_way.map(|up| UnitVec2::from_raw(angle.rotation().rotate_raw(up.raw()))).or(model.one_way);
            *collider = Collider { shape: collider.shape.placed(offset, angle)?, one_way, ..model.clone() };
        }
        Ok(colliders)
    }
}
