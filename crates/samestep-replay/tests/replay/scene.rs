//! Scene files: what the keys mean, and what is said about a file that is wrong.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use samestep::{Angle, BodyId, BodyKind, Length, Position, World, q};
use samestep_replay::scene::{Format, MAX_ITEMS, Scene, SceneError, json_schema};
use serde_json::Value;

const BALL: &str = r#"colliders = [{ shape = "circle", radius = 0.5 }]"#;

fn toml(text: &str) -> Scene {
    Scene::parse(text, Format::Toml).unwrap()
}

fn refusal(text: &str) -> SceneError {
    Scene::parse(text, Format::Toml).err().unwrap_or_else(|| panic!("accepted: {text}"))
}

fn play(scene: &Scene) -> World {
    let mut world = scene.start();
    (0..scene.ticks).for_each(|_| scene.advance(&mut world));
    world
}

/// A weightless 2 kg body with an inertia of 4, after `inputs` and one tick.
fn after(inputs: &str) -> World {
    let body = format!("{{ mass = 2, inertia = 4, angle_deg = 90, {BALL} }}");
    play(&toml(&format!("ticks = 1\ngravity = [0, 0]\nbodies = [{body}]\ninputs = [{inputs}]")))
}

#[test]
fn every_spelling_of_a_scene_plays_alike() {
    let clean = format!("ticks = 9\n# café\n[[bodies]]\nid = 3\nposition = [1, 2.5]\n{BALL}\n");
    let json = r#"{"$schema": "x", "ticks": 9.0, "bodies": [{"id": 3e0, "name": "Zoë", "user_data": "0",
        "position": [1.0, 25e-1], "colliders": [{"radius": 0.5, "shape": "circle"}]}]}"#;
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = clean.chars().map(|c| c as u8).collect();
    let files: [(&str, Vec<u8>); 6] = [
        ("crlf.toml", clean.replace('\n', "\r\n").into()),
        ("BOM.TOML", format!("\u{feff}{clean}").into()),
        ("latin1.toml", latin1),
        ("größe.json", json.into()),
        ("bom.Json", format!("\u{feff}{json}").into()),
        ("powershell.json", utf16(json)),
    ];
    let folder = tempfile::tempdir().unwrap();
    let expected = play(&toml(&clean)).hash();
    assert_ne!(expected, play(&toml(&clean.replace("2.5", "2.50002"))).hash());
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
        assert_eq!(play(&Scene::load(folder.path().join(name)).unwrap()).hash(), expected, "{name}");
    }
}

#[test]
fn ids_default_to_places_in_the_list() {
    let world = toml("bodies = [{}, { id = 9 }, {}]").start();
    assert_eq!(world.bodies().map(|body| body.id().0).collect::<Vec<_>>(), [1, 3, 9]);
}

#[test]
fn an_error_names_the_file_line_key_and_range() {
    let folder = tempfile::tempdir().unwrap();
    let toml = "[[bodies]]\n[[bodies]]\ncolliders = [{ shape = 'circle', radius = 1, restitution = 1.5 }]";
    let json = "{\"bodies\": [\n{},\n{\"colliders\": [{\"shape\": \"circle\", \"restitution\": 1.5}]}]}";
    for (name, text) in [("a.toml", toml), ("a.json", json)] {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        let message = Scene::load(&path).err().unwrap().to_string();
        assert!(message.starts_with(&format!("{}:3:", path.display())), "{message}");
        let cause = ": bodies[1].colliders[0].restitution: 1.5 is out of range: Restitution must be from 0 to 1";
        assert!(message.ends_with(cause), "{message}");
    }
}

