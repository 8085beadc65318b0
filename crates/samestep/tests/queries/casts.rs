//! The edge cases of queries, and their filters.

use crate::*;
use samestep::{Aabb, Angle, BodyKind, Cast, Overlap, Query, Region, UnitVec2, q};

#[test]
fn a_ray_at_a_seam_or_corner_stops_on_the_surface_with_its_normal() {
    let mut world = World::new();
    level(&mut world, [-3.0, -3.0], &["######"; 3]);
    for (x, y) in [(0.0, 1.0), (1.0, 1.0), (-1.0, 1.0), (0.37, 0.11), (-5000.0, 0.001), (1.0 / 65536.0, 9000.0)] {
        let hit = world.query().ray(point(x, y), -vector(x, y) * 3).unwrap();
        assert_eq!((hit.point, hit.normal, hit.starts_inside), (point(0.0, 0.0), UnitVec2::Y, false), "from {x}, {y}");
    }
    assert_eq!(world.query().ray(point(1.0, 0.0), vector(0.0, -1.0)).unwrap().normal, UnitVec2::Y);
    for x in [-1.0, 0.0, 1.0] {
        assert_eq!(world.query().ray(point(1.0, 0.0), vector(x, 1.0)), None, "a ray may leave the surface");
    }
}

#[test]
fn no_cast_slips_through_a_shallow_bend_in_a_chain() {
    for rise in [-0.1, -0.001, 0.001, 0.005, 0.02, 0.1] {
        let mut world = World::new();
        let edges = Shape::chain(&[vector(-2.0, rise), vector(0.0, 0.0), vector(2.0, rise)], false).unwrap();
        world.spawn(BodyDef::fixed().colliders(edges)).unwrap();
        for x in [0.0, 0.00002, -0.0001, 0.002] {
            assert!(world.query().ray(point(x, 1.0), q!(0, -2)).is_some(), "a ray at {x}, {rise}");
            for shape in [circle(0.25), circle(0.02), rectangle(0.5, 0.5)] {
                let cast = Cast::shape(&shape, Position::from_f64([x, 1.0]).unwrap(), Angle::ZERO, q!(0, -2));
                assert!(world.query().cast(&cast).is_some(), "{shape:?} at {x}, {rise}");
            }
        }
    }
}

#[test]
fn no_ray_slips_between_tiles_that_share_only_a_corner() {
    let mut world = World::new();
    level(&mut world, [-1.0, -1.0], &["#.", ".#"]);
    assert_eq!(world.query().ray(point(3.0, 3.0), vector(-7.0, -7.0)).unwrap().point, point(0.0, 0.0));
}

#[test]
fn no_ray_leaves_a_turned_room_however_often_it_bounces() {
    let mut random = Random(1);
    for round in 0..60 {
        let corner = |i: u32| f64::from(i) / 9.0 * std::f64::consts::TAU;
        let corners: Vec<_> = (0..9).map(corner).map(|turn| vector(7.0 * turn.cos(), 7.0 * turn.sin())).collect();
        let walls = match round % 2 {
            0 => Shape::chain(&corners, true).unwrap(),
            _ => (0..9).map(|i| Shape::convex(&[corners[i], corners[(i + 1) % 9], corners[i] * 2]).unwrap()).collect(),
        };
        let mut world = World::new();
        let room = world.spawn(BodyDef::fixed().at(q!(16000, 123.4)).angle(random.angle()).colliders(walls)).unwrap();
        let frame = world.try_body(room).unwrap().transform();
        for &corner in &corners {
            let mut from = frame.apply(random.vector(4.0));
            let mut travel = (frame.apply(corner) - from) * 8;
            for bounce in 0..6 {
                let hit = world.query().ray(from, travel).expect("it slipped out");
                assert!(!hit.starts_inside);
                if bounce == 0 {
                    assert!(hit.point.distance(frame.apply(corner)).raw() < 8);
                }
                // From a corner, it heads back to the middle.
                let mirror = travel - hit.normal * travel.along(hit.normal) * 2;
                (from, travel) =
                    (hit.point, if bounce == 0 { (frame.apply(RawVec2::ZERO) - hit.point) * 8 } else { mirror });
            }
        }
    }
}

#[test]
fn a_ray_meets_a_segment_end_on() {
    let mut world = World::new();
    spawn(&mut world, BodyDef::fixed(), [0.0, 0.0], Shape::segment(q!(2, 2), q!(4, 4)).unwrap());
    assert_eq!(world.query().ray(q!(0, 0), q!(8, 8)).unwrap().point, q!(2, 2));
    assert_eq!(world.query().ray(q!(0, 0), q!(-8, -8)), None);
}

