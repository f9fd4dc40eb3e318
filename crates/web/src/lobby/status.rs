//! What the lobby page is sent. Its TypeScript declarations are made from these types.

use std::net::{IpAddr, SocketAddr};

use botyard_stats::HostColumns;
use schemars::JsonSchema;
use serde::Serialize;

use crate::playback::messages::MatchEnding;

/// All that the lobby page shows.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LobbyStatus {
    /// A word that changes when the host is started again.
    pub run: String,
    pub game: String,
    /// Whether the page is for a room, and not for one user at a prompt.
    pub is_projector: bool,
    /// How bots join, once the host is listening.
    pub invitation: Option<Invitation>,
    /// Whether the host has played all its matches.
    pub is_closed: bool,
    pub waiting: Vec<LobbyWaiting>,
    /// The names of the bots that are in a match.
    pub playing: Vec<String>,
    /// The names of the host's own bots.
    pub own_bots: Vec<String>,
    pub countdown: Option<LobbyCountdown>,
    /// The latest reasons why a bot could not join, the newest first.
    pub problems: Vec<LobbyProblem>,
    pub featured: Option<FeaturedMatch>,
    /// The latest finished matches, the newest first.
    pub results: Vec<LobbyResult>,
    pub standings: Vec<LobbyStanding>,
}

/// How bots join a host.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Invitation {
    /// The words that come before the address.
    pub words: String,
    pub addresses: Vec<SocketAddr>,
    /// Whether no other machine can reach the host.
    pub is_loopback: bool,
    /// The commands with which a bot enters a round, if it has to.
    pub round_entry: Vec<String>,
}

/// A bot that has joined, and has no seat.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LobbyWaiting {
    pub name: String,
    /// Whether it has paid for the next round of a persistent arena.
    pub has_paid: bool,
}

/// The clock of a persistent arena.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LobbyCountdown {
    pub is_round_on: bool,
    /// The seconds until the round ends, or else until the wait does.
    pub seconds: u64,
    /// The fewest who must have paid for a round to start.
    pub quorum: usize,
}

/// Why a bot could not join.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct LobbyProblem {
    pub from: IpAddr,
    /// The bot's name, if it has got so far.
    pub name: Option<String>,
    pub reason: String,
}

/// The match to show next: the round that is on, or else the one that finished last in this run.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FeaturedMatch {
    pub number: u64,
    /// The standings without it, which do not give its end away.
    pub standings_before: Vec<LobbyStanding>,
}

/// How a finished match ended.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LobbyResult {
    pub number: u64,
    pub ending: MatchEnding,
}

/// The columns of a bot's standing that the pages show.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LobbyStanding {
    pub rank: usize,
    pub name: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The share of opponents beaten, a tie counting half.
    pub percent: f64,
    /// The rating, if the bot has one. `low` and `high` bound its 95% interval.
    pub rating: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl LobbyStanding {
    pub fn new(name: String, columns: &HostColumns) -> Self {
        let HostColumns { rank, wins, draws, losses, percent, rating, low, high, .. } = *columns;
        Self { rank, name, wins, draws, losses, percent, rating, low, high }
    }
}
