//! Finding the matches that pass a filter.
//!
//! No index serves every combination of conditions. So the most selective index gives candidates,
//! the latest first, and each is tested. One search tests only so many, and says where it stopped.

use std::fmt;

use rusqlite::{named_params, params};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::db::Db;
use super::matches::Match;
use crate::error::Result;

/// How many candidates are tested in each attempt to fill a page.
const BATCHES: [usize; 3] = [100, 1000, 5000];

/// The candidates that pass. A `+` keeps SQLite from looking a match's seats up by their versions.
const SELECT_PASSING: &str = "
    SELECT matches.id FROM json_each(:candidates) CROSS JOIN matches ON matches.id = value
    LEFT JOIN series ON series.id = matches.series
    WHERE (:kind IS NULL OR :kind = coalesce(kind, 'challenge'))
    AND (:series IS NULL OR :series = matches.series)
    AND (:game IS NULL OR :game = coalesce(game, (SELECT game FROM pairings WHERE id = pairing)))
    AND (:opponents IS NULL OR EXISTS (
        SELECT 1 FROM seats AS other WHERE match = matches.id
        AND +version IN (SELECT value FROM json_each(:opponents))
        AND (:side IS NULL OR EXISTS (
            SELECT 1 FROM seats WHERE match = matches.id AND seat != other.seat
            AND +version IN (SELECT value FROM json_each(:side))))))
    AND (NOT :has_faults OR EXISTS (
        SELECT 1 FROM seats WHERE match = matches.id AND +is_trouble
        AND (:side IS NULL OR +version IN (SELECT value FROM json_each(:side)))))
    AND (:outcome IS NULL OR :outcome = (
        SELECT CASE
            WHEN rank > 1 THEN 'lost'
            WHEN (SELECT count(*) FROM seats WHERE match = own.match AND rank = 1) > 1 THEN 'drawn'
            ELSE 'won' END
        FROM seats AS own WHERE match = matches.id
        AND +version IN (SELECT value FROM json_each(:side)) ORDER BY +version DESC LIMIT 1))
    LIMIT :limit";

/// Why a match was played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MatchKind {
    Ladder,
    Final,
    Challenge,
}

/// How a match went for one player, as the standings count it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Won,
    Drawn,
    Lost,
}

/// Which matches are wanted. The default lets all pass.
#[derive(Debug, Clone, Default)]
pub struct MatchFilter {
    pub game: Option<String>,
    pub kind: Option<MatchKind>,
    /// One ladder or final.
    pub series: Option<u64>,
    /// The versions from whose side the matches are seen. One of them has played.
    pub side: Option<Vec<u64>>,
    /// One of these versions has played in another seat.
    pub opponents: Option<Vec<u64>>,
    /// How it went for the side. No match passes if there is no side.
    pub outcome: Option<Outcome>,
    /// Whether the side, or else any player, must have been removed or have made errors.
    pub has_faults: bool,
}

/// Some matches, the latest first.
pub struct FoundMatches {
    pub matches: Vec<Match>,
    /// The id below which the search goes on, unless it has reached the first match.
    pub next_before: Option<u64>,
}

impl fmt::Display for MatchKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Match {
    /// How it went for these versions. If several of them have played, the latest counts.
    pub fn outcome_for(&self, side: &[u64]) -> Option<Outcome> {
        let own_seats = self.players.iter().filter(|player| side.contains(&player.version));
        let own = own_seats.max_by_key(|player| player.version)?;
        let firsts = self.players.iter().filter(|player| player.rank == 1).count();
        Some(match (own.rank, firsts) {
            (1, 1) => Outcome::Won,
            (1, _) => Outcome::Drawn,
            _ => Outcome::Lost,
        })
    }
}

