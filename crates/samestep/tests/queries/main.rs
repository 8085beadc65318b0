//! Queries, the character controller, tile maps and blasts.

mod blasts;
mod brute_force;
mod casts;
mod character;
mod character_platforms;
mod contacts;
mod oracle;
mod rig;
mod tiles;

use samestep::{BodyDef, BodyId, Collider, GeometryPoint, Length, Position, RawVec2, Shape, TileMap, World};

fn raw(metres: f64) -> i32 {
    (metres * 65536.0).round() as i32
}

fn metres(raw: [i32; 2]) -> [f64; 2] {
    raw.map(|part| f64::from(part) / 65536.0)
}

fn length(metres: f64) -> Length {
    Length::from_raw(raw(metres) as u32)
}

fn vector(x: f64, y: f64) -> RawVec2 {
    RawVec2::from_raw([raw(x), raw(y)])
}

fn point(x: f64, y: f64) -> GeometryPoint {
    vector(x, y).into()
}

fn position(x: f64, y: f64) -> Position {
    Position::from_raw([raw(x), raw(y)])
}

fn rectangle(width: f64, height: f64) -> Shape {
    Shape::rectangle(length(width), length(height)).unwrap()
}

fn circle(radius: f64) -> Shape {
    Shape::circle(length(radius)).unwrap()
}

fn spawn(world: &mut World, body: BodyDef, [x, y]: [f64; 2], collider: impl Into<Collider>) -> BodyId {
    world.spawn(body.at(position(x, y)).collider(collider)).unwrap().id()
}

/// One-metre tiles, with their bottom left corner at `[x, y]`.
fn level(world: &mut World, [x, y]: [f64; 2], lines: &[impl AsRef<str>]) -> (BodyId, TileMap) {
    let body = world.spawn(BodyDef::fixed().at(position(x, y))).unwrap().id();
    let columns = lines.iter().map(|line| line.as_ref().len()).max().unwrap();
    let map = TileMap::new(columns as u32, lines.len() as u32, [length(1.0); 2]).unwrap();
    map.draw(world, body, [0, 0], lines).unwrap();
    (body, map)
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, bound: u32) -> u32 {
        (self.next() % u64::from(bound)) as u32
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.next() >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn vector(&mut self, most: f64) -> RawVec2 {
        vector(self.between(-most, most), self.between(-most, most))
    }

    /// Half of them square, since parallel faces are a case of their own.
    fn angle(&mut self) -> samestep::Angle {
        samestep::Angle::from_raw(self.next() as u32 & [3 << 30, u32::MAX][self.below(2) as usize])
    }

    fn shape(&mut self, size: f64) -> Shape {
        let (a, b, radius) = (self.vector(size), self.vector(size), length(size * self.between(0.05, 0.5)));
        let corners = 3 + self.below(4);
        let corner = |i: u32| (f64::from(i) + self.between(0.0, 0.7)) / f64::from(corners) * std::f64::consts::TAU;
        let polygon: Vec<_> =
            (0..corners).map(corner).map(|turn| vector(size * turn.cos(), size * turn.sin())).collect();
        match self.below(6) {
            0 => Shape::circle(radius),
            1 => Shape::capsule(a, b, radius),
            2 => Shape::segment(a, b),
            3 => Shape::rectangle(length(size), radius),
            4 => Shape::convex(&polygon).and_then(|sharp| sharp.rounded(radius)),
            _ => Shape::convex(&polygon),
        }
        .unwrap()
    }
}

fn mirrored(shape: &Shape) -> Shape {
    let vertices: Vec<_> = shape.vertices().map(|vertex| RawVec2::from_raw(flip(vertex.raw()))).collect();
    Shape::from_parts(&vertices, shape.radius(), false).unwrap()
}

fn flip([x, y]: [i32; 2]) -> [i32; 2] {
    [-x, y]
}