#[test]
fn each_mistake_is_refused_with_its_cause() {
    let collider = |keys: &str| format!("bodies = [{{ colliders = [{{ {keys} }}] }}]");
    let joint = |keys: &str| format!("bodies = [{{}}, {{}}]\njoints = [{{ a = 1, {keys} }}]");
    let input = |keys: &str| format!("bodies = [{{}}]\ninputs = [{{ tick = 0, op = 'wake', body = 1 }}, {{ {keys} }}]");
    let on_body = "bodies[0].colliders[0]";
    let cases = [
        ("gravity = [0, 300]".into(), "gravity[1]", "pixels per metre"),
        ("gravity = [0, nan]".into(), "gravity[1]", "not a number"),
        ("gravty = [0, 1]".into(), "gravty", "expected one of"),
        ("ticks = -1".into(), "ticks", "from 0 to 4294967295"),
        ("ticks = 1.5".into(), "ticks", "whole number"),
        ("bodies = [[1]]".into(), "bodies[0]", "a table"),
        ("bodies = [{ kind = 'fixed' }]".into(), "bodies[0].kind", "`static`"),
        ("bodies = [{ position = [1, 2, 3] }]".into(), "bodies[0].position", "two numbers"),
        ("bodies = [{ id = 2 }, {}]".into(), "bodies[1]", "2"),
        ("bodies = [{ gravity = [0, 1], gravity_scale = 2 }]".into(), "bodies[0]", "not both"),
        (collider("shape = 'circle'"), on_body, "`radius` is missing"),
        (collider("shape = 'circle', radius = 0"), on_body, "radius"),
        (collider("shape = 'circle', radius = 1, loop = true"), on_body, "`loop` does not apply to shape `circle`"),
        (collider("shape = 'box', size = [1, 2, 3]"), "bodies[0].colliders[0].size", "two numbers"),
        (collider("shape = 'tiles', size = [1, 1], rows = ['#', '#x']"), on_body, "`rows[1]` holds 'x'"),
        (joint("kind = 'weld', b = 2, length = 1"), "joints[0]", "`length` does not apply to a weld joint"),
        (joint("kind = 'revolute', b = 2, motor_speed = 1"), "joints[0]", "`max_motor_torque` is missing"),
        (joint("kind = 'weld', b = 7"), "joints[0]", "7"),
        (input("tick = 5, op = 'despawn', body = 7"), "inputs[1]", "at tick 5"),
        (input("tick = 5, op = 'velocity', body = 1, value = [500, 0]"), "inputs[1]", "pixels per metre"),
        (input("tick = 5, op = 'torque', body = 1, value = [1, 0]"), "inputs[1]", "expected a number"),
        (input("tick = 5, op = 'spawn', bodies = [{ id = 1 }]"), "inputs[1]", "at tick 5"),
        (input("tick = 5, op = 'set_properties', body = 1, properties = { id = 2 }"), "inputs[1]", "`id` does not"),
    ];
    for (text, key, cause) in cases {
        let error = refusal(&text);
        assert!(error.key.as_deref() == Some(key) && error.message.contains(cause), "{text}\n{error}");
    }
}