impl Db<'_> {
    /// Up to `count` matches that pass the filter, and have an id below `before`.
    pub fn find_matches(
        self,
        filter: &MatchFilter,
        before: Option<u64>,
        count: usize,
    ) -> Result<FoundMatches> {
        let mut next_before = Some(before.unwrap_or(u64::MAX).min(i64::MAX as u64));
        let mut ids = Vec::new();
        for batch in BATCHES {
            let Some(before) = next_before else { break };
            let mut candidates = self.candidates(filter, before, batch)?;
            next_before = candidates.get(batch - 1).copied();
            candidates.dedup();
            // One more than is wanted shows whether there is another page.
            ids.extend(self.passing(filter, &candidates, count + 1 - ids.len())?);
            if ids.len() > count {
                ids.truncate(count);
                next_before = ids.last().copied();
                break;
            }
        }
        let matches = ids.into_iter().map(|id| self.played_match(id)).collect::<Result<_>>()?;
        Ok(FoundMatches { matches, next_before })
    }

    fn passing(self, filter: &MatchFilter, candidates: &[u64], limit: usize) -> Result<Vec<u64>> {
        let values = named_params! {
            ":candidates": json!(candidates),
            ":kind": filter.kind.map(|kind| kind.to_string()),
            ":game": filter.game,
            ":side": filter.side.as_deref().map(Value::from),
            ":opponents": filter.opponents.as_deref().map(Value::from),
            ":has_faults": filter.has_faults,
            ":outcome": filter.outcome.map(|outcome| outcome.to_string()),
            ":series": filter.series,
            ":limit": limit,
        };
        self.all(SELECT_PASSING, values)
    }

    /// The ids of the latest matches that may pass, going by one index. The side is in each.
    fn candidates(self, filter: &MatchFilter, before: u64, limit: usize) -> Result<Vec<u64>> {
        if let Some(versions) = filter.side.as_ref().or(filter.opponents.as_ref()) {
            return self.candidates_with(versions, filter, before, limit);
        }
        if filter.has_faults && filter.kind != Some(MatchKind::Challenge) {
            let (first, last) = self.span_of_ids(filter)?;
            let sql = "SELECT match FROM seats INDEXED BY troubles
                WHERE is_trouble AND match >= ? AND match < ? ORDER BY match DESC LIMIT ?";
            return self.all(sql, params![first, before.min(last + 1), limit]);
        }
        let sql = "SELECT id FROM matches WHERE series IS ? AND id < ? ORDER BY id DESC LIMIT ?";
        let mut ids = Vec::new();
        for series in self.series_passing(filter)? {
            ids.extend(self.all::<u64>(sql, params![series, before, limit])?);
        }
        ids.sort_unstable_by(|one, other| other.cmp(one));
        ids.truncate(limit);
        Ok(ids)
    }

    fn candidates_with(
        self,
        versions: &[u64],
        filter: &MatchFilter,
        before: u64,
        limit: usize,
    ) -> Result<Vec<u64>> {
        let table = if filter.kind == Some(MatchKind::Challenge) {
            "(SELECT version, id AS match FROM challenge_seats CROSS JOIN matches USING (pairing))"
        } else if filter.has_faults && filter.side.is_some() {
            "(SELECT version, match FROM seats INDEXED BY troubles_of_version WHERE is_trouble)"
        } else {
            "seats INDEXED BY seats_of_version"
        };
        let sql = format!(
            "SELECT match FROM {table} WHERE version IN (
                SELECT id FROM versions WHERE id IN (SELECT value FROM json_each(?1))
                AND (?2 IS NULL OR game = ?2))
            AND match >= ?3 AND match < ?4 ORDER BY match DESC LIMIT ?5"
        );
        let (first, last) = self.span_of_ids(filter)?;
        self.all(&sql, params![json!(versions), filter.game, first, before.min(last + 1), limit])
    }

    /// The ladders and finals whose matches may pass. `None` stands for all challenges.
    fn series_passing(self, filter: &MatchFilter) -> Result<Vec<Option<u64>>> {
        let sql = "SELECT id FROM series WHERE (?1 IS NULL OR game = ?1)
            AND (?2 IS NULL OR kind = ?2) AND (?3 IS NULL OR id = ?3)";
        let kind = filter.kind.map(|kind| kind.to_string());
        let mut series = self.all(sql, params![filter.game, kind, filter.series])?;
        if filter.series.is_none() && matches!(filter.kind, None | Some(MatchKind::Challenge)) {
            series.push(None);
        }
        Ok(series)
    }

    /// The ids of the first and the last match that may pass, going by their series.
    fn span_of_ids(self, filter: &MatchFilter) -> Result<(u64, u64)> {
        let sql = "SELECT coalesce(min((SELECT min(id) FROM matches WHERE series IS value)), 1),
                coalesce(max((SELECT max(id) FROM matches WHERE series IS value)), 0)
            FROM json_each(?)";
        self.one(sql, [json!(self.series_passing(filter)?)])
    }

    /// The ids of all versions of a team, or of the built-in bots of one name.
    pub fn version_ids(self, team: Option<u64>, built_in_name: Option<&str>) -> Result<Vec<u64>> {
        let sql = "SELECT id FROM versions WHERE team IS ?1 AND (?1 NOT NULL OR source = ?2)";
        self.all(sql, params![team.map(|id| id as i64), built_in_name])
    }
}

#[cfg(test)]
mod tests;
