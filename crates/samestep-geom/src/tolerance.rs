//! Every geometric tolerance, in raw Q16 metres.

/// 2 cm. Shapes this near get contact points, so that the solver stops them at the surface and not below it.
pub const MARGIN: i32 = 1311;

/// 4 mm: too little to see. Shapes this near count as touching.
pub const SLOP: i32 = 256;

/// 1 mm. Sharp faces that share less than this only graze corners, and must not block each other.
pub const GRAZE: i32 = 64;

/// 0.25 mm. The second shape's face must be this much better to become the reference, or stacks flicker between them.
pub const FACE_BIAS: i32 = 16;

/// 0.12 mm: covers the rounding of turned vertices, when deciding that two shapes meet along a seam.
pub const SEAM: i32 = 8;

/// 16,384 m. Every point of a body is nearer than this to its centre, so a placed point always fits 32 bits.
pub const MAX_REACH: i32 = 1 << 30;
