//! The same tests for every adapter, and then what only one ECS has.

mod behaviour;
mod bevy;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hashes;
mod restore;
#[cfg(feature = "ggrs")]
mod rollback;

use samestep::{BodyDef, Position, Shape, q};

/// Its top is at y = 0.
fn floor() -> BodyDef {
    BodyDef::fixed().at(q!(0, -0.5)).collider(Shape::rectangle(q!(80), q!(1)).unwrap())
}

/// A 1 m square of 1 kg.
fn block(at: Position) -> BodyDef {
    BodyDef::dynamic().at(at).collider(Shape::rectangle(q!(1), q!(1)).unwrap())
}

macro_rules! on_every_ecs {
    ($($module:ident::$test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn bevy() {
                crate::$module::$test::<samestep_conformance::Bevy>();
            }

            #[test]
            fn flecs() {
                crate::$module::$test::<samestep_conformance::Flecs>();
            }

            #[test]
            fn hecs() {
                crate::$module::$test::<samestep_conformance::Hecs>();
            }
        }
    )*};
}

on_every_ecs!(
    hashes::a_busy_game_matches_the_bare_engine,
    hashes::default_ids_ignore_the_order_of_spawning,
    behaviour::a_body_lives_as_long_as_its_description,
    behaviour::a_copied_description_makes_another_body_and_a_moved_one_keeps_it,
    behaviour::requests_add_up_and_are_consumed,
    behaviour::a_teleport_is_not_smeared,
    behaviour::both_entities_hear_of_contacts_and_sensors,
    behaviour::joints_follow_their_descriptions,
    behaviour::damage_takes_the_body_and_leaves_the_entity,
    behaviour::bad_descriptions_are_refused_once,
    behaviour::changes_to_the_lent_world_are_read_back,
);
