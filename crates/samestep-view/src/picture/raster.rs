//! Inks as pixels.

use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::{BACKGROUND, Rgb, ink::Ink};

fn paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

pub fn pixels([width, height]: [u16; 2], inks: &[Ink]) -> Pixmap {
    let mut pixmap = Pixmap::new(width.into(), height.into()).expect("a picture's size is bounded and not zero");
    pixmap.fill(Color::from_rgba8(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2], 255));
    for ink in inks {
        draw(&mut pixmap, ink);
    }
    pixmap
}

/// `None` if the ink is too small to make a path.
fn draw(pixmap: &mut Pixmap, ink: &Ink) -> Option<()> {
    let (&[x, y], rest) = ink.points.split_first()?;
    if rest.is_empty() {
        let circle = PathBuilder::from_circle(x, y, ink.width / 2.0)?;
        pixmap.fill_path(&circle, &paint(ink.pen), FillRule::Winding, Transform::identity(), None);
        return Some(());
    }
    let mut path = PathBuilder::new();
    path.move_to(x, y);
    rest.iter().for_each(|&[x, y]| path.line_to(x, y));
    if rest.len() > 1 {
        path.close();
    }
    let path = path.finish()?;
    if let Some(fill) = ink.fill {
        pixmap.fill_path(&path, &paint(fill), FillRule::Winding, Transform::identity(), None);
    }
    let pen = Stroke { width: ink.width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
    pixmap.stroke_path(&path, &paint(ink.pen), &pen, Transform::identity(), None);
    Some(())
}
