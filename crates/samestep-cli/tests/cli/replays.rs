//! The commands that write, judge and compare replays and snapshots.

use std::fs;

use samestep::q;
use samestep_replay::scene::{Command, Format, Scene, SceneGame};
use samestep_replay::{Options, Recorder};

use crate::{Desk, SCENE};

impl Desk {
    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn with_replay() -> Self {
        let desk = Self::new();
        desk.expect(0, "run ball.toml --record ball.replay");
        desk
    }
}

/// A replay of [`SCENE`] from a peer whose gravity is wrong from the 51st tick on.
fn desynced_replay() -> Vec<u8> {
    let scene = Scene::parse(SCENE, Format::Toml).unwrap();
    let mut game = scene.game();
    let mut recorder = Recorder::<SceneGame, _>::new(Vec::new(), &game, Options::default()).unwrap();
    for (tick, input) in scene.inputs().enumerate() {
        if tick == 50 {
            Command::Gravity { gravity: q!(0, -9) }.apply(&mut game.world).unwrap();
        }
        scene.advance(&mut game.world);
        recorder.record(&input, &game).unwrap();
    }
    recorder.finish(&game).unwrap()
}

#[test]
fn a_recording_verifies_to_the_same_hash_from_the_scenes_start() {
    let desk = Desk::with_replay();
    let start = desk.expect(0, "inspect ball.toml");
    let verified = desk.expect(0, &format!("verify ball.replay --simd scalar --start-hash {}", start.last_word()));
    assert_eq!(verified.last_word(), desk.expect(0, "run ball.toml").last_word());
    assert_eq!(desk.expect(1, "verify ball.replay --start-hash 1 --json").json()[0]["verdict"], "other_start");
}

#[test]
fn a_recording_is_finished_even_if_nobody_reads_the_trace() {
    let (desk, (reader, writer)) = (Desk::new(), std::io::pipe().unwrap());
    drop(reader);
    assert!(desk.command("run ball.toml --trace --record ball.replay").stdout(writer).status().unwrap().success());
    assert!(desk.expect(0, "verify ball.replay").out.contains("200 ticks"));
}

