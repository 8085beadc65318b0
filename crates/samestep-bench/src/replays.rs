//! What verifying a replay costs beside only playing it.

use std::io::{Write, stdin};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use samestep::World;
use samestep_bench::measure::{Clock, Peak, median};
use samestep_bench::scene::Scene;
use samestep_replay::scene::{Format, Scene as SceneFile, SceneGame};
use samestep_replay::{Game, Limits, Options, Recorder, verify};

/// The second replay of a scene is this many times as long as the first, whose inputs it repeats.
pub const LONGER: u64 = 10;

/// Times are in seconds, at the processor's best level on one thread.
pub struct Costs {
    pub playing: f64,
    pub verifying: f64,
    /// Bytes, for the replay and for the longer one.
    pub peaks: [Option<f64>; 2],
}

fn record(scene: &SceneFile, ticks: u64) -> Result<Vec<u8>> {
    let mut game = scene.game();
    let mut recorder = Recorder::new(Vec::new(), &game, Options::default())?;
    for tick in 0..ticks {
        let input = scene.commands(tick % scene.ticks).to_vec();
        game.advance(&input);
        recorder.record(&input, &game)?;
    }
    Ok(recorder.finish(&game)?)
}

fn check(replay: impl std::io::Read) -> Result<u64> {
    let result = verify::<SceneGame>(replay, &Limits::default())?;
    ensure!(result.is_verified(), "the replay does not verify: {result}");
    Ok(result.hash)
}

/// Verifies the replay on standard input, and prints how far that raised the peak of memory.
pub fn serve() -> Result<()> {
    let peak = Peak::start();
    check(stdin())?;
    Ok(serde_json::to_writer(std::io::stdout(), &peak.and_then(Peak::rise))?)
}

fn peak_in_a_new_process(replay: &[u8]) -> Result<Option<f64>> {
    let mut command = Command::new(std::env::current_exe()?);
    let mut child = command.arg("serve-replay").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().context("the child has no input")?.write_all(replay)?;
    serde_json::from_slice(&child.wait_with_output()?.stdout).context("the child failed")
}

/// Both sides load the same start state from bytes.
pub fn measure(scene: &Scene, clock: Clock, rounds: u32) -> Result<Costs> {
    let scene = SceneFile::parse(serde_json::to_vec(scene)?, Format::Json)?;
    let (start, replay) = (scene.start().to_bytes(), record(&scene, scene.ticks)?);
    let play = || -> Result<u64> {
        let mut world = World::from_bytes(&start)?;
        (0..scene.ticks).for_each(|_| scene.advance(&mut world));
        Ok(world.hash())
    };
    let (mut playing, mut verifying) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        let (played, verified) = (clock.time_with(play), clock.time_with(|| check(&replay[..])));
        ensure!(played.1? == verified.1?, "playing and verifying end in different states");
        playing.push(played.0);
        verifying.push(verified.0);
    }
    let peaks = [peak_in_a_new_process(&replay)?, peak_in_a_new_process(&record(&scene, LONGER * scene.ticks)?)?];
    Ok(Costs { playing: median(playing), verifying: median(verifying), peaks })
}
