//! Reading the files that users write, and writing files that are either whole or absent.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Context;
use botyard_bots::files as text_files;
use botyard_core::{InputError, Replay, replay};
use botyard_referee::Script;
use tempfile::NamedTempFile;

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

pub fn read_replay(path: &Path) -> Result<Replay, InputError> {
    let read = || {
        let unreadable = |error| InputError::new(format!("cannot read it: {error}"));
        let file = File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > replay::MAX_BYTES as u64 {
            return Err(replay::too_large());
        }
        Replay::read(file)
    };
    read().map_err(|error| error.within(path.display()))
}

pub fn read_replay_with_game(path: &Path) -> Result<(&'static dyn AnyGame, Replay), InputError> {
    let replay = read_replay(path)?;
    Ok((crate::game(&replay.result.game).map_err(|error| error.within(path.display()))?, replay))
}

pub fn write_replay(path: &Path, replay: &Replay) -> anyhow::Result<()> {
    write_atomically(path, |file| replay.write(file))
}

/// Finds out before a match, and not after it, whether its replay can be saved.
pub fn check_writable(path: &Path) -> Result<(), InputError> {
    (draft_beside(path).map(drop)).map_err(|error| {
        InputError::new(format!("cannot write it: {error}")).within(path.display())
    })
}

pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    let attempt = || {
        let mut draft = draft_beside(path)?;
        write(draft.as_file_mut())?;
        draft.as_file().sync_data()?;
        draft.persist(path).map(drop).map_err(io::Error::from)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Renaming onto a device such as /dev/null would replace the device.
    if path.exists() && !path.is_file() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    let as_umask_allows = Permissions::from_mode(0o666);
    tempfile::Builder::new().prefix(".botyard-").permissions(as_umask_allows).tempfile_in(folder)
}
