use crate::lived_in;
use samestep::{BodyDef, BodyId, LoadOptions, RawVec2, Shape, SnapshotError, World, q};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use twox_hash::XxHash3_64;

/// Edits a snapshot, and mends its checksum.
fn forge(snapshot: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = snapshot[..snapshot.len() - 8].to_vec();
    edit(&mut bytes);
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    bytes
}

/// The JSON pointer of every number, flag and word.
fn leaves(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| leaves(value, format!("{pointer}/{key}"), found))
        }
        Value::Array(items) => {
            (0..).zip(items).for_each(|(key, value)| leaves(value, format!("{pointer}/{key}"), found))
        }
        Value::Null => {}
        _ => found.push(pointer),
    }
}

/// The field that a pointer means, without the ids on the way to it.
fn field(pointer: &str) -> String {
    let parts: Vec<_> = pointer.split('/').collect();
    let is_id = |place: usize| {
        place == 2 && parts[1] != "settings" || place > 0 && ["colliders", "vertices"].contains(&parts[place - 1])
    };
    (0..parts.len()).filter(|&place| !is_id(place)).map(|place| parts[place]).collect::<Vec<_>>().join("/")
}

fn neighbours(value: &Value) -> Vec<Value> {
    let words =
        ["dynamic", "kinematic", "rigid", "arcade", "min", "max", "steady", "arriving", "sensed_by_a", "sensed_by_b"];
    match value {
        Value::Bool(flag) => vec![json!(!flag)],
        Value::Number(number) if number.is_f64() => {
            [0.001, -0.001].map(|step| json!(number.as_f64().unwrap() + step)).into()
        }
        Value::Number(number) => vec![number.as_u64().map_or(json!(0), |number| json!(number ^ 1))],
        _ => words.into_iter().chain(["1"]).map(Value::from).collect(),
    }
}

#[test]
fn changing_any_field_changes_the_hash() {
    let mut changed = BTreeMap::<String, u32>::new();
    for world in (0..200).map(lived_in) {
        let (mut json, bytes) = (serde_json::to_value(&world).unwrap(), world.to_bytes());
        let mut pointers = Vec::new();
        leaves(&json, String::new(), &mut pointers);
        for pointer in pointers {
            let count = changed.entry(field(&pointer)).or_default();
            // These cannot change alone: the first two are not state, and a joint's bodies are its key.
            if *count >= 3 || ["_version", "_revision", "/def/a", "/def/b"].iter().any(|end| pointer.ends_with(end)) {
                *count += 1;
                continue;
            }
            for other in neighbours(json.pointer(&pointer).unwrap()) {
                let original = std::mem::replace(json.pointer_mut(&pointer).unwrap(), other);
                if let Ok(edited) = <World as serde::Deserialize>::deserialize(&json)
                    && serde_json::to_value(&edited).unwrap().pointer(&pointer) != Some(&original)
                {
                    assert!(edited.hash() != world.hash() && edited.to_bytes() != bytes, "{pointer}");
                    *count += 1;
                }
                *json.pointer_mut(&pointer).unwrap() = original;
            }
        }
    }
    let unchanged: Vec<_> = changed.iter().filter(|(_, count)| **count == 0).collect();
    assert!(unchanged.is_empty() && changed.len() > 100, "of {} fields, {unchanged:?}", changed.len());
}

