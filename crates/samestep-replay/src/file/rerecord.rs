//! Carries a replay's inputs over to this build's rules.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Playback;
use super::reader::Reader;
use crate::{Ending, Error, Limits, Options, Recordable, Recorder, ReplayFile, Summary, inspect};

/// Runs a replay's inputs from its start state under this build's rules, writes the result to `path`, and describes
/// the new file. The match may play out differently, and the new file proves nothing about the old one.
///
/// A file already at `path`, which may be the replay itself, is replaced only on success. A replay that is cut short or
/// damaged gives its whole chunks, in a file that is still cut short.
pub fn rerecord<G: Recordable>(input: impl Read, path: impl AsRef<Path>, limits: &Limits) -> Result<Summary, Error> {
    let reader = Reader::new(input, limits)?;
    reader.header.rules.require_game::<G>()?;
    let mut playback = Playback::<G, _>::start(reader)?;
    let header = playback.reader.header.clone();
    let options = Options { metadata: header.metadata.clone(), first_tick: header.first_tick, ..Options::default() };
    let replaces = path.as_ref().exists();
    ReplayFile::write_whole(path.as_ref(), |file| {
        let mut recorder = Recorder::new(file, &playback.game, options)?;
        while let Some(input) = playback.advance()? {
            recorder.record(&input, &playback.game)?;
        }
        match playback.reader.ending {
            Some(Ending::Complete) => {
                for (key, value) in playback.reader.metadata {
                    if header.metadata.get(&key) != Some(&value) {
                        recorder.set_metadata(key, value);
                    }
                }
                recorder.finish(&playback.game).map(drop)
            }
            // The file there may be this replay, and what follows the damage may yet be mended.
            Some(Ending::Damaged) if replaces => {
                Err(std::io::Error::other("the replay is damaged, so what is left of it needs a new file name").into())
            }
            _ => recorder.flush(),
        }
    })?;
    inspect(File::open(path)?, &Limits::NONE)
}
