//! What the scheduler says of a bot's processes. It does not say how long they have waited.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::Arc;
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Wdk::System::Threading::{NtQueryInformationThread, THREADINFOCLASS};
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, NTSTATUS};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentThread, GetProcessTimes, GetThreadTimes, OpenProcess,
    PROCESS_QUERY_INFORMATION, THREAD_QUERY_INFORMATION,
};
use windows_sys::Win32::System::WindowsProgramming::SYSTEM_THREAD_INFORMATION;
use windows_sys::core::BOOL;

use super::errors::{check, own};
use super::job::Job;
use crate::activity::{Activity, ThreadTimes};

/// `ThreadSystemThreadInformation`, which Windows has had since version 10.
const THREAD_STATE_CLASS: THREADINFOCLASS = 40;
/// The states Ready, Running, Standby and DeferredReady.
const RUNNABLE_STATES: [u32; 4] = [1, 2, 3, 7];

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The documented way lists every thread of the machine, which takes too long for a sample.
    fn NtGetNextThread(
        process: HANDLE,
        previous: HANDLE,
        access: u32,
        attributes: u32,
        flags: u32,
        next: *mut HANDLE,
    ) -> NTSTATUS;
}

/// All processes in a job.
#[derive(Debug, Clone)]
pub struct ProcessTree(Arc<Job>);

impl ProcessTree {
    pub(super) fn of(job: Arc<Job>) -> Self {
        Self(job)
    }

    /// A process that ends while this looks is left out.
    pub(crate) fn activity(&self) -> Activity {
        let mut activity = Activity::default();
        for id in self.0.processes() {
            // SAFETY: it takes no pointer, and the handle is new.
            let opened = unsafe { own(OpenProcess(PROCESS_QUERY_INFORMATION, 0, id)) };
            let Ok(process) = opened else { continue };
            let Ok(time) = cpu_time(GetProcessTimes, process.as_raw_handle()) else { continue };
            activity.cpu_times.insert(id, time);
            activity.runnable_threads += runnable_threads(&process);
        }
        activity
    }
}

pub fn own_thread_times() -> ThreadTimes {
    // SAFETY: it takes no arguments.
    let thread = unsafe { GetCurrentThread() };
    let running = cpu_time(GetThreadTimes, thread).unwrap_or_default();
    ThreadTimes { running, ..ThreadTimes::default() }
}

/// The processor time of all threads of this process.
pub fn process_cpu_time() -> Duration {
    // SAFETY: it takes no arguments.
    let process = unsafe { GetCurrentProcess() };
    cpu_time(GetProcessTimes, process).unwrap_or_default()
}

/// `GetProcessTimes` or `GetThreadTimes`.
type GetTimes = unsafe extern "system" fn(
    HANDLE,
    *mut FILETIME,
    *mut FILETIME,
    *mut FILETIME,
    *mut FILETIME,
) -> BOOL;

fn cpu_time(get_times: GetTimes, handle: HANDLE) -> io::Result<Duration> {
    let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: it only writes to these four.
    check(unsafe { get_times(handle, &mut start, &mut end, &mut kernel, &mut user) })?;
    Ok(to_duration(kernel) + to_duration(user))
}

fn to_duration(time: FILETIME) -> Duration {
    let ticks = u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(100 * ticks)
}

fn runnable_threads(process: &OwnedHandle) -> u32 {
    let mut count = 0;
    let mut next = next_thread(process, None);
    while let Some(thread) = next {
        count += u32::from(is_runnable(&thread));
        next = next_thread(process, Some(&thread));
    }
    count
}

fn next_thread(process: &OwnedHandle, previous: Option<&OwnedHandle>) -> Option<OwnedHandle> {
    let process = process.as_raw_handle();
    let previous = previous.map_or(ptr::null_mut(), AsRawHandle::as_raw_handle);
    let mut next = ptr::null_mut();
    // SAFETY: it only writes to `next`, which is a new handle if the call succeeds.
    unsafe {
        let status = NtGetNextThread(process, previous, THREAD_QUERY_INFORMATION, 0, 0, &mut next);
        if status >= 0 { own(next).ok() } else { None }
    }
}

/// A thread whose state cannot be read counts as asleep, so that its bot is timed by real time.
fn is_runnable(thread: &OwnedHandle) -> bool {
    let mut info = SYSTEM_THREAD_INFORMATION::default();
    // SAFETY: the pointer and the size are those of `info`, whose type suits the class.
    let status = unsafe {
        NtQueryInformationThread(
            thread.as_raw_handle(),
            THREAD_STATE_CLASS,
            (&raw mut info).cast(),
            size_of_val(&info) as u32,
            ptr::null_mut(),
        )
    };
    status >= 0 && RUNNABLE_STATES.contains(&info.ThreadState)
}
