//! The built-in bots.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::InputError;

/// One of a game's built-in bots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BuiltInBot {
    pub level: Level,
    /// What it does, as `botyard games` lists it.
    pub summary: &'static str,
    /// Its own version, counted from 1. Raise it whenever the bot plays differently.
    pub version: u32,
}

impl BuiltInBot {
    /// The first version of a bot.
    pub const fn new(level: Level, summary: &'static str) -> Self {
        Self { level, summary, version: 1 }
    }
}

/// The names of built-in bots, the weakest first. A game has one or more of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Idle,
    Random,
    Greedy,
    Champion,
}

impl Level {
    pub const ALL: [Self; 4] = [Self::Idle, Self::Random, Self::Greedy, Self::Champion];

    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Champion => "champion",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Level {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        let found = Self::ALL.into_iter().find(|level| level.name() == name);
        found.ok_or_else(|| InputError::unknown("bot", name, Self::ALL.map(Self::name)))
    }
}
