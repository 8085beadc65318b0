//! The calls that all three engines have: making and destroying bodies, and casting rays.

use serde::{Deserialize, Serialize};

use super::{Clock, Figure, Figures, Job};
use crate::engines::{Engine, Run};
use crate::scene::{Body, Dice, Kind, Scene, Vec2, prop};

/// Metres between the props of a field.
const PITCH: f64 = 3.0;

/// Props of many shapes and sizes on a square grid, in random order. None touch, and there is no gravity.
pub struct Field {
    /// Its bodies, which never sleep.
    pub scene: Scene,
    /// Its width in props.
    across: u32,
}

impl Field {
    /// Dynamic bodies spin, and so need new boxes each tick.
    pub fn new(bodies: u32, kind: Kind) -> Self {
        let (mut scene, mut dice) = (Scene { gravity: [0.0; 2], sleep: false, ..Scene::new(0) }, Dice::new(5));
        let across = f64::from(bodies).sqrt().ceil() as u32;
        for cell in dice.shuffled(0..bodies) {
            let position = [cell % across, cell / across].map(|place| PITCH * f64::from(place) + dice.within(0.7));
            let angular_velocity = if kind == Kind::Static { 0.0 } else { dice.within(1.0) };
            scene.add(Body { kind, angular_velocity, ..Body::dynamic(position, [prop(&mut dice, 1.0)]) });
        }
        Self { scene, across }
    }

    /// Random points between the props, each with a vector of that length in a random direction.
    pub fn probes(&self, dice: &mut Dice, count: u32, length: f64) -> Vec<[Vec2; 2]> {
        let mut probe = |_| {
            let origin = [(); 2].map(|()| PITCH * (f64::from(dice.whole(0..self.across)) + 0.5));
            [origin, dice.heading(length)]
        };
        (0..count).map(&mut probe).collect()
    }
}

/// A call to time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant's text covers its fields")]
pub enum Call {
    /// Makes every body of a field. `with_tick` counts the next tick too, to which an engine may put off work.
    Make { moving: bool, with_tick: bool },
    /// Destroys every body of a field in random order, and runs the next tick.
    Destroy { moving: bool },
    /// Casts `each_tick` rays of `length` metres after every tick. The ticks are not counted.
    Ray { moving: bool, each_tick: u32, length: f64 },
}

impl Call {
    pub(super) fn time<E: Engine>(self, job: &Job, bodies: u32) -> Figures {
        let (Self::Make { moving, .. } | Self::Destroy { moving } | Self::Ray { moving, .. }) = self;
        let field = Field::new(bodies, if moving { Kind::Dynamic } else { Kind::Static });
        let (scene, clock, mut dice) = (&field.scene, job.clock, Dice::new(6));
        let start = || {
            let mut run = Run::<E>::new(scene, &job.setup);
            run.engine.step();
            run
        };
        let mut figures = Figures::new();
        let seconds = match self {
            Self::Make { with_tick, .. } => Clock::typical(|| {
                let mut engine = E::new(scene, &job.setup);
                let making = clock.time_each(&scene.bodies, |body| engine.add_body(body));
                making + if with_tick { clock.time(|| engine.step()) / f64::from(bodies) } else { 0.0 }
            }),
            Self::Destroy { .. } => Clock::typical(|| {
                let mut run = start();
                let doomed = dice.shuffled(scene.bodies.iter().map(|body| run.handle(body.id)));
                let destroying = clock.time_each(&doomed, |&body| run.engine.remove_body(body));
                destroying + clock.time(|| run.engine.step()) / f64::from(bodies)
            }),
            Self::Ray { each_tick, length, .. } => {
                const CHECKED: u32 = 1000;
                let mut engine = start().engine;
                let checked = field.probes(&mut dice, CHECKED, length);
                let travel: f64 = checked.iter().map(|&[from, by]| engine.ray(from, by).unwrap_or(1.0)).sum();
                figures.insert(Figure::RayTravel, travel / f64::from(CHECKED));
                Clock::typical(|| {
                    engine.step();
                    clock.time_each(&field.probes(&mut dice, each_tick, length), |&[from, by]| engine.ray(from, by))
                })
            }
        };
        figures.insert(Figure::Mean, seconds);
        figures
    }
}
