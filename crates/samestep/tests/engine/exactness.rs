//! What holds bit for bit: creation order, place in the world, mirroring, vector level and rollback.

use crate::{jumble::*, kit::*};

const SEEDS: std::ops::Range<u64> = 0..12;
const TICKS: u32 = 256;
const FAR: [[f64; 2]; 4] = [[15000.25, -9001.5], [-15900.0 - RAW, 15000.0 + 3.0 * RAW], [RAW, -RAW], [-3.3, -7.7]];

#[track_caller]
fn assert_same_in(view: View, original: &World, viewed: &World, scene: &str) {
    let context = format!("{scene}, tick {}, {view:?}", original.tick());
    assert_eq!(original.body_count(), viewed.body_count());
    for (a, b) in original.bodies().zip(viewed.bodies()) {
        let want = (view.position(a.position()), view.angle(a.angle()), view.velocity(a.velocity()));
        assert_eq!((b.position(), b.angle(), b.velocity()), want, "body {}, {context}", a.id());
        assert_eq!(b.angular_velocity(), view.signed(a.angular_velocity()), "body {}, {context}", a.id());
        assert_eq!(a.is_asleep(), b.is_asleep(), "body {}, {context}", a.id());
    }
    assert_eq!(original.events(), viewed.events(), "{context}");
    assert_eq!(original.broken_joints(), viewed.broken_joints(), "{context}");
    assert_eq!(original.counters(), viewed.counters(), "{context}");
    let strengths =
        |world: &World| world.hits().iter().map(|hit| (hit.a, hit.b, hit.speed, hit.impulse)).collect::<Vec<_>>();
    assert_eq!(strengths(original), strengths(viewed), "{context}");
}

fn assert_jumble_is_same_in(view: View, seed: u64) {
    let scene = Scene::jumble(seed);
    let (mut original, mut viewed) = (scene.start(View::default()), scene.start(view));
    for _ in 0..TICKS {
        play(&mut original, seed, View::default());
        play(&mut viewed, seed, view);
        assert_same_in(view, &original, &viewed, &format!("seed {seed}"));
    }
}

fn assert_same_future(mut a: World, mut b: World, seed: u64) {
    for _ in 0..TICKS {
        play(&mut a, seed, View::default());
        play(&mut b, seed, View::default());
        assert_same_in(View::default(), &a, &b, &format!("seed {seed}, {}", b.simd()));
        assert_eq!((a.hash(), a.hits(), a.moved()), (b.hash(), b.hits(), b.moved()), "seed {seed}");
    }
}

#[test]
fn the_jumble_uses_every_stage() {
    let mut world = Scene::jumble(0).start(View::default());
    let (mut swept, mut contacts, mut hits, mut seen) = (0, 0, 0, std::collections::BTreeSet::new());
    for _ in 0..TICKS {
        play(&mut world, 0, View::default());
        (swept, contacts) = (swept.max(world.counters().swept), contacts.max(world.counters().contacts));
        hits += world.hits().len();
        seen.extend(kinds(world.events()));
    }
    assert!(swept > 5 && contacts > 30 && hits > 50 && seen.len() == 4, "{swept}, {contacts}, {hits}, {seen:?}");
}

#[test]
fn creation_order_changes_nothing() {
    for seed in SEEDS {
        let mut scene = Scene::jumble(seed);
        for sleeper in scene.bodies.iter_mut().filter(|def| def.properties.kind == BodyKind::Dynamic).step_by(4) {
            (sleeper.asleep, sleeper.velocity, sleeper.angular_velocity) = (true, q!(0, 0), q!(0));
        }
        let original = scene.start(View::default());
        Rng::with_seed(seed).shuffle(&mut scene.bodies);
        Rng::with_seed(seed).shuffle(&mut scene.joints);
        assert_same_future(original, scene.start(View::default()), seed);
    }
}

