//! The versions that this server has failed to check. They are tried again until it can.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use botyard_core::lock;

const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_mins(2);

/// By the version's id: when the last try failed, and how long to wait from then.
#[derive(Default)]
pub struct StalledChecks(Mutex<HashMap<u64, (Instant, Duration)>>);

impl StalledChecks {
    pub fn note_failure(&self, version: u64) {
        let mut stalled = lock(&self.0);
        let wait =
            stalled.get(&version).map_or(FIRST_WAIT, |(_, wait)| LONGEST_WAIT.min(2 * *wait));
        stalled.insert(version, (Instant::now(), wait));
    }

    pub fn forget(&self, version: u64) {
        lock(&self.0).remove(&version);
    }

    pub fn has(&self, version: u64) -> bool {
        lock(&self.0).contains_key(&version)
    }

    pub fn is_due(&self, version: u64) -> bool {
        lock(&self.0).get(&version).is_none_or(|(failed, wait)| failed.elapsed() >= *wait)
    }
}
