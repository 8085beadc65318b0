//! The JSON Schema of scene files, made from the same declarations as the reader.

use samestep::{
    Angle, AngleDelta, AngularVelocity, Density, Distance, ForceMagnitude, Friction, GeometryPoint, Inertia, Length,
    LinearAcceleration, LinearVelocity, Mass, Position, Rate, RawVec2, Restitution, Scalar, Speed, Torque, UnitVec2,
};
use serde_json::{Map, Value, json};

use super::assemble::SceneKeys;
use super::table::{Build, Built};
use super::value::{Integer, Loose, Pair, Whole};

/// A JSON Schema (draft 7) of scene files, for editors and validators.
///
/// It knows every key, its type and its range. Which keys go together is checked only by reading the scene.
pub fn json_schema() -> String {
    let mut definitions = Definitions::default();
    SceneKeys::describe(&mut definitions);
    let mut schema = definitions.0.remove("Scene").expect("the top table has just been described");
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "samestep scene".into();
    schema["definitions"] = definitions.0.into();
    format!("{schema:#}")
}

/// A type that a key may hold.
pub(super) trait Describe {
    fn describe(definitions: &mut Definitions) -> Value;
}

/// The tables that have been described, by name.
#[derive(Default)]
pub(super) struct Definitions(Map<String, Value>);

impl Definitions {
    /// Adds a table, given each key's name, description and schema. Returns a reference to it.
    pub(super) fn table(&mut self, name: &str, about: &str, keys: Vec<(&str, &str, Value)>, needed: &[&str]) -> Value {
        let name = name.trim_end_matches("Keys");
        let mut properties = Map::new();
        for (key, description, mut schema) in keys {
            schema["description"] = description.trim().into();
            properties.insert(key.into(), schema);
        }
        let table = json!({
            "type": "object",
            "description": about.trim(),
            "properties": properties,
            "required": needed,
            "additionalProperties": false,
        });
        self.0.insert(name.into(), table);
        json!({ "$ref": format!("#/definitions/{name}") })
    }
}

/// The bounds are widened to whole numbers, since a written value just outside the raw range rounds into it.
fn number(least: f64, greatest: f64) -> Value {
    json!({ "type": "number", "minimum": least.floor() as i64, "maximum": greatest.ceil() as i64 })
}

fn pair(item: Value) -> Value {
    json!({ "type": "array", "items": item, "minItems": 2, "maxItems": 2 })
}

macro_rules! describe {
    ($($type:ty),+ => $schema:expr) => {$(
        impl Describe for $type {
            fn describe(_: &mut Definitions) -> Value {
                $schema
            }
        }
    )+};
}

describe!(bool => json!({ "type": "boolean" }));
describe!(String => json!({ "type": "string" }));
describe!(Angle => json!({ "type": "number" }));
describe!(UnitVec2 => pair(json!({ "type": "number" })));
describe!(Loose => json!({ "anyOf": [{ "type": ["number", "boolean"] }, pair(json!({ "type": "number" }))] }));
describe!(
    AngleDelta, AngularVelocity, Density, Distance, ForceMagnitude, Friction, Inertia, Length, Mass, Rate, Restitution,
    Scalar, Speed, Torque => number(Self::MIN.to_f64(), Self::MAX.to_f64())
);
describe!(
    GeometryPoint, LinearAcceleration, LinearVelocity, Position, RawVec2
        => pair(number(Self::MIN.x().to_f64(), Self::MAX.x().to_f64()))
);

impl<T: Integer> Describe for Whole<T> {
    fn describe(_: &mut Definitions) -> Value {
        json!({ "type": "integer", "minimum": T::RANGE[0], "maximum": T::RANGE[1] })
    }
}

impl<T: Describe> Describe for Pair<T> {
    fn describe(definitions: &mut Definitions) -> Value {
        pair(T::describe(definitions))
    }
}

impl<T: Describe> Describe for Vec<T> {
    fn describe(definitions: &mut Definitions) -> Value {
        json!({ "type": "array", "items": T::describe(definitions) })
    }
}

impl<T: Describe + Build> Describe for Built<T> {
    fn describe(definitions: &mut Definitions) -> Value {
        T::describe(definitions)
    }
}
