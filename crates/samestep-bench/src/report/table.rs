//! Markdown tables, and the numbers in them.

/// What a table shows for a figure that it lacks.
const MISSING: &str = "–";

/// Prints a table under a heading. The first column holds names, and the others numbers.
pub fn print(heading: &str, titles: &[String], rows: impl IntoIterator<Item = Vec<String>>) {
    println!("### {heading}\n\n| {} |\n| --- |{}", titles.join(" | "), " ---: |".repeat(titles.len() - 1));
    rows.into_iter().for_each(|row| println!("| {} |", row.join(" | ")));
    println!();
}

/// To three significant digits, or as a whole number if it has more.
pub fn number(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) };
    format!("{value:.*}", decimals as usize)
}

/// A figure in multiples of `unit`.
pub fn cell(value: Option<f64>, unit: f64) -> String {
    value.map_or(MISSING.into(), |value| number(value / unit))
}

/// A figure that is a whole number.
pub fn count(value: Option<f64>) -> String {
    value.map_or(MISSING.into(), |value| value.to_string())
}

/// Seconds, in the unit that suits them.
pub fn duration(seconds: f64) -> String {
    let units = [(1e-3, "ms"), (1e-6, "µs")];
    let (unit, name) = units.into_iter().find(|&(unit, _)| seconds >= unit).unwrap_or((1e-9, "ns"));
    format!("{} {name}", number(seconds / unit))
}