#[test]
fn a_scene_plays_the_same_anywhere_in_the_world() {
    for (seed, shift) in SEEDS.zip(FAR.into_iter().cycle()) {
        assert_jumble_is_same_in(View { mirrored: false, shift }, seed);
    }
}

#[test]
fn a_mirrored_scene_plays_exactly_mirrored() {
    for seed in SEEDS.start..2 * SEEDS.end {
        assert_jumble_is_same_in(View::MIRROR, seed);
    }
}

/// Level designers place things on a grid, which makes the ties that random scenes never have.
#[test]
fn ties_on_a_grid_break_alike_in_a_mirror() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut bodies: Vec<_> = (-12..12).map(|x| fixed([f64::from(x) + 0.5, -0.5], block(1.0, 1.0))).collect();
        for cell in (0..60).filter(|cell| (cell + seed) % 7 != 0) {
            let place = [(cell % 12) as f64 - 6.0 + (cell / 12 % 2) as f64 / 2.0, (cell / 12) as f64 + 0.5];
            let wedge = polygon(&[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]]);
            let shapes = [block(1.0, 1.0), ball(0.5), pill(0.5, 0.25), rounded(block(0.5, 0.5), 0.25), wedge];
            let kind = if rng.u32(0..6) == 0 { fixed } else { dynamic };
            bodies.push(kind(place, rng.choice(shapes).unwrap()).angle(of(f64::from(rng.i32(-1..3)) * 90.0)));
        }
        let scene = Scene { bodies, joints: Vec::new() };
        let (mut original, mut mirrored) = (scene.start(View::default()), scene.start(View::MIRROR));
        for _ in 0..96 {
            // DEBUG
            let found = |w: &World, view: View| {
                let b: Vec<_> = w.bodies().collect();
                let mut all = vec![];
                for i in 0..b.len() {
                    for j in i + 1..b.len() {
                        let h = [b[i], b[j]].map(|b| geom::Hull::new(&b.collider(0).unwrap().shape, &b.transform()));
                        let m = geom::Manifold::between(h[0].view(), h[1].view());
                        let mut p = [0, 1].map(|k| (view.vector(m.points[k]), m.gaps[k]));
                        p.sort();
                        all.push((
                            (!m.is_empty() && (b[i].mass().is_some() || b[j].mass().is_some()))
                                .then(|| (view.vector(m.normal), p, m.features.count())),
                            m,
                            h,
                            b[i].id(),
                            b[j].id(),
                        ));
                    }
                }
                all
            };
            if original.tick() < 3 {
                for (p, q) in found(&original, View::default()).iter().zip(found(&mirrored, View::MIRROR)) {
                    if p.0 != q.0 || (p.0.is_some_and(|x| x.2 == 2 && x.1[0].0 == x.1[1].0)) {
                        println!("DIFF t{} {} {} {:?}\n {:?}\n {:?}", original.tick(), p.3, p.4, p.1, q.1, p.2);
                    }
                }
            }
            // END
            original.step();
            mirrored.step();
            assert_same_in(View::MIRROR, &original, &mirrored, &format!("seed {seed}"));
        }
    }
}

#[test]
fn every_vector_level_gives_the_same_bits() {
    for seed in SEEDS.take(6) {
        for level in SimdLevel::available().filter(|&level| level != SimdLevel::Scalar) {
            let mut worlds =
                [SimdLevel::Scalar, level].map(|level| (Scene::jumble(seed).start(View::default()), level));
            worlds.iter_mut().for_each(|(world, level)| world.set_simd(*level).unwrap());
            let [(scalar, _), (vector, _)] = worlds;
            assert_same_future(scalar, vector, seed);
        }
    }
}

#[test]
fn a_missing_vector_level_is_refused() {
    let missing = SimdLevel::ALL.into_iter().find(|&level| SimdLevel::available().all(|has| has != level)).unwrap();
    assert_eq!(World::new().set_simd(missing), Err(Error::NoSimd(missing)));
}

