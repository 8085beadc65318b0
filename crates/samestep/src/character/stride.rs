//! What a character does by itself in a tick: walking, stepping, jumping and falling.

use super::{
    Character, Surface, Touches,
    surroundings::{NOTICE, SKIN, Surroundings},
    sweep::Block,
    with_speed,
};
use crate::{
    Angle, AngleDelta, GeometryPoint, LinearVelocity, RawVec2, Speed, UnitVec2, geom::height, round,
    state::proxy::Proxy,
};

/// Each turn of a move passes one change of slope, step or wall.
const MAX_TURNS: usize = 6;

/// A slope drawn at the limit is walkable, however its corners were rounded.
const SLOPE_SLACK: AngleDelta = AngleDelta::lit("0.1");

/// A round foot holds on to a ledge until the normal is within 4° of level: a Q30 sine.
const LEAST_GRIP: i64 = 1 << 26;

/// The ground is looked for at least this far down, and a step this far ahead: raw metres.
const LEAST_PROBE: i64 = 4 * SKIN as i64;

const NOTHING: &dyn Fn(&Proxy) -> bool = &|_| false;

/// A raw length along a Q30 direction.
pub fn scaled(direction: [i32; 2], length: i64) -> RawVec2 {
    let length = i64::from(round::saturate(length));
    RawVec2::from_raw(direction.map(|part| round::saturate(round::shift(i64::from(part) * length, 30))))
}

/// One tick's move, as far as it has got.
#[derive(Clone, Copy)]
pub struct Stride<'a> {
    character: &'a Character,
    pub(super) around: &'a Surroundings<'a>,
    /// Q30, like `right`.
    pub(super) up: [i32; 2],
    right: [i32; 2],
    /// The Q30 cosine and sine of the slope limit.
    limit: [i64; 2],
    /// From where it started.
    pub(super) offset: RawVec2,
    velocity: LinearVelocity,
    pub(super) touches: Touches,
}

impl<'a> Stride<'a> {
    pub fn new(character: &'a Character, around: &'a Surroundings<'a>) -> Self {
        let (up, limit) = (character.upwards(), Angle::from(character.max_slope) + SLOPE_SLACK);
        Self {
            character,
            around,
            up: up.raw(),
            right: (-up.perp()).raw(),
            limit: limit.rotation().raw().map(i64::from),
            offset: RawVec2::ZERO,
            velocity: character.velocity,
            touches: Touches::default(),
        }
    }

    /// Makes the whole move, given what gravity adds in a tick. Returns the velocity that it tried to have.
    pub fn run(&mut self, gravity: LinearVelocity) -> LinearVelocity {
        self.ride();
        self.escape();
        // The mean of the velocities before and after makes a jump an exact parabola.
        let mean = self.velocity + gravity / 2;
        self.velocity += gravity;
        let (up, ground) = (UnitVec2::from_raw(self.up), self.around.ground);
        let carried = ground.map_or(LinearVelocity::ZERO, |it| self.around.velocity(it.body, it.point));
        let [side, rise] = self.split(mean.over_ticks(1).raw());
        let drops = self.character.dropping && self.drop_through();
        match ground {
            _ if self.character.up.is_none() => self.slide(mean.over_ticks(1), NOTHING, Self::bump),
            Some(ground) if rise <= 0 && !drops => self.stroll(side + self.conveyed(ground)),
            _ => match self.fly(side, rise) {
                Some(left) if left != 0 => self.stroll(left),
                None if rise == 0 => self.settle(SKIN.into()),
                _ => {}
            },
        }
        if self.touches.ground.is_some() {
            self.velocity = with_speed(self.velocity, up, Speed::ZERO);
        } else if self.touches.ceiling.is_none() {
            // A lift that goes down takes nothing from a jump.
            self.velocity += up * if drops { carried.along(up) } else { carried.along(up).max(Speed::ZERO) };
        }
        mean + carried
    }

    /// The whole travel, the velocity that is left, and what it touched.
    pub fn finish(self) -> (RawVec2, LinearVelocity, Touches) {
        (self.offset, self.velocity, self.touches)
    }

    /// The parts of a vector to the right and up.
    fn split(&self, vector: [i32; 2]) -> [i64; 2] {
        [self.right, self.up].map(|axis| round::shift(height(axis, &vector), 30))
    }

