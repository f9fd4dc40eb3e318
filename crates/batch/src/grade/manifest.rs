//! What a grading is, as `grading.json` holds it.

use botyard_core::Seed;
use botyard_link::CommandLine;
use botyard_link::sandbox::Limits;
use botyard_stats::PassMark;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::Entry;
use super::roster::Roster;

pub const FORMAT: u32 = 1;

/// All of a grading but its matches. A later run may change anything except the terms.
#[derive(Debug, Serialize, Deserialize)]
pub struct GradingManifest {
    pub format: u32,
    pub terms: Terms,
    #[serde(flatten)]
    pub mark: PassMark,
    /// The opponents, as the user named them.
    pub against: Vec<String>,
    pub roster: Option<Roster>,
    /// The fingerprints of the code in the teacher's own starter kit.
    pub starter_kit: Option<Vec<String>>,
    pub entries: Vec<Entry>,
    /// The hashes that `grades.csv` may have if nobody has edited it.
    pub csv_hashes: Vec<String>,
}

/// The options that decide how a match is played.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Terms {
    pub game: String,
    /// The version of the game's rules.
    pub rules: u32,
    pub seats: usize,
    pub seed: Seed,
    pub settings: Value,
    pub map: Option<Value>,
    pub no_timeout: bool,
    pub sandbox: Option<Limits>,
    pub run: Option<CommandLine>,
}
