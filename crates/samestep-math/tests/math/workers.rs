//! Splitting work between threads.

use samestep_math::lanes::Workers;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Adds each item's place to it, in parts.
fn number(workers: Workers, items: &mut [usize]) {
    workers.share(items.len(), 16, items, |part, items| {
        items.iter_mut().zip(part.range).for_each(|(item, place)| *item += place);
        0
    });
}

#[test]
fn callers_that_share_a_pool_do_each_nested_part_once() {
    const ROUNDS: usize = 200;
    std::thread::scope(|scope| {
        for threads in [2, 3, 8, 100] {
            scope.spawn(move || {
                let (mut first, mut second) = (vec![0; 1000], vec![0; 333]);
                for _ in 0..ROUNDS {
                    Workers::run(threads, |workers| {
                        workers.both(&mut || number(workers, &mut first), &mut || number(workers, &mut second));
                    });
                }
                for items in [first, second] {
                    assert!(items.iter().enumerate().all(|(place, &item)| item == ROUNDS * place), "{threads} threads");
                }
            });
        }
    });
}

#[cfg(feature = "parallel")]
#[test]
fn a_panic_in_either_job_reaches_the_caller_once_the_other_is_done() {
    use std::sync::atomic::AtomicBool;
    for failing in [0, 1, 0] {
        let finished = AtomicBool::new(false);
        let job = |index: usize| {
            assert_ne!(index, failing, "this job is meant to fail");
            std::thread::yield_now();
            finished.store(true, Relaxed);
        };
        let outcome =
            std::panic::catch_unwind(|| Workers::run(2, |workers| workers.both(&mut || job(0), &mut || job(1))));
        assert!(outcome.is_err() && finished.into_inner());
    }
}

#[cfg(feature = "parallel")]
#[test]
fn a_slow_thread_still_gets_a_batch() {
    for _ in 0..8 {
        Workers::run(2, |workers| {
            workers.share(32, 16, (), |part, ()| {
                assert_eq!(part.range.len(), 16);
                std::thread::sleep(std::time::Duration::from_millis(if part.index == 0 { 4 } else { 1 }));
                0
            });
        });
    }
}

#[test]
fn parts_of_any_size_are_joined_in_order() {
    for threads in [1, 2, 3, 64] {
        let (mut whole, mut next) = (vec![9], 0..);
        Workers::run(threads, |workers| {
            for (index, len) in [5, 0, 100_003, 1, 8192].into_iter().enumerate() {
                let mut part: Vec<u32> = next.by_ref().take(len).collect();
                workers.take_part(&mut whole, &mut part, index);
                assert!(index == 0 || part.is_empty());
            }
        });
        assert!(whole.into_iter().eq(0..next.start), "{threads} threads");
    }
}

/// Numbers the items of some runs in turn. Each part checks that the runs before it are done, and no later one begun.
fn number_in_turn(workers: Workers, ends: &[usize]) {
    let (mut items, done) = (vec![0; ends[ends.len() - 1]], AtomicUsize::new(0));
    let runs = ends.array_windows().map(|&[start, end]| start..end);
    let total = workers.share_in_turn(runs, 16, &mut items[..], |part, items| {
        let start = ends.iter().rfind(|&&end| end <= part.range.start);
        let end = ends.iter().find(|&&end| end >= part.range.end);
        std::thread::yield_now();
        let before = done.fetch_add(items.len(), Relaxed);
        assert!(items.is_empty() || (Some(&before) >= start && Some(&(before + items.len())) <= end), "{part:?}");
        items.iter_mut().zip(part.range).for_each(|(item, place)| *item += place);
        items.len() as u32
    });
    assert_eq!(total as usize, items.len());
    assert!(items.iter().enumerate().all(|(place, &item)| item == place));
}

#[test]
fn runs_follow_each_other_however_few_threads_come() {
    let ends: [&[usize]; 4] =
        [&[0], &[0, 0], &[0, 2048, 3072, 4096, 4128, 4144, 4144, 4160], &[0, 16, 32, 1024, 1040, 4000]];
    std::thread::scope(|scope| {
        for threads in [1, 2, 3, 8, 64] {
            scope.spawn(move || {
                for ends in ends.iter().cycle().take(200) {
                    Workers::run(threads, |workers| number_in_turn(workers, ends));
                }
            });
        }
    });
}

#[cfg(feature = "parallel")]
#[test]
fn a_panic_in_a_run_leaves_no_thread_waiting() {
    for failing in [0, 1, 2, 1, 0] {
        let work = |workers: Workers| {
            workers.share_in_turn([0..96, 96..192].into_iter(), 16, (), |part, ()| {
                std::thread::sleep(std::time::Duration::from_millis(2));
                assert!(part.range.start < 96, "the second run began");
                assert_ne!(part.index, failing, "this part is meant to fail");
                0
            });
        };
        let message = std::panic::catch_unwind(|| Workers::run(3, work)).expect_err("a part fails");
        assert!(message.downcast_ref::<String>().is_some_and(|text| text.contains("meant to fail")));
    }
}
