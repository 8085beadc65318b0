//! Why a scene could not be read, and where.

use std::fmt;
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
            write!(f, "{key}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for SceneError {}
