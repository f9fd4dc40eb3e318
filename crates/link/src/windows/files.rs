//! Links, identities and disks. Files have no modes here: each takes its folder's permissions, and
//! the folders of a user's profile are private.

use std::fs::{self, File, Metadata, OpenOptions};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{FileExt, FileTypeExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{io, ptr, thread};

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS,
    FILE_FLAG_OPEN_REPARSE_POINT, FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES, FileBasicInfo,
    GetDiskFreeSpaceExW, GetFileInformationByHandle, GetFileInformationByHandleEx,
};

use super::errors::check;
use crate::file_identity::FileIdentity;

/// The start of 1970, in the ticks of 100 ns that Windows counts from 1601.
const UNIX_EPOCH_TICKS: i64 = 116_444_736_000_000_000;
/// The usual size of a cluster.
const CLUSTER_BYTES: u64 = 4096;

/// A file's name says whether it is a program, so no mode has to be kept.
pub fn is_executable(_metadata: &Metadata) -> bool {
    false
}

pub fn set_mode(_path: &Path, _mode: u32) -> io::Result<()> {
    Ok(())
}

pub fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    File::options().access_mode(FILE_WRITE_ATTRIBUTES).open(path)?.set_modified(time)
}

/// Moves a file or a folder, and replaces the file that has the new name.
///
/// It tries again for a while, as a virus scanner holds each new file open for a moment.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_held = |error: &io::Error| {
        let number = error.raw_os_error().map(i32::cast_unsigned);
        matches!(number, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    let give_up_at = Instant::now() + Duration::from_secs(2);
    loop {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) && Instant::now() < give_up_at => {
                thread::sleep(Duration::from_millis(20));
            }
            Err(error) if is_held(&error) => {
                let cause = format!("{error}; close any program that has it open");
                return Err(io::Error::new(error.kind(), cause));
            }
            outcome => return outcome,
        }
    }
}

pub fn private_file() -> OpenOptions {
    File::options()
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Makes a link, which Windows allows only in Developer Mode or to an administrator.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    let link = link.as_ref();
    // A target must be written with backslashes.
    let target = PathBuf::from_iter(target.as_ref().components());
    let leads_to_folder = link.parent().is_some_and(|folder| folder.join(&target).is_dir());
    let made = if leads_to_folder { symlink_dir(target, link) } else { symlink_file(target, link) };
    made.map_err(|error| {
        let name = link.file_name().unwrap_or_default().display();
        let cause = format!("cannot make the link `{name}`, which needs Developer Mode: {error}");
        io::Error::new(error.kind(), cause)
    })
}

pub fn remove_link(path: &Path) -> io::Result<()> {
    let leads_to_folder = path.symlink_metadata()?.file_type().is_symlink_dir();
    if leads_to_folder { fs::remove_dir(path) } else { fs::remove_file(path) }
}

/// Completes the metadata that was read at this path.
pub fn file_identity(path: &Path, metadata: &Metadata) -> io::Result<FileIdentity> {
    let link_itself = if metadata.is_symlink() { FILE_FLAG_OPEN_REPARSE_POINT } else { 0 };
    let mut options = File::options();
    options
        .access_mode(FILE_READ_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS | link_itself);
    let file = options.open(path)?;
    let handle = file.as_raw_handle();
    let mut numbers = BY_HANDLE_FILE_INFORMATION::default();
    let mut times = FILE_BASIC_INFO::default();
    let bytes = size_of_val(&times) as u32;
    // SAFETY: each call only writes to its own variable, whose type suits it.
    unsafe {
        check(GetFileInformationByHandle(handle, &mut numbers))?;
        check(GetFileInformationByHandleEx(handle, FileBasicInfo, (&raw mut times).cast(), bytes))?;
    }
    let to_nanos = |ticks: i64| ticks.saturating_sub(UNIX_EPOCH_TICKS).saturating_mul(100);
    Ok(FileIdentity {
        device: numbers.dwVolumeSerialNumber.into(),
        inode: u64::from(numbers.nFileIndexHigh) << 32 | u64::from(numbers.nFileIndexLow),
        modified: to_nanos(times.LastWriteTime),
        // FAT keeps no time of the last change.
        changed: to_nanos(if times.ChangeTime > 0 {
            times.ChangeTime
        } else {
            times.LastWriteTime
        }),
    })
}

/// About the room that a file takes on the disk.
pub fn disk_bytes(metadata: &Metadata) -> u64 {
    metadata.len().next_multiple_of(CLUSTER_BYTES)
}

/// Gives how much can still be written to the disk that `path` lies on.
pub fn free_bytes(path: &Path) -> io::Result<u64> {
    let folder = if path.is_file() { path.join("..") } else { path.to_owned() };
    let wide_folder = Vec::from_iter(folder.as_os_str().encode_wide().chain([0]));
    let mut free = 0;
    // SAFETY: the name ends in a NUL, and it only writes to `free`.
    check(unsafe {
        GetDiskFreeSpaceExW(wide_folder.as_ptr(), &mut free, ptr::null_mut(), ptr::null_mut())
    })?;
    Ok(free)
}

/// Reads a path from another program's output, or from `as_encoded_bytes`. Both are UTF-8.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Reads at an offset, as several threads may do with one file at once.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

/// NTFS keeps the names in a folder in its own journal.
pub fn sync_folder(_path: &Path) -> io::Result<()> {
    Ok(())
}
