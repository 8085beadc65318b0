//! The tables of speed, memory and quality.

use std::path::Path;

use anyhow::{Context, Result};
use samestep_bench::measure::{Figure, Task};
use samestep_bench::scene::{CATALOGUE, STANDARD};

use super::table::{self, cell, count};
use super::{MILLI, chart, threads, time_titles};
use crate::contest::{Contest, Outcome};

const MEAN_OF_STANDARD: &str = "**geometric mean, standard scenes**";

/// A process's own code and stack hide a rise in memory of fewer bytes than this.
const LEAST_MEMORY: f64 = 4e6;

struct Played {
    name: &'static str,
    is_standard: bool,
    outcome: Outcome,
}

/// The geometric mean of the leads on the standard scenes.
fn mean_lead(played: &[Played], figure: Figure) -> String {
    let standard = played.iter().filter(|it| it.is_standard);
    let logs: Vec<_> = standard.filter_map(|it| it.outcome.lead(figure)).map(f64::ln).collect();
    cell((!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp()), 1.0)
}

fn print_speed(contest: &Contest, played: &[Played]) {
    let rows = played.iter().map(|it| cells![it.name, it.outcome.rounds; ..it.outcome.times()]);
    let leads = [Figure::Mean, Figure::Slow].map(|figure| mean_lead(played, figure));
    let last = cells![MEAN_OF_STANDARD, ""; ..contest.names().map(|_| String::new()); ..leads];
    let titles = cells!["scene", "rounds"; ..time_titles(contest)];
    let heading = format!("Milliseconds a tick on {} (99th percentile)", threads(contest));
    table::print(&heading, &titles, rows.chain([last]));
}

fn print_memory(contest: &Contest, played: &[Played]) {
    let rows = played.iter().filter_map(|Played { name, outcome, .. }| {
        let peaks = outcome.each(Figure::Memory).collect::<Option<Vec<_>>>()?;
        let share = cell(peaks.get(1).map(|box2d| peaks[0] / box2d), 1.0);
        let is_large = peaks.iter().any(|&peak| peak >= LEAST_MEMORY);
        is_large.then(|| cells![name; ..peaks.iter().map(|&peak| cell(Some(peak), 1e6)); ..[share]])
    });
    table::print("Peak memory in MB", &cells!["scene"; ..contest.names(); ..cells!["share of Box2D's"]], rows);
}

fn print_quality(contest: &Contest, played: &[Played]) {
    let rows = played.iter().map(|Played { name, outcome, .. }| {
        let each =
            |figure, show: fn(Option<f64>) -> String| outcome.each(figure).map(show).collect::<Vec<_>>().join(" / ");
        let depth = |metres: Option<f64>| format!("{:.2}", metres.unwrap_or_default() / MILLI);
        cells![
            name,
            each(Figure::DeepestOverlap, depth),
            each(Figure::MeanOverlap, depth),
            each(Figure::Escaped, count)
        ]
    });
    let heading = format!("At the last tick: {}", contest.names().collect::<Vec<_>>().join(" / "));
    table::print(&heading, &cells!["scene", "deepest overlap, mm", "mean overlap, mm", "bodies escaped"], rows);
}

pub fn scenes(contest: &Contest, scenes: &[usize], chart: Option<&Path>) -> Result<()> {
    let mut played = Vec::new();
    for &scene in scenes {
        let name = CATALOGUE[scene].0;
        played.push(Played { name, is_standard: scene < STANDARD, outcome: contest.run(name, Task::Play { scene })? });
    }
    print_speed(contest, &played);
    print_memory(contest, &played);
    print_quality(contest, &played);

    let Some(path) = chart else { return Ok(()) };
    let groups: Vec<_> = played.iter().map(|it| (it.name, it.outcome.each(Figure::Mean).flatten().collect())).collect();
    let picture = chart::draw(&contest.names().collect::<Vec<_>>(), &groups);
    std::fs::write(path, picture).with_context(|| format!("cannot write {}", path.display()))
}

pub fn levels(contest: &Contest, scenes: &[usize]) -> Result<()> {
    let mut rows = Vec::new();
    for &scene in scenes {
        let name = CATALOGUE[scene].0;
        let outcome = contest.run(&format!("{name} at each level"), Task::Play { scene })?;
        rows.push(cells![name; ..outcome.each(Figure::Mean).map(|time| cell(time, MILLI))]);
    }
    table::print("Milliseconds a tick at each vector level", &cells!["scene"; ..contest.names()], rows);
    Ok(())
}
