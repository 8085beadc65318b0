//! Files to record into, which never cost an existing file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// The file that a [`Recorder`](crate::Recorder) writes.
pub struct ReplayFile {
    file: BufWriter<File>,
    path: PathBuf,
    /// The existing file that this one takes the place of once it is whole.
    replaces: Option<PathBuf>,
}

impl ReplayFile {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { file: BufWriter::new(File::create_new(path)?), path: path.into(), replaces: None })
    }

    pub(crate) fn replace(path: &Path) -> io::Result<Self> {
        let target = match Self::create(path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => fs::canonicalize(path)?,
            created => return created,
        };
        let existing = fs::metadata(&target)?;
        if !existing.is_file() || existing.permissions().readonly() {
            return Err(io::Error::other("it exists, and is read-only or not an ordinary file"));
        }
        // A part left by a crash holds a match too, so it is never reused.
        let mut number = 1_u64;
        loop {
            match Self::create(&target.with_added_extension(format!("{number}.part"))) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                created => {
                    let created = created?;
                    fs::set_permissions(&created.path, existing.permissions())?;
                    return Ok(Self { replaces: Some(target), ..created });
                }
            }
        }
    }

    /// Makes the file durable, and only then lets it take an older one's place.
    pub(crate) fn commit(&mut self) -> io::Result<()> {
        self.file.flush()?;
        self.file.get_ref().sync_all()?;
        if let Some(target) = self.replaces.take() {
            fs::rename(&self.path, &target)?;
            self.path = target;
        }
        Ok(())
    }

    /// Writes a whole file that can be made again, so a failure leaves nothing of it behind.
    pub fn write_whole<E: From<io::Error>>(
        path: &Path,
        write: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut file = Self::replace(path)?;
        let result = write(&mut file).and_then(|()| Ok(file.commit()?));
        if result.is_err() {
            drop(file.file);
            // The first error is the one worth reporting.
            let _ = fs::remove_file(file.path);
        }
        result
    }

    /// Where the bytes are now.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Write for ReplayFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
