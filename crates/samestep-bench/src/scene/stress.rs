//! Stress scenes, with the sizes and parameters of Box2D's benchmark suite. Grids are given as columns and rows.

use std::f64::consts::{PI, TAU};

use super::parts::{ORIGIN, grid, grid_by_rows, polar, pyramid, tiled_bin};
use super::{Area, Body, Collider, Input, JointKind, Kind, Scene, Shape, TICK_RATE};

/// One tall pyramid of boxes that never sleeps.
pub fn large_pyramid(base: u32, ticks: u32) -> Scene {
    let (mut scene, width) = (Scene { sleep: false, ..Scene::new(ticks) }, f64::from(base));
    scene.add_container(Body::fixed([0.0, -1.0], [Collider::rectangle(2.0 * width, 2.0)]), Area::above(1.0));
    for body in pyramid(base, [-width / 2.0, 0.0]) {
        scene.add(body);
    }
    scene
}

/// Shelves of small pyramids that never sleep.
pub fn many_pyramids([columns, rows]: [u32; 2], base: u32, ticks: u32) -> Scene {
    let mut scene = Scene { sleep: false, ..Scene::new(ticks) };
    let pitch = f64::from(base + 1);
    let half = f64::from(columns) * pitch / 2.0;
    let shelves = (0..rows).map(|row| f64::from(row) * pitch).map(|y| Collider::segment([-half, y], [half, y]));
    scene.add_container(Body::fixed(ORIGIN, shelves), Area::above(0.0));
    let corners = grid_by_rows([columns, rows]).map(|[column, row]| [0.5 - half + column * pitch, row * pitch]);
    for body in corners.flat_map(|corner| pyramid(base, corner)) {
        scene.add(body);
    }
    scene
}

/// Small boxes in a square drum that a motor turns.
pub fn tumbler(side: u32, ticks: u32) -> Scene {
    let mut scene = Scene::new(ticks);
    let ground = scene.add(Body::fixed(ORIGIN, []));
    let sides = [10.0, -10.0].map(|x| Collider::rectangle(1.0, 20.0).at([x, 0.0]));
    let lids = [10.0, -10.0].map(|y| Collider::rectangle(20.0, 1.0).at([0.0, y]));
    let drum = Body::dynamic([0.0, 10.0], sides.into_iter().chain(lids).map(|wall| wall.density(50.0)));
    let drum = scene.add_container(drum, Area::Between([-10.0; 2], [10.0; 2]));
    let axle = JointKind::driven_hinge(25_f64.to_radians(), 1e8);
    scene.joints.push(axle.joining((ground, [0.0, 10.0]), (drum, ORIGIN)));
    for cell in grid_by_rows([side; 2]) {
        let [x, y] = cell.map(|place| 0.4 * (place - f64::from(side) / 2.0));
        scene.add(Body::dynamic([x, 10.0 + y], [Collider::rectangle(0.25, 0.25)]));
    }
    scene
}

/// A net of circles on hinges, hung from the middle of its top edge. Nothing collides.
pub fn joint_grid(side: u32, ticks: u32) -> Scene {
    let mut scene = Scene { sleep: false, ..Scene::new(ticks) };
    for [column, row] in grid([side; 2]) {
        let is_nail = row == 0.0 && (column - f64::from(side / 2)).abs() <= 3.0;
        let kind = if is_nail { Kind::Static } else { Kind::Dynamic };
        let knot = scene.add(Body { kind, ..Body::dynamic([column, -row], [Collider::circle(0.4).apart(2)]) });
        if row > 0.0 {
            scene.joints.push(JointKind::HINGE.joining((knot - 1, [0.0, -0.5]), (knot, [0.0, 0.5])));
        }
        if column > 0.0 {
            scene.joints.push(JointKind::HINGE.joining((knot - side, [0.5, 0.0]), (knot, [-0.5, 0.0])));
        }
    }
    scene
}

/// A heavy block flies into a sleeping wall of small boxes, without gravity.
pub fn smash(wall: [u32; 2], ticks: u32) -> Scene {
    let mut scene = Scene { gravity: ORIGIN, ..Scene::new(ticks) };
    let block = Body::dynamic([-20.0, 0.0], [Collider::rectangle(8.0, 8.0).density(8.0)]);
    scene.add(Body { velocity: [40.0, 0.0], ..block });
    for [column, row] in grid(wall) {
        let position = [30.0 + 0.4 * column, 0.4 * (row - f64::from(wall[1]) / 2.0)];
        scene.add(Body { asleep: true, ..Body::dynamic(position, [Collider::rectangle(0.4, 0.4)]) });
    }
    scene
}

