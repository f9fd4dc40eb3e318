//! Ladders and finals, as the latest fit has left them.

use anyhow::Result;
use botyard_stats::{Estimate, Tally};
use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Db, from_seconds, word};

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SeriesKind {
    Ladder,
    Final,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Standing {
    pub name: String,
    #[serde(default)]
    pub rank: usize,
    /// Missing until it has played a map from every seat.
    pub rating: Option<f64>,
    /// With `high`, the 95% interval. A built-in bot's rating is fixed.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Matches from which it was removed.
    pub faults: u64,
    /// A built-in bot has none.
    pub team: Option<u64>,
    /// The version's id.
    pub version: u64,
    /// The version's number among its team's.
    pub number: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Point {
    #[serde(deserialize_with = "from_seconds")]
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    pub rating: f64,
    pub low: f64,
    pub high: f64,
}

/// What a fit gives for one version.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Figures {
    pub rating: Option<Estimate>,
    pub tally: Tally,
}

impl Standing {
    pub fn estimate(&self) -> Option<Estimate> {
        Some(Estimate { value: self.rating?, low: self.low?, high: self.high? })
    }

    pub fn matches(&self) -> u64 {
        self.wins + self.draws + self.losses
    }
}

impl Db<'_> {
    pub fn ladder_with(self, game: &str, terms: &str) -> Result<Option<u64>> {
        self.first(
            "SELECT id FROM series WHERE game = ? AND kind = 'ladder' AND terms = ?",
            [game, terms],
        )
    }

    /// With its terms.
    pub fn final_at(
        self,
        game: &str,
        deadline: Option<Timestamp>,
    ) -> Result<Option<(u64, String)>> {
        let sql = "SELECT id, terms FROM series WHERE game = ? AND kind = 'final' AND terms ->> 'deadline' = ?";
        self.first(sql, params![game, deadline.map(|it| it.to_string())])
    }

    pub fn add_series(self, game: &str, kind: SeriesKind, terms: &str) -> Result<u64> {
        self.insert(
            "INSERT INTO series (game, kind, terms) VALUES (?, ?, ?)",
            [game, &word(kind), terms],
        )
    }

    pub fn rated_matches(self, series: u64) -> Result<u64> {
        self.one("SELECT rated_matches FROM series WHERE id = ?", [series])
    }

    /// Its matches that are not in its standings yet, played or not.
    pub fn matches_to_come(self, series: u64) -> Result<u64> {
        let sql = "SELECT count(*) FROM matches WHERE series = ?";
        Ok(self.one::<u64>(sql, [series])? - self.rated_matches(series)?
            + self.fixtures_in(series)?)
    }

    pub fn ladder(self, series: u64, game: &str) -> Result<Vec<Standing>> {
        self.standings(series, "SELECT id FROM playing_versions WHERE game = ?2", &game)
    }

    pub fn final_standings(self, series: u64) -> Result<Vec<Standing>> {
        let entrants = "SELECT version FROM standings JOIN versions ON versions.id = version
            JOIN teams ON teams.id = team WHERE series = ?2 AND NOT is_withdrawn";
        self.standings(series, entrants, &series)
    }

    /// Their ranks are among each other.
    pub fn standings_of_team(self, series: u64, team: u64) -> Result<Vec<Standing>> {
        self.standings(series, "SELECT id FROM versions WHERE team = ?2", &team)
    }

    pub fn standing_of_version(self, series: u64, version: u64) -> Result<Option<Standing>> {
        Ok(self.standings(series, "?2", &version)?.pop())
    }

    /// The best first.
    fn standings(
        self,
        series: u64,
        ids: &str,
        param: &dyn rusqlite::ToSql,
    ) -> Result<Vec<Standing>> {
        let sql = format!(
            "SELECT name, rank() OVER (ORDER BY rating DESC) AS rank, rating, low, high,
                coalesce(wins, 0) AS wins, coalesce(draws, 0) AS draws, coalesce(losses, 0) AS losses,
                coalesce(faults, 0) AS faults, team, id AS version, number
            FROM named_versions LEFT JOIN standings ON series = ?1 AND version = id
            WHERE id IN ({ids}) ORDER BY rating DESC, name"
        );
        self.all(&sql, params![series, param])
    }

    pub fn set_rated_matches(self, series: u64, matches: u64) -> Result<()> {
        self.run("UPDATE series SET rated_matches = ? WHERE id = ?", [matches, series]).map(drop)
    }

    pub fn set_figures(self, series: u64, version: u64, figures: &Figures) -> Result<()> {
        let Figures { rating, tally: Tally { wins, draws, losses, faults, .. } } = *figures;
        let (value, low, high) =
            (rating.map(|it| it.value), rating.map(|it| it.low), rating.map(|it| it.high));
        let sql = "INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
        self.run(sql, params![series, version, value, low, high, wins, draws, losses, faults])
            .map(drop)
    }

    /// It replaces the earlier point of its step.
    pub fn add_point(
        self,
        series: u64,
        version: u64,
        matches: u64,
        rating: Estimate,
    ) -> Result<()> {
        let step = (matches as f64).log(1.05) as u32;
        let sql = "INSERT OR REPLACE INTO history VALUES (?, ?, ?, unixepoch(), ?, ?, ?)";
        self.run(sql, params![series, version, step, rating.value, rating.low, rating.high])
            .map(drop)
    }

    pub fn history_of_version(self, series: u64, version: u64) -> Result<Vec<Point>> {
        let sql = "SELECT time, rating, low, high FROM history WHERE series = ? AND version = ? ORDER BY step";
        self.all(sql, [series, version])
    }

    /// Of its versions, one after the other.
    pub fn history_of_team(self, series: u64, team: u64) -> Result<Vec<Point>> {
        let sql = "SELECT time, rating, low, high FROM history
            WHERE series = ? AND version IN (SELECT id FROM versions WHERE team = ?) ORDER BY version, step";
        self.all(sql, [series, team])
    }
}
