//! Radial blasts.

use crate::*;
use samestep::{AngularVelocity, Blast, LinearVelocity, q};

fn velocity(world: &World, body: BodyId) -> LinearVelocity {
    world.try_body(body).unwrap().velocity()
}

#[test]
fn a_blast_fades_with_distance_and_pushes_each_body_once() {
    let (mut world, body) = (World::new(), BodyDef::dynamic().mass(q!(2)).asleep(true));
    let [left, right] = [-3.0, 3.0].map(|x| spawn(&mut world, body.clone(), [x, 0.0], circle(1.0)));
    let double = spawn(&mut world, body.clone().collider(circle(0.5)), [0.0, 7.0], circle(1.0));
    let beyond = spawn(&mut world, body.clone(), [0.0, -9.0], circle(1.0));
    let around = spawn(&mut world, body, [0.0, 0.25], circle(0.5));
    let pushed = world.blast(Blast::new(q!(0, 0), q!(8), q!(16)));
    assert_eq!(pushed, [(left, q!(0.75)), (right, q!(0.75)), (double, q!(0.25)), (around, q!(1))]);
    let expected: [LinearVelocity; 5] = [q!(-6, 0), q!(6, 0), q!(0, 2), q!(0, 0), q!(0, 8)];
    assert_eq!([left, right, double, beyond, around].map(|body| velocity(&world, body)), expected);
    assert!(world.try_body(beyond).unwrap().is_asleep());
}

#[test]
fn a_blast_near_one_end_turns_a_plank() {
    let mut world = World::new();
    let plank = spawn(&mut world, BodyDef::dynamic(), [0.0, 1.0], rectangle(4.0, 0.2));
    world.blast(Blast::new(q!(1.5, 0), q!(3), q!(1)));
    assert!(world.try_body(plank).unwrap().angular_velocity() > AngularVelocity::ZERO);
}

#[test]
fn walls_masks_and_the_core_shape_a_blast() {
    let mut world = World::new();
    level(&mut world, [-5.0, -1.0], &["..#.......", "..#.......", "##########"]);
    let [behind, open] = [-4.0, 4.0].map(|x| spawn(&mut world, BodyDef::dynamic(), [x, 0.5], rectangle(1.0, 1.0)));
    spawn(&mut world, BodyDef::dynamic(), [0.0, 2.0], Collider::new(circle(0.5)).layer(2));
    let blast = Blast { core: q!(5), mask: 1, ..Blast::new(q!(0, 0), q!(6), q!(1)) };
    assert_eq!(world.blast(blast), [(behind, q!(1)), (open, q!(1))]);
    for centre in [q!(0, 0.5), q!(0, 0)] {
        assert_eq!(world.blast(Blast { sheltered: true, centre, ..blast }), [(open, q!(1))]);
    }
}
