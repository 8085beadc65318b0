//! Stacks and loads that must stand for a long time.

use crate::kit::*;

/// The last body stays within `drift` sideways and `sag` downwards, and comes to rest.
#[track_caller]
fn assert_holds(bodies: impl IntoIterator<Item = BodyDef>, seconds: u32, drift: f64, sag: f64) {
    let mut world = earth();
    world.add(floor());
    let top = bodies.into_iter().fold(None, |_, def| Some(world.add(def))).unwrap();
    let start = world.at(top);
    world.run(seconds * 64);
    let ([x, y], speed) = (minus(world.at(top), start), length(world.velocity(top)));
    let count = world.body_count() - 1;
    assert!(x.abs() < drift && y.abs() < sag && speed < 0.01, "top of {count}: {x} m aside, {y} m up, at {speed} m/s");
}

#[test]
fn a_pyramid_stands() {
    for (rows, side, seconds) in [(20, 1.0, 20), (8, 0.25, 60), (10, 5.0, 30)] {
        let place = |i: i32, j: i32| [f64::from(2 * j - i - rows) / 2.0 * side, (f64::from(i) + 0.5) * side];
        let boxes = (0..rows).flat_map(|i| (i..rows).map(move |j| dynamic(place(i, j), block(side, side))));
        assert_holds(boxes, seconds, 0.01, 0.02);
    }
}

#[test]
fn a_column_stands() {
    for (count, side, stagger) in [(30, 1.0, 0.01), (12, 0.5, 0.02), (20, 2.0, 0.0)] {
        let place = |i: i32| [stagger * f64::from(i % 2), (f64::from(i) + 0.5) * side];
        assert_holds((0..count).map(|i| dynamic(place(i), block(side, side))), 60, 0.02, 0.1);
    }
}

#[test]
fn a_light_box_bears_a_heavy_one() {
    for (ratio, aside) in [(1000.0, 0.0), (300.0, 0.01), (50.0, 0.1), (10.0, -0.3)] {
        let load = dynamic([aside, 1.5], block(1.0, 1.0).density(of(ratio)));
        assert_holds([dynamic([0.0, 0.5], block(1.0, 1.0)), load], 60, 0.01, 0.14);
    }
}

#[test]
fn one_plank_bears_a_hundred_boxes() {
    let boxes = (0..100).map(|i| dynamic([f64::from(i) - 49.5, 1.25], block(0.5, 0.5)));
    assert_holds([dynamic([0.0, 0.5], block(101.0, 1.0))].into_iter().chain(boxes), 5, 0.002, 0.005);
}

#[test]
fn a_hanging_chain_bears_a_heavy_weight() {
    for (links, ratio) in [(20, 50.0), (5, 200.0), (60, 1.0)] {
        let mut world = earth();
        let mut last = world.add(BodyDef::fixed().at(q!(0, 0.5)));
        for i in 1..=links {
            let density = if i == links { ratio } else { 1.0 };
            let link = world.add(dynamic([0.0, 0.5 - f64::from(i)], block(0.25, 1.0).density(of(density))));
            world.join(JointDef::new(JointKind::HINGE, last, link).anchor_a(q!(0, -0.5)).anchor_b(q!(0, 0.5)));
            last = link;
        }
        let heights = world.trace(640, |world| world.at(last)[1]);
        near!(0.5 - least(&heights[576..]), f64::from(links), 2 %);
    }
}
