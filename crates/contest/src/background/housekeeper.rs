//! Deleting what the contest no longer needs, and giving the space back to the disk.

use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

use super::sleep::{POLL_INTERVAL, sleep_unless_stopped};
use crate::contest::Contest;
use crate::error::Result;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Less free space than this is left in the database, which soon fills it again.
const SLACK_BYTES: u64 = 1 << 20;
/// Uploads would have to wait for a rewrite of the database, so none begins this near the deadline.
const QUIET_AROUND_DEADLINE: SignedDuration = SignedDuration::from_mins(15);

/// Keeps the database and the cache from growing without need.
#[derive(Default)]
pub struct Housekeeper {
    /// A rewrite that has failed is not tried again before a restart.
    has_tried_rewrite: bool,
}

impl Housekeeper {
    /// Writes in small transactions with pauses between them, so that no other writer waits long.
    pub fn step(&mut self, contest: &Contest) -> Result<()> {
        let began = Instant::now();
        remove_unneeded_builds(contest)?;
        let has_more_to_do =
            prune_code(contest)? || prune_replays(contest)? || self.shrink(contest)?;
        let usual_pause = Duration::clamp(50 * began.elapsed(), SHORTEST_PAUSE, LONGEST_PAUSE);
        let pause = if has_more_to_do { POLL_INTERVAL } else { usual_pause };
        sleep_unless_stopped(&contest.stop, pause);
        Ok(())
    }

    /// Gives some of the database's free space back to the disk, and says whether it has.
    fn shrink(&mut self, contest: &Contest) -> Result<bool> {
        let space = contest.store.read(|db| db.space())?;
        if space.free_bytes < SLACK_BYTES {
            return Ok(false);
        }
        if space.can_shrink {
            contest.store.shrink()?;
            return Ok(true);
        }
        let is_worth_it = space.free_bytes >= space.used_bytes / 10;
        if is_worth_it && !self.has_tried_rewrite && !is_near_deadline(contest) {
            self.has_tried_rewrite = true;
            contest.store.rewrite(&space)?;
        }
        Ok(false)
    }
}

fn is_near_deadline(contest: &Contest) -> bool {
    let Some(deadline) = contest.deadline.get() else { return false };
    let is_soon = deadline.duration_since(Timestamp::now()) < QUIET_AROUND_DEADLINE;
    is_soon && !contest.deadline.are_all_entries_in()
}

fn remove_unneeded_builds(contest: &Contest) -> Result<()> {
    // They are listed first, so that an upload that arrives meanwhile is not taken for unneeded.
    let cached = contest.cached_uploads.hashes();
    let needed = contest.store.read(|db| db.uploads_worth_caching())?;
    for hash in cached.iter().filter(|hash| !needed.contains(*hash)) {
        contest.cached_uploads.remove(hash);
    }
    Ok(())
}

fn prune_code(contest: &Contest) -> Result<bool> {
    if contest.store.read(|db| db.prunable_uploads())?.is_empty() {
        return Ok(false);
    }
    contest.store.write(|db| db.prune_uploads())?;
    Ok(true)
}

fn prune_replays(contest: &Contest) -> Result<bool> {
    let max_bytes = contest.config.replay_space.0;
    if contest.store.read(|db| db.replay_bytes())? <= max_bytes {
        return Ok(false);
    }
    contest.store.write(|db| db.prune_replays(max_bytes))?;
    Ok(true)
}
