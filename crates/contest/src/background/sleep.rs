//! Waiting without holding up the server's stop.

use std::thread;
use std::time::{Duration, Instant};

use botyard_referee::StopToken;

/// How often a thread that has nothing to do looks for work, or for the signal to stop.
pub const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub fn sleep_unless_stopped(stop: &StopToken, duration: Duration) {
    let began = Instant::now();
    while !stop.is_cancelled() && began.elapsed() < duration {
        thread::sleep(POLL_INTERVAL);
    }
}
