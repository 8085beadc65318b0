//! From a world's marks to paths in pixels, which every file format then draws alike.

use samestep::draw::{Figure, Mark, Style};
use samestep::{GeometryPoint, Length, World};

use super::{BACKGROUND, Picture, Rgb};

// In pixels.
const LINE: f32 = 1.5;
const SEGMENT: f32 = 3.0;
const DOT: f32 = 5.0;
const ARROW: f32 = 10.0;
/// The dark gap that parts touching bodies; narrower around small ones.
const GAP: f32 = 1.5;

/// A dot, a line or a closed polygon, traced by a round pen.
pub struct Ink {
    pub points: Vec<[f32; 2]>,
    pub fill: Option<Rgb>,
    pub pen: Rgb,
    pub width: f32,
}

impl Ink {
    fn new(points: Vec<[f32; 2]>, pen: Rgb, width: f32) -> Self {
        Self { points, fill: None, pen, width }
    }

    /// The least and greatest coordinate of its points along an axis.
    fn span(&self, axis: usize) -> [f32; 2] {
        let values = self.points.iter().map(|point| point[axis]);
        [values.clone().fold(f32::MAX, f32::min), values.fold(f32::MIN, f32::max)]
    }
}

impl Picture {
    fn pixel(&self, point: GeometryPoint) -> [f32; 2] {
        let offset = |axis: usize| (f64::from(point.raw()[axis]) - self.centre[axis]) * self.scale;
        let [width, height] = self.size.map(f64::from);
        [(width / 2.0 + offset(0)) as f32, (height / 2.0 - offset(1)) as f32]
    }

    /// Everything in view, from the back.
    pub(super) fn inks(&self, world: &World) -> Vec<Ink> {
        let mut inks = Vec::new();
        world.draw(self.layers, |mark| self.ink(&mark, &mut inks));
        inks.retain(|ink| {
            [0, 1].into_iter().all(|axis| {
                let [low, high] = ink.span(axis);
                high + ink.width >= 0.0 && low - ink.width <= f32::from(self.size[axis])
            })
        });
        inks
    }

    fn ink(&self, mark: &Mark, inks: &mut Vec<Ink>) {
        let colour = mark.colour();
        let pixels = |points: &[GeometryPoint]| Vec::from_iter(points.iter().map(|&point| self.pixel(point)));
        match mark.figure {
            Figure::Shape { ref corners, radius } if mark.style.is_solid() => {
                let diameter = (2.0 * f64::from(radius.raw()) * self.scale) as f32;
                solid(Ink::new(pixels(corners), colour, diameter), mark.style, inks);
            }
            Figure::Shape { .. } => {
                let mut outline = Vec::new();
                mark.figure.lines(Length::ZERO, |from, to| outline.extend([from, to]));
                outline.dedup();
                inks.push(Ink::new(pixels(&outline), colour, 1.0));
            }
            Figure::Line(ends) => {
                let mut line = Ink::new(pixels(&ends), colour, LINE);
                if mark.style == Style::Spoke {
                    line.width = LINE.min(extent(&line) / 5.0);
                }
                inks.push(line);
            }
            Figure::Dot(at) => inks.push(Ink::new(pixels(&[at]), colour, DOT)),
            Figure::Arrow(from, direction) => {
                let ([x, y], [right, up]) = (self.pixel(from), direction.to_f32());
                inks.push(Ink::new(vec![[x, y], [x + right * ARROW, y - up * ARROW]], colour, LINE));
                inks.push(Ink::new(vec![[x, y]], colour, DOT * 0.8));
            }
        }
    }
}

/// The longer side of the box around its points.
fn extent(ink: &Ink) -> f32 {
    [0, 1].map(|axis| ink.span(axis)).map(|[low, high]| high - low).into_iter().fold(0.0, f32::max)
}

/// A shape is its core, filled, and traced by a pen as wide as its rounding.
fn solid(core: Ink, style: Style, inks: &mut Vec<Ink>) {
    let fill = (core.points.len() > 2).then_some(core.pen);
    let gap = GAP.min((extent(&core) + core.width) / 12.0);
    if core.points.len() == 2 && core.width == 0.0 {
        inks.push(Ink { width: SEGMENT, ..core });
    } else if style == Style::Static {
        // Half a pixel more hides the seams of a level.
        inks.push(Ink { fill, width: core.width + 0.5, ..core });
    } else if core.width <= gap {
        inks.push(Ink { fill, pen: BACKGROUND, width: gap, ..core });
    } else {
        inks.push(Ink::new(core.points.clone(), BACKGROUND, core.width + gap));
        inks.push(Ink { fill, width: core.width - gap, ..core });
    }
}
