//! Files whose checksums are right and whose contents are not.

use samestep_replay::{Error, Limits, REPLAY_MAGIC, Verdict, inspect, verify};
use twox_hash::XxHash3_64;

use crate::toy::{Race, inputs, record, record_with};

type Chunks = Vec<(u8, Vec<u8>)>;

/// Takes a file apart and frames it again, following only `docs/file-formats.md`.
fn forge(replay: &[u8], edit: impl FnOnce(&mut Chunks)) -> Vec<u8> {
    let (preamble, mut rest) = replay.split_at(12);
    let mut chunks = Chunks::new();
    while !rest.is_empty() {
        let length = u32::from_le_bytes(rest[1..5].try_into().unwrap()) as usize;
        chunks.push((rest[0], rest[9..9 + length].to_vec()));
        rest = &rest[length + 17..];
    }
    edit(&mut chunks);
    let (mut forged, mut seed) = (preamble.to_vec(), 0);
    for (kind, payload) in chunks {
        let head = [&[kind][..], &(payload.len() as u32).to_le_bytes()].concat();
        forged.extend(head.iter().chain(&XxHash3_64::oneshot_with_seed(seed, &head).to_le_bytes()[..4]));
        seed = XxHash3_64::oneshot_with_seed(seed, &payload);
        forged.extend(payload.iter().chain(&seed.to_le_bytes()));
    }
    forged
}

fn verdict(replay: &[u8]) -> Result<Verdict, Error> {
    verify::<Race>(replay, &Limits::default()).map(|result| result.verdict)
}

#[test]
fn the_documented_framing_is_the_real_one() {
    let replay = record(&inputs(25));
    let forged = forge(&replay, |chunks| assert!(chunks.iter().map(|chunk| &chunk.0).eq(b"HKTTTKTKE")));
    assert_eq!(forged, replay);
}

#[test]
fn a_raised_score_is_caught_at_its_tick() {
    let cheated = record_with(&inputs(50), |race| {
        race.runners.get_mut(&0).unwrap().steps += u64::from(race.tick == 33);
    });
    assert!(matches!(verdict(&cheated), Ok(Verdict::Diverged { tick: 33, .. })));
}

#[test]
fn a_false_keyframe_is_caught() {
    let forged = forge(&record(&inputs(25)), |chunks| *chunks[5].1.last_mut().unwrap() ^= 1);
    assert_eq!(verdict(&forged).unwrap(), Verdict::FalseKeyframe { tick: 20 });
    let forged = forge(&record(&inputs(25)), |chunks| chunks[1].1[8] = 5);
    assert!(matches!(verdict(&forged), Ok(Verdict::Diverged { tick: 0, .. })));
}

#[test]
fn an_illegal_input_is_never_run() {
    let result = verify::<Race>(&record(&[[1, 1], [1, 101]])[..], &Limits::default()).unwrap();
    assert_eq!(result.verdict, Verdict::IllegalInput { tick: 1, reason: "nobody runs that fast".into() });
    assert_eq!((result.tick, result.game.tick), (1, 1));
}

#[test]
fn no_chunk_can_be_repeated_swapped_or_emptied() {
    let replay = record(&inputs(25));
    for index in 0..8 {
        for forged in [
            forge(&replay, |chunks| chunks.insert(index, chunks[index].clone())),
            forge(&replay, |chunks| chunks.swap(index, index + 1)),
            forge(&replay, |chunks| chunks[index].1.clear()),
            forge(&replay, |chunks| chunks[index].1.push(0)),
        ] {
            assert!(!matches!(verdict(&forged), Ok(Verdict::Verified)), "chunk {index}");
        }
    }
}

#[test]
fn foreign_files_are_named_as_such() {
    assert!(matches!(verdict(b"gravity = [0, -10]"), Err(Error::NotAReplay)));
    assert!(matches!(verdict(&[&REPLAY_MAGIC[..], &[9, 0, 0, 0]].concat()), Err(Error::OtherFormat(9))));
    let other = forge(&record(&[]), |chunks| chunks[0].1[1] = b'm');
    assert!(matches!(verdict(&other), Err(Error::OtherGame { found, .. }) if found == "mace"));
    assert_eq!(inspect(&other[..], &Limits::default()).unwrap().rules.game, "mace");
}

#[test]
fn each_limit_admits_its_value_and_refuses_one_more() {
    let replay = record(&inputs(25));
    let mut longest = [0; 2];
    forge(&replay, |chunks| longest = [chunks[2].1.len() as u64, chunks[0].1.len() as u64]);
    type Field = fn(&mut Limits) -> &mut u64;
    let cases: [(&str, u64, Field); 7] = [
        ("file bytes", replay.len() as u64, |limits| &mut limits.file_bytes),
        ("chunk bytes", longest[0], |limits| &mut limits.chunk_bytes),
        ("metadata bytes", longest[1], |limits| &mut limits.metadata_bytes),
        ("input bytes", 2, |limits| &mut limits.input_bytes),
        ("bodies", 2, |limits| &mut limits.bodies),
        ("ticks", 25, |limits| &mut limits.ticks),
        ("work", 2 * (25 + 2), |limits| &mut limits.work),
    ];
    for (expected, needed, field) in cases {
        let mut limits = Limits::default();
        *field(&mut limits) = needed;
        assert!(verify::<Race>(&replay[..], &limits).unwrap().is_verified(), "{expected}");
        *field(&mut limits) -= 1;
        let error = verify::<Race>(&replay[..], &limits).unwrap_err();
        assert!(matches!(error, Error::Limit { name, .. } if name == expected), "{error}");
    }
}

#[test]
fn memory_follows_neither_the_length_of_a_replay_nor_the_lengths_it_claims() {
    let peak = |replay: &[u8]| allocation_counter::measure(|| drop(verdict(replay))).bytes_max;
    let short = peak(&record(&inputs(100)));
    // The state's numbers grow a few digits longer.
    assert!(peak(&record(&inputs(20_000))) < short + 16);
    let boastful = forge(&record(&inputs(8)), |chunks| chunks[2].1.resize(10 << 20, 0));
    assert!(peak(&boastful[..200]) < 2 * short);
}
