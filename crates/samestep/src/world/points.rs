//! Between a body's frame and the world's.

use crate::{Body, GeometryPoint, RawVec2};

impl Body {
    /// Where a point of its frame, such as a muzzle or an anchor, is in the world.
    pub fn world_point(&self, local: RawVec2) -> GeometryPoint {
        self.transform().apply(local)
    }

    /// The point of its frame that lies at a point of the world.
    pub fn local_point(&self, point: GeometryPoint) -> RawVec2 {
        let frame = self.transform();
        frame.rotation.inverse() * (point - GeometryPoint::from(frame.position)) + frame.pivot
    }
}
