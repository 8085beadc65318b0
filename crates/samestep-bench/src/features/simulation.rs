//! What a tick costs for each body that uses a feature.

use anyhow::{Result, ensure};
use samestep::{AngularMotor, BodyId, JointDef, JointKind, LinearMotor, RawVec2, Spring, UnitVec2, World, q};

use super::Bench;
use crate::measure::Field;
use crate::scene::{Body, Collider, Dice, Kind, Scene, prop};

/// Ticks that let buffers grow, and ticks that are timed.
const WARM_UP: u32 = 2;
const TICKS: u32 = 32;

/// The seconds of a tick over the benchmark's size. `work` counts the feature's use in the last tick.
fn ticks(bench: &Bench, mut world: World, work: impl Fn(&World) -> usize) -> Result<f64> {
    (0..WARM_UP).for_each(|_| world.step());
    let (mut seconds, mut done) = (0.0, 0);
    for _ in 0..TICKS {
        seconds += bench.clock.time(|| world.step());
        done += work(&world);
    }
    ensure!(done > 0, "the ticks never used the feature");
    Ok(seconds / f64::from(TICKS * bench.size))
}

/// What the other rows would cost without their feature.
pub fn free_flight(bench: &Bench) -> Result<f64> {
    ticks(bench, bench.start(&Field::new(bench.size, Kind::Dynamic).scene), |world| world.moved().len())
}

const SPRING: Spring = Spring { hertz: q!(5), damping_ratio: q!(0.7) };

pub fn slider() -> JointKind {
    let motor = Some(LinearMotor { speed: q!(1), max_force: q!(2) });
    JointKind::Prismatic { axis: UnitVec2::X, limit: Some([q!(-0.2), q!(0.2)]), motor, spring: None }
}

pub fn axle() -> JointKind {
    let motor = Some(AngularMotor { speed: q!(2), max_torque: q!(1) });
    JointKind::Wheel { axis: UnitVec2::Y, limit: Some([q!(-0.2), q!(0.2)]), motor, spring: Some(SPRING) }
}

pub fn drag() -> JointKind {
    JointKind::Target { spring: SPRING, max_force: q!(1000) }
}

/// Chains of ten links swing from one static body.
pub fn joints(bench: &Bench, kind: JointKind) -> Result<f64> {
    const LINKS: u32 = 10;
    let (mut scene, mut joints) = (Scene { sleep: false, ..Scene::new(0) }, Vec::new());
    let (beam, across) = (scene.add(Body::fixed([0.0; 2], [])), bench.size.isqrt());
    for link in 0..bench.size {
        let (chain, place) = (link / LINKS, link % LINKS);
        let [x, y] = [4.0 * f64::from(chain % across), -f64::from(chain / across * 2 * LINKS + place)];
        let id = scene.add(Body { velocity: [1.0, 0.0], ..Body::dynamic([x, y], [Collider::circle(0.3)]) });
        // A rod needs its ends apart.
        let above = if kind == JointKind::ROD { 0.8 } else { 0.5 };
        let (upper, anchor) = if place == 0 { (beam, [x, y + above]) } else { (id - 1, [0.0, above - 1.0]) };
        let joint = JointDef::new(kind, BodyId(upper), BodyId(id));
        joints.push(joint.anchor_a(RawVec2::from_f64(anchor)?).anchor_b(q!(0, 0.5)));
    }
    let mut world = bench.start(&scene);
    joints.into_iter().try_for_each(|joint| world.add_joint(joint).map(drop))?;
    ticks(bench, world, |world| world.counters().joints as usize)
}

/// A field with as many small balls flying through it as it has props.
fn crossfire(field: Field, bench: &Bench, speed: f64, bullet: bool) -> World {
    let ball = Collider::circle(0.1).restitution(1.0).friction(0.0).apart(2);
    let (probes, mut scene) = (field.probes(&mut Dice::new(12), bench.size, speed), field.scene);
    for [position, velocity] in probes {
        scene.add(Body { velocity, bullet, ..Body::dynamic(position, [ball.clone()]) });
    }
    bench.start(&scene)
}

/// Shots at 60 m/s. Each bullet's time includes that of one awake prop.
pub fn shots(bench: &Bench, bullets: bool) -> Result<f64> {
    let field = Field::new(bench.size, if bullets { Kind::Dynamic } else { Kind::Static });
    ticks(bench, crossfire(field, bench, 60.0, bullets), |world| world.counters().swept as usize)
}

/// Balls at 3 m/s enter and leave sensors, with events.
pub fn sensors(bench: &Bench) -> Result<f64> {
    let mut field = Field::new(bench.size, Kind::Static);
    for body in &mut field.scene.bodies {
        body.colliders = vec![Collider { sensor: true, ..Collider::circle(1.2) }];
    }
    ticks(bench, crossfire(field, bench, 3.0, false), |world| world.events().len())
}

/// Half of the props rest on a platform each, and half jump through theirs.
pub fn platforms(bench: &Bench) -> Result<f64> {
    let mut props = Field::new(bench.size, Kind::Dynamic).scene;
    props.gravity = Scene::new(0).gravity;
    let mut ledges = Vec::new();
    for (body, jumps) in props.bodies.iter_mut().zip([false, true].into_iter().cycle()) {
        let [x, y] = body.position;
        ledges.push(Collider::platform(1.4).at([x, if jumps { y + 0.3 } else { y - 0.65 }]));
        body.velocity = [0.0, if jumps { 4.5 } else { -2.0 }];
    }
    props.add(Body::fixed([0.0; 2], ledges));
    ticks(bench, bench.start(&props), |world| world.counters().contacts as usize)
}

/// The first ticks of bodies that were all made on one spot.
pub fn pile_up(bench: &Bench) -> Result<f64> {
    const TICKS: u32 = 4;
    let (mut scene, mut dice) = (Scene::new(0), Dice::new(13));
    for _ in 0..bench.size {
        scene.add(Body::dynamic([0.0; 2], [prop(&mut dice, 1.0)]));
    }
    let mut world = bench.start(&scene);
    let seconds = bench.clock.time(|| (0..TICKS).for_each(|_| world.step()));
    ensure!(world.counters().contacts > 0, "the pile has no contacts");
    Ok(seconds / f64::from(TICKS * bench.size))
}
