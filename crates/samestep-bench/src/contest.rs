//! Building the contestants, and running them in turn.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use samestep::SimdLevel;
use samestep_bench::engines::Setup;
use samestep_bench::measure::{Clock, Figures, Job, Task, median};

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Options for timing")]
pub struct Options {
    /// How many times each engine runs a scene; a figure is the median
    #[arg(long, global = true, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    pub rounds: u32,
    /// Start no further round of a scene once it has taken this long
    #[arg(long, global = true, default_value_t = 2, value_name = "SECONDS")]
    budget: u64,
    /// samestep's vector level, such as avx2 or scalar [default: the processor's best]
    #[arg(long, global = true, value_name = "LEVEL")]
    simd: Option<SimdLevel>,
    /// Threads for each engine; 0 for all
    #[arg(long, global = true, default_value_t = 1)]
    threads: u8,
    /// Leave out Box2D and Rapier
    #[arg(long, global = true)]
    no_peers: bool,
    /// What counts as time
    #[arg(long, global = true, value_enum, default_value_t = Clock::Wall)]
    pub clock: Clock,
}

impl Options {
    pub fn on_all_threads(self) -> Self {
        Self { threads: 0, clock: Clock::Wall, ..self }
    }
}

enum Program {
    Ours(SimdLevel),
    Wasm(PathBuf),
    Peer(PathBuf),
}

struct Contestant {
    name: String,
    program: Program,
}

pub struct Contest {
    pub options: Options,
    /// How samestep runs, unless a contestant has a level of its own.
    pub setup: Setup,
    /// The first is samestep.
    contestants: Vec<Contestant>,
}

/// The median figures of each contestant, in the contest's order.
pub struct Outcome {
    pub figures: Vec<Figures>,
    pub rounds: usize,
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(output.status.success(), "{command:?} failed: {}", output.status);
    Ok(output.stdout)
}

/// Runs a cargo command that builds a program, and returns the program's path.
fn build(cargo: &mut Command, program: &str) -> Result<PathBuf> {
    cargo.args(["--release", "--message-format=json-render-diagnostics", "--bin", program]);
    let messages = output(cargo.current_dir(FOLDER))?;
    let messages = serde_json::Deserializer::from_slice(&messages).into_iter::<serde_json::Value>();
    let paths = messages.flatten().filter_map(|message| message["executable"].as_str().map(PathBuf::from));
    paths.last().with_context(|| format!("cargo built no {program}"))
}

/// Rapier chooses its vector instructions when it is compiled. Box2D's wrapper alone would build it at -O2 with its
/// assertions on.
fn build_peers(threads: usize) -> Result<PathBuf> {
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--manifest-path=peers/Cargo.toml"]).args((threads > 1).then_some("--features=threads"));
    build(cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=native").env("CFLAGS", "-O3 -DNDEBUG"), "bench-peers")
}

/// A standard library that `xtask` built from source does not allow link-time optimisation.
fn build_wasm() -> Result<PathBuf> {
    let mut cargo = Command::new("cargo");
    cargo.args(["xtask", "on", "wasm32-simd", "build", "--package=samestep-bench"]);
    build(cargo.env("CARGO_PROFILE_RELEASE_LTO", "false"), "bench-wasm")
}

impl Contestant {
    fn ours(level: SimdLevel) -> Self {
        Self { name: format!("samestep {level}"), program: Program::Ours(level) }
    }
}

impl Contest {
    /// samestep by itself.
    pub fn alone(options: Options) -> Result<Self> {
        let threads = match options.threads {
            0 => std::thread::available_parallelism()?.get(),
            given => given.into(),
        };
        ensure!(options.clock == Clock::Wall || threads == 1, "--clock cpu does not go with --threads");
        let level = options.simd.unwrap_or_else(SimdLevel::best);
        ensure!(SimdLevel::available().any(|it| it == level), "this processor has no {level}");
        let setup = Setup { threads, simd: Some(level.to_string()) };
        Ok(Self { options, setup, contestants: vec![Contestant::ours(level)] })
    }

    /// samestep, Box2D and Rapier.
    pub fn with_peers(options: Options) -> Result<Self> {
        let mut contest = Self::alone(options)?;
        if !options.no_peers {
            let path = build_peers(contest.setup.threads)?;
            let peer = |name: &str| Contestant { name: name.into(), program: Program::Peer(path.clone()) };
            contest.contestants.extend(["Box2D", "Rapier"].map(peer));
        }
        Ok(contest)
    }

    /// samestep at each level that the processor has.
    pub fn of_levels(options: Options) -> Result<Self> {
        Ok(Self { contestants: SimdLevel::available().map(Contestant::ours).collect(), ..Self::alone(options)? })
    }

    /// Adds samestep as WebAssembly, if it is `wanted`.
    pub fn with_wasm(mut self, wanted: bool) -> Result<Self> {
        if wanted {
            let is_plain = self.options.clock == Clock::Wall && self.setup.threads == 1;
            ensure!(is_plain, "--wasm takes real time, on one thread");
            self.contestants.push(Contestant { name: "samestep wasm".into(), program: Program::Wasm(build_wasm()?) });
        }
        Ok(self)
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.contestants.iter().map(|contestant| contestant.name.clone())
    }

    fn run_one(&self, contestant: &Contestant, task: Task) -> Result<Figures> {
        let mut job = Job { task, setup: self.setup.clone(), clock: self.options.clock };
        let mut command;
        match &contestant.program {
            Program::Ours(level) => {
                job.setup.simd = Some(level.to_string());
                command = Command::new(std::env::current_exe()?);
                command.arg("serve");
            }
            Program::Peer(path) => {
                command = Command::new(path);
                command.arg(contestant.name.to_lowercase()).env("RAYON_NUM_THREADS", self.setup.threads.to_string());
            }
            Program::Wasm(module) => {
                job.setup.simd = None;
                // As in a game that has run for a while, all code is optimised. Compiling it all first takes seconds,
                // which a feature saves by warming up.
                command = Command::new("node");
                command.args(matches!(task, Task::Play { .. }).then_some("--no-wasm-lazy-compilation"));
                command.arg("--no-liftoff").arg(Path::new(FOLDER).join("time-wasm.mjs")).arg(module);
            }
        }
        Ok(serde_json::from_slice(&output(command.arg(serde_json::to_string(&job)?))?)?)
    }

    /// Runs every contestant once, for a task that repeats itself and gives a median.
    pub fn once(&self, title: &str, task: Task) -> Result<Outcome> {
        self.in_rounds(1, title, task)
    }

    /// Runs every contestant in turn, round after round, so that a busy moment is not all on one of them.
    pub fn run(&self, title: &str, task: Task) -> Result<Outcome> {
        self.in_rounds(self.options.rounds, title, task)
    }

    fn in_rounds(&self, most: u32, title: &str, task: Task) -> Result<Outcome> {
        eprintln!("Timing {title}");
        let (start, mut rounds) = (Instant::now(), Vec::new());
        for _ in 0..most {
            let round = self.contestants.iter().map(|contestant| self.run_one(contestant, task));
            rounds.push(round.collect::<Result<Vec<_>>>()?);
            if start.elapsed().as_secs() >= self.options.budget {
                break;
            }
        }
        let medians = |(place, first): (usize, &Figures)| {
            first.keys().map(|&key| (key, median(rounds.iter().map(|round| round[place][&key]).collect()))).collect()
        };
        Ok(Outcome { figures: rounds[0].iter().enumerate().map(medians).collect(), rounds: rounds.len() })
    }
}
