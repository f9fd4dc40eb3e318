//! The costly parts of pages, which a crowd of visitors shares.
//!
//! On a quiet site each visit reads the database afresh. In a crowd, each part is read twice a
//! second, and the visits in between get the latest copy.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use botyard_core::lock;
use maud::Markup;

use crate::error::Result;
use crate::store::{Db, Final, FinalState, Version, VersionStanding};

/// How often one part is read in a crowd.
const READ_INTERVAL: Duration = Duration::from_millis(500);
/// How many reads may come sooner than that, after a quiet time.
const BURST: u32 = 20;

/// The parts that are the same for everyone. A number as a key is the id of a ladder or a final.
#[derive(Default)]
pub struct PageCache {
    pub charts: Shared<u64, Markup>,
    pub latest_matches: Shared<u64, Markup>,
    ladders: Shared<u64, Vec<VersionStanding>>,
    /// The key also says whether it is finished, so that no earlier standings pass for the result.
    finals: Shared<(u64, bool), Vec<VersionStanding>>,
    playing_versions: Shared<&'static str, Vec<Version>>,
}

/// The latest copy of one part for each key.
pub struct Shared<Key, Part> {
    copies: Mutex<HashMap<Key, LatestCopy<Part>>>,
}

struct LatestCopy<Part> {
    part: Arc<Part>,
    /// When the reads so far would end, if each took `READ_INTERVAL`.
    reads_end: Instant,
}

impl<Part> LatestCopy<Part> {
    /// Counts another read, unless there have been too many.
    fn allow_read(&mut self) -> bool {
        let now = Instant::now();
        let is_allowed = self.reads_end <= now + BURST * READ_INTERVAL;
        if is_allowed {
            self.reads_end = self.reads_end.max(now) + READ_INTERVAL;
        }
        is_allowed
    }
}

impl PageCache {
    pub fn ladder(&self, db: Db, id: u64, game_name: &str) -> Result<Arc<Vec<VersionStanding>>> {
        self.ladders.get(id, || db.ladder_standings(id, game_name))
    }

    pub fn final_standings(&self, db: Db, begun: &Final) -> Result<Arc<Vec<VersionStanding>>> {
        let is_finished = begun.state() == FinalState::Finished;
        self.finals.get((begun.id, is_finished), || db.final_standings(begun.id))
    }

    pub fn playing_versions(&self, db: Db, game_name: &'static str) -> Result<Arc<Vec<Version>>> {
        self.playing_versions.get(game_name, || db.playing_versions(game_name))
    }
}

impl<Key, Part> Default for Shared<Key, Part> {
    fn default() -> Self {
        Self { copies: Mutex::default() }
    }
}

impl<Key: Hash + Eq, Part> Shared<Key, Part> {
    /// Reads a part, unless that has been done too often just now.
    pub fn get(&self, key: Key, read: impl FnOnce() -> Result<Part>) -> Result<Arc<Part>> {
        if let Some(copy) = lock(&self.copies).get_mut(&key)
            && !copy.allow_read()
        {
            return Ok(copy.part.clone());
        }
        let part = Arc::new(read()?);
        let first_copy = || LatestCopy { part: part.clone(), reads_end: Instant::now() };
        lock(&self.copies).entry(key).or_insert_with(first_copy).part = part.clone();
        Ok(part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_visits_read_afresh_and_a_crowd_shares() {
        let shared = Shared::default();
        let seen = Vec::from_iter((0..1000).map(|visit| *shared.get(1, || Ok(visit)).unwrap()));
        assert!(seen[..20].iter().copied().eq(0..20), "{seen:?}");
        assert!(seen.chunk_by(|one, next| one == next).count() < 100, "{seen:?}");
        assert_eq!(*shared.get(2, || Ok(7)).unwrap(), 7);
    }
}
