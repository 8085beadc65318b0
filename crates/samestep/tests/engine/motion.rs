//! Bodies that touch nothing: gravity, pushes, damping and kinematic driving.

use crate::kit::*;

#[test]
fn a_body_falls_under_the_gravity_that_it_feels() {
    let cases = [
        ([0.0, -10.0], Gravity::default(), [0.0, -10.0]),
        ([3.0, -40.0], Gravity::default(), [3.0, -40.0]),
        ([0.0, -10.0], Gravity::Scaled(q!(-0.25)), [0.0, 2.5]),
        ([0.0, -10.0], Gravity::Scaled(q!(0)), [0.0, 0.0]),
        ([0.0, -10.0], Gravity::Own(q!(-1.5, 0.5)), [-1.5, 0.5]),
    ];
    for (gravity, felt, acceleration) in cases {
        let mut world = with_gravity(gravity);
        let body = world.add(dynamic([0.0; 2], ball(0.5)).gravity(felt));
        world.run(128);
        assert_eq!(world.velocity(body), acceleration.map(|a| 2.0 * a));
        (0..2).for_each(|k| near!(world.at(body)[k], 2.0 * acceleration[k], 0.25 %));
    }
}

#[test]
fn impulses_change_momentum_and_angular_momentum() {
    for (size, mass) in [(0.1, 0.01), (2.0, 5.0), (1000.0, 100_000.0)] {
        let mut world = space();
        let body = world.add(dynamic([7.0, -3.0], block(size, size)).mass(of(mass)));
        let (mass, inertia) = (world.mass(body), world.inertia(body));
        near!(inertia, mass * size * size / 6.0, 0.1 %);
        world.apply_impulse(body, of([mass, 0.0])).unwrap();
        world.apply_impulse_at(body, of([0.0, mass / 2.0]), of([7.0 + size / 2.0, -3.0])).unwrap();
        near!(world.velocity(body)[0], 1.0, 0.01 %);
        near!(world.velocity(body)[1], 0.5, 0.01 %);
        near!(world.spin(body), 1.5 / size, 0.1 %);
        world.apply_angular_impulse(body, of(-inertia * 3.0 / size)).unwrap();
        near!(world.spin(body), -1.5 / size, 0.2 %);
    }
}

#[test]
fn forces_add_up_and_last_one_tick() {
    let mut world = space();
    let body = world.add(dynamic([0.0; 2], ball(1.0)).mass(q!(4)).inertia(q!(2)));
    world.apply_force(body, q!(64, 0)).unwrap();
    world.apply_force_at(body, q!(192, 0), q!(0, -1)).unwrap();
    world.apply_torque(body, q!(-64)).unwrap();
    world.apply_acceleration(body, q!(0, -32)).unwrap();
    world.apply_angular_acceleration(body, q!(16)).unwrap();
    assert_eq!(world.velocity(body), [0.0; 2]);
    for _ in 0..2 {
        world.step();
        assert_eq!((world.velocity(body), world.spin(body)), ([1.0, -0.5], 1.25));
    }
}

#[test]
fn damping_is_stable_at_any_rate() {
    for rate in [0.1, 3.0, 200.0, 65_000.0] {
        let mut world = space();
        let def = dynamic([0.0; 2], ball(0.5)).velocity(q!(100, 0)).angular_velocity(q!(-50));
        let body = world.add(def.linear_damping(of(rate)).angular_damping(of(rate / 2.0)));
        for tick in 1..=20 {
            world.step();
            near!(world.velocity(body)[0], 100.0 / (1.0 + rate / 64.0).powi(tick), 0.001);
            near!(world.spin(body), -50.0 / (1.0 + rate / 128.0).powi(tick), 0.001);
        }
    }
}

#[test]
fn a_body_spins_about_its_centre_of_mass() {
    let mut world = space();
    let body = world.add(dynamic([1.0, 1.0], offset(ball(0.5), [2.0, 0.0])).angular_velocity(of(PI)));
    world.run(32);
    assert_eq!(world.get(body).centre_of_mass(), q!(3, 1));
    near!(world.degrees(body), 90.0, 0.001);
    near!(length(minus(world.at(body), [3.0, -1.0])), 0.0, 2.0 * RAW);
    near!(world.get(body).velocity_at(q!(3, -1)).to_f64()[0], TAU, 0.001);
}

