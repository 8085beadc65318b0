//! The trait that everything else in this crate is generic over.

use samestep::World;
use serde::Serialize;
use serde::de::DeserializeOwned;
use twox_hash::XxHash3_64;

use crate::Error;

/// The whole state of a deterministic game: everything that can change its future.
///
/// *Tick n* names the state after n calls of [`advance`](Self::advance). The input of tick n leads from that state to
/// the next.
///
/// States are saved and restored by [`Clone::clone_from`]. A derived `Clone` makes a new value there instead of reusing
/// the old one, so implement it with [`clone_in_place!`](crate::clone_in_place).
pub trait Game: Clone {
    /// All that comes from outside during one tick, such as every player's buttons.
    type Input: Clone + PartialEq;

    /// Something to show or play once, such as an explosion; `()` if there is nothing. After a rollback, equal events
    /// count as the same one, so leave out details that a correction would shift slightly.
    type Event: Clone + Ord;

    /// Tells this game's files from another's.
    const NAME: &'static str;

    /// Raise this whenever the same inputs would give other hashes, or the serde form of the state or input changes.
    /// Files also carry the engine's own revision.
    const RULES_REVISION: u32;

    /// Runs one tick. The result may depend on nothing but `self` and `input`.
    fn advance(&mut self, input: &Self::Input);

    /// A hash of the whole state, the same on every platform. [`hash_of`] makes one from serde fields.
    fn hash(&self) -> u64;

    /// The events of the last tick.
    fn events(&self) -> impl Iterator<Item = Self::Event> {
        core::iter::empty()
    }

    /// Refuses an input from a file that no honest player could have sent in this state. It is then never run.
    fn check_input(&self, _input: &Self::Input) -> Result<(), String> {
        Ok(())
    }

    /// The physics, if the game has any. [`bodies`](Self::bodies) and [`work`](Self::work) count it by default, so give
    /// it, or the [`Limits`](crate::Limits) on those bound nothing.
    fn world(&self) -> Option<&World> {
        None
    }

    /// How many bodies (or other entities) the state holds, for the limits on strangers' files.
    fn bodies(&self) -> u64 {
        self.world().map_or(0, |world| world.body_count() as u64)
    }

    /// The cost of the last tick, for the limits on strangers' files. The unit is one awake body, contact or joint.
    fn work(&self) -> u64 {
        let Some(counters) = self.world().map(World::counters) else { return self.bodies() };
        [counters.awake, counters.pairs.max(counters.contacts), counters.joints].into_iter().map(u64::from).sum()
    }
}

/// A [`Game`] whose state and input can be stored. It is implemented for you.
///
/// Files hold them as [postcard](https://docs.rs/postcard), which stores no field names: serde's `flatten`, `untagged`,
/// `tag` and `skip_serializing_if` do not work there.
pub trait Recordable: Game<Input: Serialize + DeserializeOwned> + Serialize + DeserializeOwned {}

impl<G: Game<Input: Serialize + DeserializeOwned> + Serialize + DeserializeOwned> Recordable for G {}

/// Hashes the serde form of `value`. Unlike `std::hash`, the result does not depend on the platform or the compiler.
///
/// Pass `world.hash()` rather than a world, which is far quicker: `hash_of(&(self.world.hash(), &self.scores))`.
///
/// # Panics
/// If the value has no postcard form: see [`Recordable`].
pub fn hash_of(value: &impl Serialize) -> u64 {
    match postcard::to_slice(value, &mut [0; 512]) {
        Ok(bytes) => XxHash3_64::oneshot(bytes),
        Err(_) => XxHash3_64::oneshot(&postcard::to_vec(value).expect("the value has no postcard form")),
    }
}

/// Appends the stored form of `value`.
pub(crate) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) -> Result<(), Error> {
    postcard::to_extend(value, bytes).map_err(|error| Error::Serialize(error.to_string()))
}

/// Reads a value that takes up all of `bytes`.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8], what: &'static str, tick: u64) -> Result<T, Error> {
    let reason = match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => return Ok(value),
        Ok((_, rest)) => format!("{} bytes are left over", rest.len()),
        Err(postcard::DeserializerError::Custom(_)) => "it holds a value that is not allowed".into(),
        Err(error) => error.to_string(),
    };
    Err(Error::Decode { what, tick, reason })
}

/// Implements `Clone` for a struct so that `clone_from` reuses each field's memory and caches, as a derived one does
/// not. It does not compile if a field is left out.
///
/// ```
/// struct Match {
///     scores: Vec<u32>,
///     round: u8,
/// }
/// samestep_replay::clone_in_place!(Match { scores, round });
///
/// let mut saved = Match { scores: Vec::with_capacity(100), round: 0 };
/// saved.clone_from(&Match { scores: vec![3, 1], round: 2 });
/// assert_eq!((saved.round, saved.scores.capacity()), (2, 100));
/// ```
#[macro_export]
macro_rules! clone_in_place {
    ($name:ty { $($field:ident),* $(,)? }) => {
        impl ::core::clone::Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: ::core::clone::Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(::core::clone::Clone::clone_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}
