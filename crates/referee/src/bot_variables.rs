//! What a program that Botyard starts finds in its environment.

use botyard_core::{InputError, Seed, Settings};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The port to listen on.
pub const PORT: &str = "BOTYARD_PORT";
/// The address to register at.
pub const DISCOVERY: &str = "BOTYARD_DISCOVERY";
const SEED: &str = "BOTYARD_SEED";
const SETTINGS: &str = "BOTYARD_SETTINGS";

/// The variables that every program gets.
pub(crate) fn variables(seed: Seed, settings: &Value) -> Vec<(&'static str, String)> {
    vec![(SEED, seed.0.to_string()), (SETTINGS, settings.to_string())]
}

/// Whether this process is a bot that Botyard has started.
pub(crate) fn is_started_by_botyard() -> bool {
    std::env::var_os(SETTINGS).is_some()
}

/// This process's own seed. A bot that someone started by hand makes one up.
pub(crate) fn inherited_seed() -> Result<Seed, InputError> {
    Ok(read(SEED)?.unwrap_or(Seed(std::process::id().into())))
}

/// The settings of this process's match. A bot that someone started by hand assumes the defaults.
pub(crate) fn inherited_settings<S: Settings>() -> Result<S, InputError> {
    Ok(read(SETTINGS)?.unwrap_or_default())
}

fn read<T: DeserializeOwned>(name: &str) -> Result<Option<T>, InputError> {
    let Ok(json) = std::env::var(name) else { return Ok(None) };
    serde_json::from_str(&json).map(Some).map_err(|error| InputError::new(error).within(name))
}
