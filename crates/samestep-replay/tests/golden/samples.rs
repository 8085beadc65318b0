//! Files of every format keep opening, whatever has happened to the rules since.

use std::fs;
use std::path::PathBuf;

use samestep::{LoadOptions, World};
use samestep_replay::scene::{Scene, SceneGame};
use samestep_replay::{Error, FORMAT_VERSION, Limits, Rules, golden, inspect, rerecord, verify, verify_file};

use crate::{folder, is_mode};

/// Between them, their inputs hold every kind of command.
const SCENES: [&str; 5] = ["crowd", "edits", "filters", "joints", "motion"];
const SNAPSHOT_TICK: u64 = 100;

fn sample(format: u32, name: &str) -> PathBuf {
    folder().join(format!("samples/format-{format}/{name}"))
}

fn describe(world: &World) -> String {
    let mut text = format!("tick {}, {} joints\n", world.tick(), world.joints().count());
    for body in world.bodies() {
        let (id, colliders) = (body.id().0, body.colliders().count());
        let (position, angle, velocity) = (body.position(), body.angle(), body.velocity());
        text += &format!("body {id}: {colliders} colliders at {position}, {angle} degrees, moving {velocity}\n");
    }
    text
}

fn write_samples() {
    fs::create_dir_all(sample(FORMAT_VERSION, "")).unwrap();
    for name in SCENES {
        let scene = Scene::load(folder().join(format!("{name}.toml"))).unwrap();
        let write =
            |extension, bytes| fs::write(sample(FORMAT_VERSION, name).with_extension(extension), bytes).unwrap();
        write("replay", golden::record(scene.game(), scene.inputs()).unwrap());
        let mut world = scene.start();
        (0..SNAPSHOT_TICK).for_each(|_| scene.advance(&mut world));
        write("snapshot", world.to_bytes());
        write("txt", describe(&world).into());
    }
}

fn check_snapshot(format: u32, name: &str) {
    let bytes = fs::read(sample(format, name).with_extension("snapshot")).unwrap();
    let world = World::load(&bytes, &LoadOptions::SAVED_GAME).unwrap();
    let expected = fs::read_to_string(sample(format, name).with_extension("txt")).unwrap();
    assert_eq!(describe(&world), expected.replace("\r\n", "\n"), "format {format}, {name}");
}

fn check_replay(format: u32, name: &str) {
    let (bytes, limits) = (fs::read(sample(format, name).with_extension("replay")).unwrap(), Limits::default());
    let summary = inspect(&bytes[..], &limits).unwrap();
    assert_eq!(summary.format_version, format);
    match verify::<SceneGame>(&bytes[..], &limits) {
        Ok(result) => assert!(result.is_verified(), "format {format}, {name}: {result}"),
        Err(Error::OtherRules { .. }) => assert_ne!(summary.rules, Rules::of::<SceneGame>()),
        Err(error) => panic!("format {format}, {name}: {error}"),
    }

    let scratch = tempfile::tempdir().unwrap();
    let fresh = scratch.path().join("fresh.replay");
    assert_eq!(rerecord::<SceneGame>(&bytes[..], &fresh, &limits).unwrap().last_tick, summary.last_tick);
    assert!(verify_file::<SceneGame>(&fresh, &limits).unwrap().is_verified());
}

#[test]
fn samples_of_every_format_open() {
    // The first samples of a new format are written by an update. Only a re-pin replaces them.
    if is_mode("repin") || (is_mode("update") && !sample(FORMAT_VERSION, "").exists()) {
        write_samples();
    }
    for format in 1..=FORMAT_VERSION {
        for name in SCENES {
            check_snapshot(format, name);
            check_replay(format, name);
        }
    }
}
