//! What a replay stores of one request.

use serde::{Deserialize, Serialize};

use super::{Action, Refusal};

/// What came of one request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// The bot answered round 0. The name itself stays outside the digest.
    Named,
    Refused(Refusal),
    Missed,
    /// `round_length` ran out after the turn had had a reply.
    CutOff,
    /// The referee removed the bot.
    Removed,
    #[serde(untagged)]
    Did(Action),
}
