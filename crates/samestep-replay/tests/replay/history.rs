use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use samestep_replay::{Error, Game, History, Limits, Options, Recorder, Status, verify};

use crate::toy::{Race, Steps, inputs, played, start};

fn news(history: &mut History<Race>) -> Vec<(Status, u64, u64)> {
    history.drain_events().map(|delivery| (delivery.status, delivery.id, delivery.tick)).collect()
}

fn history_of(inputs: &[Steps], depth: u16) -> History<Race> {
    let mut history = History::new(start(), depth);
    inputs.iter().for_each(|&input| history.advance(input));
    history
}

#[test]
fn past_ticks_are_held_up_to_the_depth() {
    let inputs = inputs(30);
    let history = history_of(&inputs, 8);
    for tick in 0..40 {
        let expected = (22..=30).contains(&tick).then(|| played(&inputs[..tick]));
        assert_eq!(history.at(tick as u64), expected.as_ref(), "tick {tick}");
    }
    assert_eq!((history.confirmed(), history.can_predict()), (22, false));
    assert_eq!((history.input(29), history.input(30), history.input(u64::MAX)), (Some(&inputs[29]), None, None));
}

#[test]
fn final_and_future_ticks_cannot_be_revised() {
    let mut history = history_of(&inputs(10), 8);
    history.confirm(6);
    for tick in [5, 11] {
        let error = history.revise(tick, |_, input| input[0] = 9).unwrap_err();
        assert!(matches!(error, Error::OutOfReach { first: 6, last: 10, .. }), "{error}");
        assert!(history.rewind(tick).is_err());
    }
    assert_eq!(history.current(), &played(&inputs(10)));
}

#[test]
fn only_ticks_after_a_wrong_prediction_are_run_again() {
    let mut history = history_of(&[[1, 1]; 8], 8);
    assert_eq!(history.revise(0, |_, input| input[1] = 1).unwrap(), 0);
    assert_eq!(history.revise(0, |tick, input| input[1] = if tick < 5 { 1 } else { 2 }).unwrap(), 3);
}

#[test]
fn an_event_that_a_correction_moves_is_not_delivered_again() {
    let mut history = history_of(&[[2, 0]; 6], 8);
    assert_eq!(news(&mut history), [(Status::Predicted, 0, 5)]);
    history.revise(0, |_, input| input[0] = 3).unwrap();
    assert_eq!(news(&mut history), []);
    history.confirm(6);
    assert_eq!(news(&mut history), [(Status::Confirmed, 0, 4)]);
}

#[test]
fn of_two_equal_events_the_one_that_vanished_is_cancelled() {
    let mut history = history_of(&[[10, 0], [0, 0], [10, 0]], 8);
    assert_eq!(news(&mut history), [(Status::Predicted, 0, 1), (Status::Predicted, 1, 3)]);
    history.revise(0, |tick, input| input[0] = if tick == 0 { 0 } else { input[0] }).unwrap();
    assert_eq!(news(&mut history), [(Status::Cancelled, 0, 1)]);
    history.rewind(1).unwrap();
    assert_eq!(news(&mut history), [(Status::Cancelled, 1, 3)]);
    assert_eq!((history.tick(), history.current(), history.at(2)), (1, &played(&[[0, 0]]), None));
}

#[test]
fn a_recorder_that_falls_behind_the_history_says_so() {
    let mut recorder = Recorder::new(Vec::new(), &start(), Options::default()).unwrap();
    assert!(matches!(recorder.catch_up(&history_of(&inputs(20), 8)), Err(Error::OutOfReach { tick: 1, .. })));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_match_with_late_inputs_ends_as_one_without(ticks in prop::collection::vec(([0..25_u8, 0..25], 0..9_u64), 1..80)) {
        let truth: Vec<Steps> = ticks.iter().map(|&(input, _)| input).collect();
        let mut history = History::new(start(), 9);
        let mut recorder = Recorder::new(Vec::new(), &start(), Options::default()).unwrap();
        let mut deliveries = Vec::new();
        let mut guess = 0;
        for (frame, &(input, lag)) in ticks.iter().enumerate() {
            prop_assert!(history.can_predict());
            history.advance([input[0], guess]);
            let lag = if frame + 1 == ticks.len() { 0 } else { lag };
            while history.confirmed() + lag < history.tick() {
                let tick = history.confirmed();
                guess = truth[tick as usize][1];
                history.revise(tick, |_, input| input[1] = guess).unwrap();
                history.confirm(tick + 1);
            }
            recorder.catch_up(&history).unwrap();
            deliveries.extend(history.drain_events());
        }
        prop_assert_eq!(history.current(), &played(&truth));
        let replay = recorder.finish(history.current()).unwrap();
        let verified = verify::<Race>(&replay[..], &Limits::default()).unwrap();
        prop_assert!(verified.is_verified() && verified.hash == history.current().hash());

        let mut race = start();
        let mut real = Vec::new();
        for input in &truth {
            race.advance(input);
            real.extend(race.events().map(|lap| (race.tick, lap)));
        }
        let confirmed = deliveries.iter().filter(|delivery| delivery.status == Status::Confirmed);
        prop_assert_eq!(confirmed.map(|delivery| (delivery.tick, delivery.event)).collect::<Vec<_>>(), real);

        let mut lives = BTreeMap::<_, Vec<Status>>::new();
        for delivery in &deliveries {
            lives.entry((delivery.id, delivery.event)).or_default().push(delivery.status);
        }
        for life in lives.values() {
            prop_assert!(matches!(life[..], [Status::Predicted, Status::Confirmed | Status::Cancelled]), "{life:?}");
        }
    }
}
