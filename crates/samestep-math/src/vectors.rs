//! The quantities of two components, apart from directions.

use crate::define::vector;
use crate::format::Quantity;
use crate::{Acceleration, Distance, ForceComponent, ImpulseComponent, Speed};

vector! {
    /// Where a body is, in steps of 2^-16 m. Arithmetic saturates at the world's edge.
    Position([Distance; 2], i32), -(1 << 30), (1 << 30) - 1, "-16384 to just under 16384 m"
}
vector! {
    /// An offset in steps of 2^-16 m. It holds any `Position - Position`, and dot and cross products fit `i64`.
    RawVec2([Distance; 2], i32), -i32::MAX, i32::MAX, "just over -32768 to just under 32768 m"
}
vector! {
    /// A vertex, a contact point or a corner of a bounding box, in steps of 2^-16 m. It can lie past the world's edge.
    GeometryPoint([Distance; 2], i32), i32::MIN, i32::MAX, "-32768 to just under 32768 m"
}
vector! {
    /// A velocity, in steps of 2^-24 m/s. A component below 2^-11 m/s moves nothing.
    LinearVelocity([Speed; 2], i32), i32::MIN, i32::MAX, "-128 to just under 128 m/s"
}
vector! {
    /// An acceleration, such as gravity, in steps of 2^-24 m/s². A component below 2^-19 m/s² changes no velocity.
    LinearAcceleration([Acceleration; 2], i32), i32::MIN, i32::MAX, "-128 to just under 128 m/s²"
}
vector! {
    /// A force, in steps of 2^-24 N.
    Force([ForceComponent; 2], i64), i64::MIN, i64::MAX, "-549755813888 to just under 549755813888 N"
}
vector! {
    /// An impulse, in steps of 2^-24 N·s.
    Impulse([ImpulseComponent; 2], i64), i64::MIN, i64::MAX, "-549755813888 to just under 549755813888 N·s"
}

impl RawVec2 {
    /// The exact dot product, in Q32 m².
    #[inline]
    pub const fn dot(self, other: Self) -> i64 {
        self.0[0] as i64 * other.0[0] as i64 + self.0[1] as i64 * other.0[1] as i64
    }

    /// The exact cross product, in Q32 m². It is positive when `other` lies counter-clockwise from `self`.
    #[inline]
    pub const fn cross(self, other: Self) -> i64 {
        self.0[0] as i64 * other.0[1] as i64 - self.0[1] as i64 * other.0[0] as i64
    }

    /// The exact squared length, in Q32 m².
    #[inline]
    pub const fn length_squared(self) -> u64 {
        self.dot(self) as u64
    }
}