#[test]
fn a_box_slides_over_seams_and_stops_at_a_wall() {
    let mut world = World::new();
    level(&mut world, [0.0, -1.0], &[".......#", "########"]);
    let hit = world.query().cast(&Cast::shape(&rectangle(1.0, 1.0), q!(0.5, 0.5), Angle::ZERO, q!(12, 0))).unwrap();
    assert_eq!((hit.fraction, hit.normal, hit.point), (q!(0.5), UnitVec2::NEG_X, q!(7, 0.5)));
}

#[test]
fn casts_pass_through_the_open_side_of_platforms_and_edges() {
    let (mut tiles, mut chain) = (World::new(), World::new());
    level(&mut tiles, [-2.0, -1.0], &["----"]);
    chain.spawn(BodyDef::fixed().colliders(Shape::chain(&[q!(-2, 0), q!(0, 0), q!(2, 0)], false).unwrap())).unwrap();
    for world in [tiles, chain] {
        assert_eq!(world.query().ray(q!(0.5, 1), q!(0, -2)).unwrap().normal, UnitVec2::Y);
        assert_eq!(world.query().ray(q!(0.5, -1), q!(0, 2)), None);
        assert_eq!(world.query().cast(&Cast::shape(&circle(0.5), q!(-1, 0.4), Angle::ZERO, q!(2, 0))), None);
        assert!(world.query().any_overlap(&Region::circle(q!(0.5, -0.1), q!(0.2))));
    }
}

#[test]
fn empty_regions_find_nothing_and_touching_counts_only_for_a_point() {
    let mut world = World::new();
    level(&mut world, [-1.0, -1.0], &["##"]);
    spawn(&mut world, BodyDef::fixed(), [20.0, 0.0], circle(2.0));
    let count = |region: Region| world.query().overlaps(&region).len();
    assert_eq!(count(Region::circle(q!(0.5, -0.5), q!(0))), 0);
    assert_eq!(count(Region::aabb(Aabb::new(q!(0.5, -5), q!(0.5, 5)))), 0);
    assert_eq!(count(Region::aabb(Aabb::EMPTY)), 0);
    assert_eq!(count(Region::aabb(Aabb::new(q!(-1, 0), q!(1, 1)))), 0);
    assert_eq!(count(Region::circle(q!(23, 4), q!(3))), 0);
    assert_eq!(count(Region::circle(q!(23, 4), q!(3.00002))), 1);
    assert_eq!(count(Region::point(q!(0, -0.5))), 2);
    assert_eq!(count(Region::aabb(Aabb::from_raw([i32::MIN, i32::MIN, i32::MAX, i32::MAX]))), 3);
    assert_eq!(count(Region::circle(GeometryPoint::from_raw([i32::MAX; 2]), Length::MAX)), 3);
    let nowhere = world.query().overlaps_into(&Region::point(q!(20, 0)), &mut []);
    assert!(nowhere.is_truncated() && nowhere.len == 0);
}

#[test]
fn filters_choose_what_is_found() {
    let (mut world, ball) = (World::new(), Collider::new(circle(1.0)));
    spawn(&mut world, BodyDef::fixed(), [0.0; 2], ball.clone().layer(2));
    spawn(&mut world, BodyDef::kinematic().asleep(true), [0.0; 2], ball.clone());
    spawn(&mut world, BodyDef::dynamic().user_data(7), [0.0; 2], ball.clone());
    spawn(&mut world, BodyDef::fixed(), [0.0; 2], ball.sensor(true));
    let ids = |query: Query| -> Vec<_> {
        query.overlaps(&Region::point(q!(0, 0))).iter().map(|found: &Overlap| found.body.0).collect()
    };
    assert_eq!(ids(world.query()), [1, 2, 3]);
    assert_eq!(ids(world.query().sensors(true)), [1, 2, 3, 4]);
    assert_eq!(ids(world.query().mask(2)), [1]);
    assert_eq!(ids(world.query().except(BodyId(2))), [1, 3]);
    assert_eq!(ids(world.query().kinds(&[BodyKind::Kinematic])), [2]);
    assert_eq!(ids(world.query().kinds(&[BodyKind::Static, BodyKind::Dynamic])), [1, 3]);
    assert_eq!(ids(world.query().matching(&|body, _| body.user_data() == 7)), [3]);
}

#[test]
fn threads_may_query_one_world_together() {
    let mut world = World::new();
    (0..300).for_each(|i| _ = spawn(&mut world, BodyDef::dynamic(), [f64::from(i), 0.0], circle(0.4)));
    let ask = || (0..300).all(|i| world.query().ray(point(i.into(), 5.0), q!(0, -9)).unwrap().body == BodyId(i + 1));
    std::thread::scope(|scope| assert!([scope.spawn(ask), scope.spawn(ask)].into_iter().all(|it| it.join().unwrap())));
}
