//! Telling a program's own failure from the beginning of a shutdown.
//!
//! Whatever stops Botyard may signal its programs first. How a program ends proves nothing, as it
//! can catch a signal or send itself one. So a failure stands only if Botyard then runs on.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use botyard_core::{ExitStatus, lock};

/// How long Botyard's own signal may lag behind any failure.
const USUAL_LAG: Duration = Duration::from_millis(500);
/// How long it may lag behind an end that looks like the work of such a signal.
const LAG_AFTER_SIGNAL: Duration = Duration::from_secs(3);
/// SIGHUP, SIGINT, SIGKILL and SIGTERM, whose numbers POSIX has fixed.
const STOP_SIGNALS: [i32; 4] = [1, 2, 9, 15];
/// Windows ends a program with this status on Ctrl-Break, and when its window is closed.
const CONTROL_C_EXIT: i32 = 0xC000_013A_u32.cast_signed();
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
    match exit_status {
        ExitStatus::Killed(signal) => STOP_SIGNALS.contains(signal),
        ExitStatus::Exited(CONTROL_C_EXIT) | ExitStatus::Lost => true,
        ExitStatus::Exited(status) => {
            STOP_SIGNALS.contains(&status.saturating_sub(SIGNAL_STATUS_BASE))
        }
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
