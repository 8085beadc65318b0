use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use samestep_replay::{Cause, Error, Game, History, Limits, ReplayDiff, Restored, diff, diff_replays, sync_test};
use serde::{Deserialize, Serialize};

use crate::toy::{Race, inputs, on_faulty_machine, played, record, start};

fn compare(a: &[u8], b: &[u8]) -> Option<ReplayDiff> {
    diff_replays::<Race>(a, b, &Limits::default()).unwrap()
}

#[test]
fn a_diff_reaches_into_every_kind_of_serde_value() {
    #[derive(Serialize)]
    enum Mode {
        Idle,
        Hunting { target: u128 },
    }
    #[derive(Serialize)]
    struct State {
        tiles: BTreeMap<(i8, i8), char>,
        modes: Vec<Mode>,
        heat: [f32; 2],
        nested: Option<Option<u8>>,
    }
    let a = State {
        tiles: BTreeMap::from([((0, 1), 'a'), ((2, 2), 'b')]),
        modes: vec![Mode::Hunting { target: u128::MAX }, Mode::Idle],
        heat: [f32::NAN, 0.0],
        nested: None,
    };
    let b = State {
        tiles: BTreeMap::from([((-1, 0), 'c'), ((2, 2), 'b')]),
        modes: vec![Mode::Hunting { target: 1 }, Mode::Hunting { target: 2 }, Mode::Idle],
        heat: [f32::NAN, -0.0],
        nested: Some(None),
    };
    assert!(diff(&a, &a).unwrap().is_empty());
    let expected = [
        "tiles[[0, 1]]: 'a' vs (absent)",
        "tiles[[-1, 0]]: (absent) vs 'c'",
        "modes[0].target: 340282366920938463463374607431768211455 vs 1",
        "modes[1]: Idle vs Hunting{target: 2}",
        "modes[2]: (absent) vs Idle",
        "heat[1]: 0 vs -0",
        "nested: None vs Some(None)",
    ];
    assert_eq!(diff(&a, &b).unwrap().to_string(), expected.join("\n"));
}

#[test]
fn a_huge_diff_is_counted_but_not_all_kept() {
    let differences = diff(&vec![0; 5000], &vec![1; 5000]).unwrap();
    assert_eq!((differences.listed.len(), differences.total), (1000, 5000));
    assert_eq!(format!("{differences:.1}"), "[0]: 0 vs 1\nand 4999 more");
}

#[test]
fn equal_replays_have_no_diff_and_a_shorter_one_does() {
    assert_eq!(compare(&record(&inputs(30)), &record(&inputs(30))), None);
    let found = compare(&record(&inputs(30)), &record(&inputs(31))).unwrap();
    assert_eq!((found.cause, found.first_tick, found.agreed), (Cause::Length, None, Some([0, 30])));
}

#[test]
fn different_inputs_are_named_as_the_cause() {
    let mut other = vec![[1, 1]; 30];
    other[12][0] = 4;
    let expected = "the hashes first differ at tick 13, and the inputs differed first\n\
                    inputs at tick 12:\n[0]: 1 vs 4\nstates at tick 13:\nrunners[0].steps: 13 vs 16";
    assert_eq!(compare(&record(&[[1, 1]; 30]), &record(&other)).unwrap().to_string(), expected);
}

#[test]
fn a_fault_of_another_machine_is_shown_at_the_next_keyframe() {
    let faulty = on_faulty_machine(27, || record(&[[1, 1]; 33]));
    let found = compare(&record(&[[1, 1]; 33]), &faulty).unwrap();
    assert_eq!((found.cause, found.first_tick, found.reproduced), (Cause::Simulation, Some(27), [true, false]));
    assert!(found.to_string().ends_with("states at tick 33:\nrunners[1].steps: 33 vs 34"), "{found}");
}

#[test]
fn two_peers_dumps_show_the_very_tick() {
    let dump = |ticks| {
        let mut history = History::new(start(), 16);
        (0..ticks).for_each(|_| history.advance([1, 1]));
        history.confirm(ticks - 2);
        history.dump().unwrap()
    };
    let found = compare(&on_faulty_machine(27, || dump(34)), &dump(31)).unwrap();
    assert_eq!((found.cause, found.agreed), (Cause::Simulation, Some([18, 26])));
    assert!(found.to_string().ends_with("states at tick 27:\nrunners[1].steps: 28 vs 27"), "{found}");
    assert_eq!(compare(&on_faulty_machine(3, || dump(34)), &dump(31)).unwrap().cause, Cause::Start);
    assert!(matches!(diff_replays::<Race>(&dump(20)[..], &dump(90)[..], &Limits::default()), Err(Error::NoCommonTick)));
}

/// An input of 1 uses state that a clone shares, 2 state that serde skips, and 3 shared state in an event only.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Leaky {
    score: u64,
    #[serde(skip)]
    shared: Rc<Cell<u64>>,
    #[serde(skip)]
    unsaved: u64,
    #[serde(skip)]
    sound: u64,
}

impl Game for Leaky {
    type Input = u8;
    type Event = u64;
    const NAME: &'static str = "leaky";
    const RULES_REVISION: u32 = 1;

    fn advance(&mut self, input: &u8) {
        self.shared.update(|count| count + 1);
        self.unsaved += 1;
        self.score += [0, self.shared.get(), self.unsaved, 0][usize::from(*input)];
        self.sound = if *input == 3 { self.shared.get() } else { 0 };
    }

    fn hash(&self) -> u64 {
        self.score
    }

    fn events(&self) -> impl Iterator<Item = u64> {
        [self.sound].into_iter()
    }
}

#[test]
fn the_sync_test_finds_each_kind_of_hidden_state() {
    assert_eq!(sync_test(played(&inputs(5)), inputs(50), 7).unwrap(), Ok(50));
    let run = |leak| sync_test(Leaky::default(), (0..11).map(|tick| leak * u8::from(tick == 9)), 4).unwrap();
    assert_eq!(run(0), Ok(11));
    for (leak, restored, text) in [
        (1, Restored::InMemory, "score: "),
        (2, Restored::FromBytes, "score: 10 vs 3"),
        (3, Restored::InMemory, "the events differ"),
    ] {
        let desync = run(leak).unwrap_err();
        assert_eq!((desync.tick, desync.restored), (10, restored));
        assert!(desync.to_string().contains(text), "{desync}");
    }
}
