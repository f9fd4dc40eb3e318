//! Reading the files that users name.

use std::io;
use std::path::Path;

use botyard_bots::files as text_files;
use botyard_core::{InputError, Replay};
use botyard_referee::Script;
use botyard_results::read_replay;

use crate::AnyGame;

pub fn read_script(path: &Path) -> Result<Script, InputError> {
    text_files::read_script(path).map_err(|error| unreadable(path, &error))
}

/// Reads a map or a config file, with or without a byte-order mark.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    let bytes = text_files::read_small(path).map_err(|error| unreadable(path, &error))?;
    text_files::to_text(&bytes).map_err(|error| error.within(path.display()))
}

fn unreadable(path: &Path, error: &io::Error) -> InputError {
    text_files::unreadable(error).within(path.display())
}

pub fn read_replay_with_game(path: &Path) -> Result<(&'static dyn AnyGame, Replay), InputError> {
    let replay = read_replay(path)?;
    Ok((crate::game(&replay.result.game).map_err(|error| error.within(path.display()))?, replay))
}
