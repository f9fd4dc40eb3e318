//! What keeps the server from storing or checking, for `/healthz` and the organiser's page.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use botyard_core::lock;

use crate::stalled_checks::StalledChecks;
use crate::store::Store;

/// A problem is reported until it has not been seen for this long, so that the answer is steady.
const LINGER: Duration = Duration::from_secs(2);

/// Something that the organiser must put right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Problem {
    #[error("the database cannot be written to, as its disk is full or failing")]
    Database,
    #[error("the cache is full or cannot be written to, so uploads wait for their checks")]
    Cache,
}

/// When each problem was last seen.
#[derive(Default)]
pub struct Health(Mutex<BTreeMap<Problem, Instant>>);

impl Health {
    /// Looks at the disks, and gives the problems that the server has now.
    pub fn problems(&self, store: &Store, stalled_checks: &StalledChecks) -> Vec<Problem> {
        let is_database_stuck = store.has_write_failed() || store.is_disk_full();
        let is_cache_stuck =
            stalled_checks.is_any_for_the_cache() || botyard_bots::is_cache_disk_full();
        let mut last_seen = lock(&self.0);
        if is_database_stuck {
            last_seen.insert(Problem::Database, Instant::now());
        }
        if is_cache_stuck {
            last_seen.insert(Problem::Cache, Instant::now());
        }
        last_seen.retain(|_, seen| seen.elapsed() < LINGER);
        last_seen.keys().copied().collect()
    }
}
