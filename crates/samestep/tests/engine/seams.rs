//! Solids side by side act as one surface.

use crate::kit::*;

/// A frictionless floor 140 tiles long with its top at 0, built in each way that a level can be.
fn floors(tile: f64) -> [(&'static str, Vec<BodyDef>); 6] {
    let tiles = || (-70..70).map(move |i| [f64::from(i) * tile, -tile / 2.0]);
    let square = || slippery(block(tile, tile));
    let joined = |kind| vec![BodyDef::new(kind).colliders(tiles().map(|at| offset(square(), at)))];
    let line: Vec<_> = tiles().map(|[x, _]| [x, 0.0]).collect();
    let teeth = tiles().enumerate().map(|(i, [x, _])| [x, -tile * (1 + i % 2) as f64]);
    let outline = Shape::outline(&points(&teeth.chain([line[139], line[0]]).collect::<Vec<_>>())).unwrap();
    [
        ("bodies", tiles().map(|at| fixed(at, square())).collect()),
        ("colliders", joined(BodyKind::Static)),
        ("kinematic", joined(BodyKind::Kinematic)),
        ("chain", vec![BodyDef::fixed().colliders(chain(&line, false))]),
        ("segments", line.windows(2).map(|ends| fixed([0.0; 2], segment(ends[0], ends[1]))).collect()),
        ("outline", vec![BodyDef::fixed().colliders(outline)]),
    ]
}

/// Each reaches 0.25 m below its centre.
fn sliders() -> [Collider; 4] {
    [block(0.5, 0.5), ball(0.25), pill(0.5, 0.25), rounded(block(0.6, 0.4), 0.05)].map(slippery)
}

#[test]
fn nothing_catches_on_a_seam_in_the_floor() {
    for (tile, speed) in [(1.0, 0.5), (1.0, -7.0), (1.0, 30.0), (0.25, 2.0), (0.125, -5.0), (2.0, 120.0)] {
        for (name, floor) in floors(tile) {
            let mut world = earth();
            floor.into_iter().for_each(|def| _ = world.add(def));
            let sliders = sliders().map(|it| world.add(dynamic([0.1, 0.25], it.group(-1)).velocity(of([speed, 0.0]))));
            for _ in 0..64 {
                world.step();
                for body in sliders {
                    near!(world.at(body)[1], 0.25, 0.002, "{name} of {tile} m at {speed} m/s, body {}", body.id());
                    near!(world.velocity(body)[0], speed, 0.1 %, "{name} of {tile} m, body {}", body.id());
                }
            }
        }
    }
}

#[test]
fn a_body_that_lands_on_a_seam_keeps_its_sideways_speed() {
    for (name, floor) in floors(1.0) {
        let (mut world, rng) = (earth(), &mut Rng::with_seed(3));
        floor.into_iter().for_each(|def| _ = world.add(def));
        let mut throw = |collider: Collider| {
            let (def, speed) =
                (dynamic([around(rng, 1.0), between(rng, 0.3, 1.0)], collider.group(-1)), around(rng, 20.0));
            (world.add(def.velocity(of([speed, -between(rng, 0.0, 30.0)])).lock_rotation(true)), speed)
        };
        let thrown: Vec<_> = (0..25).flat_map(|_| sliders()).map(&mut throw).collect();
        world.run(48);
        for (body, speed) in thrown {
            near!(world.velocity(body)[0], speed, 0.01, "{name}, body {}", body.id());
            near!(world.at(body)[1], 0.25, 0.002, "{name}, body {}", body.id());
        }
    }
}

#[test]
fn a_box_pressed_to_a_tiled_wall_falls_freely() {
    for (push, tile, locked) in [(20.0, 1.0, true), (-100.0, 1.0, true), (5.0, 0.5, false), (-20.0, 0.25, false)] {
        let (mut world, side) = (with_gravity([push, -G]), f64::signum(push));
        for i in 0..100 {
            world.add(fixed([side * tile / 2.0, 2.0 - f64::from(i) * tile], slippery(block(tile, tile))));
        }
        let body = world.add(dynamic([-0.4 * side, 0.0], block(0.8, 1.8)).lock_rotation(locked));
        world.run(128);
        near!(world.at(body)[1], -20.0, 0.5 %, "pushed at {push} m/s²");
    }
}

#[test]
fn a_slope_of_turned_tiles_is_smooth() {
    for degrees in [10.0, -30.0, 45.0] {
        let mut world = earth();
        let tiles = (-30..30).map(|i| offset(slippery(block(1.0, 1.0)), [f64::from(i), -0.5]));
        world.add(BodyDef::fixed().angle(of(degrees)).colliders(tiles));
        let start = |it: Collider| dynamic(turned([0.0, 0.25], degrees), it.group(-1)).angle(of(degrees));
        let sliders = sliders().map(|it| world.add(start(it)));
        world.run(128);
        sliders
            .iter()
            .for_each(|&body| near!(length(world.velocity(body)), 2.0 * G * degrees.to_radians().sin().abs(), 0.2 %));
    }
}

#[test]
fn removing_a_tile_exposes_its_neighbours_side() {
    let mut world = space();
    let tiles = [0.0, 1.0, 2.0].map(|x| world.add(fixed([x, 0.0], block(1.0, 1.0))));
    world.step();
    world.despawn(tiles[1]).unwrap();
    let shots = [-1.0, 1.0].map(|way| world.add(dynamic([1.0, 0.3 * way], ball(0.1)).velocity(of([3.0 * way, 0.0]))));
    world.run(32);
    near!(world.at(shots[0])[0], 0.6, 0.002);
    near!(world.at(shots[1])[0], 1.4, 0.002);
}

#[test]
fn the_bottom_of_a_valley_bears_a_body_however_shallow_it_is() {
    for degrees in [0.05, 0.1, 0.5, 1.0, 2.0, 5.0, 20.0, 90.0] {
        let rise = 2.0 * f64::to_radians(degrees / 2.0).tan();
        let slabs = [-2.0, 2.0].map(|x| polygon(&[[0.0, 0.0], [0.0, -1.0], [x, -1.0], [x, rise]]));
        let edges = [-2.0, 2.0].map(|x| segment([0.0; 2], [x, rise]));
        for valley in [chain(&[[-2.0, rise], [0.0; 2], [2.0, rise]], false), slabs.into(), edges.into()] {
            for (shape, height) in [(ball(0.25), 0.25), (ball(0.02), 0.02), (block(0.5, 0.5), 0.25)] {
                let mut world = earth();
                world.add(BodyDef::fixed().colliders(valley.clone()));
                let body = world.add(dynamic([0.0, 0.6], shape));
                let lowest = least(&world.trace(96, |world| world.at(body)[1])[48..]);
                assert!(lowest > height - 0.004, "{degrees}°: down to {lowest} m of {height}");
            }
        }
    }
}

#[test]
fn a_real_step_still_stops_a_box() {
    for (height, speed) in [(1.0, 5.0), (0.05, 3.0), (0.02, 2.0), (0.2, 40.0)] {
        let mut world = earth();
        for i in -5..5 {
            world.add(fixed([f64::from(i) + 0.5, if i < 2 { -0.5 } else { height - 0.5 }], block(1.0, 1.0)));
        }
        let body =
            world.add(dynamic([0.0, 0.25], slippery(block(0.5, 0.5))).velocity(of([speed, 0.0])).lock_rotation(true));
        world.run(64);
        near!(world.at(body)[0], 1.75, 0.005, "a step of {height} m at {speed} m/s");
    }
}

#[test]
fn a_chain_is_solid_from_its_left_only() {
    for speed in [9.0, 25.0] {
        let mut world = earth();
        world.add(BodyDef::fixed().colliders(chain(&[[-4.0, 0.0], [0.0, 0.0], [4.0, 0.0]], false)));
        let jumpers = sliders().map(|it| world.add(dynamic([0.1, -2.0], it.group(-1)).velocity(of([0.0, speed]))));
        world.run(384);
        jumpers.iter().for_each(|&body| near!(world.at(body)[1], 0.25, 0.002, "{speed} m/s, body {}", body.id()));
    }
}

#[test]
fn a_chain_hides_no_corner_from_what_is_behind_it() {
    for response in [Response::Rigid, Response::Arcade] {
        let mut world = space();
        world.add(fixed([-0.5, 0.5], block(1.0, 1.0)));
        world.add(BodyDef::fixed().colliders(chain(&[[0.0, 0.0], [2.0, 0.0]], false)));
        let riser = world.add(dynamic([0.2, -1.0], slippery(ball(0.5))).response(response).velocity(of([0.0, 1.0])));
        for tick in 0..128 {
            world.run(1);
            let [x, y] = world.at(riser);
            assert!(x.hypot(y.min(0.0)) > 0.49, "{response:?} is at {x}, {y} on tick {tick}");
        }
    }
}
