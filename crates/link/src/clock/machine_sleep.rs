//! Noticing that the whole machine has slept, as a laptop does.

use std::time::{Duration, SystemTime};

use crate::platform::time_awake;

/// The time of day may be corrected by this much without any sleep.
const CORRECTION: Duration = Duration::from_secs(2);

/// Watches for a sleep. Deadlines stand still in one, but connections to other machines break.
#[derive(Debug, Clone, Copy)]
pub struct MachineSleep {
    /// This clock stands still while the machine sleeps.
    since: Duration,
    /// This clock goes on.
    since_by_date: SystemTime,
}

impl MachineSleep {
    pub fn watch() -> Self {
        Self { since: time_awake(), since_by_date: SystemTime::now() }
    }

    /// A watch as it is after a sleep of this length, for tests.
    pub fn after_sleep_of(length: Duration) -> Self {
        Self { since_by_date: SystemTime::now() - length, ..Self::watch() }
    }

    pub fn has_happened(&self) -> bool {
        let by_date = self.since_by_date.elapsed().unwrap_or_default();
        by_date > time_awake().saturating_sub(self.since) + CORRECTION
    }
}
