//! Job objects, which hold a process with all that it starts.
//!
//! Windows kills a job's processes when its last handle closes, which it does however Botyard dies.

use std::os::windows::io::{AsRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;
use std::{io, ptr};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NO_WINDOW, GetCurrentProcess,
};

use super::errors::{check, own};

/// A job may hold more processes than this, but no more are listed.
const MAX_LISTED: usize = 1024;

/// The job that Botyard itself is in. A program is in it from its first moment, before it can be
/// put into a job of its own. This is `None` if a job that Botyard was started in forbids it.
static OWN_JOB: LazyLock<Option<Job>> = LazyLock::new(|| {
    let job = Job::with_limits(JOB_OBJECT_LIMIT_BREAKAWAY_OK).ok()?;
    // SAFETY: it takes no arguments.
    job.add(unsafe { GetCurrentProcess() }).ok()?;
    Some(job)
});

/// A group of processes that none of them can leave. Dropping it kills them.
#[derive(Debug)]
pub struct Job(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one process.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_LISTED],
}

impl Job {
    /// Makes a job for one program. If that crashes, it ends at once, and shows no dialog.
    pub fn for_program() -> io::Result<Self> {
        LazyLock::force(&OWN_JOB);
        Self::with_limits(JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)
    }

    fn with_limits(flags: JOB_OBJECT_LIMIT) -> io::Result<Self> {
        // SAFETY: both pointers may be null, and the handle is new.
        let job = unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | flags;
        // SAFETY: the pointer and the size are those of `limits`, whose type suits the class.
        check(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(Self(job))
    }

    pub fn add(&self, process: RawHandle) -> io::Result<()> {
        // SAFETY: a handle that is not valid only makes the call fail.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    /// Has all processes killed. They end a moment later.
    pub fn kill(&self) {
        // SAFETY: the handle is open. If the call fails, closing the handle still kills them.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// The ids of the processes that have not ended.
    pub fn processes(&self) -> Vec<u32> {
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MAX_LISTED] };
        // SAFETY: the pointer and the size are those of `list`. On failure it stays empty, or full.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicProcessIdList,
                (&raw mut list).cast(),
                size_of_val(&list) as u32,
                ptr::null_mut(),
            )
        };
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }
}

/// Lets a program, such as the user's browser, run on after Botyard.
pub fn let_outlive_botyard(command: &mut Command) {
    // Outside that job, this could be a request to leave one that does not allow it.
    if OWN_JOB.is_some() {
        command.creation_flags(CREATE_BREAKAWAY_FROM_JOB | CREATE_NO_WINDOW);
    }
}
