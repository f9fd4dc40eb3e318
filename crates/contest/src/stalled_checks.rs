//! The versions that this server has failed to check. They are tried again until it can.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use botyard_core::lock;

const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_mins(2);
/// The server reports itself as unhealthy until a try has shown that the cache has room again.
const LONGEST_WAIT_FOR_CACHE: Duration = Duration::from_secs(10);

/// When each version whose check has stalled is tried again.
#[derive(Default)]
pub struct StalledChecks {
    by_version: Mutex<HashMap<u64, Backoff>>,
}

/// When the latest try failed, and how long to wait from then.
struct Backoff {
    failed_at: Instant,
    wait: Duration,
    /// Whether the try has failed because the cache could not be used.
    is_for_the_cache: bool,
}

impl StalledChecks {
    pub fn note_failure(&self, version: u64) {
        self.back_off(version, false);
    }

    pub fn note_cache_failure(&self, version: u64) {
        self.back_off(version, true);
    }

    /// Each failure doubles the wait.
    fn back_off(&self, version: u64, is_for_the_cache: bool) {
        let longest = if is_for_the_cache { LONGEST_WAIT_FOR_CACHE } else { LONGEST_WAIT };
        let mut by_version = lock(&self.by_version);
        let wait = match by_version.get(&version) {
            Some(earlier) => Duration::clamp(2 * earlier.wait, FIRST_WAIT, longest),
            None => FIRST_WAIT,
        };
        by_version.insert(version, Backoff { failed_at: Instant::now(), wait, is_for_the_cache });
    }

    /// Forgets all other versions, which have been checked or need no check just now.
    pub fn keep_only(&self, versions: &[u64]) {
        lock(&self.by_version).retain(|version, _| versions.contains(version));
    }

    pub fn make_all_due(&self) {
        for backoff in lock(&self.by_version).values_mut() {
            backoff.wait = Duration::ZERO;
        }
    }

    pub fn is_any_for_the_cache(&self) -> bool {
        lock(&self.by_version).values().any(|backoff| backoff.is_for_the_cache)
    }

    pub fn contains(&self, version: u64) -> bool {
        lock(&self.by_version).contains_key(&version)
    }

    /// Whether the version may be checked now.
    pub fn is_due(&self, version: u64) -> bool {
        let by_version = lock(&self.by_version);
        by_version.get(&version).is_none_or(|backoff| backoff.failed_at.elapsed() >= backoff.wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_with_each_failure_up_to_two_minutes() {
        let stalled = StalledChecks::default();
        for expected_seconds in [2, 4, 8, 16, 32, 64, 120, 120] {
            stalled.note_failure(1);
            assert_eq!(lock(&stalled.by_version)[&1].wait.as_secs(), expected_seconds);
        }
        assert!(!stalled.is_due(1));
        assert!(stalled.is_due(2));
    }
}
