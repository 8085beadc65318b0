//! Random queries of random worlds, against a test of every collider.

use crate::{oracle::*, *};
use samestep::{Aabb, Angle, BodyKind, Cast, CastHit, Overlap, Region, Transform, q};

/// Where bodies are, how far they spread and how large they are, in metres; and the error allowed, in raw units.
#[derive(Clone, Copy)]
struct Arena {
    centre: [f64; 2],
    spread: f64,
    size: f64,
    slack: f64,
    bodies: u32,
}

const ARENAS: [Arena; 7] = [
    Arena { centre: [0.0, 0.0], spread: 10.0, size: 1.5, slack: 3.0, bodies: 40 },
    Arena { centre: [16_380.0, -16_380.0], spread: 10.0, size: 1.5, slack: 3.0, bodies: 40 },
    Arena { centre: [-9_000.0, 16_383.0], spread: 0.3, size: 0.05, slack: 3.0, bodies: 40 },
    Arena { centre: [0.0, 0.0], spread: 16_384.0, size: 2_000.0, slack: 32.0, bodies: 40 },
    Arena { centre: [0.0, 0.0], spread: 16_384.0, size: 8_000.0, slack: 32.0, bodies: 40 },
    // With so many awake, queries go by a list of their centres.
    Arena { centre: [0.0, 0.0], spread: 30.0, size: 1.0, slack: 3.0, bodies: 700 },
    Arena { centre: [-16_360.0, 16_360.0], spread: 30.0, size: 1.0, slack: 3.0, bodies: 700 },
];

impl Arena {
    fn place(&self, random: &mut Random) -> Position {
        position(self.centre[0], self.centre[1]) + random.vector(self.spread)
    }