#[test]
fn a_locked_body_never_turns() {
    let mut world = earth();
    world.add(fixed([0.4, -0.5], block(0.2, 1.0)));
    let body = world.add(dynamic([0.0, 1.0], block(1.0, 1.0)).lock_rotation(true).angular_velocity(q!(3)));
    world.apply_torque(body, q!(100)).unwrap();
    world.apply_angular_impulse(body, q!(100)).unwrap();
    world.set_angular_velocity(body, q!(2)).unwrap();
    world.run(128);
    assert_eq!((world.degrees(body), world.spin(body)), (0.0, 0.0));
    near!(world.at(body)[1], 0.5, 0.002);
}

#[test]
fn only_the_game_moves_kinematic_and_static_bodies() {
    let mut world = earth();
    let moving = |def: BodyDef| def.velocity(q!(2, 0)).angular_velocity(q!(0.5)).linear_damping(q!(5));
    let bodies = [kinematic, fixed].map(|kind| world.add(moving(kind([0.0; 2], block(2.0, 2.0)))));
    world.add(dynamic([3.0, 0.0], ball(1.0)).mass(q!(10000)).velocity(q!(-20, 0)));
    for body in bodies {
        world.apply_impulse(body, q!(5, 5)).unwrap();
        world.apply_acceleration(body, q!(5, 5)).unwrap();
    }
    world.run(64);
    assert_eq!(bodies.map(|body| (world.at(body), world.spin(body))), [([2.0, 0.0], 0.5), ([0.0; 2], 0.0)]);
}

#[test]
fn a_kinematic_body_reaches_its_target_exactly_and_stops() {
    let (mut world, rng) = (earth(), &mut Rng::with_seed(1));
    let body = world.add(kinematic([0.0; 2], block(30.0, 1.0)));
    for round in 0..200 {
        let [x, y] = world.at(body).map(|k| k + around(rng, 1.99));
        let (position, angle) = (of([x, y]), of(world.degrees(body) + around(rng, 114.0)));
        world.move_towards(body, position, angle).unwrap();
        for _ in 0..1 + round % 3 {
            world.step();
            assert_eq!((world.get(body).position(), world.get(body).angle()), (position, angle));
        }
    }
    let stone = world.add(BodyDef::dynamic());
    assert_eq!(world.move_towards(stone, q!(0, 0), q!(0)), Err(Error::NotKinematic(stone.id())));
}

#[test]
fn a_carried_body_that_is_let_go_keeps_its_speed_and_can_be_thrown() {
    let mut world = space();
    let body = world.add(kinematic([0.0; 2], block(1.0, 1.0)));
    world.move_towards(body, q!(0.125, 0), q!(0)).unwrap();
    world.step();
    world.edit_properties(body, |it| it.kind = BodyKind::Dynamic).unwrap();
    world.apply_impulse(body, q!(0, 3)).unwrap();
    world.run(2);
    assert_eq!(world.velocity(body), [8.0, 3.0]);
}

#[test]
fn a_teleport_passes_through_walls_and_keeps_the_velocity() {
    let mut world = space();
    world.add(fixed([5.0, 0.0], block(1.0, 50.0)));
    let body = world.add(dynamic([0.0; 2], offset(ball(0.5), [1.0, 0.0])).velocity(q!(0, 1)));
    world.teleport(body, q!(10, 0), q!(90)).unwrap();
    assert_eq!((world.at(body), world.get(body).centre_of_mass()), ([10.0, 0.0], q!(10, 1)));
    assert_eq!(world.run(64), []);
    assert_eq!(world.at(body), [10.0, 1.0]);
}

#[test]
fn a_step_lists_the_bodies_that_moved() {
    let mut world = space();
    world.add(dynamic([0.0; 2], ball(0.5)).id(9).velocity(q!(1, 0)));
    world.add(dynamic([0.0, 3.0], ball(0.5)).id(5));
    world.add(kinematic([0.0, 6.0], ball(0.5)).id(2).angular_velocity(q!(1)));
    world.step();
    assert_eq!(world.moved(), [BodyId(2), BodyId(9)]);
}