#[test]
fn a_broken_export_is_refused_with_what_it_holds() {
    let cases = [
        (Format::Toml, "# nothing\n", "the scene is empty"),
        (Format::Json, "\r\n", "the scene is empty"),
        (Format::Json, r#"{"bodies": [{"mass": null}]}"#, "bodies[0].mass: invalid type: null"),
        (
            Format::Json,
            r#"{"bodies": [{"name": "é", "mass": NaN}]}"#,
            "column 35: bodies[0].mass: expected value, near",
        ),
        (Format::Json, r#"{"ticks": 1,}"#, "column 13: trailing comma"),
        (Format::Toml, "ticks =\u{a0}1", r"\u{a0}"),
        (Format::Json, r#"{"\u001b[2J": 1}"#, r"unknown field `\u{1b}[2J`"),
    ];
    for (format, text, cause) in cases {
        let message = Scene::parse(text, format).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn inputs_are_checked_in_the_order_of_their_ticks() {
    let text = |tick| {
        format!(
            "bodies = [{{}}]\ninputs = [{{ tick = {tick}, op = 'wake', body = 1 }}, {{ tick = 5, op = 'despawn', body = 1 }}]"
        )
    };
    assert_eq!(toml(&text(5)).commands(5).len(), 2);
    assert_eq!(refusal(&text(6)).key.as_deref(), Some("inputs[0]"));
}

#[test]
fn pushes_follow_newtons_laws() {
    let cases = [
        ("op = 'impulse', value = [6, 0]", [3.0, 0.0], 0.0),
        ("op = 'impulse', value = [0, 6], at = [2, 0]", [0.0, 3.0], 3.0),
        ("op = 'angular_impulse', value = 2", [0.0, 0.0], 0.5),
        ("op = 'force', value = [128, 0]", [1.0, 0.0], 0.0),
        ("op = 'force', value = [128, 0], at = [0, 2]", [1.0, 0.0], -1.0),
        ("op = 'torque', value = 512", [0.0, 0.0], 2.0),
        ("op = 'acceleration', value = [0, 32]", [0.0, 0.5], 0.0),
        ("op = 'gravity', value = [-32, 0]", [-0.5, 0.0], 0.0),
        ("op = 'blast', value = 16, at = [-2.5, 0], radius = 5, core = 1", [6.0, 0.0], 0.0),
        ("op = 'blast', value = 16, at = [-2.5, 0], radius = 5, mask = 2", [0.0, 0.0], 0.0),
        ("op = 'velocity', value = [1, 2]", [1.0, 2.0], 0.0),
        ("op = 'angular_velocity', value = -3", [0.0, 0.0], -3.0),
    ];
    for (keys, velocity, spin) in cases {
        let body = if keys.contains("gravity") || keys.contains("blast") { "" } else { "body = 1, " };
        let world = after(&format!("{{ tick = 0, {body}{keys} }}"));
        let body = world.body(BodyId(1)).unwrap();
        assert_eq!((body.velocity().to_f64(), body.angular_velocity().to_f64()), (velocity, spin), "{keys}");
    }
}

#[test]
fn an_edit_keeps_what_it_does_not_name() {
    let world = after(
        "{ tick = 0, op = 'teleport', body = 1, value = [3, 4] },
         { tick = 0, op = 'set_properties', body = 1, properties = { kind = 'kinematic' } },
         { tick = 0, op = 'set_properties', body = 1, properties = { bullet = true } }",
    );
    let body = world.body(BodyId(1)).unwrap();
    assert_eq!((body.position(), body.angle()), (Position::lit("3", "4"), Angle::QUARTER_TURN));
    assert_eq!((body.kind(), body.properties().bullet), (BodyKind::Kinematic, true));
    assert_eq!(body.properties().mass, Some(q!(2)));
}

#[test]
fn a_tile_map_is_drawn_top_row_first_from_its_bottom_left_corner() {
    let map = r"{ shape = 'tiles', size = [2, 1], offset = [10, 0], friction = 0.25, rows = ['.-', '/#\'] }";
    let world = toml(&format!("bodies = [{{ kind = 'static', colliders = [{map}] }}]")).start();
    let tiles: Vec<_> = world.body(BodyId(1)).unwrap().colliders().map(|(_, tile)| tile).collect();
    let expected: [&[[i32; 2]]; 4] = [
        &[[12, 2], [14, 2]],
        &[[10, 0], [12, 0], [12, 1]],
        &[[12, 0], [12, 1], [14, 0], [14, 1]],
        &[[14, 0], [14, 1], [16, 0]],
    ];
    assert_eq!(tiles.len(), expected.len());
    for (index, (tile, corners)) in tiles.iter().zip(expected).enumerate() {
        let found: BTreeSet<_> = tile.shape.vertices().map(|point| point.to_f64().map(|c| c as i32)).collect();
        assert_eq!(found, corners.iter().copied().collect());
        assert_eq!((tile.one_way.is_some(), tile.shape.radius()), (index == 0, Length::ZERO));
        assert_eq!(tile.material.friction, q!(0.25));
    }
}

#[test]
fn scenes_past_the_limits_are_refused_before_they_are_built() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.json");
    fs::File::create(&path).unwrap().set_len(Format::Json.max_bytes() as u64 + 1).unwrap();
    assert!(Scene::load(&path).err().unwrap().message.contains("512 MiB"));

    let row = "#".repeat(MAX_ITEMS + 1);
    let error =
        refusal(&format!("bodies = [{{ colliders = [{{ shape = 'tiles', size = [1, 1], rows = ['{row}'] }}] }}]"));
    assert!(error.message.contains("at most 5000000"), "{error}");
}

/// Every key and every word that the schema knows.
fn vocabulary() -> BTreeSet<String> {
    let schema: Value = serde_json::from_str(&json_schema()).unwrap();
    let tables = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    let keys = tables.flat_map(|table| table["properties"].as_object().unwrap());
    let words = |key: &Value| key["enum"].as_array().cloned().unwrap_or_default();
    let all = keys.flat_map(|(name, key)| words(key).into_iter().chain([name.as_str().into()]));
    all.map(|word| word.as_str().unwrap().to_owned()).collect()
}

fn missing_from(text: &str) -> Vec<String> {
    let used: BTreeSet<_> = text.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).collect();
    vocabulary().into_iter().filter(|word| !used.contains(word.as_str())).collect()
}

#[test]
fn the_manual_and_the_golden_scenes_cover_every_key_and_word() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    assert_eq!(missing_from(&fs::read_to_string(root.join("docs/scene-format.md")).unwrap()), [""; 0]);

    let files = fs::read_dir(root.join("golden")).unwrap().map(|entry| entry.unwrap().path());
    let scenes = files.filter(|path| Format::of(path).is_some()).map(|path| fs::read_to_string(path).unwrap());
    let text: String = scenes.collect();
    let keys: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(missing_from(&keys.join("\n")), ["$schema"]);
}

#[test]
fn the_manuals_examples_are_scenes() {
    let manual = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/scene-format.md")).unwrap();
    let examples: Vec<_> = manual.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 2);
    examples.into_iter().for_each(|example| assert!(toml(example).start().body_count() > 0));
}
