//! Telling scenes, replays and snapshots apart, and finding them in folders.

use std::fmt::{self, Display, Write as _};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use samestep::{LoadOptions, SNAPSHOT_MAGIC, World};
use samestep_replay::scene::Format;
use samestep_replay::{Limits, REPLAY_MAGIC};
use walkdir::WalkDir;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Scene,
    Replay,
    Snapshot,
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Scene => "scene",
            Self::Replay => "replay",
            Self::Snapshot => "snapshot",
        })
    }
}

impl Kind {
    /// A replay or a snapshot is known by its first bytes, and a scene by its extension.
    pub fn of(path: &Path) -> Result<Self> {
        const LONGEST_MAGIC: u64 = 16;
        let start = read_up_to(path, LONGEST_MAGIC)?;
        if start.starts_with(&REPLAY_MAGIC) {
            Ok(Self::Replay)
        } else if start.starts_with(&SNAPSHOT_MAGIC) {
            Ok(Self::Snapshot)
        } else {
            let unknown = || anyhow!("{}: not a replay, a snapshot, or a .toml or .json scene", Name(path));
            Format::of(path).map(|_| Self::Scene).ok_or_else(unknown)
        }
    }

    /// Lets a file of this kind be replaced by another, and nothing else: a slip of the hand must not cost a scene.
    pub fn may_write(self, path: &Path) -> Result<()> {
        let holds_data = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        ensure!(
            !holds_data || Self::of(path).is_ok_and(|kind| kind == self),
            "{}: it exists and is not a {self}, so it is left as it is",
            Name(path)
        );
        Ok(())
    }
}

/// A path whose control characters are escaped, since a stranger may have named the file.
pub struct Name<'a>(pub &'a Path);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string_lossy();
        text.chars().try_for_each(|c| if c.is_control() { c.escape_default().fmt(f) } else { f.write_char(c) })
    }
}

/// Puts a file's name before an error.
pub trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(Into::into).with_context(|| Name(path).to_string())
    }
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).in_file(path)
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.take(limit).read_to_end(&mut bytes).in_file(path)?;
    Ok(bytes)
}

pub fn read_snapshot(path: &Path, limits: &Limits) -> Result<World> {
    let limit = limits.chunk_bytes;
    let bytes = read_up_to(path, limit.saturating_add(1))?;
    ensure!(bytes.len() as u64 <= limit, "{}: the snapshot goes past the limit on chunk bytes, {limit}", Name(path));
    let bodies = u32::try_from(limits.bodies).unwrap_or(u32::MAX);
    World::load(&bytes, &LoadOptions { bodies, ..LoadOptions::default() }).in_file(path)
}

/// The wanted files in a folder and those below it, sorted. Hidden files and folders are left out.
pub fn find(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible) {
        let entry = entry.map_err(|error| anyhow!("{error}"))?;
        if entry.file_type().is_file() && wanted(entry.path()) {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}
