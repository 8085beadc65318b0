//! A small game with no physics in it.

use std::cell::Cell;
use std::collections::BTreeMap;

use samestep_replay::{Game, Options, Recorder, hash_of};
use serde::{Deserialize, Serialize};

thread_local! {
    /// The tick at which this "machine" gives runner 1 a step too many.
    static FAULT: Cell<Option<u64>> = const { Cell::new(None) };
}

pub fn on_faulty_machine<T>(tick: u64, run: impl FnOnce() -> T) -> T {
    FAULT.set(Some(tick));
    let result = run();
    FAULT.set(None);
    result
}

/// Two runners on laps of 10 steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Race<const REVISION: u32 = 1> {
    pub tick: u64,
    pub runners: BTreeMap<u8, Runner>,
    #[serde(skip)]
    laps: Vec<Lap>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Runner {
    pub steps: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lap {
    pub runner: u8,
}

pub type Steps = [u8; 2];

impl<const REVISION: u32> Game for Race<REVISION> {
    type Input = Steps;
    type Event = Lap;
    const NAME: &'static str = "race";
    const RULES_REVISION: u32 = REVISION;

    fn advance(&mut self, input: &Steps) {
        self.tick += 1;
        self.laps.clear();
        for (runner, &steps) in (0..).zip(input) {
            let extra = runner == 1 && FAULT.get() == Some(self.tick);
            let total = &mut self.runners.entry(runner).or_default().steps;
            let laps = *total / 10;
            *total += u64::from(steps) * u64::from(REVISION) + u64::from(extra);
            self.laps.extend((laps..*total / 10).map(|_| Lap { runner }));
        }
    }

    fn hash(&self) -> u64 {
        hash_of(self)
    }

    fn events(&self) -> impl Iterator<Item = Lap> {
        self.laps.iter().copied()
    }

    fn check_input(&self, input: &Steps) -> Result<(), String> {
        if input.iter().all(|&steps| steps <= 100) { Ok(()) } else { Err("nobody runs that fast".into()) }
    }

    fn bodies(&self) -> u64 {
        self.runners.len() as u64
    }
}

pub fn start() -> Race {
    Race::default()
}

pub fn inputs(ticks: u64) -> Vec<Steps> {
    (0..ticks).map(|tick| [(tick % 3) as u8, (tick * tick % 7) as u8]).collect()
}

pub fn played(inputs: &[Steps]) -> Race {
    let mut race = start();
    inputs.iter().for_each(|input| race.advance(input));
    race
}

pub fn small_chunks() -> Options {
    Options { keyframe_interval: 20, chunk_ticks: 8, ..Options::default() }
}

/// Records `inputs`, with `tamper` let loose on the state before each tick is recorded.
pub fn record_with(inputs: &[Steps], mut tamper: impl FnMut(&mut Race)) -> Vec<u8> {
    let mut race = start();
    let mut recorder = Recorder::new(Vec::new(), &race, small_chunks()).unwrap();
    for input in inputs {
        race.advance(input);
        tamper(&mut race);
        recorder.record(input, &race).unwrap();
    }
    recorder.finish(&race).unwrap()
}

pub fn record(inputs: &[Steps]) -> Vec<u8> {
    record_with(inputs, |_| {})
}
