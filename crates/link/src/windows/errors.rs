//! How the Windows API fails, and what its error numbers mean.

use std::io;
use std::os::windows::io::{FromRawHandle, OwnedHandle};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_BAD_EXE_FORMAT, ERROR_ELEVATION_REQUIRED,
    ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_FILE_NOT_FOUND, ERROR_FILENAME_EXCED_RANGE,
    ERROR_INVALID_NAME, ERROR_PATH_NOT_FOUND, HANDLE, INVALID_HANDLE_VALUE,
};
use windows_sys::Win32::Networking::WinSock::{WSAEADDRINUSE, WSAEMFILE, WSAENOBUFS};
use windows_sys::core::BOOL;

use crate::system_error::SystemError;

/// Turns the answer of a call that gives 0 on failure into a result.
pub fn check(answer: BOOL) -> io::Result<()> {
    if answer == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Takes the answer of a call that opens a handle.
///
/// # Safety
///
/// Nothing else may own the handle.
pub unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and the caller says that it has no other owner.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

pub fn meaning_of(error: &io::Error) -> Option<SystemError> {
    let number = error.raw_os_error()?;
    // An address is in use when no port is left for an outgoing connection.
    if [WSAEMFILE, WSAENOBUFS, WSAEADDRINUSE].contains(&number) {
        return Some(SystemError::OutOfResources);
    }
    match number.cast_unsigned() {
        ERROR_FILE_NOT_FOUND | ERROR_PATH_NOT_FOUND => Some(SystemError::Missing),
        ERROR_ACCESS_DENIED | ERROR_ELEVATION_REQUIRED => Some(SystemError::Forbidden),
        ERROR_BAD_EXE_FORMAT | ERROR_EXE_MACHINE_TYPE_MISMATCH => Some(SystemError::NotAProgram),
        ERROR_INVALID_NAME | ERROR_FILENAME_EXCED_RANGE => Some(SystemError::BadCommand),
        _ => None,
    }
}
