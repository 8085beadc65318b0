//! Scenes that are shaped like games.

use std::f64::consts::{PI, TAU};

use super::parts::{Dice, ORIGIN, grid_by_rows, polar, prop, pyramid, walls};
use super::{Area, Body, Collider, Input, JointKind, Motor, Scene, Spring, Vec2};

/// Adds an upright capsule of about 4 kg that runs to and fro and jumps, by impulses every few ticks.
fn add_fighter(scene: &mut Scene, dice: &mut Dice, position: Vec2) {
    let figure = Body::dynamic(position, [Collider::capsule([0.0, 0.5], 0.4).density(3.0).friction(0.2)]);
    let body = scene.add(Body { lock_rotation: true, linear_damping: 0.5, ..figure });
    // Its first turn faces it to the middle.
    let (mut tick, mut turn, mut jump, mut facing) = (0, 0, 0, position[0].signum());
    while tick < scene.ticks {
        let mut lift = 0.0;
        if tick >= turn {
            (facing, turn) = (-facing, tick + dice.whole(60..=160));
        }
        if tick >= jump {
            (lift, jump) = (dice.between(24.0, 36.0), tick + dice.whole(90..=170));
        }
        scene.at(tick, Input::Impulse { body, value: [facing * dice.between(2.0, 4.0), lift] });
        tick += dice.whole(3..=6);
    }
}

fn loose(position: Vec2, collider: Collider) -> Body {
    Body { angular_damping: 0.3, ..Body::dynamic(position, [collider]) }
}

/// Two fighters shove props around a closed stage with three one-way platforms. Nothing sleeps.
pub fn duel(props: u32, ticks: u32) -> Scene {
    let (mut scene, mut dice) = (Scene { sleep: false, ..Scene::new(ticks) }, Dice::new(1));
    walls(&mut scene, [24.0, 14.0], [[-6.0, 2.4], [6.0, 2.4], [0.0, 4.6]].map(|at| Collider::platform(4.0).at(at)));
    for x in [-9.0, 9.0] {
        add_fighter(&mut scene, &mut dice, [x, 0.9]);
    }
    for [column, row] in grid_by_rows([14, props]).take(props as usize) {
        scene.add(loose([1.1 * (column - 6.5), 0.5 + row], prop(&mut dice, 0.9)));
    }
    scene
}

/// Adds a bridge, a windmill, a wrecking ball and a sliding gate.
fn add_machinery(scene: &mut Scene) {
    let ground = scene.add(Body::fixed(ORIGIN, []));
    let mut previous = (ground, [-5.0, 8.0]);
    for index in 0..10 {
        let plank = Body::dynamic([f64::from(index) - 4.5, 8.0], [Collider::rectangle(1.0, 0.25).density(8.0)]);
        let plank = scene.add(Body { angular_damping: 0.5, ..plank });
        scene.joints.push(JointKind::HINGE.joining(previous, (plank, [-0.5, 0.0])));
        previous = (plank, [0.5, 0.0]);
    }
    scene.joints.push(JointKind::HINGE.joining(previous, (ground, [4.9, 8.0])));

    let mut mount = |kind: JointKind, anchor: Vec2, body: Body| {
        let body = scene.add(body);
        scene.joints.push(kind.joining((ground, anchor), (body, ORIGIN)));
    };
    let sails = [Collider::rectangle(5.0, 0.3), Collider::rectangle(0.3, 5.0)].map(|sail| sail.density(4.0));
    mount(JointKind::driven_hinge(1.0, 500.0), [-12.0, 5.0], Body::dynamic([-12.0, 5.0], sails));
    let ball = Body::dynamic([16.0, 9.0], [Collider::circle(0.7).density(6.0)]);
    mount(JointKind::Distance { length: 4_f64.hypot(1.0) }, [12.0, 10.0], ball);
    let gate = Body::dynamic([35.0, 2.6], [Collider::rectangle(0.5, 3.0)]);
    mount(JointKind::Prismatic { axis: [0.0, 1.0], limit: [0.0, 3.0] }, gate.position, gate);
}

/// Adds a cart that drives itself, with its cargo welded on.
fn add_cart(scene: &mut Scene) {
    let cart = scene.add(Body::dynamic([-36.0, 1.0], [Collider::rectangle(2.6, 0.4).density(4.0)]));
    let cargo = scene.add(Body::dynamic([-36.0, 1.5], [Collider::rectangle(0.8, 0.6).density(2.0)]));
    scene.joints.push(JointKind::Weld.joining((cart, [0.0, 0.5]), (cargo, ORIGIN)));
    let (motor, spring) = (Motor { speed: -4.0, max_torque: 4.0 }, Spring { hertz: 5.0, damping_ratio: 0.7 });
    let axle = JointKind::Wheel { axis: [0.0, 1.0], limit: [-0.2, 0.2], motor, spring };
    for x in [-0.9, 0.9] {
        let wheel = scene.add(Body::dynamic([x - 36.0, 0.4], [Collider::circle(0.4).density(3.0).friction(0.9)]));
        scene.joints.push(axle.joining((cart, [x, -0.6]), (wheel, ORIGIN)));
    }
}

