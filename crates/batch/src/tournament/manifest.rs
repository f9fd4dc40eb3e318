//! What a tournament is: `tournament.json`. A run goes on from an earlier one only if this agrees.

use std::fmt;

use botyard_core::Seed;
use botyard_core::text::{excerpt, printable};
use botyard_link::CommandLine;
use botyard_link::sandbox::Limits;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const FORMAT: u32 = 1;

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
    /// Only a table's winner goes on; bots are seeded in the order named
    Knockout,
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TournamentManifest {
    pub format: u32,
    /// Tells it from every other tournament.
    pub id: u64,
    #[serde(rename = "terms")]
    pub config: TournamentConfig,
    /// In the order named.
    pub entrants: Vec<Entrant>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TournamentConfig {
    pub game: String,
    /// The fingerprint of the game's rules.
    pub rules: String,
    #[serde(rename = "format")]
    pub system: System,
    pub seats: usize,
    /// Maps for each table.
    pub games: u32,
    pub swiss_rounds: Option<usize>,
    pub seed: Seed,
    pub settings: Value,
    pub map: Option<Value>,
    pub no_timeout: bool,
    pub sandbox: Option<Limits>,
    pub run: Option<CommandLine>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// As it was named.
    pub spec: String,
    pub content_hash: Option<String>,
    /// Likewise with the libraries that lie in its folder, if any do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash_with_libraries: Option<String>,
    /// What Botyard found in a bot that has no `bot.toml` at its top.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recognised: Option<String>,
    /// Why it could not play.
    pub withdrawn: Option<String>,
}

impl Entrant {
    fn fullest_hash(&self) -> Option<&String> {
        self.hash_with_libraries.as_ref().or(self.content_hash.as_ref())
    }
}

impl TournamentManifest {
    /// The places in `entrants` of those who play.
    pub fn players(&self) -> Vec<usize> {
        (0..self.entrants.len()).filter(|&bot| self.entrants[bot].withdrawn.is_none()).collect()
    }

    /// Fewer than were asked for, if too few bots can play.
    pub fn seats(&self) -> usize {
        self.config.seats.min(self.players().len())
    }
}

impl TournamentConfig {
    pub fn change_since(&self, earlier: &Self) -> Option<String> {
        if self.game == earlier.game && self.rules != earlier.rules {
            return Some("it was played by a Botyard with other rules".to_owned());
        }
        let [then, now] = [earlier, self].map(|config| serde_json::json!(config));
        first_change("", &then, &now)
    }
}

fn first_change(key: &str, then: &Value, now: &Value) -> Option<String> {
    let shown = |value: &Value| match value {
        Value::Null => "not set".to_owned(),
        Value::String(text) => excerpt(text.as_bytes()),
        _ => excerpt(value.to_string().as_bytes()),
    };
    match then.as_object().filter(|_| now.is_object() && key != "map") {
        Some(fields) => fields.iter().find_map(|(key, then)| first_change(key, then, &now[key])),
        None if then == now => None,
        None => Some(format!("`{key}` was {}, and is now {}", shown(then), shown(now))),
    }
}

pub fn change_of_field(earlier: &[Entrant], now: &[Entrant]) -> Option<String> {
    if earlier.len() != now.len() {
        return Some(format!("it has {} bots, not {}", earlier.len(), now.len()));
    }
    earlier.iter().zip(now).find_map(|(then, now)| match &now.withdrawn {
        _ if then.spec != now.spec => {
            Some(format!("it has {} where {} is now", then.spec, now.spec))
        }
        Some(reason) if then.withdrawn.is_none() => {
            Some(format!("{} played in it, and cannot now: {}", then.name, printable(reason)))
        }
        // It never got as far as a hash, and it stays out.
        _ if then.withdrawn.is_some() && then.content_hash.is_none() => None,
        _ => (then.fullest_hash() != now.fullest_hash())
            .then(|| format!("{} has changed", then.spec)),
    })
}
