//! Inks as SVG.

use super::{BACKGROUND, Rgb, ink::Ink};

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn element(ink: &Ink) -> String {
    let (pen, width) = (hex(ink.pen), ink.width);
    if let [[x, y]] = ink.points[..] {
        return format!("<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{:.2}\" fill=\"{pen}\"/>\n", width / 2.0);
    }
    let points = Vec::from_iter(ink.points.iter().map(|[x, y]| format!("{x:.2},{y:.2}"))).join(" ");
    let tag = if ink.points.len() == 2 { "polyline" } else { "polygon" };
    let fill = ink.fill.map_or("none".into(), hex);
    format!("<{tag} points=\"{points}\" fill=\"{fill}\" stroke=\"{pen}\" stroke-width=\"{width:.2}\"/>\n")
}

pub fn document([width, height]: [u16; 2], inks: &[Ink]) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n{}</svg>\n",
        hex(BACKGROUND),
        String::from_iter(inks.iter().map(element)),
    )
}
