//! The tables of single calls and features.

use anyhow::{Result, ensure};
use samestep_bench::features::{SHARED, SIZES, names};
use samestep_bench::measure::{Figure, Task};

use super::table::{self, cell, duration};
use crate::contest::Contest;

fn shared_rows(peers: &Contest, filter: &str) -> Result<Vec<Vec<String>>> {
    let mut rows = Vec::new();
    for (name, call) in SHARED.into_iter().filter(|(name, _)| name.contains(filter)) {
        for bodies in SIZES {
            let outcome = peers.once(&format!("{name}, {bodies}"), Task::Call { call, bodies })?;
            let travels: Vec<f64> = outcome.each(Figure::RayTravel).flatten().collect();
            let agree = travels.iter().all(|travel| (travel / travels[0] - 1.0).abs() < 0.02);
            ensure!(agree, "the engines' rays disagree on how far they go: {travels:?}");
            let times = outcome.each(Figure::Mean).flatten().map(duration);
            rows.push(cells![name, bodies; ..times; ..[cell(outcome.lead(Figure::Mean), 1.0)]]);
        }
    }
    Ok(rows)
}

fn own_rows(ours: &Contest, filter: &str) -> Result<Vec<Vec<String>>> {
    let mut rows = Vec::new();
    for (place, name) in names().enumerate().filter(|(_, name)| name.contains(filter)) {
        let mut row = cells![name];
        for size in SIZES {
            let outcome = ours.once(&format!("{name}, {size}"), Task::Feature { place, size })?;
            row.extend(outcome.each(Figure::Mean).flatten().map(duration));
        }
        rows.push(row);
    }
    Ok(rows)
}

/// Prints the rows whose names hold `filter`.
pub fn features(peers: &Contest, ours: &Contest, filter: &str) -> Result<()> {
    let (shared, own) = (shared_rows(peers, filter)?, own_rows(ours, filter)?);
    ensure!(!shared.is_empty() || !own.is_empty(), "no feature's name holds {filter:?}");
    if !shared.is_empty() {
        let titles = cells!["call", "bodies"; ..peers.names(); ..cells!["lead"]];
        table::print("Calls that the peers have too", &titles, shared);
    }
    if !own.is_empty() {
        let titles = SIZES.into_iter().flat_map(|size| ours.names().map(move |name| format!("{name}, among {size}")));
        table::print("Features", &cells!["feature"; ..titles], own);
    }
    Ok(())
}
