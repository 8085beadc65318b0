//! The world as bytes and through serde. `docs/file-formats.md` gives the layout.
//!
//! A snapshot is a delta against the empty world, so one encoder and one decoder serve both.

mod decode;
mod encode;
mod error;
mod loader;
mod readable;
mod records;
mod serde_forms;
mod wire;

use crate::{RULES_REVISION, World, state::State};
use alloc::vec::Vec;
pub use error::SnapshotError;
use twox_hash::XxHash3_64;
use wire::{Input, put};

/// The first bytes of every snapshot and delta.
pub const SNAPSHOT_MAGIC: [u8; 4] = *b"SSWD";

/// The version of the snapshot layout that this build writes. It is separate from [`RULES_REVISION`].
pub const SNAPSHOT_VERSION: u32 = 1;

type Loaded<T> = Result<T, SnapshotError>;

/// What a snapshot may hold. A few bytes can describe a large world, so these bound the memory that loading takes.
///
/// As a [`DeserializeSeed`](serde::de::DeserializeSeed), it reads a world from any serde format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadOptions {
    /// Default: 1,000,000.
    pub bodies: u32,
    /// Over all bodies. Default: 2,000,000.
    pub colliders: u32,
    /// Default: 1,000,000. It bounds excluded pairs too.
    pub joints: u32,
    /// Default: 8,000,000.
    pub contacts: u32,
    /// Accepts a snapshot made under another [`RULES_REVISION`], as a saved game should. It loads whole, but hashes and
    /// plays on by today's rules, so a peer must not. Default: false.
    pub other_rules: bool,
}

impl LoadOptions {
    const DEFAULT: Self =
        Self { bodies: 1_000_000, colliders: 2_000_000, joints: 1_000_000, contacts: 8_000_000, other_rules: false };

    /// The default limits, under any rules.
    pub const SAVED_GAME: Self = Self { other_rules: true, ..Self::DEFAULT };
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl World {
    /// The whole state, for a late joiner or a saved game. Equal states give equal bytes, on every platform.
    ///
    /// The last step's events and counters are output, not state, and are left out.
    pub fn to_bytes(&self) -> Vec<u8> {
        write(&self.state, None)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, checking all of it, with the default [`LoadOptions`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        Self::load(bytes, &LoadOptions::default())
    }

    /// [`from_bytes`](Self::from_bytes) with other limits, or for a saved game.
    pub fn load(bytes: &[u8], options: &LoadOptions) -> Result<Self, SnapshotError> {
        read(bytes, None, options).map(Self::from_state)
    }

    /// Only what differs from `base`, for a receiver who holds that state.
    pub fn to_delta(&self, base: &Self) -> Vec<u8> {
        write(&self.state, Some(&base.state))
    }

    /// The world that a [delta](Self::to_delta) against this one describes. A whole snapshot is accepted too.
    pub fn apply_delta(&self, delta: &[u8]) -> Result<Self, SnapshotError> {
        self.load_delta(delta, &LoadOptions::default())
    }

    /// [`apply_delta`](Self::apply_delta) with other limits. The result has this world's vector level.
    pub fn load_delta(&self, delta: &[u8], options: &LoadOptions) -> Result<Self, SnapshotError> {
        let loaded = Self::from_state(read(delta, Some(&self.state), options)?);
        let mut world = self.clone();
        world.clone_from(&loaded);
        Ok(world)
    }

    fn from_state(state: State) -> Self {
        let mut world = Self::new();
        *world.state_mut() = state;
        world
    }
}

fn write(state: &State, base: Option<&State>) -> Vec<u8> {
    let mut bytes = Vec::from(SNAPSHOT_MAGIC);
    put(&mut bytes, &SNAPSHOT_VERSION);
    put(&mut bytes, &(RULES_REVISION, base.map(|base| base.hash().to_le_bytes())));
    encode::encode(&mut bytes, state, base.unwrap_or(&State::default()));
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    bytes
}

fn read(bytes: &[u8], base: Option<&State>, options: &LoadOptions) -> Loaded<State> {
    let mut input = Input(bytes.strip_prefix(&SNAPSHOT_MAGIC).ok_or(SnapshotError::NotASnapshot)?);
    match input.take().map_err(|_| SnapshotError::Damaged)? {
        SNAPSHOT_VERSION => {}
        other => return Err(SnapshotError::OtherFormat(other)),
    }
    let (payload, checksum) = input.0.split_last_chunk::<8>().ok_or(SnapshotError::Damaged)?;
    if XxHash3_64::oneshot(&bytes[..bytes.len() - checksum.len()]) != u64::from_le_bytes(*checksum) {
        return Err(SnapshotError::Damaged);
    }
    let mut input = Input(payload);
    let (rules, base_hash): (u32, Option<[u8; 8]>) = input.take()?;
    // A base's hash means nothing under other rules.
    if rules != RULES_REVISION && (!options.other_rules || base_hash.is_some()) {
        return Err(SnapshotError::OtherRules(rules));
    }
    let empty = State::default();
    let base = match base_hash.map(u64::from_le_bytes) {
        Some(hash) => base.filter(|base| base.hash() == hash).ok_or(SnapshotError::NeedsBase(hash))?,
        None => &empty,
    };
    decode::decode(input, base, options)
}
