//! Reading the small text files that users write.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{MAIN_SEPARATOR, Path};

use botyard_core::text::{line_at, printable};
use botyard_core::{InputError, Script};

const MAX_TEXT_BYTES: u64 = 2 << 20;

/// Reads a file of up to 2 MiB. A larger one is an error.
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

/// Turns an error in reading a file into one about the input. The caller adds the path.
pub fn unreadable(error: &io::Error) -> InputError {
    match error.kind() {
        ErrorKind::FileTooLarge => InputError::new(error),
        _ => InputError::new(format!("cannot read it: {error}")),
    }
}

/// Decodes a map, a config file or a `bot.toml`, with or without a byte-order mark.
pub fn to_text(bytes: &[u8]) -> Result<String, InputError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.find(char::REPLACEMENT_CHARACTER) {
        Some(at) if is_malformed => {
            let error = InputError::new("this is not UTF-8; save it as UTF-8");
            Err(error.on_line(line_at(&text, at)))
        }
        _ => Ok(text.into_owned()),
    }
}

/// Decodes source code, where a comment in another encoding is no reason to refuse a file.
pub(crate) fn to_code(bytes: &[u8]) -> String {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    text.into_owned()
}

pub(crate) fn to_lua(bytes: &[u8]) -> String {
    let mut code = to_code(bytes);
    // As Lua does for a file, this passes over a first line such as `#!/usr/bin/lua`.
    if code.starts_with('#') {
        code.insert_str(0, "--");
    }
    code
}

/// Reads a single Lua file as a script without modules.
pub fn read_script(path: &Path) -> io::Result<Script> {
    let code = to_lua(&read_small(path)?);
    let file = printable(&name_of(path)).into_owned();
    Ok(Script { file, code, modules: BTreeMap::new() })
}

/// Reads a Lua file that a user has named. An error names the file.
pub fn read_script_file(path: &Path) -> Result<Script, InputError> {
    read_script(path).map_err(|error| unreadable(&error).within(path.display()))
}

/// Reads a map or a config file that a user has named. An error names the file.
pub fn read_text_file(path: &Path) -> Result<String, InputError> {
    let bytes = read_small(path).map_err(|error| unreadable(&error).within(path.display()))?;
    to_text(&bytes).map_err(|error| error.within(path.display()))
}

/// With less free space than this, a disk counts as full.
pub const MIN_FREE_BYTES: u64 = 1 << 20;

/// Opens a file that is only there to be locked.
pub(crate) fn open_lock(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

pub(crate) fn hash(path: &Path) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok(hasher.finalize().to_string())
}

/// The extensions with which Windows finds a program that a command names without one.
pub(crate) const WINDOWS_PROGRAMS: [&str; 3] = ["exe", "bat", "cmd"];

/// Whether the path has one of these extensions, in upper or lower case, as Windows does not care.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

/// Whether the file has this name, in upper or lower case, and with or without the `.txt` that
/// Notepad adds and Windows hides.
pub(crate) fn is_called(path: &Path, name: &str) -> bool {
    let own = path.file_name().unwrap_or_default().as_encoded_bytes();
    let without_txt = own.strip_suffix(b".txt").unwrap_or(own);
    own.eq_ignore_ascii_case(name.as_bytes()) || without_txt.eq_ignore_ascii_case(name.as_bytes())
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Writes a path with `/` between its names, so that it is the same text on every system.
pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Gives the path that a word of a command names, without any `./` in front.
pub(crate) fn path_in(word: &str) -> &Path {
    let path = Path::new(word);
    path.strip_prefix(".").unwrap_or(path)
}

/// Gives the folder that a relative path lies in, which is empty at the top.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Joins the first few paths with commas, and counts the rest.
pub(crate) fn list_for_message(paths: impl IntoIterator<Item: AsRef<Path>>) -> String {
    const MAX_NAMES: usize = 5;
    let mut names = Vec::new();
    for path in paths {
        names.push(printable(&path.as_ref().to_string_lossy()).into_owned());
    }
    if names.len() <= MAX_NAMES {
        return names.join(", ");
    }
    let more = names.len() - MAX_NAMES;
    format!("{} and {more} more", names[..MAX_NAMES].join(", "))
}
