//! Area, centroid and radius of gyration.

use crate::oracle::*;

#[track_caller]
fn assert_mass(shape: &Shape, area: f64, centroid: Point, gyration_squared: f64) {
    let got = shape.mass_properties();
    // A raw unit of rounding in the size, and the coarseness of a polygon that stands for an arc.
    let share = 1e-5 + 4.0 / gyration_squared.sqrt();
    let close = |got: u64, want: f64| (got as f64 - want).abs() <= want * share;
    assert!(
        close(got.area, area) && close(got.gyration_squared, gyration_squared),
        "{got:?}, {area}, {gyration_squared}: {shape:?}"
    );
    let miss = minus(got.centroid.raw().map(f64::from), centroid);
    assert!(miss[0].hypot(miss[1]) < 1.5 + 1e-6 * gyration_squared.sqrt(), "{got:?}, {centroid:?}: {shape:?}");
}

#[test]
fn simple_shapes_have_their_closed_forms_at_every_size() {
    for size in [1.0 / 64.0, 1.0, 300.0, 8000.0].map(|metres| metres * METRE) {
        let (length, at) = (|raw: f64| Length::from_raw(raw as u32), [size / 4.0, -size / 2.0]);
        let placed = |shape: Result<Shape, ShapeError>| shape.unwrap().placed(raw(at), q!(33)).unwrap();
        let (left, right, square) = (raw([-size / 2.0, 0.0]), raw([size / 2.0, 0.0]), size * size);
        assert_mass(&placed(Shape::circle(length(size))), PI * square, at, square / 2.0);
        assert_mass(&placed(Shape::rectangle(length(2.0 * size), length(size))), 2.0 * square, at, 5.0 * square / 12.0);
        assert_mass(&placed(Shape::segment(left, right)), 0.0, at, square / 12.0);

        // A square, and two half discs whose own centroids lie 4r/3π beyond its sides.
        let (disc, radius) = (PI * square / 4.0, size / 2.0);
        let inertia = square * square / 6.0 + disc * (1.5 + 8.0 / (3.0 * PI)) * radius * radius;
        assert_mass(&placed(Shape::capsule(left, right, length(radius))), square + disc, at, inertia / (square + disc));
    }
}

/// The surface as a polygon, with 1,000 points on each arc.
fn surface(shape: &Shape) -> Vec<Point> {
    let Figure { core, radius } = Figure::of(shape.rows(), shape.radius().raw() as i32);
    let outward = |i: usize| {
        let side = minus(core[(i + 1) % core.len()], core[i % core.len()]);
        f64::atan2(-side[0], side[1]) / TAU
    };
    let arc = |i: usize| {
        let (corner, from) = (core[(i + 1) % core.len()], outward(i));
        let width = if core.len() == 1 { 1.0 } else { (outward(i + 1) - from).rem_euclid(1.0) };
        (0..=1000).map(move |step| minus(corner, polar(-radius, from + width * f64::from(step) / 1000.0)))
    };
    (0..core.len()).flat_map(arc).collect()
}

#[test]
fn any_shape_matches_an_integral_over_its_surface_and_mirrors_exactly() {
    let rng = &mut Rng::with_seed(1);
    for size in [0.05, 1.0, 70.0, 10_000.0].repeat(100) {
        let shape = any_shape(rng, size * METRE);
        let got = shape.mass_properties();
        assert_eq!(
            mirrored(&shape).mass_properties(),
            MassProperties { centroid: got.centroid.with_x(-got.centroid.x()), ..got }
        );
        if shape.vertices().len() > 2 || shape.radius() > Length::ZERO {
            let ring = surface(&shape);
            let sum =
                |term: &dyn Fn(Point, Point) -> f64| sides(&ring).map(|(a, b)| cross(a, b) * term(a, b)).sum::<f64>();
            let area = sum(&|_, _| 0.5);
            let centroid = [0, 1].map(|k| sum(&|a, b| (a[k] + b[k]) / 6.0) / area);
            let spread = sum(&|a, b| (dot(a, a) + dot(a, b) + dot(b, b)) / 12.0) / area;
            assert_mass(&shape, area, centroid, spread - dot(centroid, centroid));
        }
    }
}
