//! The challenges whose matches are not all played yet.

use serde::Deserialize;
use serde_json::json;

use super::db::Db;
use super::versions::Version;
use crate::error::Result;

/// A challenge that still has matches to play.
pub struct OpenChallenge {
    pub id: u64,
    /// The version of the team that has asked for it.
    pub challenger: Version,
    pub opponents: Vec<Version>,
    pub unplayed: u64,
}

#[derive(Deserialize)]
struct OpenChallengeRow {
    id: u64,
    challenger: u64,
    /// The versions of one of its fixtures.
    versions_json: String,
    unplayed: u64,
}

impl Db<'_> {
    /// The latest open challenges in which one of these versions plays.
    pub fn open_challenges(self, versions: &[u64]) -> Result<Vec<OpenChallenge>> {
        let sql =
            "SELECT pairing AS id, challenger, versions AS versions_json, count(*) AS unplayed
            FROM fixtures CROSS JOIN pairings ON pairings.id = pairing
            WHERE fixtures.series IS NULL AND EXISTS (
                SELECT 1 FROM json_each(versions) WHERE value IN (SELECT value FROM json_each(?)))
            GROUP BY pairing ORDER BY pairing DESC LIMIT 10";
        let rows: Vec<OpenChallengeRow> = self.all(sql, [json!(versions)])?;
        rows.into_iter().map(|row| self.open_challenge(&row)).collect()
    }

    fn open_challenge(self, row: &OpenChallengeRow) -> Result<OpenChallenge> {
        let ids: Vec<u64> = serde_json::from_str(&row.versions_json)?;
        let mut table = ids.into_iter().map(|id| self.version(id)).collect::<Result<Vec<_>>>()?;
        // A team may challenge its own versions, and then its playing one has asked.
        table.sort_by_key(|version| (version.team != Some(row.challenger), !version.is_playing));
        let challenger = table.remove(0);
        Ok(OpenChallenge { id: row.id, challenger, opponents: table, unplayed: row.unplayed })
    }
}