    fn join(&self, side: i64, rise: i64) -> RawVec2 {
        scaled(self.right, side) + scaled(self.up, rise)
    }

    /// Raw metres above where its origin started.
    pub(super) fn height_of(&self, point: GeometryPoint) -> i64 {
        self.split((point - self.around.origin).raw())[1]
    }

    pub(super) fn height_of_feet(&self) -> i64 {
        let lowest = -self.around.hull_at(self.offset).view().support(self.up.map(|k| -k));
        round::shift(lowest - height(self.up, &self.around.origin.raw()), 30) - i64::from(SKIN)
    }

    pub(super) fn is_walkable(&self, normal: [i32; 2]) -> bool {
        self.character.up.is_some() && self.split(normal)[1] >= self.limit[0]
    }

    /// Goes as far as it can. Returns what is left of `travel`, and what stopped it.
    pub(super) fn advance(&mut self, travel: RawVec2, ignores: &dyn Fn(&Proxy) -> bool) -> (RawVec2, Option<Block>) {
        let (done, block) = self.around.sweep(self.offset, travel, ignores);
        self.offset += done;
        (travel - done, block)
    }

    /// Records a wall or a ceiling, and returns whether it is a ceiling.
    pub(super) fn note(&mut self, block: &Block) -> bool {
        let [across, upward] = self.split(block.normal);
        let is_ceiling = self.character.up.is_some() && -upward >= across.abs();
        let slot = if is_ceiling { &mut self.touches.ceiling } else { &mut self.touches.wall };
        *slot = Some(self.around.surface(block, self.offset));
        is_ceiling
    }

    /// Records what it ran into, and stops moving that way. It keeps its speed against what it may be able to push.
    fn bump(&mut self, block: &Block) {
        let away = match (self.note(block), self.character.up) {
            (true, _) => self.up.map(|k| -k),
            _ if block.proxy.is(Proxy::DYNAMIC) => return,
            (_, None) => block.normal,
            (_, Some(_)) => self.right.map(|k| k * self.split(block.normal)[0].signum() as i32),
        };
        let away = UnitVec2::from_raw(away);
        self.velocity -= away * self.velocity.along(away).min(Speed::ZERO);
    }

    /// The ground that `block` is, if it can stand on it: a gentle slope, or a ledge at most a step above its feet.
    fn footing(&self, block: &Block) -> Option<Surface> {
        let surface = self.around.surface(block, self.offset);
        if self.is_walkable(block.normal) {
            return Some(surface);
        }
        let (solid, reach) = (self.around.solid(&block.proxy, block.hull.view()), self.step_height().max(SKIN.into()));
        let grips = self.split(block.normal)[1] > LEAST_GRIP
            && i64::from(solid.hull.radius) <= reach
            && self.height_of(surface.point) - self.height_of_feet() <= reach + i64::from(NOTICE);
        let corner = solid.corner_towards(block.normal).filter(|_| grips)?;
        let tops = solid.faces_at(corner).into_iter().filter(|&face| self.is_walkable(face));
        let top =
            tops.filter(|&face| !solid.is_corner_hidden(corner, face, None)).max_by_key(|&it| self.split(it)[1])?;
        Some(Surface { normal: UnitVec2::from_raw(top), ..surface })
    }

    fn step_height(&self) -> i64 {
        self.character.step_height.raw().into()
    }

    /// How far a conveyor takes it to the right in a tick: raw metres.
    fn conveyed(&self, ground: Surface) -> i64 {
        let collider = self.around.world.body(ground.body).and_then(|body| body.collider(ground.collider));
        let speed = collider.map_or(Speed::ZERO, |collider| collider.surface_speed);
        self.split((-ground.normal.perp() * speed.over_ticks(1)).raw())[0]
    }

    /// Sinks just past the top of the one-way platform that it is on, from where it no longer counts.
    fn drop_through(&mut self) -> bool {
        let (one_way, sink) = (|proxy: &Proxy| proxy.is(Proxy::ONE_WAY), 2 * i64::from(SKIN));
        // A round foot is a little above the corner of solid ground that it overhangs.
        let mut tried = *self;
        let solid = tried.advance(self.join(0, -self.step_height().max(sink)), &one_way).1;
        let solid = solid.and_then(|block| tried.footing(&block));
        let is_held = solid.is_some_and(|ground| self.height_of(ground.point) > self.height_of_feet() - sink);
        if is_held || self.around.ground.is_none() {
            return false;
        }
        self.advance(self.join(0, -sink), &one_way);
        self.around.let_go();
        true
    }

