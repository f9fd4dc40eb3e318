//! Asking macOS about processes, any of which may end at any moment.
#![allow(unsafe_code, reason = "libproc has no safe form in rustix")]

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::sync::LazyLock;
use std::time::Duration;

use libc::pid_t;

/// What the scheduler says of one process.
pub struct TaskState {
    pub cpu_time: Duration,
    /// How many of its threads are running, or are waiting for a core.
    pub runnable_threads: u32,
}

pub fn all_processes() -> Vec<pid_t> {
    // SAFETY: the call writes no more than the given size.
    list(|buffer, bytes| unsafe { libc::proc_listallpids(buffer, bytes) })
}

pub fn children_of(parent: pid_t) -> Vec<pid_t> {
    // SAFETY: the call writes no more than the given size.
    list(|buffer, bytes| unsafe { libc::proc_listchildpids(parent, buffer, bytes) })
}

/// Calls a function that fills a buffer and counts the processes in it, until they all fit.
fn list(fill: impl Fn(*mut c_void, c_int) -> c_int) -> Vec<pid_t> {
    let mut ids: Vec<pid_t> = vec![0; 1024];
    loop {
        let bytes = size_of_val(ids.as_slice()) as c_int;
        let count = fill(ids.as_mut_ptr().cast(), bytes).max(0) as usize;
        if count < ids.len() {
            ids.truncate(count);
            return ids;
        }
        ids.resize(2 * ids.len(), 0);
    }
}

/// Gives `None` for a process that has ended, or that this user may not see.
pub fn task_state(process: pid_t) -> Option<TaskState> {
    let mut info = MaybeUninit::<libc::proc_taskinfo>::uninit();
    let bytes = size_of_val(&info) as c_int;
    // SAFETY: the call writes no more than `bytes`, and `info` is read only if it has been filled.
    let info = unsafe {
        let buffer = info.as_mut_ptr().cast();
        if libc::proc_pidinfo(process, libc::PROC_PIDTASKINFO, 0, buffer, bytes) != bytes {
            return None;
        }
        info.assume_init()
    };
    Some(TaskState {
        cpu_time: from_ticks(info.pti_total_user + info.pti_total_system),
        runnable_threads: info.pti_numrunning.max(0).cast_unsigned(),
    })
}

/// A tick is a nanosecond on Intel's processors, but not on Apple's.
#[expect(deprecated, reason = "libc only points to another crate for the same function")]
fn from_ticks(ticks: u64) -> Duration {
    static NANOS_PER_TICK: LazyLock<f64> = LazyLock::new(|| {
        let mut timebase = libc::mach_timebase_info { numer: 1, denom: 1 };
        // SAFETY: it only writes to `timebase`.
        unsafe { libc::mach_timebase_info(&raw mut timebase) };
        f64::from(timebase.numer) / f64::from(timebase.denom)
    });
    Duration::from_nanos((ticks as f64 * *NANOS_PER_TICK) as u64)
}
