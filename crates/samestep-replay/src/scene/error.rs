//! Why a scene could not be read, and where.

use std::fmt::{self, Write};
use std::path::PathBuf;

/// A scene that cannot be used. It prints as `FILE:LINE:COLUMN: KEY: MESSAGE`, less the parts that are unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneError {
    /// The file, if the scene came from one.
    pub file: Option<PathBuf>,
    /// The line and the column, each counted from 1.
    pub place: Option<[usize; 2]>,
    /// The path of the key, such as `bodies[2].colliders[0].radius`. Lists count from 0.
    pub key: Option<String>,
    /// The cause, with the allowed values where there are any.
    pub message: String,
}

impl SceneError {
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self { file: None, place: None, key: None, message: message.to_string() }
    }

    pub(super) fn in_list(list: &str, index: usize, message: impl fmt::Display) -> Self {
        Self { key: Some(format!("{list}[{index}]")), ..Self::new(message) }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.place) {
            (Some(file), Some([line, column])) => write!(f, "{}:{line}:{column}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some([line, column])) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        if let Some(key) = &self.key {
            write_tamed(f, key)?;
            f.write_str(": ")?;
        }
        write_tamed(f, &self.message)
    }
}

/// Keys and messages quote the file, which must not be able to steer or flood a terminal.
fn write_tamed(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    const LONGEST: usize = 1000;
    for character in text.chars().take(LONGEST) {
        if character.is_control() { write!(f, "{}", character.escape_default()) } else { f.write_char(character) }?;
    }
    if text.chars().nth(LONGEST).is_some() { f.write_str("...") } else { Ok(()) }
}

impl std::error::Error for SceneError {}
