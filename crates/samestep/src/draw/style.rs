//! What a mark stands for, and its colour.

use crate::{Body, BodyId, BodyKind, Collider};

/// Awake bodies take one of these by their id, so that neighbours in a pile can be told apart.
const AWAKE: [u32; 5] = [0xff_b4_54, 0xff_7a_6b, 0x4f_d6_be, 0x6c_b6_ff, 0xc7_9b_ff];

/// What a [`Mark`](super::Mark) stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// A collider of a static body.
    Static,
    /// A collider of an awake kinematic body.
    Kinematic,
    /// A collider of an awake dynamic body.
    Awake,
    /// A collider of a sleeping body.
    Asleep,
    /// A sensor.
    Sensor,
    /// A disabled collider, or one of a disabled body.
    Disabled,
    /// The radius that shows how a circle is turned.
    Spoke,
    /// The side from which a one-way collider or a chain is solid.
    SolidSide,
    /// The box around a body.
    Bounds,
    /// Part of a joint.
    Joint,
    /// A contact point and its normal.
    Contact,
}

impl Style {
    pub(super) fn of(body: &Body, collider: &Collider) -> Self {
        match body.kind() {
            _ if !collider.enabled || !body.properties().enabled => Self::Disabled,
            _ if collider.sensor => Self::Sensor,
            _ if body.is_asleep() => Self::Asleep,
            BodyKind::Static => Self::Static,
            BodyKind::Kinematic => Self::Kinematic,
            BodyKind::Dynamic => Self::Awake,
        }
    }

    /// Whether it is matter, which a renderer should fill.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Static | Self::Kinematic | Self::Awake | Self::Asleep)
    }

    pub(super) fn colour(self, body: BodyId) -> [u8; 3] {
        let rgb = match self {
            // Fibonacci hashing: ids a row or a column apart rarely share a colour.
            Self::Awake => AWAKE[((u64::from(body.0.wrapping_mul(0x9e37_79b9)) * AWAKE.len() as u64) >> 32) as usize],
            Self::Static => 0x4a_56_70,
            Self::Kinematic => 0xa3_d9_77,
            Self::Asleep => 0x7d_8c_b0,
            Self::Sensor => 0xf5_e6_63,
            Self::Disabled => 0x5a_60_6e,
            Self::Spoke => 0x3a_40_55,
            Self::SolidSide => 0x93_a1_c2,
            Self::Bounds => 0xd9_6b_c8,
            Self::Joint => 0xe8_ec_f5,
            Self::Contact => 0xff_3d_71,
        };
        let [_, red, green, blue] = u32::to_be_bytes(rgb);
        [red, green, blue]
    }
}
