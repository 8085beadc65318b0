//! Adapters against the bare engine, tick by tick.

use crate::{block, floor};
use fastrand::Rng;
use samestep::*;
use samestep_conformance::Host;
use samestep_ecs::{CharacterController, Request, RigidBody};
use std::collections::BTreeMap;

/// 1,000 entities without bodies, some of whose ids are free to be used again.
fn crowded<H: Host>(random: &mut Rng) -> H {
    let mut host = H::new(World::new());
    let mut entities: Vec<_> = (0..1200).map(|_| host.spawn_empty()).collect();
    random.shuffle(&mut entities);
    entities.drain(..200).for_each(|entity| host.despawn(entity));
    entities.iter().step_by(2).for_each(|&entity| host.tag(entity));
    host
}

fn somewhere(random: &mut Rng) -> Position {
    Position::from_raw([random.i32(-5 << 16..5 << 16), random.i32(1 << 16..6 << 16)])
}

/// In the order in which the link must apply them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    Despawn,
    Reshape,
    Spawn,
    Join,
    Throw,
    Push,
    Teleport,
}

impl Action {
    fn stage(self) -> Self {
        self.min(Self::Throw)
    }
}

const HERO: BodyId = BodyId(2);

pub fn a_busy_game_matches_the_bare_engine<H: Host>() {
    let ball = Collider::new(Shape::circle(q!(0.4)).unwrap()).restitution(q!(0.5));
    let rope = |body| JointDef::new(JointKind::ROD, BodyId(1), body).anchor_a(q!(0, 8)).collide(true);
    for shuffle_seed in 0..3 {
        let (mut script, mut shuffler) = (Rng::with_seed(7), Rng::with_seed(shuffle_seed));
        let (mut bare, mut host, mut hero) = (World::new(), crowded::<H>(&mut shuffler), Character::default());
        let mut entities = BTreeMap::new();
        for def in [floor().id(1), BodyDef { properties: BodyDef::kinematic().properties, ..block(q!(-7, 1)).id(2) }] {
            entities.insert(bare.spawn(def.clone()).unwrap().id(), host.spawn(def));
        }
        host.set_character(entities[&HERO], CharacterController::default());
        let mut events = 0;

        for tick in 0..400 {
            let mut actions = Vec::new();
            for id in (10..50).map(|id| BodyId(id * 1001)) {
                let action = match (bare.body(id), script.u32(..240)) {
                    (None, 0..20) => Action::Spawn,
                    (Some(_), 0..2) => Action::Despawn,
                    (Some(_), 2) => Action::Reshape,
                    (Some(_), 3) if bare.joints_of(id).count() == 0 => Action::Join,
                    (Some(_), 4..8) => Action::Throw,
                    (Some(_), 8..12) => Action::Push,
                    (Some(_), 12) => Action::Teleport,
                    _ => continue,
                };
                actions.push((action, id, somewhere(&mut script)));
            }

            actions.sort_by_key(|&(action, id, _)| (action.stage(), id));
            for &(action, id, at) in &actions {
                match action {
                    Action::Despawn => bare.despawn(id),
                    Action::Reshape => bare
                        .edit_properties(id, |it| it.linear_damping = q!(0.5))
                        .and(bare.set_collider(id, 0, ball.clone())),
                    Action::Spawn => bare.spawn(block(at).id(id.0)).map(drop),
                    Action::Join => bare.add_joint(rope(id)).map(drop),
                    Action::Throw => bare.set_velocity(id, q!(0, 2)).and(bare.apply_impulse(id, q!(1, 2))),
                    Action::Push => bare.apply_force(id, q!(-40, 0)).and(bare.apply_acceleration(id, q!(0, 30))),
                    Action::Teleport => bare.teleport(id, at, q!(30)),
                }
                .unwrap();
            }
            let speed = if tick % 200 < 120 { q!(3) } else { q!(-3) };
            hero.run(speed);
            hero.move_and_slide(&mut bare, HERO).unwrap();
            bare.step();
            events += bare.events().len();

            shuffler.shuffle(&mut actions);
            for (action, id, at) in actions {
                let entity = *entities.entry(id).or_insert_with(|| host.spawn_empty());
                let flip = shuffler.bool();
                let either_way = |[a, b]: [Request; 2]| if flip { [b, a] } else { [a, b] };
                match action {
                    Action::Despawn if flip => host.set_body(entity, None),
                    Action::Despawn => host.despawn(entities.remove(&id).unwrap()),
                    Action::Reshape => {
                        host.with_body(entity, |body| body.properties_mut().linear_damping = q!(0.5));
                        host.with_body(entity, |body| body.colliders_mut()[0] = ball.clone());
                    }
                    Action::Spawn => host.set_body(entity, Some(block(at).id(id.0).into())),
                    Action::Join => {
                        _ = host.with_body(entity, |body| body.joints_mut().insert(0, rope(RigidBody::THIS)))
                    }
                    Action::Throw => {
                        host.request(entity, &either_way([Request::Velocity(q!(0, 2)), Request::Impulse(q!(1, 2))]))
                    }
                    Action::Push => host
                        .request(entity, &either_way([Request::Force(q!(-40, 0)), Request::Acceleration(q!(0, 30))])),
                    Action::Teleport => host.request(entity, &[Request::Teleport(at, q!(30))]),
                }
                if let Some(&entity) = entities.get(&id).filter(|_| shuffler.u8(..4) == 0) {
                    host.tag(entity);
                }
            }
            let mut character = host.character(entities[&HERO]).unwrap();
            character.run(speed);
            host.set_character(entities[&HERO], character);
            host.step();

            assert_eq!(host.with_world(World::hash), bare.hash(), "tick {tick}");
            assert_eq!(host.character(entities[&HERO]).unwrap().0, hero);
            for (&id, &entity) in &entities {
                let state = host.state(entity).map(|it| (it.handle(), it.pose(), it.velocity(), it.is_asleep()));
                assert_eq!(state, bare.body(id).map(|it| (it.handle(), it.into(), it.velocity(), it.is_asleep())));
            }
        }
        assert!(events > 200 && bare.joints().count() > 0, "the game was too quiet to prove anything");
    }
}

pub fn default_ids_ignore_the_order_of_spawning<H: Host>() {
    let mut defs = vec![floor()];
    defs.extend(
        (0..24)
            .map(|index| block(Position::from_pixels([index % 4 * 2 + index / 4 % 2, 1 + index / 4], q!(1)).unwrap())),
    );
    defs.extend([1, 2, 3].map(|data| block(q!(0, 9)).user_data(data)));
    let mut bare = World::new();
    let handles: Vec<_> = defs.iter().map(|def| bare.spawn(def.clone()).unwrap()).collect();
    (0..64).for_each(|_| bare.step());

    for seed in 0..3 {
        let mut random = Rng::with_seed(seed);
        let (mut host, mut order) = (crowded::<H>(&mut random), Vec::from_iter(0..defs.len()));
        random.shuffle(&mut order);
        let entities: Vec<_> = order.iter().map(|&index| host.spawn(defs[index].clone())).collect();
        entities.iter().filter(|_| random.bool()).for_each(|&entity| host.tag(entity));
        (0..64).for_each(|_| drop(host.step()));
        assert_eq!(host.with_world(World::hash), bare.hash());
        for (index, entity) in order.into_iter().zip(entities) {
            assert_eq!(host.with_link(|link| link.entity(handles[index])), Some(entity));
        }
    }
}
