//! The results and the replays of the matches that have been played.

use std::time::{Duration, Instant};

use axum::http::StatusCode;
use botyard_core::{Criterion, MatchResult, PlayerResult, Ranking, Status, TieBreak, Verdict};
use jiff::Timestamp;
use rusqlite::{Params, params};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::db::{Db, from_seconds, variant_name};
use super::fixtures::Fixture;
use crate::api_error::ApiError;
use crate::error::Result;

pub const MATCHES_PER_PAGE: usize = 50;
const LONGEST_PRUNING: Duration = Duration::from_millis(100);

// A match that has been played, with its result.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Match {
    pub id: u64,
    pub game: String,
    /// `ladder`, `final` or `challenge`.
    pub kind: String,
    pub seed: u64,
    pub steps: u32,
    pub end: String,
    pub digest: String,
    #[serde(deserialize_with = "from_seconds")]
    #[schema(value_type = String, format = DateTime)]
    pub played: Timestamp,
    /// Until it is pruned.
    pub has_replay: bool,
    /// In seat order.
    #[serde(default)]
    pub players: Vec<MatchSeat>,
    /// What decided it, in words. It is null for a match that Botyard 0.1.0 recorded.
    #[serde(default)]
    pub reason: Option<String>,
}

impl Match {
    /// Fills in the tie-breaks and the reason, from what the players were ranked by.
    fn explain(&mut self, criteria: Vec<Criterion>) {
        let scores = self.players.iter().map(|player| player.score).collect();
        let ranking = Ranking { scores, criteria };
        for player in &mut self.players {
            player.tie_break = ranking.tie_break(player.seat);
        }
        let players = Vec::from_iter(self.players.iter().map(MatchSeat::to_result));
        self.reason = Verdict::new(&players, &ranking.criteria).reason;
    }
}

// The version that had one seat of a match, and how it did.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Player)]
pub struct MatchSeat {
    pub seat: usize,
    pub version: u64,
    pub team: Option<u64>,
    pub name: String,
    /// The version's.
    pub number: u32,
    pub rank: usize,
    pub score: i64,
    /// What has placed it where the scores have not, such as `{"by":"health","value":96}`.
    #[serde(default)]
    #[schema(value_type = Option<Object>)]
    pub tie_break: Option<TieBreak>,
    #[schema(value_type = String)]
    pub status: Status,
    pub errors: u32,
    /// Only for its team and the organiser, as it may quote the bot's log.
    pub detail: Option<String>,
}

impl MatchSeat {
    fn to_result(&self) -> PlayerResult {
        PlayerResult {
            seat: self.seat,
            name: self.name.clone(),
            rank: self.rank,
            score: self.score,
            tie_break: self.tie_break.clone(),
            status: self.status,
            detail: None,
            errors: self.errors,
        }
    }
}

/// What the ratings need to know about one seat of one match.
#[derive(Deserialize)]
pub struct RatedSeat {
    pub match_id: u64,
    pub series: u64,
    /// The seed of the match's map.
    pub seed: u64,
    /// The start of the match's digest, which only the first seat has.
    pub digest: Option<String>,
    pub version: u64,
    pub rank: usize,
    pub status: Status,
}

/// The error for a replay that has been pruned.
pub fn replay_is_gone() -> ApiError {
    ApiError::new(StatusCode::GONE, "this replay has made room for newer ones")
}