    /// Walks `side` raw metres to the right, and follows the ground down.
    fn stroll(&mut self, side: i64) {
        let before = self.split(self.offset.raw())[1];
        self.touches.ground = None;
        self.walk(side);
        let climbed = (self.split(self.offset.raw())[1] - before).max(0);
        let downhill = round::div(side.abs() * self.limit[1], self.limit[0]);
        self.settle(climbed + downhill + i64::from(self.character.snap.raw()));
    }

    fn walk(&mut self, mut side: i64) {
        let mut slope = [0, 1];
        for _ in 0..MAX_TURNS {
            let climb = round::div(-side * slope[0], slope[1]).max(0);
            let (left, Some(block)) = self.advance(self.join(side, climb), NOTHING) else { return };
            side = self.split(left.raw())[0];
            if self.is_walkable(block.normal) {
                slope = self.split(block.normal);
            } else if let Some(left) = self.step_up(side) {
                (side, slope) = (left, [0, 1]);
            } else {
                return self.bump(&block);
            }
        }
    }

    /// Goes up, across and down, if that gets it somewhere that it can stand. Returns what is left of `side`.
    fn step_up(&mut self, side: i64) -> Option<i64> {
        let (mut tried, ahead) = (*self, side.signum() * side.abs().max(LEAST_PROBE));
        let lift = Some(self.step_height()).filter(|&lift| lift > 0 && side != 0)?;
        let lifted = lift - self.split(tried.advance(self.join(0, lift), NOTHING).0.raw())[1];
        let left = self.split(tried.advance(self.join(ahead, 0), NOTHING).0.raw())[0];
        if (ahead - left).abs() <= i64::from(SKIN) {
            return None;
        }
        if let (_, Some(block)) = tried.advance(self.join(0, -lifted), NOTHING) {
            let rise = self.height_of(tried.footing(&block)?.point) - self.height_of_feet();
            if rise > lift + i64::from(NOTICE) {
                return None;
            }
        }
        self.offset = tried.offset;
        Some(side.signum() * (side.abs() - (ahead - left).abs()).max(0))
    }

    /// Goes down to the ground, if there is any within `reach` raw metres.
    fn settle(&mut self, reach: i64) {
        let mut tried = *self;
        if tried.fly(0, -reach.max(LEAST_PROBE)).is_some() {
            (self.offset, self.touches.ground) = (tried.offset, tried.touches.ground);
        }
    }

    /// Moves through the air. If it lands, returns what is left of `side`.
    fn fly(&mut self, mut side: i64, mut rise: i64) -> Option<i64> {
        // Which way the slope that it is sliding down pushes it.
        let mut lean = 0;
        for _ in 0..MAX_TURNS {
            let (left, block) = self.advance(self.join(side, rise), NOTHING);
            let (block, is_rising) = (block?, rise > 0);
            let [across, upward] = self.split(block.normal);
            [side, rise] = self.split(left.raw());
            // Between two slopes that are too steep it can fall no farther, and must be able to jump.
            let wedge = || Surface { normal: UnitVec2::from_raw(self.up), ..self.around.surface(&block, self.offset) };
            let ground = self.footing(&block).or_else(|| (lean * across < 0).then(wedge));
            if ground.is_some() && !(is_rising && (block.corner || !self.is_walkable(block.normal))) {
                self.touches.ground = ground;
                return Some(side);
            }
            self.bump(&block);
            if -upward >= across.abs() {
                rise = round::div(-side * across, upward).min(0);
                continue;
            }
            if !is_rising && upward > across.abs() {
                rise = round::shift(rise * round::shift(across * across, 30), 30);
            }
            // Its rise or fall goes on unchanged, and the wall decides how it moves sideways.
            side = round::div(-rise * upward, across);
            lean = if is_rising || upward < 0 { 0 } else { across.signum() };
        }
        None
    }
}
