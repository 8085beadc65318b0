//! Falling ragdolls.

use super::parts::{ORIGIN, grid_by_rows};
use super::{Area, Body, Collider, Input, JointKind, Motor, Scene, Vec2};

/// An upright capsule. Heights are from the soles.
struct Bone {
    centre: f64,
    half_length: f64,
    radius: f64,
    hinge: Option<Hinge>,
}

struct Hinge {
    parent: usize,
    height: f64,
    limit_deg: Vec2,
    friction_torque: f64,
}

const fn bone(sizes: [f64; 3], parent: usize, height: f64, limit_deg: Vec2, friction_torque: f64) -> Bone {
    let [centre, half_length, radius] = sizes;
    Bone { centre, half_length, radius, hinge: Some(Hinge { parent, height, limit_deg, friction_torque }) }
}

const PELVIS: Bone = Bone { centre: 0.96, half_length: 0.03, radius: 0.1, hinge: None };
const CHEST: Bone = bone([1.22, 0.13, 0.09], 0, 1.02, [-45.0, 10.0], 0.03);
const HEAD: Bone = bone([1.52, 0.03, 0.08], 1, 1.42, [-50.0, 20.0], 0.01);
const THIGH: Bone = bone([0.74, 0.14, 0.06], 0, 0.9, [-10.0, 75.0], 0.05);
const UPPER_ARM: Bone = bone([1.22, 0.12, 0.04], 1, 1.36, [-20.0, 140.0], 0.02);

const fn shin(thigh: usize) -> Bone {
    bone([0.4, 0.16, 0.05], thigh, 0.58, [-95.0, -4.0], 0.03)
}

const fn forearm(upper_arm: usize) -> Bone {
    bone([0.95, 0.12, 0.03], upper_arm, 1.08, [8.0, 100.0], 0.005)
}

const SKELETON: [Bone; 11] =
    [PELVIS, CHEST, HEAD, THIGH, shin(3), THIGH, shin(5), UPPER_ARM, forearm(7), UPPER_ARM, forearm(9)];

/// Spawns a ragdoll that passes through its own layer.
fn spawn_ragdoll(scene: &mut Scene, tick: u32, [x, y]: Vec2, layer: u32) {
    let (mut bodies, mut joints) = (Vec::<Body>::new(), Vec::new());
    for Bone { centre, half_length, radius, hinge } in SKELETON {
        let shape = Collider::capsule([0.0, half_length], radius).friction(0.2).apart(layer);
        let body = scene.number(Body::dynamic([x, y + centre], [shape]));
        if let Some(Hinge { parent, height, limit_deg, friction_torque }) = hinge {
            let motor = Some(Motor { speed: 0.0, max_torque: friction_torque });
            let upper = (bodies[parent].id, [0.0, height - SKELETON[parent].centre]);
            let kind = JointKind::Revolute { limit_deg: Some(limit_deg), motor };
            joints.push(kind.joining(upper, (body.id, [0.0, height - centre])));
        }
        bodies.push(body);
    }
    scene.at(tick, Input::Spawn { bodies, joints });
}

/// Groups of ragdolls fall on tiled floors. Every 8 ticks, a new column of groups replaces the oldest.
pub fn rain([columns, floors]: [u32; 2], group: u32, ticks: u32) -> Scene {
    let mut scene = Scene::new(ticks);
    let span = 6.25 * f64::from(columns);
    let tiles = grid_by_rows([(2.0 * span).round() as u32 + 1, floors])
        .map(|[tile, floor]| Collider::rectangle(0.5, 0.5).at([(tile - span) / 2.0, 45.0 * floor]));
    scene.add_container(Body::fixed(ORIGIN, tiles), Area::above(0.0));
    let mut ids = vec![0..0; columns as usize];
    for (tick, column) in (0..ticks).step_by(8).zip((0..columns).cycle()) {
        for body in ids[column as usize].clone() {
            scene.at(tick, Input::Despawn { body });
        }
        let (x, first) = (6.25 * (f64::from(column) + 0.5) - span / 2.0, scene.last_id + 1);
        for [doll, floor] in grid_by_rows([group, floors]) {
            spawn_ragdoll(&mut scene, tick, [x + doll / 2.0, 40.0 + 45.0 * floor], 2 << doll as u32);
        }
        ids[column as usize] = first..scene.last_id + 1;
    }
    scene
}
