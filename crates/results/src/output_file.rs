//! A file that the user names as a command's output. It replaces only a file of its own kind.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use botyard_core::{InputError, Replay};
use tempfile::NamedTempFile;

use crate::WriteError;
use crate::atomic::{put_in_place, temp_file_beside};

/// A kind of file that a command writes.
#[derive(Clone, Copy)]
pub struct FileKind {
    /// What messages call it, such as `a replay`.
    pub name: &'static str,
    /// Tells from a file's start whether it is of this kind.
    pub recognises: fn(&mut File) -> bool,
}

impl FileKind {
    pub const REPLAY: Self = Self { name: "a replay", recognises: |file| Replay::starts(file) };
}

/// A temporary file, which takes the place of its path once it is kept.
pub struct OutputFile {
    path: PathBuf,
    temp_file: NamedTempFile,
}

impl OutputFile {
    /// Refuses a path at which nothing can be written, or at which a file of another kind lies.
    pub fn create(path: &Path, kind: FileKind) -> Result<Self, InputError> {
        let refusal = |cause: String| InputError::new(cause).within(path.display());
        let unwritable = |error| refusal(format!("cannot write it: {error}"));
        let temp_file = temp_file_beside(path).map_err(unwritable)?;
        if is_of_kind(path, kind).map_err(unwritable)? {
            return Ok(Self { path: path.to_owned(), temp_file });
        }
        let found = match is_of_kind(path, FileKind::REPLAY) {
            Ok(true) => "the replay",
            _ => "the file of another kind",
        };
        let name = kind.name;
        Err(refusal(format!(
            "{name} would replace {found} that is there; choose another name, or delete it first"
        )))
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        self.temp_file.as_file_mut()
    }

    /// Puts the file in its place. It does not wait for the disk, so it is for what can be made
    /// again.
    pub fn keep(self) -> Result<(), WriteError> {
        let moved = put_in_place(self.temp_file, &self.path);
        moved.map_err(|source| WriteError::File { path: self.path, source })
    }
}

/// A file that is missing or empty has nothing to lose, so it counts as one of every kind.
fn is_of_kind(path: &Path, kind: FileKind) -> io::Result<bool> {
    match File::open(path) {
        Ok(mut file) => Ok(file.metadata()?.len() == 0 || (kind.recognises)(&mut file)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
        Err(error) => Err(error),
    }
}
