//! The error numbers of Unix.

use std::io;

use rustix::io::Errno;

use crate::system_error::SystemError;

pub fn meaning_of(error: &io::Error) -> Option<SystemError> {
    match Errno::from_io_error(error)? {
        Errno::NOENT => Some(SystemError::Missing),
        Errno::ACCESS => Some(SystemError::Forbidden),
        Errno::NOEXEC => Some(SystemError::NotAProgram),
        #[cfg(target_os = "macos")]
        other
            if [libc::EBADARCH, libc::EBADEXEC, libc::EBADMACHO]
                .contains(&other.raw_os_error()) =>
        {
            Some(SystemError::NotAProgram)
        }
        Errno::NOTDIR | Errno::LOOP | Errno::NAMETOOLONG | Errno::TOOBIG => {
            Some(SystemError::BadCommand)
        }
        Errno::MFILE | Errno::NFILE | Errno::NOBUFS | Errno::NOMEM | Errno::ADDRNOTAVAIL => {
            Some(SystemError::OutOfResources)
        }
        _ => None,
    }
}
