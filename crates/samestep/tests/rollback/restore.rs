use crate::{lived_in, seeded};
use samestep::World;
use std::collections::BTreeSet;

/// All that a game can see of a step.
fn outcome(world: &World) -> impl PartialEq + std::fmt::Debug {
    (world.hash(), world.events(), world.hits(), world.moved(), world.fell_asleep(), world.broken_joints())
}

fn into_used(saved: &World, seed: u64) -> World {
    let mut used = lived_in(seed + 1);
    used.step();
    used.clone_from(saved);
    used
}

#[test]
fn a_world_restored_in_any_way_plays_on_identically() {
    for seed in 0..120 {
        let mut dice = seeded(seed, [0, 0, 12][seed as usize % 3]);
        let mut world = dice.world();
        let mut base = world.clone();
        for tick in 0..seed * 37 % 170 {
            dice.tick(&mut world);
            if tick % 50 == 0 {
                base.clone_from(&world);
            }
        }
        // A snapshot may be taken between the calls of one tick.
        (0..seed % 5).for_each(|_| dice.call(&mut world));

        let bytes = world.to_bytes();
        let loaded = World::from_bytes(&bytes).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let stranger = lived_in(seed + 2);
        let mut rolled_back = world.clone();
        (0..30).for_each(|_| seeded(seed + 3, 0).tick(&mut rolled_back));
        rolled_back.clone_from(&world);
        let mut copies = [
            ("cloned", world.clone()),
            ("rolled back", rolled_back),
            ("cloned into a used world", into_used(&world, seed)),
            ("from bytes into a used world", into_used(&loaded, seed)),
            ("from bytes", loaded),
            ("from a delta", base.apply_delta(&world.to_delta(&base)).unwrap()),
            ("from a delta against another game", stranger.apply_delta(&world.to_delta(&stranger)).unwrap()),
            ("from JSON", serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap()),
            ("from postcard", postcard::from_bytes(&postcard::to_vec(&world).unwrap()).unwrap()),
        ];
        for (how, copy) in &copies {
            assert_eq!(copy.hash(), world.hash(), "seed {seed}, {how}");
            assert!(copy.to_bytes() == bytes && copy.to_delta(&base) == world.to_delta(&base), "seed {seed}, {how}");
        }
        for _ in 0..90 {
            copies.iter_mut().for_each(|(_, copy)| dice.clone().tick(copy));
            dice.tick(&mut world);
            for (how, copy) in &copies {
                assert!(outcome(copy) == outcome(&world), "seed {seed}, {how}, tick {}", world.tick());
            }
        }
    }
}

#[test]
fn every_state_that_play_reaches_loads() {
    for seed in 0..60 {
        let mut dice = seeded(seed, [0, 30, 120][seed as usize % 3]);
        let mut world = dice.world();
        let mut follower = world.clone();
        for _ in 0..200 {
            dice.tick(&mut world);
            follower =
                follower.apply_delta(&world.to_delta(&follower)).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(follower.hash(), world.hash(), "seed {seed}");
        }
    }
}

#[test]
fn random_play_meets_every_feature() {
    let mut seen = BTreeSet::new();
    for seed in 0..40 {
        let mut dice = seeded(seed, 0);
        let mut world = dice.world();
        for _ in 0..160 {
            dice.tick(&mut world);
            seen.extend(world.events().iter().map(|event| format!("{:?}", event.kind)));
            seen.extend(world.joints().map(|joint| format!("{:?}", std::mem::discriminant(&joint.def().kind))));
            let counts = [
                world.hits().len(),
                world.fell_asleep().len(),
                world.broken_joints().len(),
                world.counters().swept as usize,
            ];
            seen.extend(
                ["hit", "sleep", "break", "sweep"]
                    .iter()
                    .zip(counts)
                    .filter(|found| found.1 > 0)
                    .map(|found| found.0.to_string()),
            );
        }
    }
    assert_eq!(seen.len(), 4 + 6 + 4, "{seen:?}");
}
