use std::fs;
use std::io::{self, Cursor, Write};

use samestep_replay::{
    Ending, Error, Game, Limits, Metadata, Options, Player, Recorder, Verdict, inspect, rerecord, verify, verify_file,
};

use crate::toy::{Race, inputs, on_faulty_machine, played, record, small_chunks, start};

fn annotated_replay() -> Vec<u8> {
    let options = Options { metadata: Metadata::from([("level".into(), "oval".into())]), ..small_chunks() };
    let mut race = start();
    let mut recorder = Recorder::new(Vec::new(), &race, options).unwrap();
    for input in inputs(50) {
        race.advance(&input);
        recorder.record(&input, &race).unwrap();
    }
    recorder.set_metadata("winner", "Bo\u{1b}[2J");
    recorder.finish(&race).unwrap()
}

#[test]
fn a_replay_verifies_and_gives_back_the_final_state() {
    for ticks in [0, 1, 8, 20, 45] {
        let verified = verify::<Race>(&record(&inputs(ticks))[..], &Limits::default()).unwrap();
        assert_eq!((&verified.verdict, verified.tick), (&Verdict::Verified, ticks));
        assert_eq!((verified.start_hash, verified.game), (start().hash(), played(&inputs(ticks))));
    }
}

#[test]
fn format_1_keeps_opening_whole() {
    let sample = include_bytes!("../../../../golden/formats/replay-1.replay");
    let summary = inspect(&sample[..], &Limits::default()).unwrap();
    assert_eq!((summary.last_tick, summary.keyframes, summary.ending), (50, 4, Ending::Complete));
    assert_eq!((&*summary.metadata["level"], &*summary.metadata["winner"]), ("oval", "Bo\u{1b}[2J"));
    assert!(!summary.to_string().contains('\u{1b}'));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("today");
    let today = rerecord::<Race>(&sample[..], &path, &Limits::default()).unwrap();
    assert_eq!((today.last_hash, today.metadata), (summary.last_hash, summary.metadata));
    assert_eq!(verify_file::<Race>(path, &Limits::default()).unwrap().game, played(&inputs(50)));
}

#[test]
fn every_cut_keeps_its_whole_chunks_and_never_verifies() {
    let replay = annotated_replay();
    let mut reached = Vec::new();
    for length in 0..replay.len() {
        match verify::<Race>(&replay[..length], &Limits::default()) {
            Ok(result) => {
                assert_eq!(result.verdict, Verdict::Incomplete { tick: result.tick, ending: Ending::CutShort });
                let mut player = Player::<Race, _>::open(Cursor::new(&replay[..length]), &Limits::default()).unwrap();
                player.seek(result.tick).unwrap();
                assert_eq!(player.game().hash(), played(&inputs(result.tick)).hash());
                reached.push(result.tick);
            }
            Err(Error::NotAReplay | Error::NoStart(Ending::CutShort)) => assert!(reached.is_empty()),
            Err(error) => panic!("{length} bytes: {error}"),
        }
    }
    reached.dedup();
    assert_eq!(reached, [0, 8, 16, 20, 28, 36, 40, 48, 50]);
}

#[test]
fn every_flipped_bit_is_reported_as_damage() {
    let replay = record(&inputs(25));
    for bit in 12 * 8..replay.len() * 8 {
        let mut damaged = replay.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let result = verify::<Race>(&damaged[..], &Limits::default()).map(|result| result.verdict);
        assert!(
            matches!(
                result,
                Ok(Verdict::Incomplete { ending: Ending::Damaged, .. }) | Err(Error::NoStart(Ending::Damaged))
            ),
            "bit {bit}: {result:?}"
        );
    }
    let padded = [&replay[..], b"\n"].concat();
    assert_eq!(inspect(&padded[..], &Limits::default()).unwrap().ending, Ending::Damaged);
}

#[test]
fn seeking_reaches_every_tick_in_any_order() {
    let mut input = Cursor::new([b"an archive's own header", &record(&inputs(67))[..]].concat());
    input.set_position(23);
    let mut player = Player::<Race, _>::open(input, &Limits::default()).unwrap();
    for tick in (0..68).map(|index| index * 29 % 68) {
        player.seek(tick).unwrap();
        assert_eq!((player.tick(), player.game().hash()), (tick, played(&inputs(tick)).hash()));
        assert_eq!(player.step().unwrap(), inputs(67).get(tick as usize).copied());
    }
    assert!(matches!(player.seek(68), Err(Error::OutOfReach { last: 67, .. })));
}

