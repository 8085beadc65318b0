//! Scenes and measurements in floats, so that a test reads like its formula.

pub use fastrand::Rng;
pub use samestep::*;
pub use std::f64::consts::{PI, TAU};

/// One step of a position, in metres.
pub const RAW: f64 = 1.0 / 65536.0;
/// The default gravity.
pub const G: f64 = 10.0;

/// Asserts that a number is within a tolerance of another; `5 %` is relative.
macro_rules! near {
    ($got:expr, $want:expr, $percent:literal % $(, $($context:tt)+)?) => {{
        let want: f64 = $want;
        near!($got, want, want.abs() * f64::from($percent) / 100.0 $(, $($context)+)?)
    }};
    ($got:expr, $want:expr, $tolerance:expr) => { near!($got, $want, $tolerance, "") };
    ($got:expr, $want:expr, $tolerance:expr, $($context:tt)+) => {{
        let (got, want, tolerance): (f64, f64, f64) = ($got, $want, $tolerance);
        let (name, context) = (stringify!($got), format_args!($($context)+));
        assert!((got - want).abs() <= tolerance, "{name} is {got}, not {want} ± {tolerance}; {context}");
    }};
}

pub trait Real<Float> {
    fn of(value: Float) -> Self;
}

macro_rules! reals {
    ($float:ty: $($name:ident)+) => {$(
        impl Real<$float> for $name {
            #[track_caller]
            fn of(value: $float) -> Self {
                Self::from_f64(value).unwrap()
            }
        }
    )+};
}

reals!(f64: Angle AngleDelta AngularAcceleration AngularImpulse AngularVelocity Density Distance ForceMagnitude);
reals!(f64: Friction Inertia Length Mass Rate Restitution Scalar Speed Torque);
reals!([f64; 2]: Force GeometryPoint Impulse LinearAcceleration LinearVelocity Position RawVec2);

/// The quantity nearest to a float.
#[track_caller]
pub fn of<Q: Real<Float>, Float>(value: Float) -> Q {
    Q::of(value)
}

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// From `-most` to `most`.
pub fn around(rng: &mut Rng, most: f64) -> f64 {
    between(rng, -most, most)
}

pub fn length([x, y]: [f64; 2]) -> f64 {
    x.hypot(y)
}

pub fn minus(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn turned([x, y]: [f64; 2], degrees: f64) -> [f64; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}

pub fn most(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max)
}

pub fn least(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MAX, f64::min)
}

/// The mean time in seconds between the ticks at which a trace falls through zero.
pub fn period(trace: &[f64]) -> f64 {
    let falls = (1..trace.len()).filter(|&i| trace[i - 1] > 0.0 && trace[i] <= 0.0);
    let times: Vec<_> = falls.map(|i| i as f64 + trace[i] / (trace[i - 1] - trace[i])).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64 / 64.0
}

pub fn points(points: &[[f64; 2]]) -> Vec<RawVec2> {
    points.iter().map(|&point| of(point)).collect()
}

pub fn ball(radius: f64) -> Collider {
    Shape::circle(of(radius)).unwrap().into()
}

pub fn block(width: f64, height: f64) -> Collider {
    Shape::rectangle(of(width), of(height)).unwrap().into()
}

/// A capsule that lies along x.
pub fn pill(core: f64, radius: f64) -> Collider {
    Shape::capsule(of([-core / 2.0, 0.0]), of([core / 2.0, 0.0]), of(radius)).unwrap().into()
}

pub fn segment(a: [f64; 2], b: [f64; 2]) -> Collider {
    Shape::segment(of(a), of(b)).unwrap().into()
}

pub fn polygon(corners: &[[f64; 2]]) -> Collider {
    Shape::convex(&points(corners)).unwrap().into()
}

pub fn chain(corners: &[[f64; 2]], closed: bool) -> Vec<Collider> {
    Shape::chain(&points(corners), closed).unwrap().into_iter().map(Collider::new).collect()
}

pub fn rounded(collider: Collider, radius: f64) -> Collider {
    Collider { shape: collider.shape.rounded(of(radius)).unwrap(), ..collider }
}

pub fn offset(collider: Collider, by: [f64; 2]) -> Collider {
    Collider { shape: collider.shape.placed(of(by), Angle::ZERO).unwrap(), ..collider }
}

pub fn slippery(collider: Collider) -> Collider {
    collider.friction(q!(0))
}

pub fn dynamic(at: [f64; 2], collider: Collider) -> BodyDef {
    BodyDef::dynamic().at(of(at)).collider(collider)
}

pub fn kinematic(at: [f64; 2], collider: Collider) -> BodyDef {
    BodyDef::kinematic().at(of(at)).collider(collider)
}

pub fn fixed(at: [f64; 2], collider: Collider) -> BodyDef {
    BodyDef::fixed().at(of(at)).collider(collider)
}

/// Its top is at 0.
pub fn floor() -> BodyDef {
    fixed([0.0, -1.0], block(400.0, 2.0))
}

/// A world in which nothing sleeps.
pub fn with_gravity(gravity: [f64; 2]) -> World {
    let mut settings = Settings::default();
    (settings.gravity, settings.sleep) = (of(gravity), false);
    World::with_settings(settings)
}

pub fn earth() -> World {
    with_gravity([0.0, -G])
}

pub fn space() -> World {
    with_gravity([0.0; 2])
}

/// Short forms of the calls that tests make most.
pub trait Play {
    fn add(&mut self, def: BodyDef) -> BodyHandle;
    fn join(&mut self, def: JointDef) -> JointId;
    /// Steps, and returns what `read` gives after each tick.
    fn trace<T>(&mut self, ticks: u32, read: impl FnMut(&World) -> T) -> Vec<T>;
    fn get(&self, key: impl BodyKey) -> &Body;

    /// Steps, and returns every event.
    fn run(&mut self, ticks: u32) -> Vec<Event> {
        self.trace(ticks, |world| world.events().to_vec()).concat()
    }

    fn at(&self, key: impl BodyKey) -> [f64; 2] {
        self.get(key).position().to_f64()
    }

    fn velocity(&self, key: impl BodyKey) -> [f64; 2] {
        self.get(key).velocity().to_f64()
    }

    fn degrees(&self, key: impl BodyKey) -> f64 {
        self.get(key).angle().to_f64()
    }

    fn spin(&self, key: impl BodyKey) -> f64 {
        self.get(key).angular_velocity().to_f64()
    }

    fn mass(&self, key: impl BodyKey) -> f64 {
        self.get(key).mass().unwrap().to_f64()
    }

    fn inertia(&self, key: impl BodyKey) -> f64 {
        self.get(key).inertia().unwrap().to_f64()
    }
}

impl Play for World {
    #[track_caller]
    fn add(&mut self, def: BodyDef) -> BodyHandle {
        self.spawn(def).unwrap()
    }

    #[track_caller]
    fn join(&mut self, def: JointDef) -> JointId {
        self.add_joint(def).unwrap()
    }

    fn trace<T>(&mut self, ticks: u32, mut read: impl FnMut(&World) -> T) -> Vec<T> {
        let tick = |_| {
            self.step();
            read(self)
        };
        (0..ticks).map(tick).collect()
    }

    #[track_caller]
    fn get(&self, key: impl BodyKey) -> &Body {
        self.try_body(key).unwrap()
    }
}

pub fn kinds(events: &[Event]) -> Vec<EventKind> {
    events.iter().map(|event| event.kind).collect()
}

pub fn spring(hertz: f64, damping_ratio: f64) -> Spring {
    Spring { hertz: of(hertz), damping_ratio: of(damping_ratio) }
}
