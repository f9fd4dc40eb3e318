//! Reading the files that users write, and writing files that are either whole or absent.

use std::collections::BTreeMap;
use std::fs::{File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Context;
use botyard_core::text::{line_at, printable};
use botyard_core::{InputError, Replay, replay};
use botyard_referee::Script;
use tempfile::NamedTempFile;

use crate::AnyGame;

const MAX_TEXT_BYTES: u64 = 2 << 20;

fn read_small(path: &Path) -> Result<Vec<u8>, InputError> {
    let fail = |cause: String| InputError::new(cause).within(path.display());
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)))
        .map_err(|error| fail(format!("cannot read it: {error}")))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(fail(format!("it is over the limit of {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    Ok(bytes)
}

pub(crate) fn hash(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}

pub fn is_lua(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

/// Lua itself takes any bytes, so a comment in another encoding is no reason to refuse a file.
pub fn read_script(path: &Path) -> Result<Script, InputError> {
    let bytes = read_small(path)?;
    let (code, ..) = encoding_rs::UTF_8.decode(&bytes);
    // As Lua does for a file, this passes over a first line such as `#!/usr/bin/lua`.
    let code = if code.starts_with('#') { format!("--{code}") } else { code.into_owned() };
    let file = printable(&path.file_name().unwrap_or_default().to_string_lossy()).into_owned();
    Ok(Script { file, code, modules: BTreeMap::new() })
}

/// Reads a map, a config file or a `bot.toml`, with or without a byte-order mark.
pub fn read_text(path: &Path) -> Result<String, InputError> {
    let fail = |cause: String| InputError::new(cause).within(path.display());
    let bytes = read_small(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
        Some(at) => {
            Err(fail("this is not UTF-8; save it as UTF-8".into()).on_line(line_at(&text, at)))
        }
        None => Ok(text.into_owned()),
    }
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
