//! Killing a process.

use rustix::process::{self as os, Pid, Signal};

/// Kills a process and the group that it leads. Gives whether the process got the signal.
pub fn kill(pid: Pid) -> bool {
    // Most processes lead no group.
    let _ = os::kill_process_group(pid, Signal::KILL);
    os::kill_process(pid, Signal::KILL).is_ok()
}