/// A fast paddle stirs capsules, circles and boxes inside a round chain.
pub fn spinner(count: u32, ticks: u32) -> Scene {
    let mut scene = Scene::new(ticks);
    let rim = (0..360).map(|degrees| polar(40.0, f64::from(degrees).to_radians())).map(|[x, y]| [x, y + 32.0]);
    let bowl = Body::fixed(ORIGIN, [Collider::chain(rim, true).friction(0.1)]);
    let bowl = scene.add_container(bowl, Area::Around([0.0, 32.0], 40.0));
    let blade = Collider::from(Shape::Box { size: [0.8, 40.0], radius: 0.2 }).friction(0.0);
    let paddle = scene.add(Body::dynamic([0.0, 12.0], [blade]));
    // Box2D's suite turns it at 5 rad/s, which flings bodies at 180 m/s. samestep's limit is 128.
    scene.joints.push(JointKind::driven_hinge(2.5, 1e9).joining((bowl, [0.0, 12.0]), (paddle, ORIGIN)));
    let shapes = [Collider::capsule([0.25, 0.0], 0.25), Collider::circle(0.35), Collider::rectangle(0.7, 0.7)]
        .map(|shape| shape.density(0.25).friction(0.1).restitution(0.1));
    for ([column, row], shape) in grid_by_rows([92, count]).zip(shapes.into_iter().cycle()).take(count as usize) {
        scene.add(Body::dynamic([column / 2.0 - 23.0, 2.0 + row / 2.0], [shape]));
    }
    scene
}

/// Pentagons fall into a wide bin, and a kinematic pusher ploughs through them.
pub fn junkyard(heap: [u32; 2], ticks: u32) -> Scene {
    let mut scene = Scene::new(ticks);
    tiled_bin(&mut scene, 80, 50, None);
    let golden_turn = PI * (5_f64.sqrt() - 1.0);
    let mut angles = [0.0, 1.0, 2.0, 3.0, 4.0].map(|turns| turns * golden_turn % TAU);
    angles.sort_by(f64::total_cmp);
    let scrap = Collider::convex(angles.map(|angle| polar(0.25, angle)));
    for ([column, row], stagger) in grid(heap).zip([-0.1, 0.1].into_iter().cycle()) {
        scene.add(Body::dynamic([0.75 * (column - f64::from(heap[0]) / 2.0) + stagger, 15.0 + row], [scrap.clone()]));
    }
    let blade = Collider::rectangle(4.0, 8.0).at([0.0, 4.0]);
    let body = scene.add(Body { kind: Kind::Kinematic, ..Body::dynamic(ORIGIN, [blade]) });
    let path = |tick: u32| 60.0 * (0.2 * f64::from(tick) / TICK_RATE).sin();
    for tick in 0..ticks {
        scene.at(tick, Input::Velocity { body, value: [(path(tick + 1) - path(tick)) * TICK_RATE, 0.0] });
    }
    scene
}

/// Tiny boxes in a turning kinematic ring with four paddles.
pub fn washer(side: u32, ticks: u32) -> Scene {
    let sector = |inner: f64, degrees: [i32; 2]| {
        let ([start, end], outer) = (degrees.map(|degrees| f64::from(degrees).to_radians()), inner + 2.0);
        Collider::convex([polar(inner, start), polar(outer, start), polar(outer, end), polar(inner, end)])
    };
    let mut scene = Scene::new(ticks);
    let ring = (0..360).step_by(10).map(|degrees| sector(16.0, [degrees - 1, degrees + 11]));
    let paddles = (0..360).step_by(90).map(|degrees| sector(14.0, [degrees, degrees + 10]));
    let drum = Body {
        kind: Kind::Kinematic,
        velocity: [0.001, -0.002],
        angular_velocity: 25_f64.to_radians(),
        ..Body::dynamic([0.0, 10.0], ring.chain(paddles))
    };
    scene.add_container(drum, Area::Around(ORIGIN, 16.0));
    for cell in grid_by_rows([side; 2]) {
        let [x, y] = cell.map(|place| 0.21 * place - 0.11 * f64::from(side));
        scene.add(Body::dynamic([x, 10.0 + y], [Collider::rectangle(0.2, 0.2)]));
    }
    scene
}

/// Tall columns of two-triangle bodies fall into a bin.
pub fn compounds(heap: [u32; 2], ticks: u32) -> Scene {
    let mut scene = Scene::new(ticks);
    tiled_bin(&mut scene, 40, 100, Some(Collider::segment([-800.0, -80.0], [800.0, -80.0])));
    let halves = [-1.0, 1.0].map(|side| Collider::convex([[side, 0.0], [-side / 2.0, 1.0], [0.0, 2.0]]).friction(0.5));
    for ([column, row], stagger) in grid(heap).zip([0.25, -0.25].into_iter().cycle()) {
        let position = [2.0 * column - f64::from(heap[0]) + 1.0 + stagger, 5.575 + 2.25 * row];
        scene.add(Body::dynamic(position, halves.clone()));
    }
    scene
}
