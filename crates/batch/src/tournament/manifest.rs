//! What a tournament is, as `tournament.json` holds it.

use std::fmt;

use botyard_core::Seed;
use botyard_link::CommandLine;
use botyard_link::sandbox::Limits;
use botyard_stats::pairing::TableSizes;
use botyard_stats::schedule::{Draw, Format, Plan};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::versions::FIRST_VERSION;

/// The version of the layout of `tournament.json`. Format 1 is still read. It has a fingerprint
/// in place of the rules version, no versions of built-in bots, and a schedule of its own.
pub const FORMAT: u32 = 2;

/// Who plays whom, which users choose with `--format`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    /// Every bot meets every other
    #[default]
    #[value(alias = "roundrobin")]
    RoundRobin,
    /// The first bot meets every other
    Gauntlet,
    /// In each round, a bot meets the nearest in points that it has not met
    Swiss,
    /// Only a table's winner goes on
    Knockout,
}

impl System {
    /// Whether its tables are made round by round, from the results so far.
    pub fn has_rounds(self) -> bool {
        matches!(self, Self::Swiss | Self::Knockout)
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// All that is fixed when a tournament begins.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TournamentManifest {
    pub format: u32,
    /// A random number that tells this tournament from every other.
    pub id: u64,
    #[serde(rename = "terms")]
    pub config: TournamentConfig,
    /// The bots, in the order in which they were named.
    pub entrants: Vec<Entrant>,
}

/// The options that decide which matches a tournament has and how they are played.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TournamentConfig {
    pub game: String,
    /// The version of the game's rules.
    #[serde(deserialize_with = "read_rules_version")]
    pub rules: u32,
    #[serde(rename = "format")]
    pub system: System,
    /// Whether the bots are seeded in the order named, and not by lot.
    #[serde(default)]
    pub seeded: bool,
    pub seats: usize,
    /// The smallest table at which the game can be played.
    #[serde(default = "seats_of_a_duel")]
    pub fewest_seats: usize,
    /// The number of maps for each table.
    pub games: u32,
    pub swiss_rounds: Option<usize>,
    pub seed: Seed,
    pub settings: Value,
    pub map: Option<Value>,
    pub no_timeout: bool,
    pub sandbox: Option<Limits>,
    pub run: Option<CommandLine>,
}

/// A bot that was named for a tournament, whether or not it can play.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// The bot as the user named it.
    pub spec: String,
    pub content_hash: Option<String>,
    /// The hash of the content with the libraries that lie in the bot's folder, if any do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash_with_libraries: Option<String>,
    /// The bot's version, if it is a built-in bot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub built_in_version: Option<u32>,
    /// What Botyard found in a bot that has no `bot.toml` at its top.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recognised: Option<String>,
    /// Why the bot could not play.
    pub withdrawn: Option<String>,
}

fn seats_of_a_duel() -> usize {
    2
}

fn read_rules_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(_fingerprint) => Ok(FIRST_VERSION),
        version => u32::deserialize(version).map_err(serde::de::Error::custom),
    }
}

impl Entrant {
    /// The bot's version. Only built-in bots ever get past the first.
    pub(super) fn version(&self) -> u32 {
        self.built_in_version.unwrap_or(FIRST_VERSION)
    }

    /// The hash that covers the most of the bot.
    pub(super) fn fullest_hash(&self) -> Option<&String> {
        self.hash_with_libraries.as_ref().or(self.content_hash.as_ref())
    }
}

impl TournamentManifest {
    /// The indices of the entrants who play.
    pub fn players(&self) -> Vec<usize> {
        (0..self.entrants.len()).filter(|&bot| self.entrants[bot].withdrawn.is_none()).collect()
    }

    /// The seats at a table, which are fewer than were asked for if too few bots can play.
    pub fn seats(&self) -> usize {
        self.config.seats.min(self.players().len())
    }

    /// A tournament of format 1 keeps the schedule and the ratings that it began with.
    pub(super) fn draw(&self) -> Draw {
        match self.format {
            1 => Draw::Rotating,
            _ if self.config.seeded => Draw::Seeded,
            _ => Draw::ByLot,
        }
    }

    pub(super) fn plan(&self) -> Plan<'_> {
        let config = &self.config;
        let format = match config.system {
            System::RoundRobin => Format::RoundRobin,
            System::Gauntlet => Format::Gauntlet,
            System::Swiss => Format::Swiss { rounds: config.swiss_rounds },
            System::Knockout => Format::Knockout,
        };
        Plan {
            format,
            draw: self.draw(),
            names: self.entrants.iter().map(|entrant| entrant.name.as_str()).collect(),
            players: self.players(),
            sizes: TableSizes { fewest: config.fewest_seats.max(2), most: self.seats() },
            maps: config.games,
            seed: config.seed,
        }
    }
}
