//! What the scheduler says of a bot's processes. It does not say how long they have waited.

use libc::pid_t;
use rustix::time::{ClockId, clock_gettime};

use super::libproc;
use crate::activity::{Activity, ThreadTimes};

/// All descendants of a reaper.
#[derive(Debug, Clone)]
pub struct ProcessTree {
    reaper: pid_t,
}

impl ProcessTree {
    pub(crate) fn below_reaper(reaper: pid_t) -> Self {
        Self { reaper }
    }

    pub(crate) fn activity(&self) -> Activity {
        let mut activity = Activity::default();
        let mut unvisited = libproc::children_of(self.reaper);
        while let Some(process) = unvisited.pop() {
            unvisited.extend(libproc::children_of(process));
            if let Some(state) = libproc::task_state(process) {
                activity.cpu_times.insert(process.cast_unsigned(), state.cpu_time);
                activity.runnable_threads += state.runnable_threads;
            }
        }
        // Before a bot has started and after it has ended, it is the reaper that is waited for.
        if activity.cpu_times.is_empty()
            && let Some(reaper) = libproc::task_state(self.reaper)
        {
            activity.runnable_threads = reaper.runnable_threads;
        }
        activity
    }
}

pub fn own_thread_times() -> ThreadTimes {
    let running = clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default();
    ThreadTimes { running, ..ThreadTimes::default() }
}
