//! Tile maps.

use crate::*;
use samestep::{Tile, q};

#[test]
fn cells_read_back_and_roll_back() {
    let mut world = World::new();
    let (body, map) = level(&mut world, [10.0, 20.0], &["-/\\", "#. "]);
    let read = |world: &World| [0, 1, 2, 3, 4, 5].map(|index| map.get(world, body, map.cell(index).unwrap()).unwrap());
    let drawn = [Tile::Solid, Tile::Empty, Tile::Empty, Tile::OneWay, Tile::Rising, Tile::Falling];
    assert_eq!(read(&world), drawn);
    let hit = world.query().ray(q!(11.25, 30), q!(0, -20)).unwrap();
    assert_eq!((map.cell(hit.collider), hit.point), (Some([1, 1]), q!(11.25, 21.25)));
    assert_eq!(
        [hit.point, q!(9.9, 20), q!(13, 20)].map(|at| map.cell_at(&world, body, at)),
        [Some([1, 1]), None, None]
    );

    let saved = world.clone();
    map.set(&mut world, body, [0, 0], Tile::Empty).unwrap();
    assert_eq!(read(&world)[0], Tile::Empty);
    map.set(&mut world, body, [0, 0], Tile::Solid).unwrap();
    assert_eq!(world.hash(), saved.hash());
    map.draw(&mut world, body, [1, 0], &["##", "##"]).unwrap();
    world.clone_from(&saved);
    assert_eq!(read(&world), drawn);
}

#[test]
fn bad_maps_and_cells_are_refused_and_change_nothing() {
    let mut world = World::new();
    let (body, map) = level(&mut world, [0.0; 2], &["##"]);
    let hash = world.hash();
    assert!(map.set(&mut world, body, [2, 0], Tile::Solid).unwrap_err().to_string().contains("within the tile map"));
    assert!(map.draw(&mut world, body, [0, 0], &[".x"]).unwrap_err().to_string().contains("a tile must be one of"));
    assert!(map.draw(&mut world, body, [0, 0], &["..."]).is_err());
    assert_eq!(world.hash(), hash);
    assert!(TileMap::new(20_000, 1, [q!(1), q!(1)]).unwrap_err().to_string().contains("16384 m"));
    assert!(TileMap::new(1, 1, [q!(0), q!(1)]).is_err());
    assert!(TileMap::new(100_000, 100_000, [q!(0.01), q!(0.01)]).is_err());
}

#[test]
fn a_drawing_that_makes_a_body_too_heavy_changes_nothing() {
    let mut world = World::new();
    let raft = world.spawn(BodyDef::dynamic()).unwrap();
    let mut map = TileMap::new(3, 1, [q!(1), q!(1)]).unwrap();
    map.surface.density = q!(100_000);
    let hash = world.hash();
    assert!(map.draw(&mut world, raft, [0, 0], &["###"]).unwrap_err().to_string().contains("262143 kg"));
    assert_eq!(world.hash(), hash);
    map.draw(&mut world, raft, [0, 0], &["#.#"]).unwrap();
    let raft = world.try_body(raft).unwrap();
    assert_eq!((raft.mass(), raft.centre_of_mass()), (Some(q!(200_000)), q!(1.5, 0.5)));
}

#[test]
fn digging_out_a_tile_drops_what_slept_on_it() {
    let mut world = World::new();
    let (body, map) = level(&mut world, [-1.5, -2.0], &["###", "###"]);
    let ball = spawn(&mut world, BodyDef::dynamic(), [0.0, 0.3], circle(0.3));
    (0..100).for_each(|_| world.step());
    assert!(world.try_body(ball).unwrap().is_asleep());
    map.set(&mut world, body, [1, 1], Tile::Empty).unwrap();
    (0..100).for_each(|_| world.step());
    assert!((metres(world.try_body(ball).unwrap().position().raw())[1] + 0.7).abs() < 0.01);
}

#[test]
fn a_box_slides_over_tiles_as_over_one_slab() {
    let mut world = World::new();
    level(&mut world, [-1.0, -1.0], &["#".repeat(20)]);
    let slider = Collider::new(rectangle(0.5, 0.5)).friction(q!(0));
    let body = spawn(&mut world, BodyDef::dynamic().velocity(q!(5, 0)), [0.0, 0.25], slider);
    (0..192).for_each(|_| world.step());
    let [x, y] = metres(world.try_body(body).unwrap().position().raw());
    assert!((x - 15.0).abs() < 0.01 && (y - 0.25).abs() < 0.005, "{x} {y}");
}
