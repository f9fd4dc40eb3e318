//! The settings of a match. Their doc comments are their help.

use botyard_aos::Timing;
use botyard_core::Script;
use botyard_core::settings::{Conflict, DurationSetting};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// A program gets the settings in one variable of its environment, which holds 128 KiB.
const MAX_SCRIPT_BYTES: usize = 100 << 10;
/// Keeps the number of a match's inputs within what a replay can hold.
const MAX_LATENCIES: u64 = 500_000;

/// The settings of `ao-effect`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// The wait before a round.
    pub wait: DurationSetting,
    /// The length of a round.
    pub duration: DurationSetting,
    /// Energy rises by one this often.
    pub energy_interval: DurationSetting,
    /// The least time between two actions of a player; 0 for none.
    #[serde(deserialize_with = "duration_or_zero")]
    pub action_interval: DurationSetting,
    /// The time that a message takes, give or take a fifth.
    pub latency: DurationSetting,
    /// The steps in which Now moves for an arena script.
    pub clock_step: DurationSetting,
    /// Real time for a program's answer to one message.
    pub timeout: DurationSetting,
    /// Real time for a program to start.
    pub startup: DurationSetting,
    /// A script that replaces the field; --arena FILE sets it.
    #[serde(default, deserialize_with = "script")]
    #[schemars(with = "Value")]
    pub arena: Option<Script>,
}

fn duration_or_zero<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<DurationSetting, D::Error> {
    let value = Value::deserialize(deserializer)?;
    if value == 0 || value == "0" || value == "0s" || value == "0ms" {
        return Ok(DurationSetting::millis(0));
    }
    DurationSetting::deserialize(value).map_err(serde::de::Error::custom)
}

fn script<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Script>, D::Error> {
    Option::deserialize(deserializer)
        .map_err(|_| serde::de::Error::custom("name the script with --arena FILE"))
}

/// A duration in whole milliseconds, which is what the virtual clock counts.
pub fn millis(DurationSetting(duration): DurationSetting) -> u64 {
    duration.as_millis() as u64
}

impl Settings {
    pub fn timing(&self) -> Timing {
        Timing { latency: millis(self.latency) }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            wait: DurationSetting::seconds(120),
            duration: DurationSetting::seconds(1200),
            energy_interval: DurationSetting::seconds(2),
            action_interval: DurationSetting::millis(250),
            latency: DurationSetting::millis(250),
            clock_step: DurationSetting::seconds(2),
            timeout: DurationSetting::seconds(1),
            startup: DurationSetting::seconds(20),
            arena: None,
        }
    }
}

impl botyard_core::Settings for Settings {
    fn check(&self) -> Result<(), Conflict> {
        let Self { wait, duration, latency, .. } = *self;
        if millis(wait) < 3 * millis(latency) {
            let cause = format!(
                "wait ({wait}) must be at least three times latency ({latency}), \
                 or nobody could pay in time"
            );
            return Err(Conflict { keys: &["wait", "latency"], cause });
        }
        if millis(wait) + millis(duration) > MAX_LATENCIES * millis(latency) {
            let cause = format!(
                "wait ({wait}) and duration ({duration}) are over the limit of {MAX_LATENCIES} \
                 times latency ({latency})"
            );
            return Err(Conflict { keys: &["wait", "duration", "latency"], cause });
        }
        let script = serde_json::to_string(&self.arena).expect("a script is JSON");
        if script.len() > MAX_SCRIPT_BYTES {
            let cause = format!("the script is over the limit of {} KiB", MAX_SCRIPT_BYTES >> 10);
            return Err(Conflict { keys: &["arena"], cause });
        }
        Ok(())
    }
}
