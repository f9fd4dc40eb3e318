//! What the test bots share.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

/// Keeps this thread busy until it has used this much processor time.
pub fn compute(length: Duration) {
    let end = time_of(ClockId::ThreadCPUTime) + length;
    while time_of(ClockId::ThreadCPUTime) < end {}
}

pub fn time_of(clock: ClockId) -> Duration {
    clock_gettime(clock).try_into().unwrap()
}
