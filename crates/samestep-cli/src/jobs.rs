//! Sharing a list of files between threads and between machines.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;

/// One of several equal parts of a list.
#[derive(Clone, Copy)]
pub struct Shard {
    number: NonZeroUsize,
    count: NonZeroUsize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(number, count)| Some(Self { number: number.parse().ok()?, count: count.parse().ok()? }))
            .filter(|shard| shard.number <= shard.count)
            .ok_or("write I/N with I from 1 to N, such as 2/4")
    }
}

impl Shard {
    pub fn select<T>(self, items: Vec<T>) -> Vec<T> {
        items.into_iter().skip(self.number.get() - 1).step_by(self.count.get()).collect()
    }
}

/// Does `work` for each item on `jobs` threads, and hands the results to `report` in the items' order.
pub fn in_order<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> R + Sync,
    mut report: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let next_item = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..jobs {
            let (sender, next_item, work) = (sender.clone(), &next_item, &work);
            thread::Builder::new().spawn_scoped(scope, move || {
                loop {
                    let index = next_item.fetch_add(1, Ordering::Relaxed);
                    // Sending fails once `report` has given up.
                    if items.get(index).is_none_or(|item| sender.send((index, work(item))).is_err()) {
                        return;
                    }
                }
            })?;
        }
        drop(sender);

        let mut early = BTreeMap::new();
        let mut due = 0;
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                report(result)?;
                due += 1;
            }
        }
        Ok(())
    })
}
