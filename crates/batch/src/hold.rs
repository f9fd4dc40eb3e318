//! Holding a failure back until it is clear that no shutdown has caused it.

use std::collections::VecDeque;
use std::thread;
use std::time::{Duration, Instant};

use botyard_link::failure_stands_at;
use botyard_referee::{MatchError, StopToken};

use crate::FinishedJob;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Waits until a bot's failure that has just been seen may be recorded. Fails if Botyard is stopped
/// by then, as the same signal may have reached the bot first.
pub fn wait_until_failure_stands(stop: &StopToken) -> Result<(), MatchError> {
    let stands_at = failure_stands_at();
    while !stop.is_cancelled() {
        if stands_at <= Instant::now() {
            return Ok(());
        }
        thread::sleep(POLL_INTERVAL);
    }
    Err(MatchError::Interrupted)
}

/// Finished jobs that wait in the same way without taking up a thread, the oldest first.
#[derive(Default)]
pub struct HeldJobs(VecDeque<(Instant, FinishedJob)>);

impl HeldJobs {
    pub fn add(&mut self, job: FinishedJob) {
        self.0.push_back((failure_stands_at(), job));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Takes the oldest job, if its wait is over.
    pub fn take_due(&mut self) -> Option<FinishedJob> {
        let due = self.0.pop_front_if(|(stands_at, _)| *stands_at <= Instant::now());
        due.map(|(_, job)| job)
    }
}
