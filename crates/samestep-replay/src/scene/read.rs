//! From a file or a text to a scene.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Deserializer};

use super::assemble::{EMPTY, SceneKeys, assemble};
use super::table::{Built, reset_item_count};
use super::{Scene, SceneError};

const PIXEL_HINT: &str = "scenes are in metres, so if this is in pixels, divide it by your pixels per metre";

/// The syntax of a scene file. Both have the same keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// TOML, for scenes that people write.
    Toml,
    /// JSON, for scenes that programs write. It reads several times faster.
    Json,
}

impl Format {
    /// The format that the extension names, in either case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "toml" => Some(Self::Toml),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    /// The size of the largest scene that is read. TOML's is lower because its parser holds the whole document.
    pub const fn max_bytes(self) -> usize {
        match self {
            Self::Toml => 64 << 20,
            Self::Json => 512 << 20,
        }
    }

    fn check_size(self, bytes: u64) -> Result<(), SceneError> {
        if bytes <= self.max_bytes() as u64 {
            return Ok(());
        }
        let [toml, json] = [Self::Toml, Self::Json].map(|format| format.max_bytes() >> 20);
        Err(SceneError::new(format!("too large: a scene is at most {toml} MiB of TOML or {json} MiB of JSON")))
    }
}

impl Scene {
    /// Reads a `.toml` or `.json` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        load(path).map_err(|error| SceneError { file: Some(path.to_owned()), ..error })
    }

    /// Reads the contents of a scene file.
    pub fn parse(contents: impl AsRef<[u8]>, format: Format) -> Result<Self, SceneError> {
        format.check_size(contents.as_ref().len() as u64)?;
        let (text, ..) = encoding_rs::UTF_8.decode(contents.as_ref());
        assemble(match format {
            Format::Toml => read_toml(&text)?,
            Format::Json => read_json(&text)?,
        })
    }
}

fn load(path: &Path) -> Result<Scene, SceneError> {
    let file = File::open(path).map_err(SceneError::new)?;
    let format = Format::of(path).ok_or_else(|| SceneError::new("a scene file's name ends in .toml or .json"))?;
    format.check_size(file.metadata().map_err(SceneError::new)?.len())?;
    // A pipe reports no size, so the read is bounded too.
    let mut contents = Vec::new();
    file.take(format.max_bytes() as u64 + 1).read_to_end(&mut contents).map_err(SceneError::new)?;
    Scene::parse(contents, format)
}

fn read_toml(text: &str) -> Result<SceneKeys, SceneError> {
    let locate = |error: toml::de::Error| SceneError {
        place: error.span().and_then(|span| text.get(..span.start)).map(place_after),
        ..SceneError::new(error.message())
    };
    let document = toml::Deserializer::parse(text).map_err(|error| quote(locate(error), text))?;
    read_keys(document, locate)
}

fn read_json(text: &str) -> Result<SceneKeys, SceneError> {
    let locate = |error: serde_json::Error| {
        let [line, column] = [error.line(), error.column()];
        let message = error.to_string();
        let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
        // Its columns count bytes.
        let row = text.split('\n').nth(line.saturating_sub(1)).unwrap_or_default();
        let characters = row[..row.ceil_char_boundary(column)].chars().count();
        let cause = if text.trim().is_empty() { EMPTY } else { cause };
        let located = SceneError { place: Some([line.max(1), characters.max(1)]), ..SceneError::new(cause) };
        if error.is_syntax() { quote(located, text) } else { located }
    };
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let keys = read_keys(&mut deserializer, locate)?;
    deserializer.end().map_err(locate)?;
    Ok(keys)
}

fn read_keys<'de, D: Deserializer<'de>>(
    deserializer: D,
    locate: impl Fn(D::Error) -> SceneError,
) -> Result<SceneKeys, SceneError> {
    reset_item_count();
    let mut track = serde_path_to_error::Track::new();
    match Built::<SceneKeys>::deserialize(serde_path_to_error::Deserializer::new(deserializer, &mut track)) {
        Ok(keys) => Ok(keys.0),
        Err(error) => {
            let path = track.path();
            // A `?` stands for a key that could not be read.
            let key = Some(path.to_string().trim_end_matches(['.', '?']).to_owned()).filter(|key| !key.is_empty());
            Err(suggest_pixel_scale(SceneError { key, ..locate(error) }))
        }
    }
}

/// Adds the text at a syntax error, escaped so that a stray character shows even if it is invisible.
fn quote(mut error: SceneError, text: &str) -> SceneError {
    const CONTEXT: usize = 12;
    if let Some([line, column]) = error.place
        && let Some(row) = text.lines().nth(line - 1)
    {
        let near: String = row.chars().skip(column.saturating_sub(CONTEXT)).take(2 * CONTEXT).collect();
        error.message += &format!(", near {:?}", near.trim_matches(' '));
    }
    error
}

/// The line and column of the character that follows `before`.
fn place_after(before: &str) -> [usize; 2] {
    let last_line = before.rsplit('\n').next().unwrap_or(before);
    [before.matches('\n').count() + 1, last_line.chars().count() + 1]
}

/// Gravity and velocity are the first values to leave their ranges when a scene is written in pixels.
fn suggest_pixel_scale(mut error: SceneError) -> SceneError {
    if error.message.contains("out of range: Linear") {
        error.message = format!("{}; {PIXEL_HINT}", error.message);
    }
    error
}
