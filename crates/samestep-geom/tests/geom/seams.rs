//! The short way to tell that a circle meets a solid only at a seam, against the long one.

use crate::oracle::*;
use samestep_geom::seam::{self, face_under, only_joins};

/// Two tiles with sloping tops, side by side and turned together. They share the corner at the frame's origin.
fn neighbours(rng: &mut Rng, frame: &Transform) -> [Hull; 2] {
    [-1.0, 1.0].map(|side| {
        let (width, rise) = (side * between(rng, 0.2, 2.0), [0.0, between(rng, -1.0, 1.0)][rng.usize(..2)]);
        let corners = [[0.0, 0.0], [width, rise], [width, -2.0], [0.0, -2.0]];
        Hull::new(&Shape::convex(&corners.map(|corner| raw(corner.map(|k| k * METRE)))).unwrap(), frame)
    })
}

#[test]
fn a_solid_that_only_joins_the_face_under_a_circle_makes_no_contact_with_it() {
    let (mut rng, mut spared) = (Rng::with_seed(1), 0);
    for _ in 0..4000 {
        let origin = Position::ZERO + raw(polar(12_000.0 * METRE * rng.f64(), rng.f64()));
        let frame = Transform::new(origin, Angle::from_raw(rng.u32(..)));
        let [under, beside] = neighbours(&mut rng, &frame);
        let centre = frame.apply(raw(polar(between(&mut rng, 0.05, 0.5) * METRE, rng.f64()))).raw();
        if face_under(under.view(), centre).is_some_and(|ends| only_joins(beside.view(), ends, centre)) {
            let circle = Hull::from_rows([[centre[0], centre[1], 0, 0]], METRE as i32 / 2);
            let ordinary = Manifold::between(beside.view(), circle.view());
            let hidden = |spot| seam::hides(under.view(), spot);
            let mended = seam::mend(ordinary, (beside.view(), false), circle.view(), hidden);
            // Right over the seam, the long way keeps a contact that pushes just as the face does.
            let real = Manifold::between(under.view(), circle.view());
            let repeats = height(real.normal, &mended.normal) > (1 << 60) - (1 << 44);
            assert!(!ordinary.is_empty() && (mended.is_empty() || repeats), "{under:?} {beside:?} {centre:?}");
            spared += 1;
        }
    }
    assert!(spared > 400, "only {spared} were spared");
}
