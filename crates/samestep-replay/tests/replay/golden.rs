use std::fs;

use samestep_replay::golden::{self, Mismatch};

use crate::toy::{Race, inputs, on_faulty_machine, start};

#[test]
fn a_golden_file_follows_the_test_and_the_revision_but_not_a_silent_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("golden/race.replay");
    assert!(matches!(golden::check(&path, start(), inputs(100)), Err(Mismatch::Missing)));
    assert!(golden::update(&path, start(), inputs(100)).unwrap());
    assert!(!golden::update(&path, start(), inputs(100)).unwrap());
    golden::assert(&path, start(), inputs(100));

    let pinned = fs::read(&path).unwrap();
    on_faulty_machine(40, || {
        let text = golden::check(&path, start(), inputs(100)).unwrap_err().to_string();
        assert!(text.contains("first differ at tick 40") && text.contains("tick 64:\nrunners[1].steps"), "{text}");
        // Changing the inputs at the same time does not hide it.
        for inputs in [inputs(100), vec![[5, 5]; 10]] {
            assert!(matches!(golden::update(&path, start(), inputs), Err(Mismatch::Changed(_))));
        }
    });
    assert_eq!(fs::read(&path).unwrap(), pinned);

    assert!(matches!(golden::check(&path, start(), inputs(99)), Err(Mismatch::OtherRun(_))));
    assert!(golden::update(&path, start(), inputs(99)).unwrap());
    assert!(matches!(golden::check(&path, Race::<2>::default(), inputs(99)), Err(Mismatch::OldRules(_))));
    assert!(golden::update(&path, Race::<2>::default(), inputs(99)).unwrap());
}

#[test]
fn updating_leaves_a_file_that_is_no_replay_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "my only copy of the level").unwrap();
    assert!(matches!(golden::update(&file, start(), inputs(1)), Err(Mismatch::Unusable(_))));
    assert_eq!(fs::read(&file).unwrap(), b"my only copy of the level");
}
