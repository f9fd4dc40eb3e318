//! How a match ended, and how each player did.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Seed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    RoundLimit,
    LastStanding,
    AllOut,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Finished,
    /// Put out by the rules.
    Eliminated,
    Timeout,
    /// Broke the protocol, or did not load.
    Invalid,
    Crashed,
    OverBudget,
}

impl Status {
    /// Whether the referee removed the bot, as opposed to the rules deciding its fate.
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
    pub score: u64,
}

/// Ranks from 1, the greatest merit first. Ties share a rank, and the ranks after them are skipped.
pub fn ranks<Merit: Ord>(merits: &[Merit]) -> Vec<usize> {
    merits.iter().map(|own| 1 + merits.iter().filter(|other| *other > own).count()).collect()
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerResult {
    pub seat: usize,
    pub name: String,
    pub rank: usize,
    pub score: u64,
    pub status: Status,
    pub detail: Option<String>,
    /// Missed and refused replies.
    pub errors: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchResult {
    pub game: String,
    pub seed: Seed,
    pub steps: u32,
    pub end: End,
    pub digest: String,
    /// In seat order.
    pub players: Vec<PlayerResult>,
}