#[test]
fn a_forged_snapshot_is_refused_or_is_another_sound_world() {
    let mut accepted = 0;
    for world in [10, 13, 23].map(lived_in) {
        let bytes = world.to_bytes();
        for (place, flip) in (7..bytes.len() - 8).flat_map(|place| [(place, 1), (place, 0x44)]) {
            let Ok(mut forged) = World::from_bytes(&forge(&bytes, |bytes| bytes[place] ^= flip)) else { continue };
            assert_eq!(forged.hash() == world.hash(), forged.to_bytes() == bytes, "byte {place}");
            forged.step();
            assert_eq!(World::from_bytes(&forged.to_bytes()).unwrap().hash(), forged.hash());
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn damage_and_other_versions_are_named() {
    let bytes = lived_in(10).to_bytes();
    let error = |bytes: &[u8]| World::from_bytes(bytes).unwrap_err();
    assert_eq!(error(b"{}"), SnapshotError::NotASnapshot);
    for place in 5..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[place] ^= 16;
        assert_eq!([error(&bytes[..place]), error(&flipped)], [SnapshotError::Damaged, SnapshotError::Damaged]);
    }
    assert_eq!(error(&forge(&bytes, |bytes| bytes[4] = 99)), SnapshotError::OtherFormat(99));
    assert_eq!(error(&forge(&bytes, |bytes| bytes.push(0))), SnapshotError::Malformed("bytes follow its end"));

    let older = forge(&bytes, |bytes| bytes[5] = 0);
    assert_eq!(error(&older), SnapshotError::OtherRules(0));
    assert_eq!(World::load(&older, &LoadOptions::SAVED_GAME).unwrap().to_bytes(), bytes);
}

#[test]
fn a_delta_needs_its_own_base() {
    let (base, world) = (lived_in(10), lived_in(11));
    let delta = world.to_delta(&base);
    assert_eq!(World::from_bytes(&delta).unwrap_err(), SnapshotError::NeedsBase(base.hash()));
    assert_eq!(world.apply_delta(&delta).unwrap_err(), SnapshotError::NeedsBase(base.hash()));
    assert_eq!(base.apply_delta(&world.to_bytes()).unwrap().hash(), world.hash());
}

fn tiles(count: i32) -> BodyDef {
    let tile = Shape::rectangle(q!(1), q!(1)).unwrap();
    BodyDef::fixed().colliders((0..count).map(|x| tile.placed(RawVec2::from_raw([x << 16, 0]), q!(0)).unwrap()))
}

#[test]
fn a_tile_costs_a_few_bytes_and_a_delta_only_what_changed() {
    let mut world = World::new();
    let level = world.spawn(tiles(2000)).unwrap();
    assert!(world.to_bytes().len() < 2000 * 7);
    let base = World::from_bytes(&world.to_bytes()).unwrap();
    assert!(world.to_delta(&base).len() < 50);
    world.remove_collider(level, 7).unwrap();
    world.edit_collider(level, 900, |tile| tile.sensor = true).unwrap();
    let delta = world.to_delta(&base);
    assert!(delta.len() < 130, "{}", delta.len());
    assert_eq!(base.apply_delta(&delta).unwrap().hash(), world.hash());
}

#[test]
fn limits_count_shared_colliders_once_for_each_body() {
    let mut world = World::new();
    (0..10).for_each(|_| drop(world.spawn(tiles(30))));
    let load =
        |bodies, colliders| World::load(&world.to_bytes(), &LoadOptions { bodies, colliders, ..Default::default() });
    assert!(load(10, 300).is_ok());
    assert_eq!(load(9, 300).unwrap_err(), SnapshotError::Limit { what: "bodies", limit: 9 });
    assert_eq!(load(10, 299).unwrap_err(), SnapshotError::Limit { what: "colliders", limit: 299 });
}

#[test]
fn the_readable_form_has_real_units_and_its_errors_name_the_item() {
    let mut world = World::new();
    world.spawn(tiles(1)).unwrap();
    world.spawn(BodyDef::dynamic().id(7).at(q!(0.25, 1)).collider(Shape::circle(q!(0.5)).unwrap())).unwrap();
    world.set_angular_velocity(BodyId(7), q!(1.5)).unwrap();
    let json = serde_json::to_value(&world).unwrap();
    assert_eq!(
        (&json["bodies"]["7"]["centre"], &json["bodies"]["7"]["angular_velocity"]),
        (&json!([0.25, 1.0]), &json!(1.5))
    );

    world.step();
    let mut json = serde_json::to_value(&world).unwrap();
    assert_eq!(json["contacts"]["1:0-7:0"]["touch"], "solid");
    json["bodies"].as_object_mut().unwrap().remove("7");
    let error = serde_json::from_value::<World>(json).unwrap_err().to_string();
    assert_eq!(error, "the snapshot's contact between bodies 1 and 7 is not valid: body 7 does not exist");
}
