//! Rollback history, replay files, verification and desync diagnosis for any deterministic game.
//!
//! Implement [`Game`] for the struct that holds your whole simulation. Then:
//!
//! | to | use |
//! | --- | --- |
//! | roll back, re-run and look at past ticks | [`History`] |
//! | write, watch and describe replays | [`Recorder`], [`Player`], [`inspect`], [`rerecord`] |
//! | check a stranger's replay | [`verify`], [`verify_file`], [`Limits`] |
//! | find a desync | [`sync_test`], [`diff`], [`diff_replays`] |
//! | pin hashes in a test | [`golden`] |

mod diff;
mod error;
mod file;
mod game;
pub mod golden;
mod history;
mod limits;
#[cfg(feature = "scene")]
pub mod scene;
mod sync_test;

pub use diff::{Cause, Difference, Differences, DifferencesAt, ReplayDiff, diff, diff_replays};
pub use error::Error;
pub use file::{
    Ending, FORMAT_VERSION, Header, Metadata, Options, Player, REPLAY_MAGIC, Recorder, ReplayFile, Rules, Summary,
    Verdict, Verification, inspect, rerecord, verify, verify_file, verify_file_with,
};
pub use game::{Game, Recordable, hash_of};
pub use history::{Delivery, History, Status};
pub use limits::Limits;
pub use sync_test::{Desync, Restored, sync_test};
