//! Editing levels, and walking through them.

use anyhow::{Result, ensure};
use samestep::{Angle, BodyDef, BodyId, Character, Position, Shape, Speed, Tile, TileMap, World, q};

use super::Bench;
use crate::measure::{Clock, Field};
use crate::scene::{Dice, Kind, Scene};

const EDITS: u32 = 500;
const VALID: &str = "the edit is valid";

/// One room of a level, in cells of 1 m. It has 20 tiles.
const ROOM: [&str; 5] = ["#...........", "#.......--..", "#...........", "#.../\\......", "############"];
const ROOM_CELLS: [u32; 2] = [ROOM[0].len() as u32, ROOM.len() as u32];
const ROOM_TILES: u32 = 20;

/// Rooms on top of each other and side by side, with about as many tiles as the benchmark's size.
struct Level {
    world: World,
    map: TileMap,
    body: BodyId,
    /// The bottom left cell of each.
    rooms: Vec<[u32; 2]>,
}

impl Level {
    /// With no tile drawn yet.
    fn blank(bench: &Bench) -> Result<Self> {
        let (count, [width, height]) = (bench.size / ROOM_TILES, ROOM_CELLS);
        let across = count.isqrt();
        let mut world = bench.start(&Scene::new(0));
        Ok(Self {
            map: TileMap::new(across * width, count.div_ceil(across) * height, [q!(1), q!(1)])?,
            body: world.spawn(BodyDef::fixed())?.id(),
            rooms: (0..count).map(|room| [room % across * width, room / across * height]).collect(),
            world,
        })
    }

    fn drawn(mut self) -> Result<Self> {
        self.rooms.iter().try_for_each(|&room| self.map.draw(&mut self.world, self.body, room, &ROOM))?;
        Ok(self)
    }
}

pub fn draw(bench: &Bench) -> Result<f64> {
    Ok(Clock::typical(|| {
        let level = Level::blank(bench).expect(VALID);
        bench.clock.time(|| level.drawn().expect(VALID)) / f64::from(bench.size)
    }))
}

/// Digs a floor tile and fills it in again. After a save, an edit has to copy what it changes.
pub fn dig(bench: &Bench, saving: bool) -> Result<f64> {
    let (Level { mut world, map, body, rooms }, mut dice) = (Level::blank(bench)?.drawn()?, Dice::new(9));
    let mut saved = World::new();
    Ok(Clock::typical(|| {
        let cells = (0..EDITS).map(|_| {
            let [left, floor] = rooms[dice.whole(0..rooms.len() as u32) as usize];
            [left + dice.whole(0..ROOM_CELLS[0]), floor]
        });
        let edits: Vec<_> = cells.flat_map(|cell| [(cell, Tile::Empty), (cell, Tile::Solid)]).collect();
        bench.clock.time_each(&edits, |&(cell, tile)| {
            if saving {
                saved.clone_from(&world);
            }
            map.set(&mut world, body, cell, tile).expect(VALID);
        })
    }))
}

/// Teleports a static prop to a random place among the others.
pub fn move_static(bench: &Bench) -> Result<f64> {
    let (field, mut dice) = (Field::new(bench.size, Kind::Static), Dice::new(10));
    let mut world = bench.start(&field.scene);
    Ok(Clock::typical(|| {
        let places =
            field.probes(&mut dice, EDITS, 0.0).into_iter().map(|[at, _]| Position::from_f64(at).expect(VALID));
        let moves: Vec<_> = places.map(|at| (BodyId(dice.whole(1..=bench.size)), at)).collect();
        bench.clock.time_each(&moves, |&(body, at)| world.teleport(body, at, Angle::ZERO).expect(VALID))
    }))
}

/// A character in each room runs over its hump, jumps, and turns at its ends. The ticks between moves are not counted.
pub fn characters(bench: &Bench, shape: Shape) -> Result<f64> {
    const TICKS: u32 = 64;
    let (Level { mut world, rooms, .. }, mut dice) = (Level::blank(bench)?.drawn()?, Dice::new(11));
    let mut heroes = Vec::new();
    for [left, floor] in rooms.iter().map(|room| room.map(f64::from)) {
        let at = Position::from_f64([left + dice.between(2.0, 10.0), floor + 2.7])?;
        let body = world.spawn(BodyDef::kinematic().at(at).collider(shape.clone()))?;
        heroes.push((body, Character::default(), Position::from_f64([left + 6.0, floor])?));
    }
    let mut grounded = 0;
    let mut tick = || {
        let moving = bench.clock.time(|| {
            for (body, hero, middle) in &mut heroes {
                let offset = (world.try_body(*body).expect(VALID).position() - *middle).to_f64()[0];
                let heading = if offset.abs() > 4.0 { -offset } else { hero.velocity.to_f64()[0] };
                hero.run(Speed::from_f64(4_f64.copysign(heading)).expect(VALID));
                if hero.is_grounded() && dice.whole(0..100) == 0 {
                    hero.jump(q!(5));
                }
                hero.move_and_slide(&mut world, *body).expect(VALID);
                grounded += u32::from(hero.is_grounded());
            }
        });
        world.step();
        moving / rooms.len() as f64
    };
    // They land first.
    (0..TICKS / 2).for_each(|_| _ = tick());
    let seconds = (0..TICKS).map(|_| tick()).sum::<f64>() / f64::from(TICKS);
    ensure!(grounded > 0, "no character stood on the ground");
    Ok(seconds)
}