#[test]
fn a_player_rejoins_a_desynced_recording_at_a_keyframe() {
    let replay = on_faulty_machine(5, || record(&inputs(30)));
    let mut player = Player::<Race, _>::open(Cursor::new(replay), &Limits::default()).unwrap();
    while player.step().unwrap().is_some() {
        assert_eq!(player.matches_recording(), !(5..20).contains(&player.tick()));
    }
}

#[test]
fn an_existing_file_survives_until_its_replacement_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.replay");
    fs::write(&path, "precious").unwrap();
    assert!(Recorder::create(&path, &start(), Options::default()).is_err());

    let mut crashed = Recorder::replace(&path, &start(), Options::default()).unwrap();
    crashed.record(&[1, 2], &played(&[[1, 2]])).unwrap();
    drop(crashed);
    assert_eq!(fs::read(&path).unwrap(), b"precious");

    Recorder::replace(&path, &start(), Options::default()).unwrap().finish(&start()).unwrap();
    assert!(verify_file::<Race>(&path, &Limits::default()).unwrap().is_verified());
    let part = verify_file::<Race>(folder.path().join("match.replay.1.part"), &Limits::default()).unwrap();
    assert_eq!(part.verdict, Verdict::Incomplete { tick: 1, ending: Ending::CutShort });
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert!(Recorder::replace(&folder, &start(), Options::default()).is_err());
}

#[test]
fn a_killed_process_leaves_all_but_its_last_chunk_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.replay");
    let mut recorder = Recorder::create(&path, &start(), Options::default()).unwrap();
    let mut race = start();
    for input in inputs(150) {
        race.advance(&input);
        recorder.record(&input, &race).unwrap();
    }
    assert_eq!(verify_file::<Race>(&path, &Limits::default()).unwrap().tick, 128);
}

#[test]
fn a_recording_that_lost_a_chunk_cannot_be_finished() {
    #[derive(Debug)]
    struct FailsOnce(u32);
    impl Write for FailsOnce {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += 1;
            if self.0 == 12 { Err(io::ErrorKind::StorageFull.into()) } else { Ok(bytes.len()) }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut recorder = Recorder::new(FailsOnce(0), &start(), small_chunks()).unwrap();
    assert!(inputs(17).iter().any(|input| recorder.record(input, &start()).is_err()));
    assert!(recorder.finish(&start()).is_err());
}

#[test]
fn other_rules_are_reported_as_such_and_can_be_rerecorded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.replay");
    fs::write(&path, annotated_replay()).unwrap();
    let error = verify_file::<Race<2>>(&path, &Limits::default()).unwrap_err();
    assert!(
        matches!(error, Error::OtherRules { recorded, current } if (recorded.revision, current.revision) == (1, 2))
    );

    let too_short = Limits { ticks: 30, ..Limits::default() };
    assert!(rerecord::<Race<2>>(fs::File::open(&path).unwrap(), &path, &too_short).is_err());
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (annotated_replay(), 1));

    rerecord::<Race<2>>(fs::File::open(&path).unwrap(), &path, &Limits::default()).unwrap();
    let verified = verify_file::<Race<2>>(&path, &Limits::default()).unwrap();
    assert!(verified.is_verified());
    assert_eq!(verified.game.runners[&1].steps, 2 * played(&inputs(50)).runners[&1].steps);
    assert_eq!(verified.metadata.len(), 2);
}

#[test]
fn rerecording_neither_completes_a_cut_file_nor_overwrites_with_a_damaged_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.replay");
    let mut replay = record(&inputs(50));
    let summary = rerecord::<Race>(&replay[..replay.len() - 1], &path, &Limits::default()).unwrap();
    assert_eq!((summary.last_tick, summary.ending), (50, Ending::CutShort));

    replay[300] ^= 1;
    assert!(rerecord::<Race>(&replay[..], &path, &Limits::default()).is_err());
    assert_eq!(verify_file::<Race>(&path, &Limits::default()).unwrap().tick, 50);
}
