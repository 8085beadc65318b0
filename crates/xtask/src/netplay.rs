//! `cargo xtask netplay`: two processes of the example fighter play each other over UDP on 127.0.0.1.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// Before any punch has landed, the game's first crate is still falling.
const FAULT_TICK: u32 = 37;
const FAULT_FIELD: &str = "physics.world.bodies[7].velocity[0]";

/// Play the example fighter between two processes over a bad line, then check that a desync is found and named.
#[derive(clap::Args)]
pub struct Options {
    /// The length of the match; there are 64 ticks in a second.
    #[arg(long, default_value_t = 640, value_parser = clap::value_parser!(u32).range(128..))]
    ticks: u32,
    /// The delay of each packet, in milliseconds.
    #[arg(long, default_value_t = 50)]
    delay: u16,
    /// The percentage of packets that are lost.
    #[arg(long, default_value_t = 10)]
    loss: u8,
    /// A fighter that is already built.
    #[arg(long, value_name = "PROGRAM")]
    fighter: Option<std::path::PathBuf>,
}

/// A running fighter, which is stopped if it is dropped.
struct Peer {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

impl Peer {
    fn line_after(&mut self, prefix: &str) -> Result<String> {
        let mut line = String::new();
        self.output.read_line(&mut line)?;
        Ok(line.trim().strip_prefix(prefix).with_context(|| format!("a fighter did not print {prefix:?}"))?.into())
    }
}

struct Outcome {
    succeeded: bool,
    rerun: String,
    end: String,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let fighter: &Vec<std::ffi::OsString> = &match &options.fighter {
        Some(program) => vec![program.into()],
        None => {
            let package = ["--package", "samestep-fighter", "--no-default-features"];
            cmd!(shell, "cargo build {package...}").run()?;
            [&["cargo", "run", "--quiet"][..], &package, &["--"]].concat().into_iter().map(Into::into).collect()
        }
    };
    let (program, start) = (&fighter[0], &fighter[1..]);
    let fighter = || cmd!(shell, "{program} {start...}").quiet();
    let folder = shell.create_temp_dir()?;
    let replays = |name: &str| [0, 1].map(|player| folder.path().join(format!("{name}-{player}.replay")));

    println!(
        "A match of {} ticks, with {} ms of delay each way and {}% loss",
        options.ticks, options.delay, options.loss
    );
    let outcomes = play(|| fighter().into(), options, &replays("match"), None)?;
    for (player, (outcome, replay)) in outcomes.iter().zip(replays("match")).enumerate() {
        let verdict = fighter().arg("verify").arg(replay).read()?;
        println!("player {player}: ran {}; ended at {}; replay {verdict}", outcome.rerun, outcome.end);
        ensure!(outcome.succeeded, "player {player} failed");
        ensure!(outcome.end == outcomes[0].end, "the players ended differently");
        ensure!(verdict == format!("verified {}", outcome.end), "the replay ends elsewhere");
    }
    ensure!(outcomes.iter().any(|outcome| outcome.rerun != "0 ticks again"), "nobody rolled back: raise --delay");

    println!("A match in which player 1 nudges a crate at tick {FAULT_TICK}");
    let outcomes = play(|| fighter().into(), options, &replays("fault"), Some(FAULT_TICK))?;
    ensure!(outcomes.iter().all(|outcome| !outcome.succeeded), "a player missed the desync");
    let dumps = replays("fault").map(|replay| replay.with_extension("desync.replay"));
    let report = fighter().arg("diff").args(dumps).ignore_status().read()?;
    println!("{report}");
    ensure!(report.contains(&format!("states at tick {FAULT_TICK}:")), "the diff does not name tick {FAULT_TICK}");
    ensure!(report.contains(FAULT_FIELD), "the diff does not name {FAULT_FIELD}");
    Ok(())
}

/// Each process gets a free port from the system, and is then told the other's.
fn play(
    fighter: impl Fn() -> Command,
    options: &Options,
    replays: &[impl AsRef<Path>; 2],
    fault: Option<u32>,
) -> Result<[Outcome; 2]> {
    let launch = |player: usize| -> Result<Peer> {
        let mut command = fighter();
        command.args(["play", "--headless", "--bind=127.0.0.1:0", "--record"]).arg(replays[player].as_ref());
        command.args([format!("--player={player}"), format!("--ticks={}", options.ticks)]);
        command.args([format!("--delay={}", options.delay), format!("--loss={}", options.loss)]);
        command.args(fault.filter(|_| player == 1).map(|tick| format!("--fault={tick}")));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().context("no output")?);
        Ok(Peer { process, output })
    };
    let mut peers = [launch(0)?, launch(1)?];
    let addresses = [peers[1].line_after("listening on ")?, peers[0].line_after("listening on ")?];
    for (peer, address) in peers.iter_mut().zip(addresses) {
        writeln!(peer.process.stdin.take().context("no input")?, "{address}")?;
    }

    // A minute to connect, and a quarter of the normal speed.
    let deadline = Instant::now() + Duration::from_secs(60 + u64::from(options.ticks) / 16);
    let [first, second] = peers.map(|mut peer| {
        while peer.process.try_wait()?.is_none() {
            ensure!(Instant::now() < deadline, "the match took too long");
            std::thread::sleep(Duration::from_millis(50));
        }
        let succeeded = peer.process.wait()?.success();
        Ok(Outcome { succeeded, rerun: peer.line_after("ran ")?, end: peer.line_after("ended at ")? })
    });
    Ok([first?, second?])
}