    fn body(&self, random: &mut Random) -> BodyDef {
        let kind = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic][random.below(3) as usize];
        let shapes: Vec<_> = (0..1 + random.below(4) / 3).map(|_| random.shape(self.size.min(5_000.0))).collect();
        let body = BodyDef::new(kind).mass(q!(1)).at(self.place(random)).angle(random.angle());
        body.asleep(random.below(3) == 0).colliders(shapes)
    }

    fn world(&self, random: &mut Random) -> World {
        let mut world = World::new();
        (0..self.bodies).for_each(|_| _ = world.spawn(self.body(random)).unwrap());
        world
    }

    fn check_cast(&self, world: &World, random: &mut Random) -> usize {
        let (from, angle, shape) = (self.place(random), random.angle(), random.shape(self.size));
        let travel =
            RawVec2::from_raw(random.vector(2.0 * self.spread).raw().map(|k| k * i32::from(random.below(6) > 0)));
        let (cast, mover) = match random.below(2) {
            0 => (Cast::ray(from.into(), travel), Blob::point(from.raw())),
            _ => (Cast::shape(&shape, from, angle, travel), Blob::new(&shape, &Transform::new(from, angle))),
        };
        let hits = world.query().cast_all(&cast);
        assert!(hits.is_sorted_by_key(|hit| hit.fraction));
        assert_eq!(world.query().cast(&cast), hits.first().copied());
        let mut few = [CastHit::default(); 3];
        let filled = world.query().cast_into(&cast, &mut few);
        assert_eq!((filled.found, filled.is_truncated()), (hits.len(), hits.len() > 3));
        assert_eq!(few[..filled.len], hits[..hits.len().min(3)]);

        for (key, solid) in blobs(world) {
            let hit = hits.iter().find(|hit| (hit.body.0, hit.collider) == key);
            let crossed = solid.is_crossed(&mover, travel.raw(), self.slack);
            assert_ne!(crossed, Some(hit.is_none()), "{cast:?} {solid:?}");
            let Some(hit) = hit else { continue };
            let there = mover.moved(travel.raw(), f64::from(hit.fraction.raw()) / f64::from(1 << 30));
            let (gap, normal) = (solid.gap(&there), hit.normal.raw().map(f64::from));
            assert!(gap < self.slack && (hit.starts_inside || gap > -self.slack), "{gap} {hit:?} {cast:?} {solid:?}");
            assert!((solid.gap_along(&there, normal) - gap).abs() < 2.0 * self.slack, "{hit:?} {cast:?} {solid:?}");
            if !hit.starts_inside {
                let (point, near) = (Blob::point(hit.point.raw()), 8.0 + 2.0 * self.slack);
                assert!(
                    solid.gap(&point).abs() < near && there.gap(&point).abs() < 2.0 * near,
                    "{hit:?} {cast:?} {solid:?}"
                );
                assert!(normal[0] * f64::from(travel.raw()[0]) + normal[1] * f64::from(travel.raw()[1]) < 1e12);
            }
        }
        hits.len()
    }

    fn check_overlap(&self, world: &World, random: &mut Random) -> usize {
        let (at, angle, shape) = (self.place(random), random.angle(), random.shape(self.size));
        let (radius, corner) = (length(random.between(0.01, 1.0) * self.spread), self.place(random));
        let bounds = Aabb::new(at.into(), GeometryPoint::from(corner) + vector(0.001, 0.001));
        let [left, bottom, right, top] = bounds.raw().map(f64::from);
        let corners = vec![[left, bottom], [right, bottom], [right, top], [left, top]];
        let (region, blob) = match random.below(4) {
            0 => (Region::point(at.into()), Blob::point(at.raw())),
            1 => (Region::circle(at.into(), radius), Blob { radius: radius.raw().into(), ..Blob::point(at.raw()) }),
            2 => (Region::aabb(bounds), Blob { vertices: corners, radius: 0.0 }),
            _ => (Region::shape(&shape, at, angle), Blob::new(&shape, &Transform::new(at, angle))),
        };
        let found = world.query().overlaps(&region);
        assert!(found.is_sorted_by(|a, b| a < b));
        assert_eq!(world.query().any_overlap(&region), !found.is_empty());
        let mut few = [Overlap::default(); 6];
        let filled = world.query().overlaps_into(&region, &mut few);
        assert_eq!((filled.found, &few[..filled.len]), (found.len(), &found[..found.len().min(6)]));
        for ((body, collider), solid) in blobs(world) {
            let (gap, is_found) = (solid.gap(&blob), found.contains(&Overlap { body: BodyId(body), collider }));
            assert!(gap.abs() < self.slack || is_found == (gap < 0.0), "{gap} {region:?} {solid:?}");
        }
        found.len()
    }

    fn check_closest(&self, world: &World, random: &mut Random) -> usize {
        let (from, within) = (self.place(random), length(random.between(0.0, 0.3) * self.spread));
        let (all, point) = (blobs(world), Blob::point(from.raw()));
        let least = all.iter().map(|(_, solid)| solid.gap(&point)).fold(f64::MAX, f64::min);
        let Some(nearest) = world.query().closest(from.into(), within) else {
            assert!(least > f64::from(within.raw()) - self.slack);
            return 0;
        };
        assert!((f64::from(nearest.distance.raw()) - least).abs() < self.slack, "{nearest:?} {least}");
        assert!(i64::from(nearest.distance.raw()) <= i64::from(within.raw()));
        let (solid, there) =
            (all.iter().find(|it| it.0 == (nearest.body.0, nearest.collider)), Blob::point(nearest.point.raw()));
        assert!(
            solid.unwrap().1.gap(&there).abs() < self.slack && (there.gap(&point) - least.abs()).abs() < self.slack
        );
        1
    }
}

fn check_everywhere(check: fn(&Arena, &World, &mut Random) -> usize) {
    for (seed, arena) in (0..).zip(ARENAS) {
        let (mut random, mut found, worlds) = (Random(seed), 0, 160_usize.div_ceil(arena.bodies as usize));
        for _ in 0..worlds {
            let world = arena.world(&mut random);
            let hash = world.hash();
            found += (0..100).map(|_| check(&arena, &world, &mut random)).sum::<usize>();
            assert_eq!(world.hash(), hash);
        }
        assert!(found > 25 * worlds, "arena {seed} is too empty to test anything");
    }
}

#[test]
fn casts_agree_out_to_the_edge_of_the_world() {
    check_everywhere(Arena::check_cast);
}

#[test]
fn overlaps_agree_out_to_the_edge_of_the_world() {
    check_everywhere(Arena::check_overlap);
}

