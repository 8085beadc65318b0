//! Replay files, from checksummed chunks up to verification. `docs/file-formats.md` gives the layout.

mod chunk;
mod destination;
mod header;
mod inspect;
mod playback;
mod player;
mod reader;
mod recorder;
mod rerecord;
mod verify;

pub use chunk::{Ending, FORMAT_VERSION, REPLAY_MAGIC};
pub use destination::ReplayFile;
pub use header::{Header, Metadata, Rules};
pub use inspect::{Summary, inspect};
pub(crate) use playback::Playback;
pub use player::Player;
pub use recorder::{Options, Recorder};
pub use rerecord::rerecord;
pub use verify::{Verdict, Verification, verify, verify_file, verify_file_with};

/// Writes a hash as 16 hexadecimal digits, since many JSON readers round numbers above 2^53.
pub(crate) fn hex<S: serde::Serializer>(hash: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{hash:016x}"))
}
