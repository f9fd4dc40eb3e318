//! Bots as they were entered. A version's code never changes.

use axum::http::StatusCode;
use botyard_bots::bundle;
use botyard_core::BuiltInBot;
use botyard_core::text::NAME_CHARS;
use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::db::{Db, from_seconds, variant_name};
use crate::api_error::ApiError;
use crate::error::Result;

const SELECT_VERSIONS: &str = "
    SELECT id, game, team, name, number, kind, status, created, source, is_retired, is_playing,
        has_code
    FROM named_versions";

// One version of a team's bot, or of a built-in bot.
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
    pub kind: VersionKind,
    pub status: CheckStatus,
    /// Whether it is the version that plays for its team. A withdrawn team has none.
    pub is_playing: bool,
    /// It is false once an upload's code has been deleted to make room.
    pub has_code: bool,
    #[serde(deserialize_with = "from_seconds")]
    #[schema(value_type = String, format = DateTime)]
    pub created: Timestamp,
    /// A built-in bot's level, an upload's hash or a URL. It is the team's secret.
    #[serde(skip_serializing, default)]
    #[schema(ignore)]
    pub source: String,
    /// Whether it is a version of a built-in bot whose code Botyard no longer has.
    #[serde(skip_serializing, default)]
    #[schema(ignore)]
    pub is_retired: bool,
}

// Where a version's bot comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = Kind)]
pub enum VersionKind {
    BuiltIn,
    Upload,
    Url,
}

// Whether a version has passed its check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = Status)]
pub enum CheckStatus {
    Checking,
    Ready,
    Failed,
    // It was not checked, as a version that was entered or chosen after it has passed.
    Superseded,
}

impl Version {
    /// The version's name in replays and on pages, such as `Ada v2`.
    pub fn title(&self) -> String {
        if self.team.is_some() || self.number > 1 {
            format!("{} v{}", self.name, self.number)
        } else {
            self.name.clone()
        }
    }

    /// Whether its team could have it play, or be checked in order to play.
    pub fn can_be_chosen(&self) -> bool {
        self.status != CheckStatus::Failed && self.has_code
    }

    /// Its title, within the length of a bot's name. A long one loses its middle, as its end tells
    /// similar teams and their versions apart.
    pub fn short_title(&self) -> String {
        let title = Vec::from_iter(self.title().chars());
        if title.len() <= NAME_CHARS {
            return String::from_iter(title);
        }
        let (start, end) = (&title[..NAME_CHARS / 2 - 1], &title[title.len() - NAME_CHARS / 2..]);
        String::from_iter(start.iter().chain(&['…']).chain(end))
    }
}

