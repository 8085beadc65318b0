//! Serde for the world: snapshot bytes in binary formats, and named fields in real units in the others.

use super::{LoadOptions, readable::Readable};
use crate::World;
use core::fmt;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeSeed, Error, Visitor},
};

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            Readable::of(&self.state).serialize(serializer)
        } else {
            serializer.serialize_bytes(&self.to_bytes())
        }
    }
}

/// Loads with [`LoadOptions::SAVED_GAME`], so that what a game stored still opens after an update of the engine.
impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        LoadOptions::SAVED_GAME.deserialize(deserializer)
    }
}

impl<'de> DeserializeSeed<'de> for LoadOptions {
    type Value = World;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<World, D::Error> {
        if deserializer.is_human_readable() {
            Readable::deserialize(deserializer)?.load(&self).map(World::from_state).map_err(D::Error::custom)
        } else {
            // Some readers lend only short byte strings, but all can hand over long ones.
            deserializer.deserialize_byte_buf(Bytes(self))
        }
    }
}

struct Bytes(LoadOptions);

impl Visitor<'_> for Bytes {
    type Value = World;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a samestep snapshot")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<World, E> {
        World::load(bytes, &self.0).map_err(E::custom)
    }
}
