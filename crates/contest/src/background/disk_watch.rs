//! Noticing when the disks are full, and when they have room again.

use std::time::Duration;

use super::sleep::sleep_unless_stopped;
use crate::contest::Contest;
use crate::error::Result;
use crate::health::Problem;

const INTERVAL: Duration = Duration::from_millis(500);

/// What the latest look at the disks has shown.
#[derive(Default)]
pub struct DiskWatch {
    problems: Vec<Problem>,
    was_cache_disk_full: bool,
}

impl DiskWatch {
    pub fn step(&mut self, contest: &Contest) -> Result<()> {
        contest.store.try_writing_again();
        let is_cache_disk_full = botyard_bots::is_cache_disk_full();
        if self.was_cache_disk_full && !is_cache_disk_full {
            contest.stalled_checks.make_all_due();
        }
        self.was_cache_disk_full = is_cache_disk_full;

        let problems = contest.problems();
        for problem in problems.iter().filter(|problem| !self.problems.contains(problem)) {
            tracing::error!("{problem}");
        }
        if problems.is_empty() && !self.problems.is_empty() {
            tracing::info!("the database and the cache can be written to again");
        }
        self.problems = problems;
        sleep_unless_stopped(&contest.stop, INTERVAL);
        Ok(())
    }
}