impl Db<'_> {
    /// Turns a fixture into a match. It does nothing if the fixture has been recorded before.
    pub fn record_match(
        self,
        fixture: &Fixture,
        result: &MatchResult,
        replay: &[u8],
    ) -> Result<()> {
        let sql = "INSERT INTO matches (pairing, series, steps, ending, digest, ranked_by)
            SELECT pairing, series, ?, ?, ?, ? FROM fixtures WHERE id = ?";
        let ending = variant_name(result.end);
        let ranked_by = json!(result.ranked_by);
        let values = params![result.steps, ending, result.digest, ranked_by, fixture.id];
        if self.count_changes(sql, values)? == 0 {
            return Ok(());
        }
        let id = self.last_inserted_id();
        self.execute("DELETE FROM fixtures WHERE id = ?", [fixture.id])?;
        for (player, version) in result.players.iter().zip(fixture.versions()?) {
            self.record_seat(id, version, player)?;
        }
        self.execute("INSERT INTO replays VALUES (?, ?, ?)", params![id, fixture.is_final, replay])
    }

    fn record_seat(self, match_id: u64, version: u64, player: &PlayerResult) -> Result<()> {
        let has_faults = player.status.is_fault() || player.errors > 0;
        let values = params![
            match_id,
            player.seat,
            version,
            player.rank,
            player.score,
            variant_name(player.status),
            player.errors,
            has_faults,
            player.detail,
        ];
        self.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
    }

    /// Deletes the oldest replays until the rest fit, or until that has taken a moment. A final's
    /// replays are kept, and do not count.
    pub fn prune_replays(self, max_bytes: u64) -> Result<()> {
        let delete_oldest = "DELETE FROM replays
            WHERE match = (SELECT min(match) FROM replays WHERE NOT is_kept)
            AND (SELECT replay_bytes FROM contest) > ?";
        let began = Instant::now();
        loop {
            let has_deleted = self.count_changes(delete_oldest, [max_bytes])? > 0;
            if !has_deleted || began.elapsed() > LONGEST_PRUNING {
                return Ok(());
            }
        }
    }

    /// The size of all replays that may be pruned.
    pub fn replay_bytes(self) -> Result<u64> {
        self.one("SELECT replay_bytes FROM contest", [])
    }

    /// Fills `buffer` from a position in a match's replay, and returns how many bytes there were.
    pub fn read_replay_at(
        self,
        match_id: u64,
        position: usize,
        buffer: &mut [u8],
    ) -> Result<usize> {
        if !self.one("SELECT EXISTS (SELECT 1 FROM replays WHERE match = ?)", [match_id])? {
            return Err(replay_is_gone().into());
        }
        self.read_blob_at("replays", match_id, position, buffer)
    }

    pub fn played_match(self, id: u64) -> Result<Match> {
        let sql = "SELECT matches.id, pairings.game, coalesce(kind, 'challenge') AS kind, seed,
                steps, ending AS end, digest, played,
                EXISTS (SELECT 1 FROM replays WHERE match = matches.id) AS has_replay
            FROM matches JOIN pairings ON pairings.id = pairing
            LEFT JOIN series ON series.id = matches.series WHERE matches.id = ?";
        let Some(found) = self.first::<Match>(sql, [id as i64])? else {
            return Err(ApiError::not_found(format!("match {id}")).into());
        };
        let sql = "SELECT seat, version, team, coalesce(teams.name, source) AS name, number, rank,
                score, seats.status, errors, detail
            FROM seats JOIN versions ON versions.id = version LEFT JOIN teams ON teams.id = team
            WHERE match = ? ORDER BY seat";
        let mut played = Match { players: self.all(sql, [id])?, ..found };
        let ranked_by: String = self.one("SELECT ranked_by FROM matches WHERE id = ?", [id])?;
        played.explain(serde_json::from_str(&ranked_by)?);
        Ok(played)
    }

    /// One page of a version's matches, the latest first. All have an id below `before`.
    pub fn matches_of_version(self, version: u64, before: Option<u64>) -> Result<Vec<Match>> {
        let before = before.and_then(|id| i64::try_from(id).ok()).unwrap_or(i64::MAX);
        let sql =
            "SELECT match FROM seats WHERE version = ? AND match < ? ORDER BY match DESC LIMIT ?";
        self.matches_with_ids(sql, params![version, before, MATCHES_PER_PAGE])
    }

    /// The latest matches in which a version was removed or made errors.
    pub fn matches_with_faults(self, version: u64) -> Result<Vec<Match>> {
        let sql = "SELECT match FROM seats INDEXED BY troubles_of_version
            WHERE version = ? AND is_trouble ORDER BY match DESC LIMIT 10";
        self.matches_with_ids(sql, [version])
    }

    /// The matches of a ladder or a final, the latest first.
    pub fn matches_of_series(self, series: u64, limit: u32) -> Result<Vec<Match>> {
        let sql = "SELECT id FROM matches WHERE series = ? ORDER BY id DESC LIMIT ?";
        self.matches_with_ids(sql, params![series, limit])
    }

    /// The matches of one table on one map, the latest first.
    pub fn matches_of_pairing(self, pairing: u64) -> Result<Vec<Match>> {
        let sql = "SELECT id FROM matches WHERE pairing = ? ORDER BY id DESC";
        self.matches_with_ids(sql, [pairing])
    }

    fn matches_with_ids(self, select_ids: &str, params: impl Params) -> Result<Vec<Match>> {
        let ids = self.all(select_ids, params)?;
        ids.into_iter().map(|id| self.played_match(id)).collect()
    }

    /// The id of the latest match, or 0 if there is none.
    pub fn latest_match(self) -> Result<u64> {
        self.one("SELECT coalesce(max(id), 0) FROM matches", [])
    }

    /// The seats of the rated matches in a range of ids, in the order in which they were recorded.
    pub fn rated_seats(self, after: u64, up_to: u64) -> Result<Vec<RatedSeat>> {
        let sql = "SELECT match AS match_id, matches.series, seed,
                iif(seat = 0, substr(digest, 1, 16), NULL) AS digest, version, rank, status
            FROM matches CROSS JOIN pairings ON pairings.id = pairing
            CROSS JOIN seats ON match = matches.id
            WHERE matches.id > ? AND matches.id <= ? AND +matches.series NOT NULL
            ORDER BY matches.id, seat";
        self.all(sql, [after, up_to])
    }
}
