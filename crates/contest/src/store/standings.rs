//! The standings as the latest fit has left them, and the ratings over time.

use botyard_stats::{Estimate, Standing, Tally};
use jiff::Timestamp;
use rusqlite::{ToSql, params};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::db::{Db, from_seconds};
use crate::error::Result;

/// A version's history gets a new point each time that its matches have grown by this factor.
const HISTORY_STEP_FACTOR: f64 = 1.05;

/// One version's row in the standings of a ladder or a final.
pub type VersionStanding = Standing<VersionColumns>;

/// The columns of a standings row that say which version it is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VersionColumns {
    /// The team's id, or `None` for a built-in bot.
    pub team: Option<u64>,
    /// The version's id.
    pub version: u64,
    /// The version's number among the versions of its bot.
    pub number: u32,
}

// A version's rating at one time, with its 95% interval.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Point)]
pub struct RatingPoint {
    #[serde(deserialize_with = "from_seconds")]
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    pub rating: f64,
    pub low: f64,
    pub high: f64,
}

/// One version's rating and results in one series.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct VersionStats {
    pub rating: Option<Estimate>,
    pub tally: Tally,
}

impl Db<'_> {
    /// The standings of the versions that play now.
    pub fn ladder_standings(self, series: u64, game_name: &str) -> Result<Vec<VersionStanding>> {
        self.standings(series, "SELECT id FROM playing_versions WHERE game = ?2", &game_name)
    }

    /// The standings of a final's entrants, without those that are withdrawn.
    pub fn final_standings(self, series: u64) -> Result<Vec<VersionStanding>> {
        let entrants = "SELECT version FROM standings JOIN versions ON versions.id = version
            JOIN teams ON teams.id = team WHERE series = ?2 AND NOT is_withdrawn";
        self.standings(series, entrants, &series)
    }

    /// The standings of all versions of one team, ranked among each other.
    pub fn standings_of_team(self, series: u64, team: u64) -> Result<Vec<VersionStanding>> {
        self.standings(series, "SELECT id FROM versions WHERE team = ?2", &team)
    }

    pub fn standing_of_version(self, series: u64, version: u64) -> Result<Option<VersionStanding>> {
        Ok(self.standings(series, "?2", &version)?.pop())
    }

    /// The standings of some versions, the best first. In `select_ids`, `?2` stands for `argument`.
    fn standings(
        self,
        series: u64,
        select_ids: &str,
        argument: &dyn ToSql,
    ) -> Result<Vec<VersionStanding>> {
        let sql = format!(
            "SELECT name, rank() OVER (ORDER BY rating DESC) AS rank, rating, low, high,
                coalesce(wins, 0) AS wins, coalesce(draws, 0) AS draws,
                coalesce(losses, 0) AS losses, coalesce(faults, 0) AS faults,
                team, id AS version, number
            FROM named_versions LEFT JOIN standings ON series = ?1 AND version = id
            WHERE id IN ({select_ids}) ORDER BY rating DESC, name"
        );
        self.all(&sql, params![series, argument])
    }

    pub fn set_stats(self, series: u64, version: u64, stats: &VersionStats) -> Result<()> {
        let values = params![
            series,
            version,
            stats.rating.map(|rating| rating.value),
            stats.rating.map(|rating| rating.low),
            stats.rating.map(|rating| rating.high),
            stats.tally.wins,
            stats.tally.draws,
            stats.tally.losses,
            stats.tally.faults,
        ];
        self.execute("INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
    }

    /// Adds a point to a version's history. It replaces a point after nearly as many matches.
    pub fn add_rating_point(
        self,
        series: u64,
        version: u64,
        matches: u64,
        rating: Estimate,
    ) -> Result<()> {
        let step = f64::log(matches as f64, HISTORY_STEP_FACTOR) as u32;
        let sql = "INSERT OR REPLACE INTO history VALUES (?, ?, ?, unixepoch(), ?, ?, ?)";
        self.execute(sql, params![series, version, step, rating.value, rating.low, rating.high])
    }

    pub fn history_of_version(self, series: u64, version: u64) -> Result<Vec<RatingPoint>> {
        let sql = "SELECT time, rating, low, high FROM history
            WHERE series = ? AND version = ? ORDER BY step";
        self.all(sql, [series, version])
    }

    /// The histories of a team's versions, in the order of time.
    pub fn history_of_team(self, series: u64, team: u64) -> Result<Vec<RatingPoint>> {
        let sql = "SELECT time, rating, low, high FROM history
            WHERE series = ? AND version IN (SELECT id FROM versions WHERE team = ?)
            ORDER BY time, version, step";
        self.all(sql, [series, team])
    }
}
