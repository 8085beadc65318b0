//! A sync test through bevy_ggrs, of a game that uses every component and despawns in both ways.

use crate::{block, floor};
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ggrs::{LocalInputs, RollbackFrameCount, prelude::*};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use samestep::{BodyDef, BodyId, EventKind, JointDef, JointKind, Position, q};
use samestep_bevy::*;
use samestep_ecs::Clock;

type Config = GgrsConfig<u8>;

#[derive(Component, Clone, Copy)]
struct Expires(u64);

#[derive(Resource, Clone, Copy, Default, Debug, PartialEq)]
struct Tally {
    spawns: u32,
    despawns: u32,
    bounces: u32,
}

fn read_inputs(mut commands: Commands, mut frame: Local<u64>) {
    *frame += 1;
    let input = fastrand::Rng::with_seed(*frame).u8(..);
    commands.insert_resource(LocalInputs::<Config>([(0, input)].into_iter().collect()));
}

fn spawn(mut commands: Commands, inputs: Res<PlayerInputs<Config>>, physics: Res<Physics>, mut tally: ResMut<Tally>) {
    let (input, tick) = (inputs[0].0, physics.world().tick());
    if input < 12 {
        for x in [-1, 1] {
            let mut body =
                RigidBody::new(block(Position::from_pixels([x * i32::from(input % 4 + 1), 2], q!(1)).unwrap()));
            if input == 0 {
                body = body.joint(JointDef::new(JointKind::ROD, BodyId(1), RigidBody::THIS).break_force(q!(12)));
            }
            commands.spawn((body, Contacts::default(), Expires(tick + 2 + 9 * u64::from(input))));
            tally.spawns += 1;
        }
    }
}

fn steer(inputs: Res<PlayerInputs<Config>>, mut hero: Single<(&mut CharacterController, Option<&BodyState>)>) {
    let speed = if hero.1.is_some_and(|state| state.position().x() > q!(0)) { q!(-4) } else { q!(4) };
    if inputs[0].0.is_multiple_of(32) {
        hero.0.run(speed);
    }
}

/// Half of them go just after a step, so that a state is saved between the despawn and the end of the body.
fn despawn<const PARITY: u64>(
    mut commands: Commands,
    physics: Res<Physics>,
    all: Query<(Entity, &Expires)>,
    mut tally: ResMut<Tally>,
) {
    for (entity, expires) in all.iter().filter(|it| it.1.0 % 2 == PARITY && it.1.0 <= physics.world().tick()) {
        if expires.0 % 4 < 2 {
            commands.entity(entity).despawn();
        } else {
            commands.entity(entity).despawn_rollback();
        }
        tally.despawns += 1;
    }
}

/// Reads the last tick's buffers, and finds entities by their bodies straight after a restore.
fn damp_what_was_hit(
    physics: Res<Physics>,
    buffers: Query<&Contacts>,
    mut bodies: Query<&mut RigidBody, With<Expires>>,
) {
    for collision in buffers.iter().flat_map(Contacts::collisions) {
        if let Some(mut body) = physics.entity(collision.other.handle).and_then(|other| bodies.get_mut(other).ok()) {
            body.properties_mut().angular_damping = q!(2);
        }
    }
}

fn bounce(event: On<Collided>, mut commands: Commands, mut tally: ResMut<Tally>) {
    if event.collision.kind == EventKind::ContactBegin {
        commands.entity(event.entity).request(Request::Impulse(q!(0, 0.5)));
        tally.bounces += 1;
    }
}

/// A mismatch panics.
fn game(distance: usize) -> App {
    let session = SessionBuilder::<Config>::new().with_num_players(1).unwrap().with_check_distance(distance);
    let mut app = App::new();
    app.add_plugins((TimePlugin, GgrsPlugin::<Config>::default(), RollbackPhysicsPlugin::new(q!(32))))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Clock::TICK))
        .insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()))
        .init_resource::<Tally>()
        .rollback_resource_with_copy::<Tally>()
        .rollback_component_with_copy::<Expires>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, (damp_what_was_hit, steer, spawn, despawn::<0>).chain().before(PhysicsSystems::Step))
        .add_systems(GgrsSchedule, despawn::<1>.after(PhysicsSystems::Step))
        .add_observer(bounce)
        .add_observer(|mismatch: On<SyncTestMismatch>| -> () { panic!("mismatch: {:?}", mismatch.event()) });
    let hero = BodyDef { properties: BodyDef::kinematic().properties, ..block(q!(-6, 1)).id(2) };
    app.world_mut().spawn(RigidBody::new(floor().id(1)));
    app.world_mut().spawn((RigidBody::new(hero), CharacterController::default()));
    app.update();
    app
}

#[test]
fn a_sync_test_at_distance_7_passes_10000_ticks_and_matches_a_run_without_rollback() {
    let mut apps = [game(7), game(0)];
    for frame in 1..=10_000 {
        let [rolled, plain] = apps.each_mut().map(|app| {
            app.update();
            let world = app.world();
            (
                world.resource::<RollbackFrameCount>().0,
                world.resource::<Physics>().world().hash(),
                *world.resource::<Tally>(),
            )
        });
        assert_eq!((rolled, rolled.0), (plain, frame));
    }
    let tally = apps[0].world().resource::<Tally>();
    println!("{tally:?}");
    assert!(tally.spawns > 500 && tally.despawns > 500 && tally.bounces > 500);
}

#[test]
#[should_panic(expected = "mismatch")]
fn the_checksum_covers_the_physics() {
    let mut app = game(7);
    let not_rolled_back = |mut runs: Local<u64>, mut hero: Single<&mut RigidBody, With<CharacterController>>| {
        *runs += 1;
        hero.set_user_data(*runs);
    };
    app.add_systems(GgrsSchedule, not_rolled_back.before(damp_what_was_hit));
    (0..20).for_each(|_| app.update());
}
