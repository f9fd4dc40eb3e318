//! Copying and removing folders. No link is ever followed, as a bot may have made it.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use walkdir::WalkDir;

pub use crate::platform::is_executable;
use crate::platform::{private_file, remove_link, set_mode, symlink};

/// The mode of every copy. A sandbox may run as another user, who must be able to change its view
/// of the files, so copies belong in a folder that only their owner can enter.
fn mode_of_copy(is_executable: bool) -> u32 {
    if is_executable { 0o777 } else { 0o666 }
}

/// Makes a folder with the mode of a copy, unless it exists.
pub fn make_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    set_mode(path, mode_of_copy(true))
}

/// Writes a new file with the mode of a copy. Build tools go by the time, so the caller gives it.
pub fn write_file(
    path: &Path,
    contents: &mut impl io::Read,
    is_executable: bool,
    modified: SystemTime,
) -> io::Result<()> {
    let mut file = private_file().write(true).create_new(true).open(path)?;
    io::copy(contents, &mut file)?;
    set_mode(path, mode_of_copy(is_executable))?;
    file.set_modified(modified)
}

/// Copies a file or a link, or makes a folder. Sockets and devices are passed over.
pub fn copy_entry(from: &Path, to: &Path) -> io::Result<()> {
    let metadata = from.symlink_metadata()?;
    if metadata.is_symlink() {
        symlink(fs::read_link(from)?, to)
    } else if metadata.is_dir() {
        make_folder(to)
    } else if metadata.is_file() {
        let mut original = File::open(from)?;
        write_file(to, &mut original, is_executable(&metadata), metadata.modified()?)
    } else {
        Ok(())
    }
}

/// Copies all that `from` holds into `to`, which must be an empty folder.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let relative = entry.path().strip_prefix(from).expect("the walk stays inside");
        copy_entry(entry.path(), &to.join(relative))?;
    }
    Ok(())
}

/// Lets every user read what a tool has written under a strict umask.
pub fn make_readable(folder: &Path) -> io::Result<()> {
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if !entry.path_is_symlink() {
            let bits = if is_executable(&entry.path().metadata()?) { 0o755 } else { 0o644 };
            set_mode(entry.path(), bits)?;
        }
    }
    Ok(())
}

/// Removes a file or a folder if it exists, also one that a bot has made read-only.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
        Ok(metadata) if metadata.is_dir() => {
            set_mode(path, mode_of_copy(true))?;
            for entry in fs::read_dir(path)? {
                remove(&entry?.path())?;
            }
            fs::remove_dir(path)
        }
        Ok(metadata) if metadata.is_symlink() => remove_link(path),
        Ok(_) => fs::remove_file(path),
    }
}
