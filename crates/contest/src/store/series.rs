//! The ladders and the finals, and how far each has come.

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::db::{Db, variant_name};
use crate::error::Result;

/// The two kinds of series of rated matches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SeriesKind {
    Ladder,
    Final,
}

/// A final that has begun.
#[derive(Deserialize)]
pub struct FinalSeries {
    pub id: u64,
    /// The deadline and the ladder that the final was begun with, as JSON.
    pub terms: String,
}

impl Db<'_> {
    pub fn ladder_with_terms(self, game_name: &str, terms: &str) -> Result<Option<u64>> {
        let sql = "SELECT id FROM series WHERE game = ? AND kind = 'ladder' AND terms = ?";
        self.first(sql, [game_name, terms])
    }

    /// The game's final for this deadline, once it has begun.
    pub fn final_at(
        self,
        game_name: &str,
        deadline: Option<Timestamp>,
    ) -> Result<Option<FinalSeries>> {
        let sql = "SELECT id, terms FROM series
            WHERE game = ? AND kind = 'final' AND terms ->> 'deadline' = ?";
        self.first(sql, params![game_name, deadline.as_ref().map(Timestamp::to_string)])
    }

    pub fn add_series(self, game_name: &str, kind: SeriesKind, terms: &str) -> Result<u64> {
        let sql = "INSERT INTO series (game, kind, terms) VALUES (?, ?, ?)";
        self.insert(sql, [game_name, &variant_name(kind), terms])
    }

    /// Whether the first release of Botyard has begun a series.
    pub fn is_of_first_release(self, series: u64) -> Result<bool> {
        self.one("SELECT is_of_first_release FROM series WHERE id = ?", [series])
    }

    /// How many matches the standings of a series are made of.
    pub fn rated_matches(self, series: u64) -> Result<u64> {
        self.one("SELECT rated_matches FROM series WHERE id = ?", [series])
    }

    pub fn set_rated_matches(self, series: u64, matches: u64) -> Result<()> {
        self.execute("UPDATE series SET rated_matches = ? WHERE id = ?", [matches, series])
    }

    /// How many of a series' rated matches only repeat another.
    pub fn repeated_matches(self, series: u64) -> Result<u64> {
        self.one("SELECT repeated_matches FROM series WHERE id = ?", [series])
    }

    pub fn set_repeated_matches(self, series: u64, matches: u64) -> Result<()> {
        self.execute("UPDATE series SET repeated_matches = ? WHERE id = ?", [matches, series])
    }
}