#[test]
fn a_restored_world_keeps_nothing_of_its_abandoned_future() {
    fn shareable<T: Clone + Send + Sync>(world: &T) -> T {
        world.clone()
    }
    for seed in SEEDS.take(4) {
        let mut world = Scene::jumble(seed).start(View::default());
        (0..50).for_each(|_| play(&mut world, seed, View::default()));
        let saved = shareable(&world);
        (0..50).for_each(|_| play(&mut world, seed + 100, View::default()));
        assert_ne!(world.hash(), saved.hash());
        world.clone_from(&saved);
        assert_same_future(world, saved, seed);
    }
}

#[test]
fn every_change_changes_the_hash() {
    const A: BodyId = BodyId(1);
    const B: BodyId = BodyId(2);
    const WALL: BodyId = BodyId(3);
    let changes: [fn(&mut World) -> Result<()>; 17] = [
        |_| Ok(()),
        |world| world.apply_force(A, q!(1, 0)),
        |world| world.apply_torque(A, q!(1)),
        |world| world.set_velocity(A, q!(0, 1)),
        |world| world.set_angular_velocity(A, q!(1)),
        |world| world.teleport(WALL, q!(0, -1), q!(1)),
        |world| world.set_health(WALL, Some(0)),
        |world| world.set_user_data(WALL, 1),
        |world| world.edit_properties(A, |it| it.bullet = true),
        |world| world.edit_collider(WALL, 0, |it| it.filter.group = 1),
        |world| world.exclude_pair(A, B, true),
        |world| world.add_joint(JointDef::new(JointKind::HINGE, A, WALL)).map(drop),
        |world| world.edit_joint(JointId::new(A, B, 0), |it| it.collide = true),
        |world| world.remove_joint(JointId::new(A, B, 0)),
        |world| world.despawn(B),
        |world| world.spawn(BodyDef::fixed()).and_then(|body| world.despawn(body)),
        |world| {
            world.set_settings(space().settings());
            Ok(())
        },
    ];
    let mut world = World::new();
    for def in [dynamic([0.0, 1.0], ball(0.5)), dynamic([2.0, 1.0], ball(0.5)), floor()] {
        world.add(def);
    }
    world.join(JointDef::new(JointKind::ROD, A, B));
    let hashes = changes.map(|change| {
        let mut changed = world.clone();
        change(&mut changed).unwrap();
        changed.hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), changes.len(), "{hashes:x?}");
}

fn pile(count: u32, kind: impl Fn(u32) -> BodyKind) -> Scene {
    let rng = &mut Rng::with_seed(5);
    let body = |i: u32| {
        let (place, collider) =
            ([around(rng, 0.3), around(rng, 0.3)], if i.is_multiple_of(3) { block(1.0, 0.8) } else { ball(0.5) });
        BodyDef::new(kind(i)).at(of(place)).collider(collider)
    };
    Scene { bodies: (0..count).map(body).chain([floor()]).collect(), joints: Vec::new() }
}

fn assert_pile_is_capped_alike(scene: &Scene) {
    let views = [View::default(), View::MIRROR, View { mirrored: false, shift: FAR[1] }];
    let mut worlds = views.map(|view| scene.start(view));
    for _ in 0..2 {
        worlds.iter_mut().for_each(World::step);
        let (counters, count) = (worlds[0].counters(), scene.bodies.len() as u32);
        assert!(counters.crowded > count / 4 && counters.pairs < 16 * count + (1 << 18), "{counters:?}");
        for (view, world) in views.into_iter().zip(&worlds).skip(1) {
            assert_same_in(view, &worlds[0], world, "a pile-up");
        }
    }
}

#[test]
fn a_pile_up_is_capped_alike_when_shifted_and_mirrored() {
    assert_pile_is_capped_alike(&pile(30_000, |_| BodyKind::Dynamic));
}

#[test]
fn a_pile_up_on_as_many_static_bodies_is_capped_too() {
    assert_pile_is_capped_alike(&pile(3000, |i| if i % 2 == 0 { BodyKind::Dynamic } else { BodyKind::Static }));
}
