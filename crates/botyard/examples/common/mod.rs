//! What the test bots share.

use std::time::Duration;

/// Only tests on Linux have a bot compute on several threads.
#[cfg(windows)]
use botyard_link::system::process_cpu_time as thread_cpu_time;

/// Keeps this thread busy until it has used this much processor time.
pub fn compute(length: Duration) {
    let end = thread_cpu_time() + length;
    while thread_cpu_time() < end {}
}

#[cfg(unix)]
fn thread_cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap()
}
