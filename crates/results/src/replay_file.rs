//! Reading and writing a replay's file.

use std::fs::File;
use std::path::Path;

use botyard_core::{InputError, Replay, replay};

use crate::{WriteError, write_atomically};

pub fn read_replay(path: &Path) -> Result<Replay, InputError> {
    let read = || {
        let unreadable = |error| InputError::new(format!("cannot read it: {error}"));
        let file = File::open(path).map_err(unreadable)?;
        let bytes = file.metadata().map_err(unreadable)?.len();
        if bytes > replay::MAX_BYTES as u64 {
            return Err(replay::too_large());
        }
        Replay::read(file)
    };
    read().map_err(|error| error.within(path.display()))
}

pub fn write_replay(path: &Path, replay: &Replay) -> Result<(), WriteError> {
    write_atomically(path, |file| replay.write(file))
}
