//! Bots as they were entered. Only a version's status and output ever change, until it is checked.

use anyhow::{Context, Result};
use botyard_bots::bundle;
use botyard_runner::Level;
use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Db, from_seconds, word};
use crate::Refusal;

const VERSIONS: &str =
    "SELECT id, game, team, name, number, kind, status, created, source FROM named_versions";

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Version {
    pub id: u64,
    pub game: String,
    /// A built-in bot has none.
    pub team: Option<u64>,
    /// The team's, or the built-in bot's.
    pub name: String,
    /// Counts a team's versions for one game.
    pub number: u32,
    pub kind: Kind,
    pub status: Status,
    #[serde(deserialize_with = "from_seconds")]
    #[schema(value_type = String, format = DateTime)]
    pub created: Timestamp,
    /// A level, a parcel's hash or a URL. It is the team's secret.
    #[serde(skip_serializing, default)]
    #[schema(ignore)]
    pub source: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    BuiltIn,
    Upload,
    Url,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Checking,
    Ready,
    Failed,
}

impl Version {
    pub fn title(&self) -> String {
        if self.team.is_some() {
            format!("{} v{}", self.name, self.number)
        } else {
            self.name.clone()
        }
    }
}

impl Db<'_> {
    pub fn version(self, id: u64) -> Result<Version> {
        let version = self.first(&format!("{VERSIONS} WHERE id = ?"), [id as i64])?;
        Ok(version.ok_or_else(|| Refusal::missing(format!("version {id}")))?)
    }

    /// The latest first.
    pub fn versions_of(self, team: u64) -> Result<Vec<Version>> {
        self.all(&format!("{VERSIONS} WHERE team = ? ORDER BY id DESC"), [team])
    }

    pub fn playing_versions(self, game: &str) -> Result<Vec<Version>> {
        let playing = "SELECT id FROM playing_versions WHERE game = ?";
        self.all(
            &format!("{VERSIONS} WHERE id IN ({playing}) ORDER BY team NOT NULL, name"),
            [game],
        )
    }

    /// The earliest first.
    pub fn unchecked_versions(self) -> Result<Vec<Version>> {
        self.all(&format!("{VERSIONS} WHERE status = 'checking' ORDER BY id"), [])
    }

    pub fn withdrawn_versions(self) -> Result<Vec<usize>> {
        let sql = "SELECT id FROM versions WHERE team IN (SELECT id FROM teams WHERE is_withdrawn) ORDER BY id";
        self.all(sql, [])
    }

    pub fn output_of(self, version: u64) -> Result<String> {
        self.one("SELECT output FROM versions WHERE id = ?", [version])
    }

    pub fn parcel(self, hash: &str) -> Result<Vec<u8>> {
        self.blob("SELECT zip FROM parcels WHERE hash = ?", [hash])?.context("an upload is missing")
    }

    pub fn add_built_in_bots(self, game: &str) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO versions (game, number, kind, source, status)
            VALUES (?, 1, 'built-in', ?, 'ready')";
        Level::ALL.iter().try_for_each(|level| self.run(sql, [game, &word(level)]).map(drop))
    }

    pub fn add_upload(self, game: &str, team: u64, zip: &[u8]) -> Result<Version> {
        let hash = bundle::hash(zip);
        self.run("INSERT OR IGNORE INTO parcels VALUES (?, ?)", params![hash, zip])?;
        self.add_version(game, team, Kind::Upload, &hash)
    }

    pub fn add_url(self, game: &str, team: u64, url: &str) -> Result<Version> {
        let others =
            "SELECT count(*) FROM versions WHERE source = ? AND team != ? AND status != 'failed'";
        if self.one(others, params![url, team])? {
            return Err(Refusal::forbidden("another team has entered this URL").into());
        }
        self.add_version(game, team, Kind::Url, url)
    }

    fn add_version(self, game: &str, team: u64, kind: Kind, source: &str) -> Result<Version> {
        let sql = "INSERT INTO versions (game, team, number, kind, source, status)
            SELECT ?1, ?2, count(*) + 1, ?3, ?4, 'checking' FROM versions WHERE team = ?2 AND game = ?1";
        self.version(self.insert(sql, params![game, team, word(kind), source])?)
    }

    pub fn settle_version(self, id: u64, status: Status, output: &str) -> Result<()> {
        let sql = "UPDATE versions SET status = ?, output = ? WHERE id = ? AND status = 'checking'";
        self.run(sql, params![word(status), output, id]).map(drop)
    }
}
