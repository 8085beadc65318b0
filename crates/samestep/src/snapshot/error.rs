//! Why a snapshot was refused.

use super::SNAPSHOT_VERSION;
use crate::{Error, RULES_REVISION};
use alloc::string::{String, ToString};
use core::fmt::Display;

/// Why a snapshot or a delta was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not start as a snapshot does.
    #[error("not a samestep snapshot")]
    NotASnapshot,
    /// It has this format version, which is unknown here.
    #[error("the snapshot has format version {0}, and this build reads up to version {SNAPSHOT_VERSION}")]
    OtherFormat(u32),
    /// It was made under this rules revision. [`LoadOptions::SAVED_GAME`](super::LoadOptions::SAVED_GAME) accepts it.
    #[error("the snapshot was made under rules revision {0}, and this build has revision {RULES_REVISION}")]
    OtherRules(u32),
    /// Its checksum is wrong.
    #[error("the snapshot is cut short or damaged")]
    Damaged,
    /// It is a delta against the world with this hash, which was not the one given.
    #[error("this is a delta, and needs the world whose hash is {0:016x}")]
    NeedsBase(u64),
    /// It holds more than the [`LoadOptions`](super::LoadOptions) allow.
    #[error("the snapshot holds more {what} than the limit of {limit}")]
    Limit {
        /// Which limit.
        what: &'static str,
        /// How many are allowed.
        limit: u32,
    },
    /// The checksum is right, but no world writes such bytes.
    #[error("the snapshot is malformed: {0}")]
    Malformed(&'static str),
    /// It describes something that no world can hold.
    #[error("the snapshot's {item} is not valid: {cause}")]
    Invalid {
        /// The body, joint or contact.
        item: String,
        /// What is wrong with it.
        cause: Error,
    },
}

/// Names the item that a check was about.
pub(super) fn about<T>(item: impl Display, result: Result<T, impl Into<Error>>) -> Result<T, SnapshotError> {
    result.map_err(|cause| SnapshotError::Invalid { item: item.to_string(), cause: cause.into() })
}

pub(super) fn within(what: &'static str, count: usize, limit: u32) -> Result<(), SnapshotError> {
    if count as u64 <= u64::from(limit) { Ok(()) } else { Err(SnapshotError::Limit { what, limit }) }
}