#[test]
fn closest_points_agree_out_to_the_edge_of_the_world() {
    check_everywhere(Arena::check_closest);
}

#[test]
fn queries_see_every_write_at_once_and_change_no_hash() {
    check_writes(ARENAS[0], 500);
    check_writes(ARENAS[5], 150);
}

fn check_writes(arena: Arena, writes: usize) {
    let mut random = Random(7);
    let mut world = arena.world(&mut random);
    let (mut unasked, mut saved) = (world.clone(), world.clone());
    for _ in 0..writes {
        let (id, choice) = (BodyId(1 + random.below(arena.bodies * 3 / 2)), random.below(40));
        let (body, to, shape) = (arena.body(&mut random).id(id.0), arena.place(&mut random), random.shape(1.0));
        for world in [&mut world, &mut unasked] {
            let _absent = match choice {
                0 => {
                    world.step();
                    Ok(())
                }
                1 => {
                    world.clone_from(&saved);
                    Ok(())
                }
                2..6 => world.despawn(id),
                6..16 => world.spawn(body.clone()).map(drop),
                16..24 => world.teleport(id, to, Angle::ZERO),
                24..28 => world.set_collider(id, choice % 2, shape.clone()),
                28..30 => world.edit_collider(id, 0, |collider| collider.enabled ^= true),
                30..32 => world.edit_properties(id, |properties| properties.enabled ^= true),
                32..34 => world.edit_properties(id, |properties| properties.kind = body.properties.kind),
                _ => world.set_velocity(id, q!(3, 1)),
            };
        }
        if choice == 39 {
            saved.clone_from(&world);
        }
        // Sometimes enough to have every index built.
        let everything = Region::circle(point(0.0, 0.0), length(100.0));
        let expected: Vec<_> =
            blobs(&world).iter().map(|it| Overlap { body: BodyId(it.0.0), collider: it.0.1 }).collect();
        (0..[1, 1, 1, 1, 1, 1, 40, 200][random.below(8) as usize])
            .for_each(|_| assert_eq!(world.query().overlaps(&everything), expected));
        arena.check_cast(&world, &mut random);
        arena.check_closest(&world, &mut random);
        assert_eq!(world.hash(), unasked.hash());
    }
}

#[test]
fn results_mirror_and_shift_exactly() {
    let (arena, mut random, shift) = (ARENAS[0], Random(3), vector(12_345.678, -9_876.543));
    let image = |at: [i32; 2]| Position::from_raw(flip(at)) + shift;
    let (mut world, mut mirror) = (World::new(), World::new());
    for _ in 0..60 {
        let body = arena.body(&mut random);
        let twin = BodyDef::new(body.properties.kind).at(image(body.position.raw())).angle(-body.angle).mass(q!(1));
        mirror.spawn(twin.colliders(body.colliders.iter().map(|collider| mirrored(&collider.shape)))).unwrap();
        world.spawn(body).unwrap();
    }
    for round in 0..2000 {
        let (from, travel, angle) = (arena.place(&mut random), random.vector(15.0), random.angle());
        let (shape, back, there) = (random.shape(1.0), RawVec2::from_raw(flip(travel.raw())), image(from.raw()));
        let casts = match round % 2 {
            0 => [Cast::ray(from.into(), travel), Cast::ray(there.into(), back)],
            _ => [Cast::shape(&shape, from, angle, travel), Cast::shape(&mirrored(&shape), there, -angle, back)],
        };
        let ours = world.query().cast_all(&casts[0]).into_iter();
        let ours = ours.map(|hit| (hit.body, hit.fraction, image(hit.point.raw()).raw(), flip(hit.normal.raw())));
        let theirs = mirror.query().cast_all(&casts[1]).into_iter();
        let theirs = theirs.map(|hit| (hit.body, hit.fraction, hit.point.raw(), hit.normal.raw()));
        assert_eq!(ours.collect::<Vec<_>>(), theirs.collect::<Vec<_>>());
        let [ours, theirs] =
            [(&world, from), (&mirror, there)].map(|(it, at)| it.query().closest(at.into(), q!(30)).unwrap());
        assert_eq!((image(ours.point.raw()).raw(), ours.distance), (theirs.point.raw(), theirs.distance));
    }
}
