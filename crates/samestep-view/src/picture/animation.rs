//! Pictures as the frames of a GIF.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use samestep::{TICK_RATE, World};
use tiny_skia::Pixmap;

use super::{BACKGROUND, Picture, Rgb, ink::Ink, raster};

/// Steps from the background to each colour, for smooth edges. More would only cost bytes.
const SHADES: u32 = 5;
/// The palette's first entry leaves a pixel as it was.
const UNCHANGED: u8 = 0;
/// Browsers play shorter frames at a tenth of a second.
const LEAST_CENTISECONDS: u64 = 2;

/// Writes a looping GIF, a frame at a time.
pub struct Animation<W: Write> {
    picture: Picture,
    encoder: Encoder<W>,
    shown: Option<Pixmap>,
    ticks: u64,
}

impl<W: Write> Animation<W> {
    /// Starts the file.
    pub fn new(output: W, picture: Picture) -> io::Result<Self> {
        let [width, height] = picture.size;
        let mut encoder = Encoder::new(output, width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { picture, encoder, shown: None, ticks: 0 })
    }

    /// Shows the world for some ticks' time. A GIF has at most 50 frames a second, so 1 plays slowly.
    pub fn push(&mut self, world: &World, ticks: u16) -> io::Result<()> {
        let inks = self.picture.inks(world);
        let (pixmap, palette) = (raster::pixels(self.picture.size, &inks), palette(&inks));
        let mut nearest = HashMap::new();
        let indices = pixmap.pixels().iter().enumerate().map(|(at, pixel)| {
            if self.shown.as_ref().is_some_and(|shown| shown.pixels()[at] == *pixel) {
                return UNCHANGED;
            }
            let colour = [pixel.red(), pixel.green(), pixel.blue()];
            *nearest.entry(colour).or_insert_with(|| nearest_index(&palette, colour))
        });
        let buffer = Vec::from_iter(indices).into();

        // Rounding the running time, not each delay, keeps the speed true.
        let centiseconds = |ticks: u64| ticks * 100 / u64::from(TICK_RATE);
        let start = centiseconds(self.ticks);
        self.ticks += u64::from(ticks);
        let [width, height] = self.picture.size;
        let frame = Frame {
            delay: u16::try_from((centiseconds(self.ticks) - start).max(LEAST_CENTISECONDS)).unwrap_or(u16::MAX),
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            palette: Some(palette.concat()),
            width,
            height,
            buffer,
            ..Frame::default()
        };
        self.shown = Some(pixmap);
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// Ends the file.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

/// Each colour in use, with its blends into the background. There are few styles, so it stays well under 256.
fn palette(inks: &[Ink]) -> Vec<Rgb> {
    let colours = BTreeSet::from_iter(inks.iter().map(|ink| ink.fill.unwrap_or(ink.pen)));
    let blend = |colour: Rgb, step: u32| {
        [0, 1, 2].map(|k| ((u32::from(colour[k]) * step + u32::from(BACKGROUND[k]) * (SHADES - step)) / SHADES) as u8)
    };
    let blends = colours.into_iter().flat_map(|colour| (1..=SHADES).map(move |step| blend(colour, step)));
    [BACKGROUND; 2].into_iter().chain(blends).collect()
}

fn nearest_index(palette: &[Rgb], colour: Rgb) -> u8 {
    let distance = |entry: &Rgb| (0..3).map(|k| u32::from(entry[k].abs_diff(colour[k])).pow(2)).sum::<u32>();
    (0..=u8::MAX).zip(palette).skip(1).min_by_key(|(_, entry)| distance(entry)).map_or(UNCHANGED, |(index, _)| index)
}
