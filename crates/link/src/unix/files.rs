//! Modes, links, locks and disks.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions, TryLockError};
use std::io;
use std::os::unix::ffi::OsStrExt;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::fs::statvfs;

use crate::file_identity::FileIdentity;

/// Whether the file's owner may run it.
pub fn is_executable(metadata: &Metadata) -> bool {
    metadata.mode() & 0o100 != 0
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    File::open(path)?.set_modified(time)
}

/// Moves a file or a folder, and replaces the file that has the new name.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// The options for a new file that only its owner can read.
pub fn private_file() -> OpenOptions {
    let mut options = File::options();
    options.mode(0o600);
    options
}

/// Makes a folder that only its owner can enter, and those above it, unless they exist.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn remove_link(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// Completes the metadata that was read at this path.
pub fn file_identity(_path: &Path, metadata: &Metadata) -> io::Result<FileIdentity> {
    let to_nanos =
        |seconds: i64, nanos| seconds.saturating_mul(1_000_000_000).saturating_add(nanos);
    Ok(FileIdentity {
        device: metadata.dev(),
        inode: metadata.ino(),
        modified: to_nanos(metadata.mtime(), metadata.mtime_nsec()),
        changed: to_nanos(metadata.ctime(), metadata.ctime_nsec()),
    })
}

/// The room that a file takes on the disk.
pub fn disk_bytes(metadata: &Metadata) -> u64 {
    metadata.len().max(metadata.blocks() * 512)
}

/// Gives how much can still be written to the disk that `path` lies on.
pub fn free_bytes(path: &Path) -> io::Result<u64> {
    let disk = statvfs(path)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Reads a path from another program's output, or from `as_encoded_bytes`.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// Reads at an offset, as several threads may do with one file at once.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

/// Waits until the names in a folder are on the disk.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// Takes a lock that keeps out other locks, and lets everyone go on reading the file.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Takes a lock that keeps out only [`try_lock`].
pub fn try_lock_shared(file: &File) -> Result<(), TryLockError> {
    file.try_lock_shared()
}

pub fn unlock(file: &File) -> io::Result<()> {
    file.unlock()
}
