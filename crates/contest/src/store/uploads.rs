//! Which uploads are kept, in the database and in the cache.

use std::collections::HashSet;

use super::db::Db;
use crate::error::Result;

/// What is kept of a team's failed and superseded uploads for one game, unless the latest alone is
/// larger.
const MAX_UNUSED_BYTES: u64 = 8 << 20;
const MOST_PRUNED_AT_ONCE: u32 = 8;

impl Db<'_> {
    /// The hashes of some uploads whose code is to be deleted. Only a version that has failed or is
    /// superseded loses its code, and none that was stored before there was this rule.
    pub fn prunable_uploads(self) -> Result<Vec<String>> {
        // Versions with the same code share it, so all of them must be past the limit.
        let sql = "WITH unused AS (
                SELECT source, row_number() OVER latest_first AS place,
                    sum(length(zip)) OVER latest_first AS bytes
                FROM named_versions JOIN parcels ON hash = source
                WHERE status IN ('failed', 'superseded')
                    AND id > (SELECT last_version_kept_whole FROM contest)
                WINDOW latest_first AS (PARTITION BY team, game ORDER BY precedence DESC)
            )
            SELECT source FROM unused WHERE place > 1 AND bytes > ? GROUP BY source
            HAVING count(*) = (SELECT count(*) FROM versions WHERE source = unused.source)
            LIMIT ?";
        self.all(sql, (MAX_UNUSED_BYTES, MOST_PRUNED_AT_ONCE))
    }

    pub fn prune_uploads(self) -> Result<()> {
        for hash in self.prunable_uploads()? {
            self.execute("DELETE FROM parcels WHERE hash = ?", [hash])?;
        }
        Ok(())
    }

    /// The hashes of all uploads, also of those whose code is gone.
    pub fn upload_hashes(self) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT source FROM versions WHERE kind = 'upload'", [])
    }

    /// The hashes of the uploads that wait for a check or a match, that play, or that played just
    /// before the one that plays.
    pub fn uploads_worth_caching(self) -> Result<HashSet<String>> {
        // A final has too many fixtures to read, but its entrants are in its standings.
        let sql = "SELECT source FROM named_versions
            WHERE id IN (SELECT id FROM versions WHERE status = 'checking') AND status = 'checking'
            UNION SELECT source FROM versions WHERE id IN (
                SELECT id FROM (
                    SELECT id,
                        rank() OVER (PARTITION BY team, game ORDER BY precedence DESC) AS place
                    FROM versions WHERE status = 'ready'
                ) WHERE place <= 2
                UNION SELECT value FROM fixtures, json_each(fixtures.versions)
                WHERE series IS NULL OR series IN (SELECT id FROM series WHERE kind = 'ladder')
                UNION SELECT version FROM standings WHERE series IN (
                    SELECT id FROM series WHERE kind = 'final'
                    AND EXISTS (SELECT 1 FROM fixtures WHERE fixtures.series = series.id)
                )
            )";
        Ok(HashSet::from_iter(self.all(sql, [])?))
    }
}

#[cfg(test)]
mod tests {
    use crate::store::CheckStatus::{self, Checking, Failed, Ready};
    use crate::testing::{TestContest, error_of};

    /// Adds an upload of 3 MiB. Those with the same `filling` have the same code.
    fn add(test: &TestContest, team: u64, filling: u8, status: CheckStatus) -> u64 {
        test.write(|db| {
            let version = db.add_upload(test.game_name(), team, &vec![filling; 3 << 20])?;
            db.record_check(version.id, status, "")?;
            Ok(version.id)
        })
    }

    fn has_code(test: &TestContest, version: u64) -> bool {
        test.read(|db| db.version(version)).has_code
    }

    #[test]
    fn only_the_oldest_failed_and_superseded_uploads_lose_their_code() {
        let test = TestContest::new("[games.ants]");
        let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
        let statuses = [Failed, Checking, Ready, Failed, Checking, Failed, Ready, Checking];
        let mut versions = Vec::new();
        for (filling, status) in (0..).zip(statuses) {
            versions.push(add(&test, ada.id, filling, status));
        }
        // Ben plays with the code of Ada's second failure.
        add(&test, ben.id, 3, Ready);

        test.write(|db| db.prune_uploads());
        let have_code = Vec::from_iter(versions.iter().map(|&id| has_code(&test, id)));
        assert_eq!(have_code, [false, false, true, true, true, true, true, true]);
        let error = error_of(test.contest.choose_version(ada.id, versions[1]));
        assert_eq!(error, "the code of v3 was deleted to make room; upload it again");
    }

    #[test]
    fn an_upload_of_the_first_release_keeps_its_code() {
        let test = TestContest::from_stored("format-1.db", "[games.ao-effect]");
        let stored = test.read(|db| db.version(5));
        test.write(|db| db.execute("UPDATE versions SET status = 'failed' WHERE id = 5", []));
        let later = [1, 2, 3].map(|filling| add(&test, stored.team.unwrap(), filling, Failed));
        test.write(|db| db.prune_uploads());
        assert!(has_code(&test, stored.id));
        assert!(!has_code(&test, later[0]));
    }

    #[test]
    fn an_old_version_is_worth_caching_only_while_a_match_waits_for_it() {
        let test = TestContest::new("[games.ants]");
        let ada = test.add_team("Ada");
        let [old, previous, failed, playing] = [(0, Ready), (1, Ready), (2, Failed), (3, Ready)]
            .map(|(n, s)| add(&test, ada.id, n, s));
        let is_cached =
            |id| test.read(|db| Ok(db.uploads_worth_caching()?.contains(&db.version(id)?.source)));
        assert_eq!([old, previous, failed, playing].map(is_cached), [false, true, false, true]);
        test.contest.challenge(ada.id, &[old]).unwrap();
        assert!(is_cached(old));
    }
}
