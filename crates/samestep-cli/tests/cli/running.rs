//! `run`, `bench`, and the manners that all commands share.

use std::io;

use samestep::SimdLevel;
use serde_json::json;

use crate::Desk;

#[test]
fn the_built_in_scene_runs_without_a_file() {
    let printed = Desk::new().expect(0, "run");
    assert!(printed.out.starts_with("tick 640 ") && printed.err.is_empty(), "{}{}", printed.out, printed.err);
    assert_eq!(printed.last_word().len(), 16);
}

#[test]
fn a_sparse_trace_keeps_the_first_and_last_ticks_and_every_event() {
    let desk = Desk::new();
    let dense = desk.expect(0, "run ball.toml --trace").json();
    let sparse = desk.expect(0, "run ball.toml --trace --every 64").json();
    assert_eq!(sparse.iter().map(|line| line["tick"].as_u64().unwrap()).collect::<Vec<_>>(), [0, 64, 128, 192, 200]);
    let ball = json!({"id": 2, "position": [0.0, 1.0], "angle_deg": 0.0, "velocity": [0.0, 0.0],
        "angular_velocity": 0.0, "asleep": false});
    assert_eq!(sparse[0]["bodies"], json!([ball]));
    assert_eq!(dense[1]["bodies"][0]["velocity"][1], -10.0 / 64.0);

    let landing = dense.iter().find(|line| line["events"] != json!([])).unwrap();
    assert_eq!(sparse[1]["events"], json!([{"tick": landing["tick"], "kind": "contact_begin", "a": 1, "b": 2}]));
    assert_eq!(sparse[4]["hash"], desk.expect(0, "run ball.toml").last_word());
}

#[test]
fn threads_and_vector_levels_change_no_result() {
    let desk = Desk::new();
    let expected = desk.expect(0, "run --ticks 150").out;
    for level in SimdLevel::available() {
        assert_eq!(desk.expect(0, &format!("run --ticks 150 --threads 3 --simd {level}")).out, expected);
    }
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    assert!(desk.expect(2, &format!("run --simd {foreign}")).err.contains(foreign));
}

#[test]
fn bench_ends_on_the_same_hash_as_run() {
    let desk = Desk::new();
    let timings = &desk.expect(0, "bench ball.toml --json --rollback 7").json()[0];
    assert_eq!((&timings["bodies"], &timings["ticks"]), (&json!(2), &json!(200)));
    assert_eq!(timings["hash"], desk.expect(0, "run ball.toml").last_word());
    for key in ["tick_ms", "tick_ms_p99", "save_us", "restore_us", "hash_us", "rollback_frame_ms"] {
        assert!(timings[key].is_number(), "{key}");
    }
    assert!(desk.expect(2, "bench ball.toml --ticks 7 --rollback 7").err.contains("--ticks 8"));
}

#[test]
fn a_bad_scene_is_reported_on_standard_error() {
    let desk = Desk::new();
    desk.write("pixels.toml", "\ngravity = [0, 300]");
    let printed = desk.expect(2, "run pixels.toml");
    assert!(printed.out.is_empty() && printed.err.starts_with("error: pixels.toml:2:"), "{}", printed.err);
    assert!(desk.expect(2, "run absent.toml").err.contains("absent.toml"));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let desk = Desk::new();
    for (line, status) in [("run --trace", 0), ("schema", 0), ("completions bash", 0), ("synctest --ticks 1", 141)] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(status), Vec::new()), "{line}");
    }
}

#[test]
fn every_command_has_an_example_and_is_in_the_manual() {
    let (desk, manual) = (Desk::new(), include_str!("../../../../docs/command-line.md"));
    let help = desk.expect(0, "--help").out;
    let listing = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    for name in listing.map(|line| line.split_whitespace().next().unwrap()).filter(|&name| name != "help") {
        assert!(desk.expect(0, &format!("{name} --help")).out.contains(&format!("\n  samestep {name}")), "{name}");
        assert!(manual.contains(&format!("`{name}")), "{name}");
    }
}
