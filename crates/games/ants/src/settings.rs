//! The settings of a match, with their defaults and limits.

use botyard_core::settings::{Conflict, DurationSetting, whole};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// With this many moves a colony, the longest match of eight still fits a replay.
const MAX_MOVES: u64 = 10_000_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// Rounds in a match, up to 500,000.
    #[serde(deserialize_with = "whole::<_, 1, 500_000>")]
    pub rounds: u32,
    /// Ants on each hill at the start, up to max_ants.
    #[serde(deserialize_with = "whole::<_, 1, 1000>")]
    pub start_ants: u32,
    /// The most ants in a colony, up to 1,000. With more than 15, a request can pass 4,096 bytes.
    #[serde(deserialize_with = "whole::<_, 1, 1000>")]
    pub max_ants: u32,
    /// Food that a new ant costs.
    #[serde(deserialize_with = "whole::<_, 0, 1_000_000>")]
    pub hatch_cost: u32,
    /// Piles grow back by one every this many rounds; 0 for never.
    #[serde(deserialize_with = "whole::<_, 0, 1_000_000>")]
    pub regrow: u32,
    /// Time for one reply.
    pub timeout: DurationSetting,
    /// Time for a hive to start, register and listen.
    pub startup: DurationSetting,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rounds: 500,
            start_ants: 3,
            max_ants: 15,
            hatch_cost: 3,
            regrow: 20,
            timeout: DurationSetting::seconds(1),
            startup: DurationSetting::seconds(20),
        }
    }
}

impl botyard_core::Settings for Settings {
    fn check(&self) -> Result<(), Conflict> {
        let Self { rounds, start_ants, max_ants, .. } = *self;
        if start_ants > max_ants {
            let cause = format!("start_ants ({start_ants}) is more than max_ants ({max_ants})");
            return Err(Conflict { keys: &["start_ants", "max_ants"], cause });
        }
        if u64::from(rounds) * u64::from(max_ants) > MAX_MOVES {
            let cause = format!(
                "rounds ({rounds}) times max_ants ({max_ants}) is over the limit of {MAX_MOVES}"
            );
            return Err(Conflict { keys: &["rounds", "max_ants"], cause });
        }
        Ok(())
    }
}