#[test]
fn a_folder_gets_one_verdict_for_each_replay_in_order() {
    let desk = Desk::with_replay();
    let good = desk.read("ball.replay");
    desk.write("in/a.REPLAY", &good);
    desk.write("in/b/no-extension", desynced_replay());
    desk.write("in/c.replay", &good[..good.len() - 1]);
    desk.write("in/notes.txt", "not a replay");
    let verdicts = |status, options: &str| -> Vec<String> {
        let reports = desk.expect(status, &format!("verify in --json {options}")).json();
        reports.iter().map(|report| report["verdict"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(verdicts(1, "--jobs 3"), ["verified", "diverged", "incomplete"]);
    assert_eq!(verdicts(1, "--shard 1/2"), ["verified", "incomplete"]);
    assert_eq!(verdicts(1, "--shard 2/2"), ["diverged"]);
    assert_eq!(verdicts(2, "--shard 1/3 --max-ticks 199"), ["over_limit"]);
    assert!(desk.expect(1, "verify in/b").out.contains("tick 51"));
    desk.write("in/d.replay", "");
    assert_eq!(verdicts(2, "--shard 4/4"), ["unusable"]);

    desk.write("empty/notes.txt", "");
    assert!(desk.expect(2, "verify empty").err.contains("no replay"));
    assert!(desk.expect(2, "verify in --shard 0/2").err.contains("from 1 to N"));
}

#[test]
fn diff_tells_other_inputs_from_a_desync() {
    let desk = Desk::with_replay();
    desk.expect(0, "diff ball.replay ball.toml");
    desk.write("harder.toml", SCENE.replace("[3, 0]", "[4, 0]"));
    desk.write("desynced.replay", desynced_replay());
    for (other, cause, tick) in [("harder.toml", "inputs", 101), ("desynced.replay", "simulation", 51)] {
        let found = &desk.expect(1, &format!("diff ball.replay {other} --json")).json()[0]["difference"];
        assert_eq!((found["cause"].as_str(), found["first_tick"].as_u64()), (Some(cause), Some(tick)));
    }
    let text = desk.expect(1, "diff ball.toml harder.toml").out;
    assert!(text.contains("velocity") && text.contains("impulse[0]: 3 vs 4"), "{text}");
}

#[test]
fn snapshots_of_a_scene_and_of_its_replay_are_the_same() {
    let desk = Desk::with_replay();
    desk.expect(0, "snapshot ball.toml --tick 120 -o a");
    desk.expect(0, "snapshot ball.replay --tick 120 -o b");
    assert_eq!(desk.read("a"), desk.read("b"));
    assert_eq!(desk.expect(0, "inspect a").out, desk.expect(0, "run ball.toml --ticks 120").out);
    desk.expect(0, "diff a b");
    assert_eq!(desk.expect(0, "snapshot ball.replay -o b --json").json()[0]["tick"], 200);
    assert!(desk.expect(1, "diff a b").out.contains("120 vs 200"));
    assert_eq!(desk.expect(0, "bench ball.toml --json").json()[0]["snapshot_bytes"], desk.read("b").len());
    assert!(desk.expect(2, "snapshot ball.replay --tick 201 -o b").err.contains("0 to 200"));
}

#[test]
fn no_command_overwrites_another_kind_of_file() {
    let desk = Desk::with_replay();
    for line in ["run --record", "snapshot ball.replay -o", "rerecord ball.replay -o", "recover ball.replay -o"] {
        desk.expect(2, &format!("{line} ball.toml"));
        assert_eq!(desk.read("ball.toml"), SCENE.as_bytes(), "{line}");
    }
    desk.expect(0, "run ball.toml --ticks 5 --record ball.replay");
    assert_eq!(desk.expect(0, "inspect ball.replay --json").json()[0]["last_tick"], 5);
}

#[test]
fn recovery_keeps_the_whole_chunks_and_stays_incomplete() {
    let desk = Desk::with_replay();
    let mut damaged = desk.read("ball.replay");
    let middle = damaged.len() * 3 / 5;
    damaged[middle] ^= 1;
    desk.write("damaged.replay", damaged);
    assert_eq!(desk.expect(0, "recover damaged.replay -o saved.replay --json").json()[0]["ending"], "damaged");
    assert!(desk.read("ball.replay").starts_with(&desk.read("saved.replay")));
    let report = &desk.expect(1, "verify saved.replay --json").json()[0];
    assert!(report["verdict"] == "incomplete" && report["tick"].as_u64() >= Some(64), "{report}");
}

#[test]
fn rerecording_gives_the_hashes_of_this_build() {
    let desk = Desk::with_replay();
    desk.write("desynced.replay", desynced_replay());
    assert_eq!(desk.expect(0, "rerecord desynced.replay -o fresh.replay --json").json()[0]["last_tick"], 200);
    desk.expect(0, "diff fresh.replay ball.replay");
}

#[test]
fn running_a_replay_as_a_scene_points_to_the_right_command() {
    assert!(Desk::with_replay().expect(2, "run ball.replay").err.contains("samestep verify"));
}

#[test]
fn a_scene_passes_the_sync_test() {
    assert!(Desk::new().expect(0, "synctest --ticks 150 --depth 5").out.starts_with("in sync: 150 ticks"));
}

#[test]
fn golden_pins_scenes_but_not_changed_hashes() {
    let desk = Desk::new();
    assert!(desk.expect(1, "golden check .").out.contains("golden update"));
    desk.expect(0, "golden update .");
    desk.expect(0, "golden check .");
    desk.write("ball.toml", SCENE.replace("[3, 0]", "[4, 0]"));
    assert!(desk.expect(1, "golden check .").out.contains("tick 101"));

    desk.write("ball.toml", SCENE);
    desk.write("ball.toml.replay", desynced_replay());
    assert!(desk.expect(1, "golden update .").out.contains("tick 51"));
    assert_eq!(desk.read("ball.toml.replay"), desynced_replay());
    desk.expect(0, "golden repin .");
    desk.write("empty.toml", "");
    let reports = desk.expect(2, "golden check . --json").json();
    assert_eq!(reports.iter().map(|report| &report["verdict"]).collect::<Vec<_>>(), ["as_pinned", "unusable"]);
}
