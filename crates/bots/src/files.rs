//! Reading the small text files that users write.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use botyard_core::text::{line_at, printable};
use botyard_core::{InputError, Script};

const MAX_TEXT_BYTES: u64 = 2 << 20;

pub fn read_small(path: &Path) -> io::Result<Vec<u8>> {
    read_limited(File::open(path)?)
}

pub(crate) fn read_limited(file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        let cause = format!("it is over the limit of {} MiB", MAX_TEXT_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

pub fn unreadable(error: &io::Error) -> InputError {
    match error.kind() {
        ErrorKind::FileTooLarge => InputError::new(error),
        _ => InputError::new(format!("cannot read it: {error}")),
    }
}

/// The text of a map, a config file or a `bot.toml`, with or without a byte-order mark.
pub fn to_text(bytes: &[u8]) -> Result<String, InputError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.find(char::REPLACEMENT_CHARACTER) {
        Some(at) if is_malformed => {
            Err(InputError::new("this is not UTF-8; save it as UTF-8").on_line(line_at(&text, at)))
        }
        _ => Ok(text.into_owned()),
    }
}

/// For source code, where a comment in another encoding is no reason to refuse a file.
pub(crate) fn to_code(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(crate) fn to_lua(bytes: &[u8]) -> String {
    let mut code = to_code(bytes);
    // As Lua does for a file, this passes over a first line such as `#!/usr/bin/lua`.
    if code.starts_with('#') {
        code.insert_str(0, "--");
    }
    code
}

pub fn read_script(path: &Path) -> io::Result<Script> {
    let code = to_lua(&read_small(path)?);
    Ok(Script { file: printable(&name_of(path)).into_owned(), code, modules: BTreeMap::new() })
}

pub(crate) fn hash(path: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize().to_string())
}

/// In any case, as Windows does not care.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

/// In any case, and also with the `.txt` that Notepad adds and Windows hides.
pub(crate) fn is_called(path: &Path, name: &str) -> bool {
    let own = path.file_name().unwrap_or_default().as_encoded_bytes();
    [Some(own), own.strip_suffix(b".txt")]
        .iter()
        .flatten()
        .any(|own| own.eq_ignore_ascii_case(name.as_bytes()))
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder that a relative path lies in, which is empty at the top.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The first few paths, for a message.
pub(crate) fn list_for_message(paths: impl IntoIterator<Item: AsRef<Path>>) -> String {
    const MOST: usize = 5;
    let names = paths.into_iter().map(|path| printable(&path.as_ref().to_string_lossy()).into());
    let mut names: Vec<String> = names.collect();
    if names.len() <= MOST {
        return names.join(", ");
    }
    let more = names.split_off(MOST).len();
    format!("{} and {more} more", names.join(", "))
}
