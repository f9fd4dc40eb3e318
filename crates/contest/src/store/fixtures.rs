//! The matches that are still to be played. One that is interrupted simply stays.

use botyard_batch::JobFailure;
use botyard_core::Seed;
use botyard_referee::fresh_seed;
use botyard_stats::pairing::{maps_for_both_directions, seatings};
use rusqlite::params;
use serde::Deserialize;
use serde_json::json;

use super::db::Db;
use crate::api_error::ApiError;
use crate::error::Result;

/// How long a final's match waits after this machine has failed to play it.
const RETRY_SECONDS: u32 = 60;

/// Why some versions were paired.
#[derive(Debug, Clone, Copy)]
pub enum PairingKind {
    /// The matches count in a ladder or a final.
    Rated { series: u64 },
    /// A team has asked for the matches, and they are not rated.
    Challenge { team: u64 },
}

/// A match that is still to be played.
#[derive(Debug, Deserialize)]
pub struct Fixture {
    pub id: u64,
    pub game_name: String,
    pub seed: Seed,
    pub is_final: bool,
    versions_json: String,
}

impl Fixture {
    /// The ids of the versions that play, in seat order.
    pub fn versions(&self) -> Result<Vec<u64>> {
        Ok(serde_json::from_str(&self.versions_json)?)
    }
}

/// The seatings of each map, for as many maps as put each version before each other.
fn in_both_directions(versions: &[u64]) -> Vec<Vec<Vec<u64>>> {
    let seed = fresh_seed();
    let maps = 0..maps_for_both_directions(versions.len()) as u64;
    maps.map(|map| seatings(versions, seed, map)).collect()
}

impl Db<'_> {
    /// Has these versions play a fresh map from every seat, for a ladder. An odd table plays a
    /// second map with its seats in the opposite order.
    pub fn add_ladder_table(self, game_name: &str, series: u64, versions: &[u64]) -> Result<()> {
        for seatings in in_both_directions(versions) {
            self.add_pairing(game_name, PairingKind::Rated { series }, fresh_seed(), &seatings)?;
        }
        Ok(())
    }

    /// Has these versions play one fresh map, with the seats that a ladder would give them.
    /// Returns the challenge's id.
    pub fn add_challenge(self, game_name: &str, team: u64, versions: &[u64]) -> Result<u64> {
        let seatings = in_both_directions(versions).concat();
        self.add_pairing(game_name, PairingKind::Challenge { team }, fresh_seed(), &seatings)
    }

    /// Adds a fixture for each seating on the map of this seed, and returns the pairing's id.
    pub fn add_pairing(
        self,
        game_name: &str,
        kind: PairingKind,
        seed: Seed,
        seatings: &[Vec<u64>],
    ) -> Result<u64> {
        let (series, challenger) = match kind {
            PairingKind::Rated { series } => (Some(series), None),
            PairingKind::Challenge { team } => (None, Some(team)),
        };
        let sql = "INSERT INTO pairings (game, series, challenger, seed) VALUES (?, ?, ?, ?)";
        let pairing = self.insert(sql, params![game_name, series, challenger, seed.0])?;
        for versions in seatings {
            let sql = "INSERT INTO fixtures (pairing, series, versions) VALUES (?, ?, ?)";
            self.execute(sql, params![pairing, series, json!(versions)])?;
        }
        Ok(pairing)
    }

    /// The fixtures to play next. Challenges come first, as someone is waiting for them.
    /// Those of the versions in `unready` are passed over.
    pub fn due_fixtures(self, limit: usize, unready: &[u64]) -> Result<Vec<Fixture>> {
        let sql = "SELECT fixtures.id, pairings.game AS game_name, seed, versions AS versions_json,
                kind IS 'final' AS is_final
            FROM fixtures CROSS JOIN pairings ON pairings.id = pairing
            LEFT JOIN series ON series.id = fixtures.series
            WHERE not_before <= unixepoch() AND NOT EXISTS (
                SELECT 1 FROM json_each(fixtures.versions)
                WHERE value IN (SELECT value FROM json_each(?)))
            ORDER BY fixtures.series, fixtures.id LIMIT ?";
        self.all(sql, params![json!(unready), limit])
    }

    /// Handles a match that could not be played. Only a final needs that very match, so its
    /// fixture is kept, and any other is dropped. What the game has failed waits for a restart.
    pub fn record_failure(self, fixture: &Fixture, failure: &JobFailure) -> Result<()> {
        if fixture.is_final {
            let sql = "UPDATE fixtures SET failure = ?, not_before = unixepoch() + ? WHERE id = ?";
            let wait = match failure {
                JobFailure::Machine(_) | JobFailure::BotRefused { .. } => RETRY_SECONDS,
                JobFailure::Game(_) => u32::MAX,
            };
            self.execute(sql, params![failure.to_string(), wait, fixture.id])
        } else {
            self.execute("DELETE FROM fixtures WHERE id = ?", [fixture.id])
        }
    }

    /// Ends the wait of all fixtures that have failed.
    pub fn make_fixtures_due(self) -> Result<()> {
        self.execute("UPDATE fixtures SET not_before = 0 WHERE not_before > 0", [])
    }

    /// Drops the fixtures of all other games and all other series.
    pub fn drop_fixtures_outside(self, game_names: &[&str], series_ids: &[u64]) -> Result<()> {
        // If its deadline came back, a final that was given up would pass for complete.
        let sql = "UPDATE series SET terms = json_object('given_up', id) WHERE kind = 'final'
            AND id IN (SELECT series FROM fixtures) AND id NOT IN (SELECT value FROM json_each(?))";
        self.execute(sql, [json!(series_ids)])?;
        let sql = "DELETE FROM fixtures
            WHERE (SELECT game FROM pairings WHERE id = pairing)
                NOT IN (SELECT value FROM json_each(?))
            OR series NOT IN (SELECT value FROM json_each(?))";
        self.execute(sql, [json!(game_names), json!(series_ids)])
    }

    /// Drops the fixtures of retired built-in bots. Their successors would play under their name.
    pub fn drop_fixtures_of_retired_versions(self) -> Result<()> {
        let sql = "DELETE FROM fixtures WHERE EXISTS (
            SELECT 1 FROM json_each(fixtures.versions)
            WHERE value IN (SELECT id FROM versions WHERE is_retired))";
        self.execute(sql, [])
    }

    pub fn fixture_count(self) -> Result<u64> {
        self.one("SELECT count(*) FROM fixtures", [])
    }

    pub fn fixture_count_of_series(self, series: u64) -> Result<u64> {
        self.one("SELECT count(*) FROM fixtures WHERE series = ?", [series])
    }

    pub fn fixture_count_of_challenge(self, id: u64) -> Result<u64> {
        let sql = "SELECT (SELECT count(*) FROM fixtures WHERE series IS NULL AND pairing = ?1)
            FROM pairings WHERE id = ?1 AND challenger NOT NULL";
        let count = self.first(sql, [id as i64])?;
        count.ok_or_else(|| ApiError::not_found(format!("challenge {id}")).into())
    }

    /// Why matches of the finals could not be played, for the organiser.
    pub fn fixture_failures(self) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT failure FROM fixtures WHERE failure NOT NULL LIMIT 20", [])
    }
}
