//! The window: keys in, pixels out. This is the only place with floats.

use anyhow::{Context, Result};
use minifb::{Key, Window, WindowOptions};
use samestep::{BodyKind, Fraction, PixelScale, Shape, q};
use samestep_ecs::{BodyState, Pose, RigidBody};
use samestep_fighter::{Arena, Buttons, Fighter, Fist};
use std::ops::Range;

const SIZE: [usize; 2] = [896, 504];
/// The pixel of the world's origin.
const ORIGIN: [f32; 2] = [448.0, 380.0];
const SCALE: PixelScale = q!(32);

const SKY: u32 = 0x1b_2033;
const STONE: u32 = 0x5c_6785;
const WOOD: u32 = 0xb9_8a4e;
const FLASH: u32 = 0xff_f2b0;
const TEAMS: [u32; 2] = [0x4f_b4ff, 0xff_6b5e];

pub struct Screen {
    window: Window,
    pixels: Vec<u32>,
}

impl Screen {
    pub fn open() -> Result<Self> {
        let title = "samestep fighter: arrows move, Space punches";
        let mut window =
            Window::new(title, SIZE[0], SIZE[1], WindowOptions::default()).context("cannot open a window")?;
        window.set_target_fps(144);
        Ok(Self { window, pixels: vec![SKY; SIZE[0] * SIZE[1]] })
    }

    pub fn is_closed(&self) -> bool {
        !self.window.is_open() || self.window.is_key_down(Key::Escape)
    }

    /// Draws a frame, and returns the keys that are down.
    pub fn show(&mut self, arena: &Arena, progress: Fraction) -> Result<Buttons> {
        self.pixels.fill(SKY);
        for (body, state, fighter, fist) in
            &mut arena.ecs.query::<(&RigidBody, &BodyState, Option<&Fighter>, Option<&Fist>)>()
        {
            let colour = match (fighter, fist, body.def().properties.kind) {
                (Some(fighter), ..) => TEAMS[usize::from(fighter.player)],
                (_, Some(_), _) => FLASH,
                (.., BodyKind::Static) => STONE,
                _ => WOOD,
            };
            body.def().colliders.iter().for_each(|collider| self.fill(&collider.shape, state.blend(progress), colour));
            fighter.into_iter().for_each(|fighter| self.score(fighter));
        }
        self.window.update_with_buffer(&self.pixels, SIZE[0], SIZE[1])?;
        let [left, right, jump, down, punch] =
            [Key::Left, Key::Right, Key::Up, Key::Down, Key::Space].map(|key| self.window.is_key_down(key));
        Ok(Buttons { left, right, jump, down, punch })
    }

    /// A square for each fall, over a bar that grows with each hit.
    fn score(&mut self, fighter: &Fighter) {
        let (left, colour) = (24 + usize::from(fighter.player) * SIZE[0] / 2, TEAMS[usize::from(fighter.player)]);
        for fall in 0..usize::from(fighter.falls).min(20) {
            (16..30).for_each(|y| self.span(y, left + fall * 20..left + fall * 20 + 14, colour));
        }
        (36..44).for_each(|y| self.span(y, left..left + 8 + 16 * usize::from(fighter.hits).min(24), colour));
    }

    /// Fills a convex polygon, row by row.
    fn fill(&mut self, shape: &Shape, pose: Pose, colour: u32) {
        let place = |vertex| {
            let [x, y] = (pose.position + pose.angle.rotation() * vertex).to_pixels_f32(SCALE);
            [ORIGIN[0] + x, ORIGIN[1] - y]
        };
        let corners: Vec<[f32; 2]> = shape.vertices().map(place).collect();
        for row in 0..SIZE[1] {
            let y = row as f32 + 0.5;
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let mut crossings = edges
                .filter(|(a, b)| (a[1] < y) != (b[1] < y))
                .map(|(a, b)| a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]));
            if let Some((a, b)) = crossings.next().zip(crossings.next()) {
                self.span(row, a.min(b).round() as usize..a.max(b).round() as usize, colour);
            }
        }
    }

    fn span(&mut self, row: usize, columns: Range<usize>, colour: u32) {
        self.pixels[row * SIZE[0]..][columns.start.min(SIZE[0])..columns.end.min(SIZE[0])].fill(colour);
    }
}
