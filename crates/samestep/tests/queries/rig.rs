//! A character in a world, and its twin in the mirror image of that world, which must match it on every tick.

use crate::*;
use samestep::{Character, LinearVelocity, Speed, q};

pub const HERO: BodyId = BodyId(1);

#[derive(Clone)]
pub struct Rig {
    pub worlds: [World; 2],
    pub heroes: [Character; 2],
}

pub fn speed(metres_a_second: f64) -> Speed {
    Speed::from_raw((metres_a_second * f64::from(1 << 24)).round() as i32)
}

/// A box and a capsule, 0.75 m by 1.5 m, each with its origin at its feet.
pub fn figures() -> [Shape; 2] {
    let block = rectangle(0.75, 1.5).placed(q!(0, 0.75), q!(0)).unwrap();
    [block, Shape::capsule(q!(0, 0.375), q!(0, 1.125), q!(0.375)).unwrap()]
}

pub fn assert_near(found: f64, expected: f64, slack: f64) {
    assert!((found - expected).abs() <= slack, "found {found}, expected {expected}");
}

impl Rig {
    /// One for each of the [`figures`].
    pub fn both(at: [f64; 2]) -> [Self; 2] {
        figures().map(|shape| {
            let mut rig = Self { worlds: [World::new(), World::new()], heroes: [Character::default(); 2] };
            rig.add(BodyDef::kinematic(), at, shape);
            rig
        })
    }

    pub fn add(&mut self, body: BodyDef, [x, y]: [f64; 2], collider: impl Into<Collider>) -> BodyId {
        let collider = collider.into();
        let image =
            Collider { shape: mirrored(&collider.shape), surface_speed: -collider.surface_speed, ..collider.clone() };
        let velocity = LinearVelocity::from_raw(flip(body.velocity.raw()));
        let twin = body.clone().angle(-body.angle).velocity(velocity).angular_velocity(-body.angular_velocity);
        spawn(&mut self.worlds[1], twin, [-x, y], image);
        spawn(&mut self.worlds[0], body, [x, y], collider)
    }

    /// A static box, from its left, bottom, right and top.
    pub fn block(&mut self, [left, bottom, right, top]: [f64; 4]) -> BodyId {
        self.add(BodyDef::fixed(), [(left + right) / 2.0, (bottom + top) / 2.0], rectangle(right - left, top - bottom))
    }

    /// A static floor whose top is at 0.
    pub fn floor(&mut self) -> BodyId {
        self.block([-100.0, -1.0, 100.0, 0.0])
    }

    pub fn tiles(&mut self, [x, y]: [f64; 2], lines: &[impl AsRef<str>]) {
        let flip = |tile| match tile {
            '/' => '\\',
            '\\' => '/',
            other => other,
        };
        let image: Vec<String> = lines.iter().map(|line| line.as_ref().chars().rev().map(flip).collect()).collect();
        level(&mut self.worlds[0], [x, y], lines);
        level(&mut self.worlds[1], [-x - image[0].len() as f64, y], &image);
    }

    pub fn drive(&mut self, body: BodyId, [x, y]: [f64; 2]) {
        for (world, sign) in self.worlds.iter_mut().zip([1.0, -1.0]) {
            world.set_velocity(body, LinearVelocity::new(speed(sign * x), speed(y))).unwrap();
        }
    }

    pub fn edit(&mut self, change: impl Fn(&mut Character)) {
        self.heroes.iter_mut().for_each(change);
    }

    pub fn hero(&self) -> &Character {
        &self.heroes[0]
    }

    pub fn place_of(&self, body: BodyId) -> [f64; 2] {
        metres(self.worlds[0].try_body(body).unwrap().position().raw())
    }

    pub fn feet(&self) -> [f64; 2] {
        self.place_of(HERO)
    }

    /// Runs at a speed for some ticks, and returns on how many of them it was in the air.
    pub fn run(&mut self, metres_a_second: f64, ticks: u32) -> u32 {
        let mut airborne = 0;
        for _ in 0..ticks {
            let [ours, theirs] = [0, 1].map(|side| {
                let (world, hero) = (&mut self.worlds[side], &mut self.heroes[side]);
                hero.run(speed([metres_a_second, -metres_a_second][side]));
                hero.move_and_slide(world, HERO).unwrap();
                world.step();
                let seen = |raw: [i32; 2]| if side == 0 { raw } else { flip(raw) };
                let normals = [hero.ground(), hero.wall(), hero.ceiling()].map(|it| it.map(|it| seen(it.normal.raw())));
                (seen(world.try_body(HERO).unwrap().position().raw()), seen(hero.velocity.raw()), normals)
            });
            assert_eq!(ours, theirs, "the mirror differs at tick {}", self.worlds[0].tick());
            airborne += u32::from(!self.hero().is_grounded());
        }
        airborne
    }
}
