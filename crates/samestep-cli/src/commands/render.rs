//! `samestep render`.

use std::io::Write;
use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use samestep::draw::Layers;
use samestep::{Aabb, GeometryPoint, World};
use samestep_replay::ReplayFile;
use samestep_view::{Animation, Framing, Picture};

use crate::files::{InFile, Name};
use crate::footage::{Footage, Span};
use crate::options::LimitArgs;
use crate::{Status, output};

/// Five minutes at the default rate.
const MAX_FRAMES: u64 = 10_000;
/// The view is chosen from every this many ticks.
const FRAMING_INTERVAL: NonZeroU16 = NonZeroU16::new(8).unwrap();

const EXAMPLES: &str = "\
Examples:
  samestep render -o welcome.gif
  samestep render level.toml --tick 128 --contacts -o frame.svg
  samestep render match.replay --from 640 --to 960 --view=-10,0,10,8 -o goal.gif";

/// Draw one tick as SVG or PNG, or a run as an animated GIF
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A scene, a replay or a snapshot [default: the built-in scene]
    file: Option<PathBuf>,
    /// The .svg, .png or .gif file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The one tick to draw [default for SVG and PNG: the last]
    #[arg(long, conflicts_with_all = ["from", "to"])]
    tick: Option<u64>,
    #[command(flatten)]
    span: Span,
    /// The ticks to each frame of a GIF
    #[arg(long, value_name = "N", default_value = "2")]
    every: NonZeroU16,
    /// In pixels; the height follows the view
    #[arg(long, default_value_t = 960, value_parser = clap::value_parser!(u16).range(16..=Picture::MAX_WIDTH.into()))]
    width: u16,
    /// The part of the world to show, in metres [default: where the action is]
    #[arg(long, value_name = "LEFT,BOTTOM,RIGHT,TOP", value_parser = parse_view, allow_hyphen_values = true)]
    view: Option<Aabb>,
    /// Draw contact points
    #[arg(long)]
    contacts: bool,
    /// Draw the box around each body
    #[arg(long)]
    bounds: bool,
    /// Leave out joints
    #[arg(long)]
    no_joints: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

fn parse_view(text: &str) -> Result<Aabb> {
    let numbers = text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<f64>, _>>()?;
    let [left, bottom, right, top] = numbers[..] else { bail!("a view is four numbers") };
    ensure!(left < right && bottom < top, "LEFT must be less than RIGHT, and BOTTOM less than TOP");
    Ok(Aabb::new(GeometryPoint::from_f64([left, bottom])?, GeometryPoint::from_f64([right, top])?))
}

pub fn execute(args: &Args) -> Result<Status> {
    let path = &args.output;
    let bytes = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "svg" => args.still(|picture, world| picture.svg(world).into_bytes())?,
        "png" => args.still(Picture::png)?,
        "gif" => args.animation()?,
        _ => bail!("{}: a picture's name ends in .svg, .png or .gif", Name(path)),
    };
    ReplayFile::write_whole(path, |file| file.write_all(&bytes)).in_file(path)?;
    output::line(format_args!("wrote {} ({} kB)", Name(path), bytes.len().div_ceil(1000)))?;
    Ok(Status::Good)
}

impl Args {
    fn footage(&self) -> Result<Footage> {
        let span = Span { from: self.tick.or(self.span.from), to: self.tick.or(self.span.to) };
        Footage::open(self.file.as_deref(), span, &self.limits.get())
    }

    fn picture(&self, view: Aabb) -> Picture {
        let mut picture = Picture::new(view, self.width);
        picture.layers = Layers { shapes: true, bounds: self.bounds, joints: !self.no_joints, contacts: self.contacts };
        picture
    }

    fn still(&self, draw: impl Fn(&Picture, &World) -> Vec<u8>) -> Result<Vec<u8>> {
        let (mut footage, mut framing, mut bytes) = (self.footage()?, Framing::default(), Vec::new());
        let last = *footage.ticks.end();
        // The first tick tells the framing where the scene is, so that it can ignore what has since fallen out.
        footage.ticks = footage.start..=last;
        footage.play(NonZeroU16::MAX, |world, tick, _| {
            framing.observe(world);
            if tick == last {
                bytes = draw(&self.picture(self.view.unwrap_or_else(|| framing.view())), world);
            }
            Ok(())
        })?;
        Ok(bytes)
    }

    fn animation(&self) -> Result<Vec<u8>> {
        let mut footage = self.footage()?;
        let (first, last) = footage.ticks.clone().into_inner();
        let most = MAX_FRAMES * u64::from(self.every.get());
        ensure!(
            last - first <= most,
            "ticks {first} to {last} would be over {MAX_FRAMES} frames: choose a range such as \
             `--from {first} --to {}`, or raise --every",
            first + most
        );
        let mut framing = Framing::default();
        if self.view.is_none() {
            footage.play(FRAMING_INTERVAL, |world, _, _| {
                framing.observe(world);
                Ok(())
            })?;
        }
        let mut animation = Animation::new(Vec::new(), self.picture(self.view.unwrap_or_else(|| framing.view())))?;
        footage.play(self.every, |world, _, _| Ok(animation.push(world, self.every.get())?))?;
        Ok(animation.finish()?)
    }
}