/// Players, props, jointed machinery, sensors and short-lived bullets in a closed arena.
pub fn arena(props: u32, players: u32, ticks: u32) -> Scene {
    let (mut scene, mut dice) = (Scene::new(ticks), Dice::new(2));
    let hills = (-32..=32).step_by(2).map(f64::from).map(|x| [x, 0.3 - 0.3 * (TAU * x / 16.0).cos()]);
    let ledges = [-24.0, 24.0].map(|x| Collider::rectangle(12.0, 0.5).at([x, 11.0]));
    let platforms = [-26.0, -19.0, 0.0, 21.0, 28.0].map(|x| Collider::platform(5.0).at([x, 3.6]));
    walls(&mut scene, [80.0, 30.0], [Collider::chain(hills, false)].into_iter().chain(ledges).chain(platforms));
    for x in [-24.0, 0.0, 24.0] {
        scene.add(Body::fixed([x, 2.0], [Collider { sensor: true, ..Collider::circle(1.5) }]));
    }
    add_machinery(&mut scene);
    add_cart(&mut scene);
    for player in 0..players {
        add_fighter(&mut scene, &mut dice, [60.0 * ((f64::from(player) + 0.5) / f64::from(players) - 0.5), 1.6]);
    }

    let crates = [-26.5, 21.5].into_iter().flat_map(|left| pyramid(5, [left, 11.25]));
    let falling = grid_by_rows([32, props]).map(|[column, row]| {
        loose([1.1 * (column - 15.5) + dice.within(0.05), 13.0 + 1.1 * row], prop(&mut dice, 1.0))
    });
    for body in crates.chain(falling).take(props as usize) {
        scene.add(body);
    }

    for tick in (8..ticks).step_by(8) {
        let side = dice.within(1.0).signum();
        let [speed, climb] = polar(dice.between(30.0, 60.0), dice.between(-0.3, 0.05));
        let shot = Collider::circle(0.12).density(5.0).restitution(0.3);
        let shot = Body::dynamic([39.0 * side, dice.between(5.0, 9.0)], [shot]);
        let bullet = scene.number(Body { velocity: [-side * speed, climb], bullet: true, ..shot });
        scene.at(tick + 96, Input::Despawn { body: bullet.id });
        scene.at(tick, Input::Spawn { bodies: vec![bullet], joints: Vec::new() });
    }
    scene
}

/// A grid of rooms, each of 20 tiles and two props. Most props sleep, and about `awake` are kept hopping.
pub fn level(rooms: [u32; 2], awake: u32, ticks: u32) -> Scene {
    let (mut scene, mut dice) = (Scene::new(ticks), Dice::new(3));
    let [width, height] = [16.0 * f64::from(rooms[0]), 5.0 * f64::from(rooms[1])];
    let corners = || grid_by_rows(rooms).map(|[room, floor]| [16.0 * room - width / 2.0, 5.0 * floor]);
    let cells = || grid_by_rows([16, 5]).filter(|cell| cell.contains(&0.0));
    let tiles = corners()
        .flat_map(|[left, floor]| cells().map(move |[x, y]| Collider::rectangle(1.0, 1.0).at([left + x, floor + y])));
    let far_wall = Collider::rectangle(1.0, height).at([width / 2.0, (height - 1.0) / 2.0]);
    let roof = Collider::rectangle(width + 1.0, 1.0).at([0.0, height]);
    let inside = Area::Between([-width / 2.0, 0.0], [width / 2.0, height]);
    scene.add_container(Body::fixed(ORIGIN, tiles.chain([far_wall, roof])), inside);

    let busy = dice.shuffled((0..rooms[0] * rooms[1]).map(|room| room < awake / 2));
    for ([left, floor], is_busy) in corners().zip(busy) {
        for least in [2.0, 9.0] {
            let (x, half) = (dice.between(least, least + 5.0), dice.between(0.3, 0.45));
            let (shape, area) = match dice.whole(0..3) {
                0 => (Collider::rectangle(2.0 * half, 2.0 * half), 4.0),
                1 => (Collider::circle(half), PI),
                _ => (Collider::capsule([half / 2.0, 0.0], half), 2.0 + PI),
            };
            let body = scene.add(Body { asleep: !is_busy, ..loose([left + x, floor + 0.5 + half], shape) });
            for tick in (dice.whole(0..24)..ticks).step_by(24).filter(|_| is_busy) {
                let value = [dice.within(2.0), dice.between(1.5, 3.5)].map(|speed| speed * area * half * half);
                scene.at(tick, Input::Impulse { body, value });
            }
        }
    }
    scene
}
