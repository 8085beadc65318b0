//! Still pictures and animations.

mod animation;
mod ink;
mod raster;
mod svg;

use samestep::draw::Layers;
use samestep::{Aabb, World};

pub use animation::Animation;

type Rgb = [u8; 3];

/// The same as the page's.
const BACKGROUND: Rgb = [0x12, 0x15, 0x1e];

/// A view of a world, at a size in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Picture {
    /// What to draw.
    pub layers: Layers,
    size: [u16; 2],
    /// Raw metres.
    centre: [f64; 2],
    /// Pixels to a raw metre.
    scale: f64,
}

impl Picture {
    /// The greatest width.
    pub const MAX_WIDTH: u16 = 4096;

    /// Shows all of `view`, such as [`Framing`](crate::Framing) finds. The width is clamped to between 16 and
    /// [`MAX_WIDTH`](Self::MAX_WIDTH), and the height follows the view's, from a quarter of the width to all of it.
    pub fn new(view: Aabb, width: u16) -> Self {
        let width = f64::from(width.clamp(16, Self::MAX_WIDTH));
        let [across, up] = view.size().map(|side| side.max(1) as f64);
        let height = (width * up / across).clamp(width / 4.0, width).round();
        Self {
            layers: Layers::default(),
            size: [width as u16, height as u16],
            centre: view.doubled_centre().map(|twice| twice as f64 / 2.0),
            scale: (width / across).min(height / up),
        }
    }

    /// The width and height, in pixels.
    pub fn size(&self) -> [u16; 2] {
        self.size
    }

    /// An SVG file.
    pub fn svg(&self, world: &World) -> String {
        svg::document(self.size, &self.inks(world))
    }

    /// A PNG file.
    pub fn png(&self, world: &World) -> Vec<u8> {
        raster::pixels(self.size, &self.inks(world)).encode_png().expect("writing to memory cannot fail")
    }
}
