//! The configuration as the server uses it: checked, and with every default filled in.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use botyard_bots::Bot;
use botyard_core::{InputError, Seed};
use botyard_link::CommandLine;
use botyard_link::sandbox::{Limits, Size};
use botyard_referee::{Game, MatchSpec, Registry};
use ipnet::IpNet;
use jiff::Timestamp;
use serde_json::Value;

/// What the organiser has chosen for the contest. `docs/contest.md` explains each key.
pub struct Config {
    /// The file that it was read from.
    pub path: PathBuf,
    pub name: String,
    /// The organiser's page can replace it, so the one that holds is `Contest::deadline`.
    pub deadline_in_file: Option<Timestamp>,
    pub upload_grace: Duration,
    pub allowed_addresses: Vec<IpNet>,
    pub trusted_proxies: Vec<IpNet>,
    pub final_games: u32,
    pub matches_per_bot: u32,
    pub uploads_per_hour: NonZero<u32>,
    pub replay_space: Size,
    pub sandbox: Limits,
    /// All games that this program knows. A stored match may be of one that has left the contest.
    pub registry: Registry,
    /// The contest's games, in the order of the file.
    pub games: Vec<GameConfig>,
}

/// One game of the contest, and how its matches are played.
pub struct GameConfig {
    pub game: &'static Game,
    pub seats: usize,
    /// The command that starts an upload that has no `bot.toml`.
    pub run: Option<CommandLine>,
    pub settings: Value,
}

impl Config {
    pub fn game(&self, name: &str) -> Result<&GameConfig, InputError> {
        let found = self.games.iter().find(|game_config| game_config.name() == name);
        let names = self.games.iter().map(GameConfig::name);
        found.ok_or_else(|| InputError::unknown("game", name, names))
    }
}

impl GameConfig {
    pub fn name(&self) -> &'static str {
        self.game.info.name
    }

    /// The smallest table at which the game can be played.
    pub fn fewest_seats(&self) -> usize {
        usize::max(2, *self.game.info.players.start())
    }

    /// Describes a match of these bots with the contest's settings.
    pub fn match_spec(&self, bots: Vec<Bot>, seed: Seed) -> MatchSpec {
        MatchSpec { settings: self.settings.clone(), ..MatchSpec::new(self.game, bots, seed) }
    }
}
