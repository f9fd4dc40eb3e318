//! How a reaper finds all that its program has started: they are in its session.
//!
//! macOS cannot adopt orphans, so a process that starts a session of its own gets away.
#![allow(unsafe_code, reason = "std cannot close a descriptor that nothing here has opened")]

use std::os::fd::RawFd;
use std::process::Command;
use std::time::Duration;
use std::{fs, io, thread};

use rustix::process::{Pid, getpid, getsid};

use super::libproc;
use crate::unix::kill::kill;

/// Sees to it that the reaper and its program hold nothing that belongs to another program.
///
/// macOS marks a new pipe or socket as private only in a second step. If another of Botyard's
/// threads starts a reaper in between, that one inherits it, and would keep it from ever closing.
pub fn keep_track(_command: &mut Command) -> io::Result<()> {
    let mut descriptors: Vec<RawFd> = Vec::new();
    for entry in fs::read_dir("/dev/fd")? {
        descriptors.extend(entry?.file_name().to_string_lossy().parse::<RawFd>());
    }
    for descriptor in descriptors {
        // SAFETY: all that the reaper owns, beyond the standard streams, has `FD_CLOEXEC` set.
        unsafe {
            if descriptor > libc::STDERR_FILENO && libc::fcntl(descriptor, libc::F_GETFD) == 0 {
                libc::close(descriptor);
            }
        }
    }
    Ok(())
}

/// Kills the reaper's session until nothing else is left in it, as a process may still be forking.
pub fn kill_all() {
    let reaper = getpid();
    loop {
        let mut has_killed_any = false;
        for process in libproc::all_processes().into_iter().filter_map(Pid::from_raw) {
            if process != reaper && getsid(Some(process)) == Ok(reaper) {
                has_killed_any |= kill(process);
            }
        }
        if !has_killed_any {
            return;
        }
        thread::sleep(Duration::from_millis(1));
    }
}
