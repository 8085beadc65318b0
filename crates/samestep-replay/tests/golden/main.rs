//! The scenes in `golden/` give their pinned results, however they are run. `golden/README.md` says how to update them.

mod answers;
mod samples;

use std::path::{Path, PathBuf};
use std::{env, fs};

use samestep::SimdLevel;
use samestep_replay::golden;
use samestep_replay::scene::{Format, Scene};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../golden")
}

fn is_mode(mode: &str) -> bool {
    env::var_os("SAMESTEP_GOLDEN").is_some_and(|value| value == mode)
}

fn scenes() -> Vec<(String, Scene)> {
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| Format::of(path) == Some(Format::Toml)).collect();
    assert!(!paths.is_empty());
    paths.sort();
    let load = |path: &PathBuf| Scene::load(path).unwrap_or_else(|error| panic!("{error}"));
    paths.iter().map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), load(path))).collect()
}

#[test]
fn scenes_play_as_pinned() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(folder().join("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);

    let mut answers = String::new();
    for (name, scene) in scenes() {
        let pin = folder().join(format!("{name}.toml.replay"));
        if is_mode("repin") && pin.exists() {
            fs::remove_file(&pin).unwrap();
        }
        // The replay goes first: it is what refuses new hashes under an old rules revision.
        let result = if is_mode("update") || is_mode("repin") {
            golden::update(&pin, scene.game(), scene.inputs()).map(drop)
        } else {
            golden::check(&pin, scene.game(), scene.inputs())
        };
        result.unwrap_or_else(|mismatch| panic!("{name}: {mismatch}\nsee golden/README.md"));
        answers += &answers::answers(&name, &scene, &scene.start());
        settings.bind(|| insta::assert_snapshot!(name, scene.checkpoints(scene.start())));
    }
    settings.bind(|| insta::assert_snapshot!("answers", answers));
}

#[test]
fn every_vector_level_gives_the_same_hashes() {
    for (name, scene) in scenes() {
        let expected = scene.checkpoints(scene.start());
        for level in SimdLevel::available() {
            let mut world = scene.start();
            world.set_simd(level).unwrap();
            assert_eq!(scene.checkpoints(world), expected, "{name} with {level}");
        }
    }
}
