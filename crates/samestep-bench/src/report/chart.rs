//! A bar chart in SVG.

use super::table::duration;

/// For samestep, Box2D and Rapier: they differ in lightness, so they can be told apart without their hues.
const COLOURS: [&str; 3] = ["#0b6bcb", "#e69f00", "#c4c9cf"];

/// Sizes in pixels.
const COLUMNS: usize = 3;
const PANEL_WIDTH: usize = 280;
const LONGEST_BAR: f64 = 200.0;
const LINE: usize = 17;
const MARGIN: usize = 16;

fn text([x, y]: [usize; 2], weight: &str, words: &str) -> String {
    format!("<text x='{x}' y='{}' font-weight='{weight}'>{words}</text>\n", y + 11)
}

fn bar([x, y]: [usize; 2], length: usize, colour: &str, label: &str) -> String {
    let label = text([x + length + 5, y], "normal", label);
    format!("<rect x='{x}' y='{y}' width='{length}' height='13' fill='{colour}'/>{label}")
}

/// A panel for each scene, with a bar for each engine's seconds. Every panel has its own scale, from zero.
pub fn draw(engines: &[String], scenes: &[(&str, Vec<f64>)]) -> String {
    const TITLE: &str = "Time a tick: shorter is better";
    let mut marks = text([MARGIN, MARGIN], "bold", TITLE);
    for (place, (name, colour)) in engines.iter().zip(COLOURS).enumerate() {
        marks += &bar([MARGIN + PANEL_WIDTH + place * PANEL_WIDTH / 2, MARGIN], 13, colour, name);
    }
    let row_top = |row: usize| MARGIN + 2 * LINE + row * (engines.len() + 2) * LINE;
    for (place, (name, times)) in scenes.iter().enumerate() {
        let [x, y] = [MARGIN + place % COLUMNS * PANEL_WIDTH, row_top(place / COLUMNS)];
        marks += &text([x, y], "bold", name);
        let slowest = times.iter().copied().fold(0.0, f64::max);
        for ((line, &seconds), colour) in (1..).zip(times).zip(COLOURS) {
            let length = (LONGEST_BAR * seconds / slowest).round().max(1.0) as usize;
            marks += &bar([x, y + line * LINE], length, colour, &duration(seconds));
        }
    }
    let (width, height) = (MARGIN + COLUMNS * PANEL_WIDTH, row_top(scenes.len().div_ceil(COLUMNS)));
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
         font-family='sans-serif' font-size='12' fill='#1f2328'>\n<title>{TITLE}</title>\n\
         <rect width='100%' height='100%' fill='white'/>\n{marks}</svg>\n"
    )
}
