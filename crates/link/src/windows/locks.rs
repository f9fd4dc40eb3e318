//! Locks that let others go on reading a file.
//!
//! Windows lets nobody else read the bytes that are locked, and std locks them all. These lock a
//! byte that lies far beyond the end of any file.

use std::fs::{File, TryLockError};
use std::io;
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{
    LOCK_FILE_FLAGS, LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx, UnlockFile,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

use super::errors::check;

/// The upper half of the byte's offset.
const OFFSET_HIGH: u32 = 1 << 30;

/// Takes a lock that keeps out other locks.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    try_lock_with(file, LOCKFILE_EXCLUSIVE_LOCK)
}

/// Takes a lock that keeps out only [`try_lock`].
pub fn try_lock_shared(file: &File) -> Result<(), TryLockError> {
    try_lock_with(file, 0)
}

pub fn unlock(file: &File) -> io::Result<()> {
    // SAFETY: it takes no pointer.
    check(unsafe { UnlockFile(file.as_raw_handle(), 0, OFFSET_HIGH, 1, 0) })
}

fn try_lock_with(file: &File, flags: LOCK_FILE_FLAGS) -> Result<(), TryLockError> {
    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.OffsetHigh = OFFSET_HIGH;
    let flags = flags | LOCKFILE_FAIL_IMMEDIATELY;
    // SAFETY: std's files are not overlapped, so the call is done with `place` when it returns.
    match check(unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &mut place) }) {
        Err(error) if error.raw_os_error() == Some(ERROR_LOCK_VIOLATION.cast_signed()) => {
            Err(TryLockError::WouldBlock)
        }
        outcome => outcome.map_err(TryLockError::Error),
    }
}
