//! The tables that each command prints.

/// A row or a list of titles, from cells and, after `..`, lists of cells.
macro_rules! cells {
    ($($cell:expr),* $(; ..$more:expr)*) => {{
        let cells = [$($cell.to_string()),*].into_iter();
        cells$(.chain($more))*.collect::<Vec<String>>()
    }};
}

mod chart;
mod features;
mod machine;
mod scenes;
mod table;

use anyhow::Result;
use samestep_bench::measure::{Figure, Figures, Task};
use samestep_bench::scene::CATALOGUE;

pub use features::features;
pub use machine::machine;
pub use scenes::{levels, scenes};
use table::{cell, count, number};

use crate::contest::{Contest, Outcome};
use crate::replays::{Costs, LONGER, measure};

const MILLI: f64 = 1e-3;

impl Outcome {
    fn each(&self, figure: Figure) -> impl Iterator<Item = Option<f64>> {
        self.figures.iter().map(move |figures| figures.get(&figure).copied())
    }

    /// The lower of the peers' figures over samestep's.
    fn lead(&self, figure: Figure) -> Option<f64> {
        Some(self.each(figure).skip(1).flatten().reduce(f64::min)? / self.figures[0][&figure])
    }

    /// Each engine's mean and 99th percentile in milliseconds, then the lead in each.
    fn times(&self) -> impl Iterator<Item = String> {
        let time = |figures: &Figures| {
            format!("{} ({})", number(figures[&Figure::Mean] / MILLI), number(figures[&Figure::Slow] / MILLI))
        };
        self.figures.iter().map(time).chain([Figure::Mean, Figure::Slow].map(|figure| cell(self.lead(figure), 1.0)))
    }
}

fn threads(contest: &Contest) -> String {
    match contest.setup.threads {
        1 => "one thread".into(),
        count => format!("{count} threads"),
    }
}

/// The titles of [`Outcome::times`].
fn time_titles(contest: &Contest) -> impl Iterator<Item = String> {
    contest.names().chain(cells!["lead", "lead at the 99th"])
}

pub fn rollback(contest: &Contest, scenes: &[usize], depth: u32, frames: u32) -> Result<()> {
    let (mut times, mut sizes) = (Vec::new(), Vec::new());
    for &scene in scenes {
        let name = CATALOGUE[scene].0;
        let outcome = contest.run(name, Task::Rollback { scene, depth, frames })?;
        times.push(cells![name; ..outcome.times()]);
        let lead = cell(outcome.lead(Figure::Snapshot), 1.0);
        sizes.push(cells![name; ..outcome.each(Figure::Snapshot).map(count); ..[lead]]);
    }
    let heading = format!("Milliseconds a frame that rolls back {depth} ticks (99th percentile)");
    table::print(&heading, &cells!["scene"; ..time_titles(contest)], times);
    table::print("Bytes in a snapshot", &cells!["scene"; ..contest.names(); ..cells!["lead"]], sizes);
    Ok(())
}

pub fn sleepers(contest: &Contest, depth: u32, frames: u32) -> Result<()> {
    let (mut rows, mut first) = (Vec::new(), None);
    for rooms in [[50, 20], [100, 100]] {
        let count = rooms[0] * rooms[1];
        let outcome = contest.run(&format!("{count} rooms"), Task::Sleepers { rooms, depth, frames })?;
        let time = outcome.figures[0][&Figure::Mean];
        let ratio = time / *first.get_or_insert(time);
        rows.push(cells![20 * count, 2 * count, number(time / MILLI), number(ratio)]);
    }
    let heading = format!("A frame that rolls back {depth} ticks, with 100 bodies awake");
    table::print(&heading, &cells!["tiles", "bodies", "ms a frame", "ratio"], rows);
    Ok(())
}

pub fn replays(contest: &Contest, scenes: &[usize]) -> Result<()> {
    let mut rows = Vec::new();
    for (name, make) in scenes.iter().map(|&scene| CATALOGUE[scene]) {
        eprintln!("Timing a replay of {name}");
        let Costs { playing, verifying, peaks } = measure(&make(), contest.options.clock, contest.options.rounds)?;
        let times = [playing / MILLI, verifying / MILLI, verifying / playing].map(number);
        rows.push(cells![name; ..times; ..peaks.map(|peak| cell(peak, 1e6))]);
    }
    let longer = format!("peak MB, {LONGER} times as long");
    table::print(
        "Verifying a replay",
        &cells!["scene", "ms to play", "ms to verify", "ratio", "peak MB", longer],
        rows,
    );
    Ok(())
}

pub fn scaling(contest: &Contest, crowds: &[u32], ticks: u32) -> Result<()> {
    let mut rows = Vec::new();
    for &units in crowds {
        let figures = &contest.run(&format!("{units} units"), Task::Crowd { units, ticks })?.figures[0];
        let [mean, slow, memory] = [Figure::Mean, Figure::Slow, Figure::Memory].map(|key| figures.get(&key).copied());
        let each = f64::from(units);
        rows.push(cells![units, cell(mean, MILLI), cell(slow, MILLI), cell(mean, 1e-9 * each), cell(memory, each)]);
    }
    let heading = format!("Crowds on {}", threads(contest));
    table::print(&heading, &cells!["units", "ms a tick", "99th percentile", "ns a unit", "peak bytes a unit"], rows);
    Ok(())
}
