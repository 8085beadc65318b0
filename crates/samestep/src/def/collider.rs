//! Describing a collider.

use crate::{Density, Friction, Material, Restitution, Result, Scalar, Shape, Speed, UnitVec2, error::require, round};
use serde::{Deserialize, Serialize};

/// Which colliders meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Filter {
    /// The bits of the layers it is on: 1 by default.
    pub layer: u32,
    /// The layers it meets: all by default.
    pub mask: u32,
    /// Colliders with the same group always meet if it is positive, and never if it is negative.
    pub group: i32,
}

impl Default for Filter {
    fn default() -> Self {
        Self { layer: 1, mask: u32::MAX, group: 0 }
    }
}

impl Filter {
    /// Whether each one's mask has a layer of the other, unless a shared group decides.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        if self.group == other.group && self.group != 0 {
            return self.group > 0;
        }
        (self.mask & other.layer != 0) & (other.mask & self.layer != 0)
    }
}

/// How two colliders' friction or restitution combine. Of two different rules, the later in this list is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mix {
    /// The geometric mean for friction, and the greater for restitution.
    #[default]
    Default,
    /// The arithmetic mean.
    Average,
    /// The lesser.
    Min,
    /// The product.
    Multiply,
    /// The greater.
    Max,
}

impl Mix {
    /// Combines two Q16 values; `None` for the default rule.
    pub(crate) fn apply(self, a: u32, b: u32) -> Option<u32> {
        let (a, b) = (i64::from(a), i64::from(b));
        let mixed = match self {
            Self::Default => return None,
            Self::Average => round::shift(a + b, 1),
            Self::Min => a.min(b),
            Self::Multiply => round::shift(a * b, 16),
            Self::Max => a.max(b),
        };
        Some(mixed as u32)
    }
}

/// A shape on a body, and how it behaves.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Collider {
    /// In the body's frame: see [`Shape::placed`].
    pub shape: Shape,
    /// 1 kg/m² by default. Sensors and disabled colliders have mass too.
    pub density: Density,
    /// Friction 0.6 and no restitution by default.
    pub material: Material,
    /// How its friction combines with another's.
    pub friction_mix: Mix,
    /// How its restitution combines with another's.
    pub restitution_mix: Mix,
    /// Its surface runs clockwise at this speed, like a conveyor: a floor carries things to the right.
    pub surface_speed: Speed,
    /// From 0 to 1: the most torque against rolling, over the load times the larger radius. A pair uses the greater.
    pub rolling_resistance: Scalar,
    /// Which colliders it meets.
    pub filter: Filter,
    /// It reports the solid colliders that overlap it, and pushes nothing.
    pub sensor: bool,
    /// It is solid only to bodies that come from this direction, in the body's frame.
    pub one_way: Option<UnitVec2>,
    /// A disabled collider meets nothing.
    pub enabled: bool,
    /// On a dynamic body: what it takes each tick from the health of each dynamic body that it touches or senses.
    pub damage: u32,
    /// Anything, for the game. It is state.
    pub user_data: u64,
}

impl From<Shape> for Collider {
    #[inline]
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}

impl Collider {
    /// A solid collider with the default material.
    #[inline]
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            density: const { Density::lit("1") },
            material: Material::DEFAULT,
            friction_mix: Mix::Default,
            restitution_mix: Mix::Default,
            surface_speed: Speed::ZERO,
            rolling_resistance: Scalar::ZERO,
            filter: Filter::default(),
            sensor: false,
            one_way: None,
            enabled: true,
            damage: 0,
            user_data: 0,
        }
    }

    builders! {
        /// Sets its density.
        density(density: Density) => density;
        /// Sets its friction.
        friction(friction: Friction) => material.friction;
        /// Sets its restitution.
        restitution(restitution: Restitution) => material.restitution;
        /// Sets how its friction combines with another's.
        friction_mix(mix: Mix) => friction_mix;
        /// Sets how its restitution combines with another's.
        restitution_mix(mix: Mix) => restitution_mix;
        /// Makes it a conveyor.
        surface_speed(speed: Speed) => surface_speed;
        /// Makes it slow what rolls.
        rolling_resistance(resistance: Scalar) => rolling_resistance;
        /// Sets [`Filter::layer`].
        layer(bits: u32) => filter.layer;
        /// Sets [`Filter::mask`].
        mask(bits: u32) => filter.mask;
        /// Sets [`Filter::group`].
        group(group: i32) => filter.group;
        /// Makes it a sensor.
        sensor(sensor: bool) => sensor;
        /// Makes it solid only from one side.
        one_way(direction: UnitVec2) => one_way;
        /// Switches it on or off.
        enabled(enabled: bool) => enabled;
        /// Makes it hurt.
        damage(damage: u32) => damage;
        /// Sets the game's own value.
        user_data(data: u64) => user_data;
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        require((Scalar::ZERO..=Scalar::ONE).contains(&self.rolling_resistance), "rolling_resistance", "from 0 to 1")?;
        self.one_way.map_or(Ok(()), |direction| check_unit(direction, "one_way"))
    }
}

/// [`UnitVec2::from_raw`] takes any bits.
pub(super) fn check_unit(direction: UnitVec2, what: &'static str) -> Result<()> {
    let [x, y] = direction.raw().map(i128::from);
    require((x * x + y * y - (1 << 60)).abs() < 1 << 52, what, "a vector of length 1")
}
