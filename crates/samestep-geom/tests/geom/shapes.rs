//! Making shapes, and splitting outlines.

use crate::oracle::*;
use ShapeError::*;

fn metres(points: &[[i32; 2]]) -> Vec<RawVec2> {
    points.iter().map(|point| RawVec2::from_raw(point.map(|k| k << 16))).collect()
}

#[test]
fn bad_points_get_an_error_that_says_which() {
    let convex = |points: &[[i32; 2]]| Shape::convex(&metres(points)).unwrap_err();
    assert_eq!(convex(&[[0, 0], [1, 0]]), PointCount { found: 2, least: 3, most: 6 });
    assert_eq!(convex(&[[0, 0]; 7]), PointCount { found: 7, least: 3, most: 6 });
    assert_eq!(convex(&[[0, 0], [2, 0], [2, 2], [2, 0]]), Repeated(1, 3));
    assert_eq!(convex(&[[0, 0], [2, 0], [2, 2], [1, 1]]), Collinear(3));
    assert_eq!(convex(&[[0, 0], [4, 0], [1, 1], [0, 4]]), Concave(2));
    assert_eq!(convex(&[[0, 4], [1, 1], [4, 0], [0, 0]]), Concave(1));
    assert!(matches!(convex(&[[0, 10], [6, -8], [-10, 3], [10, 3], [-6, -8]]), Crossing(..)));
    assert_eq!(convex(&[[0, 0], [16384, 0], [0, 1]]), TooLarge);

    let outline = |points: &[[i32; 2]]| Shape::outline(&metres(points)).unwrap_err();
    assert_eq!(outline(&[[0, 0], [2, 2], [2, 0], [0, 2]]), Crossing(0, 2));
    assert_eq!(outline(&[[0, 0], [2, 0], [0, 2], [0, 0]]), Repeated(3, 0));
    assert_eq!(outline(&[[0, 0], [4, 0], [2, 0], [0, 2]]), Collinear(1));
    assert_eq!(Shape::chain(&metres(&[[0, 0], [1, 0], [2, 1], [2, 1]]), false), Err(Repeated(2, 3)));
}

#[test]
fn bad_sizes_are_refused_and_the_largest_is_not() {
    assert_eq!(Shape::circle(q!(0)), Err(ZeroRadius));
    assert_eq!(Shape::capsule(q!(0, 0), q!(1, 0), q!(0)), Err(ZeroRadius));
    assert_eq!(Shape::rectangle(q!(1), q!(0)), Err(ZeroSize));
    assert_eq!(Shape::rectangle(Length::MAX, Length::MAX), Err(TooLarge));
    assert_eq!(Shape::segment(q!(1, 1), q!(1, 1)), Err(Repeated(0, 1)));
    assert_eq!(Shape::edge(q!(0, 0), q!(1, 1)).unwrap().rounded(q!(1)), Err(NotAnEdge));
    assert_eq!(Shape::circle(q!(16384)), Err(TooLarge));
    let largest = Shape::circle(Length::from_raw((1 << 30) - 1)).unwrap();
    assert_eq!(largest.placed(q!(0.001, 0), q!(0)), Err(TooLarge));
}

#[test]
fn either_winding_gives_outward_normals() {
    for points in [[[0, 0], [4, 0], [0, 3]], [[0, 3], [4, 0], [0, 0]]] {
        let shape = Shape::convex(&metres(&points)).unwrap();
        assert_eq!(shape.vertices().collect::<Vec<_>>(), metres(&[[0, 0], [4, 0], [0, 3]]));
        assert_eq!(shape.rows()[0][2..], [0, -1 << 30]);
        assert_eq!(shape.inner_radius(), q!(0.8));
    }
}

fn doubled_area(ring: impl IntoIterator<Item = RawVec2>) -> i128 {
    let ring: Vec<_> = ring.into_iter().map(|point| point.raw().map(i128::from)).collect();
    sides(&ring).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum()
}

/// A star of any size, or a skyline on a grid, which has many points in line.
fn any_outline(rng: &mut Rng) -> Vec<RawVec2> {
    let (count, size) = (rng.i32(4..60), METRE * [0.5, 16_000.0][rng.usize(0..2)]);
    let mut points: Vec<_> = if rng.bool() {
        (0..count).map(|i| raw(polar(between(rng, 0.2, 1.0) * size, f64::from(i) / f64::from(count)))).collect()
    } else {
        let mut roofs: Vec<_> =
            (0..count).map(|x| (x, rng.i32(1..4))).flat_map(|(x, y)| [[x, y], [x + 1, y]]).collect();
        roofs.dedup();
        metres(&[&roofs[..], &[[count, 0], [0, 0]]].concat())
    };
    let start = rng.usize(0..points.len());
    points.rotate_left(start);
    if rng.bool() {
        points.reverse();
    }
    points
}

#[test]
fn an_outlines_parts_fill_it_exactly() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..300 {
        let points = any_outline(rng);
        let parts = Shape::outline(&points).unwrap();
        assert_eq!(
            parts.iter().map(|part| doubled_area(part.vertices())).sum::<i128>(),
            doubled_area(points.clone()).abs()
        );
        assert!(parts.len() <= points.len() - 2);
        let figures: Vec<_> = parts.iter().map(|part| Figure::of(part.rows(), 0)).collect();
        let ring: Vec<_> = points.iter().map(|point| point.raw().map(f64::from)).collect();
        for (i, figure) in figures.iter().enumerate() {
            assert!(figures[..i].iter().all(|other| figure.gap(other) > -1e-3), "{points:?}");
            let [x, y] =
                [0, 1].map(|k| figure.core.iter().map(|point| point[k]).sum::<f64>() / figure.core.len() as f64);
            let crosses = |&(a, b): &(Point, Point)| {
                (a[1] > y) != (b[1] > y) && a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]) > x
            };
            assert_eq!(sides(&ring).filter(crosses).count() % 2, 1, "{points:?}");
        }
    }
}

#[test]
fn a_mirrored_outline_has_the_mirrored_parts() {
    let rng = &mut Rng::with_seed(2);
    let corners = |part: &Shape| std::collections::BTreeSet::from_iter(part.vertices().map(RawVec2::raw));
    for _ in 0..100 {
        let points = any_outline(rng);
        let image: Vec<_> = points.iter().map(|point| point.with_x(-point.x())).collect();
        let want: Vec<_> = Shape::outline(&points).unwrap().iter().map(|part| corners(&mirrored(part))).collect();
        assert_eq!(Shape::outline(&image).unwrap().iter().map(corners).collect::<Vec<_>>(), want);
    }
}
