//! Lua sources: a bot, or a script that a setting holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A Lua file with the modules that it may load.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Script {
    /// The file's name, as errors show it.
    pub file: String,
    pub code: String,
    /// The modules that it may `require`, by their paths within its folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub modules: BTreeMap<String, String>,
}
