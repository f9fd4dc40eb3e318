//! Results and replays.

use anyhow::Result;
use axum::http::StatusCode;
use botyard_batch::PlayedMatch;
use botyard_core::Status;
use jiff::Timestamp;
use rusqlite::{Params, params};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Db, Fixture, from_seconds, word};
use crate::Refusal;

pub const MATCHES_A_PAGE: usize = 50;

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
    pub players: Vec<Player>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Player {
    pub seat: usize,
    pub version: u64,
    pub team: Option<u64>,
    pub name: String,
    /// The version's.
    pub number: u32,
    pub rank: usize,
    pub score: u64,
    #[schema(value_type = String)]
    pub status: Status,
    pub errors: u32,
    /// Only for its team and the organiser, as it may quote the bot's log.
    pub detail: Option<String>,
}

/// What ratings need of one seat.
#[derive(Deserialize)]
pub struct RatedSeat {
    pub number: u64,
    pub series: u64,
    pub pairing: u64,
    pub version: usize,
    pub rank: usize,
    pub status: Status,
}

impl Db<'_> {
    /// Does nothing if the fixture has been recorded before.
    pub fn record(
        self,
        fixture: &Fixture,
        PlayedMatch { result, replay, .. }: &PlayedMatch,
    ) -> Result<()> {
        let sql = "INSERT INTO matches (pairing, series, steps, ending, digest)
            SELECT pairing, series, ?, ?, ? FROM fixtures WHERE id = ?";
        if !self.run(sql, params![result.steps, word(result.end), result.digest, fixture.id])? {
            return Ok(());
        }
        let id = self.0.last_insert_rowid();
        self.run("DELETE FROM fixtures WHERE id = ?", [fixture.id])?;
        for (it, version) in result.players.iter().zip(fixture.versions()?) {
            let is_trouble = it.status.is_fault() || it.errors > 0;
            self.run(
                "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    id,
                    it.seat,
                    version,
                    it.rank,
                    it.score,
                    word(it.status),
                    it.errors,
                    is_trouble,
                    it.detail
                ],
            )?;
        }
        self.run("INSERT INTO replays VALUES (?, ?, ?)", params![id, fixture.is_final, replay])
            .map(drop)
    }

    /// The oldest go first, and a final's never do.
    pub fn prune_replays(self, most_bytes: u64) -> Result<()> {
        let sql =
            "DELETE FROM replays WHERE match = (SELECT min(match) FROM replays WHERE NOT is_kept)
            AND (SELECT replay_bytes FROM contest) > ?";
        while self.run(sql, [most_bytes])? {}
        Ok(())
    }

    pub fn replay_bytes(self) -> Result<u64> {
        self.one("SELECT replay_bytes FROM contest", [])
    }

    pub fn replay(self, id: u64) -> Result<Vec<u8>> {
        let pruned = || Refusal::new(StatusCode::GONE, "this replay has made room for newer ones");
        Ok(self.blob("SELECT bytes FROM replays WHERE match = ?", [id])?.ok_or_else(pruned)?)
    }

    pub fn played_match(self, id: u64) -> Result<Match> {
        let sql =
            "SELECT matches.id, pairings.game, coalesce(kind, 'challenge') AS kind, seed, steps,
                ending AS end, digest, played,
                EXISTS (SELECT 1 FROM replays WHERE match = matches.id) AS has_replay
            FROM matches JOIN pairings ON pairings.id = pairing
            LEFT JOIN series ON series.id = matches.series WHERE matches.id = ?";
        let found: Match =
            self.first(sql, [id as i64])?.ok_or_else(|| Refusal::missing(format!("match {id}")))?;
        let sql =
            "SELECT seat, version, team, coalesce(teams.name, source) AS name, number, rank, score,
                seats.status, errors, detail
            FROM seats JOIN versions ON versions.id = version LEFT JOIN teams ON teams.id = team
            WHERE match = ? ORDER BY seat";
        Ok(Match { players: self.all(sql, [id])?, ..found })
    }

    /// The latest first, as in the lists below.
    pub fn matches_of_version(self, version: u64, before: Option<u64>) -> Result<Vec<Match>> {
        let sql =
            "SELECT match FROM seats WHERE version = ? AND match < ? ORDER BY match DESC LIMIT ?";
        self.matches(
            sql,
            params![
                version,
                before.and_then(|it| it.try_into().ok()).unwrap_or(i64::MAX),
                MATCHES_A_PAGE
            ],
        )
    }

    /// Those in which it was removed or made errors.
    pub fn troubles_of_version(self, version: u64) -> Result<Vec<Match>> {
        let sql = "SELECT match FROM seats INDEXED BY troubles_of_version
            WHERE version = ? AND is_trouble ORDER BY match DESC LIMIT 10";
        self.matches(sql, [version])
    }

    pub fn matches_of_series(self, series: u64, most: u32) -> Result<Vec<Match>> {
        self.matches(
            "SELECT id FROM matches WHERE series = ? ORDER BY id DESC LIMIT ?",
            params![series, most],
        )
    }

    pub fn matches_of_pairing(self, pairing: u64) -> Result<Vec<Match>> {
        self.matches("SELECT id FROM matches WHERE pairing = ? ORDER BY id DESC", [pairing])
    }

    fn matches(self, ids: &str, params: impl Params) -> Result<Vec<Match>> {
        self.all(ids, params)?.into_iter().map(|id| self.played_match(id)).collect()
    }

    pub fn latest_match(self) -> Result<u64> {
        self.one("SELECT coalesce(max(id), 0) FROM matches", [])
    }

    /// In the order of the matches, which is the order in which they were recorded.
    pub fn rated_seats(self, after: u64, up_to: u64) -> Result<Vec<RatedSeat>> {
        let sql = "SELECT id AS number, series, pairing, version, rank, status
            FROM matches CROSS JOIN seats ON match = id
            WHERE id > ? AND id <= ? AND +series NOT NULL ORDER BY id";
        self.all(sql, [after, up_to])
    }
}
