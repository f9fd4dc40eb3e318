//! Writing files that are either whole or absent.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, is_separator};

use botyard_link::system;
use tempfile::NamedTempFile;

use crate::WriteError;

/// Lets `write` fill a temporary file, which replaces `path` once it is safely on disk.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), WriteError> {
    replace_file(path, Survives::PowerCut, write)
}

/// What a written file is safe from. Waiting for the disk can take longer than a match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Survives {
    Crash,
    PowerCut,
}

pub(crate) fn replace_file(
    path: &Path,
    survives: Survives,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), WriteError> {
    let attempt = || {
        let mut temp_file = temp_file_beside(path)?;
        write(temp_file.as_file_mut())?;
        if survives == Survives::PowerCut {
            temp_file.as_file().sync_data()?;
        }
        put_in_place(temp_file, path)
    };
    attempt().map_err(|source| WriteError::File { path: path.to_owned(), source })
}

/// On Windows, `persist` could not replace a file that anyone is reading.
pub(crate) fn put_in_place(mut temp_file: NamedTempFile, path: &Path) -> io::Result<()> {
    system::rename(temp_file.path(), path)?;
    temp_file.disable_cleanup(true);
    Ok(())
}

pub(crate) fn temp_file_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Renaming onto a device such as /dev/null would replace the device.
    let is_special = path.exists() && !path.is_file();
    let names_a_folder = path.to_string_lossy().ends_with(is_separator);
    if is_special || names_a_folder {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    // It is made as any other file would be, and not as a private or a temporary one.
    tempfile::Builder::new().prefix(".botyard-").make_in(folder, |path| File::create_new(path))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("standings.csv");
        fs::write(&path, "old").unwrap();
        let written = write_atomically(&path, |file| {
            file.write_all(b"half of the n")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(matches!(written, Err(WriteError::File { .. })));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
