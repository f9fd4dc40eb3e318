//! Telling a program's own failure from the beginning of a shutdown.
//!
//! Whatever stops Botyard may signal its programs first. How a program ends proves nothing, as it
//! can catch a signal or send itself one. So a failure stands only if Botyard then runs on.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use botyard_core::{ExitStatus, lock};
use rustix::process::Signal;

/// How long Botyard's own signal may lag behind any failure.
const USUAL_LAG: Duration = Duration::from_millis(500);
/// How long it may lag behind an end that looks like the work of such a signal.
const LAG_AFTER_SIGNAL: Duration = Duration::from_secs(3);
const STOP_SIGNALS: [Signal; 4] = [Signal::HUP, Signal::INT, Signal::KILL, Signal::TERM];
/// Shells and Java exit with this plus the number of the signal.
const SIGNAL_STATUS_BASE: i32 = 128;

/// When any program last ended as if by a stop signal. One such end puts all failures in doubt.
static LAST_SIGNALLED_END: Mutex<Option<Instant>> = Mutex::new(None);

/// The time until which Botyard must run on, before a failure that is seen now may be recorded.
pub fn failure_stands_at() -> Instant {
    let usual = Instant::now() + USUAL_LAG;
    let last_signalled_end = *lock(&LAST_SIGNALLED_END);
    last_signalled_end.map_or(usual, |ended| usual.max(ended + LAG_AFTER_SIGNAL))
}

/// Notes the end of a program that Botyard has not ended itself.
pub(crate) fn note_end(exit_status: &ExitStatus) {
    if looks_signalled(exit_status) {
        *lock(&LAST_SIGNALLED_END) = Some(Instant::now());
    }
}

fn looks_signalled(exit_status: &ExitStatus) -> bool {
    let is_stop_signal = |number| STOP_SIGNALS.iter().any(|signal| signal.as_raw() == number);
    match exit_status {
        ExitStatus::Killed(signal) => is_stop_signal(*signal),
        ExitStatus::Exited(status) => is_stop_signal(status - SIGNAL_STATUS_BASE),
        ExitStatus::Lost => true,
        ExitStatus::NotStarted(_) | ExitStatus::MachineFailed(_) | ExitStatus::OverBudget(_) => {
            false
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_signal_shows_directly_or_through_a_shell() {
        for end in [ExitStatus::Killed(15), ExitStatus::Exited(143), ExitStatus::Lost] {
            assert!(looks_signalled(&end), "{end}");
        }
        for end in [ExitStatus::Killed(11), ExitStatus::Exited(139), ExitStatus::Exited(1)] {
            assert!(!looks_signalled(&end), "{end}");
        }
    }
}
