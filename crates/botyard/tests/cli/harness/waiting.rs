//! Waiting for events, and time limits that hold on a busy machine.

use std::thread;
use std::time::{Duration, Instant};

/// How long a test waits for an event before it fails. Only a failing test waits that long.
pub const LONG_WAIT: Duration = Duration::from_secs(180);

/// Settings for a match in which no bot is meant to be late, however busy the machine is.
pub const NO_HURRY: &str = "--set timeout=60s --set startup=180s";

/// Settings for a match in which a bot misses a reply on purpose. The test sits through each miss,
/// and every other reply must come in time.
pub const SHORT_TIMEOUT: &str = "--set timeout=2s --set startup=180s";

/// Waits until a condition holds. `what` names the event in the message of a failure.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for_some(what, || holds().then_some(()));
}

/// Waits until `look` finds something, and gives that.
#[track_caller]
pub fn wait_for_some<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < LONG_WAIT, "never happened: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}
