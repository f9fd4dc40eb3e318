//! The matches that are still to be played. One that is interrupted simply stays.

use anyhow::Result;
use botyard_core::Seed;
use botyard_runner::fresh_seed;
use botyard_stats::pairing::rotated;
use rusqlite::params;
use serde::Deserialize;
use serde_json::json;

use super::Db;
use crate::Refusal;

const RETRY_SECONDS: u32 = 60;

#[derive(Debug, Clone, Copy)]
pub enum Occasion {
    Series(u64),
    ChallengeBy(u64),
}

#[derive(Debug, Deserialize)]
pub struct Fixture {
    pub id: u64,
    pub game: String,
    pub seed: Seed,
    pub is_final: bool,
    versions: String,
}

impl Fixture {
    /// In seat order.
    pub fn versions(&self) -> Result<Vec<u64>> {
        Ok(serde_json::from_str(&self.versions)?)
    }
}

impl Db<'_> {
    /// One fresh map, from every seat. Gives the pairing's id.
    pub fn pair(self, game: &str, occasion: Occasion, table: &[u64]) -> Result<u64> {
        let (series, challenger) = match occasion {
            Occasion::Series(series) => (Some(series), None),
            Occasion::ChallengeBy(team) => (None, Some(team)),
        };
        let sql = "INSERT INTO pairings (game, series, challenger, seed) VALUES (?, ?, ?, ?)";
        let pairing = self.insert(sql, params![game, series, challenger, fresh_seed().0])?;
        for turn in 0..table.len() {
            let sql = "INSERT INTO fixtures (pairing, series, versions) VALUES (?, ?, ?)";
            self.run(sql, params![pairing, series, json!(rotated(table, turn))])?;
        }
        Ok(pairing)
    }

    /// Challenges come first, as someone is waiting for them.
    pub fn due_fixtures(self, most: usize) -> Result<Vec<Fixture>> {
        let sql = "SELECT fixtures.id, pairings.game, seed, versions, kind IS 'final' AS is_final
            FROM fixtures CROSS JOIN pairings ON pairings.id = pairing
            LEFT JOIN series ON series.id = fixtures.series
            WHERE not_before <= unixepoch() ORDER BY fixtures.series, fixtures.id LIMIT ?";
        self.all(sql, [most])
    }

    /// Only a final needs that very match.
    pub fn put_off(self, fixture: &Fixture, failure: &str) -> Result<()> {
        let later = "UPDATE fixtures SET failure = ?, not_before = unixepoch() + ? WHERE id = ?";
        match fixture.is_final {
            true => self.run(later, params![failure, RETRY_SECONDS, fixture.id]).map(drop),
            false => self.run("DELETE FROM fixtures WHERE id = ?", [fixture.id]).map(drop),
        }
    }

    pub fn drop_fixtures_outside(self, games: &[&str], series: &[u64]) -> Result<()> {
        // If its deadline came back, a final that was given up would pass for complete.
        let sql = "UPDATE series SET terms = json_object('given_up', id) WHERE kind = 'final'
            AND id IN (SELECT series FROM fixtures) AND id NOT IN (SELECT value FROM json_each(?))";
        self.run(sql, [json!(series)])?;
        let sql = "DELETE FROM fixtures
            WHERE (SELECT game FROM pairings WHERE id = pairing) NOT IN (SELECT value FROM json_each(?))
            OR series NOT IN (SELECT value FROM json_each(?))";
        self.run(sql, [json!(games), json!(series)]).map(drop)
    }

    pub fn fixtures_in_all(self) -> Result<u64> {
        self.one("SELECT count(*) FROM fixtures", [])
    }

    pub fn fixtures_in(self, series: u64) -> Result<u64> {
        self.one("SELECT count(*) FROM fixtures WHERE series = ?", [series])
    }

    pub fn fixtures_of_challenge(self, id: u64) -> Result<u64> {
        let sql = "SELECT (SELECT count(*) FROM fixtures WHERE series IS NULL AND pairing = ?1)
            FROM pairings WHERE id = ?1 AND challenger NOT NULL";
        Ok(self
            .first(sql, [id as i64])?
            .ok_or_else(|| Refusal::missing(format!("challenge {id}")))?)
    }

    /// The ids of a team's latest challenges.
    pub fn challenges_by(self, team: u64) -> Result<Vec<u64>> {
        self.all("SELECT id FROM pairings WHERE challenger = ? ORDER BY id DESC LIMIT 10", [team])
    }

    pub fn failures(self) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT failure FROM fixtures WHERE failure NOT NULL LIMIT 20", [])
    }
}
