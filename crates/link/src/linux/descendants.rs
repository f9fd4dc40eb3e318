//! How a reaper finds all that its program has started: it adopts every orphan below it.
#![allow(unsafe_code, reason = "std has no safe way to run code between fork and exec")]

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::io::Errno;
use rustix::process::{self as os, Pid, Signal, WaitOptions};

use super::proc_files::{fields_after_name, numbered_entries, read_proc_file};
use crate::unix::kill::kill;

/// Sees to it that nothing which the reaper is about to start with this command can get away.
pub fn keep_track(command: &mut Command) -> io::Result<()> {
    let die_with_reaper = || Ok(os::set_parent_process_death_signal(Some(Signal::KILL))?);
    // SAFETY: the closure only makes a system call, which is allowed between fork and exec.
    unsafe { command.pre_exec(die_with_reaper) };
    Ok(os::set_child_subreaper(Some(os::getpid()))?)
}

/// Killing a child makes its children the reaper's, so this goes down the tree a level at a time.
pub fn kill_all() {
    loop {
        match os::wait(WaitOptions::NOHANG) {
            Ok(Some(_)) | Err(Errno::INTR) => {}
            Ok(None) => {
                let mut has_killed_any = false;
                for child in children() {
                    has_killed_any |= kill(child);
                }
                // A child that runs as another user cannot be killed, and is not worth waiting for.
                if !has_killed_any {
                    return;
                }
                // If this fails, the next round gets the same error.
                let _ = os::wait(WaitOptions::empty());
            }
            Err(_) => return,
        }
    }
}

fn children() -> impl Iterator<Item = Pid> {
    let reaper = Some(os::getpid());
    let children = numbered_entries("/proc").filter(move |(_, path)| parent_of(path) == reaper);
    children.filter_map(|(id, _)| Pid::from_raw(id as i32))
}

/// Reads the parent of the process that has this folder in `/proc`.
fn parent_of(process: &Path) -> Option<Pid> {
    let stat = read_proc_file(&process.join("stat")).ok()?;
    Pid::from_raw(fields_after_name(&stat).nth(1)?.parse().ok()?)
}
