//! The finals that have begun, also those of earlier deadlines, and how far each has come.

use botyard_core::Status;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::db::Db;
use crate::api_error::ApiError;
use crate::error::Result;

const SELECT_FINALS: &str = "
    SELECT id, game, terms ->> 'deadline' AS deadline, final_matches AS matches,
        final_matches - rated_matches AS unplayed
    FROM series WHERE kind = 'final'";

/// A final that has begun.
#[derive(Debug, Clone, Deserialize)]
pub struct Final {
    pub id: u64,
    pub game: String,
    /// The deadline that it has followed. A final that was given up has none.
    pub deadline: Option<Timestamp>,
    /// All of its matches, played or not. With too few teams it has none.
    pub matches: u64,
    /// The matches that are not in its standings yet.
    pub unplayed: u64,
}

/// How far a final has come. Its standings are the result only when it is `finished`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FinalState {
    /// The deadline has passed, and the last uploads are being checked.
    Waiting,
    Playing,
    Finished,
    /// The deadline was moved while it was being played.
    GivenUp,
}

/// One seat of one match of a final, as a row of `matches.csv`.
#[derive(Serialize, Deserialize)]
pub struct FinalSeat {
    #[serde(rename = "match")]
    match_id: u64,
    seed: u64,
    seat: usize,
    name: String,
    rank: usize,
    score: i64,
    status: Status,
    errors: u32,
}

impl Final {
    pub fn state(&self) -> FinalState {
        if self.deadline.is_none() {
            FinalState::GivenUp
        } else if self.unplayed > 0 {
            FinalState::Playing
        } else {
            FinalState::Finished
        }
    }
}

impl Db<'_> {
    /// All finals that were not given up, the latest first.
    pub fn finals(self) -> Result<Vec<Final>> {
        self.all(&format!("{SELECT_FINALS} AND deadline NOT NULL ORDER BY id DESC"), [])
    }

    pub fn final_with_id(self, id: u64) -> Result<Final> {
        let found = self.first(&format!("{SELECT_FINALS} AND id = ?"), [id as i64])?;
        found.ok_or_else(|| ApiError::not_found(format!("final {id}")).into())
    }

    /// How many of a final's entrants are withdrawn.
    pub fn withdrawn_entrants(self, series: u64) -> Result<usize> {
        let sql = "SELECT count(*) FROM teams CROSS JOIN versions ON team = teams.id
            CROSS JOIN standings ON series = ? AND version = versions.id WHERE is_withdrawn";
        self.one(sql, [series])
    }

    /// The seats of a final's matches in the order of play, without the tables of withdrawn teams.
    pub fn final_seats(self, series: u64) -> Result<Vec<FinalSeat>> {
        let sql = "SELECT match, seed, seat, name, rank, score, seats.status, errors
            FROM matches CROSS JOIN pairings ON pairings.id = pairing
            CROSS JOIN seats ON match = matches.id CROSS JOIN versions ON versions.id = version
            CROSS JOIN teams ON teams.id = team
            WHERE matches.series = ? AND NOT EXISTS (
                SELECT 1 FROM seats AS other WHERE other.match = matches.id AND +other.version IN (
                    SELECT versions.id FROM versions JOIN teams ON teams.id = team
                    WHERE is_withdrawn))
            ORDER BY matches.id, seat";
        self.all(sql, [series])
    }
}