impl Db<'_> {
    pub fn version(self, id: u64) -> Result<Version> {
        let version = self.first(&format!("{SELECT_VERSIONS} WHERE id = ?"), [id as i64])?;
        version.ok_or_else(|| ApiError::not_found(format!("version {id}")).into())
    }

    /// A team's versions for all games, the latest first.
    pub fn versions_of_team(self, team: u64) -> Result<Vec<Version>> {
        self.all(&format!("{SELECT_VERSIONS} WHERE team = ? ORDER BY id DESC"), [team])
    }

    /// The built-in bots, and then the version that plays for each team.
    pub fn playing_versions(self, game_name: &str) -> Result<Vec<Version>> {
        let sql =
            format!("{SELECT_VERSIONS} WHERE game = ? AND is_playing ORDER BY team NOT NULL, name");
        self.all(&sql, [game_name])
    }

    /// The version that plays for a team: of those that have passed, the one that was entered or
    /// chosen last. A withdrawn team has none.
    pub fn playing_version(self, game_name: &str, team: u64) -> Result<Option<Version>> {
        let sql = format!("{SELECT_VERSIONS} WHERE game = ? AND team = ? AND is_playing");
        self.first(&sql, params![game_name, team])
    }

    /// The versions that may yet come to play, but whose check is still to come or under way. Of
    /// a team's versions for one game, the one that was entered or chosen last comes first.
    pub fn unchecked_versions(self) -> Result<Vec<Version>> {
        // The inner query uses an index, and the outer condition leaves out the superseded.
        let sql = format!(
            "{SELECT_VERSIONS} WHERE id IN (SELECT id FROM versions WHERE status = 'checking')
            AND status = 'checking' ORDER BY precedence DESC"
        );
        self.all(&sql, [])
    }

    /// Each team's latest version for a game.
    pub fn latest_versions(self, game_name: &str) -> Result<Vec<Version>> {
        let latest = "SELECT max(id) FROM versions WHERE game = ? AND team NOT NULL GROUP BY team";
        self.all(&format!("{SELECT_VERSIONS} WHERE id IN ({latest})"), [game_name])
    }

    /// The ids of all versions of withdrawn teams.
    pub fn withdrawn_versions(self) -> Result<Vec<u64>> {
        let sql = "SELECT id FROM versions
            WHERE team IN (SELECT id FROM teams WHERE is_withdrawn) ORDER BY id";
        self.all(sql, [])
    }

    /// The output of a version's build and check.
    pub fn check_output(self, version: u64) -> Result<String> {
        let sql = "SELECT iif(status = 'superseded', '', output) FROM named_versions WHERE id = ?";
        self.one(sql, [version])
    }

    pub fn uploaded_zip(self, hash: &str) -> Result<Vec<u8>> {
        let zip = self.blob("SELECT zip FROM parcels WHERE hash = ?", [hash])?;
        let message = "this version's code was deleted to make room";
        zip.ok_or_else(|| ApiError::new(StatusCode::GONE, message).into())
    }

    /// Makes `bots` the game's built-in bots that play. Every other built-in version is retired.
    pub fn set_built_in_bots(self, game_name: &str, bots: &[BuiltInBot]) -> Result<()> {
        let sql = "UPDATE versions SET is_retired = 1 WHERE game = ? AND kind = 'built-in'";
        self.execute(sql, [game_name])?;
        let sql = "INSERT INTO versions (game, number, kind, source, status)
            VALUES (?, ?, 'built-in', ?, 'ready')
            ON CONFLICT DO UPDATE SET is_retired = 0";
        for bot in bots {
            self.execute(sql, params![game_name, bot.version, bot.level.name()])?;
        }
        Ok(())
    }

    /// All versions that a game's built-in bots have had, the retired ones too.
    pub fn built_in_versions(self, game_name: &str) -> Result<Vec<Version>> {
        let sql = format!("{SELECT_VERSIONS} WHERE game = ? AND kind = 'built-in' ORDER BY id");
        self.all(&sql, [game_name])
    }

    pub fn add_upload(self, game_name: &str, team: u64, zip: &[u8]) -> Result<Version> {
        let hash = bundle::hash(zip);
        self.execute("INSERT OR IGNORE INTO parcels VALUES (?, ?)", params![hash, zip])?;
        self.add_version(game_name, team, VersionKind::Upload, &hash)
    }

    pub fn add_url(self, game_name: &str, team: u64, url: &str) -> Result<Version> {
        let sql =
            "SELECT count(*) FROM versions WHERE source = ? AND team != ? AND status != 'failed'";
        let is_taken: bool = self.one(sql, params![url, team])?;
        if is_taken {
            return Err(ApiError::forbidden("another team has entered this URL").into());
        }
        self.add_version(game_name, team, VersionKind::Url, url)
    }

    fn add_version(
        self,
        game_name: &str,
        team: u64,
        kind: VersionKind,
        source: &str,
    ) -> Result<Version> {
        let sql = "INSERT INTO versions (game, team, number, kind, source, status, precedence)
            SELECT ?1, ?2, count(*) + 1, ?3, ?4, 'checking', coalesce(max(precedence), 0) + 1
            FROM versions WHERE team = ?2 AND game = ?1";
        let id = self.insert(sql, params![game_name, team, variant_name(kind), source])?;
        self.version(id)
    }

    /// Puts a version before all others of its team, as if it had just been entered.
    pub fn give_precedence(self, version: &Version) -> Result<()> {
        self.set_precedence(version, Timestamp::now())
    }

    /// Dates a version at the time when it began to arrive. A slow upload thus does not take over
    /// from one that was begun after it.
    pub fn date(self, version: Version, began: Timestamp) -> Result<Version> {
        let sql = "UPDATE versions SET created = ? WHERE id = ?";
        self.execute(sql, params![began.as_second(), version.id])?;
        self.set_precedence(&version, began)?;
        self.version(version.id)
    }

    /// A precedence is a time in microseconds, unless the clock has been set back.
    fn set_precedence(self, version: &Version, time: Timestamp) -> Result<()> {
        let sql = "UPDATE versions SET precedence = (
                SELECT iif(max(precedence) < ?, ?, max(precedence) + 1)
                FROM versions WHERE team = ? AND game = ?
            ) WHERE id = ?";
        let [now, time] = [Timestamp::now(), time].map(Timestamp::as_microsecond);
        self.execute(sql, params![now, time, version.team, version.game, version.id])
    }

    /// Notes that a version's check has seen it do more than a bot that idles.
    pub fn note_that_it_acts(self, version: u64) -> Result<()> {
        self.execute("UPDATE versions SET is_known_to_act = 1 WHERE id = ?", [version])
    }

    /// The number of the version that this one would replace, if that is known to act.
    pub fn acting_rival(self, version: &Version) -> Result<Option<u32>> {
        let sql = "SELECT iif(is_known_to_act, number, NULL) FROM versions
            WHERE team = ? AND game = ? AND status = 'ready' ORDER BY precedence DESC LIMIT 1";
        Ok(self.first(sql, params![version.team, version.game])?.flatten())
    }

    /// Stores how a check went. A version that has passed or failed before stays as it is.
    pub fn record_check(self, version: u64, status: CheckStatus, output: &str) -> Result<()> {
        let sql = "UPDATE versions SET status = ?, output = ? WHERE id = ? AND status = 'checking'";
        self.execute(sql, params![variant_name(status), output, version])
    }
}
