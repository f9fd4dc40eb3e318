//! What a host's lobby page is sent. Its TypeScript declarations are made from these types.

use std::net::SocketAddr;

use botyard_stats::Standing;
use schemars::JsonSchema;
use serde::Serialize;

use crate::playback::messages::MatchEnding;

/// All that a host's lobby page shows.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LobbyStatus {
    pub game: String,
    /// The words that tell a room how to join, once the host is listening.
    pub invitation: Option<String>,
    /// The addresses at which bots can join.
    pub addresses: Vec<SocketAddr>,
    /// The names of the bots that are waiting for a match.
    pub waiting: Vec<String>,
    /// The matches that can be watched, the newest first.
    pub matches: Vec<LobbyMatch>,
    /// How each finished match ended, the newest match first.
    pub results: Vec<MatchEnding>,
    pub standings: Vec<LobbyStanding>,
}

/// A match that can be watched.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LobbyMatch {
    pub number: u64,
    pub names: Vec<String>,
}

/// The columns of a bot's standing that the lobby page shows.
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
    pub fn new(standing: &Standing) -> Self {
        let columns = standing.host_columns();
        Self {
            rank: columns.rank,
            name: columns.name,
            wins: columns.wins,
            draws: columns.draws,
            losses: columns.losses,
            percent: columns.percent,
            rating: columns.rating,
            low: columns.low,
            high: columns.high,
        }
    }
}
