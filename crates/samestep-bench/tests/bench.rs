//! The benchmarks measure what they say.

use samestep::World;
use samestep_bench::engines::{Run, Setup};
use samestep_bench::measure::{Figure, Quality, summary};
use samestep_bench::scene::{self, Body, Collider, JointKind, Scene};
use samestep_replay::scene::{Format, Scene as SceneFile};

#[test]
fn a_scene_file_plays_as_the_scene_that_it_was_written_from() {
    const TICKS: u32 = 120;
    let scenes = [
        scene::large_pyramid(4, TICKS),
        scene::many_pyramids([2, 2], 3, TICKS),
        scene::tumbler(3, TICKS),
        scene::joint_grid(9, TICKS),
        scene::smash([3, 3], TICKS),
        scene::spinner(9, TICKS),
        scene::junkyard([3, 3], TICKS),
        scene::washer(3, TICKS),
        scene::compounds([2, 2], TICKS),
        scene::rain([2, 2], 2, TICKS),
        scene::duel(4, TICKS),
        scene::arena(40, 2, TICKS),
        scene::level([3, 2], 4, TICKS),
        scene::swarm(50, 3, TICKS),
    ];
    for (place, scene) in scenes.iter().enumerate() {
        let file = SceneFile::parse(serde_json::to_vec(scene).unwrap(), Format::Json).unwrap();
        let (mut run, mut world) = (Run::<World>::new(scene, &Setup::default()), file.start());
        for _ in 0..TICKS {
            run.advance();
            file.advance(&mut world);
        }
        assert_eq!(run.engine.hash(), world.hash(), "{}", scene::CATALOGUE[place].0);
        let alive = scene.lives().into_iter().filter(|(_, life)| life.contains(&TICKS));
        assert!(alive.map(|(body, _)| body.id).eq(world.bodies().map(|body| body.id().0)));
    }
}

fn quality_in_a_room(bodies: impl IntoIterator<Item = Body>, join: bool) -> Quality {
    let mut scene = Scene::new(0);
    scene::walls(&mut scene, [20.0, 20.0], []);
    let ids: Vec<_> = bodies.into_iter().map(|body| scene.add(body)).collect();
    scene.joints.extend(join.then(|| JointKind::HINGE.joining((ids[0], [0.0; 2]), (ids[1], [0.0; 2]))));
    Quality::of(&Run::<World>::new(&scene, &Setup::default()))
}

#[test]
fn overlaps_have_their_true_depth() {
    let (square, ball, pill) =
        (Collider::rectangle(2.0, 2.0), Collider::circle(1.0), Collider::capsule([1.0, 0.0], 0.5));
    let cases = [
        (&square, &square, [1.75, 0.5], 0.25),
        (&ball, &ball, [0.75, 1.0], 0.75),
        (&square, &ball, [1.375, 1.5], 0.375),
        (&square, &ball, [0.0, 0.75], 1.25),
        (&pill, &pill, [2.5, 0.0], 0.5),
        (&square, &ball, [1.75, 1.75], 0.0),
    ];
    for (first, second, [x, y], depth) in cases {
        let pair = [Body::dynamic([0.0, 8.0], [first.clone()]), Body::dynamic([x, 8.0 + y], [second.clone()])];
        assert!((quality_in_a_room(pair.clone(), false).deepest - depth).abs() < 1e-4, "{depth}");
        assert_eq!(quality_in_a_room(pair, true).deepest, 0.0);
    }
}

#[test]
fn the_mean_is_over_touching_pairs_and_escapes_are_counted() {
    let places = [[-5.0, 1.0], [0.0, 0.5], [5.0, 5.0], [30.0, 5.0], [0.0, -9.0]];
    let quality = quality_in_a_room(places.map(|at| Body::dynamic(at, [Collider::circle(1.0)])), false);
    assert_eq!((quality.deepest, quality.mean, quality.escaped), (0.5, 0.25, Some(2)));
}

#[test]
fn one_tick_in_a_hundred_is_slower_than_the_99th_percentile() {
    let figures = summary((1..=200).rev().map(f64::from).collect());
    assert_eq!((figures[&Figure::Mean], figures[&Figure::Slow]), (100.5, 198.0));
}
