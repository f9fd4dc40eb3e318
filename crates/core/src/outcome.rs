//! How a match ended, and how each player did.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Criterion, Ranking, Seed, TieBreak};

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

/// How one player did in a match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerResult {
    pub seat: usize,
    pub name: String,
    pub rank: usize,
    pub score: i64,
    /// What has placed it, where the scores have not.
    #[serde(default)]
    pub tie_break: Option<TieBreak>,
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
    /// What the players were ranked by. The first release did not store this.
    #[serde(default)]
    pub ranked_by: Vec<Criterion>,
}

impl MatchResult {
    /// Fills in the criteria and the tie-breaks, from the ranking at the end of the match.
    pub fn explain(&mut self, ranking: Ranking) {
        for (seat, player) in self.players.iter_mut().enumerate() {
            player.tie_break = ranking.tie_break(seat);
        }
        self.ranked_by = ranking.criteria;
    }

    /// A player's detail for people to read. The first release stored `eliminated at 3:07 by seat
    /// 2`, which a checksum covers, so the name is put in only here.
    pub fn detail_by_name(&self, player: &PlayerResult) -> Option<String> {
        let detail = player.detail.as_ref()?;
        let with_name = || {
            let (start, rest) = detail.split_once(" by seat ")?;
            let end = rest.trim_start_matches(|character: char| character.is_ascii_digit());
            let seat: usize = rest.strip_suffix(end)?.parse().ok()?;
            Some(format!("{start} by {}{end}", self.players.get(seat)?.name))
        };
        let may_have_a_seat = self.rules_version == 1 && player.status == Status::Eliminated;
        let named = if may_have_a_seat { with_name() } else { None };
        Some(named.unwrap_or_else(|| detail.clone()))
    }
}

fn first_version() -> u32 {
    1
}

fn is_first_version(version: &u32) -> bool {
    *version == first_version()
}
