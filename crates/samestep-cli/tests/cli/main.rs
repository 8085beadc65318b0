//! The `samestep` binary, run as a user runs it.

mod replays;
mod running;
mod watching;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A ball that lands on a floor at about tick 20, and is kicked at tick 100.
const SCENE: &str = r#"
ticks = 200
bodies = [
  { id = 1, kind = "static", colliders = [{ shape = "box", size = [40, 1], offset = [0, -0.5] }] },
  { id = 2, position = [0, 1], colliders = [{ shape = "circle", radius = 0.5 }] },
]
inputs = [{ tick = 100, op = "impulse", body = 2, value = [3, 0] }]
"#;

/// A scratch folder that holds [`SCENE`] as `ball.toml`.
struct Desk(TempDir);

struct Printed {
    out: String,
    err: String,
}

impl Printed {
    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn last_word(&self) -> &str {
        self.out.split_whitespace().next_back().unwrap()
    }
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("ball.toml", SCENE);
        desk
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_samestep"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Runs `samestep` with the words of `line`, and requires an exit status.
    #[track_caller]
    fn expect(&self, status: i32, line: &str) -> Printed {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "samestep {line}\n{out}{err}");
        Printed { out, err }
    }
}
