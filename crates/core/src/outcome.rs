//! How a match ended, and how each player did.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Seed;

/// Why a match has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    RoundLimit,
    LastStanding,
    AllOut,
}

/// What became of a player in a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Finished,
    /// The rules put it out.
    Eliminated,
    Timeout,
    /// It broke the protocol, or did not load.
    Invalid,
    Crashed,
    OverBudget,
}

impl Status {
    /// Whether the referee removed the bot, as opposed to the rules deciding what became of it.
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Finished | Self::Eliminated)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A player's place by the rules alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placing {
    pub rank: usize,
    pub score: i64,
}

/// Ranks from 1, the greatest key first. Ties share a rank, and the ranks after them are skipped.
pub fn ranks<Key: Ord>(keys: &[Key]) -> Vec<usize> {
    let rank = |own: &Key| 1 + keys.iter().filter(|other| *other > own).count();
    keys.iter().map(rank).collect()
}

/// Ranks the players by their keys, and gives each the score that `score` reads from its key.
pub fn placings<Key: Ord>(keys: &[Key], score: impl Fn(&Key) -> i64) -> Vec<Placing> {
    let ranked = ranks(keys).into_iter().zip(keys);
    ranked.map(|(rank, key)| Placing { rank, score: score(key) }).collect()
}

/// How one player did in a match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerResult {
    pub seat: usize,
    pub name: String,
    pub rank: usize,
    pub score: i64,
    pub status: Status,
    /// A sentence on why it was removed or eliminated, and on its errors.
    pub detail: Option<String>,
    /// How many of its replies were missed or refused.
    pub errors: u32,
}

/// The result of a match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchResult {
    pub game: String,
    /// The version of the game's rules. JSON leaves it out while it is 1.
    #[serde(default = "first_version", skip_serializing_if = "is_first_version")]
    pub rules_version: u32,
    pub seed: Seed,
    pub steps: u32,
    pub end: End,
    pub digest: String,
    /// Each player's result, in seat order.
    pub players: Vec<PlayerResult>,
}

fn first_version() -> u32 {
    1
}

fn is_first_version(version: &u32) -> bool {
    *version == first_version()
}
